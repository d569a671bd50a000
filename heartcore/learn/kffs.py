"""Kernel F-score feature selection: keep the columns whose F-score is above the mean F-score."""

from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

Kernel = Literal["linear", "rbf"]


def f_scores(columns: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The spread of the class means about the overall mean, over the sum of the class variances."""
    classes = [columns[y == label] for label in np.unique(y)]
    between = sum((rows.mean(axis=0) - columns.mean(axis=0)) ** 2 for rows in classes)
    within = sum(rows.var(axis=0, ddof=min(1, len(rows) - 1)) for rows in classes)
    return between / np.maximum(within, 1e-12)


def _above_mean(scores: np.ndarray) -> np.ndarray:
    """Where all score alike, none is above the mean, and all are kept."""
    return (scores > np.nanmean(scores)) | (scores == np.nanmax(scores))


def _spread(columns: np.ndarray) -> np.ndarray:
    return np.where(np.ptp(columns, axis=0) > 1e-9, columns.std(axis=0), 1)


class KernelFScoreSelector(TransformerMixin, BaseEstimator):
    """Features are standardised, and then scored in one of two forms.

    With `per_feature`, the kernel is applied to each feature on its own, a feature scores the mean of its
    kernel columns, and the output is the chosen features, unchanged and so still named. Without it, as in the
    paper, the columns scored and put out are the kernel's values against each training row.

    An F-score sees one feature at a time, so it picks many that say the same. Each further one of `rounds`
    (per feature only) scores what the features left over add to those chosen, against that round's mean.
    `scores_` has a row for each round, with NaN for the features already chosen, and `thresholds_` their means.
    """

    def __init__(
        self, kernel: Kernel = "linear", per_feature: bool = True, rounds: int = 1, gamma: float = 0.5
    ) -> None:
        self.rounds = rounds
        self.kernel = kernel
        self.per_feature = per_feature
        self.gamma = gamma

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.kernel not in ("linear", "rbf"):
            raise ValueError(f"kernel is {self.kernel!r}; it must be 'linear' or 'rbf'.")
        rows, labels = validate_data(self, X, y, dtype=float)
        check_classification_targets(labels)
        self.mean_, self.scale_ = rows.mean(axis=0), _spread(rows)
        standard = (rows - self.mean_) / self.scale_
        if self.per_feature:
            self.scores_, self.support_ = self._select_features(standard, labels)
        else:
            self.scores_ = f_scores(self._kernel(standard, standard), labels)[None]
            self.support_ = _above_mean(self.scores_[0])
            self.landmarks_ = standard[self.support_]
        self.thresholds_ = np.nanmean(self.scores_, axis=1)
        return self

    def _select_features(self, standard: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chosen = np.zeros(standard.shape[1], bool)
        scores: list[np.ndarray] = []
        while len(scores) < self.rounds and not chosen.all():
            known, others = standard[:, chosen], standard[:, ~chosen]
            news = others - known @ np.linalg.lstsq(known, others)[0]
            alone = (news / _spread(news)).T[:, :, None]
            scores.append(np.full(len(chosen), np.nan))
            scores[-1][~chosen] = [f_scores(self._kernel(one, one), labels).mean() for one in alone]
            chosen |= _above_mean(scores[-1])
        return np.array(scores), chosen

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=float, reset=False)
        if self.per_feature:
            return rows[:, self.support_]
        return self._kernel((rows - self.mean_) / self.scale_, self.landmarks_)

    def _kernel(self, rows: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
        products = rows @ landmarks.T
        if self.kernel == "linear":
            return products
        distances = (rows**2).sum(axis=1)[:, None] + (landmarks**2).sum(axis=1) - 2 * products
        return np.exp(-self.gamma * distances / rows.shape[1])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
