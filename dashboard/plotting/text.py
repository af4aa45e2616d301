"""Plotly's labels, with their few tags, as SVG text that stays editable."""

import html
import re

from ..figures.lettering import LINE_SPACING
from .canvas import Settings, element, look_up, require_known

_TAGS = {"<b>": {"font_weight": "bold"}, "<i>": {"font_style": "italic"}}
_STYLES = {"font-size": "font_size", "fill": "fill", "color": "fill"}
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
# From the anchor down to the first baseline: in font sizes, less a share of the further lines' height.
_BASELINES = {
    "top": (1.0, 0.0),
    "middle": (0.35, 0.5),
    "bottom": (-0.25, 1.0),
    "baseline": (0.0, 0.0),
    "point": (0.25, 0.5),  # Plotly sets a trace's text a little higher than other centred text
}


def _style(tag: str) -> dict[str, str]:
    span = re.fullmatch(r'<span style="([^"]*)">', tag)
    if not span:
        return dict(look_up(_TAGS, tag, "tag"))
    rules = (rule.split(":") for rule in span[1].split(";") if rule)
    return {look_up(_STYLES, name.strip(), "style"): value.strip() for name, value in rules}


def _lines(text: str) -> list[str]:
    """Each as runs of words in the style of the tags around them."""
    styles: list[dict[str, str]] = [{}]
    lines = [""]
    for piece in filter(None, re.split(r"(<[^<>]*>)", text)):
        if piece == "<br>":
            lines.append("")
        elif piece.startswith("</"):
            styles.pop()
        elif piece.startswith("<"):
            styles.append(styles[-1] | _style(piece))
        else:
            printable = re.sub(r"[\x00-\x1f]", " ", html.unescape(piece))  # XML allows no control characters
            words = html.escape(printable, quote=False)
            lines[-1] += element("tspan", words, **styles[-1]) if styles[-1] else words
    return lines


def label(text: str, x: float, y: float, font: Settings, xanchor: str = "center", yanchor: str = "middle") -> str:
    """Text whose side `xanchor` and `yanchor` lies at the point."""
    require_known(font, "a font", "family size color style weight")
    lines, size = _lines(text), font["size"]
    drop, share_above = look_up(_BASELINES, yanchor, "anchor")
    first = y + size * (drop - share_above * LINE_SPACING * (len(lines) - 1))
    style = {
        "text_anchor": look_up(_ANCHORS, xanchor, "anchor"),
        "font_family": font["family"],
        "font_size": size,
        "font_style": font.get("style"),
        "font_weight": font.get("weight"),
        "fill": font["color"],
    }
    return "".join(
        element("text", line, x=x, y=first + number * LINE_SPACING * size, **style)
        for number, line in enumerate(lines)
        if line
    )
