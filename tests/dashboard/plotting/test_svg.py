"""The renderer, judged by the pixels and the text of what it draws."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
import vl_convert
from PIL import Image

from loopscope.dashboard.figures.theme import axis, figure, packed, plain
from loopscope.dashboard.plotting.canvas import Unsupported
from loopscope.dashboard.plotting.svg import to_svg

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
FAR = 128_000_000  # single precision would lose whole bases here


def drawing(*traces, **layout):
    """x runs from FAR at pixel 50 to FAR + 10 at 150, and y from 0 at pixel 20 down to 10 at 120."""
    frame = {
        "width": 200,
        "margin": {"l": 50, "r": 50, "t": 20, "b": 30},
        "xaxis": axis(range=[FAR, FAR + 10], side="top", tickvals=[], ticktext=[]),
        "yaxis": axis(range=[10, 0], tickvals=[], ticktext=[]),
    }
    return figure(traces, 150, **frame | layout)


def scatter(mode, x, y, **options):
    return {"type": "scatter", "mode": mode, "x": packed(FAR + np.array(x), "f8"), "y": packed(y), **options}


def colours(drawn, *points):
    picture = Image.open(io.BytesIO(vl_convert.svg_to_png(to_svg(drawn, "white")))).convert("RGB")
    assert picture.size == (200, 150)
    return [picture.getpixel(point) for point in points]


def texts(drawn):
    found = ElementTree.fromstring(to_svg(drawn)).findall(".//{*}text")
    return {"".join(text.itertext()): text for text in found}


def test_a_line_breaks_at_gaps_and_ends_at_the_plot_s_edge():
    line = scatter("lines", [1, 3, np.nan, 6, 14], [2] * 5, line={"color": "red", "width": 4})
    points = [(x, 40) for x in (58, 61, 78, 95, 111, 148, 152)]
    assert colours(drawing(line), *points, (70, 44)) == [WHITE, RED, RED, WHITE, RED, RED, WHITE, WHITE]


def test_each_outline_is_filled_by_itself():
    x, y = [1, 3, 3, 1, np.nan, 6, 8, 8, 6], [1, 1, 5, 5, np.nan, 1, 1, 5, 5]
    boxes = scatter("lines", x, y, line={"width": 0}, fill="toself", fillcolor="blue")
    assert colours(drawing(boxes), (70, 50), (95, 50), (120, 50), (70, 80)) == [BLUE, WHITE, BLUE, WHITE]


@pytest.mark.parametrize("symbol", ["circle-open", "square-open"])
def test_an_open_marker_is_only_an_outline(symbol):
    marker = {"symbol": symbol, "size": 40, "color": "red", "line": {"width": 3}}
    assert 'fill="none" stroke="red"' in to_svg(drawing(scatter("markers", [5], [5], marker=marker)))


@pytest.mark.parametrize(("symbol", "expected"), [("triangle-right", [WHITE, RED]), ("triangle-left", [RED, WHITE])])
def test_a_motif_s_arrowhead_points_its_way(symbol, expected):
    arrow = scatter("markers", [5], [5], marker={"symbol": symbol, "size": 40, "color": "red"})
    hover_target = scatter("markers", [5], [5], marker={"size": 90, "color": "blue", "opacity": 0})
    assert colours(drawing(arrow, hover_target), (85, 70), (114, 70)) == expected


@pytest.mark.parametrize(("y0", "dy", "first_row", "second_row"), [(2.5, 5, 45, 95), (7.5, -5, 95, 45)])
def test_a_heatmap_s_cells_have_their_place_and_colour(y0, dy, first_row, second_row):
    scale = [[0, "rgba(0,255,0,0)"], [0.5, "#0000FF"], [1, "#FF0000"]]
    cells = {"z": packed([[8, 4], [0, np.nan]]), "x0": FAR + 2.5, "dx": 5, "y0": y0, "dy": dy, "zmin": 0}
    drawn = drawing({"type": "heatmap", "colorscale": scale, "showscale": False, **cells})
    points = [(x, y) for y in (first_row, second_row) for x in (75, 125)]
    assert colours(drawn, *points) == [RED, BLUE, WHITE, WHITE]


def test_shapes_lie_beneath_or_over_the_traces():
    def band(start, **layer):
        place = {"x0": FAR + start, "x1": FAR + start + 2, "yref": "paper", "y0": 0, "y1": 0.8}
        return {"type": "rect", "fillcolor": "blue", "line": {"width": 0}, **place, **layer}

    line = scatter("lines", [0, 10], [5, 5], line={"color": "red", "width": 4})
    drawn = drawing(line, shapes=[band(1, layer="below"), band(9)])
    assert colours(drawn, (70, 70), (70, 45), (70, 35), (145, 70), (155, 70)) == [RED, BLUE, WHITE, BLUE, WHITE]


def test_text_stays_text_at_its_place():
    name = 'β <script>&"%{x}'
    drawn = drawing(
        scatter("text", [3], [5], text=[plain(name)]),
        xaxis=axis(range=[FAR, FAR + 10], side="top", tickvals=[FAR + 4, FAR + 11], ticktext=["inside", "outside"]),
        yaxis=axis(range=[10, 0], tickvals=[5], ticktext=["<b>upper<br>lower</b>"]),
    )
    found = texts(drawn)
    assert set(found) == {name, "inside", "upper", "lower"}
    assert [found[text].get("x") for text in (name, "inside")] == ["80", "90"]
    assert float(found["inside"].get("y")) < 20
    assert float(found["upper"].get("y")) < 70 < float(found["lower"].get("y"))
    assert found["lower"].find("{*}tspan").get("font-weight") == "bold"


@pytest.mark.parametrize(
    ("drawn", "cause"),
    [
        (drawing({"type": "bar"}), "bar"),
        (drawing(scatter("lines", [1], [1], line={"color": "red", "shape": "hv"})), "shape"),
        (drawing(scatter("lines", [1], [1], line={"color": "red"}, yaxis="y2")), "yaxis"),
        (drawing(scatter("lines", [1], [1], line={"color": "red"}, name="listed"), showlegend=True), "legend"),
        (drawing(scatter("markers", [1], [1], marker={"symbol": "star", "size": 3})), "star"),
        (drawing(scatter("text", [1], [1], text=["<sup>2</sup>"])), "sup"),
        (drawing(xaxis=axis(range=[0, 1])), "tick labels"),
        (drawing(xaxis=axis(range=[0, 1], type="log")), "type"),
        (drawing(images=[]), "images"),
    ],
)
def test_what_it_does_not_know_is_refused(drawn, cause):
    with pytest.raises(Unsupported, match=cause):
        to_svg(drawn)
