"""What every scored sequence model stores, and the row that it adds to the table of `loopscope sequence`."""

import numpy as np
import pandas as pd

from ...engine.parts import OptionalPart, Part, Result
from ...learning import cross_validation, uncertainty
from ...learning.metrics import auroc, average_precision
from ...learning.uncertainty import Estimate, leave_out

LOOPS = "loops"  # the target that is no track
LABELS = ["target", "negatives", "model", "features"]  # the columns that tell the models of one cell line apart
METRICS = {"auroc": auroc, "auprc": average_precision}
COLUMNS = [
    "cell_line", *LABELS, *METRICS, "auroc_low", "auroc_high", "auprc_low", "auprc_high", "positives", "rows", "groups",
]  # fmt: skip


class SequenceScores(Result):
    """Held-out scores of one or more models. Where there was too little to learn from, both tables are empty."""

    summary = Part[pd.DataFrame]()  # `COLUMNS`, a row a model
    scores = Part[pd.DataFrame]()  # a row for each model and held-out row: `LABELS`, group, label, score and its place
    skipped = OptionalPart[str]()  # a sentence on what could not be trained, and why


def scoring_methods() -> dict[str, object]:
    """For the `methods` of a task that cross-validates and calls `summary_rows`."""
    return {"cross_validation": cross_validation.VERSION, "uncertainty": uncertainty.VERSION}


def estimates(scores: pd.DataFrame) -> dict[str, Estimate]:
    """Each metric of one model's rows, with its values without each group. `Difference.paired` compares two."""
    labels, values = scores["label"].to_numpy(dtype=bool), scores["score"].to_numpy()
    left_out = leave_out(scores["group"], labels, values, **METRICS)
    return {name: Estimate.of(metric(labels, values), left_out, name) for name, metric in METRICS.items()}


def summary_rows(cell: str, scores: pd.DataFrame) -> pd.DataFrame:
    """A `summary` from `scores`. The 95% intervals come from leaving out each group, so few groups make them wide."""
    rows = []
    for labels, of_model in scores.groupby(LABELS, sort=False, observed=True) if len(scores) else ():
        row = {"cell_line": cell, **dict(zip(LABELS, labels, strict=True))}
        for name, estimate in estimates(of_model).items():
            row[name] = estimate.value
            row[f"{name}_low"], row[f"{name}_high"] = estimate.interval(0, 1)
        positives = int(np.sum(of_model["label"]))
        rows.append(row | {"positives": positives, "rows": len(of_model), "groups": of_model["group"].nunique()})
    return pd.DataFrame(rows, columns=COLUMNS)
