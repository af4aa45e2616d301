"""The table of expression levels, joined to the genes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ...engine.parts import Entries, Part, Reported
from ...engine.task import File, Task, Workspace
from ...errors import InputError
from ...io.expression import read_expression
from ..schema import StudyFile
from .annotations import GENES
from .head import STRAND, Head
from .kind import Fit, InputKind, Reading
from .one_file import Annotation

MIN_GENE_LENGTH = 4100  # the bins reach 2 kb into a gene from each end, and its body needs 100 bp
_GENE_COLUMNS = ("gene", "gene_id", "gene_name", "gene_symbol", "symbol")


class GeneLevels(Reported):
    """The genes that are long enough for the bins."""

    genes = Part[pd.DataFrame]()  # chrom, start, end, strand, name, class and `value:<cell line>`

    def has(self, cell: str) -> bool:
        """Whether the table has a column for this cell line."""
        return f"value:{cell}" in self.genes


class _Inputs(NamedTuple):
    genes: Annotation
    table: File
    columns: dict[str, str]
    class_column: str | None


def has_expression(spec: StudyFile) -> bool:
    """Whether the study names both a table and genes."""
    return bool(spec.expression and GENES.source(spec))


@dataclass(frozen=True)
class ReadExpression(Task[Workspace, GeneLevels]):
    """Each gene's level in each cell line."""

    genes: Annotation
    source: str
    columns: tuple[tuple[str, str], ...]  # cell lines, each with its column's name
    class_column: str | None

    @classmethod
    def of(cls, spec: StudyFile) -> "ReadExpression":
        """The study's table."""
        genes = GENES.task(spec)
        if not (genes and spec.expression):
            raise InputError("Expression models need `genes` and `expression` in the study file.")
        columns = tuple((cell, line.expression_column or cell) for cell, line in spec.cell_lines.items())
        return cls(genes, spec.expression.file, columns, spec.expression.class_column)

    def describe(self) -> str:
        return "Reading the expression table"

    def inputs(self, study: Workspace) -> _Inputs:
        return _Inputs(self.genes, File(self.source), dict(self.columns), self.class_column)

    def compute(self, study: Workspace) -> Entries:
        genes = study.run(self.genes).rows
        rows, report = read_expression(study.existing(self.source), genes, dict(self.columns), self.class_column)
        rows = genes[["chrom", "start", "end", "strand", "name"]].join(rows.set_index("gene"), how="inner")
        short = (rows["end"] - rows["start"] <= MIN_GENE_LENGTH).to_numpy()
        rows = report.drop(rows, short, f"of genes up to {MIN_GENE_LENGTH:,} bp long")
        rows = report.drop(rows, (rows["strand"] == ".").to_numpy(), "of genes without a strand")
        return [GeneLevels.genes(rows.reset_index(drop=True)), GeneLevels.report(report)]


class ExpressionTable(InputKind):
    """It can be read only beside a gene file."""

    key = "expression"
    pattern = r"expression|tpm|fpkm"

    def fit(self, head: Head) -> Fit:
        table = head.table
        if table is None or not table.header or head.has_peak_columns or head.has_column(STRAND):
            return Fit.NO
        names_genes = table.find(_GENE_COLUMNS) is not None or head.has_column(r"^ENS[A-Z]*G\d")
        return Fit.LIKELY if names_genes and head.intervals is None else Fit.IF_NAMED

    def files(self, spec: StudyFile, cell: str) -> list[str]:
        return [spec.expression.file] if spec.expression else []

    def readings(self, spec: StudyFile, cell: str) -> Iterator[Reading]:
        if has_expression(spec):
            task = ReadExpression.of(spec)
            yield Reading(self.key, task.source, task)
