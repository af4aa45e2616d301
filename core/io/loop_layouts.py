"""The layouts of loop files. To add one, write a function and list it in `LAYOUTS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .table import CHROM_NAMES, END_NAMES, NUMERIC, POSITION, START_NAMES, STRAND, Table, matches

_WHOLE = r"^\d+([.,]0+)?$"
_FRACTION = r"^(0([.,]\d+)?|1([.,]0+)?|\d([.,]\d+)?[eE]-\d+)$"
_LOCUS = r"^(?P<chrom>[^\s,:]+)[,:](?P<start>\d+)[,-](?P<end>\d+)(?:,(?P<value>.*))?$"
_COUNT_NAMES = ("IAB", "cc", "observed", "o", "count", "counts", "PETs", "PET_count", "reads", "strength", "cAB", "rab",
                "N_reads", "contactCount", "Interaction Reads")  # fmt: skip
_FDR_NAMES = ("FDR", "Q-Value_Bias", "qvalue", "Q", "padj", "fdr_donut", "la_exp.donut.qval")
_NAMED_AFTER = {"iab": "ENCODE ChIA-PET", "cc": "FitHiChIP", "loopid": "cLoops", "x1": "HiCCUPS", "bin1chr": "Mustache",
                "cab": "ChIA-PET2", "baitchr": "CHiCAGO", "laexpdonutqval": "cooltools dots"}  # fmt: skip
# The bin sizes that people choose, largest first.
_RESOLUTIONS = sorted(
    (digits * 10**power for digits in (10, 15, 20, 25, 40, 50, 80) for power in range(1, 6)), reverse=True
)
_ON_GRID = 0.9  # of the midpoints; a chromosome's last bin is shorter


@dataclass(frozen=True)
class Reading:
    """What a layout makes of a table: each anchor's chrom, start and end, and where the evidence is."""

    layout: str
    first: pd.DataFrame
    second: pd.DataFrame
    strength: int | pa.Array | None = None  # a column, or cells cut out of one
    fdr: int | None = None
    unclear: int | None = None  # a numeric column whose meaning the layout does not settle


def _anchor_columns(table: Table, number: int) -> list[int | None]:
    """The columns that the header gives to anchor 1 or 2: chromosome, start and end."""
    side, letter, axis, role = ("left", "a", "x", "bait") if number == 1 else ("right", "b", "y", "otherEnd")

    def spellings(names: tuple[str, ...]) -> list[str]:
        patterns = (f"{{}}{number}", f"{{}}{letter}", f"bin{number}{{}}", f"anchor{number}{{}}",
                    f"{side}{{}}", f"{{}}{side}", f"{role}{{}}")  # fmt: skip
        return [pattern.format(name) for name in names for pattern in patterns]

    return [
        table.find(spellings(CHROM_NAMES)),
        table.find([*spellings(("s", *START_NAMES)), f"{axis}1"]),
        table.find([*spellings(("e", *END_NAMES)), f"{axis}2"]),
    ]


def _is_bedpe(table: Table) -> bool:
    return table.width >= 6 and all(table.mostly(column, POSITION) for column in (1, 2, 4, 5))


def _headed(table: Table) -> Reading | None:
    found = [column for number in (1, 2) for column in _anchor_columns(table, number) if column is not None]
    if len(found) < 6 and not (table.header and _is_bedpe(table)):
        return None
    columns = found if len(found) == 6 else list(range(6))
    table.require(max(columns))
    layout = next(
        (tool for name, tool in _NAMED_AFTER.items() if table.find([name]) is not None), "BEDPE with a header"
    )
    return replace(in_columns(table, columns), layout=layout)


def _points(table: Table, chrom: int, position: int) -> pd.DataFrame:
    points = table.interval_columns(chrom, position, position)
    return points.assign(end=points["start"] + 1)


def _anchors(table: Table, columns: Sequence[int]) -> tuple[pd.DataFrame, pd.DataFrame]:
    match columns:
        case [first, second]:
            return table.loci(first), table.loci(second)
        case [chrom, first, second]:
            return _points(table, chrom, first), _points(table, chrom, second)
        case [chrom1, first, chrom2, second]:
            return _points(table, chrom1, first), _points(table, chrom2, second)
        case [chrom, start1, end1, start2, end2]:
            return table.interval_columns(chrom, start1, end1), table.interval_columns(chrom, start2, end2)
    return table.interval_columns(*columns[:3]), table.interval_columns(*columns[3:])


def in_columns(table: Table, columns: Sequence[int]) -> Reading:
    """The anchors in these two to six columns, with the evidence that the header names or that BEDPE has."""
    if not table.header and list(columns) == list(range(6)) and (bedpe := _headerless(table)):
        return bedpe
    strength, fdr = table.find(_COUNT_NAMES), table.find(_FDR_NAMES)
    if fdr is None:  # HOMER adds the number of tests to the name
        fdr = next((place for place, name in enumerate(table.header) if name.upper().startswith("FDR(")), None)
    score = table.find(["score"])
    if strength is None and score is not None and table.mostly(score, NUMERIC):
        strength = score
    others = (c for c in range(table.width) if c not in (*columns, fdr) and table.mostly(c, NUMERIC))
    return Reading("anchors in the named columns", *_anchors(table, columns), strength, fdr, next(others, None))


def _cloops(table: Table) -> Reading | None:
    first, second = table.find(["iva"]), table.find(["ivb"])
    return None if first is None or second is None else replace(in_columns(table, (first, second)), layout="cLoops")


def _homer(table: Table) -> Reading | None:
    """By position, since its names hold spaces and commas."""
    if table.find(["InteractionID"]) != 0 or table.find(["chr(1)"]) != 2 or table.width < 19:
        return None
    return Reading("HOMER", table.interval_columns(2, 3, 4), table.interval_columns(8, 9, 10), 14, 18)


def _fithic(table: Table) -> Reading | None:
    """It gives midpoints. Those of equal bins show the bins' size; those of restriction fragments stay points."""
    if (table.find(["fragmentMid1"]), table.find(["fragmentMid2"])) != (1, 3):
        return None
    reading = in_columns(table, range(4))
    middles = pd.concat([reading.first["start"], reading.second["start"]])
    size = next((size for size in _RESOLUTIONS if (middles % size == size // 2).mean() >= _ON_GRID), 1)

    def around(points: pd.DataFrame) -> pd.DataFrame:
        start = (points["start"] - size // 2).clip(lower=0)
        return points.assign(start=start, end=start + size)

    table.report.notes.append(f"Its anchors are {size:,} bp around the midpoints.")
    return replace(reading, layout="FitHiC", first=around(reading.first), second=around(reading.second))


def _ucsc_interact(table: Table) -> Reading | None:
    if table.width < 16 or not all(table.mostly(column, POSITION) for column in (1, 2, 9, 10, 14, 15)):
        return None
    # The overall interval starts where one of the anchors does; in a wide BEDPE it need not.
    start = table.text(1)[0]
    if start not in (table.text(9)[0], table.text(14)[0]):
        return None
    return Reading("UCSC interact", table.interval_columns(8, 9, 10), table.interval_columns(13, 14, 15), 5)


def _parts(table: Table, cells: pa.Array, pattern: str, expected: str) -> pa.StructArray:
    table.reject(~matches(cells, pattern), f"{{}} should look like {expected}.", cells)
    return pc.extract_regex(cells, pattern)


def _washu(table: Table) -> Reading | None:
    def locus(column: int) -> tuple[pd.DataFrame, pa.Array]:
        parts = _parts(table, table.text(column), _LOCUS, "chr1:1000-2000")
        return table.intervals(*(parts.field(name) for name in ("chrom", "start", "end"))), parts.field("value")

    if table.mostly(0, _LOCUS) and table.mostly(1, _LOCUS):
        return Reading("WashU text", locus(0)[0], locus(1)[0], 2 if table.width > 2 else None)
    if table.mostly(3, _LOCUS):
        return Reading("WashU longrange", table.interval_columns(0, 1, 2), *locus(3))
    return None


def _bed12(table: Table) -> Reading | None:
    blocks = r"^(?P<first>\d+),(?P<second>\d+),?$"
    paired = table.mostly(3, r"\.\..*-.*\.\.") or table.mostly(10, blocks)
    if table.width < 12 or not (paired and table.mostly(5, STRAND)):
        return None
    named = r"^(?P<c1>[^:]+):(?P<s1>\d+)\.\.(?P<e1>\d+)-(?P<c2>[^:]+):(?P<s2>\d+)\.\.(?P<e2>\d+)"
    # A pair on two chromosomes is written as two rows of one block each.
    parts = pc.extract_regex(table.text(3), named)
    apart = pc.and_kleene(parts.is_valid(), pc.not_equal(parts.field("c1"), parts.field("c2")))
    table.keep(~apart.to_numpy(zero_copy_only=False), "between chromosomes")
    whole = table.interval_columns(0, 1, 2)
    sizes, offsets = (_parts(table, table.text(column), blocks, "two blocks: 500,500") for column in (10, 11))
    anchors = []
    for block in ("first", "second"):
        start = whole["start"] + table.positions(offsets.field(block), "the block's start")
        anchors.append(whole.assign(start=start, end=start + table.positions(sizes.field(block), "its size")))
    counts = pc.extract_regex(table.text(3), r",(?P<count>\d+)$").field("count")
    return Reading("ChIA-PET BED12", anchors[0], anchors[1], counts)


def _headerless(table: Table) -> Reading | None:
    if not _is_bedpe(table):
        return None
    table.require(5)
    first, second = table.interval_columns(0, 1, 2), table.interval_columns(3, 4, 5)
    numeric = [table.mostly(column, NUMERIC) for column in range(11)]
    width = next((w for w in range(table.width, 6, -1) if not table.all_match(w - 1, "^$")), 6)
    counts = table.all_match(6, _WHOLE) and not table.mostly(6, "^0$")
    if width >= 11 and numeric[6:] == [False, False, True, True, True]:
        return Reading("ChIA-PET2", first, second, 10, 12 if width > 12 else None)
    if width == 7 and counts:
        return Reading("PET clusters", first, second, 6)
    if width == 8 and counts and table.all_match(7, _FRACTION):
        return Reading("Mango", first, second, 6, 7)
    scored = numeric[7] or (table.width > 7 and table.has_only_numbers(7))  # most loops may lack a score
    if scored and (not numeric[6] or table.mostly(8, STRAND)):
        return Reading("BEDPE", first, second, 7)
    unclear = next((column for column in range(6, len(numeric)) if numeric[column]), None)
    return Reading("BEDPE", first, second, unclear=unclear)


LAYOUTS: tuple[Callable[[Table], Reading | None], ...] = (
    _cloops,
    _homer,
    _fithic,
    _ucsc_interact,
    _washu,
    _bed12,
    _headed,
    _headerless,
)
