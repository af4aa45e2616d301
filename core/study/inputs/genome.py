"""The genome's sequence. Its task only checks the file; steps read the bases that they need through `genome_of`."""

from typing import Protocol

from ...engine.task import Workspace
from ...genome.dna import Genome
from ...io.fasta import starts_with_a_chromosome
from ...io.genomes import check_genome, open_genome
from ..schema import StudyFile
from .head import Head
from .kind import Fit
from .one_file import OneFile


class _Study(Workspace, Protocol):
    """`Study` itself imports the kinds of input."""

    @property
    def spec(self) -> StudyFile: ...


def _fits(head: Head) -> Fit:
    if head.start.binary == "FASTA":
        return Fit.CERTAIN if starts_with_a_chromosome(head.path) else Fit.IF_NAMED
    return Fit.CERTAIN if head.start.binary == "2bit" else Fit.NO


GENOME = OneFile("genome", check_genome, r"genome|genomic|assembly|toplevel", fits=_fits)


def genome_of(study: _Study) -> Genome | None:
    """The study's genome, or None if it names none. A file that is named but absent is an `InputError`."""
    source = GENOME.source(study.spec)
    return open_genome(study.existing(source), study.assembly) if source else None
