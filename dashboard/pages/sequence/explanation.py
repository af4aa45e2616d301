"""The section on one site or loop: the bases that the network's prediction rests on."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from dash import html

from ....core.analyses.sequence.explain import Explanation, explain_site
from ....core.analyses.sequence.loop_explanation import explain_loop
from ....core.analyses.sequence.network import BindingNet, NetworkScores
from ....core.analyses.sequence.transfer import TransferredLoopNet, cells_with_loop_models
from ....core.analyses.sequence.windows import READ_WIDTH
from ....core.genome.dna import LETTERS
from ....core.genome.locus import Locus
from ....core.learning.deep import require_torch
from ...blocks import Block, Button, Chart, Controls, Field, Interactive, Text
from ...figures.sequence import saliency_over_mutagenesis
from ...view import View, link
from ..pair_tables import pair_link
from . import state

_CLOSE_UP = 61  # bases, which are legible as letters even in one column of a journal
_STRETCHES = {"close": f"The {_CLOSE_UP} bp that matter most", "whole": f"All {READ_WIDTH} bp"}
_MOTIF_LENGTH = 19  # the close-up is centred on the strongest stretch of this length
_BROWSED = 2000  # bp on each side of a site
_SIDES = ("left", "right")
_CAPTION = (
    "Tall letters are the bases that speak for {0}, and hanging ones against. Each cell beneath is the prediction with "
    "that one base changed: blue lowers it, and −1 halves the odds. The download has all {1} bp."
)


def _shown(view: View, why: Explanation) -> slice:
    if view.choice("stretch", _STRETCHES) == "whole":
        return slice(0, len(why.bases))
    strength = np.convolve(np.abs(why.mutagenesis).sum(axis=1), np.ones(_MOTIF_LENGTH), "same")
    first = int(np.clip(strength.argmax() - _CLOSE_UP // 2, 0, len(why.bases) - _CLOSE_UP))
    return slice(first, first + _CLOSE_UP)


def _numbers(chrom: str, why: Explanation) -> pd.DataFrame:
    columns = {
        "Chromosome": chrom,
        "Position": why.start + 1 + np.arange(len(why.bases)),
        "Base": np.array(list(LETTERS))[why.bases],
        "Saliency": why.own_saliency.sum(axis=1),
    }
    changes = zip(LETTERS, why.mutagenesis.T, strict=False)
    return pd.DataFrame(columns | {f"Change in log2 odds with {base}": column for base, column in changes})


def _chart(view: View, name: str, title: str, chrom: str, why: Explanation, predicted: str) -> Chart:
    shown, axis_title = _shown(view, why), f"Position on {chrom}, plus strand ({view.study.assembly.name})"
    figure = saliency_over_mutagenesis(
        axis_title, why.start + shown.start + 1, why.own_saliency[shown], why.mutagenesis[shown], "Change in log2 odds"
    )
    caption = _CAPTION.format(predicted, READ_WIDTH)
    return Chart(name, title, figure, _numbers(chrom, why), caption, wide=True, settings=state.settings(view))


def _worst_change(chrom: str, why: Explanation) -> str:
    place, base = np.unravel_index(why.mutagenesis.argmin(), why.mutagenesis.shape)
    return (
        f"{chrom}:{why.start + place + 1:,} {LETTERS[why.bases[place]]}>{LETTERS[base]}, which lowers the odds "
        f"{2 ** -why.mutagenesis[place, base]:,.1f}-fold"
    )


def _strong_site(result: NetworkScores, track: str) -> tuple[str, int]:
    result.output(track)  # says so if the network lacks the track
    scores = result.scores
    best = scores[(scores["target"] == track) & scores["label"]].nlargest(1, "score").iloc[0]
    return best["chrom"], int(best["position"])


def _bound(view: View, chrom: str, position: int) -> Explanation:
    result, track = view.need(BindingNet(state.cell(view))), state.track(view)
    return view.session.cache.remember(
        lambda: explain_site(view.study, result, track, chrom, position), "site", result.path, track, chrom, position
    )


def _site(view: View) -> Iterator[Block]:
    cell, track = state.cell(view), state.track_words(view)
    if view.text("site"):
        chrom, (position,) = state.positions(view, "site", 1)
        opening = ""
    else:
        chrom, position = _strong_site(view.need(BindingNet(cell)), state.track(view))
        opening = ", the peak that the network is surest of"
    why, place = _bound(view, chrom, position), f"{chrom}:{position + 1:,}"
    around = Locus(chrom, position - _BROWSED, position + _BROWSED).fitted(view.study.assembly)
    yield Text(
        f"At {place}{opening}, {track} binding in {cell} scores {why.prediction:.2f} on a scale of 0 to 1. "
        f"The most damaging change of one base is {_worst_change(chrom, why)}.",
        "finding",
        ("Open it in the Browser.", link("/browser", cell=cell, locus=str(around), site=f"{chrom}:{position + 1}")),
    )
    title = f"Saliency and mutagenesis of {track} binding at {place} in {cell}"
    yield _chart(view, "site", title, chrom, why, "binding")


def _loop(view: View) -> Iterator[Block]:
    study, cell = view.study, state.cell(view)
    chrom, summits = state.positions(view, "loop", 2)
    left, right = sorted(summits)
    result = view.need(TransferredLoopNet(cell)) if cell in cells_with_loop_models(study) else None
    place = f"{chrom}:{left + 1:,}-{right + 1:,}"
    if result and not result.skipped:
        key = "loop", result.path, chrom, left, right
        anchors = view.session.cache.remember(lambda: explain_loop(study, result, chrom, left, right), *key)
        predicted = "a loop"
        words = (
            f"From the DNA of its anchors, the fine-tuned network of {cell} gives the loop {place} a score of "
            f"{anchors[0].prediction:.2f}"
        )
    else:
        anchors = [_bound(view, chrom, summit) for summit in (left, right)]
        predicted = f"{state.track_words(view)} binding"
        words = (
            f"{cell} has no network of loops. That of {predicted} gives the anchors of {place} the scores "
            f"{anchors[0].prediction:.2f} and {anchors[1].prediction:.2f}"
        )
    weakest = min(anchors, key=lambda why: why.mutagenesis.min())
    address = pair_link({"Chromosome": chrom, "Left anchor": left + 1, "Right anchor": right + 1}, cell=cell)
    yield Text(
        f"{words}, on a scale of 0 to 1. The most damaging change of one base is {_worst_change(chrom, weakest)}.",
        "finding",
        ("Open it in the Browser.", address),
    )
    for side, why in zip(_SIDES, anchors, strict=True):
        title = f"Saliency and mutagenesis of {predicted}: {side} anchor of {place} in {cell}"
        yield _chart(view, f"{side}-anchor", title, chrom, why, predicted)


def explanation(view: View) -> Iterator[Block]:
    """The loop or the site that the address names, or else a strong site."""
    cell = state.cell(view)
    yield Interactive(html.Div(id="explained"))
    yield Text("Which bases matter at one site or loop?", "heading")
    require_torch()
    stretch = view.pick("Show", "stretch", _STRETCHES)
    if view.text("loop"):
        yield Controls([stretch, Button("Show a site instead", link(loop=None))])
        yield from _loop(view)
    else:
        yield Controls([Field("A summit", "site", view.text("site"), "chr20:328,545"), stretch])
        yield from _site(view)
    yield Text(
        "These are predictions, by a network that never saw this DNA. For another site or loop, click it",
        link=("in the Browser.", link("/browser", cell=cell)),
    )
