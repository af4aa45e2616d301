"""The command that models binding and loops from DNA sequence."""

from typing import Annotated

import typer

from .terminal import Destination, Jobs, Output, StudyPath, progress


def sequence(
    study: StudyPath,
    cell_line: Annotated[list[str] | None, typer.Option(help="Only this cell line.")] = None,
    track: Annotated[
        list[str] | None,
        typer.Option(help="This peak track, or `loops`. [default: CTCF or else the first peak track, and loops]"),
    ] = None,
    negatives: Annotated[list[str] | None, typer.Option(help="Only genomic, or shuffled.")] = None,
    model: Annotated[list[str] | None, typer.Option(help="Only motif, glmnet, rf or cnn.")] = None,
    features: Annotated[
        list[str] | None,
        typer.Option(help="For glmnet and rf: 1-mers, 2-mers, 4-mers, 6-mers, HelT, MGW, ProT, Roll or all."),
    ] = None,
    jobs: Jobs = None,
    output: Output = None,
) -> None:
    """Predict binding and loops from DNA, and print the accuracy as TSV. Each filter may repeat."""
    from .. import api

    destination = Destination(output, [study])
    with progress() as report:
        table = api.sequence(
            study,
            cell_lines=cell_line or (),
            tracks=track or (),
            negatives=negatives or (),
            models=model or (),
            features=features or (),
            jobs=jobs,
            report=report,
        )
    destination.write_table(table)
