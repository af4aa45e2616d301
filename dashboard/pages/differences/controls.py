"""The controls of the page."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from dash import html

from ....core.analyses.differences.scales import study_scales
from ....core.errors import InputError
from ....core.pairs.sites import others_with_sites
from ...blocks import Block, Button, Controls, Field
from ...view import View, link
from ..precision import pick_confidence, precision_slider
from .state import PREDICTED, cells, kinds, scale_parameters


def _scale_fields(view: View) -> Iterator[Field]:
    first, second = cells(view)
    parameters = scale_parameters(view)
    in_study = study_scales(view.study, first, second, parameters)
    for track, parameter in parameters.items():
        hint = f"{in_study[track]:.3g}, from the study file" if track in in_study else "by spike-in, such as 0.1"
        yield Field(f"{track} overall, {second} over {first}", parameter, view.text(parameter), hint)


def _threshold(view: View) -> list[Any]:
    """Earlier addresses name a precision."""
    if view.text("precision"):
        return [precision_slider(view), Button("Call by confidence", link(precision=None))]
    return [pick_confidence(view)]


def controls(view: View) -> Iterator[Block]:
    """The place, the two samples, the kind of loops, and for predicted ones the threshold and the spike-in factors."""
    place = [
        Field("Around a gene or locus", "locus", view.text("locus"), "such as MYC"),
        html.Datalist(id="locus-suggestions"),
    ]
    if view.text("locus"):
        place.append(Button("Everywhere", link(locus=None, loop=None)))
    control = view.pick("Control, or first cell line", "cell", view.study.cells)
    try:
        kind = view.pick("Loops", "loops", kinds(view))
    except InputError:
        yield Controls([*place, control])
        raise
    other = view.pick("Treatment, or second", "other", others_with_sites(view.study, cells(view)[0]))
    # A factor holds for one sample over another.
    samples = [replace(choice, clears=list(scale_parameters(view).values())) for choice in (control, other)]
    yield Controls([*place, *samples, kind])
    if kind.value == PREDICTED:
        yield Controls([*_threshold(view), *_scale_fields(view)])
