"""What pages look up about the study itself."""

import pandas as pd

from ...core.genome.locus import Locus
from ...core.study.inputs.one_file import OneFile
from ..figures.theme import GROUP_COLOURS
from ..view import View
from ..wording import group_label


def annotated(view: View, kind: OneFile) -> pd.DataFrame | None:
    """The rows of an annotation, if the study has it and it has been read."""
    task = kind.task(view.study.spec)
    result = view.get(task) if task else None
    return result.rows if result else None


def overlapping(rows: pd.DataFrame, locus: Locus) -> pd.DataFrame:
    """The intervals that reach into the locus."""
    return rows[(rows["chrom"] == locus.chrom) & (rows["end"] > locus.start) & (rows["start"] < locus.end)]


def track_colours(view: View, cell: str) -> dict[str, str]:
    """Each track has its group's."""
    return {track: GROUP_COLOURS[group_label(view.study, track)] for track in view.study.tracks(cell)}
