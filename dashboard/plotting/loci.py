"""Loci as image files, or as a figure for a notebook."""

import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ...core.engine.progress import Reporter
from ...core.errors import InputError
from ...core.genome.locus import Locus
from ...core.io.files import replacing
from ...core.study.outputs import check_output
from ...core.study.study import Study
from ..blocks import Figure
from ..export.images import at_printed_width
from ..labelled import DPI, IMAGE_FORMATS, MM_PER_INCH, WIDTHS, exported_figure, shown_figure
from .options import PlotOptions, several
from .plotter import Plotter
from .svg import to_svg

_NARROWEST, _WIDEST = 80, 500  # millimetres; in less, the lanes' labels no longer fit
_MAX_STEM_LETTERS = 60
_UNITS_PER_INCH = 72  # as the converter reads an SVG


def _pixels(millimetres: float) -> int:
    """At any width the text prints at the size that it has in the dashboard's exports."""
    if not _NARROWEST <= millimetres <= _WIDEST:
        raise InputError(f"The width must be from {_NARROWEST} to {_WIDEST} mm. One column is 89, and two are 183.")
    column_millimetres, column_pixels = WIDTHS["one"]
    return round(millimetres * column_pixels / column_millimetres)


def _image(figure: Figure, form: str, millimetres: float) -> bytes:
    if form != "png":
        return at_printed_width(to_svg(figure).encode(), form, millimetres)
    import vl_convert

    scale = millimetres / MM_PER_INCH * _UNITS_PER_INCH / figure["layout"]["width"]
    return vl_convert.svg_to_png(to_svg(figure, "white"), scale, DPI)


def _stem(text: str, locus: Locus) -> str:
    """A name stays as it was typed. Coordinates become those that are drawn."""
    name = f"{locus.chrom}_{locus.start + 1}-{locus.end}" if re.search(r"[:\s]", text) else text
    return re.sub(r"[^\w.-]|^\.", "_", name)[:_MAX_STEM_LETTERS]


def _named(texts: Sequence[str], plotter: Plotter) -> dict[str, str]:
    """The loci by the stems of their files, which differ in more than case. A repeated locus comes once."""
    named: dict[str, str] = {}
    taken: dict[str, Locus] = {}
    for text in map(str.strip, texts):
        locus = plotter.locus(text)
        stem = first_choice = _stem(text, locus)
        number = 1
        while taken.get(stem.lower(), locus) != locus:
            number += 1
            stem = f"{first_choice}-{number}"
        if stem.lower() not in taken:
            named[stem], taken[stem.lower()] = text, locus
    return named


def write_plots(
    study: Study, loci: Sequence[str], options: PlotOptions, folder: Path, form: str, width: float, report: Reporter
) -> list[Path]:
    """Writes a figure `width` mm wide for each gene or locus, once all of them and their files' names are checked."""
    if form not in IMAGE_FORMATS:
        raise InputError(f"Unknown format {form!r}. Choose from {', '.join(IMAGE_FORMATS)}.")
    pixels, inputs = _pixels(width), [study.path, *map(Path, several(options.lanes))]
    check_output(folder, inputs)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Each figure is named after its locus, so give a folder for them.")
    with closing(Plotter(study, options, report)) as plotter:
        files = {folder / f"{stem}.{form}": text for stem, text in _named(loci, plotter).items()}
        for path in files:
            check_output(path, inputs)
        for done, (path, text) in enumerate(files.items()):
            report(f"Drawing {text}", done / len(files))
            image = _image(exported_figure(plotter.chart(text), study, pixels), form, width)
            with replacing(path) as out:
                out.write(image)
    return list(files)


def notebook_figure(study: Study, locus: str, options: PlotOptions, width: float | None, report: Reporter) -> Any:
    """A `plotly.graph_objects.Figure`: as on the page, or with a `width` in mm as in a file."""
    from plotly.graph_objects import Figure as PlotlyFigure

    pixels = None if width is None else _pixels(width)
    with closing(Plotter(study, options, report)) as plotter:
        chart = plotter.chart(locus)
        figure = exported_figure(chart, study, pixels) if pixels else shown_figure(chart, study)
    # The text is dark, and a notebook's page may be too.
    return PlotlyFigure(figure["data"], figure["layout"] | {"template": "none", "paper_bgcolor": "white"})
