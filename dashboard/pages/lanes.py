"""The lanes of a locus figure that are read from files: genes, motifs and signal."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ...core.errors import InputError
from ...core.genome.arrays import Array
from ...core.genome.locus import Locus
from ...core.study.inputs.annotations import GENES
from ..blocks import Text
from ..figures.locus import TRACK_HEIGHT, LocusFigure
from ..view import View
from ..wording import counted
from .lane_looks import Looks
from .sequence_lanes import draw_motifs
from .study_data import annotated, overlapping, track_colours

_MAX_ARCS = 600  # of each kind
_PIXELS = 1000


def drawable(pairs: pd.DataFrame, name: str) -> tuple[pd.DataFrame, str]:
    """Of too many arcs, those spread evenly over the view. The name then says so, as it goes into exports."""
    if len(pairs) <= _MAX_ARCS:
        return pairs, name
    return pairs.iloc[np.arange(_MAX_ARCS) * len(pairs) // _MAX_ARCS], f"{name}, {_MAX_ARCS} of {len(pairs):,}"


def pixel_edges(locus: Locus) -> Array:
    """The edges of the steps in which a lane is drawn."""
    return np.linspace(locus.start, locus.end, min(_PIXELS, locus.width) + 1)


def annotated_figure(view: View, locus: Locus, cells: Sequence[str] = ()) -> LocusFigure:
    """A locus figure that has its genes, and the motifs of these cell lines or else of all."""
    figure, genes = LocusFigure(locus, view.study.assembly, view.study.settings.max_span), annotated(view, GENES)
    if genes is not None:
        figure.genes(overlapping(genes, locus), [view.text("locus"), view.text("gene"), *view.items("highlights")])
    draw_motifs(view, figure, cells or view.study.cells)
    return figure


class Signals:
    """Tracks of several cell lines over a locus. One track has one scale in all, so that they can be compared."""

    def __init__(self, view: View, locus: Locus, cells: Sequence[str], tracks: Sequence[str]) -> None:
        self._view, self._chrom = view, locus.chrom
        self._edges = pixel_edges(locus)
        self._outlines: dict[tuple[str, str], Array] = {}
        self.problems: list[str] = []
        for cell in cells:
            for track in dict.fromkeys(view.study.track_named(cell, name) for name in tracks):
                if track:
                    self._read(cell, track)

    def _read(self, cell: str, track: str) -> None:
        view = self._view
        digests = [view.get(file) for file in view.study.track(cell, track).files]  # notes each one that is missing
        try:
            if all(digests):
                signal = view.study.signal(cell, track, view.need)
                self._outlines[cell, track] = signal.outline(self._chrom, self._edges)
        except InputError as error:
            self.problems.append(str(error))

    def draw(
        self, figure: LocusFigure, cell: str, scale: str = "auto", top: float | None = None, looks: Looks | None = None
    ) -> None:
        """Adds a cell line's lanes. `top` fixes the top of every scale."""
        colours, looks = track_colours(self._view, cell), looks or Looks()
        for (drawn_cell, track), heights in self._outlines.items():
            if drawn_cell == cell:
                alike = [
                    other
                    for (_, name), other in self._outlines.items()
                    if name.lower() == track.lower() or scale == "shared"
                ]
                limits = float(np.min(alike, initial=0)), top or float(np.max(alike, initial=0))
                colour, height = looks.colour(track, colours[track]), looks.height(track, TRACK_HEIGHT)
                figure.signal(track, colour, self._edges, heights, limits, scale == "log", height)

    def tables(self) -> list[pd.DataFrame]:
        """The drawn heights, a table for each lane."""
        edges = self._edges.astype(int)
        bounds = {"Chromosome": self._chrom, "Start": edges[:-1] + 1, "End": edges[1:]}
        return [
            pd.DataFrame({"Cell line": cell, "Track": track, **bounds, "Highest signal": heights})
            for (cell, track), heights in self._outlines.items()
        ]

    def warnings(self) -> Iterator[Text]:
        """What could not be drawn, and why."""
        if self.problems:
            first, *more = self.problems
            yield Text(f"{first} {counted(len(more), 'more track')} cannot be drawn." if more else first, "warning")
