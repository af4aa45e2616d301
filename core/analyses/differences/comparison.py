"""A first sample against a second: the step to run, its loops from that side, and what they cannot tell."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from ...errors import InputError
from ...pairs.sites import has_peak_sites, others_with_sites, require_peak_sites, site_track
from ...study.names import spelling_in
from ...study.study import Study
from ..prediction.calls import CallRule
from ..prediction.confidence import Confidence
from ..prediction.site_tasks import Landscape, PooledLandscape
from .heights import FALSE_DISCOVERIES, LEAST_FOLD
from .scales import checked_factor, study_scales
from .shared_sites import replicates, site_replicates
from .status import mirrored, observed_status, predicted_status, scored_in_format_1
from .tasks import Differences, DifferingLoops

_FACTOR_DIGITS = 12  # so that a factor and the inverse of its inverse find the same result


@dataclass(frozen=True)
class Comparison:
    """`scales` are the second's overall amounts over the first's, for the tracks where a spike-in told them."""

    first: str
    second: str
    scales: Mapping[str, float]
    task: Differences

    @classmethod
    def of(
        cls,
        study: Study,
        first: str,
        second: str,
        scales: Mapping[str, float | str] | None = None,
        predicted: bool = True,
    ) -> Self:
        """Given scales replace those of the study file."""
        first, second = study.cell_named(first), study.cell_named(second)
        if first == second:
            raise InputError(
                f"Name two different cell lines, not {first} twice. The study has {', '.join(study.cells)}."
            )
        for cell in (first, second):
            require_peak_sites(study, cell, "Comparing cell lines")
        task = Differences.between(study, first, second, predicted)
        if not predicted:
            return cls(first, second, {}, task)
        tracks = task.tracks(study)
        factors = dict(study_scales(study, first, second, tracks))
        for name, factor in (scales or {}).items():
            track = spelling_in(tracks, name)
            if track is None:
                raise InputError(f"{name} cannot be scaled: this comparison rests on {' and '.join(tracks)} alone.")
            factors[track] = checked_factor(name, factor)
        in_order = {track: factor if first == task.cells[0] else 1 / factor for track, factor in factors.items()}
        rounded = {track: float(f"{factor:.{_FACTOR_DIGITS}g}") for track, factor in in_order.items() if factor != 1}
        return cls(first, second, factors, replace(task, scales=tuple(sorted(rounded.items()))))

    def tier_landscape(self, study: Study) -> Landscape | PooledLandscape:
        """The one whose motifs decide the tiers of confidence, for both samples alike."""
        return self.task.model(study).landscape(self.task.cells[0])

    def rule(
        self, study: Study, sites: pd.DataFrame, precision: float | None = None, tier: str | None = None
    ) -> CallRule:
        """Which predicted pairs are loops. `sites` are those of the `tier_landscape`."""
        return CallRule.asked(Confidence.of(self.task.model(study).tracks, sites), precision, tier)

    def loops(self, study: Study, result: DifferingLoops, rule: CallRule | None) -> pd.DataFrame:
        """A comparison as the module `status` describes it. Observed loops have no `rule`."""
        pairs, listed_first = result.pairs, self.task.cells[0]
        if rule is None:
            loops = observed_status(pairs, listed_first, study.assembly)
        elif "cell" in pairs:
            loops = predicted_status(scored_in_format_1(pairs, listed_first, study.assembly), rule)
        else:
            loops = predicted_status(pairs, rule)
        return loops if self.first == listed_first else mirrored(loops)

    def having(self, loops: pd.DataFrame) -> pd.Series:
        """The name of the sample that has each loop."""
        return loops["of_a"].map({True: self.first, False: self.second}).astype(str)

    def reasons(self, loops: pd.DataFrame) -> pd.Series:
        """Each reason with the sample that it tells of."""
        lacking = loops["of_a"].map({True: self.second, False: self.first}).astype(str)
        return (loops["reason"] + " in " + lacking).where(loops["reason"] != "", "")

    def _depth_notes(self, study: Study) -> Iterator[str]:
        for track, factor in self.scales.items():
            yield f"{self.second} is taken to have {factor:.3g} times the {track} of {self.first} overall."
        if self.task.scales:
            yield "The model never saw depleted cells, so how many loops an overall change costs is an extrapolation."
        unknown = [track for track in self.task.tracks(study) if track not in self.scales]
        if unknown:
            yield (
                f"Without a spike-in scale, an overall change of {' or '.join(unknown)} cannot be told from sequencing "
                "depth, so most sites are taken to be unchanged."
            )

    def _noise_notes(self, study: Study) -> Iterator[str]:
        cells = (self.first, self.second)
        counts = {site_track(study, self.first) or "the sites": [len(site_replicates(study, cell)) for cell in cells]}
        for track in self.task.model(study).tracks:
            counts.setdefault(track, [len(replicates(study.track(cell, track))) for cell in cells])
        for track, (one, other) in counts.items():
            if max(one, other) > 1:
                yield (
                    f"Noise in {track} is judged from replicates ({one} in {self.first}, {other} in {self.second}), "
                    f"at a false discovery rate of {FALSE_DISCOVERIES:.0%} among sites."
                )
        single = [track for track, files in counts.items() if max(files) == 1]
        if single:
            yield (
                f"There are no replicates of {' or '.join(single)}, so noise cannot be measured: a site counts as "
                f"changed from {LEAST_FOLD}-fold."
            )

    def notes(self, study: Study, result: DifferingLoops) -> Iterator[str]:
        """What a reader of predicted loops must know of how the samples were made comparable."""
        counts = result.sites
        if counts is None:
            return
        yield (
            f"Both are scored on the {counts['all']:,} sites of either, of which {self.first} has "
            f"{counts['seen'][self.first]:,} and {self.second} {counts['seen'][self.second]:,}."
        )
        sources = [site_track(study, cell) or "a peak file" for cell in (self.first, self.second)]
        if sources[0].upper() != sources[1].upper():
            yield f"The sites of {self.first} are from {sources[0]}, but those of {self.second} from {sources[1]}."
        if not counts["measured"]:
            yield "A peak file of the sites has no heights, so no site can count as changed. Give narrowPeak files."
        yield from self._depth_notes(study)
        yield from self._noise_notes(study)


def first_comparisons(study: Study, cells: Iterable[str]) -> Iterator[Differences]:
    """The predicted loops of each cell line against the one that its page opens on."""
    for cell in cells:
        others = others_with_sites(study, cell) if has_peak_sites(study, cell) else []
        if others and Differences.between(study, cell, others[0], predicted=True).has_model(study):
            yield Comparison.of(study, cell, others[0]).task
