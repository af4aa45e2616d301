"""The section on loops from the sequence of their anchors."""

from collections.abc import Iterator

from ....core.analyses.sequence.binding import MOTIF
from ....core.analyses.sequence.loop_models import loop_baselines, loop_networks
from ....core.analyses.sequence.loop_pairs import LOOP_NEGATIVES, LoopPairs
from ....core.analyses.sequence.loops import BOTH, CHROMATIN, CONVERGENT, SEQUENCE
from ....core.analyses.sequence.network import NETWORK
from ....core.analyses.sequence.transfer import (
    POOLED,
    TransferredLoopNet,
    auroc_gain,
    cells_with_loop_models,
)
from ....core.learning.algorithms.registry import MAIN_ALGORITHM
from ....core.learning.deep import INSTALL_HINT, has_torch
from ...blocks import Block, Chart, Text
from ...figures.theme import GREY, MODEL_COLOURS, PINK, RED, SKY
from ...view import View
from ...wording import MODEL_LABELS, NEGATIVE_LABELS
from . import state
from .scores import INTERVALS, auroc_dots, measures, skipped, summaries

_MOTIFS, _TREES = "Motif baseline", MODEL_LABELS[MAIN_ALGORITHM]
_SCRATCH, _POOLED, _TUNED = "Network from scratch", "Transfer: all samples", "Transfer: fine-tuned"
_COLOURS = {_MOTIFS: GREY, _TREES: MODEL_COLOURS[_TREES], _SCRATCH: PINK, _POOLED: SKY, _TUNED: RED}
_INPUTS = {SEQUENCE: "Sequence", CHROMATIN: "Chromatin", BOTH: "Both"}
# The input and the model in words, by a summary's model and features.
_LABELS = {
    (MOTIF, CONVERGENT): ("Convergent motifs", _MOTIFS),
    (MAIN_ALGORITHM, CHROMATIN): (_INPUTS[CHROMATIN], _TREES),
    (NETWORK, POOLED): (_INPUTS[SEQUENCE], _POOLED),
    **{(NETWORK, features): (words, _SCRATCH) for features, words in _INPUTS.items()},
    **{(NETWORK, f"{features}, transferred"): (words, _TUNED) for features, words in _INPUTS.items()},
}
_ROWS = ["Convergent motifs", *_INPUTS.values()]
_CAPTIONS = {
    "distance": "Undetected pairs of sites, as far apart as the loops.",
    "rewired": "True anchors with the wrong partner: the harder test, since every anchor loops somewhere.",
}


def _gain(view: View, cell: str) -> Iterator[Block]:
    task = TransferredLoopNet(cell)
    transferred, from_scratch = view.peek(task), view.peek(task.from_scratch)
    if transferred and from_scratch and not transferred.skipped:
        yield Text(
            f"From sequence alone, a network trained from scratch tells {cell}'s loops from pairs equally far apart "
            f"with an AUROC of {from_scratch.summary['auroc'].iloc[0]:.3f}. Starting from the binding network and the "
            f"loops of all samples changes that by {auroc_gain(transferred, from_scratch)}.",
            "finding",
        )


def loops(view: View) -> Iterator[Block]:
    """Sequence, chromatin and both beside the two baselines, and transfer learning against training from scratch."""
    study, cell = view.study, state.cell(view)
    yield Text("Can the DNA of two anchors tell whether they loop?", "heading")
    if cell not in cells_with_loop_models(study):
        lack = "a peak file as its sites" if cell in study.mapped_cells else "loop calls"
        yield Text(f"To learn that, {cell} needs {lack}.", link=("Add the file on the Data page.", "/data"))
        return
    results = [view.get(task) for task in loop_baselines(study, cell)]
    results += [state.deep(view, task) for task in loop_networks(study, cell)]
    if not has_torch():
        yield Text(INSTALL_HINT, "warning")
    yield from _gain(view, cell)
    rows = summaries(results)
    labels = [_LABELS[key] for key in zip(rows["model"], rows["features"], strict=True)]
    table = measures(rows, Input=[row for row, _ in labels], Model=[model for _, model in labels])
    table = table.sort_values("Input", key=lambda inputs: inputs.map(_ROWS.index), kind="stable")
    for negatives in LOOP_NEGATIVES:
        of_kind = table[table["Negatives"] == negatives]
        if len(of_kind):
            yield Chart(
                f"loops-{negatives}",
                f"Loops of {cell} against {NEGATIVE_LABELS[negatives].lower()}",
                auroc_dots(of_kind, table, _COLOURS),
                of_kind,
                f"{_CAPTIONS[negatives]} Chromatin is the tracks around both anchors. {INTERVALS}",
                settings=state.settings(view),
            )
    pairs = view.peek(LoopPairs(cell))
    if pairs:
        yield Text(f"{cell} {pairs.report}")
    yield from skipped(results)
