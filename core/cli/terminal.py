"""Results go to stdout or a file; progress and reports go to stderr."""

import logging
import math
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from ..engine.progress import Reporter
from ..io.files import replacing, require_regular

StudyPath = Annotated[Path, typer.Argument(metavar="STUDY", help="A study file, or the folder that holds study.toml.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="The file to write, in place of stdout.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Cores to use in all. [default: every core]")]
ASSEMBLY_HELP = "hg19, hg38, hs1, mm10, mm39, dm6, danRer11, or a chrom.sizes file."

_LOG_SECONDS = 10


class ToStderr(logging.Handler):
    """Looks stderr up each time, since a progress bar replaces it while it shows."""

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)


@contextmanager
def progress() -> Iterator[Reporter]:
    """A bar on a terminal; in a log, a line every ten seconds."""
    if not sys.stderr.isatty():
        last = -math.inf

        def line(text: str, share: float) -> None:
            nonlocal last
            if time.monotonic() - last > _LOG_SECONDS:
                last = time.monotonic()
                print(f"{share:4.0%} {text}", file=sys.stderr, flush=True)

        yield line
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    with Progress(
        BarColumn(20),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda text, share: bar.update(task, description=text, completed=share)


@contextmanager
def piped(path: Path) -> Iterator[Path]:
    """An input that may be a pipe. Readers open a file more than once, so a pipe is copied first."""
    if not path.is_fifo():
        require_regular(path)
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / path.name
        with path.open("rb") as pipe, replacing(copy) as out:
            shutil.copyfileobj(pipe, out)
        yield copy


class Destination:
    """Where a command's result goes: stdout, or a file that is written whole or not at all.

    A command makes it before its work, so that a path that must not be written costs no waiting.
    """

    def __init__(self, path: Path | None, inputs: Sequence[str | Path | None]) -> None:
        """`inputs` are the files and studies that the command was given."""
        from ..study.outputs import check_output

        if path is not None:
            check_output(path, inputs)
        self._path = path

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        """A stream to write the result to."""
        if self._path is None:
            yield sys.stdout.buffer
        elif self._path.exists() and not self._path.is_file():  # a device or a pipe must be written to, not replaced
            with self._path.open("wb") as out:
                yield out
        else:
            with replacing(self._path) as out:
                yield out

    def write_table(self, table: Any) -> None:
        """A table as TSV."""
        from ..io.spreadsheets import delimited

        with self.opened() as out:
            out.write(delimited(table, "\t"))
