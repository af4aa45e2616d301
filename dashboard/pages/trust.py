"""Can I trust this? The ways in which a balanced score can mislead, each tried on the user's own data."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...core.analyses.balanced.baselines import BASELINES, Baseline
from ...core.analyses.balanced.diagnostics import PLACEMENTS, Unsnapped, random_split_fit, shared_anchors
from ...core.analyses.balanced.fits import Fit
from ...core.pairs.agreement import Agreement
from ...core.pairs.sample import Sample, anchor_strengths, negatives_of
from ...core.pairs.sites import OWN_ANCHORS, Sites, has_peak_sites
from ..blocks import Block, Chart, Controls, More, Table, Text
from ..figures.charts import Marks, dots, lines
from ..figures.theme import BLUE, MODEL_COLOURS, PALE
from ..view import Page, View, link, stored
from ..wording import NEGATIVE_LABELS, PROTOCOL_LABELS, length
from .fit_settings import chosen_negatives, pick_negatives, subject
from .measures import INTERVALS, measure

_CLASSES = {True: "Loops", False: "Undetected pairs"}
# This random split keeps the usual model. The paper's also changes what the model sees, and scores differently.
_SPLITS = {"strict": PROTOCOL_LABELS["strict"], "paper": "Random split, nothing else changed"}


def _subject(view: View) -> str:
    return subject(view, view.cell, "XGBoost", "all tracks")


def controls(view: View) -> Iterator[Block]:
    """The cell line, and the accuracy that is being questioned."""
    yield Controls([view.pick_cell()])
    if not has_peak_sites(view.study, view.cell):
        yield Text(
            f"{view.cell} {OWN_ANCHORS}: its results say how well known anchors can be re-paired, not which sites "
            "loop.",
            "warning",
        )
    fit = view.peek(Fit(view.cell))
    if fit:
        summary = fit.summary
        yield Text(
            f"XGBoost's accuracy in {view.cell} is {summary['accuracy']:.3f} on held-out chromosomes, with all "
            "tracks. These checks ask where that comes from.",
            "lead",
        )


def _distribution(name: str, title: str, label: str, values: pd.Series, labels: pd.Series, caption: str) -> Chart:
    shares = np.linspace(0.005, 0.995, 100)
    table = pd.concat(
        pd.DataFrame(
            {"Class": _CLASSES[kind], label: of_class.quantile(shares).to_numpy(), "Share of pairs at or below": shares}
        )
        for kind, of_class in values.groupby(labels)
    )
    figure = lines(
        table, label, "Share of pairs at or below", Marks("Class", {"Loops": BLUE, "Undetected pairs": PALE})
    )
    figure["data"][0]["line"]["width"] = 5  # so that it shows beneath a curve that coincides with it
    if table[label].min() > 0:
        figure["layout"]["xaxis"] |= {"type": "log", "dtick": "D2", "tickformat": ",~r", "minorloglabels": "complete"}
    return Chart(name, title, figure, table, caption)


def classes(view: View) -> Iterator[Block]:
    """Distance and anchor strength, for loops and undetected pairs."""
    yield Text("Do loops and undetected pairs differ in something trivial?", "heading")
    yield Controls([More([pick_negatives(view)])])
    sample = view.need(Sample(view.cell, chosen_negatives(view)))
    about = subject(view, view.cell, negatives=chosen_negatives(view))
    pairs = sample.pairs
    span = pairs["right"] - pairs["left"]
    medians = span.groupby(pairs["label"]).median()
    caption = (
        f"Median {length(medians[True])} for loops and {length(medians[False])} for undetected pairs. Where the "
        "curves coincide, distance gives nothing away."
    )
    yield _distribution(
        "distance", f"Distance between the anchors: {about}", "Distance (kb)", span / 1000, pairs["label"], caption
    )
    if has_peak_sites(view.study, view.cell):
        weaker = pd.Series(anchor_strengths(pairs, view.basis(sample, Sites(view.cell)).sites).min(axis=1))
        medians = weaker.groupby(pairs["label"]).median()
        caption = (
            f"Median {medians[True]:.3g} for loops and {medians[False]:.3g} for undetected pairs. Any gap lets a "
            "model score by peak height alone."
        )
        yield _distribution(
            "strength",
            f"Strength of the weaker anchor: {about}",
            "Height of the weaker anchor's peak",
            weaker,
            pairs["label"],
            caption,
        )


def harder(view: View) -> Iterator[Block]:
    """Accuracy against each kind of undetected pair."""
    yield Text("Does the model still work against harder undetected pairs?", "heading")
    rows = []
    for kind in negatives_of(view.study, view.cell):
        tasks: dict[str, Fit | Baseline] = {"XGBoost": Fit(view.cell, negatives=kind)}
        if has_peak_sites(view.study, view.cell):
            tasks[BASELINES["strength"]] = Baseline(view.cell, "strength", negatives=kind)
        for model, result in stored(tasks, view.get).items():
            rows.append(
                {"Undetected pairs": NEGATIVE_LABELS[kind], "Model": model, "kind": kind, **measure(result.summary)}
            )
    if rows:
        table = pd.DataFrame(rows)
        marks = Marks(
            "Model", MODEL_COLOURS, lambda row: link("/models", cell=view.cell, negatives=row["kind"], protocol=None)
        )
        caption = (
            "Held-out chromosomes. Re-pairing joins the left anchor of one true loop to the right anchor of "
            f"another. {INTERVALS}"
        )
        yield Chart(
            "negatives",
            f"Accuracy by kind of undetected pair: {subject(view, view.cell, tracks='all tracks')}",
            dots(table, "Undetected pairs", "Accuracy", marks, 0.5),
            table.drop(columns="kind"),
            caption,
            wide=True,
        )


def leaks(view: View) -> Iterator[Block]:
    """What a random split and unsnapped anchors would add."""
    yield Text("Could the model have seen the answers?", "heading")
    shared = shared_anchors(view.study, view.need(Sample(view.cell)).pairs)
    strict, random = view.get(Fit(view.cell)), view.get(random_split_fit(view.cell))
    if not (strict and random):
        return
    table = pd.DataFrame(
        {
            "Split": _SPLITS[name],
            **measure(result.summary),
            "Test pairs that share an anchor with training": shared[name],
        }
        for name, result in (("strict", strict), ("paper", random))
    )
    caption = (
        f"In a random split {shared['paper']:.0%} of the test pairs share an anchor with a training pair; with "
        f"held-out chromosomes {shared['strict']:.0%} do. The random split changes accuracy by "
        f"{random.summary['accuracy'] - strict.summary['accuracy']:+z.3f}. A large gain would mean that the "
        "model memorises places. The page “The paper” gives another accuracy for a random split, because there the "
        "model also sees each of the 1,500 bins by itself."
    )
    title = f"Random split against held-out chromosomes: {_subject(view)}"
    yield Chart("splits", title, dots(table, "Split", "Accuracy"), table, caption)
    unsnapped = {label: Unsnapped(view.cell, placement) for placement, label in PLACEMENTS.items()}
    results = {"Snapped to the sites (used everywhere)": random} | stored(unsnapped, view.get)
    table = pd.DataFrame({"Loops measured from": name, **measure(result.summary)} for name, result in results.items())
    caption = (
        "A diagnostic, never a result. Undetected pairs always sit on peak summits. If loops do not, a model can "
        "tell the two apart by where the peak falls in the window, and scores high for no biological reason. Random "
        "split."
    )
    yield Chart(
        "anchor-offset",
        f"Diagnostic only, what unsnapped anchors would score: {_subject(view)}, random split",
        dots(table, "Loops measured from", "Accuracy"),
        table,
        caption,
    )


def labels(view: View) -> Iterator[Block]:
    """How well the loop lists agree."""
    yield Text("How complete are the loop calls?", "heading")
    pairs = view.need(Agreement(view.cell)).pairs
    if pairs.empty:
        yield Text(
            "This needs a second list: a replicate under `loops` or `pairs`, or another assay's loops under "
            "`independent_loops`."
        )
        return
    table = pairs.set_axis(
        ["List", "Other list", "Loops", "Other's loops", "Overlap", "Jaccard index", "Estimated true loops"], axis=1
    )
    table["Estimated true loops"] = table["Estimated true loops"].round().astype("Int64")
    table["Share that the list has"] = pairs["first"] / pairs["estimated_total"]
    caption = (
        "Only chromosomes that both lists cover count. "
        "Loops match if both anchors lie within 2 kb. Where a list has only part of the true loops, some undetected "
        "pairs are real, and every score here is too low. The estimate suits replicates best: different assays also "
        "see different loops."
    )
    yield Table("agreement", f"Agreement between loop lists, {view.cell}", table, caption)


PAGE = Page("/trust", "Can I trust this?", [controls, classes, harder, leaks, labels], protocol="strict")
