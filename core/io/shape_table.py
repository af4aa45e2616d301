"""One of DNAshape's tables: a line `>PENTAMER`, then its values between semicolons, for all 1,024 pentamers."""

import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..genome.arrays import Array
from .lines import read_text

PENTAMER = 5
# Helix twist and roll describe the two steps beside a pentamer's middle base pair; the others, that pair itself.
VALUES_A_PENTAMER = {"HelT": 2, "MGW": 1, "ProT": 1, "Roll": 2}
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


@dataclass(frozen=True)
class ShapeTable:
    """A shape's values, shaped (1024, 1 or 2), with the pentamers in alphabetical order."""

    shape: str
    values: Array


def read_shape_table(path: Path, shape: str) -> ShapeTable:
    """Refuses a table that lacks a pentamer, or has the wrong number of values for this shape."""
    words, wanted = read_text(path).split(), VALUES_A_PENTAMER[shape]
    cells_of = dict(zip(words[::2], words[1::2], strict=False))
    values = []
    for pentamer in map("".join, product("ACGT", repeat=PENTAMER)):
        cells = [cell for cell in cells_of.get(f">{pentamer}", "").split(";") if cell != "NA"]
        if len(cells) != wanted or not all(map(_NUMBER.fullmatch, cells)):
            raise InputError(f"{path.name} is not DNAshape's table of {shape}: it lacks the values of {pentamer}.")
        values.append([float(cell) for cell in cells])
    return ShapeTable(shape, np.array(values))
