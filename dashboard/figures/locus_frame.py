"""What surrounds the lanes of a locus figure: its title, ruler, labels and key. Lengths are in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from ...core.genome.locus import Locus
from .lettering import BOLD_WIDENING, TEXT_SIZE, TITLE_SIZE, text_width, word_lines
from .theme import CLEAR, axis, plain

LINE = 15  # from one line of text to the next
SOFT = "#5A6472"  # for notes; dark enough for small print
_EDGE = 3  # between any text and the figure's edge
_LABEL_GAP = 6  # between a label and its lane
_LABEL_SHARE = 0.15  # of the width, the most that labels may take
_RIGHT_MARGIN = 28  # at least, for half a label of the ruler
_RULER_HEIGHT, _RULER_GAP = 24, 22
_MOST_TICKS = 10
_SWATCH, _SWATCH_GAP, _ENTRY_GAP = 14, 4, 12
_BAR_WIDTH = 7


@dataclass(frozen=True)
class ColourBar:
    """A lane's colours and their labels, both evenly spaced from the bottom up."""

    colours: tuple[str, ...]
    ticks: tuple[str, ...]


@dataclass(frozen=True)
class Label:
    """A lane's name and note, which stand on its left, and the range of its values or its colour bar, on its right."""

    text: str
    top: float
    height: float
    note: str = ""
    limits: str = ""
    bold: bool = False
    bar: ColourBar | None = None

    @property
    def right_width(self) -> float:
        """Of what stands on the right."""
        if self.bar:
            return _BAR_WIDTH + _EDGE + max(text_width(tick, TEXT_SIZE) for tick in self.bar.ticks)
        return text_width(self.limits, TEXT_SIZE)

    def lines(self, room: float) -> tuple[list[str], list[str]]:
        """Those of the name and of the note, as far as the lane has room for them."""
        most = max(int(self.height // LINE), 1)
        name = word_lines(self.text, room / BOLD_WIDENING if self.bold else room, TEXT_SIZE, most)
        return name, word_lines(self.note, room, TEXT_SIZE, most - len(name)) if len(name) < most else []


@dataclass(frozen=True)
class KeyEntry:
    """A stroke and what it stands for. One of no weight is only words."""

    text: str
    colour: str = CLEAR
    weight: float = 0


def _tick_texts(positions: Sequence[int], step: int) -> list[str]:
    unit, bases = "bp", 1
    if step >= 10_000 and positions[-1] >= 1_000_000:
        unit, bases = "Mb", 1_000_000
    elif step >= 100:
        unit, bases = "kb", 1000
    decimals = max(math.ceil(math.log10(bases / step)), 0)
    return [f"{position / bases:,.{decimals}f} {unit}" for position in positions]


def ruler_ticks(locus: Locus, pixels: float) -> dict[int, str]:
    """The closest round positions, counted from 1, whose labels stay apart."""
    for step in (digit * 10**power for power in count() for digit in (1, 2, 5)):
        positions = range((locus.start // step + 1) * step, locus.end + 1, step)
        if not positions:
            return {}
        if len(positions) <= _MOST_TICKS:
            texts = _tick_texts(positions, step)
            if text_width(texts[-1], TEXT_SIZE) + _RULER_GAP <= pixels * step / locus.width:
                return dict(zip(positions, texts, strict=True))
    raise AssertionError


class Frame:
    """The columns of a figure that is `width` wide. The lanes get what their labels and ranges leave.

    On screen the lanes are `stretched` to the window, and what surrounds them must not move with that.
    """

    def __init__(self, width: int, labels: Sequence[Label], stretched: bool) -> None:
        self._stretched = stretched
        self._width, self._room = width, _LABEL_SHARE * width
        widest = max((self._label_width(label) for label in labels), default=0)
        widest_range = max((label.right_width for label in labels), default=0)
        self._left = math.ceil(_EDGE + widest + _LABEL_GAP)
        self._right = max(math.ceil(_LABEL_GAP + widest_range + _EDGE), _RIGHT_MARGIN)
        self.lane_width = width - self._left - self._right

    def _label_width(self, label: Label) -> float:
        name, note = label.lines(self._room)
        return max((text_width(line, TEXT_SIZE) for line in name + note), default=0) * (
            BOLD_WIDENING if label.bold else 1
        )

    def _label_text(self, label: Label) -> str:
        name, note = label.lines(self._room)
        lines = [f"<b>{plain(line)}</b>" if label.bold else plain(line) for line in name]
        return "<br>".join(lines + [f'<span style="fill:{SOFT}">{plain(line)}</span>' for line in note])

    def _across(self, x: float) -> float:
        """Pixels from the figure's left edge, as Plotly's share of the lanes' width."""
        return (x - self._left) / self.lane_width

    def _words(self, text: str, x: float, y: float, **font: Any) -> dict[str, Any]:
        place = {"xref": "paper", "yref": "paper", "x": self._across(x), "y": y, "xanchor": "left", "yanchor": "middle"}
        if self._stretched:
            side = 1 if x > self._left + self.lane_width else 0
            place |= {"x": side, "xshift": x - self._left - side * self.lane_width}
        plain_box = {"showarrow": False, "borderpad": 0, "borderwidth": 0}
        return {"text": text, "font": {"size": TEXT_SIZE, **font}, **place, **plain_box}

    def _swatch(self, entry: KeyEntry, x: float, y: float) -> dict[str, Any]:
        ends: dict[str, Any] = {"x0": self._across(x), "x1": self._across(x + _SWATCH)}
        if self._stretched:
            ends = {"xsizemode": "pixel", "xanchor": 0, "x0": x - self._left, "x1": x + _SWATCH - self._left}
        line = {"color": entry.colour, "width": entry.weight}
        return {"type": "line", "xref": "paper", "yref": "paper", "y0": y, "y1": y, "line": line, **ends}

    def _bar(self, bar: ColourBar, low: float, high: float) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        """Its words and its boxes, between two shares of the lanes' depth."""
        x = self._width - self._right + _LABEL_GAP
        sides: dict[str, Any] = {"x0": self._across(x), "x1": self._across(x + _BAR_WIDTH)}
        if self._stretched:
            sides = {"xsizemode": "pixel", "xanchor": 1, "x0": _LABEL_GAP, "x1": _LABEL_GAP + _BAR_WIDTH}
        box = {"type": "rect", "xref": "paper", "yref": "paper", "y1": high, **sides}
        step = (high - low) / len(bar.colours)
        # Each box reaches the top, and the next covers most of it, so that no seams show.
        boxes = [
            box | {"y0": low + place * step, "fillcolor": colour, "line": {"width": 0}}
            for place, colour in enumerate(bar.colours)
        ]
        boxes.append(box | {"y0": low, "line": {"color": SOFT, "width": 0.5}})
        words = [
            self._words(tick, x + _BAR_WIDTH + _EDGE, low + (high - low) * place / (len(bar.ticks) - 1), color=SOFT)
            for place, tick in enumerate(bar.ticks)
        ]
        return words, boxes

    def _ruler(self, locus: Locus) -> dict[str, Any]:
        ticks = ruler_ticks(locus, self.lane_width)
        texts = []
        for position, text in ticks.items():
            x = self._left + (position - locus.start) / locus.width * self.lane_width
            half = text_width(text, TEXT_SIZE) / 2
            texts.append(text if half <= x <= self._width - half else "")
        return axis(
            side="top",
            range=[locus.start + 0.5, locus.end + 0.5],
            tickvals=list(ticks),
            ticktext=texts,
            tickangle=0,
            tickfont={"size": TEXT_SIZE},
            fixedrange=False,
            automargin=False,
        )

    def _key_places(self, groups: Sequence[Sequence[KeyEntry]]) -> list[tuple[KeyEntry, float, int]]:
        """Each entry with its x and its row. A group is broken only if it needs more than a row."""
        places, x, row = [], float(_EDGE), 0
        for group in groups:
            widths = [_swatch_width(entry) + text_width(entry.text, TEXT_SIZE) + _ENTRY_GAP for entry in group]
            for place, (entry, width) in enumerate(zip(group, widths, strict=True)):
                needed = width if place else sum(widths)
                if x > _EDGE and x + needed - _ENTRY_GAP > self._width - _EDGE:
                    x, row = _EDGE, row + 1
                places.append((entry, x, row))
                x += width
            x += _ENTRY_GAP
        return places

    def _key(
        self, groups: Sequence[Sequence[KeyEntry]], depth: float
    ) -> tuple[list[dict[str, Any]], list[dict[str, Any]], int]:
        """Its words, its strokes and its height, beneath lanes that are `depth` deep."""
        words, strokes, rows = [], [], 0
        for entry, x, row in self._key_places(groups):
            y, rows = -(row + 1) * LINE / depth, row + 1
            text_x = x + _swatch_width(entry)
            (text,) = word_lines(entry.text, self._width - text_x, TEXT_SIZE, 1)
            words.append(self._words(plain(text), text_x, y))
            if entry.weight:
                strokes.append(self._swatch(entry, x, y))
        return words, strokes, rows * LINE + LINE // 2 + _EDGE

    def layout(
        self,
        locus: Locus,
        labels: Sequence[Label],
        title: str,
        notes: Sequence[str],
        key: Sequence[Sequence[KeyEntry]],
    ) -> dict[str, Any]:
        """Plotly's layout around the labelled lanes, in which a unit of y is a pixel."""
        top = min((label.top for label in labels), default=0)
        bottom = max((label.top + label.height for label in labels), default=0) + _EDGE
        depth, room = bottom - top, self._width - 2 * _EDGE
        heading = [
            (f"<b>{plain(line)}</b>", TITLE_SIZE) for line in word_lines(title, room / BOLD_WIDENING, TITLE_SIZE)
        ]
        heading += [(plain(line), TEXT_SIZE) for note in notes for line in word_lines(note, room, TEXT_SIZE)]
        above = _EDGE + len(heading) * LINE + _RULER_HEIGHT
        words, strokes, below = self._key(key, depth)
        for row, (text, size) in enumerate(heading):
            words.append(self._words(text, _EDGE, 1 + (above - _EDGE - (row + 0.5) * LINE) / depth, size=size))
        middles = [label.top + label.height / 2 for label in labels]
        ranges_x = self._width - self._right + _LABEL_GAP
        for label, middle in zip(labels, middles, strict=True):
            if label.limits:
                words.append(self._words(label.limits, ranges_x, (bottom - middle) / depth, color=SOFT))
            if label.bar:
                half = (label.height - LINE) / 2
                ticks, boxes = self._bar(label.bar, (bottom - middle - half) / depth, (bottom - middle + half) / depth)
                words += ticks
                strokes += boxes
        lanes = axis(
            range=[bottom, top],
            tickvals=middles,
            ticktext=[self._label_text(label) for label in labels],
            tickfont={"size": TEXT_SIZE},
            showline=False,
            tickcolor=CLEAR,
            automargin=False,
        )
        return {
            "height": math.ceil(above + depth + below),
            "margin": {"l": self._left, "r": self._right, "t": above, "b": below, "autoexpand": False},
            "xaxis": self._ruler(locus),
            "yaxis": lanes,
            "annotations": words,
            "shapes": strokes,
        }


def _swatch_width(entry: KeyEntry) -> int:
    return _SWATCH + _SWATCH_GAP if entry.weight else 0
