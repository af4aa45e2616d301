"""Every result that a study's present inputs can lead to. `clean` keeps these."""

from collections.abc import Iterator
from dataclasses import replace

from ..engine.task import AnyTask
from ..features.subsets import known_subsets
from ..genome.windows import LAYOUTS
from ..learning.algorithms.registry import ALGORITHMS
from ..pairs.sample import NEGATIVES, negatives_of
from ..study.inputs.registry import readings
from ..study.study import Study
from .balanced.protocols import PROTOCOLS
from .check.findings import check_tasks
from .plan import Plan
from .registry import ANALYSES


def reachable_tasks(study: Study) -> Iterator[AnyTask]:
    """Those of the commonest builds come first."""
    yield from (reading.task for reading in readings(study.spec))
    yield from check_tasks(study)
    applying = [analysis for analysis in ANALYSES.values() if analysis.applies(study)]
    extras = [analysis.name for analysis in applying]
    widest = Plan(list(PROTOCOLS), subsets=list(known_subsets(study)), algorithms=list(ALGORITHMS), extras=extras)
    for analysis in applying:
        yield from analysis.on_demand(study)
    for negatives in NEGATIVES:
        cells = [cell for cell in study.cells if negatives in negatives_of(study, cell)]
        for layout in (None, *LAYOUTS) if cells else ():
            yield from replace(widest, cell_lines=cells, negatives=negatives, layout=layout).tasks(study)
