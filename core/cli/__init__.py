"""The `loopscope` command. Commands parse and delegate, importing the science only when they run."""

import logging
import sys
from typing import Annotated

import typer

from ..errors import InputError
from ..io.memory import explained
from . import calling, comparing, files, piling, plotting, sequence, serving, studies

app = typer.Typer(
    help="Which chromatin marks, and where, decide whether two sites form a cohesin loop.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    serving.demo, studies.example, studies.init, studies.check, studies.build, serving.serve, studies.metrics,
    plotting.plot, files.predict, files.variants, comparing.compare, studies.expression, sequence.sequence,
    serving.export, calling.call_loops, piling.pileup, files.loops, studies.clean,
):  # fmt: skip
    app.command()(command)
app.command("bin")(files.bin_track)
app.command("train-model")(files.train_model)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"loopscope {version('loopscope')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Runs a command, and turns the errors that a user can put right into one line."""
    from .terminal import ToStderr

    log = logging.getLogger("loopscope")
    log.addHandler(ToStderr())
    log.setLevel(logging.INFO)
    try:
        with explained():
            app()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
