"""Seeded training and prediction for any PyTorch module, and its weights as plain arrays.

All chance comes from the NumPy generator that the caller passes, so folds can be trained side by side.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from ...genome.arrays import Array
from ..algorithms.base import State

M = TypeVar("M", bound=nn.Module)

_WARM_UP_SHARE = 0.1  # of the steps, over which the learning rate rises; it then falls to 0
_ROWS_AT_ONCE = 128  # in prediction; their activations fit the processor's cache


class Schedule(NamedTuple):
    """How long and how fast to learn."""

    steps: int
    batch: int = 64
    learning_rate: float = 0.01
    weight_decay: float = 0.01


def device() -> torch.device:
    """A CUDA GPU where there is one, or else the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def as_tensor(values: Array) -> Tensor:
    """A copy in single precision, on the device."""
    return torch.from_numpy(np.array(values, dtype=np.float32, order="C")).to(device())


def as_array(tensor: Tensor) -> Array:
    """A copy in main memory."""
    return tensor.detach().cpu().numpy().copy()


@contextmanager
def one_thread() -> Iterator[None]:
    """PyTorch's sums depend on its thread count. Folds run side by side instead."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def initialise(module: M, rng: np.random.Generator) -> M:
    """Draws each linear and convolutional layer afresh, in PyTorch's own range, and moves the module to the device."""
    module.to(device())
    for layer in module.modules():
        if isinstance(layer, nn.Linear | nn.Conv1d):
            bound = layer.weight[0].numel() ** -0.5
            for parameter in layer.parameters():
                parameter.detach().copy_(as_tensor(rng.uniform(-bound, bound, tuple(parameter.shape))))
    return module


def dropout(values: Tensor, share: float, rng: np.random.Generator) -> Tensor:
    """Zeroes this share of the values and scales up the rest. PyTorch's own draws from a state that threads share."""
    kept = rng.random(tuple(values.shape), dtype=np.float32) >= share
    return values * as_tensor(kept) / (1 - share)


def _batches(rows: Array, schedule: Schedule, rng: np.random.Generator) -> Iterator[Array]:
    """Passes over the rows, each in a new order."""
    size, waiting = min(schedule.batch, len(rows)), rows[:0]
    for _ in range(schedule.steps):
        if len(waiting) < size:
            waiting = np.concatenate([waiting, rng.permutation(rows)])
        yield waiting[:size]
        waiting = waiting[size:]


def train(
    module: nn.Module, loss_of: Callable[[Array], Tensor], rows: Array, schedule: Schedule, rng: np.random.Generator
) -> None:
    """Lowers `loss_of(a batch of these row numbers)` by AdamW. A row that is listed twice is seen twice as often."""
    optimiser = torch.optim.AdamW(module.parameters(), weight_decay=schedule.weight_decay, fused=True)
    module.train()
    with one_thread():
        for step, batch in enumerate(_batches(rows, schedule, rng)):
            done = (step + 0.5) / schedule.steps
            pace = min(done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE))
            optimiser.param_groups[0]["lr"] = schedule.learning_rate * pace
            optimiser.zero_grad()
            torch.autograd.backward(loss_of(batch))
            optimiser.step()
    module.eval()


def in_batches(apply: Callable[[Array], Tensor], values: Array) -> Array:
    """`apply` on a few rows at a time and without gradients, joined."""
    starts = range(0, max(len(values), 1), _ROWS_AT_ONCE)
    with one_thread(), torch.no_grad():
        return np.concatenate([as_array(apply(values[start : start + _ROWS_AT_ONCE])) for start in starts])


def weights_of(module: nn.Module) -> State:
    """An array for each parameter, by name."""
    return {name: as_array(tensor) for name, tensor in module.state_dict().items()}


def with_weights(module: M, weights: State) -> M:
    """The module with the weights that `weights_of` gave, on the device and ready to predict. Other keys are unused."""
    module.load_state_dict({name: as_tensor(weights[name]) for name in module.state_dict()})
    return module.to(device()).eval()
