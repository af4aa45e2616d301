"""Tables as CSV, TSV, Excel and LaTeX. Text stays text: a name is never run as a formula or a command."""

import io
import re

import pandas as pd

from ..errors import InputError

_SHEET_ROWS = 2**20
_FORMULA = re.compile(r"(?![+\-]$)\s*[=+\-@]")
_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "−": "$-$", "×": r"$\times$", "±": r"$\pm$",
    "→": r"$\rightarrow$",
}  # fmt: skip


def _is_formula(value: object) -> bool:
    return isinstance(value, str) and bool(_FORMULA.match(value))


def _inert(value: object) -> object:
    return f"'{value}" if _is_formula(value) else value


def delimited(table: pd.DataFrame, separator: str) -> bytes:
    text = table.select_dtypes(exclude=["number", "bool"]).columns
    risky = [name for name in text if any(map(_is_formula, table[name].unique().tolist()))]
    safe = table.assign(**{name: table[name].map(_inert) for name in risky}).rename(columns=_inert)
    return str(safe.to_csv(sep=separator, index=False, float_format="%.6g", lineterminator="\n")).encode()


def excel(table: pd.DataFrame) -> bytes:
    import xlsxturbo

    if len(table) >= _SHEET_ROWS:
        raise InputError(f"An Excel sheet holds {_SHEET_ROWS:,} rows, and this table has more. Download it as CSV.")
    xlsxturbo.df_to_xlsx(table, out := io.BytesIO(), "LoopScope", constant_memory=True, compression_level=1)
    return out.getvalue()


def latex(table: pd.DataFrame, caption: str) -> bytes:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return "" if pd.isna(value) else f"{value:.3f}"
        return " ".join(str(value).split()).translate(str.maketrans(_LATEX))

    alignment = "".join("r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in table.dtypes)
    header, *rows = (" & ".join(map(cell, row)) + r" \\" for row in (table.columns, *table.itertuples(index=False)))
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        rf"\caption{{{cell(caption)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
    ]
    return "\n".join(
        [
            *lines,
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
            "",
        ]
    ).encode()
