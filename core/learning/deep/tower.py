"""The convolutional part that the sequence networks share."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...genome.arrays import Array
from ...genome.dna import UNKNOWN
from .training import as_array, as_tensor, one_thread

# Each base less the mean of the four, so that an unknown base is all 0 and favours none.
_ENCODING = np.vstack([np.eye(UNKNOWN) - 1 / UNKNOWN, np.zeros(UNKNOWN)]).astype(np.float32)
_NEAR_MIDDLE = 30  # bp from a window's middle to a filter's; most motifs lie this near their summit
_PAIR_SCALE = 16  # brings the shares of the 16 pairs of bases to the size of the filters' scores
POOLS = 2


def one_hot(bases: Array) -> Tensor:
    """(windows, width) codes as (windows, 4, width), centred on 0."""
    return as_tensor(_ENCODING[bases].transpose(0, 2, 1))


def input_gradients(log_odds: Callable[[Tensor], Tensor], bases: Array) -> Array:
    """(windows, width, 4): the gradient of each window's log odds with respect to its `one_hot` form."""
    windows = one_hot(bases).requires_grad_()
    with one_thread():
        (gradients,) = torch.autograd.grad(log_odds(windows).sum(), windows)
    return as_array(gradients.transpose(1, 2))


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
    """Filters that scan both strands.

    A strand's features are each filter's best match anywhere, then its best near the middle, and last how common each
    pair of neighbouring bases is.
    """

    def __init__(self, filters: int = 32, filter_length: int = 19) -> None:
        super().__init__()
        self.first = nn.Conv1d(UNKNOWN, filters, filter_length)
        self.features = POOLS * filters + UNKNOWN**2
        self.filter_of_feature = np.concatenate([np.tile(np.arange(filters), POOLS), np.full(UNKNOWN**2, -1)])

    def best_matches(self, strand: Tensor) -> tuple[Tensor, Tensor]:
        """The scores and the offsets of the best matches, each (windows, `POOLS`, filters), without gradients."""
        with torch.no_grad():
            # As an image one row high with the channels last, which PyTorch scans five times as fast.
            image = strand[:, :, None].contiguous(memory_format=torch.channels_last)
            matches = functional.conv2d(image, self.first.weight[:, :, None], self.first.bias)
            length, scores, offsets = matches.shape[3], [], []
            for outside in (0, max(length // 2 - _NEAR_MIDDLE, 0)):
                part = matches[..., outside : length - outside]
                score, offset = functional.max_pool2d(part, (1, part.shape[3]), return_indices=True)
                scores.append(score.flatten(1))
                offsets.append(offset.flatten(1) + outside)
        return torch.stack(scores, dim=1), torch.stack(offsets, dim=1)

    def _scores_at(self, strand: Tensor, offsets: Tensor) -> Tensor:
        """Only the best matches have a gradient. Scoring those again is far cheaper than a whole scan's gradient."""
        windows, _, width = strand.shape
        weights = self.first.weight.transpose(1, 2).flatten(1)
        stretches = strand.transpose(1, 2).flatten().unfold(0, weights.shape[1], UNKNOWN)
        starts = offsets + width * torch.arange(windows, device=offsets.device)[:, None, None]
        matched = stretches.index_select(0, starts.flatten()).view(*offsets.shape, -1)
        assert self.first.bias is not None
        return (matched * weights).sum(dim=3) + self.first.bias

    def _read(self, strand: Tensor) -> Tensor:
        scores, offsets = self.best_matches(strand)
        if torch.is_grad_enabled():
            scores = self._scores_at(strand, offsets)
        neighbours = strand[:, :, :-1] @ strand[:, :, 1:].transpose(1, 2) * (_PAIR_SCALE / strand.shape[2])
        return torch.cat([scores.relu().flatten(1), neighbours.flatten(1)], dim=1)

    def forward(self, windows: Tensor) -> Tensor:
        """`one_hot` windows of any width to (windows, 2 strands, features), the forward strand first.

        The reverse complement of a window gives exactly the same numbers with the strands swapped. So the maximum over
        strands ignores orientation, and their difference tells it.
        """
        return torch.stack([self._read(windows), self._read(windows.flip(1, 2))], dim=1)
