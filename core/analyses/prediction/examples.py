"""The candidates that the genome-wide model trains on: every loop, and a weighted sample of the other pairs.

Most pairs are so unlikely to loop that they teach nothing. Each is kept with a chance that rises with its rank by the
extrusion prior, and then stands for all those that were passed over, so prevalence and calibration are as before.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ...learning.dataset import Dataset
from .features import by_chromosome
from .model import chunks

# About a tenth of the example's candidates remain, at almost no loss of average precision.
_TOP_CHANCE, _RANK_POWER, _LEAST_CHANCE = 0.72, 8, 0.015
_ROWS_ANYWAY = 8000  # a study of fewer candidates trains on all of them


def keeping_chance(prior: Array, candidates: int) -> Array:
    """For the pairs of one chromosome, in a cell line that has this many candidates to train on."""
    rank = pd.Series(prior).rank(pct=True).to_numpy()
    least = min(max(_LEAST_CHANCE, _ROWS_ANYWAY / candidates), 1)
    return np.asarray(np.maximum(_TOP_CHANCE * rank**_RANK_POWER, least))


def expected_rows(candidates: int) -> float:
    """For estimates of time and memory."""
    return min(candidates, _ROWS_ANYWAY + candidates * (_TOP_CHANCE / (_RANK_POWER + 1) + 2 * _LEAST_CHANCE))


@dataclass(frozen=True)
class Examples:
    """The kept pairs, with each one's chromosome and prior, and the names of the features."""

    data: Dataset
    chroms: pd.Series
    prior: Array
    features: list[str]

    @classmethod
    def of(cls, lines: Iterable[tuple[pd.DataFrame, pd.DataFrame]], tracks: Sequence[str], seed: int) -> "Examples":
        """From each cell line's landscape and labelled candidates, where its loops were called."""
        values, tables, names = [], [], []
        for landscape, candidates in lines:
            pairs = candidates.loc[candidates["assayed"], ["chrom", "left_site", "right_site", "label"]]
            for chrom, rows, features in by_chromosome(landscape, pairs, tracks):
                labels = pairs["label"].to_numpy()[rows]
                chance = np.where(labels, 1, keeping_chance(features.prior, len(pairs)))
                # Each chromosome draws for itself, so that its labels cannot touch another's rows.
                draws = np.random.default_rng([seed, zlib.crc32(chrom.encode())]).random(len(rows))
                kept = np.flatnonzero(draws < chance)
                values += [features.matrix(chunk) for chunk in chunks(kept)]
                columns = {"label": labels[kept], "weight": 1 / chance[kept], "prior": features.prior[kept]}
                tables.append(pd.DataFrame(columns).assign(chrom=chrom))
                names = features.names
        table = pd.concat(tables, ignore_index=True)
        data = Dataset(np.concatenate(values), table["label"].to_numpy(), table["weight"].to_numpy())
        return cls(data, table["chrom"], table["prior"].to_numpy(), names)
