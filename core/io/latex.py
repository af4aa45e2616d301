"""Tables as LaTeX that plain pdflatex sets on an A4 page. The file is ASCII, and a name is never run as a command."""

import textwrap
import unicodedata
from collections.abc import Iterable

import pandas as pd

from .ascii_names import greek_name

_ROWS_A_PAGE = 40
_HEADER_LETTERS, _CELL_LETTERS = 12, 32  # a line; longer text wraps
_SIGNS = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "−": "$-$", "×": r"$\times$",
    "±": r"$\pm$", "→": r"$\rightarrow$", "←": r"$\leftarrow$", "≥": r"$\geq$", "≤": r"$\leq$", "≈": r"$\approx$",
    "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "′": "$'$", "°": r"$^\circ$", "·": r"$\cdot$",
    "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "ł": r"\l{}", "Ł": r"\L{}",
    "⁺": "$^+$", "⁻": "$^-$", "²": "$^2$", "³": "$^3$",
}  # fmt: skip
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
# LaTeX has no command for a Greek letter that looks like a Latin one.
_LIKE_LATIN = {
    "Alpha": "A", "Beta": "B", "Epsilon": "E", "Zeta": "Z", "Eta": "H", "Iota": "I", "Kappa": "K", "Mu": "M",
    "Nu": "N", "Omicron": "O", "Rho": "P", "Tau": "T", "Chi": "X", "omicron": "o",
}  # fmt: skip
_ALPHABET = "".join(map(chr, [*range(ord("Α"), ord("Ω") + 1), *range(ord("α"), ord("ω") + 1)]))
# Each shrinks a table that is too large, and leaves any other as it is.
_FIT_HEIGHT = r"\resizebox*{!}{\ifdim\totalheight>0.8\textheight 0.8\textheight\else\totalheight\fi}"
_FIT_WIDTH = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"


def _letter(letter: str) -> str:
    """One that pdflatex has no glyph for is given by its code point."""
    if letter in _SIGNS:
        return _SIGNS[letter]
    if letter.isascii() and letter.isprintable():
        return letter
    name = greek_name(letter)
    if name and letter in _ALPHABET:
        return _LIKE_LATIN.get(name, f"$\\{name}$")
    parts = unicodedata.normalize("NFKD", letter)
    if parts == letter:
        return f"{{[}}U+{ord(letter):04X}{{]}}"
    if len(parts) == 2 and parts[0].isascii() and parts[0].isalpha() and parts[1] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    return "".join(map(_letter, parts))


def _escaped(text: str) -> str:
    return "".join(map(_letter, " ".join(unicodedata.normalize("NFC", text).split())))


def _cell(value: object, letters: int, alignment: str, level: str) -> str:
    """`level` is the line, "t" for top or "b" for bottom, that is level with the other cells."""
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:.3f}"
    lines = [_escaped(line) for line in textwrap.wrap(str(value), letters, break_long_words=False)]
    if len(lines) <= 1:
        return "".join(lines)
    return rf"\begin{{tabular}}[{level}]{{@{{}}{alignment}@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


def _float(table: pd.DataFrame, caption: str) -> list[str]:
    alignments = ["r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in table.dtypes]

    def row(values: Iterable[object], letters: int, level: str) -> str:
        cells = (_cell(value, letters, side, level) for value, side in zip(values, alignments, strict=True))
        return " & ".join(cells) + r" \\"

    return [
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{_escaped(caption)}}}",
        f"{_FIT_HEIGHT}{{%",
        f"{_FIT_WIDTH}{{%",
        rf"\begin{{tabular}}{{{''.join(alignments)}}}",
        r"\toprule",
        row(table.columns, _HEADER_LETTERS, "b"),
        r"\midrule",
        *(row(values, _CELL_LETTERS, "t") for values in table.itertuples(index=False)),
        r"\bottomrule",
        r"\end{tabular}}}",
        r"\end{table}",
    ]


def latex(table: pd.DataFrame, caption: str) -> bytes:
    """A booktabs table, with numbers to three decimals. A long one continues in further tables."""
    lines = [r"% Needs \usepackage{booktabs,graphicx}", *_float(table.head(_ROWS_A_PAGE), caption)]
    for first in range(_ROWS_A_PAGE, len(table), _ROWS_A_PAGE):
        lines += [r"\addtocounter{table}{-1}", *_float(table.iloc[first : first + _ROWS_A_PAGE], "Continued.")]
    return "\n".join([*lines, ""]).encode("ascii")
