"""An ECG as its file holds it, and the pieces that the formats share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from heartcore.ecg.recording import Sex
from heartcore.errors import HeartCoreError
from heartcore.signals.leads import mv_per_unit
from heartcore.signals.waveform import Channel, Waveform, ecg_channels, left_out_note

_UNITS_PER_YEAR = {"y": 1, "a": 1, "m": 12, "w": 52.18, "d": 365.25, "h": 8766}


class UnstatedRateError(HeartCoreError):
    """The file can be read once the user gives its sampling rate."""


@dataclass(frozen=True)
class Stored:
    waveform: Waveform
    file_format: str
    age_years: float | None = None
    sex: Sex | None = None
    unit_is_open: bool = False


def waveform_of(name: str, channels: Sequence[Channel], values: Sequence[np.ndarray]) -> Waveform:
    """`values` are in each channel's own unit."""
    chosen = ecg_channels(name, channels)
    if len({len(values[index]) for index in chosen}) > 1:
        raise HeartCoreError(f"The leads of {name} differ in length. Export all leads over the same time.")
    scales = [mv_per_unit(channels[index].unit) for index in chosen]
    signals_mv = np.array([values[index] * (scale or 1.0) for index, scale in zip(chosen, scales, strict=True)])
    labels = [channels[index].label for index in chosen]
    waveform = Waveform.of(name, labels, channels[chosen[0]].sampling_rate_hz, signals_mv)
    return replace(waveform, calibrated=all(scales), notes=left_out_note(channels, chosen))


def sex_of(text: str | None) -> Sex | None:
    word = (text or "").strip().lower()
    return "female" if word in ("f", "female") else "male" if word in ("m", "male") else None


def age_of(number: str | None, unit: str | None = None) -> float | None:
    """In years, from a number and a unit such as "Y", "MONTHS" or "wk"."""
    per_year = _UNITS_PER_YEAR.get((unit or "").strip().lower()[:1] or "y")
    if not (per_year and re.fullmatch(r"\s*[0-9]{1,5}(\.[0-9]*)?\s*", number or "")):
        return None
    return float(number or "") / per_year


def age_on(born: str | None, recorded: str | None) -> float | None:
    """From two dates that begin with year, month and day."""
    try:
        first, last = (date.fromisoformat((text or "").strip().replace("-", "")[:8]) for text in (born, recorded))
    except ValueError:
        return None
    return float(last.year - first.year - ((last.month, last.day) < (first.month, first.day)))


def first_known(*ages_years: float | None) -> float | None:
    return next((age for age in ages_years if age is not None), None)


def stated_patient(remarks: str) -> tuple[float | None, Sex | None]:
    """Age and sex from free text: "Age: 74", "<sex>: F", or MIT-BIH's "69 M"."""
    if pair := re.search(r"^[# ]*([0-9]{1,3}) ([MF])\b", remarks, re.MULTILINE):
        return float(pair[1]), sex_of(pair[2])
    age = re.search(r"\bage\b[>:=,; \t]*([0-9.]+) *(month|week|day)?", remarks, re.IGNORECASE)
    sex = re.search(r"\b(?:sex|gender)\b[>:=,; \t]*(\w+)", remarks, re.IGNORECASE)
    return age_of(*age.groups()) if age else None, sex_of(sex[1]) if sex else None
