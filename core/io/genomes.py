"""A genome's sequence, from FASTA (plain, gzip or bgzip) or 2bit."""

import functools
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import InputError
from ..genome.assembly import Assembly
from ..genome.dna import Genome
from .fasta import packed_copy
from .report import Report
from .signatures import binary_format, refuse_binary
from .twobit import open_twobit

_NAMES_SHOWN = 5


@functools.lru_cache(maxsize=4)
def _kept_open(path: Path, size: int, changed: int) -> Any:
    """The size and time serve only to tell a changed file from the one that is open."""
    return open_twobit(path)


def _sequences(path: Path, assembly: Assembly) -> Any:
    try:
        path.open("rb").close()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    layout = binary_format(path)
    if layout not in ("FASTA", "2bit"):
        refuse_binary(path)
        raise InputError(
            f"{path.name} is not a genome. Give a 2bit file, or FASTA: a line such as >chr1, and then lines of bases."
        )
    twobit = packed_copy(path, assembly) if layout == "FASTA" else path
    status = twobit.stat()
    return _kept_open(twobit.absolute(), status.st_size, status.st_ctime_ns)


def open_genome(path: Path, assembly: Assembly) -> Genome:
    """The genome under the assembly's names, if its lengths are the assembly's. Opening it again costs little."""
    sequences = _sequences(path, assembly)
    lengths = sequences.chroms()
    spellings = assembly.spellings_in(path, lengths)
    # hg19 and GRCh37 have different mitochondria, whose positions do not carry over.
    sizes = {
        chrom: lengths[spellings[chrom]]
        for chrom, size in assembly.sizes.items()
        if chrom in spellings and (lengths[spellings[chrom]] == size or not assembly.checked)
    }
    return Genome(sizes, lambda chrom, start, end: sequences.sequence(spellings[chrom], start, end))


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def check_genome(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    """Columns chrom and length for the chromosomes with sequence, and a report that names the others."""
    genome = open_genome(path, assembly)
    report = Report(
        path.name, f"{binary_format(path)} genome", len(genome.sizes), notes=["The count is of chromosomes."]
    )
    missing = [chrom for chrom in assembly.chromosomes if chrom not in genome.sizes]
    if missing:
        report.notes.append(f"No sequence for {_listed(missing)}.")
    unused = [name for name in _sequences(path, assembly).chroms() if assembly.match(name) not in genome.sizes]
    if unused:
        report.notes.append(f"Left out, as not in {assembly.name}: {_listed(unused)}.")
    return pd.DataFrame({"chrom": genome.chromosomes, "length": list(genome.sizes.values())}), report
