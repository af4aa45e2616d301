"""Pieces that several pages draw."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ...core.analyses.prediction.calls import DEFAULT_PRECISION, LOWEST_PRECISION
from ...core.engine.parts import Result
from ...core.study.annotations import Kind, annotation
from ..blocks import Field
from ..figures.charts import HIGH, LOW
from ..figures.theme import GROUP_COLOURS
from ..view import View, link
from ..wording import METRIC_LABELS, group_label

RESAMPLED = {name: METRIC_LABELS[name] for name in ("accuracy", "auroc")}
NAME = "Subset's name"
_HIGHEST_PRECISION = 0.95
INTERVALS = "Bars: 95% intervals over resampled chromosomes."


def measure(result: Result | Mapping[str, Any], metric: str = "accuracy", label: str | None = None) -> dict[str, float]:
    """A metric with its interval, as the columns that charts take."""
    summary = result["summary"] if isinstance(result, Result) else result
    bounds = {LOW: summary[f"{metric}_low"], HIGH: summary[f"{metric}_high"]} if f"{metric}_low" in summary else {}
    return {label or METRIC_LABELS[metric]: summary[metric], **bounds}


def subset_columns(view: View, name: str) -> dict[str, str]:
    """A subset as figures label it, and as commands and links name it."""
    return {"Subset": view.label(name), NAME: name}


def chosen_precision(view: View) -> float:
    return view.number("precision", DEFAULT_PRECISION, LOWEST_PRECISION, _HIGHEST_PRECISION)


def precision_slider(view: View) -> Field:
    hint = "The share of predicted loops that should be observed ones"
    limits = (LOWEST_PRECISION, _HIGHEST_PRECISION, 0.05)
    return Field("Precision to aim for", "precision", f"{chosen_precision(view):.2f}", hint, limits)


def annotated(view: View, kind: Kind) -> pd.DataFrame | None:
    task = annotation(view.study, kind)
    return result["rows"] if task and (result := view.get(task)) else None


def track_colours(view: View, cell: str) -> dict[str, str]:
    return {track: GROUP_COLOURS[group_label(view.study, track)] for track in view.study.tracks(cell)}


def pair_table(pairs: pd.DataFrame, **more: Any) -> pd.DataFrame:
    """Pairs as people read them: 1-based, with the genes at their anchors where those are known."""
    columns = {
        "Chromosome": pairs["chrom"].astype(str),
        "Left anchor": pairs["left"] + 1,
        "Right anchor": pairs["right"] + 1,
    }
    genes = (
        {"Genes (left)": pairs["left_genes"], "Genes (right)": pairs["right_genes"]} if "left_genes" in pairs else {}
    )
    return pd.DataFrame(columns | {"Length (bp)": pairs["right"] - pairs["left"]} | more | genes).reset_index(drop=True)


def pair_link(row: Mapping[str, Any], path: str = "/browser", **parameters: Any) -> str:
    """To a row of `pair_table` in the genome browser."""
    left, right = row["Left anchor"], row["Right anchor"]
    locus = f"{row['Chromosome']}:{max(2 * left - right, 1)}-{2 * right - left}"
    return link(path, locus=locus, loop=f"{row['Chromosome']}:{left}-{right}", site=None, **parameters) + "#locus"
