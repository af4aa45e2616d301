"""An open study: its settings, its input files and its store."""

import hashlib
import json
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from loky import cpu_count
from threadpoolctl import threadpool_limits

from ..engine.result import Parts, Result
from ..engine.store import Store, stamp
from ..engine.task import File, Task, resolve
from ..errors import InputError
from ..genome.assembly import Assembly
from ..io import limits
from ..io.chrom_sizes import NAMED, read_assembly
from ..tracks.opening import ReadTrackFile, TrackSource
from .groups import GROUPS, guess_group
from .schema import CellLine, Group, read_study, study_path
from .sources import is_remote, locate

T = TypeVar("T")


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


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
        self.sources = self.spec.sources() + [self.spec.assembly] * (self.spec.assembly.lower() not in NAMED)
        self._paths = {source: locate(source, self.folder) for source in self.sources}
        self._stamps |= {path: stamp(path) for path in self._paths.values()}
        self._remembered: dict[Hashable, Any] = {}

    def changed_files(self) -> list[Path]:
        return [path for path, before in self._stamps.items() if stamp(path) != before]

    def current(self) -> "Study":
        return Study(self.path, self.threads, self.store.read_only) if self.changed_files() else self

    def remember(self, name: Hashable, make: Callable[[], T]) -> T:
        """A value that holds for as long as this snapshot does."""
        if name not in self._remembered:
            self._remembered[name] = make()
        value: T = self._remembered[name]
        return value

    def locate(self, source: str) -> Path:
        return self._paths[source]

    def existing(self, source: str) -> Path:
        if not (path := self.locate(source)).is_file():
            remedy = (
                "`loopscope build` downloads it" if is_remote(source) else f"Put it back, or correct {self.path.name}"
            )
            raise InputError(f"The input file {source} is not at {path}. {remedy}.")
        return path

    @cached_property
    def assembly(self) -> Assembly:
        name = self.spec.assembly
        found = read_assembly(name if name.lower() in NAMED else self.locate(name))
        return replace(found, checked=self.settings.check_assembly)

    def line(self, cell: str) -> CellLine:
        if cell not in self.spec.cell_lines:
            raise InputError(f"The study has no cell line {cell!r}. It has {', '.join(self.spec.cell_lines)}.")
        return self.spec.cell_lines[cell]

    @property
    def cells(self) -> list[str]:
        return list(self.spec.cell_lines)

    @property
    def mapped_cells(self) -> list[str]:
        """The cell lines that have loops."""
        return [cell for cell, line in self.spec.cell_lines.items() if line.loops]

    @property
    def provenance(self) -> str:
        """The word that tables carry beside their numbers."""
        return "simulated" if self.spec.simulated else "measured"

    def group(self, track: str) -> Group:
        return self.remember(("group", track), lambda: self.spec.groups.get(track) or guess_group(track))

    def tracks(self, cell: str) -> list[str]:
        """By group and then name, so that the order in the study file changes no result."""
        return sorted(self.line(cell).tracks, key=lambda track: (GROUPS.index(self.group(track)), track))

    def track_named(self, cell: str, name: str) -> str | None:
        return next((track for track in self.line(cell).tracks if track.lower() == name.lower()), None)

    def track(self, cell: str, name: str) -> TrackSource:
        if (files := self.line(cell).tracks.get(name)) is None:
            raise InputError(f"{cell} has no track {name!r}. It has {', '.join(self.tracks(cell))}.")
        strands = files.combine == "strands" if files.combine else self.group(name) == "rna"
        return TrackSource(tuple(map(ReadTrackFile, files.file)), strands and len(files.file) > 1)

    def _identify(self, thing: Task | File | Assembly) -> str:
        if isinstance(thing, Task):
            return self.key(thing)
        if isinstance(thing, File):
            return self.store.content_hash(thing.source, self.locate(thing.source))
        return self.remember("assembly", lambda: _digest([list(thing.sizes.items()), thing.checked]))

    def key(self, task: Task) -> str:
        def make() -> str:
            return _digest([type(task).__name__, task.version, resolve(task.inputs(self), self._identify)])

        return self.remember(("key", task), make)

    def needs(self, task: Task) -> list[Task]:
        """The tasks among this one's inputs."""
        found: list[Any] = []
        resolve(task.inputs(self), found.append)
        return [thing for thing in found if isinstance(thing, Task)]

    def result_path(self, task: Task) -> Path:
        area = "cache" if task.disposable else "results"
        return self.remember(
            ("path", task), lambda: self.store.root / area / type(task).__name__ / f"{self.key(task)}.zip"
        )

    def stored(self, task: Task) -> Result | None:
        return self.store.load(self.result_path(task))

    def run(self, task: Task) -> Result:
        """The task's result, computed and stored if it is missing. Every result is made here."""
        if result := self.stored(task):
            return result
        with self.store.lock(self.key(task), task.describe()):
            return self.stored(task) or self.store.save(self.result_path(task), self._compute(task))

    def _compute(self, task: Task) -> Parts:
        limits.require_memory(
            task.memory(self),
            task.describe(),
            "Lower max_loops under [settings], use fewer tracks, or build with --no-importance.",
        )
        # Sums in BLAS depend on its thread count; our own threads split work the same way every time.
        with threadpool_limits(1, "blas"):
            yield from task.compute(self)
        if changed := self.changed_files():
            raise InputError(f"{changed[0].name} changed during the build. Build again to use the new file.")
