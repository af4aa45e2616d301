"""Which rows of a motif file are CTCF's, told from their names."""

import re
from collections.abc import Sequence

import pandas as pd

from ..errors import InputError
from .table import Table

_CTCF = re.compile(r"(?i)CTCF(?!L|-Satellite)|MA(0139|0531|1929|1930)(?!\d)")  # by name, or by JASPAR's matrices
_HOMER_SOURCE = re.compile(r"(?<=\))/.*")  # names the experiment, whose target may be another factor
# A number, a sequence, a locus or a word that any motif could bear.
_ANONYMOUS = re.compile(
    r"(?i)[\W\d]*|(\d+-)?[ACGTRYSWKMBDHVN]{8,}|[ACGTN]{6,}|\S+:\d+-\d+\S*"
    r"|(motif|site|peak|match|hit|region|id|cbs|core|meme|streme|dreme|fimo|pwm|forward|reverse|na|none)s?([\W\d_].*)?"
)
_SYMBOL = re.compile(r"([A-Z][A-Za-z]{1,6}(?:\d{1,3}[A-Za-z]?\d{0,2})?|E2F\d)(?:$|[-_.:(/ ])")
_MIN_SERIES = 3  # this many names that differ only in a number, one a row, are ids


def is_ctcf_name(name: str) -> bool:
    """Whether a motif's name, or its JASPAR accession, says that it is CTCF's."""
    return bool(_CTCF.search(_HOMER_SOURCE.sub("", name)))


def _factors(names: pd.Series) -> list[str]:
    """The gene symbols among the names, if most are such."""
    symbols = names.str.extract(f"^{_SYMBOL.pattern}")[0].dropna()
    stems = symbols.str.replace(r"\d+$", "", regex=True)
    is_series = len(symbols) >= _MIN_SERIES and symbols.is_unique and stems.nunique() == 1
    return [] if is_series or 2 * len(symbols) <= len(names) else list(symbols.unique())


def keep_ctcf(table: Table, columns: Sequence[int]) -> None:
    """Drops and counts the motifs that these columns give to other factors. Fails if there are only such."""
    is_ctcf = is_named = pd.Series(False, range(len(table)))
    factors: list[str] = []
    for column in columns:
        names = table.text(column).to_pandas()
        distinct = names.unique()
        anonymous = names.isin([name for name in distinct if _ANONYMOUS.fullmatch(name)])
        is_ctcf = is_ctcf | names.isin([name for name in distinct if is_ctcf_name(name)])
        is_named = is_named | ~anonymous
        if not is_ctcf.any():
            factors += _factors(names.where(~anonymous, ""))
    if is_ctcf.any():
        table.keep((is_ctcf | ~is_named).to_numpy(), "of other factors")
    elif factors:
        raise InputError(
            f"{table.report.file} holds motifs of {', '.join(factors[:3])}, and none of CTCF. "
            "Give CTCF's motifs. If these are CTCF's, name them so."
        )
