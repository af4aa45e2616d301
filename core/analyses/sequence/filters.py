"""What each first-layer filter of the binding network has learnt, how much it matters, and the motif it is like."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...engine.parts import Entries, OptionalPart, Part, Result
from ...engine.task import Task
from ...features import jaspar
from ...genome.arrays import Array
from ...genome.dna import UNKNOWN
from ...learning.deep.binding import BindingNetwork
from ...study.study import Study
from .explain import BITS
from .network import BindingNet, NetworkScores
from .windows import middle

NO_MATCH = "no match"
COLUMNS = ["filter", "influence", "track", "sites", "match", "jaspar_id", "similarity"]
_SHARE_OF_BEST = 0.5  # of a filter's highest score; a match above it goes into the logo
_FEWEST_SITES = 20  # fewer give a logo of chance, which is matched to nothing


class Filters(Result):
    """The filters of one fold's network, read on the peaks that it never saw. The most influential comes first.

    `influence` is how far the log2 odds of `track`, the track that it moves most, change when the filter is silenced.
    Below the floor of `similarity`, `match` is `NO_MATCH` and `jaspar_id` is empty.
    """

    filters = Part[pd.DataFrame]()  # `COLUMNS`; filters count from 1
    probabilities = Part[Array]()  # (filters, length, 4) in the table's order, on the strand of the match if any
    fold = OptionalPart[int]()  # absent, and the table empty, where nothing could be trained


def filter_probabilities(scores: Array, stretches: Array) -> tuple[Array, int]:
    """From one filter's best match in each window: (length, 4) chances of the bases in the good ones, and how many."""
    good = stretches[scores > max(_SHARE_OF_BEST * scores.max(), 0)]
    counts = (good[:, :, None] == np.arange(UNKNOWN)).sum(axis=0) + 1 / UNKNOWN
    return counts / counts.sum(axis=1, keepdims=True), len(good)


def _influences(network: BindingNetwork, bases_of: Mapping[int, Array]) -> Array:
    """(filters, tracks): the root mean square change over each track's own windows."""
    changes = [network.without_each_filter(bases)[:, :, output] for output, bases in bases_of.items()]
    return np.stack([np.sqrt(np.mean((BITS * change) ** 2, axis=0)) for change in changes], axis=1)


@dataclass(frozen=True)
class BindingFilters(Task[Study, Filters]):
    """Every fold learns filters of its own. These are of the fold that had most windows to learn from."""

    cell: str

    @property
    def network(self) -> BindingNet:
        """Whose filters they are."""
        return BindingNet(self.cell)

    def describe(self) -> str:
        return f"{self.cell}: the binding network's filters"

    def inputs(self, study: Study) -> BindingNet:
        return self.network

    def methods(self, study: Study) -> Mapping[str, object]:
        return {"jaspar": jaspar.RELEASE, "least_similarity": jaspar.LEAST_SIMILARITY}

    def cost(self, study: Study) -> float:
        return 3

    def _held_out(self, study: Study, result: NetworkScores, fold: int) -> tuple[dict[int, Array], Array]:
        """The fold's windows by the network's output, and all its peaks' windows."""
        bases_of, peaks = {}, []
        for output, track in enumerate(result.tracks):
            windows = study.run(self.network.windows(track))
            held_out = result.folds(windows.rows["chrom"], windows.rows["position"]) == fold
            if held_out.any():
                bases_of[output] = middle(windows.bases[held_out])
                peaks.append(middle(windows.bases[held_out & windows.rows["label"].to_numpy()]))
        return bases_of, np.concatenate(peaks)

    def compute(self, study: Study) -> Entries:
        result = study.run(self.network)
        if not result.tracks:
            return [Filters.filters(pd.DataFrame(columns=COLUMNS)), Filters.probabilities(np.zeros((0, 0, UNKNOWN)))]
        fold = int(result.scores.groupby("fold").size().idxmin())
        network, (bases_of, peaks) = result.network(fold), self._held_out(study, result, fold)
        influences, tracks = _influences(network, bases_of), [result.tracks[output] for output in bases_of]
        known, (scores, stretches) = jaspar.known_motifs(study.assembly.name), network.best_stretches(peaks)
        rows, matrices = [], []
        for number in np.argsort(-influences.max(axis=1), kind="stable"):
            probabilities, sites = filter_probabilities(scores[:, number], stretches[:, number])
            nearest, name, matrix_id = jaspar.nearest_motif(probabilities, known), NO_MATCH, ""
            if sites >= _FEWEST_SITES and nearest.similarity >= jaspar.LEAST_SIMILARITY:
                name, matrix_id = nearest.name, nearest.id
                if nearest.strand < 0:
                    probabilities = probabilities[::-1, ::-1]
            track = tracks[influences[number].argmax()]
            rows.append((number + 1, influences[number].max(), track, sites, name, matrix_id, nearest.similarity))
            matrices.append(probabilities)
        table = pd.DataFrame(rows, columns=COLUMNS)
        return [Filters.filters(table), Filters.probabilities(np.stack(matrices)), Filters.fold(fold)]
