"""A heatmap as one embedded picture with a pixel a cell, as Plotly draws it."""

import base64
import struct
import zlib

import numpy as np

from ...core.genome.arrays import Array
from ..export.images import png_chunk
from .canvas import Canvas, Settings, Unsupported, element, numbers, require_known

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_BITS, _PNG_RGBA = 8, 6


def _channels(colour: str) -> list[float]:
    """Red, green, blue and opacity, from 0 to 255."""
    if colour.startswith("#") and len(colour) == len("#RRGGBB"):
        return [*bytes.fromhex(colour[1:]), 255]
    if not colour.startswith("rgba("):
        raise Unsupported(f"The SVG renderer does not know the colour {colour!r} in a scale.")
    *rgb, opacity = map(float, colour.removeprefix("rgba(").removesuffix(")").split(","))
    return [*rgb, 255 * opacity]


def _png(pixels: Array) -> bytes:
    height, width, _ = pixels.shape
    unfiltered_rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))
    header = png_chunk(b"IHDR", struct.pack(">IIBB3x", width, height, _PNG_BITS, _PNG_RGBA))
    content = png_chunk(b"IDAT", zlib.compress(unfiltered_rows.tobytes()))
    return _PNG_SIGNATURE + header + content + png_chunk(b"IEND", b"")


def _coloured(z: Array, trace: Settings) -> Array:
    known = np.isfinite(z)
    lowest = trace.get("zmin", z.min(where=known, initial=np.inf))
    highest = trace.get("zmax", z.max(where=known, initial=lowest))
    shares = (np.where(known, z, lowest) - lowest) / ((highest - lowest) or 1)
    stops, colours = zip(*trace["colorscale"], strict=True)
    pixels = np.dstack([np.interp(shares, stops, channel) for channel in np.transpose([*map(_channels, colours)])])
    pixels[~known] = 0
    return np.asarray(pixels.round(), np.uint8)


def heatmap(trace: Settings, canvas: Canvas) -> str:
    """Of evenly spaced cells, without a colour bar."""
    require_known(trace, "a heatmap", "type z x0 dx y0 dy zmin zmax colorscale showscale hoverinfo uid")
    if trace.get("showscale", True):
        raise Unsupported("The SVG renderer draws no colour bar.")
    z = numbers(trace["z"])
    rows, columns = z.shape
    left, right = canvas.x.at(trace["x0"] + trace["dx"] * np.array([-0.5, columns - 0.5]))
    first, last = canvas.y.at(trace["y0"] + trace["dy"] * np.array([-0.5, rows - 0.5]))
    if first > last:
        z = z[::-1]
    if left > right:
        z = z[:, ::-1]
    link = {"xlink:href": f"data:image/png;base64,{base64.b64encode(_png(_coloured(z, trace))).decode()}"}
    box = {"x": min(left, right), "y": min(first, last), "width": abs(right - left), "height": abs(last - first)}
    return element("image", **box, preserveAspectRatio="none", image_rendering="optimizeSpeed", **link)
