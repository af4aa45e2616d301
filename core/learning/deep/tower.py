"""The convolutional part that the sequence networks share."""

import numpy as np
import torch
from torch import Tensor, nn

from ...genome.arrays import Array
from ...genome.dna import UNKNOWN
from .training import as_tensor

# Each base less the mean of the four, so that an unknown base is all 0 and favours none.
_ENCODING = np.vstack([np.eye(UNKNOWN) - 1 / UNKNOWN, np.zeros(UNKNOWN)]).astype(np.float32)
_NEAR_MIDDLE = 30  # bp from a window's middle to a filter's; most motifs lie this near their summit
_POOLS = 3


def one_hot(bases: Array) -> Tensor:
    """(windows, width) codes as (windows, 4, width), centred on 0."""
    return as_tensor(_ENCODING[bases].transpose(0, 2, 1))


def middle(bases: Array, width: int) -> Array:
    """The middle of the last axis."""
    start = (bases.shape[-1] - width) // 2
    return bases[..., start : start + width]


def shifted(bases: Array, width: int, reach: int, rng: np.random.Generator) -> Array:
    """Of each of (windows, wider) codes, a stretch that lies up to `reach` from the middle, as far as there is room."""
    margin = (bases.shape[1] - width) // 2
    reach = min(reach, margin)
    starts = margin + rng.integers(-reach, reach + 1, len(bases))
    return np.asarray(np.lib.stride_tricks.sliding_window_view(bases, width, axis=1)[np.arange(len(bases)), starts])


class Tower(nn.Module):
    """Filters that scan both strands. Each gives its best match, its best near the middle, and its mean match."""

    def __init__(self, filters: int = 32, filter_length: int = 19) -> None:
        super().__init__()
        self.first = nn.Conv1d(UNKNOWN, filters, filter_length)
        self.features = _POOLS * filters

    def _read(self, strand: Tensor) -> Tensor:
        matches = self.first(strand).relu()
        outside = max(matches.shape[2] // 2 - _NEAR_MIDDLE, 0)
        near = matches[:, :, outside : matches.shape[2] - outside]
        return torch.cat([matches.max(dim=2).values, near.max(dim=2).values, matches.mean(dim=2)], dim=1)

    def forward(self, windows: Tensor) -> Tensor:
        """`one_hot` windows of any width to (windows, 2 strands, features), the forward strand first.

        The reverse complement of a window gives exactly the same numbers with the strands swapped. So the maximum over
        strands ignores orientation, and their difference tells it.
        """
        return torch.stack([self._read(windows), self._read(windows.flip(1, 2))], dim=1)
