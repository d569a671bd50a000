"""Many small feed-forward networks at once: each step is one array operation over all of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from heartcore.learn.metrics import roc_auc

HIDDEN_UNITS = 8
Loss = Literal["cross_entropy", "squared_error"]


@dataclass(frozen=True)
class Rows:
    """Inputs with a closing column of ones, and each row's class."""

    inputs: np.ndarray
    classes: np.ndarray
    class_count: int

    @classmethod
    def of(cls, inputs: np.ndarray, classes: np.ndarray, class_count: int) -> "Rows":
        return cls(np.column_stack([inputs, np.ones(len(inputs))]).astype(np.float32), classes, class_count)

    @property
    def targets(self) -> np.ndarray:
        """(classes after the first, rows), one-hot."""
        return (self.classes == np.arange(1, self.class_count)[:, None]).astype(np.float32)


class Networks:
    """One tanh layer. There is an output for each class after the first, so two classes have one sigmoid.

    `weights` has a row for each network; the layers are views of it.
    """

    def __init__(self, weights: np.ndarray, like: Rows) -> None:
        count, width, outputs = len(weights), like.inputs.shape[1], like.class_count - 1
        self.weights = np.asarray(weights, np.float32)
        first = HIDDEN_UNITS * width
        self.hidden = self.weights[:, :first].reshape(count, HIDDEN_UNITS, width)
        self.output = self.weights[:, first:-outputs].reshape(count, outputs, HIDDEN_UNITS)
        self.bias = self.weights[:, -outputs:, None]

    @staticmethod
    def weight_count(like: Rows) -> int:
        return HIDDEN_UNITS * like.inputs.shape[1] + (HIDDEN_UNITS + 1) * (like.class_count - 1)

    @classmethod
    def start(cls, rows: Rows, seed: int, count: int = 1) -> "Networks":
        """Equal small random weights, so that networks differ only by what is done to them afterwards."""
        weights = np.random.default_rng(seed).normal(0, 0.1, cls.weight_count(rows))
        networks = cls(np.tile(weights, (count, 1)), rows)
        people = np.bincount(rows.classes, minlength=rows.class_count) + 1
        networks.bias[:] = np.log(people[1:] / people[0])[:, None]
        return networks

    def forward(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Activations (networks, units, rows), and probabilities (networks, classes after the first, rows)."""
        activations = self.hidden.reshape(-1, rows.inputs.shape[1]) @ rows.inputs.T
        activations = np.tanh(activations, out=activations).reshape(len(self.weights), HIDDEN_UNITS, -1)
        odds = self.output @ activations
        odds += self.bias
        np.exp(np.minimum(odds, 15, out=odds), out=odds)
        odds /= 1 + odds.sum(axis=1, keepdims=True)
        return activations, odds

    def probabilities(self, rows: Rows) -> np.ndarray:
        """(networks, classes, rows)"""
        later = self.forward(rows)[1]
        return np.concatenate([np.maximum(1 - later.sum(axis=1, keepdims=True), 0), later], axis=1)

    def squared_error(self, rows: Rows) -> np.ndarray:
        return np.square(self.forward(rows)[1] - rows.targets).mean(axis=(1, 2))

    def cross_entropy(self, rows: Rows) -> np.ndarray:
        of_truth = self.probabilities(rows)[:, rows.classes, np.arange(len(rows.classes))]
        return -np.log(np.maximum(of_truth, 1e-7)).mean(axis=1)

    def gradient(self, rows: Rows, targets: np.ndarray, loss: Loss) -> "Networks":
        activations, probabilities = self.forward(rows)
        error = probabilities - targets
        if loss == "squared_error":
            error -= (error * probabilities).sum(axis=1, keepdims=True)
            error *= probabilities * (2 / len(targets))
        error /= len(rows.classes)
        gradient = Networks(np.empty_like(self.weights), rows)
        gradient.output[:] = error @ activations.transpose(0, 2, 1)
        gradient.bias[:] = error.sum(axis=2, keepdims=True)
        slopes = np.subtract(1, np.square(activations, out=activations), out=activations)
        # With one output, its weight factors out of the sum over rows, which saves a pass over the largest array.
        single = len(targets) == 1
        slopes *= error if single else self.output.transpose(0, 2, 1) @ error
        gradient.hidden[:] = (slopes.reshape(-1, len(rows.classes)) @ rows.inputs).reshape(self.hidden.shape)
        if single:
            gradient.hidden *= self.output.transpose(0, 2, 1)
        return gradient


def back_propagate(
    networks: Networks,
    rows: Rows,
    *,
    epochs: int,
    rate: float,
    loss: Loss = "cross_entropy",
    decay: float = 0,
    masks: np.ndarray | None = None,
) -> Iterator[int]:
    """Train in place by full-batch Adam, yielding after each epoch.

    `decay` is the precision of a Gaussian prior on the weights, so it matters less with more rows.
    `masks` (networks, inputs) says which inputs each network may see: weights from the others stay zero.
    """
    seen = None if masks is None else np.column_stack([masks, np.ones(len(masks))]).astype(np.float32)[:, None]
    if seen is not None:
        networks.hidden *= seen
    targets = rows.targets
    mean, square = np.zeros_like(networks.weights), np.zeros_like(networks.weights)
    for epoch in range(1, epochs + 1):
        gradient = networks.gradient(rows, targets, loss)
        gradient.hidden += decay / len(rows.classes) * networks.hidden
        # Centred over all the classes, so that the first, whose weights are fixed at zero, is not favoured.
        centred = networks.output - networks.output.sum(axis=1, keepdims=True) / rows.class_count
        gradient.output += decay / len(rows.classes) * centred
        if seen is not None:
            gradient.hidden *= seen
        mean += 0.1 * (gradient.weights - mean)
        square += 0.001 * (np.square(gradient.weights) - square)
        step = rate * (1 - 0.999**epoch) ** 0.5 / (1 - 0.9**epoch)
        networks.weights -= step * mean / (np.sqrt(square) + 1e-8)
        yield epoch


def mean_auc(classes: np.ndarray, probabilities: np.ndarray) -> float:
    """Each class against the rest, averaged; `probabilities` is (classes, rows)."""
    judged = range(len(probabilities)) if len(probabilities) > 2 else [1]
    return float(np.mean([roc_auc(classes == index, probabilities[index]) for index in judged]))
