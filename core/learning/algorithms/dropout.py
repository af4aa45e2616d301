"""Training of ReLU layers with dropout, which scikit-learn lacks. It is in NumPy so that it needs no PyTorch."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...genome.arrays import Array
from .base import Settings

# Adam's constants, as Kingma and Ba give them.
_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-8


class _Adam:
    """Moves one array of parameters, in place, against its gradients."""

    def __init__(self, parameters: Array, rate: float) -> None:
        self.parameters, self.rate, self.steps = parameters, rate, 0
        self.mean, self.square = np.zeros_like(parameters), np.zeros_like(parameters)

    def step(self, gradient: Array) -> None:
        self.steps += 1
        self.mean += (1 - _MEAN_DECAY) * (gradient - self.mean)
        self.square += (1 - _SQUARE_DECAY) * (gradient**2 - self.square)
        rate = self.rate * (1 - _SQUARE_DECAY**self.steps) ** 0.5 / (1 - _MEAN_DECAY**self.steps)
        self.parameters -= rate * self.mean / (np.sqrt(self.square) + _EPSILON)


def dropout_masks(rows: int, widths: Sequence[int], share: float, rng: np.random.Generator) -> list[Array]:
    """For each hidden layer, (rows, width): 0 for a dropped unit, and for the others what makes the mean 1.

    As in the paper, nothing is dropped from the last hidden layer.
    """
    masks = [np.where(rng.random((rows, width)) < share, 0, 1 / (1 - share)) for width in widths[:-1]]
    return [mask.astype(np.float32) for mask in (*masks, np.ones((rows, widths[-1])))]


def gradients(
    weights: Sequence[Array], biases: Sequence[Array], values: Array, labels: Array, masks: Sequence[Array]
) -> list[Array]:
    """Of the mean cross-entropy: for each layer's weights, and then for each layer's biases."""
    from scipy.special import expit

    inputs = [values]
    for layer, mask in enumerate(masks):
        inputs.append(np.maximum(inputs[layer] @ weights[layer] + biases[layer], 0) * mask)
    error = (expit(inputs[-1] @ weights[-1] + biases[-1]) - labels[:, None]) / len(labels)
    of_weights: list[Array] = []
    of_biases: list[Array] = []
    for layer in reversed(range(len(weights))):
        of_weights.insert(0, inputs[layer].T @ error)
        of_biases.insert(0, error.sum(axis=0))
        if layer:
            error = np.where(inputs[layer] > 0, (error @ weights[layer].T) * masks[layer - 1], 0)
    return of_weights + of_biases


def _glorot(inputs: int, outputs: int, rng: np.random.Generator) -> Array:
    bound = np.sqrt(6 / (inputs + outputs))
    return rng.uniform(-bound, bound, (inputs, outputs)).astype(np.float32)


def train_with_dropout(
    values: Array, labels: Array, settings: Settings, batch_rows: int, seed: int
) -> tuple[list[Array], list[Array]]:
    """The weights and the biases of each layer."""
    widths, share = settings["hidden_layer_sizes"], settings["dropout"]
    epochs, rate = settings["epochs"], settings["learning_rate_init"]
    if not 0 <= share < 1:
        raise ValueError("dropout must be at least 0 and below 1.")
    if min(epochs, rate, min(widths, default=0)) <= 0:
        raise ValueError("epochs, learning_rate_init and each of hidden_layer_sizes must be above 0.")
    rng = np.random.default_rng(seed)
    weights = [_glorot(inputs, outputs, rng) for inputs, outputs in pairwise([values.shape[1], *widths, 1])]
    biases = [np.zeros(layer.shape[1], dtype=np.float32) for layer in weights]
    optimisers = [_Adam(parameters, rate) for parameters in weights + biases]
    for _ in range(epochs):
        for batch in np.array_split(rng.permutation(len(values)), len(values) // batch_rows):
            masks = dropout_masks(len(batch), widths, share, rng)
            slopes = gradients(weights, biases, values[batch], labels[batch], masks)
            for optimiser, slope in zip(optimisers, slopes, strict=True):
                optimiser.step(slope)
    return weights, biases
