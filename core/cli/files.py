"""Commands that turn files into files."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ..errors import InputError
from ..io.files import require_regular
from .terminal import ASSEMBLY_HELP, Destination, Jobs, Output, StudyPath, piped, progress

AssemblyName = Annotated[str, typer.Option(help=ASSEMBLY_HELP)]
Format = Annotated[Literal["bedpe", "interact", "washu"], typer.Option("--format", help="The layout to write.")]
Chain = Annotated[Path | None, typer.Option(help="A UCSC chain file from the loops' assembly to --assembly.")]


def loops(
    file: Path,
    assembly: AssemblyName,
    liftover: Chain = None,
    min_count: Annotated[float | None, typer.Option(help="Keep loops of at least this strength.")] = None,
    max_fdr: Annotated[float | None, typer.Option(help="Keep loops of at most this FDR.")] = None,
    strength_column: Annotated[str | None, typer.Option(help="Its name, or its number from 1.")] = None,
    fdr_column: Annotated[str | None, typer.Option(help="Its name, or its number from 1.")] = None,
    anchor_columns: Annotated[
        str | None, typer.Option(help="The columns of both anchors, by name or number from 1, between commas.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of an .xlsx file.")] = None,
    check_assembly: Annotated[bool, typer.Option(help="Refuse loops past a chromosome's end.")] = True,
    form: Format = "bedpe",
    out: Output = None,
) -> None:
    """Print any loop file as sorted BEDPE."""
    from .. import api
    from ..io.loop_writers import write_loops

    columns: dict[str, object] = {"strength_column": strength_column, "fdr_column": fdr_column, "sheet": sheet}
    if anchor_columns:
        columns["anchor_columns"] = [name.strip() for name in anchor_columns.split(",")]
    destination = Destination(out, [file, liftover, assembly])
    require_regular(liftover)
    with piped(file) as readable:
        rows = api.read_loops(
            readable, assembly, check_assembly, liftover=liftover, min_count=min_count, max_fdr=max_fdr, **columns
        )
    with destination.opened() as stream:
        write_loops(rows, stream, form)


def bin_track(
    track: Path,
    loops: Path,
    assembly: AssemblyName,
    out: Annotated[Path, typer.Option("--output", "-o", help="The .npy file to write.")],
    liftover: Chain = None,
    jobs: Jobs = None,
) -> None:
    """Write a track's loops × 1,500 matrix."""
    import numpy as np

    from .. import api

    destination = Destination(out, [track, loops, liftover, assembly])
    require_regular(track, liftover)
    with piped(loops) as readable:
        matrix = api.bin_track(track, api.read_loops(readable, assembly, liftover=liftover), assembly, jobs)
    with destination.opened() as stream:
        np.save(stream, matrix)


def _named_files(tracks: list[str]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for name, _, file in (each.partition("=") for each in tracks):
        if not file or name.upper() in map(str.upper, files):
            raise InputError(f"--track {name}: give each track once, as NAME=FILE.")
        files[name] = Path(file)
    return files


def predict(
    study: Annotated[Path | None, typer.Argument(help="Leave it out to use the shipped model.")] = None,
    cell_line: Annotated[str | None, typer.Option(help="The study's cell line to predict.")] = None,
    train_on: Annotated[list[str] | None, typer.Option(help="Learn from this cell line instead.")] = None,
    track: Annotated[
        list[str] | None,
        typer.Option(help="Without a study: CTCF=FILE, RAD21=FILE or both. With one: a track to use."),
    ] = None,
    assembly: Annotated[str | None, typer.Option(help=f"Without a study: {ASSEMBLY_HELP}")] = None,
    genome: Annotated[Path | None, typer.Option(help="Without a study: FASTA or 2bit, to find CTCF motifs in.")] = None,
    motifs: Annotated[Path | None, typer.Option(help="Without a study: CTCF motifs, as BED or FIMO.")] = None,
    genes: Annotated[Path | None, typer.Option(help="Without a study: genes to name beside each loop.")] = None,
    blacklist: Annotated[Path | None, typer.Option(help="Without a study: regions to leave out.")] = None,
    precision: Annotated[
        float | None,
        typer.Option(
            min=0.01,
            max=1,
            help="The share of calls that should be observed loops. It holds only for a cell line's own model. "
            "[default there: 0.5]",
        ),
    ] = None,
    confidence: Annotated[
        Literal["high", "medium", "low"] | None,
        typer.Option(help="For the shipped model or another cell line's: the lowest tier to call. [default: medium]"),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Write every candidate, not only the calls.")] = False,
    form: Format = "bedpe",
    jobs: Jobs = None,
    out: Output = None,
) -> None:
    """Predict loops genome-wide."""
    from .. import api
    from ..analyses.prediction.calls import per_chromosome
    from ..analyses.prediction.confidence import NO_TIER
    from ..io.loop_writers import write_loops
    from ..pairs.candidates import as_loops

    if study and cell_line and not (assembly or genome or motifs or genes or blacklist):
        opened = api.Study(study)
        destination = Destination(out, [opened.path])
        name = "simulated" if opened.spec.simulated else "predicted"
        with progress() as report:
            pairs = api.predict(
                opened, cell_line, train_on or (), track or (), precision, jobs, report, confidence=confidence
            )
    elif assembly and not (study or cell_line or train_on):
        files = _named_files(track or [])
        inputs, name = [*files.values(), genome, motifs, genes, blacklist], "predicted"
        destination = Destination(out, [*inputs, assembly])
        require_regular(*inputs)
        pairs = api.predict_from_peaks(
            assembly, files, motifs, blacklist, precision, jobs, genome=genome, genes=genes, confidence=confidence
        )
    else:
        raise InputError("Give either STUDY --cell-line C, or --assembly A --track CTCF=FILE.")
    written = (pairs if everything else pairs[pairs["called"]]).sort_values("chrom", kind="stable")
    names = name
    if "confidence" in written:
        names = written["confidence"].map(lambda tier: name if tier == NO_TIER else f"{name}_{tier}")
    with destination.opened() as stream:
        write_loops(as_loops(written, written["score"]), stream, form, names)
    if len(pairs):
        typer.echo(per_chromosome(pairs, pairs["called"].to_numpy()).to_string(index=False), err=True)
    typer.echo(pairs.attrs["summary"], err=True)


def variants(
    study: StudyPath,
    file: Annotated[Path, typer.Argument(help="Variants as VCF, BED or a table of positions.")],
    cell_line: Annotated[str, typer.Option()],
    all_rows: Annotated[bool, typer.Option("--all", help="List every row of the file, each with its status.")] = False,
    out: Output = None,
) -> None:
    """Rank variants by the predicted change in loops."""
    from .. import api

    destination = Destination(out, [study, file])
    with piped(file) as readable, progress() as report:
        ranking = api.rank_variants(study, cell_line, readable, report, all_rows=all_rows)
    destination.write_table(ranking)


def train_model(study: StudyPath, folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Rebuild the shipped models from a study."""
    from ..analyses.prediction.shipping import train_shipped
    from ..study.outputs import check_output
    from ..study.study import Study

    for path in (folder, *folder.glob("*.json")):
        check_output(path, [study])
    train_shipped(Study(study), folder)
