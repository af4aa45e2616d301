"""A locus figure's Plotly dictionary as SVG, without a browser. What it cannot draw it refuses."""

from ..blocks import Figure
from ..figures.theme import CLEAR
from .axes import x_axis, y_axis
from .canvas import Canvas, Scale, Settings, Unsupported, element, look_up, require_known, stroke
from .heatmap import heatmap
from .scatter import scatter
from .text import label

_DRAWN = "width height margin font title xaxis yaxis shapes annotations legend showlegend paper_bgcolor plot_bgcolor"
_INTERACTIVE = "dragmode hovermode hoverlabel hoverdistance meta"
_TRACES = {"heatmap": heatmap, "scatter": scatter}
_NAMESPACES = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
_INWARD = {"left": 1, "center": 0, "right": -1}


def _canvas(layout: Settings) -> Canvas:
    margin = layout["margin"]
    across = margin["l"], layout["width"] - margin["r"]
    upward = layout["height"] - margin["b"], margin["t"]
    return Canvas(Scale(layout["xaxis"]["range"], across), Scale(layout["yaxis"]["range"], upward), layout["font"])


def _box(x: tuple[float, float], y: tuple[float, float]) -> dict[str, float]:
    return {"x": min(x), "y": min(y), "width": max(x) - min(x), "height": max(y) - min(y)}


def _shape(shape: Settings, canvas: Canvas) -> str:
    require_known(shape, "a shape", "type x0 x1 y0 y1 xref yref line fillcolor opacity layer")
    x0, x1, y0, y1 = (canvas.place(shape, key) for key in ("x0", "x1", "y0", "y1"))
    if shape.get("xref", "x") == "x":  # Plotly cuts it off where the axis ends
        x0, x1 = (min(max(x, canvas.x.pixels[0]), canvas.x.pixels[1]) for x in (x0, x1))
    outlines = {"rect": _box((x0, x1), (y0, y1)), "line": {"x1": x0, "y1": y0, "x2": x1, "y2": y1}}
    style = {"fill": shape.get("fillcolor", "none"), "opacity": shape.get("opacity"), **stroke(shape["line"])}
    return element(shape["type"], **look_up(outlines, shape["type"], "shape"), **style)


def _annotation(note: Settings, canvas: Canvas) -> str:
    require_known(note, "an annotation", "text x y xref yref xanchor yanchor showarrow font borderpad borderwidth")
    if note.get("showarrow", True):
        raise Unsupported("The SVG renderer draws no arrows.")
    xanchor, padding = note.get("xanchor", "center"), note.get("borderpad", 1) + note.get("borderwidth", 1)
    x, y = canvas.place(note, "x") + padding * look_up(_INWARD, xanchor, "anchor"), canvas.place(note, "y")
    return label(note["text"], x, y, {**canvas.font, **note.get("font", {})}, xanchor, note.get("yanchor", "middle"))


def _title(layout: Settings) -> str:
    title = layout["title"]
    require_known(title, "a title", "text font x y xanchor yanchor")
    x, y = title["x"] * layout["width"], (1 - title["y"]) * layout["height"]
    anchor = look_up({"bottom": "baseline", "top": "top"}, title["yanchor"], "anchor")
    return label(title["text"], x, y, layout["font"] | title.get("font", {}), title["xanchor"], anchor)


def _traces(traces: list[Settings], canvas: Canvas) -> str:
    """Cut off at the plot's edges. As in Plotly, heatmaps lie beneath the rest."""
    ordered = sorted(traces, key=lambda trace: trace["type"] != "heatmap")
    drawn = "".join(look_up(_TRACES, trace["type"], "kind of trace")(trace, canvas) for trace in ordered)
    plot = element("clipPath", element("rect", "", **_box(canvas.x.pixels, canvas.y.pixels)), id="plot")
    return plot + element("g", drawn, clip_path="url(#plot)")


def to_svg(figure: Figure, background: str | None = None) -> str:
    """The layout must give the size, the margins, and both axes' ranges and ticks. A unit is one of Plotly's pixels."""
    layout = figure["layout"]
    require_known(layout, "a layout", f"{_DRAWN} {_INTERACTIVE}")
    if {layout["paper_bgcolor"], layout["plot_bgcolor"]} != {CLEAR}:
        raise Unsupported("The SVG renderer takes the background as an argument, not from the layout.")
    if layout["showlegend"]:
        raise Unsupported("The SVG renderer draws no legend. A locus figure has a key of shapes and annotations.")
    canvas, shapes = _canvas(layout), layout.get("shapes", [])
    parts = [
        *(_shape(shape, canvas) for shape in shapes if shape.get("layer") == "below"),
        _traces(figure["data"], canvas),
        x_axis(layout["xaxis"], canvas),
        y_axis(layout["yaxis"], canvas),
        *(_shape(shape, canvas) for shape in shapes if shape.get("layer") != "below"),
        *(_annotation(note, canvas) for note in layout.get("annotations", [])),
    ]
    if "title" in layout:
        parts.append(_title(layout))
    width, height = layout["width"], layout["height"]
    if background:
        parts.insert(0, element("rect", width=width, height=height, fill=background))
    return element("svg", "\n".join(parts), width=width, height=height, **_NAMESPACES)
