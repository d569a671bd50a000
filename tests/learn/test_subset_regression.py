import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score

from heartcore.learn.subset_regression import SubsetError

RANDOM = np.random.default_rng(0)
_BASE = RANDOM.normal(size=(300, 4)) * [10, 10, 1, 0.001] + [130, 90, 0, 0]
# With an exact difference of two columns, and a constant.
INPUTS = np.column_stack([_BASE, _BASE[:, 0] - _BASE[:, 1], np.full(300, 0.1)])
TARGET = _BASE @ [0.05, -0.02, 0.3, 400] + RANDOM.normal(0, 0.3, 300)
FOLDS = np.arange(300) % 5
MASKS = np.vstack([np.ones(6, bool), np.eye(6, dtype=bool)[3], RANDOM.random((8, 6)) < 0.7])


@pytest.mark.parametrize("alpha", [1e-4, 0.01])
@pytest.mark.parametrize("regression", ["linear", "ridge", "lasso"])
def test_errors_are_scikit_learns(regression, alpha):
    model = {
        "linear": LinearRegression(),
        "ridge": Ridge(alpha),
        "lasso": Lasso(alpha, tol=1e-7, max_iter=100_000),
    }[regression]
    expected = [
        -cross_val_score(
            model, INPUTS[:, mask], TARGET, cv=PredefinedSplit(FOLDS), scoring="neg_mean_squared_error"
        ).mean()
        for mask in MASKS
    ]
    assert SubsetError(INPUTS, TARGET, FOLDS, regression, alpha)(MASKS) == pytest.approx(expected, rel=1e-3)
