"""The extreme learning machine as a scikit-learn classifier."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from heartcore.learn.elm_network import Activation, HiddenLayer, draw_weights
from heartcore.learn.elm_solver import output_weights


class ELMClassifier(ClassifierMixin, BaseEstimator):
    """A random hidden layer with least-squares output weights, fitted to targets of -1 and +1.

    `y` is a vector of classes, or a 0/1 matrix with a column for each label. Inputs are not scaled here:
    for standardised ones, a `weight_scale` near 1 / sqrt(inputs) keeps the units out of saturation.
    The fitted scores are `hidden_layer_(X) @ output_weights_`.
    """

    def __init__(
        self,
        hidden_units: int = 200,
        activation: Activation = "roots",
        exponent: float = 0.4,
        ridge: float = 0.0,
        direct_links: bool = False,
        weight_scale: float = 1.0,
        random_state: int | None = None,
    ) -> None:
        self.hidden_units = hidden_units
        self.activation = activation
        self.exponent = exponent
        self.ridge = ridge
        self.direct_links = direct_links
        self.weight_scale = weight_scale
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.hidden_units < 1 or self.ridge < 0 or not 0 <= self.exponent <= 1:
            raise ValueError(f"{self!r} needs hidden_units >= 1, ridge >= 0 and an exponent from 0 to 1")
        inputs, labels = validate_data(self, X, y, dtype=np.float64, multi_output=True)
        check_classification_targets(labels)
        self.multilabel_ = labels.ndim == 2 and labels.shape[1] > 1
        if self.multilabel_:
            if not np.isin(labels, (0, 1)).all():
                raise ValueError("A matrix of targets must hold only 0 and 1")
            self.classes_, present = np.arange(labels.shape[1]), labels == 1
        else:
            labels = column_or_1d(labels, warn=True)
            self.classes_ = np.unique(labels)
            present = labels[:, None] == self.classes_
        random = np.random.default_rng(self.random_state)
        weights = draw_weights(self.hidden_units, inputs.shape[1], random, self.weight_scale)
        self.hidden_layer_ = HiddenLayer(weights, self.activation, self.exponent, self.direct_links)
        self.output_weights_ = output_weights(self.hidden_layer_(inputs), 2.0 * present - 1, self.ridge)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        scores = self._scores(X)
        is_binary = len(self.classes_) == 2 and not self.multilabel_
        return scores[:, 1] if is_binary else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        scores = self._scores(X)
        return (scores > 0).astype(int) if self.multilabel_ else self.classes_[scores.argmax(axis=1)]

    def _scores(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.hidden_layer_(validate_data(self, X, dtype=np.float64, reset=False)) @ self.output_weights_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags
