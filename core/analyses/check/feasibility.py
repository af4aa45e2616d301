"""Limits that can be told from the samples alone, before anything is trained."""

from collections.abc import Sequence

from ...engine.schedule import missing
from ...engine.task import AnyTask
from ...errors import InputError
from ...io import limits
from ...study.study import Study
from ..balanced.fits import Fit
from ..balanced.protocols import protocol_splits


def require_feasible(study: Study, tasks: Sequence[AnyTask]) -> None:
    """Refuses tasks with too few loops or chromosomes, or too large for this machine. It draws their samples."""
    for sample, protocol in dict.fromkeys((task.sample, task.protocol) for task in tasks if isinstance(task, Fit)):
        pairs = study.run(sample).pairs
        try:
            protocol_splits(protocol, pairs, study)
        except InputError as error:
            raise InputError(f"{sample.cell}: {error}") from error
    largest = max(missing(study.results, tasks), key=lambda task: task.memory(study), default=None)
    if largest:
        remedy = "Lower max_loops under [settings], use fewer tracks, or build with --no-importance."
        limits.require_memory(largest.memory(study), largest.describe(), remedy)
