import numpy as np

from heartcore.learn.elimination import Eliminator, choose
from heartcore.learn.networks import Rows


def eliminator():
    """Seven items, the last of two inputs; the class follows items 1 and 6."""
    random = np.random.default_rng(0)
    inputs = random.normal(size=(2, 400, 8))
    classes = (inputs[..., 1] + inputs[..., 7] + random.logistic(0, 0.4, (2, 400)) > 0).astype(int)
    training, validation = (Rows.of(*part, 2) for part in zip(inputs, classes, strict=True))
    return Eliminator(training, validation, np.array([0, 1, 2, 3, 4, 5, 6, 6]), seed=0)


def test_the_beam_and_the_exhaustive_search_find_the_items_that_matter():
    for depth in (2, 6):
        *_, (trained, rounds) = eliminator().search(depth)
        assert choose(rounds) == (0, 2, 3, 4, 5)
        assert trained <= eliminator().network_count(depth)
    assert [len(tried.removals) for tried in rounds] == [1, 7, 21, 35, 35, 21, 7]
