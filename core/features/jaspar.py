"""The known motif that a matrix is most like, from the JASPAR database inside the package pyjaspar."""

from contextlib import closing
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..genome.arrays import Array

RELEASE = "JASPAR2026"
LEAST_SIMILARITY = 0.85  # below it there is no match; docs/sequence.md gives how often chance reaches it
_TAXA = dict.fromkeys(["hg19", "hg38", "hs1", "mm10", "mm39", "danRer11"], "vertebrates") | {"dm6": "insects"}

# pyjaspar's own `fetch_motifs` asks for each motif apart, which takes many seconds.
_COUNTS = """
    SELECT m.BASE_ID || '.' || m.VERSION AS id, m.NAME AS name, a.VAL AS taxon, d.row AS base, d.col AS place, d.val
    FROM MATRIX m
    JOIN (SELECT BASE_ID, MAX(VERSION) AS VERSION FROM MATRIX GROUP BY BASE_ID) USING (BASE_ID, VERSION)
    JOIN MATRIX_ANNOTATION a ON a.ID = m.ID AND a.TAG = 'tax_group'
    JOIN MATRIX_DATA d ON d.ID = m.ID
    WHERE m.COLLECTION = 'CORE'
"""


class KnownMotifs(NamedTuple):
    """`preferences` is (motifs, longest, 4): each base's chance less a quarter, and 0 past a motif's end."""

    ids: list[str]
    names: list[str]
    preferences: Array


class Likeness(NamedTuple):
    """The nearest known motif. `similarity` is 1 for the same preferences, and `strand` is +1 or -1."""

    id: str
    name: str
    similarity: float
    strand: int


def has_jaspar() -> bool:
    """Whether pyjaspar is installed."""
    return find_spec("pyjaspar") is not None


@cache
def known_motifs(assembly: str) -> KnownMotifs:
    """The newest version of each CORE motif: of the assembly's kind of animal, or of all life for another assembly."""
    from pyjaspar import jaspardb

    with closing(jaspardb(release=RELEASE).conn) as connection:
        cells = pd.read_sql_query(_COUNTS, connection)
    if assembly in _TAXA:
        cells = cells[cells["taxon"] == _TAXA[assembly]]
    motif, ids = pd.factorize(cells["id"], sort=True)
    place = cells["place"].astype(int).to_numpy() - 1
    counts = np.zeros((len(ids), place.max() + 1, 4))
    counts[motif, place, cells["base"].map("ACGT".index)] = cells["val"].astype(float)
    totals = counts.sum(axis=2, keepdims=True)
    shares = np.divide(counts, totals, out=np.full_like(counts, 0.25), where=totals > 0)
    return KnownMotifs(list(ids), list(cells.groupby("id")["name"].first()[ids]), shares - 0.25)


def nearest_motif(probabilities: Array, known: KnownMotifs) -> Likeness:
    """For (length, 4) chances: the highest correlation of preferences, over both strands and every shift.

    What either matrix prefers outside the overlap counts against it, so a short motif does not match every long one.
    """
    ours, longest = probabilities - 0.25, known.preferences.shape[1]
    padded = np.pad(np.stack([ours, ours[::-1, ::-1]]), [(0, 0), (longest - 1, longest - 1), (0, 0)])
    shifts = np.lib.stride_tricks.sliding_window_view(padded, longest, axis=1)  # (strands, shifts, 4, longest)
    shared = np.tensordot(known.preferences, shifts, axes=([1, 2], [3, 2])).max(axis=2)
    sizes = np.linalg.norm(known.preferences, axis=(1, 2)) * np.linalg.norm(ours)
    similarity = np.divide(shared, sizes[:, None], out=np.zeros_like(shared), where=sizes[:, None] > 0)
    motif, is_reverse = np.unravel_index(similarity.argmax(), similarity.shape)
    return Likeness(known.ids[motif], known.names[motif], float(similarity.max()), -1 if is_reverse else 1)
