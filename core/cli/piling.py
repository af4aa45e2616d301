"""The command that holds loops against a contact map."""

from pathlib import Path
from typing import Annotated

import typer

from ..io.files import require_regular
from .files import AssemblyName, Chain
from .terminal import Destination, Output, piped


def pileup(
    contacts: Annotated[Path, typer.Argument(metavar="MAP", help="A .hic, .cool or .mcool file.")],
    loops: Annotated[Path, typer.Argument(metavar="LOOPS", help="Any loop file.")],
    assembly: AssemblyName,
    resolution: Annotated[
        int | None,
        typer.Option(min=1, help="Any multiple of the map's bin size, in bp. [default: about 10,000]"),
    ] = None,
    flank: Annotated[
        int | None,
        typer.Option(min=1, help="How far to look to each side, in bp. [default: 50,000, and at least 5 bins]"),
    ] = None,
    balance: Annotated[
        bool | None, typer.Option(help="Balance the map. [default: if it has weights]", show_default=False)
    ] = None,
    liftover: Chain = None,
    summary: Annotated[
        Path | None, typer.Option(help="Also write the enrichment and the counts to this file, as one row of TSV.")
    ] = None,
    out: Output = None,
) -> None:
    """Average a contact map around loops."""
    import pandas as pd

    from .. import api
    from ..errors import InputError

    if summary and out and summary.resolve() == out.resolve():
        raise InputError("--summary and --output name the same file. Give each its own.")
    inputs = [contacts, loops, liftover, assembly]
    destination, for_summary = Destination(out, inputs), Destination(summary, inputs)
    require_regular(contacts, liftover)
    with piped(loops) as readable:
        matrix = api.pileup(
            contacts, readable, assembly, resolution=resolution, flank=flank, balance=balance, liftover=liftover
        )
    figures = dict(matrix.attrs)
    words = figures.pop("summary")
    destination.write_table(matrix.reset_index())
    if summary:
        for_summary.write_table(pd.DataFrame([figures]))
    typer.echo(words, err=True)
