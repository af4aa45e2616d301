"""The two neural networks, which differ only in their settings."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from ...genome.arrays import Array
from .base import Settings, State
from .scaling import OnScaledColumns

_MIN_ROWS_TO_STOP_EARLY = 200
_MIN_BATCHES, _MAX_BATCH_ROWS = 20, 200


class _Network(OnScaledColumns):
    """scikit-learn trains the ReLU layers; they are kept as plain arrays."""

    tunable = frozenset({"alpha", "learning_rate_init", "max_iter", "early_stopping", "n_iter_no_change", "batch_size"})

    def _learn_scaled(self, scaled: Array, labels: Array) -> State:
        from sklearn.neural_network import MLPClassifier

        options = {
            "early_stopping": len(scaled) >= _MIN_ROWS_TO_STOP_EARLY,
            "batch_size": int(np.clip(len(scaled) // _MIN_BATCHES, 1, _MAX_BATCH_ROWS)),
            **self.settings,
        }
        network = MLPClassifier(random_state=self.seed, **options).fit(scaled, labels)
        state: State = {"layers": len(network.coefs_)}
        for layer, (weights, biases) in enumerate(zip(network.coefs_, network.intercepts_, strict=True)):
            state[f"weights{layer}"], state[f"biases{layer}"] = weights, biases
        return state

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
