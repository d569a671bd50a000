"""The genetic algorithm: tournaments, uniform crossover, mutation and elitism, on whole populations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

TOURNAMENT_SIZE = 3
CROSSOVER_RATE = 0.9
ELITES = 2


class Genes(Protocol):
    """What a chromosome is made of. A population is an array of shape (individuals, genes)."""

    def draw(self, individuals: int, random: np.random.Generator) -> np.ndarray: ...

    def mutate(self, children: np.ndarray, ranked: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """`ranked` is the parents' generation, fittest first."""


@dataclass(frozen=True)
class Bits:
    """Boolean masks. None is ever empty, since no model can be fitted to nothing."""

    count: int
    share_on: float = 0.5  # in the first generation

    def draw(self, individuals: int, random: np.random.Generator) -> np.ndarray:
        return self._never_empty(random.random((individuals, self.count)) < self.share_on, random)

    def mutate(self, children: np.ndarray, ranked: np.ndarray, random: np.random.Generator) -> np.ndarray:
        return self._never_empty(children ^ (random.random(children.shape) < 1 / self.count), random)

    def _never_empty(self, masks: np.ndarray, random: np.random.Generator) -> np.ndarray:
        empty = np.flatnonzero(~masks.any(axis=1))
        masks[empty, random.integers(self.count, size=len(empty))] = True
        return masks


@dataclass(frozen=True)
class Reals:
    """Numbers between `low` and `high` (one bound for all genes, or one each), mutated by Gaussian steps."""

    count: int
    low: float | np.ndarray
    high: float | np.ndarray
    mutation_rate: float = 0.1
    step: float = 0.1  # standard deviation, as a share of the range

    def draw(self, individuals: int, random: np.random.Generator) -> np.ndarray:
        return random.uniform(self.low, self.high, (individuals, self.count))

    def mutate(self, children: np.ndarray, ranked: np.ndarray, random: np.random.Generator) -> np.ndarray:
        mutated = random.random(children.shape) < self.mutation_rate
        return np.clip(children + mutated * self._steps(children, ranked, random), self.low, self.high)

    def _steps(self, children: np.ndarray, ranked: np.ndarray, random: np.random.Generator) -> np.ndarray:
        return random.standard_normal(children.shape) * self.step * (self.high - self.low)


@dataclass(frozen=True)
class CulturalReals(Reals):
    """The cultural algorithm: a belief space, renewed from each generation's fittest, guides mutation.

    Normative knowledge (the interval that they span in each gene) sizes a step, and situational knowledge
    (the very fittest) directs it.
    """

    accepted_share: float = 0.3

    def _steps(self, children: np.ndarray, ranked: np.ndarray, random: np.random.Generator) -> np.ndarray:
        accepted = ranked[: max(2, round(self.accepted_share * len(ranked)))]
        # Without a floor, a gene on which the accepted agree could never change again.
        size = np.maximum(np.ptp(accepted, axis=0), self.step * (self.high - self.low) / 4)
        steps = random.standard_normal(children.shape) * size
        towards_best = np.sign(ranked[0] - children)
        return np.where(towards_best == 0, steps, towards_best * np.abs(steps))


@dataclass(frozen=True)
class Generation:
    number: int  # 0 is the first, random population
    best: np.ndarray  # the fittest chromosome so far
    best_error: float
    mean_error: float  # of this generation's finite errors


def evolve(
    error: Callable[[np.ndarray], np.ndarray],
    genes: Genes,
    *,
    generations: int,
    seed: int,
    individuals: int = 30,
    start: ArrayLike | None = None,
) -> Iterator[Generation]:
    """Minimise `error`, which maps a population to one number each; NaN ranks last.

    Yields generations 0 to `generations`, computing each only when asked: leave the loop to stop.
    `start` holds chromosomes to put in the first population, so the result is never worse than they are.
    """
    if individuals <= ELITES:
        raise ValueError(f"A population needs more than {ELITES} individuals, not {individuals}")
    random = np.random.default_rng(seed)
    population = genes.draw(individuals, random)
    if start is not None:
        given = np.atleast_2d(np.asarray(start))
        population[: len(given)] = given
    errors = np.asarray(error(population), float)
    for number in range(generations + 1):
        order = np.argsort(errors, kind="stable")
        population, errors = population[order], errors[order]
        finite = errors[np.isfinite(errors)]
        mean_error = float(finite.mean()) if len(finite) else float("nan")
        yield Generation(number, population[0].copy(), float(errors[0]), mean_error)
        if number < generations:
            children = genes.mutate(_offspring(population, random), population, random)
            population = np.concatenate([population[:ELITES], children])
            errors = np.concatenate([errors[:ELITES], error(children)])


def _offspring(ranked: np.ndarray, random: np.random.Generator) -> np.ndarray:
    count = len(ranked) - ELITES
    mothers, fathers = ranked[random.integers(len(ranked), size=(2, count, TOURNAMENT_SIZE)).min(axis=2)]
    from_father = (random.random(mothers.shape) < 0.5) & (random.random((count, 1)) < CROSSOVER_RATE)
    return np.where(from_father, fathers, mothers)
