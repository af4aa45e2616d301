"""The table of the loops in view, or of all loops."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....core.genome.arrays import Array
from ....core.genome.loop_genes import with_genes
from ....core.study.inputs.annotations import GENES
from ...blocks import Block, Controls, Table
from ...view import View
from ..pair_tables import observed_words, pair_link, pair_table
from ..study_data import annotated
from . import state

_EXTENTS = {"view": "In view", "all": "Whole genome"}


def _loops(view: View, scored: state.Scored, rows: Array, genes: pd.DataFrame | None) -> pd.DataFrame:
    kept = scored.pairs["label"].to_numpy()[rows]
    if scored.scores is not None:
        kept = kept | (scored.scores[rows] >= state.threshold(view, scored))
    pairs = with_genes(scored.with_scores(rows[kept]), genes, view.study.assembly)
    columns = {} if scored.scores is None else {"Score": pairs["score"]}
    if scored.confidence:
        columns["Confidence"] = scored.confidence.tier_of(pairs["score"].to_numpy()).astype(str)
    if scored.pairs["assayed"].any():
        columns["Observed"] = observed_words(pairs)
    return pair_table(pairs, **columns)


def loop_table(view: View) -> Iterator[Block]:
    """The cell line's observed loops, and those predicted at the figure's threshold."""
    cell = state.cells(view)[0]
    scored = state.scored(view, cell)
    has_loops = cell in view.study.mapped_cells
    if not scored or (scored.scores is None and not has_loops):
        return
    extent = view.pick("Loops to list", "listed", _EXTENTS)
    yield Controls([extent])
    genes, threshold = annotated(view, GENES), state.threshold(view, scored)
    if extent.value == "view":
        locus = state.locus(view)
        table, where = _loops(view, scored, scored.touching(locus), genes), f"in {locus}"
    else:
        gene_task, every_row = GENES.task(view.study.spec), np.arange(len(scored.pairs))
        gene_source = view.need(gene_task).path if gene_task and genes is not None else None
        key = "loop table", scored.source, gene_source, threshold
        table = view.session.cache.remember(lambda: _loops(view, scored, every_row, genes), *key)
        where = "over the genome"
    predicted = f"score at least {threshold:.3f} by the {scored.model}"
    if not has_loops:
        title = f"Predicted loops of {cell} {where}: {len(table):,} {predicted}"
    elif scored.scores is None:
        title = f"Loops of {cell} {where}: {len(table):,} are observed"
    else:
        title = f"Loops of {cell} {where}: {len(table):,} are observed or {predicted}"
    caption = "Positions are 1-based. Sort by a header, filter beneath it, and click a row to go there."
    yield Table("loops", title, table, caption, link=lambda row: pair_link(row, ""), long=True)
