"""The patient's age and sex, as files state them."""

import re
from datetime import date

from heartcore.ecg.recording import Sex

_UNITS_PER_YEAR = {"y": 1, "a": 1, "m": 12, "w": 52.18, "d": 365.25, "h": 8766}
_AGE_UNIT = r"y(?:ears?|rs?)?|mo(?:nths?|s)?|w(?:eeks?|ks?)|days?"
# A bare M, W or D counts only after DICOM's three digits, "030M": after "30" it may be the sex.
_STATED_AGE = re.compile(
    rf"(?:\b|patient_?)(?:[aâ]ge|alter|edad)(?:[ _(\[]+(?:in[ _])?(?P<before>{_AGE_UNIT})[)\]]?)?[>:=,; \t]*"
    rf"(?P<number>[0-9]+(?:[.,][0-9]+)?) *(?:(?P<after>{_AGE_UNIT}|(?<=[0-9]{{3}})[mwd])\b)?",
    re.IGNORECASE,
)
_STATED_SEX = re.compile(r"(?:\b|patient_?)(?:sex|gender)\b[>:=,; \t]*(\w+)", re.IGNORECASE)
_DATE = r"[:=,; \t]+([^\n]{0,20}?(?:19|20)[0-9]{2}(?:[-/.]?[0-9]{2}[-/.]?[0-9]{2})?)"
_BORN = re.compile(rf"\b(?:dob|date of birth|birth[ _]?date|geburtsdatum){_DATE}", re.IGNORECASE)
_RECORDED = re.compile(
    rf"^[# ]*(?:(?:record(?:ed|ing)|acquisition|test|study|ecg)[ _]?)?(?:date|aufzeichnungsdatum)(?! of birth){_DATE}",
    re.IGNORECASE | re.MULTILINE,
)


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
    """Age and sex from free text: "Age: 74", "Age (months): 30", "<sex>: F", two dates, or MIT-BIH's "69 M"."""
    if pair := re.search(r"^[# ]*([0-9]{1,3}) ([MF])\b", remarks, re.MULTILINE):
        return float(pair[1]), sex_of(pair[2])
    age, sex = _STATED_AGE.search(remarks), _STATED_SEX.search(remarks)
    age_years = age_of(age["number"].replace(",", "."), age["before"] or age["after"]) if age else None
    age_years = first_known(age_years, age_on(_date(_BORN, remarks), _date(_RECORDED, remarks)))
    return age_years, sex_of(sex[1]) if sex else None


def _date(pattern: re.Pattern[str], remarks: str) -> str | None:
    """Day and month may be taken for each other, which moves an age by under a year."""
    if not (match := pattern.search(remarks)):
        return None
    import pandas as pd

    return str(pd.to_datetime(match[1], errors="coerce", format="mixed", dayfirst=not match[1][:4].isdigit()))
