"""The sections on one variant: its effect on the motif, the loops lost and gained, and the genes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from dash import html

from ....core.analyses.variants.binding import AlleleEffect
from ....core.analyses.variants.consequences import Status
from ....core.analyses.variants.genes import (
    NEIGHBOURHOOD,
    NOTABLE_CHANGE,
    VISIBLE_CHANGE,
    affected_genes,
)
from ....core.analyses.variants.network_scores import NETWORK_CHANGE
from ....core.analyses.variants.one_variant import changed_pairs, edits_of, motif_effect
from ....core.features.motifs import MotifMatrix, matrix_of
from ....core.genome.dna import LETTERS
from ....core.genome.locus import Locus
from ....core.genome.loop_genes import with_genes
from ....core.genome.promoters import PROMOTER_REACH
from ....core.io.variants import Unusable
from ....core.study.inputs.annotations import GENES
from ....core.study.inputs.genome import GENOME, genome_of
from ...blocks import Block, Chart, Interactive, Table, Text
from ...figures.logo import allele_logo
from ...figures.theme import GOLD
from ...settings import CELL_LINE
from ...view import View, link
from ...wording import counted, length, listed
from ..browser.arcs import draw_changed
from ..lanes import annotated_figure
from ..model_names import OWN_MODEL, model_words
from ..pair_tables import pair_link, pair_table
from ..study_data import annotated, overlapping
from . import state
from .state import Chosen
from .words import MEANINGS, variant_words

_LEAST_MARGIN = 50_000  # on each side of what the figure must show


def _subject(view: View, chosen: Chosen) -> str:
    """The variant and the cell line for a title, with what must be said wherever its results show."""
    marks = ["illustration"] if chosen.is_illustration else []
    if chosen.row.status == Status.WORST_CASE:
        marks.append("worst case")
    return f"{variant_words(chosen.row)} in {state.cell(view)}" + (f" ({', '.join(marks)})" if marks else "")


def _settings(view: View, chosen: Chosen) -> dict[str, str]:
    named = {CELL_LINE: state.cell(view), "Variant": variant_words(chosen.row)}
    if chosen.is_illustration:
        named["Source"] = "illustration"
    if chosen.row.status == Status.WORST_CASE:
        named["Status"] = chosen.row.status
    return named


def _pairs(view: View, variant: Any) -> pd.DataFrame:
    edits = edits_of(variant)
    if not edits:
        return pd.DataFrame({"change": []})
    return state.remembered(view, lambda: changed_pairs(state.what_if(view), edits), "changed pairs", edits)


def _locus(view: View, variant: Any, pairs: pd.DataFrame) -> Locus:
    start, end = variant.start, variant.end
    if len(pairs):
        start, end = min(start, pairs["left"].min()), max(end, pairs["right"].max())
    margin = max((end - start) // 20, _LEAST_MARGIN)
    return Locus(variant.chrom, int(start - margin), int(end + margin)).fitted(view.study.assembly)


def _in_browser(view: View, variant: Any) -> dict[str, Any]:
    """The browser's parameters that make this variant's edits."""
    return {"cell": state.cell(view), "scores": OWN_MODEL, "edits": [str(edit) for edit in edits_of(variant)] or None}


def _outcome(variant: Any, pairs: pd.DataFrame) -> str:
    """What follows the variant's name in a sentence."""
    if not variant.edit:
        return f"has the status “{variant.status}”. {MEANINGS[variant.status]}"
    effects = []
    if not np.isnan(variant.binding_change):
        effects.append(f"bring its site's binding to {2**variant.binding_change:.0%} of the reference's")
    for verb, count in (("weaken", (pairs["change"] < 0).sum()), ("strengthen", (pairs["change"] > 0).sum())):
        if count:
            effects.append(f"{verb} {counted(count, 'loop')}")
    if pairs.empty:
        effects.append(f"change no loop's score by {VISIBLE_CHANGE} or more")
    genes = f" Genes affected: {variant.genes}." if variant.genes else ""
    if variant.status == Status.WORST_CASE:
        return f"would in the worst case {listed(effects)}. {MEANINGS[variant.status]}{genes}"
    return f"is predicted to {listed(effects)}.{genes}"


def headline(view: View) -> Iterator[Block]:
    """One sentence on the variant, with the way into the browser. It also offers to build what the others lack."""
    shown = state.ranking(view)
    if not shown or shown.standing(view.study) == "current":
        for task in state.needed(view):
            view.get(task)
    chosen = state.chosen(view)
    variant, pairs = chosen.row, _pairs(view, chosen.row)
    words = f"In {state.cell(view)}, {variant_words(variant)} {_outcome(variant, pairs)}"
    browser = None
    if variant.status not in list(Unusable):
        address = link("/browser", locus=str(_locus(view, variant, pairs)), **_in_browser(view, variant))
        browser = ("Open it in the Browser.", address)
    if shown:
        yield Interactive(html.Div(id="chosen"))
        yield Text(f"A closer look at {variant_words(variant)}", "heading")
    if chosen.is_illustration:
        what = "the most damaging change of one base" if variant.ref else "a change"
        words = f"An illustration, not a known variant: {what} at a strong loop's anchor. {words}"
    yield Text(words, "finding" if shown else "lead", browser)
    network_change = getattr(variant, NETWORK_CHANGE, np.nan)
    if not np.isnan(network_change):
        yield Text(f"By the binding network, it multiplies the odds of binding by {2**network_change:.2g}.")
    if variant.status == Status.WORST_CASE and not GENOME.task(view.study.spec):
        words = "With a genome, LoopScope works out what a variant does to the motif instead."
        yield Text(words, link=("Add one on the Data page.", "/data"))


def _logo_numbers(matrix: MotifMatrix, effect: AlleleEffect) -> pd.DataFrame:
    letters = np.array(list(LETTERS))
    alleles = {"Reference base": letters[effect.ref_bases], "Variant base": letters[effect.alt_bases]}
    chances = {f"Chance of {base}": column for base, column in zip(LETTERS, matrix.probabilities.T, strict=False)}
    return pd.DataFrame({"Position in the motif": np.arange(len(matrix)) + 1, **alleles, **chances})


def motif(view: View) -> Iterator[Block]:
    """The motif's logo over both alleles."""
    chosen, study = state.chosen(view), view.study
    genome = genome_of(study) if chosen.row.status in (Status.MODELLED, Status.SAME_MOTIF) else None
    if genome is None:
        return
    matrix = matrix_of(study)
    effect = motif_effect(chosen.row, view.need(state.prediction(view).landscape).sites, genome, matrix)
    if effect:
        caption = (
            "Tall letters are the bases that the protein needs most. Beneath them are both alleles at the site's best "
            "match, with a band where they differ. More bits mean a better match."
        )
        title, numbers = f"Motif change by {_subject(view, chosen)}", _logo_numbers(matrix, effect)
        yield Chart(
            "motif", title, allele_logo(matrix, effect), numbers, caption, True, settings=_settings(view, chosen)
        )


def _affected(view: View, chosen: Chosen, pairs: pd.DataFrame, genes: pd.DataFrame) -> pd.DataFrame:
    return affected_genes(pairs, genes, view.study.assembly, [edits_of(chosen.row)])


def _genes(view: View, chosen: Chosen, pairs: pd.DataFrame, settings: dict[str, str]) -> Block:
    known = annotated(view, GENES)
    if known is None:
        return Text("To see which genes this may affect, the study needs genes.", link=("Add them.", "/data"))
    genes = _affected(view, chosen, pairs, known)
    if genes.empty:
        return Text(f"No gene's contacts or insulation change by {NOTABLE_CHANGE} or more.")
    columns = {
        "Gene": genes["name"],
        "Effect": genes["effect"],
        "Contacts lost": genes["contacts_lost"],
        "Contacts gained": genes["contacts_gained"],
        "Insulation change": genes["insulation_change"],
        "Gene start": genes["position"] + 1,
    }
    caption = (
        f"Sums of loop scores. Contacts are loops within {length(PROMOTER_REACH)} of a gene's start. Insulation is "
        f"the other loops that enclose it or end within {length(NEIGHBOURHOOD)} of it. Expression need not change."
    )
    shared = {"locus": str(_locus(view, chosen.row, pairs)), **_in_browser(view, chosen.row)}
    return Table(
        "genes",
        f"Genes affected by {_subject(view, chosen)}",
        pd.DataFrame(columns),
        caption,
        link=lambda row: link("/browser", highlights=[row["Gene"]], **shared),
        long=True,
        settings=settings,
    )


def _arcs(view: View, chosen: Chosen, pairs: pd.DataFrame, table: Table) -> Chart:
    variant, locus = chosen.row, _locus(view, chosen.row, pairs)
    figure, genes = annotated_figure(view, locus, [state.cell(view)]), annotated(view, GENES)
    if genes is not None:
        figure.genes(overlapping(genes, locus), _affected(view, chosen, pairs, genes)["name"].tolist())
    figure.note(f"Predicted for {_subject(view, chosen)}")
    links = [table.link(row) for row in table.data.to_dict("records")] if table.link else []
    hover = [f"Score {before:.2f} → {after:.2f}" for before, after in pairs[["before", "after"]].to_numpy()]
    draw_changed(figure, pairs.assign(link=links, hover=hover), state.prediction(view).model)
    figure.highlight(variant.start, variant.end, GOLD)
    caption = "The band marks the variant, and affected genes are in bold. Click an arc to open it in the Browser."
    title = f"Loops lost and gained by {_subject(view, chosen)}"
    drawn = figure.finish(wheel_zooms=False)
    drawn["layout"]["xaxis"]["fixedrange"] = True  # the Browser is the place to pan
    return Chart("arcs", title, drawn, table.data, caption, True, for_width=figure.for_width, settings=table.settings)


def loops_and_genes(view: View) -> Iterator[Block]:
    """The genes, and the loops that change as arcs and as a table."""
    chosen = state.chosen(view)
    pairs = _pairs(view, chosen.row)
    if pairs.empty:
        return
    settings = _settings(view, chosen) | {"Model": model_words(state.prediction(view).model)}
    named = with_genes(pairs, annotated(view, GENES), view.study.assembly)
    in_browser = _in_browser(view, chosen.row)
    loops = Table(
        "loops",
        f"Loops changed by {_subject(view, chosen)}",
        pair_table(named, Before=pairs["before"], After=pairs["after"], Change=pairs["change"]),
        f"Scores of the {settings['Model']}, for the pairs that change by at least {VISIBLE_CHANGE}.",
        link=lambda row: pair_link(row, **in_browser),
        long=True,
        settings=settings,
    )
    yield _arcs(view, chosen, pairs, loops)
    yield _genes(view, chosen, pairs, settings)
    yield loops
