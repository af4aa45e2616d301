"""The command that draws loci. The dashboard's figures are imported only when it runs."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .terminal import StudyPath, progress


def _by_track(settings: list[str] | None, example: str) -> dict[str, str]:
    values = {}
    for setting in settings or ():
        track, _, value = setting.rpartition("=")
        if not track:
            raise InputError(f"{setting!r} must name a track and a value, as in {example}.")
        values[track] = value
    return values


def plot(
    study: StudyPath,
    loci: Annotated[list[str], typer.Argument(metavar="LOCUS...", help="Genes, or loci like chr8:127M-129M.")],
    folder: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write into.")],
    cell_line: Annotated[str | None, typer.Option(help="[default: the study's first]")] = None,
    track: Annotated[list[str] | None, typer.Option(help="Only this track; drawn in the order given.")] = None,
    width: Annotated[float, typer.Option(help="In mm: 89 is one column, and 183 two.")] = 89,
    form: Annotated[str, typer.Option("--format", help="pdf, svg or png.")] = "pdf",
    stack: Annotated[str | None, typer.Option(help="A second cell line, beneath the first.")] = None,
    scale: Annotated[str | None, typer.Option(help="auto (default), shared, fixed or log.")] = None,
    top: Annotated[float | None, typer.Option(help="Fix the top of every track's scale.")] = None,
    scores: Annotated[str | None, typer.Option(help="genome or balanced. [default: the first stored]")] = None,
    threshold: Annotated[float | None, typer.Option(help="The score from which a pair counts as predicted.")] = None,
    colour: Annotated[list[str] | None, typer.Option(help="A track's colour, as CTCF=0072B2.")] = None,
    height: Annotated[list[str] | None, typer.Option(help="A track's height, as CTCF=40; 5 is 1 mm.")] = None,
    highlight: Annotated[list[str] | None, typer.Option(help="A gene or a region to shade.")] = None,
    lane: Annotated[list[Path] | None, typer.Option(help="A BED or loop file to draw as a further lane.")] = None,
    edit: Annotated[list[str] | None, typer.Option(help="A what-if edit, as delete@chr8:1000-1001 (0-based).")] = None,
    shown: Annotated[str | None, typer.Option("--map", help="contacts (default), or ratio: observed/expected.")] = None,
    balance: Annotated[
        bool | None, typer.Option("--balance/--raw", help="[default: balance if it has weights]")
    ] = None,
    contrast: Annotated[float | None, typer.Option(help="Of the contact map, from 0.5 to 4. [default: 1]")] = None,
    bins: Annotated[int | None, typer.Option(help="The smallest bins of the contact map, in bp.")] = None,
    mark: Annotated[list[str] | None, typer.Option(help="Loops on the map: observed, predicted or none.")] = None,
) -> None:
    """Draw a figure for each gene or locus.

    --track, --colour, --height, --highlight, --lane, --edit and --mark may repeat.
    """
    from ...dashboard.plotting.loci import write_plots
    from ...dashboard.plotting.options import PlotOptions
    from ..steps import with_files

    options = PlotOptions(
        cell_line=cell_line,
        stack=stack,
        tracks=track or None,
        scale=scale,
        top=top,
        scores=scores,
        threshold=threshold,
        colours=_by_track(colour, "--colour CTCF=0072B2"),
        heights=_by_track(height, "--height CTCF=40"),
        highlights=highlight or (),
        lanes=lane or (),
        edits=edit or (),
        map=shown,
        balance=balance,
        contrast=contrast,
        bins=bins,
        marks=mark or None,
    )
    with progress() as report:
        paths = write_plots(with_files(study, report), loci, options, folder, form.lower(), width, report)
    typer.echo(f"Wrote {paths[0]}" if len(paths) == 1 else f"Wrote {len(paths):,} figures into {folder}", err=True)
