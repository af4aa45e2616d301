"""Scatter traces as SVG: lines, filled outlines, markers and text."""

import numpy as np

from ...core.genome.arrays import Array
from .canvas import Canvas, Settings, Unsupported, element, look_up, numbers, require_known, stroke
from .text import label

_DRAWN = "type mode x y line fill fillcolor marker text textfont"
_NOT_PRINTED = "name showlegend legendgroup hoverinfo hovertext hovertemplate customdata meta uid"
# The corners of Plotly's symbols, in half their size.
_SYMBOLS = {
    "diamond-tall": ((0, 1.4), (0.7, 0), (0, -1.4), (-0.7, 0)),
    "triangle-right": ((-0.5, -1.155), (-0.5, 1.155), (1, 0)),
    "triangle-left": ((0.5, -1.155), (0.5, 1.155), (-1, 0)),
    "square-open": ((1, 1), (1, -1), (-1, -1), (-1, 1)),
    "circle-open": tuple((np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 32, endpoint=False)),
}


def _path(x: Array, y: Array, closed: bool = False) -> str:
    """A piece for each run of points between gaps."""
    known = np.isfinite(x) & np.isfinite(y)
    bounds = np.flatnonzero(np.diff(np.r_[False, known, False])).reshape(-1, 2)
    points = [f"{across:.2f} {down:.2f}" for across, down in zip(x.tolist(), y.tolist(), strict=True)]
    ending = "Z" if closed else ""
    return "".join(f"M{'L'.join(points[start:end])}{ending}" for start, end in bounds.tolist())


def _lines(trace: Settings, x: Array, y: Array) -> str:
    filled = look_up({"none": False, "toself": True}, trace.get("fill", "none"), "fill")
    fill = trace["fillcolor"] if filled else "none"
    return element("path", d=_path(x, y, filled), fill=fill, stroke_miterlimit=2, **stroke(trace["line"]))


def _markers(marker: Settings, x: Array, y: Array) -> str:
    require_known(marker, "a marker", "symbol size color opacity line")
    if marker.get("opacity") == 0:  # only there to be hovered over
        return ""
    corners = np.array([*look_up(_SYMBOLS, marker.get("symbol", "circle"), "symbol"), (np.nan, np.nan)])
    across, down = corners.T * float(marker["size"]) / 2
    outlines = _path((x[:, None] + across).ravel(), (y[:, None] + down).ravel(), closed=True)
    if marker["symbol"].endswith("-open"):
        return element("path", d=outlines, fill="none", **stroke({"color": marker["color"], **marker["line"]}))
    if "line" in marker:
        raise Unsupported("The SVG renderer draws no line around a filled marker.")
    return element("path", d=outlines, fill=marker["color"], fill_opacity=marker.get("opacity"))


def _texts(trace: Settings, x: Array, y: Array, font: Settings) -> str:
    font = {**font, **trace.get("textfont", {})}
    placed = zip(trace["text"], x, y, strict=True)
    return "".join(label(text, across, down, font, yanchor="point") for text, across, down in placed)


def scatter(trace: Settings, canvas: Canvas) -> str:
    """A trace of lines, of markers or of text."""
    require_known(trace, "a scatter trace", f"{_DRAWN} {_NOT_PRINTED}")
    x, y = canvas.x.at(numbers(trace["x"])), canvas.y.at(numbers(trace["y"]))
    if trace["mode"] == "lines":
        return _lines(trace, x, y)
    if trace["mode"] == "markers":
        return _markers(trace["marker"], x, y)
    if trace["mode"] == "text":
        return _texts(trace, x, y, canvas.font)
    raise Unsupported(f"The SVG renderer does not know the mode {trace['mode']!r}.")
