"""Feature elimination: remove every item, every pair, and so on, training one network for each removal."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from heartcore.learn.networks import HIDDEN_UNITS, Networks, Rows, back_propagate

EPOCHS = 25
RATE = 0.06
DECAY = 6
BEAM_WIDTH = 10
_ACTIVATIONS_IN_A_BATCH = 100_000  # fits the processor's cache
_TOLERATED_LOSS = 1.01

Removal = tuple[int, ...]


@dataclass(frozen=True)
class Round:
    """Every removal of one size that was tried, with the lowest validation loss first."""

    removals: list[Removal]
    losses: np.ndarray


@dataclass(frozen=True)
class Eliminator:
    """It is never given test rows. An item may span several inputs, which go together."""

    training: Rows
    validation: Rows
    item_of_input: np.ndarray
    seed: int

    @property
    def item_count(self) -> int:
        return int(self.item_of_input.max()) + 1

    def train(self, removals: Sequence[Removal]) -> Networks:
        kept = np.ones((len(removals), self.item_count), bool)
        for row, removal in enumerate(removals):
            kept[row, list(removal)] = False
        networks = Networks.start(self.training, self.seed, len(removals))
        masks = kept[:, self.item_of_input]
        deque(back_propagate(networks, self.training, epochs=EPOCHS, rate=RATE, decay=DECAY, masks=masks), maxlen=0)
        return networks

    def train_in_batches(self, removals: Sequence[Removal]) -> Iterator[Networks]:
        batch = max(1, _ACTIVATIONS_IN_A_BATCH // (HIDDEN_UNITS * len(self.training.classes)))
        return (self.train(removals[start : start + batch]) for start in range(0, len(removals), batch))

    def network_count(self, exhaustive_up_to: int) -> int:
        """An upper bound, since the beam's candidates overlap."""
        items = self.item_count
        return sum(
            math.comb(items, size) if size <= exhaustive_up_to else BEAM_WIDTH * (items - size + 1)
            for size in range(items)
        )

    def search(self, exhaustive_up_to: int = 2) -> Iterator[tuple[int, list[Round]]]:
        """Go from all items down to one, yielding the networks trained and the rounds finished so far.

        Beyond `exhaustive_up_to` items, only the last round's best removals are extended.
        """
        items = range(self.item_count)
        rounds: list[Round] = []
        trained = 0
        for size in items:
            if size <= exhaustive_up_to:
                removals = list(combinations(items, size))
            else:
                beam = rounds[-1].removals[:BEAM_WIDTH]
                removals = sorted({tuple(sorted((*old, new))) for old in beam for new in items if new not in old})
            losses: list[float] = []
            for networks in self.train_in_batches(removals):
                losses += networks.cross_entropy(self.validation).tolist()
                trained += len(networks.weights)
                yield trained, rounds
            order = np.argsort(losses, kind="stable")
            rounds = [*rounds, Round([removals[index] for index in order], np.sort(losses))]
        yield trained, rounds


def choose(rounds: Sequence[Round]) -> Removal:
    """The largest removal whose validation loss is within 1% of the lowest."""
    lowest = min(tried.losses[0] for tried in rounds)
    return next(tried.removals[0] for tried in reversed(rounds) if tried.losses[0] <= _TOLERATED_LOSS * lowest)
