"""The room that a figure's text takes, and where it breaks. Texts are as Plotly reads them: escaped, with <br>."""

import html
import re
import textwrap
from collections.abc import Iterable

TEXT_SIZE, TITLE_SIZE = 11, 12  # they print at 6.2 and 6.7 pt
BOLD_WIDENING = 1.12
LINE_SPACING = 1.3  # Plotly's, in font sizes
# Arial's letters by their width in font sizes, rounded up. Any other counts as a whole size.
_LETTERS_BY_WIDTH = {
    0.23: "ijl'′",
    0.28: " !,./:;I[\\]ft|",
    0.39: '"()*-`r{}',
    0.50: "Jcksvxyz^",
    0.56: "0123456789#$?L_abdeghnopqu–",
    0.62: "+<=>~FTZ−×±≥≤",
    0.67: "&ABEKPSVXY",
    0.73: "CDHNRUw",
    0.78: "GOQ",
    0.89: "Mm%",
}
_WIDTHS = {letter: width for width, letters in _LETTERS_BY_WIDTH.items() for letter in letters}


def _lines(text: str) -> list[str]:
    return [html.unescape(re.sub("<[^>]*>", "", line)) for line in text.split("<br>")]


def text_width(line: str, size: float) -> float:
    """The width in pixels of one line of raw text, not yet escaped."""
    return size * sum(_WIDTHS.get(letter, 1) for letter in line)


def widest(texts: Iterable[str], size: float) -> float:
    """The width in pixels of the longest line of any of the texts."""
    return max((text_width(line, size) for text in texts for line in _lines(text)), default=0)


def tallest(texts: Iterable[str], size: float) -> float:
    """The height in pixels of the text with the most lines. An empty text has none."""
    return LINE_SPACING * size * max((text.count("<br>") + 1 for text in texts if text), default=0)


def widest_word(texts: Iterable[str], size: float) -> float:
    """The least width to which the texts wrap without a cut in a word."""
    return max((text_width(word, size) for text in texts for word in " ".join(_lines(text)).split()), default=0)


def _broken(line: str, pixels: float, size: float) -> list[str]:
    for letters in range(len(line), 1, -1):
        pieces = textwrap.wrap(line, letters)
        if all(text_width(piece, size) <= pixels for piece in pieces):
            return pieces
    return [line]


def wrapped(text: str, pixels: float, size: float) -> str:
    """The text in lines of at most this width. One that has to be broken loses its tags."""
    if widest([text], size) <= pixels:
        return text
    pieces = [piece for line in _lines(text) for piece in _broken(line, pixels, size)]
    return "<br>".join(html.escape(piece, quote=False) for piece in pieces)


def shortened(text: str, room: float, size: float) -> str:
    """Raw text that is too wide loses its middle, since names often differ only at their ends."""
    kept, short = min(len(text), int(room)), text
    while kept > 0 and text_width(short, size) > room:
        kept -= 1
        short = f"{text[: kept - kept // 2]}…{text[len(text) - kept // 2 :]}"
    return short


def word_lines(text: str, room: float, size: float, most_lines: int | None = None) -> list[str]:
    """Raw text in lines that fit the room. Words stay whole, and what is still too wide is `shortened`."""
    lines: list[str] = []
    for word in text.split():
        if lines and (len(lines) == most_lines or text_width(f"{lines[-1]} {word}", size) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [shortened(line, room, size) for line in lines]
