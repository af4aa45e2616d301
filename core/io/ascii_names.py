"""Column names that R, awk and a spreadsheet in any encoding take as they are."""

import re
import unicodedata
from collections.abc import Iterable

_SIGNS = {
    "%": "percent", "+": "plus", "±": "plus minus", "−": "minus", "×": "x", "→": "to", "/": "or", "&": "and",
    "≥": "at least", "≤": "at most", ">": "over", "<": "under", "#": "number",
}  # fmt: skip
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (?:FINAL )?(\w+)")


def greek_name(letter: str) -> str | None:
    """As in gamma or Delta; None for any other letter."""
    found = _GREEK.fullmatch(unicodedata.name(letter, ""))
    if not found:
        return None
    name = found[2].lower().replace("lamda", "lambda")  # Unicode's own spelling
    return name.capitalize() if found[1] == "CAPITAL" else name


def _spelt(letter: str) -> str:
    if letter in _SIGNS:
        return f" {_SIGNS[letter]} "
    if letter in "'’" or unicodedata.combining(letter):
        return ""
    if letter.isascii():
        return letter
    return greek_name(letter) or (f"u{ord(letter):04X}" if letter.isalnum() else " ")


def _ascii_name(name: str) -> str:
    spelt = "".join(map(_spelt, unicodedata.normalize("NFKD", name)))
    return " ".join(re.findall(r"\w+(?:[-.]\w+)*", spelt)) or "column"


def ascii_names(names: Iterable[object]) -> list[str]:
    """Words and digits, with signs and Greek letters spelt out. A name that would repeat gets a number."""
    taken: list[str] = []
    for name in names:
        plain = numbered = _ascii_name(str(name))
        copies = 1
        while numbered in taken:
            copies += 1
            numbered = f"{plain} {copies}"
        taken.append(numbered)
    return taken
