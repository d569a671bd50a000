import numpy as np
import pytest
from sklearn import metrics

from heartcore.learn.metrics import BinaryCounts, bootstrap_interval, expected_calibration_error, roc_auc

RANDOM = np.random.default_rng(0)
SCORE = RANDOM.random(4000).round(1)
TRUTH = RANDOM.random(4000) < SCORE


def test_auc_agrees_with_scikit_learn_where_scores_tie():
    assert roc_auc(TRUTH, SCORE) == pytest.approx(metrics.roc_auc_score(TRUTH, SCORE))


def test_rates_agree_with_scikit_learn():
    predicted = SCORE > 0.7
    counts = BinaryCounts.of(TRUTH, predicted)
    assert counts.accuracy == pytest.approx(metrics.accuracy_score(TRUTH, predicted))
    assert counts.sensitivity == pytest.approx(metrics.recall_score(TRUTH, predicted))
    assert counts.specificity == pytest.approx(metrics.recall_score(~TRUTH, ~predicted))
    assert counts.precision == pytest.approx(metrics.precision_score(TRUTH, predicted))
    assert counts.f_score == pytest.approx(metrics.f1_score(TRUTH, predicted))


def test_copies_of_a_patient_do_not_narrow_the_interval():
    copies = np.repeat(SCORE[:100], 10)
    once = bootstrap_interval(lambda rows: SCORE[rows].mean(), np.arange(100), seed=0)
    tenfold = bootstrap_interval(lambda rows: copies[rows].mean(), np.repeat(np.arange(100), 10), seed=0)
    assert tenfold == pytest.approx(once)


def test_calibration_error_is_the_size_of_the_bias():
    assert expected_calibration_error(TRUTH, SCORE) < 0.03
    assert expected_calibration_error(TRUTH, SCORE / 2) == pytest.approx(0.25, abs=0.02)
