import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from heartcore.learn.monotone import MonotoneNetwork, fit_monotone, sigmoid

random = np.random.default_rng(0)
ROWS = random.normal(size=(1000, 3))
TARGET = (random.random(1000) < sigmoid(ROWS @ [1.5, -1, -1])).astype(float)


def test_a_rising_input_that_protects_in_the_data_gets_no_weight():
    weights = fit_monotone(ROWS, TARGET, np.array([True, True, False]), units=3, penalty=1e-3, seed=0)
    network = MonotoneNetwork.of(weights, 3)
    first, second, third = (network.probability(ROWS + step) - network.probability(ROWS) for step in np.eye(3))
    assert (first > 0).all()
    assert (second == 0).all()
    assert third.mean() < -0.1


def test_without_units_or_bounds_it_is_logistic_regression():
    weights = fit_monotone(ROWS, TARGET, np.zeros(3, bool), units=0, penalty=0, seed=0)
    peer = LogisticRegression(C=1e9).fit(ROWS, TARGET)
    assert weights == pytest.approx([*peer.coef_[0], *peer.intercept_], abs=0.01)
