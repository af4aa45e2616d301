"""What every part of the SVG renderer shares: the plot's place on the page, elements, and Plotly's arrays."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any, TypeAlias

import numpy as np

from ...core.genome.arrays import Array

Settings: TypeAlias = Mapping[str, Any]  # a part of a Plotly dictionary

_LINE_WIDTH = 2  # Plotly's default


class Unsupported(NotImplementedError):
    """The figure asks for something that would be missing or wrong in the file."""


def require_known(settings: Settings, what: str, known: str) -> None:
    """Refuses keys other than the `known` words."""
    unknown = sorted(set(settings) - set(known.split()))
    if unknown:
        raise Unsupported(f"The SVG renderer does not know {', '.join(unknown)} of {what}.")


def look_up(known: Settings, name: str, what: str) -> Any:
    """Refuses a name that is not known."""
    if name not in known:
        raise Unsupported(f"The SVG renderer does not know the {what} {name!r}.")
    return known[name]


def numbers(array: Any) -> Array:
    """A list, in which None is a gap, or an array in Plotly's binary form."""
    if not isinstance(array, Mapping):
        return np.array(array, dtype=float)
    flat = np.frombuffer(base64.b64decode(array["bdata"]), f"<{array['dtype']}").astype(float)
    return flat.reshape([int(side) for side in array.get("shape", "-1").split(",")])


def element(tag: str, content: str = "", **attributes: Any) -> str:
    """An SVG element. Underscores in names become hyphens, and attributes that are None are left out."""
    written = []
    for name, value in attributes.items():
        if value is not None:
            text = f"{round(value, 3):g}" if isinstance(value, float) else escape(str(value))
            written.append(f' {name.replace("_", "-")}="{text}"')
    return f"<{tag}{''.join(written)}>{content}</{tag}>"


def stroke(line: Settings) -> dict[str, Any]:
    """The attributes of a Plotly `line`."""
    require_known(line, "a line", "color width simplify")
    width = line.get("width", _LINE_WIDTH)
    return {"stroke": line["color"], "stroke_width": width} if width else {}


@dataclass(frozen=True)
class Scale:
    """An axis: the pixels at which its two limits lie."""

    limits: tuple[float, float]
    pixels: tuple[float, float]

    def at_share(self, share: Any) -> Any:
        """Of Plotly's "paper" coordinates, which run from 0 to 1."""
        return self.pixels[0] + share * (self.pixels[1] - self.pixels[0])

    def at(self, value: Any) -> Any:
        """Of a value or an array on the axis."""
        return self.at_share((value - self.limits[0]) / (self.limits[1] - self.limits[0]))

    def shows(self, value: Any) -> Any:
        """Whether it lies between the limits."""
        return (min(self.limits) <= value) & (value <= max(self.limits))


@dataclass(frozen=True)
class Canvas:
    """One pair of linear axes, and the font that all text starts from."""

    x: Scale
    y: Scale
    font: Settings

    def place(self, item: Settings, key: str) -> float:
        """The pixel of a shape's or an annotation's coordinate, such as "x0"."""
        letter = key[0]
        scale = self.x if letter == "x" else self.y
        references = {letter: scale.at, "paper": scale.at_share}
        return float(look_up(references, item.get(f"{letter}ref", letter), "reference")(item[key]))
