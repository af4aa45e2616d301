"""A figure as drawn by Plotly, at a journal's width: an SVG as SVG or PDF, and a PNG with its resolution."""

import re
import struct
import zlib
from xml.etree import ElementTree

from ...core.errors import InputError
from ..labelled import DPI, IMAGE_FORMATS, MM_PER_INCH, WIDTHS

_PNG_START = b"\x89PNG"
_PNG_HEADER_BYTES = 33  # the signature and the IHDR chunk, after which the resolution may stand
_PNG_UNIT_METRE = 1
_POINTS_PER_INCH = 72
_NOT_A_FIGURE = "This is not a figure drawn by the dashboard."
_TOO_TALL = "This figure cannot be exported at that size. Show fewer tracks, or choose two columns."
_MAX_ASPECT = 8  # height over width; it bounds the work of the converter
_SVG = "http://www.w3.org/2000/svg"

ElementTree.register_namespace("", _SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def _parse(svg: str) -> ElementTree.Element:
    """The converter would fetch what an SVG links to, so only embedded PNGs may be linked."""
    if "<!" in svg:
        raise InputError(_NOT_A_FIGURE)
    try:
        root = ElementTree.fromstring(svg)
    except ElementTree.ParseError as error:
        raise InputError(_NOT_A_FIGURE) from error
    for element in root.iter():
        for name, value in element.items():
            if name.endswith("href") and not value.startswith(("#", "data:image/png;base64,")):
                raise InputError(_NOT_A_FIGURE)
    return root


def png_chunk(kind: bytes, data: bytes) -> bytes:
    """A part of a PNG file, with its length and checksum."""
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _with_resolution(png: bytes) -> bytes:
    """Browsers leave it out, and a layout program would then place the picture at 72 dpi."""
    if not png.startswith(_PNG_START):
        raise InputError(_TOO_TALL)
    pixels_per_metre = round(DPI / MM_PER_INCH * 1000)
    resolution = struct.pack(">IIB", pixels_per_metre, pixels_per_metre, _PNG_UNIT_METRE)
    return png[:_PNG_HEADER_BYTES] + png_chunk(b"pHYs", resolution) + png[_PNG_HEADER_BYTES:]


def _pixels(root: ElementTree.Element, side: str) -> float:
    """The SVG's width or height."""
    length = root.get(side, "")
    if not re.fullmatch(r"[1-9]\d*(\.\d+)?", length):
        raise InputError(_TOO_TALL)
    return float(length)


def at_printed_width(svg: bytes, form: str, printed_width: float) -> bytes:
    """The SVG as an SVG or a PDF that is so many millimetres wide."""
    root = _parse(svg.decode(errors="replace"))
    pixels_wide, pixels_high = _pixels(root, "width"), _pixels(root, "height")
    if pixels_high > _MAX_ASPECT * pixels_wide:
        raise InputError(_TOO_TALL)
    printed_height = printed_width * pixels_high / pixels_wide
    root.set("viewBox", f"0 0 {pixels_wide:g} {pixels_high:g}")
    for side, millimetres in (("width", printed_width), ("height", printed_height)):
        # The converter takes one unit for one point.
        points = millimetres / MM_PER_INCH * _POINTS_PER_INCH
        root.set(side, f"{millimetres:.2f}mm" if form == "svg" else f"{points:.2f}")
    root.set("image-rendering", "optimizeSpeed")  # a heat map's cells keep sharp edges
    text = ElementTree.tostring(root, "unicode")
    if form == "svg":
        return text.encode()
    import vl_convert

    return vl_convert.svg_to_pdf(text)


def convert(drawn: bytes, form: str, width: str) -> bytes:
    """A file in one of `IMAGE_FORMATS` and `WIDTHS`. `drawn` is a PNG for that format, and otherwise an SVG."""
    if form == "png":
        return _with_resolution(drawn)
    if form not in IMAGE_FORMATS or width not in WIDTHS:
        raise InputError(_TOO_TALL)
    millimetres, _ = WIDTHS[width]
    return at_printed_width(drawn, form, millimetres)
