"""The genes of loops: those that start within 5 kb of an anchor, and the others that start between the anchors.

Loops are tables with chrom, left and right.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .arrays import Array, expand_ranges
from .assembly import Assembly
from .promoters import PROMOTER_REACH, start_sites

PLACES = ("left", "right", "inside")
GENE_COLUMNS = [f"{place}_genes" for place in PLACES]


def _matches(loops: pd.DataFrame, genes: pd.DataFrame, assembly: Assembly) -> Iterator[tuple[str, Array, Array]]:
    """Each place with its index pairs (loop, gene), ordered by loop and then along the chromosome."""
    starts = assembly.linear(genes["chrom"], start_sites(genes))
    order = np.argsort(starts, kind="stable")
    left, right = (assembly.linear(loops["chrom"], loops[side]) for side in ("left", "right"))
    spans = {
        "left": (left - PROMOTER_REACH, left + PROMOTER_REACH + 1),
        "right": (right - PROMOTER_REACH, right + PROMOTER_REACH + 1),
        "inside": (left + PROMOTER_REACH + 1, right - PROMOTER_REACH),
    }
    for place, (first, stop) in spans.items():
        loop, rank = expand_ranges(np.searchsorted(starts[order], first), np.searchsorted(starts[order], stop))
        yield place, loop, order[rank]


def gene_loops(loops: pd.DataFrame, genes: pd.DataFrame, assembly: Assembly) -> pd.DataFrame:
    """A row for each gene of each loop: `gene` and `loop` are row numbers, and `place` is one of `PLACES`."""
    found = _matches(loops, genes, assembly)
    tables = [pd.DataFrame({"gene": gene, "loop": loop, "place": place}) for place, loop, gene in found]
    return pd.concat(tables, ignore_index=True)


def loop_genes(loops: pd.DataFrame, genes: pd.DataFrame, assembly: Assembly) -> pd.DataFrame:
    """The `GENE_COLUMNS`, with names between commas, on the index of `loops`."""
    names, columns = pa.array(genes["name"].tolist(), pa.large_string()), {}
    for place, loop, gene in _matches(loops, genes, assembly):
        lists = pa.LargeListArray.from_arrays(np.searchsorted(loop, np.arange(len(loops) + 1)), names.take(gene))
        columns[f"{place}_genes"] = pc.binary_join(lists, pa.scalar(", ", pa.large_string())).to_pandas()
    return pd.DataFrame(columns).set_axis(loops.index)


def with_genes(loops: pd.DataFrame, genes: pd.DataFrame | None, assembly: Assembly) -> pd.DataFrame:
    """The loops with the `GENE_COLUMNS`, or as they are where no genes are known."""
    return loops if genes is None else loops.assign(**loop_genes(loops, genes, assembly))


def genes_text(named: pd.DataFrame) -> pd.Series:
    """The `GENE_COLUMNS` as one, such as "left: MYC; inside: PVT1, TMEM75"."""
    text = pd.Series("", named.index, dtype="str")
    for place, column in zip(PLACES, GENE_COLUMNS, strict=True):
        text += (f"; {place}: " + named[column]).where(named[column] != "", "")
    return text.str.removeprefix("; ")
