"""`loopscope export`: the pages' tables and figures as files and as one offline HTML report, and the loops."""

import importlib.util
import json
import logging
from collections.abc import Iterator
from html import escape
from pathlib import Path

from plotly.offline import get_plotlyjs

from ...core.analyses.balanced.methods import methods_text
from ...core.analyses.balanced.protocols import PROTOCOLS
from ...core.analyses.balanced.tables import metrics_table
from ...core.analyses.prediction.analysis import shipped_predictions
from ...core.analyses.registry import ANALYSES
from ...core.engine.progress import Reporter
from ...core.errors import InputError
from ...core.io.files import replacing
from ...core.pairs.loops import Loops
from ...core.study.outputs import check_output
from ...core.study.study import Study
from ..blocks import Block, Chart, Table, Text
from ..labelled import (
    IMAGE_FORMATS,
    PNG_SCALES,
    WIDTHS,
    exported_figure,
    formats_of,
    shown_figure,
    shown_text,
    table_file,
)
from ..pages import PAGES
from ..session import Session
from ..settings import with_settings
from ..view import Page, View, blocks_of
from ..wording import EARLIER, REAL_EXAMPLE, SIMULATED
from .browser_files import browser_files
from .images import convert

_STYLE = Path(__file__).parents[2] / "assets" / "style.css"
_ROWS_SHOWN = 20  # of a long table; its files hold every row
_MAX_CELL_LETTERS = 40  # of a cell line in a file name

log = logging.getLogger("loopscope")


def _cell_stem(number: int, cell: str) -> str:
    """The number keeps apart two cell lines whose names differ only in signs."""
    safe_name = "".join(letter if letter.isalnum() else "_" for letter in cell)
    return f"{number}-{safe_name[:_MAX_CELL_LETTERS]}"


def _page_contents(session: Session, page: Page, protocol: str) -> Iterator[tuple[str, Block]]:
    """The page's blocks with a name for their files. A section that reads the cell line comes once for each."""
    prefix = page.path.removeprefix("/") or "overview"
    for number, cell in enumerate(session.study.cells, 1):
        for section in page.sections:
            view = View(session, {"cell": cell, "protocol": protocol})
            blocks = blocks_of(section, view)
            per_cell = "cell" in view.read and len(session.study.cells) > 1
            if not per_cell and number > 1:
                continue
            if per_cell and page.needs_loops and cell not in session.study.modelled_cells:
                continue
            suffix = f"-{_cell_stem(number, cell)}" if per_cell else ""
            for block in blocks:
                if isinstance(block, Chart | Table):
                    yield f"{prefix}-{block.name}{suffix}", with_settings(block, view)
                else:
                    yield "", block


def _contents(session: Session, protocol: str) -> Iterator[tuple[str, Block]]:
    for page in PAGES:
        if page.path != "/data" and (session.study.modelled_cells or not page.needs_loops):
            yield "", Text(page.title, "heading")
            yield from _page_contents(session, page, protocol)


def _html(name: str, block: Block, study: Study) -> str:
    if isinstance(block, Text):
        tag = "h1" if block.kind == "heading" else "p"
        return f'<{tag} class="{block.kind}">{escape(block.text)}</{tag}>'
    if isinstance(block, Chart):
        figure = json.dumps(shown_figure(block, study) | {"config": {"displayModeBar": False}}).replace("<", "\\u003c")
        body = f'<div id="{name}"></div><script>Plotly.newPlot("{name}", {figure})</script>'
    elif isinstance(block, Table):
        head = Table(block.name, "", block.data.head(_ROWS_SHOWN)) if block.long else block
        body = f'<div class="scrolls">{shown_text(head).to_html(index=False, border=0)}</div>'
        if len(head.data) < len(block.data):
            body += f"<p>The first {_ROWS_SHOWN} of {len(block.data):,} rows.</p>"
    else:
        return ""
    caption = f"<figcaption>{escape(block.caption)}</figcaption>"
    return f'<figure class="panel wide"><h2>{escape(block.title)}</h2>{body}{caption}</figure>'


def _report_html(contents: list[tuple[str, Block]], study: Study, protocol: str) -> str:
    opening = [Text(f"{study.spec.name} ({study.assembly.name})", "heading")]
    if study.spec.simulated:
        opening.append(Text(f"{SIMULATED}. For the real example run: {REAL_EXAMPLE}", "warning"))
    methods = [Text("Methods", "heading"), Text(methods_text(study, protocol), "finding")]
    if any(isinstance(block, Chart | Table) and block.earlier for _, block in contents):
        methods.append(Text(f"This does not describe the results marked as {EARLIER}. Build them again.", "warning"))
    parts = [_html("", text, study) for text in opening]
    parts += [_html(name, block, study) for name, block in contents]
    parts += [_html("", text, study) for text in methods]
    body = "\n".join(parts)
    return (
        f'<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>{escape(study.spec.name)}</title>'
        f"<style>{_STYLE.read_text('utf-8')}</style><script>{get_plotlyjs()}</script>"
        f'<body><main class="report">{body}</main></body></html>'
    )


def _write(path: Path, content: bytes, study: Study) -> None:
    check_output(path, [study.path])
    with replacing(path) as out:
        out.write(content)


def _write_images(charts: dict[str, Chart], study: Study, folder: Path, report: Reporter) -> None:
    if not importlib.util.find_spec("kaleido"):
        log.warning('No image files: they need Kaleido (pip install ".[images]"). The dashboard exports without it.')
        return
    import asyncio

    import kaleido
    from kaleido.errors import ChromeNotFoundError

    async def draw() -> None:
        async with kaleido.Kaleido(mathjax=False) as chrome:
            for place, (name, chart) in enumerate(charts.items()):
                report(f"Drawing {name}", place / len(charts))
                _, pixels = WIDTHS["two"]
                figure = exported_figure(chart, study, pixels)
                size = {"width": pixels, "height": figure["layout"]["height"]}
                svg = await chrome.calc_fig(figure, size | {"format": "svg"})
                figure["layout"]["paper_bgcolor"] = "white"
                png = await chrome.calc_fig(figure, size | {"format": "png", "scale": PNG_SCALES["two"]})
                for form in IMAGE_FORMATS:
                    _write(folder / f"{name}.{form}", convert(png if form == "png" else svg, form, "two"), study)

    try:
        asyncio.run(draw())
    except ChromeNotFoundError:
        log.warning("No image files: Kaleido found no Chrome. The dashboard exports without one.")


def export_study(path: Path, folder: Path, protocol: str, images: bool, report: Reporter) -> Path:
    """Writes the stored results into `folder`, and returns the path of the report."""
    if protocol not in PROTOCOLS:
        raise InputError(f"Unknown protocol {protocol!r}. Choose from {', '.join(PROTOCOLS)}.")
    check_output(folder, [path])
    session = Session(path, read_only=True)
    study = session.study
    summaries = {"metrics": metrics_table(study)}
    summaries |= {f"summary-{name}": analysis.table(study) for name, analysis in ANALYSES.items()}
    has_prediction = any(study.stored(task.prediction) for task in shipped_predictions(study, study.cells))
    has_calls = any(study.stored(Loops(cell)) for cell in study.cells if study.line(cell).calls_loops)
    if not (has_prediction or has_calls) and all(table.empty for table in summaries.values()):
        raise InputError("The study has no stored result to export. Run `loopscope build`.")
    contents = [*_contents(session, protocol)]
    tables = [(name, Table(name, f"Stored results: {name}", data)) for name, data in summaries.items() if len(data)]
    for name, block in (*tables, *contents):
        if isinstance(block, Chart | Table):
            report(f"Writing {name}", 0)
            subfolder = "figures" if isinstance(block, Chart) else "tables"
            for suffix in formats_of(block):
                _write(folder / subfolder / f"{name}.{suffix}", table_file(block, study, suffix), study)
    stems = {cell: _cell_stem(number, cell) for number, cell in enumerate(study.cells, 1)}
    for name, content in browser_files(study, stems, folder / "loops").items():
        _write(folder / "loops" / name, content, study)
    _write(folder / "report.html", _report_html(contents, study, protocol).encode(), study)
    if images:
        charts = {name: block for name, block in contents if isinstance(block, Chart)}
        _write_images(charts, study, folder / "figures", report)
    return folder / "report.html"
