"""The sequence models that a command or a build asks for, and their table."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import pandas as pd

from ...engine.progress import Reporter
from ...engine.task import AnyTask
from ...errors import InputError
from ...features.jaspar import has_jaspar
from ...features.sequence_sets import FEATURE_SETS
from ...learning.algorithms.elastic_net import ElasticNet
from ...learning.deep import INSTALL_HINT, has_torch
from ...study.inputs.annotations import MOTIF_MATRIX
from ...study.inputs.genome import GENOME
from ...study.names import spelling_in
from ...study.shape_tables import FOLDER_VARIABLE, has_shape_tables, shape_tables, uses_shapes
from ...study.study import Study
from ..analysis import Analysis, Request, Stage
from ..balanced.fits import require_known
from .binding import ESTIMATORS, MOTIF, BindingFit, MotifBaseline
from .filters import BindingFilters
from .loop_models import loop_baselines, loop_networks, loop_notes
from .loops import LoopBaselines
from .network import NETWORK, BindingNet
from .table import COLUMNS, LOOPS, SequenceScores
from .windows import GENOMIC, NEGATIVES, SHUFFLED, SITES, BindingWindows, genome_task, peak_tracks

log = logging.getLogger("loopscope")

MODELS = (MOTIF, *ESTIMATORS, NETWORK)
_CTCF = "CTCF"


def main_track(study: Study, cell: str) -> str | None:
    """The track that is modelled unless others are asked for: CTCF, or else the first peak track."""
    tracks = peak_tracks(study, cell)
    return spelling_in(tracks, _CTCF) or next(iter(tracks), None)


def rests_on_ctcf(study: Study, track: str) -> bool:
    """Whether its peaks are those of CTCF or cohesin, or the sites of loops."""
    return track == SITES or study.group(track) == "architectural"


def has_baseline(study: Study, track: str) -> bool:
    """Whether the motif says anything of this track: the study gives its own, or it is CTCF or cohesin."""
    return bool(MOTIF_MATRIX.source(study.spec)) or rests_on_ctcf(study, track)


def has_sequence_models(study: Study) -> bool:
    """Whether the study has a genome and a peak track."""
    return bool(GENOME.source(study.spec)) and any(peak_tracks(study, cell) for cell in study.cells)


@dataclass(frozen=True)
class Choice:
    """Which sequence models are wanted. An empty filter means everything, but of the `tracks` the main one."""

    cells: Sequence[str] = ()
    tracks: Sequence[str] = ()  # peak tracks, and `loops`
    negatives: Sequence[str] = ()
    models: Sequence[str] = ()
    features: Sequence[str] = ()

    def checked(self, study: Study) -> "Choice":
        """With the study's own names of cell lines, or an `InputError` that says what can be chosen."""
        genome_task(study)
        cells = list(dict.fromkeys(map(study.cell_named, self.cells or study.cells)))
        tracks = list(dict.fromkeys(track for cell in cells for track in peak_tracks(study, cell)))
        if not tracks:
            raise InputError("The sequence models need called peaks, such as a narrowPeak file, among the tracks.")
        targets = [*tracks, LOOPS] if set(cells) & set(study.mapped_cells) else tracks
        for track in self.tracks:
            require_known("peak track", spelling_in(targets, track) or track, targets)
        for what, names, known in (
            ("negatives", self.negatives, NEGATIVES),
            ("model", self.models, MODELS),
            ("features", self.features, FEATURE_SETS),
        ):
            for name in names:
                require_known(what, name, known)
        return replace(self, cells=cells)

    def _wants(self, model: str) -> bool:
        """Only the `ESTIMATORS` read sets of features, so a choice of those leaves the other models out."""
        return model in self.models if self.models else model in ESTIMATORS or not self.features

    def tracks_in(self, study: Study, cell: str) -> list[str]:
        """The chosen peak tracks that this cell line has."""
        if self.tracks:
            return [track for track in peak_tracks(study, cell) if spelling_in(self.tracks, track)]
        main = main_track(study, cell)
        return [main] if main else []

    def windows(self, study: Study) -> list[BindingWindows]:
        """The rows of the chosen tracks and negatives."""
        return [
            BindingWindows(cell, track, negatives)
            for cell in self.cells or study.cells
            for track, negatives in product(self.tracks_in(study, cell), self.negatives or NEGATIVES)
        ]

    def _baseline_tracks(self, study: Study, cell: str) -> list[str]:
        """Unasked, the motif scores only where it means something, but there beside the network's other tracks too."""
        chosen = [track for track in self.tracks_in(study, cell) if self.models or has_baseline(study, track)]
        others = [] if self.tracks else [track for track in peak_tracks(study, cell) if rests_on_ctcf(study, track)]
        return list(dict.fromkeys([*chosen, *others]))

    def binding_tasks(self, study: Study) -> Iterator[MotifBaseline | BindingFit]:
        """The models that need no PyTorch."""
        if self._wants(MOTIF):
            for cell in self.cells or study.cells:
                for track, negatives in product(self._baseline_tracks(study, cell), self.negatives or NEGATIVES):
                    yield MotifBaseline(cell, track, negatives)
        for rows in self.windows(study):
            for model, features in product(filter(self._wants, ESTIMATORS), self.features or FEATURE_SETS):
                yield BindingFit(rows.cell, rows.track, rows.negatives, model, features)

    def _loop_cells(self, study: Study) -> list[str]:
        """The chosen cell lines with loops, if loop models are wanted."""
        wanted = bool(spelling_in(self.tracks, LOOPS)) if self.tracks else self._wants(NETWORK) and not self.negatives
        return [cell for cell in self.cells or study.cells if wanted and cell in study.mapped_cells]

    def loop_baselines(self, study: Study) -> list[LoopBaselines]:
        """The loop models that need no PyTorch."""
        return [task for cell in self._loop_cells(study) for task in loop_baselines(study, cell)]

    def deep_tasks(self, study: Study) -> Iterator[AnyTask]:
        """The models that need PyTorch."""
        for cell in self.cells or study.cells:
            if self._wants(NETWORK) and self.tracks_in(study, cell):
                # A second network takes as long again, so shuffled negatives get one only when they are named.
                yield from (BindingNet(cell, negatives) for negatives in self.negatives or [GENOMIC])
                if has_jaspar() and GENOMIC in (self.negatives or NEGATIVES):
                    yield BindingFilters(cell)
            if self._wants(NETWORK) and cell in self._loop_cells(study):
                yield from loop_networks(study, cell)

    def prepare(self, study: Study, report: Reporter) -> None:
        """Gets the shape tables if an unbuilt model reads them, and warns of the models that cannot be built here."""
        if not has_torch() and any(not study.results.current(task) for task in self.deep_tasks(study)):
            log.warning(f"The networks are left out. {INSTALL_HINT}")
        if all(study.results.current(task) for task in self.binding_tasks(study) if _reads_shape(task)):
            return
        if not uses_shapes(study.spec):
            log.warning(
                "The shape models are left out, since a simulated study downloads nothing. For them, set "
                f"{FOLDER_VARIABLE} to a folder with DNAshape's tables."
            )
            return
        try:
            shape_tables(report)
        except InputError as error:
            log.warning(f"The shape models are left out. {error}")

    def tasks(self, study: Study) -> list[AnyTask]:
        """The tasks that can be built here: none that needs PyTorch or the shape tables, where those are absent."""
        with_shape = has_shape_tables(study.spec)
        tasks: list[AnyTask] = [task for task in self.binding_tasks(study) if with_shape or not _reads_shape(task)]
        tasks += self.loop_baselines(study)
        if has_torch():
            tasks += self.deep_tasks(study)
        return list(dict.fromkeys(tasks))

    def table(self, study: Study) -> pd.DataFrame:
        """A row for each chosen model that is stored."""
        table = _table_of(study, [*self.binding_tasks(study), *self.loop_baselines(study), *self.deep_tasks(study)])
        if self.tracks:
            table = table[
                table["target"].isin([name for name in set(table["target"]) if spelling_in(self.tracks, name)])
            ]
        if self.negatives:
            table = table[table["negatives"].isin(self.negatives) | (table["target"] == LOOPS)]
        return table.reset_index(drop=True)

    def notes(self, study: Study) -> list[str]:
        """Sentences on what was left out: peaks without a window, and models without enough peaks."""
        notes = []
        for windows in self.windows(study):
            drawn = study.stored(windows)
            if drawn:
                notes.append(f"{windows.cell} {windows.track} {drawn.report}")
        notes += [note for cell in self._loop_cells(study) for note in loop_notes(study, cell)]
        notes += [result.skipped for result in _stored_scores(study, self.tasks(study)) if result.skipped]
        return list(dict.fromkeys(notes))


def _reads_shape(task: MotifBaseline | BindingFit) -> bool:
    return isinstance(task, BindingFit) and task.reads_shape


def _stored_scores(study: Study, tasks: Iterable[AnyTask]) -> Iterator[SequenceScores]:
    results = map(study.stored, dict.fromkeys(tasks))
    return (result for result in results if isinstance(result, SequenceScores))


def _table_of(study: Study, tasks: Iterable[AnyTask]) -> pd.DataFrame:
    summaries = [
        result.summary.assign(data=study.provenance, method=result.method)
        for result in _stored_scores(study, tasks)
        if len(result.summary)
    ]
    return pd.concat(summaries, ignore_index=True) if summaries else pd.DataFrame(columns=[*COLUMNS, "data", "method"])


def _every_model(study: Study) -> Iterator[AnyTask]:
    """Of the binding models, those of the tracks that have had their windows drawn."""
    for cell in study.cells if has_sequence_models(study) else ():
        for track, negatives in product(peak_tracks(study, cell), NEGATIVES):
            if study.stored(BindingWindows(cell, track, negatives)):
                yield from Choice([cell], [track], [negatives], MODELS).binding_tasks(study)
        yield from loop_baselines(study, cell)
        yield from Choice([cell]).deep_tasks(study)
        yield BindingNet(cell, SHUFFLED)


def sequence_table(study: Study) -> pd.DataFrame:
    """A row for every stored model: `COLUMNS`, data and method."""
    return _table_of(study, _every_model(study))


def _tasks(study: Study, request: Request) -> Iterable[AnyTask]:
    choice = Choice(request.cells).checked(study)
    if not request.quick:
        return choice.tasks(study)
    return [
        task
        for task in choice.tasks(study)
        if isinstance(task, MotifBaseline) or (isinstance(task, BindingFit) and task.model == ElasticNet.name)
    ]


SEQUENCE = Analysis(
    "sequence", Stage(35, "Binding from sequence"), _tasks, sequence_table, has_sequence_models, _every_model
)
