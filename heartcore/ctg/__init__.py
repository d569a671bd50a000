"""Fetal state from the 21 values of a cardiotocogram's analysis."""

from heartcore.ctg.assessment import Assessment, as_json, assess, assess_many
from heartcore.ctg.figures import report_figures
from heartcore.ctg.reading import read
from heartcore.ctg.summary import overview, summarise
from heartcore.ctg.variables import Inputs

__all__ = [
    "Assessment",
    "Inputs",
    "as_json",
    "assess",
    "assess_many",
    "overview",
    "read",
    "report_figures",
    "summarise",
]
