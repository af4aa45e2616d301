"""The stored steps of genome-wide prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.result import Parts, Result
from ...engine.task import Task
from ...errors import InputError
from ...pairs.candidates import Candidates
from ...pairs.loops import ReadLoops
from ...pairs.sites import Sites, has_peak_sites, require_peak_sites
from ...study.annotations import annotation
from ...study.study import Study
from .features import PRIOR_WEIGHT
from .landscape import describe_sites, pool_directions
from .model import Scorer, score_genome
from .quality import OBSERVED, assess, on_list
from .training import SETTINGS, TREES, Examples, train_folds

_TYPICAL_CANDIDATES = 600_000


@dataclass(frozen=True)
class Landscape(Task):
    """Part `sites`: see `landscape`."""

    cell: str
    tracks: tuple[str, ...]

    def describe(self) -> str:
        return f"{self.cell}: describing the sites"

    def inputs(self, study: Study) -> Any:
        return [
            Sites(self.cell),
            [(name, study.track(self.cell, name)) for name in self.tracks],
            annotation(study, "motifs"),
        ]

    def compute(self, study: Study) -> Parts:
        sites, sources, motifs = self.inputs(study)
        tracks = {name: source.open(study) for name, source in sources}
        peaks = {name: source.peaks(study) for name, source in sources if source.is_peaks(study)}
        known = study.run(motifs)["rows"] if motifs else None
        return [("sites", describe_sites(study.run(sites)["sites"], study.assembly, tracks, peaks, known))]


@dataclass(frozen=True)
class PooledLandscape(Task):
    """A `Landscape` whose sites' directions also draw on the peaks, never the loops, of the other cell lines."""

    own: Landscape

    def describe(self) -> str:
        return f"{self.own.cell}: the sites' directions from all cell lines"

    def inputs(self, study: Study) -> Any:
        others = others_with_sites(study, self.own.cell)
        peaks = {cell: [t for t in study.tracks(cell) if study.track(cell, t).is_peaks(study)] for cell in others}
        return [self.own, *(Landscape(cell, tuple(tracks)) for cell, tracks in peaks.items())]

    def compute(self, study: Study) -> Parts:
        own, *others = (study.run(task)["sites"] for task in self.inputs(study))
        return [("sites", pool_directions(own, others, study.assembly))]


@dataclass(frozen=True)
class GenomeModel(Task):
    """The parts of `train_folds`. A model `for_others` leans on the extrusion formula, which no assay shaped."""

    cells: tuple[str, ...]
    tracks: tuple[str, ...]
    for_others: bool = False

    @property
    def prior_weight(self) -> float:
        return PRIOR_WEIGHT if self.for_others else 0.0

    def landscape(self, cell: str) -> Task:
        """A model for others must do with one cell line's files."""
        return Landscape(cell, self.tracks) if self.for_others else PooledLandscape(Landscape(cell, self.tracks))

    def describe(self) -> str:
        return f"{' + '.join(self.cells)}: genome-wide model on {len(self.tracks)} tracks"

    def inputs(self, study: Study) -> Any:
        for cell in self.cells:
            require_peak_sites(study, cell, "Genome-wide prediction")
            if not study.line(cell).loops:
                raise InputError(f"{cell} has no loops to train on.")
        lines = [(self.landscape(cell), Candidates(cell)) for cell in self.cells]
        return [lines, self.prior_weight, SETTINGS, TREES, study.settings.seed]

    def _cells_of_matrix(self, study: Study) -> int:
        found = [study.stored(Candidates(cell)) for cell in self.cells]
        return sum(len(each["pairs"]) if each else _TYPICAL_CANDIDATES for each in found) * (72 + 5 * len(self.tracks))

    def cost(self, study: Study) -> float:
        return 3 + self._cells_of_matrix(study) / 4e5

    def memory(self, study: Study) -> float:
        return 9 * self._cells_of_matrix(study)

    def examples(self, study: Study) -> Examples:
        lines = [(study.run(sites)["sites"], study.run(pairs)["pairs"]) for sites, pairs in self.inputs(study)[0]]
        return Examples.of(lines, self.tracks, study.assembly)

    def compute(self, study: Study) -> Parts:
        return train_folds(self.examples(study), self.prior_weight, study.settings.seed, study.threads)

    def scorer(self, study: Study, trained: Result, chrom: str) -> Scorer:
        """The trees that never saw this chromosome."""
        fold = str(study.assembly.folds([chrom])[0])
        own = trained["folds"].get(fold) or trained["folds"]["all"]

        def make() -> Scorer:
            return Scorer(
                [trained.read(name) for name in own["trees"]],
                own["calibration"],
                self.prior_weight,
                study.threads,
            )

        return study.remember((self, fold), make)


@dataclass(frozen=True)
class Prediction(Task):
    """Part `scores`: see `score_genome`."""

    cell: str
    model: GenomeModel

    @property
    def landscape(self) -> Task:
        return self.model.landscape(self.cell)

    def describe(self) -> str:
        return f"{self.cell}: predicting loops genome-wide"

    def inputs(self, study: Study) -> Any:
        require_peak_sites(study, self.cell, "Genome-wide prediction")
        return [self.model, self.landscape, Candidates(self.cell)]

    def cost(self, study: Study) -> float:
        return self.model.cost(study) / 20

    def compute(self, study: Study) -> Parts:
        trained, sites, pairs = map(study.run, self.inputs(study))
        scores = score_genome(
            sites["sites"],
            pairs["pairs"],
            self.model.tracks,
            lambda chrom: self.model.scorer(study, trained, chrom),
        )
        return [("scores", scores)]


@dataclass(frozen=True)
class Quality(Task):
    """The parts of `assess`, against the cell line's own loops and each independent list."""

    prediction: Prediction

    def describe(self) -> str:
        return f"{self.prediction.cell}: assessing the predictions"

    def inputs(self, study: Study) -> Any:
        lists = study.line(self.prediction.cell).independent_loops
        return [self.prediction, {name: ReadLoops(options) for name, options in lists.items()}]

    def compute(self, study: Study) -> Parts:
        pairs = study.run(Candidates(self.prediction.cell))["pairs"]
        truths = {OBSERVED: pairs["label"].to_numpy()} if "label" in pairs else {}
        for name, task in self.inputs(study)[1].items():
            truths[name] = on_list(
                pairs, study.run(Sites(self.prediction.cell))["sites"], study.run(task)["loops"], study
            )
        return assess(pairs, study.run(self.prediction)["scores"], {k: np.asarray(v) for k, v in truths.items()})


def others_with_sites(study: Study, cell: str) -> list[str]:
    return [other for other in study.cells if other != cell and has_peak_sites(study, other)]


def teachers(study: Study, cell: str) -> list[str]:
    """The other cell lines that a genome-wide model can learn from."""
    return [other for other in others_with_sites(study, cell) if study.line(other).loops]


def can_predict(study: Study, cell: str) -> bool:
    return has_peak_sites(study, cell) and bool(study.line(cell).loops or teachers(study, cell))


def default_prediction(study: Study, cell: str, train_on: Sequence[str] = (), tracks: Sequence[str] = ()) -> Prediction:
    """A cell line with loops learns from itself, on all its tracks. Across cell lines only the architectural
    tracks are used, since the others carry over worse."""
    sources = tuple(dict.fromkeys(train_on or ([cell] if study.line(cell).loops else teachers(study, cell))))
    if not sources:
        raise InputError(f"No cell line has loops to learn from. Give {cell}'s peaks to `loopscope predict --track`.")
    for track in tracks:
        for each in (cell, *sources):
            study.track(each, track)
    shared = [t for t in study.tracks(cell) if all(t in study.line(source).tracks for source in sources)]
    for_others = sources != (cell,)
    usable = [t for t in shared if (t in tracks if tracks else not for_others or study.group(t) == "architectural")]
    return Prediction(cell, GenomeModel(sources, tuple(usable), for_others))
