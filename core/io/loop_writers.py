"""Loops as BEDPE, UCSC interact or WashU longrange."""

from collections.abc import Callable
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ..genome.loop_genes import GENE_COLUMNS

_DARKEST = 1000  # the top of the UCSC score, which sets the shade


def _strength(loops: pd.DataFrame, absent: str) -> pd.Series:
    text = pa.array(loops["strength"], from_pandas=True).cast(pa.string()).fill_null(absent)
    return text.to_pandas().set_axis(loops.index)


def _one_word(texts: pd.Series) -> pd.Series:
    """Tools that split a row at any blank must see the same columns."""
    return texts.astype("str").str.replace(", ", ",").str.replace(r'[\s"]', "_", regex=True).replace("", ".")


def _bedpe(loops: pd.DataFrame, name: str | pd.Series) -> list[pd.Series | str]:
    anchors = [loops[column] for column in ("chrom", "start1", "end1", "chrom", "start2", "end2")]
    genes = [_one_word(loops[column]) for column in GENE_COLUMNS if column in loops]
    if genes:
        return [*anchors, name, _strength(loops, "."), ".", ".", *genes]  # the dots are the anchors' strands
    return anchors if loops["strength"].isna().all() else [*anchors, name, _strength(loops, ".")]


def _interact(loops: pd.DataFrame, name: str | pd.Series) -> list[pd.Series | str]:
    shade = (
        (_DARKEST * loops["strength"] / loops["strength"].abs().max()).fillna(_DARKEST).clip(0, _DARKEST).astype(int)
    )
    anchors = [[loops["chrom"], loops[f"start{n}"], loops[f"end{n}"], ".", "."] for n in (1, 2)]
    whole = [loops["chrom"], loops["start1"], loops[["end1", "end2"]].max(axis=1)]
    absent = "1" if loops["strength"].isna().all() else "NaN"  # beside real scores, a 1 would pass for one
    return [*whole, name, shade, _strength(loops, absent), ".", "0", *anchors[0], *anchors[1]]


def _washu(loops: pd.DataFrame, name: str | pd.Series) -> list[pd.Series | str]:
    mirrored = loops.rename(columns={"start1": "start2", "end1": "end2", "start2": "start1", "end2": "end1"})
    both = pd.concat([loops, mirrored]).sort_values(["chrom", "start1"], ignore_index=True)
    partner = both["chrom"].astype(str) + ":" + both["start2"].astype(str) + "-" + both["end2"].astype(str)
    return [both["chrom"], both["start1"], both["end1"], partner + "," + _strength(both, "1")]


FORMATS: dict[str, Callable[[pd.DataFrame, str | pd.Series], list[pd.Series | str]]] = {
    "bedpe": _bedpe,
    "interact": _interact,
    "washu": _washu,
}


def write_loops(loops: pd.DataFrame, out: BinaryIO, form: str = "bedpe", name: str | pd.Series = ".") -> None:
    """Writes a table of loops in one of `FORMATS`. `name` fills the name column, where there is one.

    Only BEDPE has room for further columns. It gets those of `GENE_COLUMNS` that the table has.
    """
    if form == "interact":
        out.write(b'track type=interact name="LoopScope" useScore=on\n')
    if len(loops):
        columns = pd.DataFrame({str(place): column for place, column in enumerate(FORMATS[form](loops, name))})
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
        pyarrow.csv.write_csv(pa.Table.from_pandas(columns, preserve_index=False), out, options)


def write_called_loops(loops: pd.DataFrame, out: BinaryIO) -> None:
    """The table of `call_loops` as BEDPE, under a header by which its read pairs and FDR are read back."""
    anchors = loops[["chrom", "start1", "end1", "chrom", "start2", "end2"]]
    table = anchors.set_axis(["#chrom1", "start1", "end1", "chrom2", "start2", "end2"], axis=1)
    table = table.assign(name=".", count=loops["strength"], strand1=".", strand2=".").join(
        loops[["fdr", "expected", "p"]]
    )
    out.write(table.to_csv(sep="\t", index=False, float_format="%.6g", lineterminator="\n").encode())
