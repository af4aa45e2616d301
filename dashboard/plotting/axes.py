"""Axes whose ticks are listed, as SVG."""

from ..figures.theme import CLEAR
from .canvas import Canvas, Settings, Unsupported, element, look_up, require_known
from .text import label

_KNOWN = (
    "range side title tickvals ticktext tickfont ticks ticklen tickcolor tickangle showline "
    "linecolor showgrid gridcolor zeroline automargin fixedrange minallowed maxallowed"
)
_LABEL_GAP = 0.2  # from a tick to its label, in font sizes


def _rule(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return "" if colour == CLEAR else element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour)


def _ticks(axis: Settings) -> list[tuple[float, str]]:
    require_known(axis, "an axis", _KNOWN)
    if axis["showgrid"] or axis["zeroline"] or axis["title"]["text"] or axis.get("tickangle") or "ticktext" not in axis:
        raise Unsupported("The SVG renderer needs listed, level tick labels, and draws no grid or axis title.")
    return list(zip(axis["tickvals"], axis["ticktext"], strict=True))


def _tick_length(axis: Settings) -> float:
    return float(look_up({"outside": axis["ticklen"], "": 0}, axis["ticks"], "kind of tick"))


def x_axis(axis: Settings, canvas: Canvas) -> str:
    """Along the top or the bottom."""
    font = {**canvas.font, **axis.get("tickfont", {})}
    sides = {"top": (1, -1, "bottom"), "bottom": (0, 1, "top")}
    share, outward, anchor = look_up(sides, axis.get("side", "bottom"), "side")
    edge, (left, right) = canvas.y.at_share(share), canvas.x.pixels
    tip = edge + outward * _tick_length(axis)
    ticks = [(canvas.x.at(value), text) for value, text in _ticks(axis) if canvas.x.shows(value)]
    parts = [_rule(left, edge, right, edge, axis["linecolor"])] if axis["showline"] else []
    for x, text in ticks:
        parts += [_rule(x, edge, x, tip, axis["tickcolor"]), label(text, x, tip + outward, font, "center", anchor)]
    return "".join(parts)


def y_axis(axis: Settings, canvas: Canvas) -> str:
    """Along the left."""
    if "side" in axis:
        raise Unsupported("The SVG renderer draws the y axis on the left.")
    font = {**canvas.font, **axis.get("tickfont", {})}
    edge, (bottom, top) = canvas.x.pixels[0], canvas.y.pixels
    tip = edge - _tick_length(axis)
    parts = [_rule(edge, top, edge, bottom, axis["linecolor"])] if axis["showline"] else []
    for value, text in _ticks(axis):
        if canvas.y.shows(value):
            y = canvas.y.at(value)
            parts.append(_rule(tip, y, edge, y, axis["tickcolor"]))
            parts.append(label(text, tip - _LABEL_GAP * font["size"], y, font, "right"))
    return "".join(parts)
