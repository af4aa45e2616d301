"""A cell line's read pairs in the store, and the loops that are called from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..engine.parts import Entries, NumberedParts, Part, Reported
from ..engine.task import File, Task, Workspace
from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import Assembly
from ..genome.locus import Locus
from ..io.loops import ANCHORS, sort_loops
from ..io.report import Report
from ..study.inputs.loops import LoopList
from ..study.schema import PairFile
from ..study.study import Study
from ..tracks.source import ReadTrackFile, TrackSource
from .calling import call_loops
from .calling.contacts import Contacts, ReadPairs, pooled, read_contacts

_BYTES_A_SECOND = 20e6  # of a file, gzipped or not; only for the estimate of the time left
_MEMORY_A_BYTE = 0.35  # of a plain file, as measured on 100 million pairs


class StoredPairs(Reported):
    """One file's usable read pairs. Each chromosome is a part, so that a view reads only its own."""

    chromosomes = Part[list[str]]()
    min_span = Part[int]()
    ends = NumberedParts[Array]()  # (2, pairs): `Contacts`, numbered by the place in `chromosomes`

    def on(self, chrom: str, min_span: int) -> Contacts:
        """The chromosome's pairs of at least this span."""
        if chrom not in self.chromosomes:
            return Contacts(*np.empty((2, 0), np.int32))
        ends = self.ends(self.chromosomes.index(chrom))
        return Contacts(*(ends[:, ends[1] - ends[0] >= min_span] if min_span > self.min_span else ends))


def shared_min_span(files: Sequence[StoredPairs]) -> int:
    """Replicates are pooled from the span on at which none of them has self-ligations."""
    return max(file.min_span for file in files)


def pairs_between(files: Sequence[StoredPairs], first: Locus, second: Locus) -> pd.DataFrame:
    """The read pairs with their `left` end in one stretch and their `right` end in another, and their `replicate`."""
    tables = []
    for number, file in enumerate(files, 1):
        left, right = file.on(first.chrom, shared_min_span(files))
        # Bounds of another type would make NumPy convert the whole chromosome.
        rows = slice(*np.searchsorted(left, np.array([first.start, first.end], left.dtype)))
        inside = (right[rows] >= second.start) & (right[rows] < second.end)
        tables.append(pd.DataFrame({"left": left[rows][inside], "right": right[rows][inside], "replicate": number}))
    return pd.concat(tables, ignore_index=True)


@dataclass(frozen=True)
class ReadPairFile(Task[Workspace, StoredPairs]):
    """One file of read pairs, lifted over and without the pairs that can show no loop."""

    options: PairFile

    def describe(self) -> str:
        return f"Reading {Path(self.options.file).name}"

    def inputs(self, study: Workspace) -> tuple[File, File | None, Assembly]:
        return File(self.options.file), File(self.options.liftover) if self.options.liftover else None, study.assembly

    def _size(self, study: Workspace) -> int:
        path = study.locate(self.options.file)
        return path.stat().st_size if path.exists() else 0

    def cost(self, study: Workspace) -> float:
        return 0.05 + self._size(study) / _BYTES_A_SECOND

    def memory(self, study: Workspace) -> float:
        return _MEMORY_A_BYTE * self._size(study)

    def compute(self, study: Workspace) -> Entries:
        chain = study.existing(self.options.liftover) if self.options.liftover else None
        pairs, report = read_contacts([study.existing(self.options.file)], study.assembly, chain)
        yield StoredPairs.chromosomes(list(pairs.chromosomes))
        yield StoredPairs.min_span(pairs.min_span)
        for place, contacts in enumerate(pairs.chromosomes.values()):
            yield StoredPairs.ends(place, np.stack(contacts))
        yield StoredPairs.report(report)


def pair_files(study: Study, cell: str) -> list[ReadPairFile]:
    """The cell line's replicates."""
    return [ReadPairFile(options) for options in study.line(cell).pairs]


def calling_peaks(study: Study, cell: str) -> TrackSource | None:
    """The peaks between which the cell line's loops are called; None where its pairs are clustered."""
    line = study.line(cell)
    name = line.calling.peaks
    if name is None:
        return None
    source = study.track(cell, name) if name in line.tracks else TrackSource((ReadTrackFile(name),), False)
    if not source.is_peaks(study):
        raise InputError(f"cell_lines.{cell}.calling.peaks: {name} is signal. Name a peak file, or leave the key out.")
    return source


class _Inputs(NamedTuple):
    files: list[ReadPairFile]
    replicate: int | None
    peaks: TrackSource | None
    max_fdr: float


@dataclass(frozen=True)
class CallLoops(Task[Study, LoopList]):
    """The loops in the pooled read pairs of a cell line, or in one `replicate` (from 0) of them."""

    cell: str
    replicate: int | None = None

    def describe(self) -> str:
        whose = "" if self.replicate is None else f" in replicate {self.replicate + 1}"
        return f"{self.cell}: calling loops{whose}"

    def source(self, study: Study) -> str:
        """Its files, for a message."""
        return " and ".join(options.file for options in study.line(self.cell).pairs)

    def inputs(self, study: Study) -> _Inputs:
        files, max_fdr = pair_files(study, self.cell), study.line(self.cell).calling.max_fdr
        if self.replicate is not None and self.replicate >= len(files):
            raise InputError(f"{self.cell} has no replicate {self.replicate + 1} of read pairs.")
        return _Inputs(files, self.replicate, calling_peaks(study, self.cell), max_fdr)

    def cost(self, study: Study) -> float:
        return sum(file.cost(study) for file in pair_files(study, self.cell))

    def memory(self, study: Study) -> float:
        return sum(file.memory(study) for file in pair_files(study, self.cell))

    def compute(self, study: Study) -> Entries:
        inputs = self.inputs(study)
        files = [study.run(file) for file in inputs.files]
        span = shared_min_span(files)
        chosen = files if self.replicate is None else [files[self.replicate]]
        pairs = pooled([_long_pairs(file, span) for file in chosen])
        peaks = inputs.peaks.peaks(study) if inputs.peaks else None
        calls = call_loops(pairs, study.assembly, peaks, inputs.max_fdr)
        loops = sort_loops(calls[[*ANCHORS, "strength", "fdr"]].astype({"strength": float}))
        method = "between peaks" if inputs.peaks else "by clustering"
        report = Report("calls", f"loops called {method} at an FDR of {inputs.max_fdr:g}", len(loops))
        pooling = f", pooled from {len(chosen)} replicates" if len(chosen) > 1 else ""
        report.notes.append(f"They come from {len(pairs):,} read pairs of at least {span:,} bp{pooling}.")
        return [LoopList.loops(loops), LoopList.called(loops), LoopList.report(report)]


def _long_pairs(file: StoredPairs, min_span: int) -> ReadPairs:
    chromosomes = {chrom: file.on(chrom, min_span) for chrom in file.chromosomes}
    return ReadPairs({chrom: contacts for chrom, contacts in chromosomes.items() if len(contacts.left)}, min_span)


def replicate_calls(study: Study, cell: str) -> list[CallLoops]:
    """Each replicate called alone, where the cell line's loops come from several."""
    line = study.line(cell)
    has_replicates = line.calls_loops and len(line.pairs) > 1
    return [CallLoops(cell, number) for number in range(len(line.pairs))] if has_replicates else []
