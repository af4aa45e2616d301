"""Commands that make, check and build a study."""

from pathlib import Path
from typing import Annotated

import typer

from .terminal import ASSEMBLY_HELP, Destination, Jobs, Output, StudyPath, progress

Negatives = Annotated[str, typer.Option(help="Undetected pairs: distance, strength (and distance), or rewired.")]
Layout = Annotated[str | None, typer.Option(help="graded, uniform or targetfinder. [default: the protocol's]")]


def example(
    name: Annotated[str, typer.Argument(help="simulated, encode or encode-reads.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    source: Annotated[Path | None, typer.Option("--from", help="Take files of the same checksum from here.")] = None,
) -> None:
    """Write an example study and get its files."""
    from .. import api

    with progress() as report:
        path = api.example(name, folder, source, report)
    typer.echo(f"Wrote {path}. Next: loopscope {'build' if name == 'encode-reads' else 'serve'} {folder}", err=True)


def init(
    folder: Annotated[Path, typer.Argument()] = Path(),
    assembly: Annotated[str | None, typer.Option(help=ASSEMBLY_HELP)] = None,
    metadata: Annotated[Path | None, typer.Option(help="The metadata.tsv of an ENCODE batch download.")] = None,
    get_genome: Annotated[
        bool,
        typer.Option("--get-genome", help="Download the assembly's genome and genes from UCSC, once for all studies."),
    ] = False,
) -> None:
    """Draft a study from a folder of files."""
    from .. import api

    with progress() as report:
        path = api.init(folder, assembly, metadata, get_genome, report)
    typer.echo(f"Wrote {path}. Look it over, then: loopscope check {folder}", err=True)


def check(study: StudyPath) -> None:
    """Report what was read, dropped and mismatched, warnings first."""
    from .. import api
    from ..analyses.check.findings import what_was_checked

    with progress() as report:
        findings = api.check(study, report)
    for finding in sorted(findings, key=lambda finding: not finding.warning):
        if not finding.passed:
            typer.echo(str(finding))
    for sentence in what_was_checked(findings):
        typer.echo(sentence)
    errors = [finding.error for finding in findings if finding.error]
    if len(errors) > 1:
        raise api.InputError(f"{errors[0]} ({len(errors) - 1} more above)")
    if errors:
        raise api.InputError(errors[0])


def build(
    study: StudyPath,
    protocol: Annotated[list[str] | None, typer.Option(help="strict (default) or paper.")] = None,
    cell_line: Annotated[list[str] | None, typer.Option(help="Only this cell line.")] = None,
    subset: Annotated[list[str] | None, typer.Option(help="Only this subset, standard or saved.")] = None,
    algorithm: Annotated[
        list[str] | None, typer.Option(help="Only this one, such as dt, rf, xgboost, svm, mlp, ann or dropout.")
    ] = None,
    importance: Annotated[bool, typer.Option(help="Fit the trees on all 1,500 bins, for their importance.")] = True,
    extra: Annotated[
        list[str] | None,
        typer.Option(
            "--with",
            help="Also this analysis, such as differences, selection, transfer, predictions, permutation, checks, "
            "expression or sequence.",
        ),
    ] = None,
    negatives: Negatives = "distance",
    layout: Layout = None,
    jobs: Jobs = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler.")] = None,
) -> None:
    """Compute the missing results. Each filter may repeat."""
    from .. import api

    plan = api.Plan(
        protocol or (),
        cell_line or (),
        subset or (),
        algorithm or (),
        negatives,
        layout,
        importance,
        extra or (),
    )
    with progress() as report:
        steps = api.build(study, plan, jobs, scheduler, report)
    typer.echo(f"Built {steps} steps." if steps else "Nothing to do: every result is up to date.", err=True)


def metrics(
    study: StudyPath,
    transfer: Annotated[bool, typer.Option("--transfer", help="List the results across cell lines.")] = False,
    negatives: Negatives = "distance",
    layout: Layout = None,
    output: Output = None,
) -> None:
    """Print the stored results as TSV."""
    from .. import api

    destination = Destination(output, [study])
    table = api.metrics(study, negatives, layout, transfer)
    destination.write_table(table)
    if table.empty:
        typer.echo("No such result is stored yet. Run `loopscope build`.", err=True)


def clean(study: StudyPath) -> None:
    """Remove stored results that no current input leads to."""
    from .. import api

    done = api.clean(study)
    typer.echo(f"Removed {done.removed:,} results ({done.freed / 1e6:,.1f} MB); {done.kept:,} stay.", err=True)


def expression(study: StudyPath, jobs: Jobs = None, output: Output = None) -> None:
    """Build the expression models and print their accuracy as TSV."""
    from .. import api

    destination = Destination(output, [study])
    with progress() as report:
        table = api.expression(study, jobs, report)
    destination.write_table(table)
