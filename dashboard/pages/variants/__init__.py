"""The Variants page: stored rankings, and what one variant does to a motif, to loops and to genes."""

from ...view import Page
from . import chosen, rankings

PAGE = Page(
    "/variants",
    "Variants",
    [
        rankings.controls,
        rankings.summary,
        rankings.ranked_table,
        chosen.headline,
        chosen.motif,
        chosen.loops_and_genes,
        rankings.stored_list,
    ],
    needs_loops=False,
)
