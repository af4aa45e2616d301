"""A figure as drawn by Plotly, at a journal's width: an SVG as SVG or PDF, and a PNG with its resolution."""

import re
import struct
import zlib
from xml.etree import ElementTree

from ...core.errors import InputError
from ..labelled import DPI, IMAGE_FORMATS, WIDTHS

_PNG_START, _PNG_HEADER = b"\x89PNG", 33
_TOO_TALL = "This figure cannot be exported at that size. Show fewer tracks, or choose two columns."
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


def _with_resolution(png: bytes) -> bytes:
    """Browsers leave it out, and a layout program would then place the picture at 72 dpi."""
    if not png.startswith(_PNG_START):
        raise InputError(_TOO_TALL)
    chunk = struct.pack(">4sIIB", b"pHYs", *[round(DPI / 0.0254)] * 2, 1)
    return png[:_PNG_HEADER] + struct.pack(">I13sI", 9, chunk, zlib.crc32(chunk)) + png[_PNG_HEADER:]


def convert(drawn: bytes, form: str, width: str) -> bytes:
    if form == "png":
        return _with_resolution(drawn)
    root = _parse(drawn.decode(errors="replace"))
    size = [
        float(value) for name in ("width", "height") if re.fullmatch(r"[1-9]\d*(\.\d+)?", value := root.get(name, ""))
    ]
    if form not in IMAGE_FORMATS or width not in WIDTHS or len(size) < 2 or size[1] > _MAX_ASPECT * size[0]:
        raise InputError(_TOO_TALL)
    millimetres = WIDTHS[width][0], WIDTHS[width][0] * size[1] / size[0]
    root.set("viewBox", f"0 0 {size[0]:g} {size[1]:g}")
    for name, length in zip(("width", "height"), millimetres, strict=True):
        # The converter takes one unit for one point.
        root.set(name, f"{length:.2f}mm" if form == "svg" else f"{length / 25.4 * 72:.2f}")
    root.set("image-rendering", "optimizeSpeed")  # a heat map's cells keep sharp edges
    text = ElementTree.tostring(root, "unicode")
    if form == "svg":
        return text.encode()
    import vl_convert

    return vl_convert.svg_to_pdf(text)
