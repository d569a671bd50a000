"""Holter recordings: heart-rate variability, and a band of likeness to heart failure."""

from heartcore.holter.assessment import Assessment, as_json, assess, overview
from heartcore.holter.figures import report_figures
from heartcore.holter.measurement import Measurement, Settings, measure, measure_stretch
from heartcore.holter.reading import read
from heartcore.holter.recording import Recording
from heartcore.holter.summary import summarise

__all__ = [
    "Assessment",
    "Measurement",
    "Recording",
    "Settings",
    "as_json",
    "assess",
    "measure",
    "measure_stretch",
    "overview",
    "read",
    "report_figures",
    "summarise",
]
