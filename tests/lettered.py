"""Measures the text of a figure as Plotly draws it for an export."""

from itertools import combinations

from plotly.offline import get_plotlyjs

# A letter's box reaches from above its accents to below its tail, so boxes may touch where no ink does.
SLACK_PIXELS = 1.5

_LINES = """async (figure) => {
    const { width, height } = figure.layout;
    document.body.innerHTML = await Plotly.toImage(figure, { width, height, format: "svg", imageDataOnly: true });
    const frame = document.querySelector("svg").getBoundingClientRect();
    const lines = [...document.querySelectorAll("svg text")].flatMap((text) => {
        const parts = [...text.querySelectorAll("tspan.line")];
        return parts.length ? parts : [text];
    });
    const shown = lines.filter((line) => line.textContent.trim() && line.checkVisibility({ opacityProperty: true }));
    return shown.map((line) => {
        const box = line.getBoundingClientRect();
        const inner = [line, ...line.querySelectorAll("tspan")];
        const clip = line.closest("[clip-path]")?.getAttribute("clip-path").match(/#([^'")]+)/)[1];
        const window = clip && document.getElementById(clip).querySelector("rect");
        let limits = [0, 0, width, height];
        if (window) {
            const [x, y, w, h] = ["x", "y", "width", "height"].map((name) => Number(window.getAttribute(name)));
            const { e, f } = line.closest("[clip-path]").getCTM();
            limits = [Math.max(0, e + x), Math.max(0, f + y), Math.min(width, e + x + w), Math.min(height, f + y + h)];
        }
        return {
            text: line.textContent,
            box: [box.left - frame.left, box.top - frame.top, box.right - frame.left, box.bottom - frame.top],
            limits,
            sizes: inner.map((each) => parseFloat(getComputedStyle(each).fontSize)),
        };
    });
}"""


def open_canvas(page):
    page.set_content("<body></body>")
    page.add_script_tag(content=get_plotlyjs())


def _overlap(first, second):
    across = min(first[2], second[2]) - max(first[0], second[0])
    down = min(first[3], second[3]) - max(first[1], second[1])
    return across > 0 and down > 0 and min(across, down) > SLACK_PIXELS


def _sticks_out(box, limits):
    return max(limits[0] - box[0], limits[1] - box[1], box[2] - limits[2], box[3] - limits[3]) > SLACK_PIXELS


def text_faults(page, figure, millimetres):
    """In words, each line of text that is clipped, overlaps another, or prints outside 6 to 7 pt."""
    lines = page.evaluate(_LINES, figure)
    assert lines
    points_a_pixel = millimetres / 25.4 * 72 / figure["layout"]["width"]
    faults = [f"{line['text']!r} is clipped" for line in lines if _sticks_out(line["box"], line["limits"])]
    faults += [
        f"{a['text']!r} overlaps {b['text']!r}" for a, b in combinations(lines, 2) if _overlap(a["box"], b["box"])
    ]
    for line in lines:
        sizes = {round(size * points_a_pixel, 1) for size in line["sizes"]}
        faults += [f"{line['text']!r} prints at {size} pt" for size in sizes if not 6 <= size <= 7]
    return faults
