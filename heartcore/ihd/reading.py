"""A table of patients, one a row, with the template's headings."""

import re
from typing import Any

import numpy as np

from heartcore.errors import HeartCoreError
from heartcore.files import Source, as_file
from heartcore.ihd.assessment import screening_alerts
from heartcore.ihd.inputs import MEASURES, QUESTIONS, Inputs
from heartcore.ihd.questions import Choice, Measure, Unit
from heartcore.tables import Table, read_table, simplify

_IDENTIFIER_COLUMNS = ("id", "patient_id", "patient", "identifier")
# An unread column with such a heading probably holds the answer that is otherwise absent.
_LOOKALIKES = {
    "chest_pain": "chest|angina",
    "known_cvd": "cvd|cardiov|chd|ihd|stroke|infarct",
    "country": "countr",
    "height_cm": "height|^bmi",
    "weight_kg": "weight",
    "waist_cm": "waist",
    "systolic_mmhg": "sys|sbp|pressure|^bp$",
    "diastolic_mmhg": "diast|dbp",
    "total_cholesterol_mmol_l": "^(total|serum)?chol|^tc",
    "hdl_mmol_l": "hdl",
    "egfr": "gfr",
    "diabetes": "diab|^dm$",
    "smoker": "smok|tobacco",
    "hypertension": "hypertens|^htn$",
    "family_history": "fam",
    "heavy_alcohol": "alcohol",
    "sleep_disturbance": "sleep",
}
Cells = tuple[list[Any], dict[int, str]]  # answers, and a message for each unreadable one by position


def template() -> str:
    return ",".join([_IDENTIFIER_COLUMNS[0], *QUESTIONS]) + "\n"


def read(source: Source) -> list[Inputs | HeartCoreError]:
    """One entry for each row. Absent columns and empty cells are unknown."""
    headings = [heading for name in QUESTIONS for _, spellings in _headings(name) for heading in spellings]
    table = read_table(as_file(source), headings)
    answers: dict[str, list[Any]] = {}
    problems: dict[int, str] = {}
    used: set[str] = set()
    for name in QUESTIONS:
        for unit, column in _columns(table, name):
            values, unreadable = _read_column(table, column, name, unit)
            if name in answers:
                values, conflicts = _merge(table, column, answers[name], values)
                unreadable |= conflicts
            answers[name], problems = values, unreadable | problems
            used.add(column)
    if absent := [name for name in ("age", "sex") if name not in answers]:
        raise HeartCoreError(f"{table.name} has no column named {' or '.join(absent)}. Start from the template.")
    if identifiers := table.find(*_IDENTIFIER_COLUMNS):
        answers["identifier"] = table.texts(identifiers)
    unread = _lookalikes([column for column in table.columns if column not in used], set(answers))
    return [
        _patient(dict(zip(answers, row, strict=True)), unread, number, problems.get(position))
        for position, (number, *row) in enumerate(zip(table.row_numbers.tolist(), *answers.values(), strict=True))
    ]


def _headings(name: str) -> list[tuple[Unit | None, tuple[str, ...]]]:
    question = QUESTIONS[name]
    if not isinstance(question, Measure):
        return [(None, (name, *question.columns))]
    in_us_unit = [(question.us_unit, question.us_unit.columns)] if question.us_unit else []
    return [(question.unit, (name, *question.unit.columns)), *in_us_unit]


def _columns(table: Table, name: str) -> list[tuple[Unit | None, str]]:
    return [
        (unit, column)
        for unit, spellings in _headings(name)
        for heading in spellings
        if (column := table.find(heading))
    ]


def _read_column(table: Table, column: str, name: str, unit: Unit | None) -> Cells:
    question = QUESTIONS[name]
    if isinstance(question, Choice):
        return _choices(table, column, question)
    if unit:
        return _measures(table, column, MEASURES[name], unit)
    parsed = table.yes_no(column)
    return np.where(np.isnan(parsed.values), np.array(None), parsed.values == 1).tolist(), parsed.problems


def _measures(table: Table, column: str, measure: Measure, unit: Unit) -> Cells:
    parsed = table.numbers(column)
    with np.errstate(over="ignore"):
        values = parsed.values * unit.size
    problems = {
        position: f"{table.where(position, column)}: {measure.problem(float(parsed.values[position]), unit)}"
        for position in np.flatnonzero((values < measure.low) | (values > measure.high)).tolist()
    }
    return np.where(np.isnan(values), np.array(None), values).tolist(), problems | parsed.problems


def _choices(table: Table, column: str, choice: Choice) -> Cells:
    spellings = {words: answer for answer, words in choice.options.items()} | choice.spellings
    spellings |= {answer: answer for answer in choice.options}
    answer_of = {simplify(spelling): answer for spelling, answer in spellings.items()}
    texts = table.texts(column)
    # Punctuation is not ignored in a number: -1 and 1.0 are neither 1 nor 10.
    meaning = {
        text: spellings.get(text) if re.search(r"\d", text) else answer_of.get(simplify(text)) for text in set(texts)
    }
    complaint = {text: choice.problem(text) for text, answer in meaning.items() if text and not answer}
    problems = {
        position: f"{table.where(position, column)}: {complaint[text]}"
        for position, text in enumerate(texts)
        if text in complaint
    }
    return [meaning[text] for text in texts], problems


def _merge(table: Table, column: str, earlier: list[Any], later: list[Any]) -> Cells:
    """Two columns answer one question, as weight_kg and weight_lb do: they must agree where both are filled."""
    conflicts = {
        position: f"{table.where(position, column)}: another column gives a different answer. Keep one."
        for position, (first, second) in enumerate(zip(earlier, later, strict=True))
        if None not in (first, second)
        and (abs(first - second) > 0.02 * abs(first) if isinstance(first, float) else first != second)
    }
    return [second if first is None else first for first, second in zip(earlier, later, strict=True)], conflicts


def _lookalikes(unread: list[str], answered: set[str]) -> tuple[str, ...]:
    patterns = [pattern for name, pattern in _LOOKALIKES.items() if name not in answered]
    return tuple(column[:40] for column in unread if any(re.search(pattern, simplify(column)) for pattern in patterns))[
        :10
    ]


def _patient(
    answers: dict[str, Any], unread: tuple[str, ...], row_number: int, problem: str | None
) -> Inputs | HeartCoreError:
    if not problem:
        try:
            return Inputs(**answers, unread_columns=unread)
        except HeartCoreError as error:
            problem = f"Row {row_number}: {error}"
    # A typing error elsewhere in the row must not hide chest pain.
    return HeartCoreError(" ".join([problem, *screening_alerts(answers.get("chest_pain"), None)]))
