"""The genome browser."""

from typing import Any

from dash import Dash, Input, Output, html

from ....core.genome.locus import suggest_genes
from ....core.study.inputs.annotations import GENES
from ...session import Session
from ...view import Page, View
from ..study_data import annotated
from .contact_map import map_controls
from .controls import navigation
from .drawing import tracks
from .loop import loop_detail, loop_scores
from .loop_table import loop_table
from .read_pairs import pairs_under
from .track_controls import track_controls
from .what_if import changed_loops, edit_controls

PAGE = Page(
    "/browser",
    "Browser",
    [
        navigation,
        edit_controls,
        map_controls,
        tracks,
        changed_loops,
        track_controls,
        loop_scores,
        pairs_under,
        loop_detail,
        loop_table,
    ],
    needs_loops=False,
    protocol="strict",
)


def register(app: Dash, session: Session) -> None:
    """Adds the suggestions of gene names."""

    @app.callback(Output("locus-suggestions", "children"), Input("field-locus", "value"), prevent_initial_call=True)
    def suggest(typed: str | None) -> list[Any]:
        genes = annotated(View(session, {}), GENES) if typed and ":" not in typed else None
        return [] if genes is None else [html.Option(value=name) for name in suggest_genes(genes, typed or "")]
