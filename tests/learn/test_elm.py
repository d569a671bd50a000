import numpy as np
import pytest
from scipy.linalg import pinv
from sklearn.utils.estimator_checks import parametrize_with_checks

from heartcore.learn.elm import ELMClassifier
from heartcore.learn.elm_network import ACTIVATIONS, HiddenLayer, activate, draw_weights
from heartcore.learn.elm_solver import nested_output_weights, output_weights

RANDOM = np.random.default_rng(0)
INPUTS = RANDOM.normal(size=(400, 6))
CLASSES = np.digitize(INPUTS[:, 0] + INPUTS[:, 1] ** 2, [0.5, 2])
TARGETS = 2.0 * np.eye(3)[CLASSES] - 1


@parametrize_with_checks([ELMClassifier(hidden_units=20, ridge=0.01, random_state=0)])
def test_estimator_contract(estimator, check):
    check(estimator)


def test_activations_follow_their_formulas():
    z = np.array([-900.0, -4, 0, 0.25])
    assert activate(z, "roots", 0.5) == pytest.approx([-30, -2, 0, 0.5])
    assert activate(z, "roots", 0).tolist() == [-1, -1, 0, 1]
    assert activate(z, "roots", 1) == pytest.approx(z)
    assert activate(z, "sigmoid") == pytest.approx([0, 1 / (1 + np.e**4), 0.5, 1 / (1 + np.e**-0.25)])


@pytest.mark.parametrize("offset", [0, 30], ids=["centred", "far from zero"])
@pytest.mark.parametrize("units", [60, 350], ids=["tall", "wide"])
@pytest.mark.parametrize("exponent", [0, 0.4, 1])
def test_unseen_rows_get_the_pseudo_inverses_scores(exponent, units, offset):
    hidden = HiddenLayer(draw_weights(units, 6, np.random.default_rng(1)), "roots", exponent)(INPUTS + offset)
    sizes = [5, units // 2, units]
    for size, weights in zip(sizes, nested_output_weights(hidden[:300], TARGETS[:300], sizes), strict=True):
        expected = hidden[300:, :size] @ (pinv(hidden[:300, :size]) @ TARGETS[:300])
        np.testing.assert_allclose(hidden[300:, :size] @ weights, expected, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize(("exponent", "ridge"), [(0.4, 3.0), (1, 1e-10)])
def test_ridge_shrinks_each_singular_direction(exponent, ridge):
    hidden = HiddenLayer(draw_weights(40, 6, np.random.default_rng(1)), "roots", exponent)(INPUTS)
    left, singular, _ = np.linalg.svd(hidden, full_matrices=False)
    expected = left * (singular**2 / (singular**2 + ridge)) @ (left.T @ TARGETS)
    np.testing.assert_allclose(hidden @ output_weights(hidden, TARGETS, ridge), expected, atol=1e-7)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_learns_a_curved_boundary(activation):
    model = ELMClassifier(80, activation, ridge=0.01, weight_scale=0.5, random_state=0)
    assert model.fit(INPUTS[:300, :2], CLASSES[:300]).score(INPUTS[300:, :2], CLASSES[300:]) > 0.85


def test_direct_links_carry_several_linear_labels_past_a_single_unit():
    labels = (INPUTS[:, :2] > 0).astype(int)
    model = ELMClassifier(hidden_units=1, direct_links=True, random_state=0).fit(INPUTS, labels)
    assert (model.predict(INPUTS) == labels).mean() > 0.95
    assert model.output_weights_.shape == (1 + 6 + 1, 2)


@pytest.mark.parametrize("level", [0.0, 1.0])
def test_a_layer_that_never_varies_predicts_what_the_pseudo_inverse_does(level):
    hidden = np.full((400, 70), level)
    np.testing.assert_allclose(output_weights(hidden, TARGETS), pinv(hidden) @ TARGETS, atol=1e-12)
