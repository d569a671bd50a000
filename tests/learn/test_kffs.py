import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from heartcore.learn.kffs import KernelFScoreSelector, f_scores

RANDOM = np.random.default_rng(0)
LABELS = np.repeat([0, 1], 150)
NOISE = RANDOM.normal(size=(300, 4))


@parametrize_with_checks([KernelFScoreSelector("rbf", rounds=2), KernelFScoreSelector(per_feature=False)])
def test_estimator_contract(estimator, check):
    check(estimator)


def test_f_score_follows_its_formula():
    # Class means 2 and 6 about 4, and variances 2 and 2.
    assert f_scores(np.array([[1.0], [3], [5], [7]]), np.array([0, 0, 1, 1])) == pytest.approx([8 / 4])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_features_above_the_mean_score_come_out_unchanged(kernel):
    rows = np.c_[NOISE, 1000 * (2 * LABELS + RANDOM.normal(size=300))]
    selector = KernelFScoreSelector(kernel).fit(rows, LABELS)
    assert selector.thresholds_ == pytest.approx([selector.scores_.mean()])
    np.testing.assert_array_equal(selector.transform(rows), rows[:, [4]])


def test_only_the_rbf_kernel_sees_a_difference_in_spread():
    rows = np.c_[NOISE[:, 0] * np.where(LABELS, 6, 1), NOISE[:, 1] + 0.4 * LABELS]
    assert KernelFScoreSelector("rbf").fit(rows, LABELS).support_.tolist() == [True, False]
    assert KernelFScoreSelector("linear").fit(rows, LABELS).support_.tolist() == [False, True]


def test_a_second_round_finds_a_feature_that_helps_only_beside_another():
    rows = np.c_[LABELS + NOISE[:, 0], NOISE[:, 0] + 0.2 * NOISE[:, 1], NOISE[:, 2:]]
    assert KernelFScoreSelector().fit(rows, LABELS).support_.tolist() == [True, False, False, False]
    assert KernelFScoreSelector(rounds=2).fit(rows, LABELS).support_.tolist() == [True, True, False, False]


def test_the_papers_form_selects_among_one_column_for_each_training_row():
    selector = KernelFScoreSelector("rbf", per_feature=False).fit(NOISE + LABELS[:, None], LABELS)
    assert selector.scores_.shape == (1, 300)
    assert selector.transform(NOISE[:7]).shape == (7, np.sum(selector.scores_ > selector.scores_.mean()))
