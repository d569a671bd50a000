"""A result in words. The page, the terminal and the PDF all show the same `Summary`.

Every string is plain text: whoever displays it escapes it.
"""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["good", "caution", "danger", "neutral"]

DISCLAIMER = "For research and decision support. Not a medical device."
SIMULATED = "Simulated example: this is not a real patient."


@dataclass(frozen=True)
class Verdict:
    question: str
    answer: str
    detail: str = ""  # how sure it is, or why there is no answer
    tone: Tone = "neutral"


@dataclass(frozen=True)
class Item:
    label: str
    value: str  # with its unit
    note: str = ""  # reference range, meaning, or why it is left out
    flag: str = ""  # a word such as "high", where the value is outside its usual range


@dataclass(frozen=True)
class Section:
    title: str
    items: tuple[Item, ...]
    note: str = ""


@dataclass(frozen=True)
class Summary:
    title: str
    verdicts: tuple[Verdict, ...]
    alerts: tuple[str, ...] = ()  # shown above the verdicts
    sections: tuple[Section, ...] = ()
    limits: tuple[str, ...] = ()
    model_version: str = ""
    simulated: bool = False
    patient: str = ""  # the input's own name for them, if it has one


def percent(probability: float) -> str:
    """Never 0% or 100%: no model's data can support either."""
    return "under 1%" if probability < 0.01 else "over 99%" if probability > 0.99 else f"{probability:.0%}"
