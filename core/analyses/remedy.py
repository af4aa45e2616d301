"""The `loopscope build` command that makes given results."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..engine.keys import Key
from ..engine.schedule import missing
from ..engine.task import AnyTask, Task
from ..errors import InputError
from ..features.subsets import ALL, known_subsets
from ..learning.algorithms.registry import MAIN_ALGORITHM
from ..pairs.sample import DEFAULT_NEGATIVES
from ..study.study import Study
from .balanced.protocols import STRICT
from .plan import Plan
from .registry import ANALYSES


def _settings(tasks: Sequence[AnyTask], name: str) -> list[Any]:
    """The distinct values of a field, in these tasks and in the tasks that they hold."""
    found = []
    for task in tasks:
        for field, value in vars(task).items():
            if isinstance(value, Task):
                found += _settings([value], name)
            elif field == name:
                found.append(value)
    return list(dict.fromkeys(found))


def _starting_plans(study: Study, tasks: Sequence[AnyTask]) -> Iterator[Plan]:
    """Guesses from the tasks' own settings, the smallest build first."""
    cells = _settings(tasks, "cell")
    smallest = Plan(cell_lines=cells, subsets=[ALL.name], algorithms=[MAIN_ALGORITHM], importance=False)
    protocols, subsets = _settings(tasks, "protocol"), _settings(tasks, "subset")
    if len(protocols) == 1 and not all(_settings([task], "protocol") for task in tasks):
        protocols = list(dict.fromkeys([*protocols, STRICT]))
    fitted = replace(
        smallest,
        protocols=[] if protocols == [STRICT] else protocols,
        subsets=[name for name, subset in known_subsets(study).items() if subset in subsets] or [ALL.name],
        algorithms=_settings(tasks, "algorithm") or [MAIN_ALGORITHM],
        negatives=next(iter(_settings(tasks, "negatives")), DEFAULT_NEGATIVES),
        layout=next(iter(_settings(tasks, "layout")), None),
    )
    yield from (smallest, fitted, replace(fitted, importance=True), replace(fitted, cell_lines=()), Plan())


def _built_by(study: Study, plan: Plan) -> set[Key]:
    try:
        return {study.results.keys.of(task) for task in missing(study.results, plan.tasks(study))}
    except InputError:  # the command would refuse this plan
        return set()


def plan_for(study: Study, tasks: Sequence[AnyTask]) -> Plan | None:
    """A small plan whose own list of steps holds all these unbuilt tasks, or None if no one build makes them."""
    wanted = {study.results.keys.of(task) for task in tasks}
    for plan in _starting_plans(study, tasks):
        lacking = wanted - _built_by(study, plan)
        for analysis in ANALYSES.values():
            if lacking and analysis.applies(study):
                wider = replace(plan, extras=[*plan.extras, analysis.name])
                gained = lacking & _built_by(study, wider)
                if gained:
                    plan, lacking = wider, lacking - gained
        if not lacking:
            return plan
    return None


def build_command(study: Study, tasks: Sequence[AnyTask]) -> str | None:
    """The command for `plan_for`, to be typed in the study's folder."""
    plan = plan_for(study, tasks)
    if plan is None:
        return None
    options = {
        "--protocol": plan.protocols,
        "--cell-line": plan.cell_lines,
        "--subset": plan.subsets,
        "--algorithm": plan.algorithms,
        "--negatives": [] if plan.negatives == DEFAULT_NEGATIVES else [plan.negatives],
        "--layout": [plan.layout] if plan.layout else [],
        "--with": plan.extras,
    }
    words = ["loopscope", "build", study.path.name]
    for option, values in options.items():
        for value in values:
            words += [option, value]
    if not plan.importance:
        words.append("--no-importance")
    return shlex.join(words)
