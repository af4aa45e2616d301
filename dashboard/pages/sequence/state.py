"""What the address asks the Sequence page to show, and what its sections share."""

import re
from typing import Any

from ....core.analyses.sequence.analysis import has_sequence_models, main_track
from ....core.analyses.sequence.windows import SITES, peak_tracks
from ....core.engine.task import R, Task
from ....core.errors import InputError
from ....core.learning.deep import has_torch
from ...settings import CELL_LINE
from ...view import NotBuilt, View


def cells(view: View) -> list[str]:
    """Those with a peak track. The section ends here if the study has no genome or no peaks; `controls` says so."""
    if not has_sequence_models(view.study):
        raise NotBuilt
    return [cell for cell in view.study.cells if peak_tracks(view.study, cell)]


def cell(view: View) -> str:
    """The chosen cell line."""
    return view.choice("cell", cells(view))


def track(view: View) -> str:
    """The chosen peak track."""
    return view.choice("track", peak_tracks(view.study, cell(view)), main_track(view.study, cell(view)))


def track_words(view: View) -> str:
    """What stands before “peaks” or “binding”. A peak file of sites has no track's name."""
    return "anchor-site" if track(view) == SITES else track(view)


def settings(view: View) -> dict[str, str]:
    """For exports. Titles name the rest."""
    return {CELL_LINE: cell(view)}


def deep(view: View, task: Task[Any, R]) -> R | None:
    """A network's stored result. It is offered for building only where PyTorch could build it."""
    return view.get(task) if has_torch() else view.peek(task)


def positions(view: View, name: str, count: int) -> tuple[str, list[int]]:
    """A parameter that holds a chromosome and so many positions, which come back counted from 0."""
    text = view.text(name)
    numbers = "-".join([r"(\d{1,10})"] * count)
    match = re.fullmatch(rf"(\S+):{numbers}", text.strip().replace(",", ""))
    chrom = view.study.assembly.match(match[1]) if match else None
    if not (match and chrom):
        example = "-".join(["328,545", "512,300"][:count])
        raise InputError(f"“{text}” is no {name} on {view.study.assembly.name}. Write it like chr20:{example}.")
    return chrom, [int(number) - 1 for number in match.groups()[1:]]
