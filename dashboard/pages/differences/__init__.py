"""Which loops differ between a control and a treatment, or two cell lines, and why."""

from ...view import Page
from .anchors import anchors
from .controls import controls
from .summary import summary
from .tables import gene_table, loop_table

PAGE = Page(
    "/differences",
    "Differences",
    [controls, summary, loop_table, anchors, gene_table],
    needs_loops=False,
    protocol="strict",
)
