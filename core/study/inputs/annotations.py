"""The annotations that all cell lines share: genes, blacklist, motifs and the motif's matrix."""

import re

from ...io.genes import read_genes
from ...io.motif_matrix import is_matrix, read_matrix
from ...io.motifs import read_motifs
from ...io.peaks import read_regions
from ..groups import recognise
from .head import STRAND, Head
from .kind import Fit
from .one_file import OneFile, plain_intervals

_SHORT_GENE = 2000  # most genes are longer; stranded peaks and reads are shorter
_LONG_MOTIF = 24  # CTCF's core motif has 19 bases; reads are longer
_FILTERED = r"peak|summit|filt|remov|clean|free|(no|non|not|minus|without|wo|rm)[._-]?black"


def _genes(head: Head) -> Fit:
    table = head.table
    if table is None or head.has_peak_columns:
        return Fit.NO
    is_gtf = table.mostly(6, r"^[-+.]$") and table.mostly(8, r"gene_id|ID=|Parent=")
    is_ucsc_table = head.intervals is None and head.has_column(STRAND) and head.has_column(r"^(\d+,)+$")
    if is_gtf or is_ucsc_table:
        return Fit.CERTAIN
    if head.intervals is None or not head.has_column(STRAND):
        return Fit.NO
    return Fit.LIKELY if head.typical_length >= _SHORT_GENE else Fit.IF_NAMED


def _blacklist(head: Head) -> Fit:
    if head.has_column(r"(?i)^(high.signal.region|low.mappability|high.mappability)"):
        return Fit.CERTAIN
    # Peaks are often named after the blacklist that they were filtered by.
    return Fit.NO if recognise(head.name) or re.search(_FILTERED, head.name) else plain_intervals(head)


def _motifs(head: Head) -> Fit:
    table = head.table
    if table is None or head.has_peak_columns or not head.has_column(STRAND):
        return Fit.NO
    if table.find(["sequence_name"]) is not None or table.mostly(6, r"^[ACGTNacgtn]{6,}$"):
        return Fit.CERTAIN
    return Fit.LIKELY if 0 < head.typical_length <= _LONG_MOTIF else Fit.IF_NAMED


def _motif_matrix(head: Head) -> Fit:
    return Fit.CERTAIN if is_matrix(head.start.lines) else Fit.NO


GENES = OneFile("genes", read_genes, r"genes|refseq|refgene|gencode", fits=_genes)
BLACKLIST = OneFile("blacklist", read_regions, r"black[_-]?list|exclu", fits=_blacklist)
MOTIFS = OneFile("motifs", read_motifs, r"motifs?[._-]|fimo", fits=_motifs)
MOTIF_MATRIX = OneFile("motif_matrix", read_matrix, fits=_motif_matrix)
