"""The command that calls loops from read pairs."""

from pathlib import Path
from typing import Annotated

import typer

from ..io.files import require_regular
from .terminal import ASSEMBLY_HELP, Destination, Output


def call_loops(
    pairs: Annotated[
        list[Path], typer.Argument(help="BEDPE, 4DN .pairs or HiC-Pro valid pairs. Several files are replicates.")
    ],
    assembly: Annotated[str, typer.Option(help=ASSEMBLY_HELP)],
    peaks: Annotated[Path | None, typer.Option(help="Call loops between these peaks, which are on --assembly.")] = None,
    max_fdr: Annotated[float, typer.Option(help="Keep loops of at most this FDR.")] = 0.05,
    liftover: Annotated[Path | None, typer.Option(help="A UCSC chain from the pairs' assembly to --assembly.")] = None,
    min_span: Annotated[
        int | None, typer.Option(min=1, help="Shorter pairs are self-ligations. [default: found from the strands]")
    ] = None,
    check_assembly: Annotated[bool, typer.Option(help="Refuse reads past a chromosome's end.")] = True,
    out: Output = None,
) -> None:
    """Call loops from ChIA-PET or HiChIP read pairs."""
    from ..io.loop_writers import write_called_loops
    from ..pairs.calling.from_files import call_loops_in_files

    destination = Destination(out, [*pairs, peaks, liftover, assembly])
    require_regular(*pairs, peaks, liftover)
    loops = call_loops_in_files(
        pairs, assembly, peaks, max_fdr=max_fdr, liftover=liftover, min_span=min_span, check_assembly=check_assembly
    )
    with destination.opened() as stream:
        write_called_loops(loops, stream)
