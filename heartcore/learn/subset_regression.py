"""Cross-validated error of a linear model on many subsets of features, from one Gram matrix for each fold."""

from typing import Literal, get_args

import numpy as np

Regression = Literal["linear", "lasso", "ridge"]
REGRESSIONS: tuple[Regression, ...] = get_args(Regression)

_JITTER = 1e-10  # lets exactly collinear features be solved
_LASSO_STEPS = 60
_LASSO_THRESHOLD = 0.02  # as a share of the target's standard deviation


class SubsetError:
    """Maps masks (subsets, features) to mean squared error over folds. `alpha` means what it does in scikit-learn."""

    def __init__(
        self, inputs: np.ndarray, target: np.ndarray, fold_of_row: np.ndarray, regression: Regression, alpha: float
    ) -> None:
        # Solved in standardised units for accuracy; the penalties are rescaled to stay those of the given units.
        spread = np.where(np.ptp(inputs, axis=0) > 0, inputs.std(axis=0), 1)
        table = np.column_stack([inputs / spread, target])
        held_out = [fold_of_row == fold for fold in np.unique(fold_of_row)]
        centred = [table - table[~held].mean(axis=0) for held in held_out]
        self._train = np.array([_moments(rows[~held]) for rows, held in zip(centred, held_out, strict=True)])
        self._test = np.array([_moments(rows[held]) for rows, held in zip(centred, held_out, strict=True)])
        train_rows = np.array([[np.sum(~held)] for held in held_out])
        self._l2 = _JITTER + (regression == "ridge") * alpha / spread**2 / train_rows
        self._l1 = alpha / spread if regression == "lasso" else None
        self._threshold = _LASSO_THRESHOLD * (target.std() or 1)

    def __call__(self, masks: np.ndarray) -> np.ndarray:
        used = masks[:, None, :]
        gram = self._train[:, :-1, :-1] * (used[..., None] & used[..., None, :])
        np.einsum("...ii->...i", gram)[...] += np.where(used, self._l2, 1)
        moments = (self._train[:, :-1, -1] * used)[..., None]
        weights = np.linalg.solve(gram, moments) if self._l1 is None else self._lasso(gram, moments, self._l1)
        residual = np.concatenate([weights, np.full_like(weights[..., :1, :], -1)], axis=-2)
        return (residual.mT @ self._test @ residual).mean(axis=(1, 2, 3))

    def _lasso(self, gram: np.ndarray, moments: np.ndarray, l1: np.ndarray) -> np.ndarray:
        """Alternating directions (ADMM), for all subsets and folds at once.

        Coupling each weight in proportion to its penalty gives all of them one soft threshold.
        """
        coupling = l1 / self._threshold
        inverse = np.linalg.inv(gram + np.diag(coupling))
        start, pull = inverse @ moments, inverse * coupling
        sparse, dual = np.zeros_like(start), np.zeros_like(start)
        for _ in range(_LASSO_STEPS):
            weights = start + pull @ (sparse - dual)
            shifted = weights + dual
            dual = shifted.clip(-self._threshold, self._threshold)
            sparse = shifted - dual
        return weights


def _moments(rows: np.ndarray) -> np.ndarray:
    return rows.T @ rows / len(rows)
