"""Which lanes the browser draws, and how."""

from collections.abc import Iterator

from ...blocks import Block, Button, Choice, Controls, Field
from ...view import View, link
from ..study_data import track_colours
from . import state


def track_controls(view: View) -> Iterator[Block]:
    """Which tracks are drawn, in which order and on which scale."""
    tracks, shown = state.all_tracks(view), state.shown_tracks(view)
    colours = {track: colour for cell in state.cells(view) for track, colour in track_colours(view, cell).items()}
    scale = view.pick("Scale", "scale", state.SCALES)
    items = [
        Choice("Tracks (drawn in the order ticked)", "tracks", {track: track for track in tracks}, shown, colours),
        Button("All", link(tracks=tracks)),
        Button("None", link(tracks=[])),
        scale,
    ]
    if scale.value == "fixed":
        items.append(Field("Top of the scale", "top", view.text("top"), "100"))
    if len(shown) > 1:
        moved = view.choice("moving", shown)
        place, rest = shown.index(moved), [track for track in shown if track != moved]
        items.append(view.pick("Move", "moving", shown))
        for label, to in (("Up", max(place - 1, 0)), ("Down", place + 1), ("To the top", 0)):
            items.append(Button(label, link(tracks=[*rest[:to], moved, *rest[to:]], moving=moved)))
    yield Controls(items)
