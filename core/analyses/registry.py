"""The analyses that a build can add, in the order in which it adds them."""

from .balanced.analyses import CHECKS, PERMUTATION, SELECTION
from .differences.analysis import DIFFERENCES
from .expression.analysis import EXPRESSION
from .pileup.analysis import PILEUP
from .prediction.analysis import PREDICTIONS
from .sequence.analysis import SEQUENCE
from .transfer.analysis import TRANSFER

ANALYSES = {
    analysis.name: analysis
    for analysis in (DIFFERENCES, SELECTION, TRANSFER, PREDICTIONS, PILEUP, PERMUTATION, CHECKS, EXPRESSION, SEQUENCE)
}
