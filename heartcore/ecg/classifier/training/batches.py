"""Endless training batches: random crops, with leads lost, rescaled or reversed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from heartcore.ecg.classifier.training.corpus import Corpus
from heartcore.ecg.classifier.views import View
from heartcore.ecg.classifier.vocabulary import REVERSALS, SUPERCLASSES

_STATEMENT_WEIGHT = 0.3  # in the loss, beside 1 for a superclass
_GAIN_SPREAD = 0.05
_REVERSED_PER_BATCH = 2  # of each kind


class Batch(NamedTuple):
    crops_mv: np.ndarray
    labels: np.ndarray
    weights: np.ndarray  # of each label in the loss


def batches(corpus: Corpus, view: View, size: int, lead_dropout: float, seed: int) -> Iterator[Batch]:
    random = np.random.default_rng(seed)
    windows = sliding_window_view(corpus.seen_as(view), view.crop_samples, axis=-1)
    labels, weights = corpus.labels.to_numpy(np.float32), _loss_weights(corpus)
    is_reversal = corpus.labels.columns.isin(REVERSALS)
    while True:
        order = random.permutation(len(labels))
        for rows in order[: len(order) // size * size].reshape(-1, size):
            batch = Batch(windows[rows, :, random.integers(windows.shape[2], size=size)], labels[rows], weights[rows])
            for kind, (code, reversal) in enumerate(REVERSALS.items()):
                chosen = slice(kind * _REVERSED_PER_BATCH, (kind + 1) * _REVERSED_PER_BATCH)
                batch.crops_mv[chosen] = reversal.applied_to(batch.crops_mv[chosen])
                batch.labels[chosen] = corpus.labels.columns == code
                batch.weights[chosen] = is_reversal
            shape = (*batch.crops_mv.shape[:2], 1)
            gains = random.normal(1, _GAIN_SPREAD, shape) * (random.random(shape) >= lead_dropout)
            batch.crops_mv[:] *= gains.astype(np.float32)
            yield batch


def _loss_weights(corpus: Corpus) -> np.ndarray:
    decisive = corpus.labels.columns.isin([*SUPERCLASSES, *REVERSALS])
    weights = np.tile(np.where(decisive, 1, _STATEMENT_WEIGHT).astype(np.float32), (len(corpus.labels), 1))
    # A record without a superclass is not normal, but what else it is was never judged.
    weights[~corpus.diagnosed, 1 : len(SUPERCLASSES)] = 0
    return weights / len(SUPERCLASSES)
