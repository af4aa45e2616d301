"""Which lanes the browser draws, and how. `assets/lanes.js` works the controls that change one item of a list."""

import re
from collections.abc import Iterator
from typing import Any

from dash import dcc, html

from ....core.errors import InputError
from ....core.study.guessing import list_files
from ...blocks import Block, Button, Choice, Controls, Field
from ...components.controls import attributes
from ...figures.locus import TRACK_HEIGHT
from ...view import View, joined, link
from ..lane_looks import HIGHEST, LOWEST, lane_looks
from ..study_data import track_colours
from . import state
from .added_lanes import added_lanes, is_shared
from .highlights import MAX_HIGHLIGHTS

# The files that the menu offers. An upload or an address may name any other.
_LANE_FILES = re.compile(r"(?i)\.(bed|bedpe|\w+peak|interact|loops?|ibed|mango|micc|txt|tsv|csv)(\.gz)?$")


def _labelled(label: str, control: Any, **marks: str) -> html.Label:
    parts = [html.Span(label), html.Div(control, className="field")]
    return html.Label(parts, className="control", **attributes(**marks))


def _look_controls(view: View, lane: str, colour: str, height: int) -> list[Any]:
    looks = lane_looks(view)
    colour, height = looks.colour(lane, colour), looks.height(lane, height)
    picker: dict[str, Any] = {"type": "color"}  # Dash passes it on, though its list of types lacks it
    slider = dcc.Input(id="lane-height", type="range", value=height, min=LOWEST, max=HIGHEST, step=1)
    item = joined([lane])
    controls: list[Any] = [
        _labelled("Colour", dcc.Input(id="lane-colour", value=colour, **picker), data_sets="colours", data_lane=item),
        _labelled("Height", [slider, html.Output(height)], data_sets="heights", data_lane=item),
    ]
    if view.text("colours") or view.text("heights"):
        controls.append(Button("Reset colours and heights", link(colours=None, heights=None)))
    return controls


def _one_lane(view: View, shown: list[str], colours: dict[str, str]) -> list[Any]:
    """The colour, height and place of the chosen track or added lane."""
    defaults = {track: (colours[track], TRACK_HEIGHT) for track in shown}
    defaults |= {lane.file: lane.default_look for lane in added_lanes(view)[0]}
    if not defaults:
        return []
    lane = view.choice("moving", defaults)
    items = [view.pick("Change", "moving", list(defaults)), *_look_controls(view, lane, *defaults[lane])]
    parameter, order = ("tracks", shown) if lane in shown else ("lanes", view.items("lanes"))
    if len(order) > 1:
        place, rest = order.index(lane), [other for other in order if other != lane]
        for label, to in (("Up", max(place - 1, 0)), ("Down", place + 1), ("To the top", 0)):
            items.append(Button(label, link("", **{parameter: [*rest[:to], lane, *rest[to:]]}, moving=lane)))
    return items


def _removers(view: View, parameter: str) -> list[html.Button]:
    """A button for each item of a list, which takes it out."""
    items, buttons = view.items(parameter), []
    for item in items[:MAX_HIGHLIGHTS]:
        address = link("", **{parameter: [other for other in items if other != item] or None})
        marks = attributes(data_go=address, aria_label=f"Remove {item}")
        buttons.append(html.Button(item, className="removes", title=f"Remove {item}", **marks))
    return buttons


def _highlight_controls(view: View) -> list[Any]:
    box = dcc.Input(id="new-highlight", type="text", placeholder="A gene or a region, then Enter", autoComplete="off")
    return [
        _labelled("Highlight", box),
        html.Button("Highlight this view", id="highlight-view"),
        *_removers(view, "highlights"),
    ]


def _file_controls(view: View) -> list[Any]:
    try:
        listed = list_files(view.session.path.parent)
        files = [file for file in listed if _LANE_FILES.search(file) and is_shared(view, file)]
    except InputError:  # too many for a menu
        files = []
    options = [html.Option(file, value=file) for file in files if file not in view.items("lanes")]
    menu = html.Select([html.Option("From the study's folder…", value=""), *options], id="new-lane")
    items: list[Any] = [_labelled("Add a BED or loop file as a lane", menu)]
    if not view.session.read_only:
        items.append(html.Button("Upload a file", **attributes(data_upload="add-lane")))
        items.append(html.Span(id="upload-status", role="status"))
    return [*items, *_removers(view, "lanes")]


def track_controls(view: View) -> Iterator[Block]:
    """Which tracks, files and highlights are drawn, and the order, scale, colour and height of the lanes."""
    tracks, shown, looks = state.all_tracks(view), state.shown_tracks(view), lane_looks(view)
    colours = {track: colour for cell in state.cells(view) for track, colour in track_colours(view, cell).items()}
    marks = {track: looks.colour(track, colour) for track, colour in colours.items()}
    scale = view.pick("Scale", "scale", state.SCALES)
    items = [
        Choice("Tracks (drawn in the order ticked)", "tracks", {track: track for track in tracks}, shown, marks),
        Button("All", link(tracks=tracks)),
        Button("None", link(tracks=[])),
        scale,
    ]
    if scale.value == "fixed":
        items.append(Field("Top of the scale", "top", view.text("top"), "100"))
    for row in (
        items if tracks else [],
        _one_lane(view, shown, colours),
        _highlight_controls(view),
        _file_controls(view),
    ):
        if row:
            yield Controls(row)
