"""The way from a selected site or loop to its explanation on the Sequence page."""

from ....core.analyses.sequence.windows import peak_tracks
from ....core.study.inputs.genome import GENOME
from ...blocks import Button
from ...view import View, link


def sequence_buttons(view: View, cell: str, **place: str) -> list[Button]:
    """One button for the `site` or the `loop`, or none where there is no DNA to learn from."""
    if not (GENOME.source(view.study.spec) and peak_tracks(view.study, cell)):
        return []
    address = link("/sequence", cell=cell, **place) + "#explained"
    return [Button("Explain it from the DNA", address, hint="Which bases matter here, by a network")]
