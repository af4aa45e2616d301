"""The command that compares two samples."""

from typing import Annotated, Literal

import typer

from .terminal import Destination, Jobs, Output, StudyPath, progress


def compare(
    study: StudyPath,
    first: Annotated[str, typer.Argument(metavar="A", help="The control, or the first cell line.")],
    second: Annotated[str, typer.Argument(metavar="B", help="The treatment, or the second cell line.")],
    scale: Annotated[
        list[str] | None,
        typer.Option(metavar="TRACK=X", help="From a spike-in: B has X times A's amount of this track overall."),
    ] = None,
    by_gene: Annotated[bool, typer.Option("--by-gene", help="Write a row for each gene, not for each loop.")] = False,
    confidence: Annotated[
        Literal["high", "medium", "low"] | None, typer.Option(help="The lowest tier that is a loop. [default: medium]")
    ] = None,
    jobs: Jobs = None,
    out: Output = None,
) -> None:
    """List the predicted loops that B keeps, loses and gains against A."""
    from .. import api
    from ..analyses.differences.scales import parse_scales

    destination = Destination(out, [study])
    scales = parse_scales(scale or [])
    with progress() as report:
        table = api.compare(
            study, first, second, scales, by_gene=by_gene, confidence=confidence, jobs=jobs, report=report
        )
    destination.write_table(table)
    typer.echo(table.attrs["summary"], err=True)
