"""The stored inputs of the expression models: each gene's level, its bins, and the sites looped to it."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from ...engine.result import Parts
from ...engine.task import File, Task
from ...errors import InputError
from ...genome.promoters import start_sites
from ...io.expression import read_expression
from ...io.report import Report
from ...pairs.candidates import Candidates
from ...pairs.sites import Sites, site_axis
from ...study.annotations import Annotation, annotation
from ...study.study import Study
from ...tracks.base import bin_windows
from ..prediction.calls import DEFAULT_PRECISION, called
from ..prediction.tasks import default_prediction
from .bins import MIN_LENGTH, from_five_prime, gene_edges
from .partners import promoter_partners, with_controls


def _gene_file(study: Study) -> Annotation:
    if not (study.spec.expression and (genes := annotation(study, "genes"))):
        raise InputError("Expression models need `genes` and `expression` in the study file.")
    return genes


@dataclass(frozen=True)
class ReadExpression(Task):
    """Parts: `report`, and `genes`: those long enough for the bins, with `class` and `value:<cell line>`."""

    def describe(self) -> str:
        return "Reading the expression table"

    def inputs(self, study: Study) -> Any:
        genes, table = _gene_file(study), study.spec.expression
        assert table
        columns = {cell: line.expression_column or cell for cell, line in study.spec.cell_lines.items()}
        return [genes, File(table.file), columns, table.class_column]

    def compute(self, study: Study) -> Parts:
        gene_file, file, columns, class_column = self.inputs(study)
        genes = study.run(gene_file)["rows"]
        rows, report = read_expression(study.existing(file.source), genes, columns, class_column)
        rows = genes[["chrom", "start", "end", "strand", "name"]].join(rows.set_index("gene"), how="inner")
        rows = report.drop(rows, (rows["end"] - rows["start"] <= MIN_LENGTH).to_numpy(), "of genes up to 4,100 bp long")
        rows = report.drop(rows, (rows["strand"] == ".").to_numpy(), "of genes without a strand")
        return [("genes", rows.reset_index(drop=True)), ("report", asdict(report))]


@dataclass(frozen=True)
class GeneBins(Task):
    """Part `values`: (genes, 81), flat."""

    disposable = True

    cell: str
    track: str

    def describe(self) -> str:
        return f"{self.cell}: binning {self.track} over genes"

    def inputs(self, study: Study) -> Any:
        return [ReadExpression(), study.track(self.cell, self.track)]

    def cost(self, study: Study) -> float:
        return 0.1

    def compute(self, study: Study) -> Parts:
        genes, track = study.run(ReadExpression())["genes"], study.track(self.cell, self.track).open(study)
        bins = from_five_prime(bin_windows(track, genes["chrom"], gene_edges(genes), study.threads), genes)
        return [("values", pd.DataFrame({"value": bins.ravel()}))]


@dataclass(frozen=True)
class Partners(Task):
    """Parts `partners` (gene, site, control) and `report`. Without observed loops, predicted ones serve."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: sites looped to promoters"

    def inputs(self, study: Study) -> Any:
        predicted = None if study.line(self.cell).loops else default_prediction(study, self.cell)
        return [ReadExpression(), Candidates(self.cell), predicted]

    def compute(self, study: Study) -> Parts:
        expression, candidates, predicted = self.inputs(study)
        genes, pairs = study.run(expression)["genes"], study.run(candidates)["pairs"]
        sites = study.run(Sites(self.cell))["sites"]
        loops = pairs[called(study.run(predicted), DEFAULT_PRECISION) if predicted else pairs["label"]]
        starts = study.assembly.linear(genes["chrom"], start_sites(genes))
        axis = site_axis(sites, study.assembly)
        looped = promoter_partners(starts, axis, loops[["left_site", "right_site"]].to_numpy())
        partners = with_controls(looped, starts, axis, ~sites["blacklisted"].to_numpy(), study.settings.max_span)
        report = Report("partners", "predicted" if predicted else "observed", len(partners))
        report.count("without a control site", len(looped) - len(partners))
        return [("partners", partners), ("report", asdict(report))]
