"""The questions with which Overview leads into the other pages."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import pandas as pd

from ...core.analyses.prediction.tasks import can_predict
from ...core.study.inputs.genome import GENOME
from ...core.study.study import Study
from ..blocks import Block, Table
from ..view import View


def _can_learn(study: Study) -> bool:
    return bool(study.modelled_cells)


def _can_predict(study: Study) -> bool:
    return any(can_predict(study, cell) for cell in study.cells)


def _has_loops(study: Study) -> bool:
    """Observed or predicted."""
    return bool(study.mapped_cells) or _can_predict(study)


def _has_genome(study: Study) -> bool:
    return GENOME.source(study.spec) is not None


def is_of_sequence_alone(study: Study) -> bool:
    """Whether only the sequence models apply, as in a bacterium."""
    return _has_genome(study) and not _has_loops(study)


def _can_compare(study: Study) -> bool:
    return len(study.cells) > 1 and _has_loops(study)


def _can_transfer(study: Study) -> bool:
    return len(study.modelled_cells) > 1


class _Question(NamedTuple):
    page: str
    address: str
    applies: Callable[[Study], bool]


_QUESTIONS = {
    "Which three assays should I run?": _Question("Assays", "/assays", _can_learn),
    "Do transcription factors add anything to CTCF and RAD21?": _Question("Assays", "/assays#added", _can_learn),
    "Where in the window does each mark matter?": _Question("Importance", "/importance", _can_learn),
    "Which loops lie around a gene?": _Question("Browser", "/browser", _has_loops),
    "Which loops differ between cell lines, and why?": _Question("Differences", "/differences", _can_compare),
    "Does a model of one cell line work in another?": _Question("Transfer", "/transfer", _can_transfer),
    "Which loops does the model predict?": _Question("Predictions", "/predictions", _can_predict),
    "What if a site were lost or turned round?": _Question("Browser", "/browser?whatif=on", _can_predict),
    "Which variants could change a loop?": _Question("Variants", "/variants", _can_predict),
    "What in the DNA makes a protein bind?": _Question("Sequence", "/sequence", _has_genome),
    "Could these scores be an artefact?": _Question("Can I trust this?", "/trust", _can_learn),
}


def questions(view: View) -> Iterator[Block]:
    """The common questions that this study can answer, each linked to its answer."""
    rows = [(words, question.page) for words, question in _QUESTIONS.items() if question.applies(view.study)]
    if rows:
        table = pd.DataFrame(rows, columns=["Question", "Page"])
        yield Table("next", "Start with a question", table, link=lambda row: _QUESTIONS[row["Question"]].address)
