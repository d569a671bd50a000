from itertools import islice

import numpy as np
import pytest

from heartcore.learn.genetic import Bits, CulturalReals, Reals, evolve

WANTED = np.arange(21) % 3 == 0


def wrong_bits(masks):
    return (masks != WANTED).sum(axis=1)


def test_finds_a_mask_in_twenty_generations():
    history = list(evolve(wrong_bits, Bits(21), generations=20, seed=0))
    assert [step.number for step in history] == list(range(21))
    assert (history[-1].best == WANTED).all()
    assert (np.diff([step.best_error for step in history]) <= 0).all()


@pytest.mark.parametrize("kind", [Reals, CulturalReals])
def test_finds_real_genes_within_their_bounds(kind):
    genes = kind(3, np.array([-1, -1, 0]), np.array([1, 1, 2]))
    *_, last = evolve(lambda x: ((x - [0.3, -0.5, 9]) ** 2).sum(axis=1), genes, generations=150, seed=0)
    assert last.best == pytest.approx([0.3, -0.5, 2], abs=0.02)


def test_the_seed_decides_the_run():
    def run(seed):
        return [step.mean_error for step in evolve(wrong_bits, Bits(21), generations=5, seed=seed)]

    assert run(1) == run(1) != run(2)


def test_stopping_computes_nothing_further():
    calls = []

    def counted(masks):
        calls.append(len(masks))
        return wrong_bits(masks)

    list(islice(evolve(counted, Bits(21), generations=500, seed=0), 3))
    assert len(calls) == 3


def test_no_mask_is_empty_even_when_that_would_be_fittest():
    *_, last = evolve(lambda masks: masks.sum(axis=1), Bits(3), generations=20, seed=0)
    assert last.best_error == 1


def test_a_start_is_kept_and_nan_ranks_last():
    def error(masks):
        return np.where(masks.all(axis=1), 1.0, np.nan)

    *_, last = evolve(error, Bits(40), generations=3, seed=0, start=np.ones(40, bool))
    assert last.best.all()
    assert last.best_error == last.mean_error == 1
