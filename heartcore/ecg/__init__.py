"""Twelve-lead ECG: reading, measuring and classifying."""

from heartcore.ecg.assessment import Assessment, assess
from heartcore.ecg.export import as_json, overview
from heartcore.ecg.figures import report_figures
from heartcore.ecg.measurement import Measurements, measure
from heartcore.ecg.reading import read
from heartcore.ecg.recording import Recording
from heartcore.ecg.summary import summarise

__all__ = [
    "Assessment",
    "Measurements",
    "Recording",
    "as_json",
    "assess",
    "measure",
    "overview",
    "read",
    "report_figures",
    "summarise",
]
