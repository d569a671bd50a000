"""Ischemic heart disease: ten-year risk by the guideline equations, and a network trained on NHANES."""

from heartcore.ihd.assessment import Assessment, as_json, assess, assess_many
from heartcore.ihd.changes import what_if
from heartcore.ihd.figures import report_figures
from heartcore.ihd.inputs import Inputs
from heartcore.ihd.reading import read, template
from heartcore.ihd.summary import overview, summarise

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
    "template",
    "what_if",
]
