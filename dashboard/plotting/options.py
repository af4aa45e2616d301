"""The options of a plot, which are those of the Browser page.

The page falls back on a default where its address makes no sense. A script must not, so here that is an error.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...core.analyses.variants.edits import Edit
from ...core.errors import InputError
from ...core.io.files import require_regular
from ...core.study.inputs.contacts import CONTACTS
from ...core.study.study import Study
from ..pages.browser import contact_map, state
from ..view import joined


@dataclass(frozen=True)
class PlotOptions:
    """What to draw at each locus. docs/commands.md describes each option."""

    cell_line: str | None = None
    stack: str | None = None
    tracks: Sequence[str] | None = None
    scale: str | None = None
    top: float | None = None
    scores: str | None = None
    threshold: float | None = None
    colours: Mapping[str, str] = field(default_factory=dict)
    heights: Mapping[str, int | str] = field(default_factory=dict)
    highlights: Sequence[str] = ()
    lanes: Sequence[str | Path] = ()
    edits: Sequence[str] = ()
    map: str | None = None
    balance: bool | None = None
    contrast: float | None = None
    bins: int | None = None
    marks: Sequence[str] | None = None


def several(items: Sequence[str | Path] | Path) -> list[str]:
    """One item may stand for a list of one."""
    return [str(items)] if isinstance(items, str | Path) else [str(item) for item in items]


def _cells(study: Study, options: PlotOptions) -> list[str]:
    cell = study.cell_named(options.cell_line or study.cells[0])
    if options.stack is None:
        return [cell]
    if study.cell_named(options.stack) == cell:
        raise InputError(f"{cell} is the first cell line of the figure already. Stack another one beneath it.")
    return [cell, study.cell_named(options.stack)]


def _track(study: Study, cells: Sequence[str], name: str) -> str:
    """As the first cell line that has it spells it."""
    for cell in cells:
        spelt = study.track_named(cell, name)
        if spelt:
            return spelt
    known = dict.fromkeys(track for cell in cells for track in study.tracks(cell))
    raise InputError(f"There is no track {name!r} in {' or '.join(cells)}. Choose from {', '.join(known)}.")


def _scale(options: PlotOptions) -> dict[str, str]:
    scale = options.scale or ("auto" if options.top is None else "fixed")
    if scale not in state.SCALES:
        raise InputError(f"Unknown scale {scale!r}. Choose from {', '.join(state.SCALES)}.")
    if (scale == "fixed") != (options.top is not None):
        raise InputError("A fixed scale needs a top, and no other scale has one.")
    if options.top is None:
        return {"scale": scale}
    lowest, highest = state.TOP_LIMITS
    if not lowest <= options.top <= highest:
        raise InputError(f"The top of the scale must be from {lowest:g} to {highest:g}.")
    return {"scale": scale, "top": str(options.top)}


def _threshold(threshold: float | None) -> str:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError("The threshold must lie between 0 and 1.")
    return "" if threshold is None else str(threshold)


def _by_lane(study: Study, options: PlotOptions, values: Mapping[str, object]) -> list[str]:
    """A value is for a track, or for an added file as it was named."""
    files, items = [Path(path) for path in several(options.lanes)], []
    for name, value in values.items():
        lane = _lane(Path(name)) if Path(name) in files else _track(study, _cells(study, options), name)
        items.append(f"{lane}:{value}")
    return items


def _lane(path: Path) -> str:
    require_regular(path)
    if not path.exists():
        raise InputError(f"There is no file {path} to draw as a lane.")
    return str(path.absolute())


def _edits(study: Study, given: list[str]) -> list[str]:
    texts = [text for joined in given for text in joined.split(",")]  # as a ranking lists a variant's edits
    if len(texts) > state.MAX_EDITS:
        raise InputError(f"A figure takes at most {state.MAX_EDITS} edits, not {len(texts)}.")
    for edit in map(Edit.parse, texts):
        if not study.assembly.match(edit.chrom):
            raise InputError(f"{study.assembly.name} has no chromosome {edit.chrom!r}.")
    return texts


def _map(study: Study, options: PlotOptions) -> dict[str, str]:
    parameters = {}
    if options.map is not None:
        if options.map not in contact_map.SHOWN:
            raise InputError(f"Unknown map {options.map!r}. Choose from {', '.join(contact_map.SHOWN)}.")
        parameters["map"] = options.map
    if options.balance is not None:
        parameters["balance"] = "on" if options.balance else "off"
    numbers = (
        ("contrast", options.contrast, contact_map.CONTRAST_LIMITS),
        ("bins", options.bins, contact_map.BIN_LIMITS),
    )
    for name, value, (lowest, highest) in numbers:
        if value is not None:
            if not lowest <= value <= highest:
                raise InputError(f"The map's {name} must be from {lowest:,} to {highest:,}.")
            parameters[name] = str(value)
    if options.marks is not None:
        marks = [mark for mark in several(options.marks) if mark != "none"]
        for mark in marks:
            if mark not in contact_map.MARKS:
                raise InputError(f"Unknown mark {mark!r}. Choose from {', '.join(contact_map.MARKS)}, none.")
        parameters["marks"] = joined(marks)
    cells = _cells(study, options)
    if parameters and not any(CONTACTS.source(study.spec, cell) for cell in cells):
        raise InputError(f"There is no contact map of {' or '.join(cells)}. Give one as `contacts` in the study.")
    return parameters


def page_parameters(study: Study, options: PlotOptions) -> dict[str, str]:
    """The parameters of the Browser page's address that ask for the same figure."""
    cells = _cells(study, options)
    lists = {
        "colours": _by_lane(study, options, options.colours),
        "heights": _by_lane(study, options, options.heights),
        "highlights": several(options.highlights),
        "lanes": [_lane(Path(path)) for path in several(options.lanes)],
        "edits": _edits(study, several(options.edits)),
    }
    parameters = {name: joined(items) for name, items in lists.items() if items}
    if options.tracks is not None:
        parameters["tracks"] = joined(_track(study, cells, name) for name in several(options.tracks))
    parameters |= dict(zip(("cell", "stack"), cells, strict=False)) | _scale(options) | _map(study, options)
    return parameters | {"scores": options.scores or "", "threshold": _threshold(options.threshold)}
