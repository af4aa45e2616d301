"""An expression table: one row a gene, named by Ensembl id or symbol, and one column a cell line."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from .report import Report
from .table import Table, matches, plain_name
from .text import has_number, read_table

_NAME_COLUMNS = 12  # the genes' names are looked for in this many leading columns


def _is_row(cells: Sequence[str]) -> bool:
    """A first gene without a level must not pass for the header."""
    return has_number(cells) or any(cell.lower() in ("na", "n/a", "#n/a", "nan") for cell in cells[1:])


def _plain_ids(names: pd.Series) -> pd.Series:
    return names.str.upper().str.replace(r"^(ENS[A-Z]*\d+)\.\d+$", r"\1", regex=True)


def _gene_rows(table: Table, genes: pd.DataFrame) -> pd.Series:
    """Each row's gene, or NaN, by the column that names the most genes. A repeated name means the longest gene."""
    longest_first = genes.iloc[np.argsort((genes["start"] - genes["end"]).to_numpy(), kind="stable")]
    names = pd.concat([_plain_ids(longest_first[column]) for column in ("id", "name")])
    names = names[(names != "") & ~names.duplicated()]
    lookup = pd.Series(names.index, names.to_numpy())
    columns = range(min(table.width, _NAME_COLUMNS))
    tried = (_plain_ids(table.text(column).to_pandas()).map(lookup) for column in columns)
    return max(tried, key=lambda rows: rows.count())


def read_expression(
    path: Path, genes: pd.DataFrame, columns: Mapping[str, str], class_column: str | None = None
) -> tuple[pd.DataFrame, Report]:
    """Columns `gene` (a row of `genes`), `class`, and `value:<cell line>` for each of `columns` that is there."""
    table = read_table(path, _is_row)
    report = table.report
    report.layout = "expression table"
    if len(table.header) == table.width - 1:  # R leaves the column of row names without a name
        table.header = ["", *table.header]
    if table.header:
        extra = table.text(max(len(table.header), table.width))
        table.reject(~matches(extra, "^$"), "{} stands under no header. Does a name hold the separator?", extra)
    rows = pd.DataFrame({"gene": _gene_rows(table, genes)})
    for cell, name in columns.items():
        column = table.find([name])
        if column is None:
            report.notes.append(f"It has no column for {cell}.")
            continue
        if [plain_name(each) for each in table.header].count(plain_name(name)) > 1:
            raise InputError(f"{path.name} has several columns named {name!r}. Keep one.")
        table.require(column)
        rows[f"value:{cell}"] = values = table.numbers(column, f"the expression in {cell}")
        table.reject(
            values < 0,
            "the expression {} is negative. Give levels such as TPM, not logarithms.",
            table.text(column),
        )
    if len(rows.columns) == 1:
        raise InputError(
            f"{path.name} has no column named after a cell line ({', '.join(columns.values())}). Its header is "
            f"{', '.join(table.header) or 'missing'}. Set expression_column for each cell line."
        )
    if class_column:
        column = table.find([class_column])
        if column is None:
            raise InputError(f"expression.class_column: {path.name} has no column {class_column!r}.")
        rows["class"] = table.text(column).to_pandas()
    rows = report.drop(rows, rows["gene"].isna().to_numpy(), "that match no gene")
    rows = report.drop(rows, rows["gene"].duplicated(keep=False).to_numpy(), "that share their gene with another row")
    if rows.empty:
        raise InputError(f"No row of {path.name} names one gene of the study's gene file by Ensembl id or symbol.")
    rows["gene"] = rows["gene"].astype(int)
    if not class_column:
        rows["class"] = genes["type"].to_numpy()[rows["gene"]]
    report.notes.append(f"Genes without a row: {len(genes) - len(rows):,}.")
    return rows, report
