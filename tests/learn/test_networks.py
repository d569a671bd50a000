import numpy as np
import pytest

from heartcore.learn.networks import Networks, Rows, back_propagate, mean_auc


def rows_of(class_count):
    random = np.random.default_rng(0)
    inputs = random.normal(size=(200, 3))
    return Rows.of(inputs, (inputs[:, 0].argsort().argsort() * class_count) // 200, class_count)


@pytest.mark.parametrize("class_count", [2, 4])
@pytest.mark.parametrize("loss", ["cross_entropy", "squared_error"])
def test_the_gradient_is_the_slope_of_the_loss(class_count, loss):
    rows = rows_of(class_count)
    weights = np.random.default_rng(1).normal(0, 0.5, (1, Networks.weight_count(rows)))
    nudges = 0.01 * np.eye(weights.size)
    up, down = (getattr(Networks(weights + sign * nudges, rows), loss)(rows) for sign in (1, -1))
    gradient = Networks(weights, rows).gradient(rows, rows.targets, loss).weights[0]
    assert gradient == pytest.approx((up - down) / 0.02, abs=1e-4)


def test_a_network_learns_only_from_what_its_mask_shows_whatever_its_neighbours():
    rows, masks = rows_of(3), np.array([[True, False, True], [False, True, True]])
    together, alone = Networks.start(rows, 0, 2), Networks.start(rows, 0)
    list(back_propagate(together, rows, epochs=30, rate=0.05, masks=masks))
    list(back_propagate(alone, rows, epochs=30, rate=0.05, masks=masks[:1]))
    seeing, blind = (mean_auc(rows.classes, one) for one in together.probabilities(rows))
    assert seeing > 0.95 > 0.7 > blind
    assert not together.hidden[1, :, 0].any()
    assert together.weights[0] == pytest.approx(alone.weights[0], abs=1e-3)
