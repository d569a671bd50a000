"""Figures of one ECG's result."""

from typing import TYPE_CHECKING

from heartcore.ecg.assessment import Assessment

if TYPE_CHECKING:
    import plotly.graph_objects as go


def report_figures(assessment: Assessment) -> list["go.Figure"]:
    """None: an ECG's figure is its sheet, which has the report's second page to itself."""
    return []
