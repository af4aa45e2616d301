"""The loop models of a cell line, and the sentences that go with their table."""

from collections.abc import Iterator

from ...study.study import Study
from .loop_pairs import LOOP_NEGATIVES, LoopPairs
from .loops import INPUTS, SEQUENCE, LoopBaselines, LoopNet
from .transfer import TRANSFERABLE, PooledLoopNet, TransferredLoopNet, auroc_gain, cells_with_loop_models


def loop_baselines(study: Study, cell: str) -> list[LoopBaselines]:
    """Those that need no PyTorch."""
    if cell not in cells_with_loop_models(study):
        return []
    return [LoopBaselines(cell, negatives) for negatives in LOOP_NEGATIVES]


def loop_networks(study: Study, cell: str) -> Iterator[LoopNet | PooledLoopNet | TransferredLoopNet]:
    """For each kind of undetected pair, the networks from scratch and then the transferred ones."""
    inputs = INPUTS if study.tracks(cell) else (SEQUENCE,)
    for negatives in LOOP_NEGATIVES if cell in cells_with_loop_models(study) else ():
        yield from (LoopNet(cell, negatives, features) for features in inputs)
        yield PooledLoopNet(cell, negatives)
        yield from (TransferredLoopNet(cell, negatives, features) for features in inputs if features in TRANSFERABLE)


def loop_notes(study: Study, cell: str) -> Iterator[str]:
    """Of what is stored: the loops that were left out, and what transfer learning gained."""
    if cell not in cells_with_loop_models(study):
        yield f"{cell} has no loop models, since they need summits. Name a peak file as its `sites`."
        return
    for negatives in LOOP_NEGATIVES:
        pairs = study.stored(LoopPairs(cell, negatives))
        if pairs:
            yield f"{cell} {pairs.report}"
    for task in loop_networks(study, cell):
        if isinstance(task, TransferredLoopNet):
            transferred, from_scratch = study.stored(task), study.stored(task.from_scratch)
            if transferred and from_scratch and not transferred.skipped:
                yield (
                    f"{cell} loops, {task.negatives} negatives, {task.features}: against training from scratch, "
                    f"transfer learning changes the AUROC by {auroc_gain(transferred, from_scratch)}."
                )
