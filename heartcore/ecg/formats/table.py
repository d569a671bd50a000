"""CSV, text and Excel tables with a column for each lead, and Apple Watch exports."""

import re
from dataclasses import replace

import numpy as np

from heartcore.ecg.formats.stored import Stored, UnstatedRateError, stated_patient, waveform_of
from heartcore.errors import HeartCoreError
from heartcore.files import InputFile
from heartcore.signals.leads import STANDARD_LEADS, known_lead, may_be_ecg
from heartcore.signals.waveform import MAX_RATE_HZ, MIN_RATE_HZ, Channel
from heartcore.tables import Table, read_table, simplify
from heartcore.tables.table import REPEAT_MARK

MAX_ROWS = 1_000_000

_TIME = re.compile(r"(?:(?:elapsed)?time(?:stamp)?|t|zeit|temps|tiempo)?(?:in)?(s|secs?|seconds|ms|msec|milliseconds)?")
_UNIT = re.compile(r"(?:^|[\W_])([mµμu]v|v|(?:milli|micro)?volts?)\W*$", re.IGNORECASE)
_STATED_UNIT = re.compile(r"\b(?:units?|einheit|unité|unidad)\W+([mµμu]?v|(?:milli|micro)?volts?)\b", re.IGNORECASE)
_STATED_RATE = re.compile(
    r"(?:sampl[a-z]*[ _]?(?:rate|freq[a-z]*)|\bfs\b)(?:\W|hz){0,12}([0-9]+(?:[.,][0-9]+)?) *(k?)"
    r"|\b([0-9]{2,5}(?:[.,][0-9]+)?)\s*hertz",
    re.IGNORECASE,
)
_WATCH_LEAD = re.compile(r"\b(lead|ableitung|dérivation|derivación) I\b", re.IGNORECASE)
_CLOCK = r"(?:([0-9]+):)?([0-9]+):([0-9]+(?:[.,][0-9]+)?)"
# What the tallest lead spans in a real ECG. Converter counts mostly fall between the ranges.
_SPAN_BY_UNIT = {"mV": (0.2, 15), "µV": (900, 15_000), "V": (0.0002, 0.015)}


def from_table(file: InputFile, sampling_rate_hz: float | None, unit: str | None) -> Stored:
    """The rate and unit given here serve only a file that does not state its own."""
    table = read_table(file, known_columns=STANDARD_LEADS, max_rows=MAX_ROWS)
    remarks = "\n".join(" ".join(row) for row in (*table.preamble, table.columns, table.units.values()))[:20_000]
    time_column = next((each for each in table.columns if simplify(each) and _TIME.fullmatch(simplify(each))), None)
    columns = _lead_columns(table, time_column)
    values = [table.numbers(column).strict() for column in columns]
    own_rate_hz = _rate_from_times(table, time_column) or _stated_rate(remarks)
    rate_hz = own_rate_hz or sampling_rate_hz
    if not rate_hz:
        raise UnstatedRateError(
            f"{file.name} does not state its sampling rate. "
            "Give the rate in Hz, or add a column of times headed time_s or time_ms."
        )

    stated = _STATED_UNIT.search(remarks)
    units = [_column_unit(table, column) or (stated[1] if stated else unit) for column in columns]
    guess = None if all(units) else _unit_by_size([v for v, own in zip(values, units, strict=True) if not own])
    labels = [column.split(REPEAT_MARK)[0] for column in columns]
    if len(labels) == 1 and not known_lead(labels[0]):
        labels = ["I" if _WATCH_LEAD.search(remarks) else labels[0] if may_be_ecg(labels[0]) else "ECG"]
    channels = [Channel(label, own or guess or "", rate_hz) for label, own in zip(labels, units, strict=True)]
    waveform = waveform_of(file.name, channels, values)

    notes = [f"The file states no unit. Its values were read as {guess}, judging by their size."] if guess else []
    if others := [column for column in table.columns if column not in (*columns, time_column)]:
        notes.append(f"Columns not read: {', '.join(others[:20])}.")
    if not own_rate_hz:
        notes.append(f"The file states no sampling rate; {rate_hz:g} Hz was given by the user.")
    return Stored(replace(waveform, notes=tuple(notes)), "Table", *stated_patient(remarks), unit_is_open=not all(units))


def _lead_columns(table: Table, time_column: str | None) -> list[str]:
    others = [column for column in table.columns if column != time_column and (table.cells[column] != "").any()]
    named = [column for column in others if known_lead(column.split(REPEAT_MARK)[0])]
    unnamed = [column for column in others if may_be_ecg(column)]
    if len(named) >= len(unnamed) - len(named) and len(named) > 1:
        return named
    if unnamed or len(others) == 1:
        return list(dict.fromkeys(named + unnamed)) or others
    raise HeartCoreError(
        f"{table.name} has no column named for an ECG lead. Head the columns I, II, III, aVR, aVL, aVF, V1 to V6."
    )


def _column_unit(table: Table, column: str) -> str | None:
    match = _UNIT.search(column) or _UNIT.search(table.units.get(column, ""))
    return match[1] if match else None


def _unit_by_size(values: list[np.ndarray]) -> str | None:
    known = [lead[np.isfinite(lead)] for lead in values]
    span = max((np.ptp(np.percentile(lead, [0.1, 99.9])) for lead in known if len(lead)), default=0)
    return next((unit for unit, (low, high) in _SPAN_BY_UNIT.items() if low <= span <= high), None)


def _stated_rate(remarks: str) -> float | None:
    match = _STATED_RATE.search(remarks)
    if not match:
        return None
    number = match[1] or match[3]
    if re.fullmatch(r"[0-9]{1,2}[.,]000", number) and not match[2]:
        return float(number[:-4]) * 1000
    return float(number.replace(",", ".")) * (1000 if match[2] else 1)


def _rate_from_times(table: Table, column: str | None) -> float | None:
    """None without times, or where they may as well be row numbers."""
    if column is None or len(table) < 2:
        return None
    if ":" in table.cells[column].iloc[0]:
        parts = table.cells[column].str.replace(",", ".").str.extract(_CLOCK).astype(float)
        times, unit = parts.fillna({0: 0}).to_numpy() @ [3600, 60, 1], "s"
    else:
        heading = _TIME.fullmatch(simplify(column))
        times = table.numbers(column).strict()
        unit = (heading and heading[1]) or simplify(table.units.get(column, ""))
    if np.isnan(times).any():
        raise HeartCoreError(f"{table.where(int(np.isnan(times).argmax()), column)}: the time is missing.")
    steps = np.diff(times)
    usual = np.median(steps)
    # Times rounded to the millisecond wobble by up to half a step; a lost row doubles one.
    if (uneven := np.flatnonzero(~(np.abs(steps - usual) < 0.6 * usual))).size:
        raise HeartCoreError(
            f"{table.where(uneven[0] + 1, column)}: the times are not evenly spaced here. "
            "A row is missing or repeated, or the times are rounded too coarsely."
        )
    step = (times[-1] - times[0]) / len(steps)
    if unit.startswith("m") or (not unit.startswith("s") and step > 1 / MIN_RATE_HZ):
        if not unit and (step == 1 or not 1000 / MAX_RATE_HZ <= step <= 1000 / MIN_RATE_HZ):
            return None
        step /= 1000
    whole_hz = round(1 / step) if 1 / step < np.inf else 0
    return float(whole_hz if abs(whole_hz * step - 1) < 0.5 / len(steps) else 1 / step)
