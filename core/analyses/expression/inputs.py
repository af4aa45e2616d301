"""The stored inputs of the expression models: each gene's bins, and the sites looped to it."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ...engine.parts import Entries, OptionalPart, Part, Reported
from ...engine.task import Task
from ...features.columns import FlatBins
from ...genome.promoters import start_sites
from ...io.report import Report
from ...pairs.candidates import Candidates
from ...pairs.sites import Sites, site_axis
from ...study.inputs.expression import ReadExpression
from ...study.study import Study
from ...tracks.base import bin_windows
from ...tracks.source import TrackSource
from ..prediction.calls import DEFAULT_PRECISION, is_called
from ..prediction.tasks import Prediction, default_prediction
from .bins import from_five_prime, gene_edges
from .partners import promoter_partners, with_controls


@dataclass(frozen=True)
class GeneBins(Task[Study, FlatBins]):
    """A track over the genes: (genes, 81)."""

    disposable = True

    cell: str
    track: str

    def describe(self) -> str:
        return f"{self.cell}: binning {self.track} over genes"

    def inputs(self, study: Study) -> tuple[ReadExpression, TrackSource]:
        return ReadExpression.of(study.spec), study.track(self.cell, self.track)

    def cost(self, study: Study) -> float:
        return 0.1

    def compute(self, study: Study) -> Entries:
        genes, track = study.run(ReadExpression.of(study.spec)).genes, study.signal(self.cell, self.track)
        bins = bin_windows(track, genes["chrom"], gene_edges(genes), study.threads)
        return [FlatBins.values(from_five_prime(bins, genes))]


class PromoterPartners(Reported):
    """The report's layout says whether the loops were observed or predicted."""

    partners = Part[pd.DataFrame]()  # gene, site and control
    chromosomes = OptionalPart[list[str]]()  # for observed loops, those on which they were called


class _Inputs(NamedTuple):
    expression: ReadExpression
    candidates: Candidates
    prediction: Prediction | None


@dataclass(frozen=True)
class Partners(Task[Study, PromoterPartners]):
    """The sites that loops bring to each promoter. Without observed loops, predicted ones serve."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: sites looped to promoters"

    def inputs(self, study: Study) -> _Inputs:
        prediction = None if study.line(self.cell).has_loops else default_prediction(study, self.cell)
        return _Inputs(ReadExpression.of(study.spec), Candidates(self.cell), prediction)

    def compute(self, study: Study) -> Entries:
        inputs = self.inputs(study)
        genes, candidates = study.run(inputs.expression).genes, study.run(inputs.candidates)
        if inputs.prediction:
            loops = candidates.pairs[is_called(study.run(inputs.prediction).scores, DEFAULT_PRECISION)]
        else:
            loops = candidates.pairs[candidates.pairs["label"]]
            yield PromoterPartners.chromosomes(candidates.chromosomes())
        sites = study.run(Sites(self.cell)).sites
        starts, axis = study.assembly.linear(genes["chrom"], start_sites(genes)), site_axis(sites, study.assembly)
        looped = promoter_partners(starts, axis, loops[["left_site", "right_site"]].to_numpy())
        partners = with_controls(looped, starts, axis, ~sites["blacklisted"].to_numpy(), study.settings.max_span)
        report = Report("partners", "predicted" if inputs.prediction else "observed", len(partners))
        report.count("without a control site", len(looped) - len(partners))
        yield PromoterPartners.partners(partners)
        yield PromoterPartners.report(report)
