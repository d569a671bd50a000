"""The first paper's feature elimination on a cohort. Test rows are scored only after everything is chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from heartcore.errors import HeartCoreError
from heartcore.ihd.explore.built_in import PAPER_KEPT
from heartcore.ihd.explore.cohort import Cohort, Split
from heartcore.learn.elimination import Eliminator, Removal, Round, choose
from heartcore.learn.networks import mean_auc

PAPER_DEPTH = 6
MAX_NETWORKS = 100_000


@dataclass(frozen=True)
class Subset:
    kept: tuple[str, ...]
    validation_auc: float
    test_auc: float
    test_accuracy: float


@dataclass(frozen=True)
class Selection:
    best_of_each_size: list[Subset]  # from all items downwards
    chosen: Subset
    paper: Subset | None  # as many of the paper's twelve as a built-in cohort has
    loss_added_by_removing: dict[str, float]  # each item alone, on validation rows
    majority_accuracy: float
    networks_trained: int


def select(cohort: Cohort, seed: int, exhaustive: bool = False) -> Iterator[tuple[float, Selection | None]]:
    """Progress from 0 to 1, with the selection among the rounds that are finished."""
    split = cohort.standardised(seed)
    eliminator = Eliminator(split.training, split.validation, cohort.item_of_input, seed)
    depth = PAPER_DEPTH if exhaustive else 2
    total = eliminator.network_count(depth)
    if total > MAX_NETWORKS:
        raise HeartCoreError(
            f"An exhaustive search of {eliminator.item_count} items would train {total:,} networks; the limit is "
            f"{MAX_NETWORKS:,}. Use the beam, or fewer items."
        )
    selection = None
    scored: list[Subset] = []
    for trained, rounds in eliminator.search(depth):
        if len(rounds) > max(len(scored), 1):
            scored += [_score(cohort, split, eliminator, tried.removals[0]) for tried in rounds[len(scored) :]]
            selection = _selection(cohort, split, eliminator, rounds, scored)
        yield trained / total, selection


def _score(cohort: Cohort, split: Split, eliminator: Eliminator, removal: Removal) -> Subset:
    network = eliminator.train([removal])
    on_test = network.probabilities(split.test)[0]
    return Subset(
        tuple(name for index, name in enumerate(cohort.item_names) if index not in removal),
        mean_auc(split.validation.classes, network.probabilities(split.validation)[0]),
        mean_auc(split.test.classes, on_test),
        float((on_test.argmax(axis=0) == split.test.classes).mean()),
    )


def _selection(
    cohort: Cohort, split: Split, eliminator: Eliminator, rounds: Sequence[Round], scored: list[Subset]
) -> Selection:
    names, (whole, singles, *_) = cohort.item_names, rounds
    dropped_by_paper = tuple(index for index, name in enumerate(names) if name not in PAPER_KEPT)
    return Selection(
        list(scored),
        scored[len(choose(rounds))],
        None if cohort.factors is None else _score(cohort, split, eliminator, dropped_by_paper),
        {
            names[index]: float(loss - whole.losses[0])
            for (index,), loss in zip(singles.removals, singles.losses, strict=True)
        },
        split.majority_accuracy,
        sum(len(tried.removals) for tried in rounds),
    )
