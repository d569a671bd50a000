"""A researcher's own table as a cohort."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from heartcore.errors import HeartCoreError
from heartcore.ihd.explore.cohort import Cohort
from heartcore.learn.metrics import roc_auc
from heartcore.tables import Table

MAX_LEVELS = 4
MAX_ITEMS = 60
MAX_CATEGORIES = 8
_IDENTIFIER = re.compile(r"(patient|subject|record)?[ _.]?(id|no|number)|seqn|row[ _.]?names", re.IGNORECASE)
_SUSPICIOUS_AUC = 0.95
_LARGEST_VALUE = 1e15
_HEALTHY_WORDS = (
    "no",
    "none",
    "normal",
    "absent",
    "healthy",
    "control",
    "negative",
    "false",
    "n",
    "no risk",
    "minimal",
)
_GRADE_WORDS = ("low", "mild", "medium", "middle", "moderate", "high", "severe")


def outcome_columns(table: Table) -> list[str]:
    """Those with few enough values to be an outcome, if need be after merging."""
    columns = [column for column in table.columns if 2 <= len(set(table.texts(column)) - {""}) <= MAX_CATEGORIES]
    if not columns:
        raise HeartCoreError(f"{table.name} has no column with two to four levels to use as the outcome.")
    return columns


def item_columns(table: Table, outcome: str) -> list[str]:
    """Every other column that varies and is not an identifier."""
    return [
        column
        for column in table.columns
        if column != outcome and not _IDENTIFIER.fullmatch(column) and len(set(table.texts(column)) - {""}) > 1
    ]


def as_cohort(table: Table, outcome_column: str, columns: Sequence[str], merge_levels: bool = False) -> Cohort:
    """`merge_levels` sets the first outcome level against all the others."""
    if not 2 <= len(columns) <= MAX_ITEMS:
        raise HeartCoreError(f"Choose 2 to {MAX_ITEMS} items, not {len(columns)}.")
    labels = _categories(table, outcome_column)
    levels = sorted(labels.dropna().unique(), key=_level_order)
    known = labels.notna().to_numpy()
    outcome = labels[known].map({level: index for index, level in enumerate(levels)}).to_numpy(int)
    if merge_levels and len(levels) > 2:
        outcome, levels = np.minimum(outcome, 1), [levels[0], ", ".join(levels[1:])]
    if not 2 <= len(levels) <= MAX_LEVELS:
        raise HeartCoreError(
            f"The outcome {outcome_column} has {len(levels)} levels; two to four are needed. "
            "Choose another, or set its first level against the rest."
        )
    items = pd.concat({column: _inputs(table, column) for column in columns}, axis=1)[known]
    absent = int((~known).sum())
    notes = [f"{absent:,} row{'s' * (absent > 1)} without an outcome left out."] if absent else []
    if telling := _giving_away(items, outcome):
        notes.append(
            f"Remove what may be the outcome in disguise, since it almost decides it alone: {', '.join(telling)}."
        )
    return Cohort(items, outcome, tuple(level[:40] for level in levels), notes=tuple(notes))


def _categories(table: Table, column: str) -> pd.Series:
    """One spelling for each value: 1 and 1.0 are one, and so are Yes, yes and Y."""
    numbers, yes_no = table.numbers(column), table.yes_no(column)
    if not numbers.problems:
        return pd.Series(numbers.values).map("{:g}".format, na_action="ignore")
    if not yes_no.problems:
        return pd.Series(yes_no.values).map({0: "no", 1: "yes"})
    texts = pd.Series(table.texts(column)).str.lower()
    return texts.mask(texts == "")


def _level_order(level: str) -> tuple[int, float, str]:
    """The healthy level first, then by grade or number."""
    if re.fullmatch(r"-?\d+(\.\d+)?", level):
        return 1, float(level), level
    if level in _GRADE_WORDS:
        return 1, _GRADE_WORDS.index(level), level
    return 0 if level in _HEALTHY_WORDS else 2, 0, level


def _inputs(table: Table, column: str) -> pd.DataFrame:
    """A column of numbers as it is; one of words as an indicator for each word after the first."""
    numbers = table.numbers(column)
    if table.row_problems or np.isfinite(numbers.values).sum() > len(numbers.problems):
        values = numbers.strict()
        if len(huge := np.flatnonzero(np.abs(values) > _LARGEST_VALUE)):
            raise HeartCoreError(f"{table.where(huge[0], column)}: {values[huge[0]]:g} is too large for a measurement.")
        return pd.DataFrame({"": values})
    labels = _categories(table, column)
    if not 2 <= labels.nunique() <= MAX_CATEGORIES:
        raise HeartCoreError(
            f"The column {column} has {labels.nunique()} different words; an item needs numbers, or 2 to "
            f"{MAX_CATEGORIES} categories. Remove it from the items."
        )
    return pd.get_dummies(labels, drop_first=True, dtype=float).mask(labels.isna(), axis=0)


def _giving_away(items: pd.DataFrame, outcome: np.ndarray) -> list[str]:
    filled = items.fillna(items.median()).fillna(0)
    aucs = {column: roc_auc(outcome > 0, values.to_numpy()) for column, values in filled.items()}
    return list(dict.fromkeys(item for (item, _), auc in aucs.items() if max(auc, 1 - auc) > _SUSPICIOUS_AUC))
