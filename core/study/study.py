"""An open study: its settings, its input files and its results."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd
from loky import cpu_count

from ..engine.results import Results
from ..engine.store import Store, stamp
from ..engine.task import Getter, R, Task
from ..errors import InputError
from ..genome.assembly import Assembly
from ..io.chrom_sizes import NAMED, read_assembly
from ..io.files import require_regular
from ..tracks.base import Track
from ..tracks.source import ReadTrackFile, TrackSource
from .groups import group_of, ordered_tracks
from .inputs.annotations import GENES
from .inputs.registry import sources
from .location import study_path
from .names import counterpart, spelling_in
from .schema import CellLine, Group
from .sources import is_remote, locate
from .study_file import read_study


class Study:
    """A snapshot: `current()` gives a new one once the study file or an input has changed."""

    def __init__(self, path: str | Path, threads: int | None = None, read_only: bool = False) -> None:
        self.path = study_path(path)
        self.folder = self.path.parent
        self.threads: int = threads or cpu_count()
        self._stamps = {self.path: stamp(self.path)}
        self.spec = read_study(self.path)
        self.settings = self.spec.settings
        self.store = Store(self.path.with_suffix(".loopscope"), read_only)
        self.results = Results(self, self.store)
        self.sources = sources(self.spec)
        if self.spec.assembly.lower() not in NAMED:
            self.sources.append(self.spec.assembly)
        self._paths = {source: locate(source, self.folder) for source in self.sources}
        self._stamps |= {path: stamp(path) for path in self._paths.values()}
        self._open_tracks: dict[tuple[TrackSource, tuple[Path, ...]], Track] = {}

    def changed_files(self) -> list[Path]:
        """The study file and the inputs that have changed since this snapshot."""
        return [path for path, before in self._stamps.items() if stamp(path) != before]

    def had(self, path: Path) -> bool:
        """Whether the input was there at this snapshot."""
        return self._stamps[path] is not None

    def current(self) -> Self:
        """This snapshot, or a new one if a file has changed."""
        return type(self)(self.path, self.threads, self.store.read_only) if self.changed_files() else self

    def run(self, task: Task[Any, R], /) -> R:
        """The task's result by today's method, computed and stored if it is missing."""
        return self.results.run(task)

    def stored(self, task: Task[Any, R], /) -> R | None:
        """The result to show: today's, or until that is built one that is marked `earlier`."""
        return self.results.shown(task)

    def stored_or_run(self, task: Task[Any, R], /) -> R:
        """For showing only: an `earlier` result must never go into a new one."""
        return self.stored(task) or self.run(task)

    def genes_to_name(self) -> pd.DataFrame | None:
        """The study's genes, if it has any, for the gene columns of a table that is shown or written."""
        task = GENES.task(self.spec)
        return self.stored_or_run(task).rows if task else None

    def locate(self, source: str) -> Path:
        """Where an input lies, or would lie once it is downloaded."""
        return self._paths[source]

    def existing(self, source: str) -> Path:
        """The same, or an `InputError` if it is not there."""
        path = self.locate(source)
        require_regular(path)
        if not path.is_file():
            remedy = (
                "`loopscope build` downloads it" if is_remote(source) else f"Put it back, or correct {self.path.name}"
            )
            raise InputError(f"The input file {source} is not at {path}. {remedy}.")
        return path

    @cached_property
    def assembly(self) -> Assembly:
        """The chromosomes."""
        name = self.spec.assembly
        found = read_assembly(name if name.lower() in NAMED else self.locate(name))
        return replace(found, checked=self.settings.check_assembly)

    def cell_named(self, name: str) -> str:
        """The study's own spelling of a cell line's name, or an `InputError`."""
        cell = spelling_in(self.spec.cell_lines, name)
        if cell is None:
            raise InputError(f"The study has no cell line {name!r}. It has {', '.join(self.spec.cell_lines)}.")
        return cell

    def line(self, cell: str) -> CellLine:
        """A cell line's section of the study file."""
        return self.spec.cell_lines[self.cell_named(cell)]

    @property
    def cells(self) -> list[str]:
        """The names of the cell lines, in the study file's order."""
        return list(self.spec.cell_lines)

    @property
    def mapped_cells(self) -> list[str]:
        """The cell lines that have loops."""
        return [cell for cell, line in self.spec.cell_lines.items() if line.has_loops]

    @property
    def modelled_cells(self) -> list[str]:
        """Those of them that also have tracks for a model to learn from. One of read pairs alone has none."""
        return [cell for cell in self.mapped_cells if self.line(cell).tracks]

    @property
    def provenance(self) -> str:
        """The word that tables carry beside their numbers."""
        return "simulated" if self.spec.simulated else "measured"

    def group(self, track: str) -> Group:
        """The track's group, which is the same in every cell line."""
        return group_of(self.spec, track)

    def tracks(self, cell: str) -> list[str]:
        """The names of a cell line's tracks, by group and then name."""
        return ordered_tracks(self.spec, self.cell_named(cell))

    def track_named(self, cell: str, name: str) -> str | None:
        """The cell line's own spelling of a track's name, if it has that track."""
        return spelling_in(self.line(cell).tracks, name)

    def shared_tracks(self, cell: str, *others: str) -> list[str]:
        """The `tracks` of a cell line that all the others have too, in any case."""
        tracks = self.tracks(cell)
        return [name for name in tracks if all(counterpart(name, tracks, self.line(other).tracks) for other in others)]

    def track(self, cell: str, name: str) -> TrackSource:
        """A track's files. The name may be spelt as in another cell line."""
        spelt = self.track_named(cell, name)
        if spelt is None:
            raise InputError(f"{cell} has no track {name!r}. It has {', '.join(self.tracks(cell))}.")
        files = self.line(cell).tracks[spelt]
        strands = files.combine == "strands" if files.combine else self.group(spelt) == "rna"
        return TrackSource(tuple(map(ReadTrackFile, files.file)), strands and len(files.file) > 1)

    def signal(self, cell: str, name: str, get: Getter | None = None) -> Track:
        """A track, ready to be binned or drawn. It stays open for as long as this snapshot."""
        return self.opened(self.track(cell, name), get)

    def opened(self, source: TrackSource, get: Getter | None = None) -> Track:
        """The same for any files of the study."""
        digests = [(get or self.run)(file) for file in source.files]
        identity = source, tuple(digest.path for digest in digests)
        if identity not in self._open_tracks:
            self._open_tracks[identity] = source.open(self, digests)
        return self._open_tracks[identity]
