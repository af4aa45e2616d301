"""The layers of the two-anchor network."""

import torch
from torch import Tensor, nn

from .tower import Tower


class AnchorLayers(nn.Module):
    """Both anchors pass the same layers, each read towards the other, and are joined by sum and product.

    Reading the chromosome from its other strand only swaps the two, so it leaves the score as it is.
    """

    def __init__(self, filters: int, filter_length: int, chromatin_columns: int, hidden: int) -> None:
        """Without filters it reads no sequence, and without columns no chromatin."""
        super().__init__()
        if filters:
            self.tower = Tower(filters, filter_length)
            self.from_sequence = nn.Linear(2 * self.tower.features, hidden)
        if chromatin_columns:
            self.from_chromatin = nn.Linear(chromatin_columns, hidden)
        self.output = nn.Linear(2 * hidden, 1)

    def motifs(self, inward: Tensor) -> Tensor:
        """`one_hot` windows, read towards the other anchor, to (windows, features): of that strand, then the other."""
        features: Tensor = self.tower(inward)
        return features.flatten(1)

    def join(self, left: Tensor, right: Tensor) -> Tensor:
        """(pairs,) log odds, from what `from_sequence` and `from_chromatin` add up to at each anchor."""
        left, right = left.relu(), right.relu()
        log_odds: Tensor = self.output(torch.cat([left + right, left * right], dim=1))
        return log_odds[:, 0]
