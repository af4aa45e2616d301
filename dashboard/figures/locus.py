"""The genome browser's figure. Lanes share one pair of axes, in pixels downward, which keeps redrawing quick."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...core.genome.arrays import Array
from ...core.genome.assembly import Assembly
from ...core.genome.locus import Locus
from ..blocks import Figure
from .theme import BLUE, CLEAR, GOLD, GREY, PEAKED, RED, axis, figure, packed, plain

# Heights are in pixels.
ARC_HEIGHT = 72
_HEADING_HEIGHT, _CONTACTS_HEIGHT, _SITES_HEIGHT, _MOTIFS_HEIGHT = 20, 150, 14, 22
_HEADROOM = 4  # between the tallest arc or peak and the next lane
_TRACK_HEIGHT = 24
_GENE_ROWS, _GENE_ROW_HEIGHT = 3, 24
_LETTER_SHARE = 7.2 / 720  # of the view that a letter takes in a two-column export
_NARROWING = 2.5  # how much more of the view a label takes in a one-column export
_MAX_MARKERS = 1500  # more would merge into a band, and slow a pan
_ARC_POINTS = 25  # odd, so that one is the apex
# The narrowest exon and highlight are the view's width over these, so that they stay visible.
_EXONS_PER_VIEW, _HIGHLIGHTS_PER_VIEW = 1000, 350


def _short(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.2g}"


def _segments(*columns: Array) -> Array:
    """Rows of points as one line with gaps."""
    return np.column_stack([*columns, np.full(len(columns[0]), np.nan)]).ravel()


def _rows(lows: Array, highs: Array, count: int) -> Array:
    """For each interval in turn the first row in which it overlaps nothing, or `count`."""
    taken: list[list[tuple[float, float]]] = [[] for _ in range(count)]
    rows = np.full(len(lows), count)
    for place, (low, high) in enumerate(zip(lows.tolist(), highs.tolist(), strict=True)):
        for row, spans in enumerate(taken):
            if all(high < start or end < low for start, end in spans):
                rows[place] = row
                spans.append((low, high))
                break
    return rows


def _signed_log(heights: Array) -> Array:
    return np.asarray(np.sign(heights) * np.log1p(np.abs(heights)))


def _gene_label(name: str, strand: str) -> str:
    if strand == "-":
        return f"← {name}"
    if strand == "+":
        return f"{name} →"
    return name


def _fit_one_column(centre: Array, half_width: Array, row: Array, view: Locus) -> Array:
    """Which gene labels still have room in a one-column export."""
    low, high = centre - _NARROWING * half_width, centre + _NARROWING * half_width
    apart = row * 4 * view.width  # lays the rows end to end, too far apart for their labels to meet
    overlap_nothing = _rows(low + apart, high + apart, 1) == 0
    return np.asarray(overlap_nothing & (low >= view.start) & (high <= view.end))


class LocusFigure:
    """Built lane by lane from the top; `finish` gives the figure. Positions are 0-based, and drawn 1-based."""

    def __init__(self, locus: Locus, assembly: Assembly, max_span: int) -> None:
        self.locus, self._assembly, self._max_span = locus, assembly, max_span
        self._depth = 0.0
        self._traces: list[dict[str, Any]] = []
        self._labels: dict[float, str] = {}
        self._shapes: list[dict[str, Any]] = []
        self._areas: dict[str, list[tuple[Array, Array]]] = defaultdict(list)

    def lane(self, label: str, height: float, note: str = "") -> float:
        """Adds a lane and returns its top."""
        top, self._depth = self._depth, self._depth + height
        text = plain(label)
        if note:
            text += f' <span style="font-size:10px;fill:{GREY}">{note}</span>'
        self._labels[top + height / 2] = text
        return top

    def heading(self, text: str) -> None:
        """Adds a bold label over the lanes that follow."""
        self._depth += _HEADING_HEIGHT
        self._labels[self._depth - 8] = f"<b>{plain(text)}</b>"

    def _line(self, x: Array, y: Array, colour: str, width: float, **options: Any) -> None:
        line = {"color": colour, "width": width, "simplify": False}
        trace = {"type": "scatter", "mode": "lines", "x": packed(x + 0.5, "f8"), "y": packed(y), "line": line}
        self._traces.append(trace | {"hoverinfo": "skip", "showlegend": False} | options)

    def arcs(self, pairs: pd.DataFrame, base: float, upward: bool, name: str, colour: str, width: float = 1.3) -> None:
        """Pairs with left, right, `link` and `hover`. Of an arc that leaves the view, the part inside is drawn."""
        if pairs.empty:
            return
        left, right = (pairs[end].to_numpy(float)[:, None] + 0.5 for end in ("left", "right"))
        middle, radius = (left + right) / 2, (right - left) / 2
        first, last = (
            np.arccos(np.clip((middle - edge) / radius, -1, 1)) for edge in (self.locus.start, self.locus.end)
        )
        angle = first + (last - first) * np.linspace(0, 1, _ARC_POINTS)
        rise = (ARC_HEIGHT - _HEADROOM) * np.sqrt(2 * radius / min(self.locus.width, self._max_span)).clip(max=1)
        direction = -1 if upward else 1
        x, y = middle - radius * np.cos(angle), base + direction * rise * np.sin(angle)
        shown = not any(trace.get("name") == name for trace in self._traces)
        meta = {"links": pairs["link"].tolist(), "points": _ARC_POINTS + 1}
        self._line(
            _segments(x),
            _segments(y),
            colour,
            width,
            name=name,
            legendgroup=name,
            showlegend=shown,
            hoverinfo="none",
            meta=meta,
        )
        apex = _ARC_POINTS // 2
        self._markers(
            x[:, apex], y[:, apex], {"color": colour, "size": 3, "opacity": 0}, pairs["hover"].tolist(), meta["links"]
        )

    def _markers(
        self, x: Array, y: Array, marker: dict[str, Any], hover: Sequence[str] = (), links: Any = None, **options: Any
    ) -> None:
        trace = {
            "type": "scatter",
            "mode": "markers",
            "x": packed(x + 0.5, "f8"),
            "y": packed(y),
            "marker": marker,
            "showlegend": False,
        }
        hovering = {"hovertext": list(hover), "hoverinfo": "text"} if len(hover) else {"hoverinfo": "skip"}
        self._traces.append(trace | hovering | {"meta": {"links": links} if links else {}} | options)

    def signal(
        self, name: str, colour: str, edges: Array, heights: Array, limits: tuple[float, float], log: bool
    ) -> None:
        """Adds a track as filled steps: `heights` between `edges`, cut off at `limits`."""
        lowest, highest = limits
        note = f"{_short(lowest)}–{_short(highest)}"
        if log:
            note += " log"
        top = self.lane(name, _TRACK_HEIGHT, note)
        scale = _signed_log if log else np.asarray
        low, high = scale(np.array(limits, dtype=float))
        level = (scale(np.r_[0, heights.clip(*limits), 0]) - low) / ((high - low) or 1)
        y = top + _TRACK_HEIGHT - 1 - (_TRACK_HEIGHT - _HEADROOM) * level
        steps = np.flatnonzero(np.diff(y) != 0)
        corners = np.r_[y[0], np.column_stack([y[steps], y[steps + 1]]).ravel(), y[0], np.nan]
        self._areas[colour].append((np.r_[edges[0], np.repeat(edges[steps], 2), edges[-1], np.nan], corners))

    def contacts(self, square: Array, start: int, size: int) -> None:
        """The upper triangle, turned by 45 degrees."""
        count, height = len(square), _CONTACTS_HEIGHT
        top = self.lane("Contacts", height, f"{size / 1000:,g} kb bins")
        if not count:
            return
        depth = min(count, max(count // 2, 4))
        away, along = np.meshgrid(np.arange(2 * depth) / 2 + 0.25, np.arange(4 * count) / 4 + 0.125, indexing="ij")
        i, j = np.floor(along - away / 2).astype(int), np.floor(along + away / 2).astype(int)
        z = np.where((i >= 0) & (j < count), square[i.clip(0), j.clip(max=count - 1)], 0)
        self._traces.append(
            {
                "type": "heatmap",
                "z": packed(z),
                "x0": start + size / 8,
                "dx": size / 4,
                "y0": top + height - height / depth / 4,
                "dy": -height / depth / 2,
                "colorscale": PEAKED,
                "showscale": False,
                "hoverinfo": "skip",
                "zmin": 0,
            }
        )

    def sites(self, sites: pd.DataFrame) -> None:
        """Sites with position, `hover` and `link`."""
        crowded = len(sites) > _MAX_MARKERS
        y = self.lane("Sites", _SITES_HEIGHT, "zoom in" if crowded else "") + _SITES_HEIGHT / 2
        if len(sites) and not crowded:
            marker = {"symbol": "diamond-tall", "size": 7, "color": GREY}
            self._markers(
                sites["position"].to_numpy() + 0.5,
                np.full(len(sites), y),
                marker,
                sites["hover"].tolist(),
                sites["link"].tolist(),
                uid=f"sites{int(y)}",
            )

    def motifs(self, motifs: pd.DataFrame) -> None:
        """Motifs with start, end and strand, as arrowheads."""
        crowded = len(motifs) > _MAX_MARKERS
        top = self.lane("CTCF motifs", _MOTIFS_HEIGHT, "zoom in" if crowded else "")
        if crowded:
            return
        for strand, symbol, colour, y in (
            ("+", "triangle-right", RED, top + 7),
            ("-", "triangle-left", BLUE, top + 15),
        ):
            on_strand = motifs[motifs["strand"] == strand]
            if len(on_strand):
                middles = (on_strand["start"] + on_strand["end"]).to_numpy() / 2
                self._markers(
                    middles,
                    np.full(len(on_strand), y),
                    {"symbol": symbol, "size": 8, "color": colour},
                    uid=f"motifs{symbol}",
                )

    def genes(self, genes: pd.DataFrame, favourite: str = "") -> None:
        """Longer genes get their place first. One that finds no room for its label is drawn unlabelled beneath."""
        view, letter = self.locus, _LETTER_SHARE * self.locus.width
        minus_length = (genes["start"] - genes["end"]).to_numpy()
        not_favourite = (genes["name"].str.upper() != favourite.upper()).to_numpy()
        genes = genes.iloc[np.lexsort((minus_length, not_favourite))]
        start, end = genes["start"].to_numpy().clip(view.start), genes["end"].to_numpy().clip(max=view.end)
        texts = [_gene_label(name, strand) for name, strand in zip(genes["name"], genes["strand"], strict=True)]
        half = np.minimum(np.array([len(text) + 1 for text in texts]) * letter / 2, view.width / 2)
        centre = ((start + end) / 2).clip(view.start + half, view.end - half)
        row = _rows(np.minimum(start, centre - half), np.maximum(end, centre + half), _GENE_ROWS)
        labelled = row < _GENE_ROWS
        y = self.lane("Genes", _GENE_ROWS * _GENE_ROW_HEIGHT + 14) + 7 + row * _GENE_ROW_HEIGHT
        if genes.empty:
            return
        # A gene without a label or without exons is drawn as one box.
        exon_counts = np.where(labelled, genes["exon_starts"].map(len).to_numpy(), 0)
        whole = exon_counts == 0
        box_starts = np.concatenate([start[whole], *genes["exon_starts"][~whole]])
        box_ends = np.concatenate([end[whole], *genes["exon_ends"][~whole]])
        box_ends = np.maximum(box_ends, box_starts + view.width / _EXONS_PER_VIEW)
        box_y = np.r_[y[whole], np.repeat(y, exon_counts)]
        self._line(_segments(start, end), _segments(y, y), GREY, 1)
        self._line(_segments(box_starts, box_ends), _segments(box_y, box_y), GREY, 5)
        words = [plain(text) for text, shown in zip(texts, labelled, strict=True) if shown]
        fitting = _fit_one_column(centre, half, row, view)[labelled]
        self._markers(
            centre[labelled],
            y[labelled] + 11,
            {},
            mode="text",
            text=words,
            textfont={"size": 11, "style": "italic"},
            uid="genes",
            meta={"narrow": [word if fits else "" for word, fits in zip(words, fitting, strict=True)]},
        )

    def highlight(self, start: float, end: float, colour: str = GOLD) -> None:
        """A band through all lanes, at least a few pixels wide."""
        pad = max(self.locus.width / _HIGHLIGHTS_PER_VIEW - (end - start), 0) / 2
        band = {"type": "rect", "x0": start + 0.5 - pad, "x1": end + 0.5 + pad, "yref": "paper", "y0": 0, "y1": 1}
        self._shapes.append(band | {"fillcolor": colour, "opacity": 0.28, "line": {"width": 0}, "layer": "below"})

    def finish(self, wheel_zooms: bool = True) -> Figure:
        """The figure of all lanes. Call it once, after the last."""
        for colour, outlines in self._areas.items():
            x, y = (np.concatenate(pieces) for pieces in zip(*outlines, strict=True))
            self._line(x, y, colour, 0.6, fill="toself", fillcolor=colour, uid=f"signal{colour[1:]}")
        view = self.locus
        ruler = axis(
            f"{view.chrom} ({self._assembly.name}), bp",
            side="top",
            range=[view.start + 0.5, view.end + 0.5],
            fixedrange=False,
        )
        lanes = axis(
            range=[self._depth + 2, 0],
            tickvals=list(self._labels),
            ticktext=list(self._labels.values()),
            showline=False,
            tickcolor=CLEAR,
        )
        drawn = figure(
            self._traces,
            int(self._depth) + 86,
            xaxis=ruler | {"tickformat": ",d", "automargin": False, "tickangle": 0},
            yaxis=lanes,
            shapes=self._shapes,
            dragmode="pan",
            hoverdistance=14,
            showlegend=True,
            legend={"orientation": "h", "x": 0, "y": 0, "yanchor": "top"},
            margin={"l": 165, "r": 36, "t": 46, "b": 38},
            meta={"chrom": view.chrom, "length": self._assembly.sizes[view.chrom]},
        )
        return drawn | {"config": {"scrollZoom": wheel_zooms, "doubleClick": False}}
