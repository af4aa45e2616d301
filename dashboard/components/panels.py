"""Blocks as Dash components."""

from collections.abc import Sequence
from typing import Any

from dash import dcc, html

from ...core.analyses.remedy import build_command
from ..blocks import Block, Button, Chart, Controls, Table, Text
from ..labelled import IMAGE_FORMATS, PNG_SCALES, TABLE_FORMATS, WIDTHS, formats_of, shown_figure, shown_text
from ..view import Page, View
from ..wording import TOOLTIPS
from .controls import attributes, draw_control
from .grid import draw_grid

_WIDTH_LABELS = {"one": "One column", "two": "Two columns"}


def _menu(block: Chart | Table, view: View, page: Page) -> html.Details:
    def download(suffix: str, label: str) -> html.A:
        return html.A(label, href=view.address(f"/download{page.path.rstrip('/')}/{block.name}.{suffix}"), download="")

    def image(form: str, width: str) -> html.Button:
        address = view.address(f"/figure{page.path.rstrip('/')}/{block.name}.{width}")
        size = attributes(data_width=width, data_scale=PNG_SCALES[width])
        return html.Button(form.upper(), **attributes(data_image=form, data_figure=address), **size)

    downloads = [download(suffix, TABLE_FORMATS[suffix]) for suffix in formats_of(block)]
    if isinstance(block, Table):
        rows = [html.Div(downloads)]
    else:
        rows = []
        for width, (millimetres, _) in WIDTHS.items():
            label = html.Span(f"{_WIDTH_LABELS[width]} ({millimetres} mm)")
            rows.append(html.Div([label, *(image(form, width) for form in IMAGE_FORMATS)]))
        rows.append(html.Div([html.Span("Its numbers"), *downloads]))
    return html.Details([html.Summary("Export"), html.Div(rows, className="menu")], className="export")


def _table(block: Table) -> html.Div:
    shown = shown_text(block)
    head = [html.Th(html.Abbr(name, title=TOOLTIPS[name], tabIndex=0) if name in TOOLTIPS else name) for name in shown]
    rows = []
    records = block.data.to_dict("records")
    for row, (record, texts) in enumerate(zip(records, shown.to_numpy().tolist(), strict=True)):
        address = block.link(record) if block.link else None
        if address:
            texts[0] = html.A(texts[0], href=address)
        cells = [
            html.Td(text, className="best" if (row, column) in block.best else "")
            for column, text in zip(shown, texts, strict=True)
        ]
        target = attributes(data_go=address) if address else {}
        rows.append(html.Tr(cells, className="muted" if row in block.muted else "", **target))
    return html.Div(html.Table([html.Thead(html.Tr(head)), html.Tbody(rows)]), className="scrolls")


def _panel(block: Chart | Table, view: View, page: Page) -> html.Figure:
    if isinstance(block, Chart):
        layout = block.figure["layout"]
        config: Any = {"displayModeBar": False, "showTips": False, "responsive": True, **block.figure.get("config", {})}
        figure = shown_figure(block, view.study)
        body: Any = dcc.Graph(
            id=f"chart-{block.name}", figure=figure, config=config, style={"height": f"{layout['height']}px"}
        )
    else:
        body = draw_grid(block, view, page) if block.long else _table(block)
    head = html.Div([html.H2(block.title), _menu(block, view, page)], className="title")
    caption = [html.Figcaption(block.caption)] if block.caption else []
    return html.Figure([head, body, *caption], id=block.name, className="panel wide" if block.wide else "panel")


def _block(block: Block, view: View, page: Page) -> Any:
    if isinstance(block, Text):
        content: list[Any] = [block.text]
        if block.link:
            words, address = block.link
            content += [" ", html.A(words, href=address)]
        tag = html.H2 if block.kind == "heading" else html.P
        return tag(content, className=block.kind)
    if isinstance(block, Controls):
        return html.Div([draw_control(item) for item in block.items], className="controls")
    return _panel(block, view, page) if isinstance(block, Chart | Table) else block.component


def _missing(view: View, slot: int) -> html.Div:
    tasks = list(dict.fromkeys(view.missing)) or view.outdated
    more = f", and {len(tasks) - 1} more." if len(tasks) > 1 else "."
    state = "Not built yet" if view.missing else "An earlier method made this, and a build replaces it"
    words = f"{state}: {tasks[0].describe()}{more}"
    if view.session.read_only:
        command = build_command(view.study, tasks)
        remedy: list[Any] = ["The study's owner can build it here, in a dashboard that is not read-only."]
        if command:
            remedy = ["The study's owner can build it by running this in its folder: ", html.Code(command)]
        return html.Div(html.Span([f"{words} ", *remedy]), className="missing")
    if any(job.active and job.tasks >= set(tasks) for job in view.session.jobs):
        return html.Div([f"{words} It is on its way and will appear here.", html.Progress()], className="missing")
    buttons = [
        Button("Build now", action=["build", slot], primary=True),
        Button("Build all that this page lacks", action=["build"]),
    ]
    return html.Div([html.Span(words), *map(draw_control, buttons)], className="missing")


def draw_section(blocks: Sequence[Block], view: View, page: Page, slot: int, warned: set[str]) -> list[Any]:
    """`warned` collects the page's warnings, so that a cause which stops several sections is told once."""
    fresh = [block for block in blocks if not (isinstance(block, Text) and block.text in warned)]
    warned |= {block.text for block in blocks if isinstance(block, Text) and block.kind == "warning"}
    components = [_block(block, view, page) for block in fresh]
    shows_earlier = any(isinstance(block, Chart | Table) and block.earlier for block in blocks)
    if view.missing or shows_earlier:
        components.append(_missing(view, slot))
    return components
