"""The files of tests/files/other, saved again with other separators and line ends."""

import csv

import pytest
from planted import FILES

STYLES = {
    "as written": None,
    "CRLF": ("\t", "\r\n"),
    "CR": ("\t", "\r"),
    "commas": (",", "\r\n"),
    "semicolons": (";", "\n"),
    "unquoted semicolons": ";",
    "spaces": " ",
}
in_every_style = pytest.mark.parametrize("style", STYLES)


def resaved(folder, name, style):
    original, path, form = FILES / "other" / name, folder / name, STYLES[style]
    if form is None:
        return original
    text = original.read_text()
    if isinstance(form, str):
        path.write_text(text.replace("\t", form))
    elif form[0] == "\t":
        path.write_text(text, newline=form[1])
    else:
        with path.open("w", newline="") as file:
            writer = csv.writer(file, delimiter=form[0], lineterminator=form[1])
            writer.writerows(line.split("\t") for line in text.splitlines())
    return path
