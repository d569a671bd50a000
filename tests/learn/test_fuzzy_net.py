import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from heartcore.learn.fuzzy_net import FuzzyNetworkClassifier


def crossed_clusters(count, seed):
    """Exclusive or, which no single linear rule can learn."""
    random = np.random.default_rng(seed)
    corners = random.integers(2, size=(count, 2))
    return corners + random.normal(0, 0.15, (count, 2)), corners[:, 0] ^ corners[:, 1]


@parametrize_with_checks([FuzzyNetworkClassifier(generations=1, added_rules=1)])
def test_estimator_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("generation", ["neighbours", "mean_shift"])
@pytest.mark.parametrize("membership", ["gaussian", "triangular"])
def test_every_design_learns_a_non_linear_boundary(generation, membership):
    network = FuzzyNetworkClassifier(generation, membership, neighbours=12, random_state=0)
    assert network.fit(*crossed_clusters(100, 0)).score(*crossed_clusters(400, 1)) > 0.95


def test_rules_are_added_and_then_pruned():
    random = np.random.default_rng(0)
    labels = np.repeat([0, 1], 40)
    network = FuzzyNetworkClassifier(random_state=0).fit(random.normal(size=(80, 3)) + labels[:, None], labels)
    assert len(network.unpruned_rules_.centres) == network.generated_count_ + 3
    assert 2 <= len(network.rules_.centres) < len(network.unpruned_rules_.centres)
    assert network.rmse_ < 1.1 * network.unpruned_rmse_


def test_a_rare_class_weighs_as_much_as_a_common_one():
    random = np.random.default_rng(0)
    labels = np.repeat([0, 1], [150, 15])
    network = FuzzyNetworkClassifier(random_state=0).fit(random.normal(size=(165, 1)) + 2 * labels[:, None], labels)
    assert network.predict([[0.4], [1.5]]).tolist() == [0, 1]
