"""How much room text takes, so that a figure can be laid out without a browser."""

import unicodedata

# Arial's letters in thousandths of the font size, rounded up to a few classes. Liberation Sans has the same.
_CLASSES = {
    230: "ijl'",
    280: " !,./:;I[]ft|",
    340: "()-r",
    500: "Jcksvxyz",
    560: "0123456789Labdeghnopqu_–#?",
    615: "FTZ+<=>≥",
    670: "ABEKPSVXY&",
    725: "CDHNRUw",
    780: "GOQ",
    840: "Mm",
}
_WIDTHS = {letter: width for width, letters in _CLASSES.items() for letter in letters}
_WIDEST = 1000
BOLD = 1.1  # bold text is at most about this much wider


def text_width(text: str, size: float) -> float:
    """In pixels, for a font of `size` pixels. An accent adds nothing, and an unknown letter counts as a wide one."""
    letters = (letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
    return sum(_WIDTHS.get(letter, _WIDEST) for letter in letters) * size / 1000


def shortened(text: str, room: float, size: float) -> str:
    """Text that is too wide loses its middle, since names often differ only at their ends."""
    kept, short = min(len(text), int(room)), text
    while kept > 0 and text_width(short, size) > room:
        kept -= 1
        short = f"{text[: kept - kept // 2]}…{text[len(text) - kept // 2 :]}"
    return short


def wrapped(text: str, room: float, size: float, most_lines: int | None = None) -> list[str]:
    """Lines that fit the room, broken between words."""
    lines: list[str] = []
    for word in text.split():
        if lines and (len(lines) == most_lines or text_width(f"{lines[-1]} {word}", size) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [shortened(line, room, size) for line in lines]
