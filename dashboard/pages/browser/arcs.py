"""Pairs as arcs that can be clicked."""

import pandas as pd

from ....core.analyses.prediction.tasks import LoopModel
from ....core.analyses.variants.genes import VISIBLE_CHANGE
from ....core.genome.locus import Locus
from ...figures.locus import LocusFigure
from ...figures.theme import GREEN, RED
from ...view import link
from ...wording import length
from ..model_names import model_words


def with_links(pairs: pd.DataFrame, cell: str, stacked: list[str], locus: Locus, hover: pd.Series) -> pd.DataFrame:
    """Adds each pair's `link` and `hover`."""
    # Clicking an arc of the lower cell line brings that line to the top, where its details are.
    base = link(cell=cell, stack=next((other for other in stacked if other != cell), None))
    ends = list(zip(pairs["left"].tolist(), pairs["right"].tolist(), strict=True))
    return pairs.assign(
        link=[f"{base}&loop={locus.chrom}:{left + 1}-{right + 1}" for left, right in ends],
        hover=[f"{length(right - left)}{text}" for (left, right), text in zip(ends, hover, strict=True)],
    )


def draw_changed(figure: LocusFigure, changes: pd.DataFrame, model: LoopModel) -> None:
    """Adds a lane of the pairs whose `change` is a gain, and one of the others. They need a `link` and a `hover`."""
    stronger = changes["change"] > 0
    for changed, way, colour in ((changes[stronger], "stronger", GREEN), (changes[~stronger], "weaker", RED)):
        base = figure.arc_lane(f"What if: {way}", "predicted")
        for width, rows in changed.groupby((1 + changed["change"].abs() * 5).round()):
            figure.arcs(rows, base, f"Predicted {way}", colour, width)
    figure.note(f"Changes of at least {VISIBLE_CHANGE} by the {model_words(model)}; thicker arcs change more")
