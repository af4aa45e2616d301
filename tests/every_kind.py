"""A small study with every kind of input, both as release 0.1.0 stored it and with tasks of every kind for today."""

import shutil

from planted import FILES

from loopscope.core import api
from loopscope.core.analyses.check.findings import check_tasks
from loopscope.core.analyses.registry import ANALYSES
from loopscope.core.analyses.sequence.binding import BindingFit, MotifBaseline
from loopscope.core.analyses.sequence.filters import BindingFilters
from loopscope.core.analyses.sequence.loops import LoopBaselines, LoopNet
from loopscope.core.analyses.sequence.transfer import TransferredLoopNet

RELEASED = FILES / "format-1-all"
_WHOLE_ANALYSES = [name for name in ANALYSES if name != "sequence"]
_SEQUENCE_TASKS = (  # one of each kind, since all would take long
    MotifBaseline("A", "RAD21"),
    BindingFit("A", "RAD21", "genomic", "glmnet", "2-mers"),
    BindingFit("A", "RAD21", "shuffled", "rf", "MGW"),
    BindingFilters("A"),
    LoopBaselines("A"),
    LoopNet("A", features="both"),
    TransferredLoopNet("A"),
)
_PLANS = (
    api.Plan(cell_lines=["A"], subsets=["all"], importance=False),
    api.Plan(cell_lines=["A"], subsets=["all"], algorithms=["xgboost"], extras=_WHOLE_ANALYSES),
    api.Plan(subsets=["all"], algorithms=["xgboost"], importance=False, extras=["differences", "predictions"]),
    api.Plan(cell_lines=["A"], subsets=["all"], algorithms=["svm"]),
    api.Plan(["paper"], ["A"], ["tf-anchors"], ["dt", "dropout"]),
)


def copy_inputs(folder):
    return shutil.copytree(RELEASED, folder, ignore=shutil.ignore_patterns("*.loopscope", "released"))


def remove_inputs(folder):
    """All but the chromosome sizes, without which no study opens."""
    study = api.Study(folder)
    for source in set(study.sources) - {study.spec.assembly}:
        study.locate(source).unlink()
    shutil.rmtree(study.store.root / "cache", ignore_errors=True)


def every_task(study, *further):
    """Each comes after those that it needs."""
    ordered = {}

    def visit(task):
        if task not in ordered:
            for needed in study.results.keys.needs(task):
                visit(needed)
            ordered[task] = None

    for plan in _PLANS:
        for task in plan.tasks(study):
            visit(task)
    for task in (*check_tasks(study), *_SEQUENCE_TASKS, *further):
        visit(task)
    return list(ordered)
