"""The annotations that all cell lines share: genes, blacklist and motifs."""

from ...io.genes import read_genes
from ...io.motifs import read_motifs
from ...io.peaks import read_regions
from .one_file import OneFile

GENES = OneFile("genes", read_genes, r"\.gtf$|genes|refseq|gencode")
BLACKLIST = OneFile("blacklist", read_regions, r"black_?list|exclu")
MOTIFS = OneFile("motifs", read_motifs, r"motifs?(?!\.txt)[._-]|fimo")
