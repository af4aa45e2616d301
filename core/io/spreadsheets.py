"""Tables as CSV, TSV and Excel. Text stays text: a name is never run as a formula."""

import io
import math
import re

import pandas as pd

from ..errors import InputError

_SHEET_ROWS = 2**20
_FORMULA = re.compile(r"(?![+\-]$)\s*[=+\-@]")


def _is_formula(value: object) -> bool:
    return isinstance(value, str) and bool(_FORMULA.match(value))


def _inert(value: object) -> object:
    return f"'{value}" if _is_formula(value) else value


def delimited(table: pd.DataFrame, separator: str) -> bytes:
    """CSV or TSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = table.select_dtypes(exclude=["number", "bool"]).columns
    risky = [name for name in text if any(map(_is_formula, table[name].unique().tolist()))]
    safe = table.assign(**{name: table[name].map(_inert) for name in risky}).rename(columns=_inert)
    return str(safe.to_csv(sep=separator, index=False, float_format="%.6g", lineterminator="\n")).encode()


def excel(table: pd.DataFrame) -> bytes:
    """A workbook of one sheet. Missing and infinite values leave their cells empty."""
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if len(table) >= _SHEET_ROWS:
        raise InputError(f"An Excel sheet holds {_SHEET_ROWS:,} rows, and this table has more. Download it as CSV.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("LoopScope")

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        # XML cannot hold control characters; Excel reads them back from this escape.
        text = ILLEGAL_CHARACTERS_RE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
        if not text.startswith(("=", "#")):
            return text
        forced = WriteOnlyCell(sheet, text)
        forced.data_type = "s"  # openpyxl would store it as a formula or an error code
        return forced

    absent = table.isna() | table.isin([math.inf, -math.inf])
    sheet.append([cell(str(name)) for name in table.columns])
    for row in table.astype(object).mask(absent, None).itertuples(index=False, name=None):
        sheet.append([cell(value) for value in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
