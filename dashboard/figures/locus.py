"""The genome browser's figure. Lanes share one pair of axes, in pixels downward, which keeps redrawing quick."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...core.analyses.map_window import MapWindow
from ...core.genome.arrays import Array
from ...core.genome.assembly import Assembly
from ...core.genome.dna import LETTERS, UNKNOWN
from ...core.genome.locus import Locus
from ..blocks import Figure
from ..wording import length
from .contact_map import NO_VALUE, MapScale, map_scale, map_trace
from .gene_rows import packed_genes
from .lettering import TEXT_SIZE
from .locus_frame import Frame, KeyEntry, Label
from .logo import BASE_COLOURS, logo_traces, one_hot
from .theme import BLUE, GOLD, GREY, INK, PALE, RED, figure, packed, plain

# Lengths are in pixels.
ARC_HEIGHT, TRACK_HEIGHT, REGIONS_HEIGHT = 60, 22, 30
_SCREEN_WIDTH = 940  # about what a small laptop leaves for the figure; on a wider screen it only spreads out
_HEADING_HEIGHT, _CONTACTS_HEIGHT, _SITES_HEIGHT, _MOTIFS_HEIGHT = 22, 150, 16, 24
_BASES_HEIGHT, _LETTER_HEIGHT, _NARROWEST_LETTER = 18, 10, 4.5
_HEADROOM = 4  # between the tallest arc or peak and the next lane
_GENE_ROW_HEIGHT, _GENE_PADDING, _GENE_TO_NAME = 23, 8, 10
_SCREEN_GENE_ROWS, _EXPORT_GENE_ROWS = 3, 5
_NARROWEST_BOX, _NARROWEST_HIGHLIGHT = 1, 3  # so that they stay visible
_HAIRLINE, _KEY_WEIGHT = 0.6, 2
_MAP_MARK_SIZE, _MAP_MARK_WEIGHT = 10, 1
_MAX_MARKERS = 1500  # more would merge into a band, and slow a pan
_ARC_POINTS = 41  # odd, so that one is the apex
# An arc's weight by the lowest score of its class. The classes are fixed, so that figures can be compared.
_SCORE_WEIGHTS = {0.0: 0.6, 0.25: 1.0, 0.5: 1.7, 0.75: 2.6}
_MOTIF_LOOKS = {"+": ("triangle-right", RED, 7), "-": ("triangle-left", BLUE, 17)}  # the last is the depth in the lane
_MOTIF_SIZE = 7  # where scores are not in bits
_MOTIF_BITS, _MOTIF_SIZES = (10, 15), (4, 7, 10)  # the bounds between three classes, and the size of each
_MOTIF_KEY = "Motifs by size: under {0}, {0}–{1} and over {1} bits".format(*_MOTIF_BITS)
_WIDEST_WITH_MOTIF_SPANS = 1000  # bp; in a wider view an arrowhead covers its motif


def _short(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 10 else f"{value:.2g}"


def _segments(*columns: Array) -> Array:
    """Rows of points as one line with gaps."""
    return np.column_stack([*columns, np.full(len(columns[0]), np.nan)]).ravel()


def _signed_log(heights: Array) -> Array:
    return np.asarray(np.sign(heights) * np.log1p(np.abs(heights)))


def _line(x: Array, y: Array, colour: str, width: float, **options: Any) -> dict[str, Any]:
    line = {"color": colour, "width": width, "simplify": False}
    trace = {"type": "scatter", "mode": "lines", "x": packed(x + 0.5, "f8"), "y": packed(y), "line": line}
    return trace | {"hoverinfo": "skip", "showlegend": False} | options


def _markers(
    x: Array, y: Array, marker: dict[str, Any], hover: Sequence[str] = (), links: Any = None, **options: Any
) -> dict[str, Any]:
    trace = {"type": "scatter", "mode": "markers", "x": packed(x + 0.5, "f8"), "y": packed(y), "marker": marker}
    hovering = {"hovertext": list(hover), "hoverinfo": "text"} if len(hover) else {"hoverinfo": "skip"}
    return trace | hovering | {"showlegend": False, "meta": {"links": links} if links else {}} | options


class LocusFigure:
    """Built lane by lane from the top, and then laid out for the screen or for an export.

    Positions are 0-based, and drawn 1-based. The genes, whose rows depend on the width, lie above y = 0.
    """

    def __init__(self, locus: Locus, assembly: Assembly, max_span: int) -> None:
        self.locus, self._assembly, self._max_span = locus, assembly, max_span
        self._depth = 0.0
        self._traces: list[dict[str, Any]] = []
        self._maps: list[tuple[MapWindow, MapScale, float]] = []  # each with its baseline
        self._labels: list[Label] = []
        self._areas: dict[str, list[tuple[Array, Array]]] = defaultdict(list)
        self._baselines: list[float] = []
        self._highlights: list[tuple[float, float, str]] = []
        self._genes: pd.DataFrame | None = None
        self._asked_genes: Sequence[str] = ()
        self._notes: list[str] = []
        self._key: dict[str, KeyEntry] = {}
        self._lowest_score: float | None = None
        self._motif_key: list[KeyEntry] = []
        self._bases: tuple[Array, float] | None = None  # with the middle of their lane

    def lane(self, label: str, height: float, note: str = "", limits: str = "") -> float:
        """Adds a lane and returns its top."""
        top, self._depth = self._depth, self._depth + height
        self._labels.append(Label(label, top, height, note, limits))
        return top

    def arc_lane(self, label: str, note: str = "", height: float = ARC_HEIGHT) -> float:
        """Adds a lane for arcs and returns the baseline that they stand on."""
        base = self.lane(label, height, note) + height
        self._baselines.append(base)
        return base

    def heading(self, sample: str) -> None:
        """Adds a sample's name over the lanes that follow, and to the title."""
        self._labels.append(Label(sample, self._depth, _HEADING_HEIGHT, bold=True))
        self._depth += _HEADING_HEIGHT

    def note(self, text: str) -> None:
        """Adds a line beneath the title, such as which model predicted the arcs."""
        if text not in self._notes:
            self._notes.append(text)

    def arcs(
        self,
        pairs: pd.DataFrame,
        base: float,
        name: str,
        colour: str,
        width: float = 1.3,
        height: float = ARC_HEIGHT,
    ) -> None:
        """Pairs with left, right, `link` and `hover`. Of an arc that leaves the view, the part inside is drawn."""
        if pairs.empty:
            return
        left, right = (pairs[end].to_numpy(float)[:, None] + 0.5 for end in ("left", "right"))
        middle, radius = (left + right) / 2, np.maximum(right - left, 1) / 2
        first, last = (
            np.arccos(np.clip((middle - edge) / radius, -1, 1)) for edge in (self.locus.start, self.locus.end)
        )
        angle = first + (last - first) * np.linspace(0, 1, _ARC_POINTS)
        rise = (height - _HEADROOM) * np.sqrt(2 * radius / min(self.locus.width, self._max_span)).clip(max=1)
        x, y = middle - radius * np.cos(angle), base - rise * np.sin(angle)
        if name:
            self._key.setdefault(name, KeyEntry(name, colour, _KEY_WEIGHT))
        links, apex = pairs["link"].tolist(), _ARC_POINTS // 2
        meta = {"links": links, "points": _ARC_POINTS + 1}
        unseen = {"color": colour, "size": 3, "opacity": 0}
        self._traces += [
            _line(_segments(x), _segments(y), colour, width, name=name, hoverinfo="none", meta=meta),
            _markers(x[:, apex], y[:, apex], unseen, pairs["hover"].tolist(), links),
        ]

    def scored_arcs(self, pairs: pd.DataFrame, base: float, name: str, colour: str) -> None:
        """As `arcs`, each as heavy as its `score` is high."""
        lowest_scores, weights = list(_SCORE_WEIGHTS), list(_SCORE_WEIGHTS.values())
        for place, alike in pairs.groupby(np.digitize(pairs["score"], lowest_scores[1:])):
            self.arcs(alike, base, name, colour, weights[place])
            if self._lowest_score is None or lowest_scores[place] < self._lowest_score:
                self._lowest_score = lowest_scores[place]

    def signal(
        self,
        name: str,
        colour: str,
        edges: Array,
        heights: Array,
        limits: tuple[float, float],
        log: bool,
        height: float = TRACK_HEIGHT,
    ) -> None:
        """Adds a track as filled steps: `heights` between `edges`, cut off at `limits`."""
        lowest, highest = limits
        top = self.lane(name, height, limits=f"{_short(lowest)}–{_short(highest)}")
        if log:
            self.note("Tracks are on a log scale.")
        scale = _signed_log if log else np.asarray
        low, high = scale(np.array(limits, dtype=float))
        level = (scale(np.r_[0, heights.clip(*limits), 0]) - low) / ((high - low) or 1)
        y = top + height - 1 - (height - _HEADROOM) * level
        steps = np.flatnonzero(np.diff(y) != 0)
        corners = np.r_[y[0], np.column_stack([y[steps], y[steps + 1]]).ravel(), y[0], np.nan]
        self._areas[colour].append((np.r_[edges[0], np.repeat(edges[steps], 2), edges[-1], np.nan], corners))

    def regions(self, name: str, note: str, colour: str, edges: Array, covered: Array, height: float) -> None:
        """Adds a lane of boxes, over the stretches between `edges` that are `covered`."""
        top = self.lane(name, height, note)
        changes = edges[np.flatnonzero(np.diff(np.r_[False, covered, False]))]
        starts, ends = changes[::2], changes[1::2]
        if len(starts):
            upper, lower = np.full(len(starts), top + height / 3), np.full(len(starts), top + height * 2 / 3)
            corners = _segments(starts, ends, ends, starts, starts), _segments(upper, upper, lower, lower, upper)
            self._areas[colour].append(corners)

    def contacts(self, window: MapWindow, contrast: float) -> float:
        """Adds a contact map with its colour bar, and returns the baseline that its diagonal lies on."""
        scale, note = map_scale(window, contrast), f"{length(window.resolution)} bins, up to {length(window.reach)}"
        name = "Observed / expected" if window.over_expected else "Contacts"
        self._labels.append(Label(name, self._depth, _CONTACTS_HEIGHT, note, bar=scale.bar))
        base = self._depth + _CONTACTS_HEIGHT
        self._depth = base + _HEADROOM
        self._maps.append((window, scale, base))
        if np.isnan(window.values).any():
            words = "No contacts to compare" if window.over_expected else "Too few contacts to balance"
            self._key.setdefault(words, KeyEntry(words, NO_VALUE, _LETTER_HEIGHT))
        return base

    def map_marks(self, pairs: pd.DataFrame, base: float, reach: int, symbol: str) -> None:
        """Outlines the place of each pair, with left, right, `link` and `hover`, on a contact map."""
        left, right = (pairs[end].to_numpy(float) + 0.5 for end in ("left", "right"))
        y = base - _CONTACTS_HEIGHT * (right - left) / reach
        marker = {"symbol": symbol, "size": _MAP_MARK_SIZE, "color": INK, "line": {"width": _MAP_MARK_WEIGHT}}
        self._traces.append(_markers((left + right) / 2, y, marker, pairs["hover"].tolist(), pairs["link"].tolist()))

    def sites(self, sites: pd.DataFrame) -> None:
        """Sites with position, `hover` and `link`."""
        y = self.lane("Sites", _SITES_HEIGHT) + _SITES_HEIGHT / 2
        if len(sites) > _MAX_MARKERS:
            self._too_many(len(sites), "sites", y)
        elif len(sites):
            x, marker = sites["position"].to_numpy() + 0.5, {"symbol": "diamond-tall", "size": 6, "color": GREY}
            hover, links = sites["hover"].tolist(), sites["link"].tolist()
            self._traces.append(_markers(x, np.full(len(sites), y), marker, hover, links, uid=f"sites{int(y)}"))

    def motifs(self, motifs: pd.DataFrame, name: str) -> None:
        """Motifs with a `hover`, as arrowheads. Those of a scan's table have scores in bits, which set their size."""
        top = self.lane(name, _MOTIFS_HEIGHT)
        if len(motifs) > _MAX_MARKERS:
            self._too_many(len(motifs), "motifs", top + _MOTIFS_HEIGHT / 2)
            return
        sizes = np.full(len(motifs), _MOTIF_SIZE)
        if "scanned" in motifs and len(motifs):
            sizes = np.array(_MOTIF_SIZES)[np.digitize(motifs["score"], _MOTIF_BITS)]
            self._motif_key = [KeyEntry(_MOTIF_KEY)]
            if not motifs["scanned"].all():
                self._motif_key.append(KeyEntry("From the motif file where there is no sequence"))
        for (strand, size), alike in motifs.groupby([motifs["strand"].to_numpy(), sizes]):
            symbol, colour, depth = _MOTIF_LOOKS[strand]
            start, end, y = alike["start"].to_numpy(), alike["end"].to_numpy(), np.full(len(alike), top + depth)
            x, marker = (start + end) / 2, {"symbol": symbol, "size": size, "color": colour}
            if self.locus.width <= _WIDEST_WITH_MOTIF_SPANS:
                tail, x = (start, end - 1) if strand == "+" else (end, start + 1)  # the head covers the last base
                self._traces.append(_line(_segments(tail, x), _segments(y, y), colour, size / 4))
            self._traces.append(_markers(x, y, marker, alike["hover"].tolist(), uid=f"motifs{symbol}{size}"))

    def bases(self, bases: Array) -> None:
        """Adds the locus's base codes: as letters where they have room, and otherwise as coloured bars."""
        top = self.lane("Bases (+)", _BASES_HEIGHT)
        if (bases == UNKNOWN).all():
            self._remark("The genome has no sequence here", top + _BASES_HEIGHT / 2)
        else:
            self._bases = bases, top + _BASES_HEIGHT / 2

    def _base_lane(self, pixels: float) -> tuple[list[dict[str, Any]], list[KeyEntry]]:
        if self._bases is None:
            return [], []
        bases, middle = self._bases
        if pixels / len(bases) >= _NARROWEST_LETTER:
            left, baseline = self.locus.start + 0.5, middle + _LETTER_HEIGHT / 2
            return logo_traces(one_hot(bases), left, baseline, -_LETTER_HEIGHT), []
        bars, key = [], []
        for base, colour in enumerate(BASE_COLOURS):
            starts = self.locus.start + np.flatnonzero(bases == base)
            y = np.full(len(starts), middle)
            bars.append(_line(_segments(starts, starts + 1), _segments(y, y), colour, _LETTER_HEIGHT))
            key.append(KeyEntry(LETTERS[base], colour, _LETTER_HEIGHT))
        return bars, key

    def _too_many(self, count: int, things: str, y: float) -> None:
        self._remark(f"{count:,} {things}: zoom in to see them", y)

    def _remark(self, text: str, y: float) -> None:
        middle, font = (self.locus.start + self.locus.end) / 2, {"size": TEXT_SIZE, "color": GREY}
        self._traces.append(_markers(np.array([middle]), np.array([y]), {}, mode="text", text=[text], textfont=font))

    def genes(self, genes: pd.DataFrame, asked: Sequence[str] = ()) -> None:
        """Puts genes above all other lanes. Those that were `asked` for are named first, and in bold."""
        self._genes, self._asked_genes = genes, asked

    def highlight(self, start: float, end: float, colour: str = GOLD) -> None:
        """A band through all lanes, at least a few pixels wide."""
        if start < self.locus.end and end > self.locus.start:
            self._highlights.append((start, end, colour))

    def _gene_lane(self, pixels: float, on_screen: bool) -> tuple[list[Label], list[dict[str, Any]]]:
        """On screen it keeps its height whatever it holds, so that the lanes beneath it stay put in a pan."""
        if self._genes is None:
            return [], []
        most_rows = _SCREEN_GENE_ROWS if on_screen else _EXPORT_GENE_ROWS
        genes = packed_genes(self._genes, self._asked_genes, self.locus, pixels, most_rows)
        start, end, named = (genes[column].to_numpy() for column in ("start", "end", "named"))
        rows = most_rows if on_screen else int(genes["row"].to_numpy()[named].max(initial=0)) + 1
        height = rows * _GENE_ROW_HEIGHT + _GENE_PADDING
        if on_screen or not named.all():
            height += _GENE_PADDING
        label = Label("Genes", -height, height, "" if named.all() else f"{named.sum():,} of {len(genes):,} named")
        if genes.empty:
            return [label], []
        y = _GENE_PADDING - height + genes["row"].to_numpy() * _GENE_ROW_HEIGHT
        # A gene without a name or without exons is drawn as one box.
        exon_counts = np.where(named, genes["exon_starts"].map(len).to_numpy(), 0)
        whole = exon_counts == 0
        box_starts = np.concatenate([start[whole], *genes["exon_starts"][~whole]])
        box_ends = np.concatenate([end[whole], *genes["exon_ends"][~whole]])
        box_ends = np.maximum(box_ends, box_starts + _NARROWEST_BOX * self.locus.width / pixels)
        box_y = np.r_[y[whole], np.repeat(y, exon_counts)]
        texts = genes.loc[named, ["text", "asked"]].to_numpy()
        names = [f"<b>{plain(text)}</b>" if asked else plain(text) for text, asked in texts]
        centres, font = genes["centre"].to_numpy()[named], {"size": TEXT_SIZE, "style": "italic"}
        return [label], [
            _line(_segments(start, end), _segments(y, y), GREY, 1),
            _line(_segments(box_starts, box_ends), _segments(box_y, box_y), GREY, 6),
            _markers(centres, y[named] + _GENE_TO_NAME, {}, mode="text", text=names, textfont=font, uid="genes"),
        ]

    def _bands(self, pixels: float) -> list[dict[str, Any]]:
        bands = []
        for start, end, colour in self._highlights:
            pad = max(_NARROWEST_HIGHLIGHT * self.locus.width / pixels - (end - start), 0) / 2
            x0, x1 = max(start - pad, self.locus.start) + 0.5, min(end + pad, self.locus.end) + 0.5
            band = {"type": "rect", "x0": x0, "x1": x1, "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
            bands.append(band | {"fillcolor": colour, "opacity": 0.22, "line": {"width": 0}})
        return bands

    def _score_key(self) -> list[KeyEntry]:
        if self._lowest_score is None:
            return []
        classes = zip(_SCORE_WEIGHTS.items(), [*list(_SCORE_WEIGHTS)[1:], 1], strict=True)
        return [KeyEntry("Score")] + [
            KeyEntry(f"{lowest:g}–{highest:g}", GREY, weight)
            for (lowest, weight), highest in classes
            if lowest >= self._lowest_score
        ]

    def _title(self) -> str:
        samples = " and ".join(label.text for label in self._labels if label.bold)
        place = f"{self.locus} ({self._assembly.name})"
        return f"{samples}, {place}" if samples else place

    def _laid_out(self, width: int, on_screen: bool) -> Figure:
        # The widest that the genes' label can get; its note depends on the room that the labels leave.
        frame = Frame(width, [*self._labels, Label("Genes", 0, ARC_HEIGHT, "0,000 of")], stretched=on_screen)
        gene_labels, gene_traces = self._gene_lane(frame.lane_width, on_screen)
        base_traces, base_key = self._base_lane(frame.lane_width)
        key = [list(self._key.values()), self._score_key(), self._motif_key, base_key]
        layout = frame.layout(self.locus, [*gene_labels, *self._labels], self._title(), self._notes, key)
        across = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
        baselines = [across | {"y0": y, "y1": y, "line": {"color": PALE, "width": 1}} for y in self._baselines]
        layout["shapes"] = [*self._bands(frame.lane_width), *baselines, *layout["shapes"]]
        areas = []
        for colour, outlines in self._areas.items():
            x, y = (np.concatenate(pieces) for pieces in zip(*outlines, strict=True))
            areas.append(_line(x, y, colour, _HAIRLINE, fill="toself", fillcolor=colour, uid=f"signal{colour[1:]}"))
        meta = {"chrom": self.locus.chrom, "length": self._assembly.sizes[self.locus.chrom]}
        layout["showlegend"] = False  # the frame's key takes far less room, and can show the weights
        maps = [
            map_trace(window, scale, self.locus, base, _CONTACTS_HEIGHT, on_screen)
            for window, scale, base in self._maps
        ]
        traces = [*maps, *gene_traces, *base_traces, *self._traces, *areas]
        return figure(traces, dragmode="pan", hoverdistance=14, meta=meta, **layout)

    def for_width(self, width: int) -> Figure:
        """The figure for an export that is so many pixels wide."""
        return self._laid_out(width, on_screen=False)

    def finish(self, wheel_zooms: bool = True) -> Figure:
        """The figure for the screen."""
        drawn = self._laid_out(_SCREEN_WIDTH, on_screen=True)
        return drawn | {"config": {"scrollZoom": wheel_zooms, "doubleClick": False}}
