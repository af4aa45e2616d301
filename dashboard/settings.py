"""The sample, model and settings behind a figure or table, which its files must name."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from ..core.analyses.balanced.baselines import Baseline
from ..core.analyses.expression.fits import MODELS, ExpressionFit
from ..core.analyses.prediction.fallback import ShippedModel
from ..core.analyses.prediction.tasks import Prediction
from ..core.features.subsets import Subset
from ..core.pairs.sample import DEFAULT_NEGATIVES, NEGATIVES
from .blocks import Chart, Table
from .view import View
from .wording import MODEL_LABELS, PROTOCOL_LABELS, listed

B = TypeVar("B", bound=Chart | Table)

CELL_LINE, TESTED_ON, FILTER = "Cell line", "Split", "Filter"
_CUT_OFFS = {"threshold": "Score threshold", "precision": "Precision asked"}
_WITHOUT_CUT_OFF = ("precision-recall", "calibration")  # they are of every score, whatever the page calls a loop
_TYPED = {"edits": "Edits", "loop": "Loop"}


def _tasks(view: View) -> list[Any]:
    """Those whose results the section used, and the fits or predictions that they are about."""
    used = [task for task, _ in view.used]
    return [*used, *(getattr(task, field) for task in used for field in ("fit", "prediction") if hasattr(task, field))]


def _shared(view: View, field: str) -> Any:
    """The value of a field, if all of the section's tasks that have the field agree on it."""
    found = {getattr(task, field) for task in _tasks(view) if hasattr(task, field)}
    return found.pop() if len(found) == 1 else None


def _cells(block: Chart | Table, view: View) -> str | None:
    """One section may give a block for each cell line, so the title comes first."""
    longest_first = "|".join(map(re.escape, sorted(view.study.cells, key=len, reverse=True)))
    named = re.findall(rf"(?<!\w)(?:{longest_first})(?!\w)", block.title)
    return listed(list(dict.fromkeys(named))) or _shared(view, "cell")


def _model_of(task: Any) -> str | None:
    if isinstance(task, Prediction) and isinstance(task.model, ShippedModel):
        return f"Shipped model for {' + '.join(task.model.tracks)}"
    if isinstance(task, Prediction):
        return f"Genome-wide model of {listed(list(task.model.cells))}"
    if isinstance(task, ExpressionFit):
        return MODELS[task.model]
    if isinstance(task, Baseline):
        return MODEL_LABELS[task.kind]
    return MODEL_LABELS.get(getattr(task, "algorithm", ""))


def _model(view: View) -> str | None:
    models = set(filter(None, map(_model_of, _tasks(view))))
    return models.pop() if len(models) == 1 else None


def _told_by_rows(block: Chart | Table) -> set[str]:
    """The settings that the block has a column for, and that may so differ from row to row."""
    rows = block.data if isinstance(block, Table) else block.numbers
    columns = set() if callable(rows) else set(rows.columns)
    return columns | {"Model"} if "Algorithm" in columns else columns


def with_settings(block: B, view: View) -> B:
    """The block with its `settings`, unless its page gave them. `view` has drawn the block's section and no other.

    They come from the results that the section used, not from the address, which leaves out defaults.
    """
    if block.settings:
        return block
    subset, negatives = _shared(view, "subset"), _shared(view, "negatives")
    settings = {
        CELL_LINE: _cells(block, view),
        "Model": _model(view),
        "Subset": view.label(subset.name) if isinstance(subset, Subset) else None,
        TESTED_ON: PROTOCOL_LABELS.get(_shared(view, "protocol")),
        "Undetected pairs": NEGATIVES.get(negatives) if negatives != DEFAULT_NEGATIVES else None,
    }
    if _shared(view, "predicted") is not False and block.name not in _WITHOUT_CUT_OFF:
        settings |= {name: f"{view.numbers[key]:.3g}" for key, name in _CUT_OFFS.items() if key in view.numbers}
    settings |= {name: view.read.get(key) for key, name in _TYPED.items()}
    in_rows = _told_by_rows(block)
    return replace(block, settings={name: value for name, value in settings.items() if value and name not in in_rows})


def beyond_title(settings: Mapping[str, str], title: str) -> list[str]:
    """The settings that a title leaves out, each in a few words."""
    need_a_name = (*_CUT_OFFS.values(), *_TYPED.values(), "Undetected pairs", FILTER)
    return [
        f"{name.lower()} {value}" if name in need_a_name else value
        for name, value in settings.items()
        if not all(re.search(rf"(?<!\w){re.escape(part)}(?!\w)", title, re.I) for part in value.split(" and "))
    ]
