"""The paper's neural networks on the tracks."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from ...genome.arrays import Array
from .base import Settings, State
from .dropout import train_with_dropout
from .scaling import OnScaledColumns

_MIN_ROWS_TO_STOP_EARLY = 200
_MIN_BATCHES, _MAX_BATCH_ROWS = 20, 200


def _batch_rows(rows: int) -> int:
    return int(np.clip(rows // _MIN_BATCHES, 1, _MAX_BATCH_ROWS))


def _as_state(weights: Sequence[Array], biases: Sequence[Array]) -> State:
    state: State = {"layers": len(weights)}
    for layer in range(len(weights)):
        state[f"weights{layer}"], state[f"biases{layer}"] = weights[layer], biases[layer]
    return state


class _Network(OnScaledColumns):
    """ReLU layers, kept as plain arrays. scikit-learn trains them unless a subclass does."""

    tunable = frozenset({"alpha", "learning_rate_init", "max_iter", "early_stopping", "n_iter_no_change", "batch_size"})

    def _learn_scaled(self, scaled: Array, labels: Array) -> State:
        from sklearn.neural_network import MLPClassifier

        options = {
            "early_stopping": len(scaled) >= _MIN_ROWS_TO_STOP_EARLY,
            "batch_size": _batch_rows(len(scaled)),
            **self.settings,
        }
        network = MLPClassifier(random_state=self.seed, **options).fit(scaled, labels)
        return _as_state(network.coefs_, network.intercepts_)

    def _log_odds(self, scaled: Array) -> Array:
        state = self._state
        output = scaled @ state["weights0"] + state["biases0"]
        for layer in range(1, state["layers"]):
            output = np.maximum(output, 0) @ state[f"weights{layer}"] + state[f"biases{layer}"]
        return np.asarray(output[:, 0])


class Perceptron(_Network):
    """The paper's multi-layer perceptron."""

    name = "mlp"
    label = "MLP"
    defaults: ClassVar[Settings] = {"hidden_layer_sizes": [20, 100], "alpha": 0.001}
    paper_settings: ClassVar[Mapping[str, Settings]] = {"K562": {"hidden_layer_sizes": [10, 40]}}
    seconds_a_million_cells = 0.04


class DeepNetwork(_Network):
    """The paper's deep network."""

    name = "ann"
    label = "Deep ANN"
    defaults: ClassVar[Settings] = {"hidden_layer_sizes": [120, 10], "alpha": 0.0}
    seconds_a_million_cells = 0.12


class DropoutNetwork(_Network):
    """The paper tried it on K562 alone, and gives neither its epochs nor its learning rate."""

    name = "dropout"
    label = "ANN with dropout"
    defaults: ClassVar[Settings] = {
        "hidden_layer_sizes": [120, 30, 10],
        "dropout": 0.2,
        "epochs": 10,
        "learning_rate_init": 0.001,
    }
    tunable = frozenset()
    seconds_a_million_cells = 0.12

    def _learn_scaled(self, scaled: Array, labels: Array) -> State:
        return _as_state(*train_with_dropout(scaled, labels, self.settings, _batch_rows(len(scaled)), self.seed))
