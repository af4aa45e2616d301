"""A figure's SVG, as drawn by Plotly, at a journal's width and as PDF or PNG. No browser is needed here."""

import re
from xml.etree import ElementTree

from ...core.errors import InputError
from ..labelled import IMAGE_FORMATS, WIDTHS

DPI = 600
_MAX_ASPECT = 8
_SVG = "http://www.w3.org/2000/svg"

ElementTree.register_namespace("", _SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def _parse(svg: str) -> ElementTree.Element:
    """The converter would fetch what an SVG links to, so only embedded PNGs may be linked."""
    try:
        root = None if "<!" in svg else ElementTree.fromstring(svg)
    except ElementTree.ParseError:
        root = None
    if root is None or not all(
        value.startswith(("#", "data:image/png;base64,"))
        for element in root.iter()
        for name, value in element.items()
        if name.endswith("href")
    ):
        raise InputError("This is not a figure drawn by the dashboard.")
    return root


def convert(svg: str, form: str, width: str) -> bytes:
    import vl_convert

    root = _parse(svg)
    size = [
        float(value) for name in ("width", "height") if re.fullmatch(r"[1-9]\d*(\.\d+)?", value := root.get(name, ""))
    ]
    if form not in IMAGE_FORMATS or width not in WIDTHS or len(size) < 2 or size[1] > _MAX_ASPECT * size[0]:
        raise InputError("This figure cannot be exported at that size. Show fewer tracks, or choose two columns.")
    millimetres = WIDTHS[width][0], WIDTHS[width][0] * size[1] / size[0]
    root.set("viewBox", f"0 0 {size[0]:g} {size[1]:g}")
    for name, length in zip(("width", "height"), millimetres, strict=True):
        # The converter takes one unit for one point.
        root.set(name, f"{length:.2f}mm" if form == "svg" else f"{length / 25.4 * 72:.2f}")
    root.set("image-rendering", "optimizeSpeed")  # a heat map's cells keep sharp edges
    if form == "png":
        root.insert(
            0, ElementTree.Element(f"{{{_SVG}}}rect", width=f"{size[0] + 9:g}", height=f"{size[1] + 9:g}", fill="white")
        )
    text = ElementTree.tostring(root, "unicode")
    if form == "svg":
        return text.encode()
    return vl_convert.svg_to_pdf(text) if form == "pdf" else vl_convert.svg_to_png(text, ppi=DPI)
