"""A small convolutional network that predicts several tracks' binding from a window of bases."""

from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from ...genome.arrays import Array
from ...genome.dna import reverse_complement
from ..algorithms.base import Estimator, Settings, State
from ..dataset import Dataset
from . import require_torch

if TYPE_CHECKING:
    from torch import Tensor

    from .binding_layers import BindingLayers

UNLABELLED = -1  # a window that is neither a positive nor a negative of a track
_FEWEST_STEPS = 400
_SECONDS_A_STEP = 0.004


class BindingNetwork(Estimator):
    """Values are (rows, width) base codes, of which it reads the middle `width`, shifted a little in training.

    Targets are (rows, tracks): 1, 0 or `UNLABELLED`. A row is seen as many times a pass as its weight says.
    """

    defaults: ClassVar[Settings] = {
        "width": 201,
        "filters": 32,
        "filter_length": 25,
        "hidden": 64,
        "shift": 10,
        "dropout": 0.2,
        "passes": 30,
        "most_steps": 5000,
        "batch": 64,
        "learning_rate": 0.004,
        "weight_decay": 0.05,
    }
    layers: "BindingLayers"

    @property
    def options(self) -> Settings:
        """The settings over the defaults."""
        return {**self.defaults, **self.settings}

    def _steps(self, rows: int) -> int:
        options = self.options
        return int(min(max(options["passes"] * rows // options["batch"], _FEWEST_STEPS), options["most_steps"]))

    def seconds(self, rows: int) -> float:
        """Rough seconds of one fit on one core."""
        return _SECONDS_A_STEP * self._steps(rows)

    def _new_layers(self, tracks: int) -> "BindingLayers":
        require_torch()
        from .binding_layers import BindingLayers

        options = self.options
        return BindingLayers(tracks, options["filters"], options["filter_length"], options["hidden"])

    def fit(self, data: Dataset, rows: Array) -> Self:
        targets = data.targets.reshape(len(data.targets), -1)
        layers = self._new_layers(targets.shape[1])
        from torch.nn.functional import binary_cross_entropy_with_logits

        from .tower import one_hot, shifted
        from .training import Schedule, as_tensor, dropout, initialise, train

        options, rng = self.options, np.random.default_rng(self.seed)

        def loss_of(batch: Array) -> "Tensor":
            windows = one_hot(shifted(data.values[batch], options["width"], options["shift"], rng))
            log_odds = layers.head(dropout(layers.pooled(windows), options["dropout"], rng))
            bound, labelled = as_tensor(targets[batch] == 1), as_tensor(targets[batch] != UNLABELLED)
            return binary_cross_entropy_with_logits(log_odds, bound, labelled, reduction="sum") / len(batch)

        schedule = Schedule(self._steps(len(rows)), options["batch"], options["learning_rate"], options["weight_decay"])
        if data.weights is not None:
            rows = np.repeat(rows, data.weights[rows])
        train(initialise(layers, rng), loss_of, rows, schedule, rng)
        self.layers = layers
        return self

    def log_odds(self, values: Array) -> Array:
        """(rows, tracks)."""
        from .tower import middle, one_hot
        from .training import in_batches

        return in_batches(lambda bases: self.layers(one_hot(bases)), middle(values, self.options["width"]))

    def predict(self, values: Array) -> Array:
        """(rows, tracks), from 0 to 1."""
        from scipy.special import expit

        return np.asarray(expit(self.log_odds(values).astype(float)))

    def gradients(self, values: Array, output: int) -> Array:
        """(rows, width that is read, 4): how one track's log odds change with each base's share of a position."""
        from .tower import input_gradients, middle

        return input_gradients(lambda windows: self.layers(windows)[:, output], middle(values, self.options["width"]))

    def best_stretches(self, values: Array) -> tuple[Array, Array]:
        """Each filter's best match on either strand: (rows, filters) scores, and (rows, filters, length) codes."""
        from .tower import middle, one_hot
        from .training import in_batches

        bases, tower = middle(values, self.options["width"]), self.layers.tower
        strands = np.stack([bases, reverse_complement(bases)], axis=1)
        flat, shape = strands.reshape(-1, bases.shape[1]), (len(bases), 2, -1)
        scores = in_batches(lambda some: tower.best_matches(one_hot(some))[0][:, 0], flat).reshape(shape)
        offsets = in_batches(lambda some: tower.best_matches(one_hot(some))[1][:, 0], flat).reshape(shape)
        strand, row = scores.argmax(axis=1), np.arange(len(bases))[:, None]
        stretches = np.lib.stride_tricks.sliding_window_view(strands, self.options["filter_length"], axis=2)
        return scores.max(axis=1), stretches[row, strand, offsets[row, strand, np.arange(strand.shape[1])]]

    def without_each_filter(self, values: Array) -> Array:
        """(rows, filters, tracks): the change in log odds when one filter gives its mean over these rows instead."""
        from .tower import middle, one_hot
        from .training import as_tensor, in_batches

        layers = self.layers
        pooled = in_batches(lambda bases: layers.pooled(one_hot(bases)), middle(values, self.options["width"]))
        silenced, mean = layers.tower.filter_of_feature == np.arange(self.options["filters"])[:, None], pooled.mean(0)

        def changes(some: Array) -> "Tensor":
            each_silenced = np.where(silenced, mean, some[:, None])
            return layers.head(as_tensor(each_silenced)) - layers.head(as_tensor(some))[:, None]

        return in_batches(changes, pooled)

    def save(self) -> State:
        from .training import weights_of

        return {"options": dict(self.options), **weights_of(self.layers)}

    def load(self, state: State) -> Self:
        self.settings = state["options"]
        layers = self._new_layers(len(state["output.bias"]))
        from .training import with_weights

        self.layers = with_weights(layers, state)
        return self
