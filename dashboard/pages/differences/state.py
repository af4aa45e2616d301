"""What the address asks to compare, and the loops that answer it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....core.analyses.differences.comparison import Comparison
from ....core.analyses.differences.status import GAINED, KEPT, LEAST_DROP, LOST, UNCLEAR
from ....core.analyses.differences.tasks import Differences, DifferingLoops
from ....core.analyses.prediction.calls import CallRule
from ....core.errors import InputError
from ....core.genome.locus import Locus, parse_locus
from ....core.pairs.sites import others_with_sites, require_peak_sites
from ....core.study.inputs.annotations import GENES
from ...figures.theme import GREY, PALE, cell_colours
from ...view import View
from ...wording import listed
from ..model_names import model_words
from ..precision import chosen_precision, pick_confidence
from ..study_data import annotated

OBSERVED, PREDICTED = "observed", "predicted"
IN_BOTH = "In both"


def cells(view: View) -> tuple[str, str]:
    """The control, and the sample that is compared with it."""
    cell = view.choice("cell", view.study.cells)
    require_peak_sites(view.study, cell, "Comparing cell lines")
    others = others_with_sites(view.study, cell)
    if not others:
        raise InputError(
            "This page needs a second cell line, such as a treated sample, with a peak file of sites. Add one on the "
            "Data page."
        )
    return cell, view.choice("other", others)


def kinds(view: View) -> dict[str, str]:
    """The kinds of loops that both samples have."""
    mapped = set(cells(view)) <= set(view.study.mapped_cells)
    return {kind: kind.capitalize() for kind in ((OBSERVED, PREDICTED) if mapped else (PREDICTED,))}


def scale_parameters(view: View) -> dict[str, str]:
    """For each track that predicted loops rest on, the parameter that holds its spike-in factor."""
    task = Differences.between(view.study, *cells(view), predicted=True)
    return {track: f"scale-{track}" for track in task.tracks(view.study)} if task.has_model(view.study) else {}


def _comparison(view: View) -> Comparison:
    if view.choice("loops", kinds(view)) == OBSERVED:
        return Comparison.of(view.study, *cells(view), predicted=False)
    typed = {track: view.text(parameter).strip() for track, parameter in scale_parameters(view).items()}
    return Comparison.of(view.study, *cells(view), {track: text for track, text in typed.items() if text})


def _rule(view: View, comparison: Comparison, result: DifferingLoops) -> CallRule | None:
    if not comparison.task.predicted:
        return None
    sites = view.basis(result, comparison.tier_landscape(view.study)).sites
    if view.text("precision"):
        return comparison.rule(view.study, sites, chosen_precision(view))
    return comparison.rule(view.study, sites, tier=str(pick_confidence(view).value))


def loop_names(loops: pd.DataFrame) -> Iterator[str]:
    """As in an address."""
    ends = zip(*(loops[column].tolist() for column in ("chrom", "left", "right")), strict=True)
    return (f"{chrom}:{left + 1}-{right + 1}" for chrom, left, right in ends)


@dataclass(frozen=True)
class Shown:
    """`rule` is None for observed loops."""

    comparison: Comparison
    result: DifferingLoops
    rule: CallRule | None
    locus: Locus | None
    everywhere: pd.DataFrame  # the loops of the whole genome

    @classmethod
    def of(cls, view: View, asking: bool = False) -> "Shown | None":
        """None until it is built. One section is `asking` for that."""
        comparison = _comparison(view)
        result = view.get(comparison.task) if asking else view.peek(comparison.task)
        if not result:
            return None
        typed, rule = view.text("locus"), _rule(view, comparison, result)
        locus = parse_locus(typed, view.study.assembly, annotated(view, GENES)) if typed else None
        return cls(comparison, result, rule, locus, comparison.loops(view.study, result, rule))

    @property
    def kind(self) -> str:
        """Observed or predicted."""
        return PREDICTED if self.rule else OBSERVED

    @property
    def cells(self) -> tuple[str, str]:
        """The control first."""
        return self.comparison.first, self.comparison.second

    @property
    def loops(self) -> pd.DataFrame:
        """Those in view."""
        return self.locus.touched_by(self.everywhere) if self.locus else self.everywhere

    @property
    def differing(self) -> pd.DataFrame:
        """Those in view that are not kept."""
        loops = self.loops
        return loops[loops["status"] != KEPT]

    @property
    def labels(self) -> dict[str, str]:
        """Each status in words. A loop assay misses too much for an observed loop to be called lost."""
        first, second = self.cells
        if self.rule:
            return {LOST: f"Lost in {second}", GAINED: f"Gained in {second}", KEPT: "Kept", UNCLEAR: "Unclear"}
        return {LOST: f"Only in {first}", GAINED: f"Only in {second}", KEPT: IN_BOTH}

    def colours(self, view: View) -> dict[str, str]:
        """For each status. A loop of one sample has that sample's colour."""
        first, second = (cell_colours(view.study.cells)[cell] for cell in self.cells)
        return {LOST: first, GAINED: second, KEPT: PALE, UNCLEAR: GREY}

    def selected(self, view: View) -> pd.DataFrame | None:
        """One row: the clicked loop, or else that with an anchor nearest to the middle, where a typed gene lies."""
        rows = self.differing
        if not self.locus or rows.empty:
            return None
        clicked = np.array([name == view.text("loop") for name in loop_names(rows)])
        if clicked.any():
            return rows.iloc[[clicked.argmax()]]
        middle = (self.locus.start + self.locus.end) // 2
        return rows.iloc[[(rows[["left", "right"]] - middle).abs().min(axis=1).argmin()]]

    def subject(self, view: View) -> str:
        """The end of a title: the samples, the place, and for predicted loops all that decides them."""
        (first, second), where = self.cells, f" in {self.locus}" if self.locus else ""
        if not self.rule:
            return f"{first} and {second}{where}"
        scales = "".join(f", {track} × {factor:.3g}" for track, factor in self.comparison.scales.items())
        model = model_words(self.comparison.task.model(view.study))
        return f"{second} against {first}{where}{scales}, by the {model}, calls {self.rule}"

    def caveat(self, view: View) -> str:
        """For a caption."""
        if not self.rule:
            return (
                "A loop is in both if any loop file of the other line has it, even off its sites. Loop assays miss "
                "many loops, so one that differs on sites about as good may be in both."
            )
        model = self.comparison.task.model(view.study)
        return (
            f"Predictions of one model for both, trained on {listed(list(model.cells))} with "
            f"{listed(list(model.tracks))}. A loop is lost if its score falls below the threshold, at least "
            f"{LEAST_DROP}-fold, and by more than noise. It is unclear if the fall may be noise, or if a peak list is "
            "too short to tell."
        )
