"""BED and loop files of the served folder as lanes, as `lanes=uploads/enhancers.bed`."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from ....core.engine.store import stamp
from ....core.errors import InputError
from ....core.genome.arrays import Array
from ....core.genome.assembly import Assembly
from ....core.genome.locus import Locus
from ....core.io.loops import read_called_loops
from ....core.io.peaks import read_regions
from ....core.study.guessing import guess_role
from ....core.study.schema import LoopFile
from ...figures.locus import ARC_HEIGHT, REGIONS_HEIGHT, LocusFigure
from ...figures.theme import PINK
from ...uploads import UPLOADS
from ...view import View, link
from ...wording import length
from ..lane_looks import Looks
from ..lanes import drawable, pixel_edges
from ..pair_tables import pair_table

MAX_LANES = 12
MAX_BYTES = 50_000_000  # a file is read while the page waits


@dataclass(frozen=True)
class _Content:
    """What a file holds. A failure is kept too, or each pan would read a bad file again."""

    are_loops: bool = False
    spans: dict[str, Array] = field(default_factory=dict)  # by chromosome, rows of start and end or of two anchors
    losses: str = ""
    problem: str = ""


def _read(path: Path, assembly: Assembly) -> _Content:
    try:
        are_loops = guess_role(path) == "loops"
        if are_loops:
            loops, report = read_called_loops(path, assembly, LoopFile(file=path.name))
            rows = loops.assign(
                start=(loops["start1"] + loops["end1"]) // 2, end=(loops["start2"] + loops["end2"]) // 2
            )
        else:
            rows, report = read_regions(path, assembly)
            rows = rows.assign(end=np.maximum(rows["end"], rows["start"] + 1))  # an insertion has no width
    except InputError as error:
        return _Content(problem=str(error))
    # The middles of two overlapping anchors may be in either order.
    spans = {chrom: np.sort(own[["start", "end"]].to_numpy()) for chrom, own in rows.groupby("chrom", observed=True)}
    return _Content(are_loops, spans, str(report) if report.dropped else "")


def is_shared(view: View, file: str) -> bool:
    """Visitors who cannot edit the study see its own files and the uploads, not whatever else lies in its folder."""
    return not view.session.read_only or file in view.study.sources or Path(file).parent == Path(UPLOADS)


def _served(view: View, file: str) -> Path:
    absent = InputError(f"The served folder has no file {file[:200]!r}. Copy or upload it there.")
    try:
        path = view.session.inside(view.session.path.parent / file)
        is_hidden = any(part.startswith(".") for part in path.resolve().relative_to(view.session.root).parts)
        is_file = path.is_file()
    except (OSError, RuntimeError, ValueError) as error:  # a place outside, an overlong name, a looping link
        raise absent from error
    if is_hidden or not is_file or not is_shared(view, file):
        raise absent
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is above a lane's {MAX_BYTES // 10**6} MB. Add it as a track on the Data page.")
    return path


@dataclass(frozen=True)
class AddedLane:
    """A file that has been read."""

    file: str  # as the address has it
    content: _Content

    @property
    def name(self) -> str:
        """The file's name without its suffixes. Spaces let a long one wrap."""
        return Path(self.file.removesuffix(".gz")).stem.replace("_", " ")

    @property
    def folder(self) -> str:
        """It stands beneath the name, which alone may not tell peaks/K562/CTCF.bed from the shown sample's."""
        name = Path(self.file).parent.name
        return "" if name == UPLOADS else name

    @property
    def default_look(self) -> tuple[str, int]:
        """Its colour and height."""
        return PINK, ARC_HEIGHT if self.content.are_loops else REGIONS_HEIGHT

    def _within(self, locus: Locus) -> tuple[Array, Array]:
        starts, ends = self.content.spans.get(locus.chrom, np.empty((0, 2), int)).T
        last_bases = ends if self.content.are_loops else ends - 1
        inside = (starts < locus.end) & (last_bases >= locus.start)
        return starts[inside], ends[inside]

    def draw(self, figure: LocusFigure, looks: Looks) -> None:
        """Adds the lane."""
        colour, height = self.default_look
        colour, height = looks.colour(self.file, colour), looks.height(self.file, height)
        starts, ends = self._within(figure.locus)
        if self.content.are_loops:
            pairs, words = drawable(pd.DataFrame({"left": starts, "right": ends}), self.name)
            if len(pairs) < len(starts):
                figure.note(f"{words} loops are drawn.")
            pairs = pairs.assign(link="", hover=[length(span) for span in (pairs["right"] - pairs["left"]).tolist()])
            figure.arcs(pairs, figure.arc_lane(self.name, self.folder, height), "", colour, height=height)
        else:
            edges = pixel_edges(figure.locus)
            begun = np.searchsorted(np.sort(starts), edges[1:], "left")
            over = np.searchsorted(np.sort(ends), edges[:-1], "right")
            figure.regions(self.name, self.folder, colour, edges, begun > over, height)

    def table(self, locus: Locus) -> pd.DataFrame:
        """Its rows in the locus, counted from 1."""
        starts, ends = self._within(locus)
        if self.content.are_loops:
            return pair_table(pd.DataFrame({"chrom": locus.chrom, "left": starts, "right": ends}), Track=self.file)
        return pd.DataFrame({"Track": self.file, "Chromosome": locus.chrom, "Start": starts + 1, "End": ends})


def _lane(view: View, file: str) -> AddedLane:
    path = Path(file) if view.session.any_file else _served(view, file)
    assembly = view.study.assembly
    content = view.session.cache.remember(lambda: _read(path, assembly), "lane", path, stamp(path), assembly.sizes)
    if content.problem:
        raise InputError(content.problem)
    return AddedLane(file, content)


def added_lanes(view: View) -> tuple[list[AddedLane], list[str]]:
    """The lanes that can be drawn, and what is wrong with the others or was dropped from them."""
    files, lanes, problems = view.items("lanes"), [], []
    if len(files) > MAX_LANES:
        problems.append(f"Only the first {MAX_LANES} added lanes are drawn.")
    for file in files[:MAX_LANES]:
        try:
            lanes.append(_lane(view, file))
        except InputError as error:
            problems.append(str(error))
    return lanes, problems + [lane.content.losses for lane in lanes if lane.content.losses]


def add_lane(view: View, file: str) -> str:
    """The address that also shows an uploaded file."""
    return link(lanes=[*view.items("lanes"), str(file)])
