"""A network that tells loops from other pairs by the sequence and the chromatin of their two anchors."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from ...genome.arrays import Array
from ...genome.dna import reverse_complement
from ..algorithms.base import Estimator, Settings, State
from ..dataset import Dataset
from . import require_torch
from .binding import BindingNetwork

if TYPE_CHECKING:
    from torch import Tensor

    from .anchor_layers import AnchorLayers

TOWER_OPTIONS = ("width", "filters", "filter_length")


def anchor_values(bases: Array | None = None, chromatin: Array | None = None) -> Array:
    """A record for each pair, with a field for each input that is given. Each anchor is turned to face the other.

    `bases` is (pairs, 2, width) and `chromatin` (pairs, 2, tracks, bins): left anchor first, along the forward strand.
    """
    fields = {}
    if bases is not None:
        fields["bases"] = np.stack([bases[:, 0], reverse_complement(bases[:, 1])], axis=1)
    if chromatin is not None:
        inward = np.stack([chromatin[:, 0], chromatin[:, 1, :, ::-1]], axis=1)
        fields["chromatin"] = np.arcsinh(inward).reshape(len(inward), 2, -1)  # a logarithm that takes any sign
    layout = [(name, values.dtype, values.shape[1:]) for name, values in fields.items()]
    records = np.empty(len(next(iter(fields.values()))), layout)
    for name, values in fields.items():
        records[name] = values
    return records


@dataclass
class AnchorNetwork(Estimator):
    """Values are those of `anchor_values`. Layers that `start` has weights for begin with those."""

    defaults: ClassVar[Settings] = {
        # As the binding network's, so that starting from it differs from training from scratch in the weights alone.
        **{name: BindingNetwork.defaults[name] for name in TOWER_OPTIONS},
        "hidden": 16,
        "shift": 10,
        "dropout": 0.3,
        "passes": 30,
        "most_steps": 2000,  # bounds the time on a whole genome's loops
        "batch": 32,
        "learning_rate": 0.01,
        "weight_decay": 0.1,
    }

    start: State = field(default_factory=dict)

    @property
    def options(self) -> Settings:
        """The settings over the defaults."""
        return {**self.defaults, **self.settings}

    @property
    def reads_chromatin(self) -> bool:
        """After `fit` or `load`."""
        return len(self._mean) > 0

    def _new_layers(self) -> "AnchorLayers":
        require_torch()
        from .anchor_layers import AnchorLayers

        options = self.options
        filters = options["filters"] if self._reads_bases else 0
        return AnchorLayers(filters, options["filter_length"], len(self._mean), options["hidden"])

    def _log_odds(self, values: Array, cut: Callable[[Array], Array], drop: Callable[["Tensor"], "Tensor"]) -> "Tensor":
        import torch

        from .tower import one_hot
        from .training import as_tensor

        layers, inputs = self.layers, []
        if self._reads_bases:
            windows = cut(np.concatenate([values["bases"][:, 0], values["bases"][:, 1]]))
            inputs.append(layers.from_sequence(drop(layers.motifs(one_hot(windows)))))
        if self.reads_chromatin:
            columns = np.concatenate([values["chromatin"][:, 0], values["chromatin"][:, 1]])
            inputs.append(layers.from_chromatin(drop(as_tensor((columns - self._mean) / self._spread))))
        anchors = torch.stack(inputs).sum(dim=0)
        return layers.join(anchors[: len(values)], anchors[len(values) :])

    def _learn_inputs(self, values: Array) -> None:
        fields = values.dtype.names or ()
        self._reads_bases = "bases" in fields
        columns = values["chromatin"] if "chromatin" in fields else np.empty((len(values), 2, 0))
        self._mean, spread = columns.mean(axis=(0, 1)), columns.std(axis=(0, 1))
        self._spread = np.where(spread > 0, spread, 1)

    def fit(self, data: Dataset, rows: Array) -> Self:
        self._learn_inputs(data.values[rows])
        layers = self._new_layers()
        from torch.nn.functional import binary_cross_entropy_with_logits

        from .tower import shifted
        from .training import Schedule, as_tensor, dropout, initialise, train, weights_of, with_weights

        options, rng = self.options, np.random.default_rng(self.seed)
        self.layers: AnchorLayers = with_weights(layers, weights_of(initialise(layers, rng)) | self.start)

        def loss_of(batch: Array) -> "Tensor":
            log_odds = self._log_odds(
                data.values[batch],
                lambda bases: shifted(bases, options["width"], options["shift"], rng),
                lambda features: dropout(features, options["dropout"], rng),
            )
            return binary_cross_entropy_with_logits(log_odds, as_tensor(data.targets[batch]))

        steps = min(int(np.ceil(options["passes"] * len(rows) / options["batch"])), options["most_steps"])
        schedule = Schedule(steps, options["batch"], options["learning_rate"], options["weight_decay"])
        train(self.layers, loss_of, rows, schedule, rng)
        return self

    def log_odds(self, values: Array) -> Array:
        """(pairs,)."""
        from .tower import middle
        from .training import in_batches

        width = self.options["width"]
        return in_batches(
            lambda some: self._log_odds(some, lambda bases: middle(bases, width), lambda features: features), values
        )

    def predict(self, values: Array) -> Array:
        """(pairs,), from 0 to 1."""
        from scipy.special import expit

        return np.asarray(expit(self.log_odds(values).astype(float)))

    def gradients(self, bases: Array) -> Array:
        """(2, width, 4), on the forward strand, for one pair's (2, width) codes and a network on sequence alone."""
        from .tower import input_gradients

        def log_odds(windows: "Tensor") -> "Tensor":
            anchors = self.layers.from_sequence(self.layers.motifs(windows))
            return self.layers.join(anchors[:1], anchors[1:])

        left, right = input_gradients(log_odds, anchor_values(bases[None])["bases"][0])
        return np.stack([left, right[::-1, ::-1]])

    def save(self) -> State:
        from .training import weights_of

        return {"options": dict(self.options), "mean": self._mean, "spread": self._spread, **weights_of(self.layers)}

    def load(self, state: State) -> Self:
        self.settings, self._reads_bases = state["options"], "from_sequence.weight" in state
        self._mean, self._spread = state["mean"], state["spread"]
        layers = self._new_layers()
        from .training import with_weights

        self.layers = with_weights(layers, state)
        return self
