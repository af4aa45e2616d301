"""The loops that differ, and the genes that they touch."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from ....core.analyses.differences.genes import gene_changes
from ....core.analyses.differences.status import GAINED, KEPT, LOST, UNCLEAR
from ....core.genome.loop_genes import with_genes
from ....core.study.inputs.annotations import GENES
from ...blocks import Block, Table
from ...view import View, link
from ..pair_tables import pair_link, pair_table
from ..study_data import annotated
from .state import Shown
from .summary import WHY

# What fits on a small screen; the other columns need scrolling.
_IN_FRONT = (
    "Chromosome",
    "Left anchor",
    "Right anchor",
    "Status",
    "Only in",
    "Genes (left)",
    "Genes (right)",
    "Reason",
    WHY,
)


def _loop_columns(shown: Shown, rows: pd.DataFrame) -> dict[str, pd.Series]:
    if not shown.rule:
        return {"Only in": shown.comparison.having(rows), WHY: rows["reason"]}
    first, second = shown.cells
    return {
        "Status": rows["status"],
        "Reason": shown.comparison.reasons(rows),
        f"Score in {first}": rows["score_a"],
        f"Score in {second}": rows["score_b"],
        "Change": rows["change"],
    }


def loop_table(view: View) -> Iterator[Block]:
    """The loops that are not kept, the clearest changes first."""
    shown = Shown.of(view)
    if not shown or shown.differing.empty:
        return
    rows = shown.differing
    if shown.rule:
        order = pd.DataFrame({"unclear": rows["status"] == UNCLEAR, "size": -rows["change"].abs()})
        rows = rows.loc[order.sort_values(["unclear", "size"]).index]
    data = pair_table(with_genes(rows, annotated(view, GENES), view.study.assembly), **_loop_columns(shown, rows))
    in_front = [column for column in _IN_FRONT if column in data]
    data = data[[*in_front, *data.columns.drop(in_front)]]

    def address(row: Mapping[str, Any]) -> str:
        if shown.locus:
            return link(loop=f"{row['Chromosome']}:{row['Left anchor']}-{row['Right anchor']}") + "#anchors"
        return pair_link(row, "")

    start = "Predicted loops that differ:" if shown.rule else "Observed loops in only one of"
    caption = "Click a row for its anchors. Positions are 1-based. A gene is at an anchor if it starts within 5 kb."
    yield Table("differing", f"{start} {shown.subject(view)}", data, caption, link=address, long=True)


def _gene_headings(shown: Shown) -> dict[str, str]:
    words = {LOST: "Lost", GAINED: "Gained", KEPT: "Kept", UNCLEAR: "Unclear"} if shown.rule else shown.labels
    around = {f"{status}_around": f"{words[status]}, around it" for status in (LOST, GAINED)}
    change = {"change": "Change in score"} if shown.rule else {}
    return {"gene": "Gene"} | words | around | change | {"chrom": "Chromosome", "tss": "Start"}


def gene_table(view: View) -> Iterator[Block]:
    """A row for each gene that starts at or inside a loop that is not kept."""
    shown = Shown.of(view)
    genes = annotated(view, GENES) if shown else None
    if not shown or genes is None:
        return
    table = gene_changes(shown.everywhere, genes, view.study.assembly)
    table = table[table[[LOST, GAINED, UNCLEAR, f"{LOST}_around", f"{GAINED}_around"]].any(axis=1)]
    if shown.locus:
        locus = shown.locus
        table = table[(table["chrom"] == locus.chrom) & table["tss"].between(locus.start, locus.end, "left")]
    if table.empty:
        return
    headings = _gene_headings(shown)
    data = table.assign(tss=table["tss"] + 1)[list(headings)].rename(columns=headings).reset_index(drop=True)
    caption = (
        "Numbers of loops with an anchor within 5 kb of the gene's start, and of loops around it, which enclose its "
        "start. Click a row to see the gene. A changed loop need not change a gene's expression."
    )

    def address(row: Mapping[str, Any]) -> str:
        return link(locus=row["Gene"], loop=None) + "#locus"

    title = f"Genes at {shown.kind} loops that differ: {shown.subject(view)}"
    yield Table("genes", title, data, caption, link=address, long=True)
