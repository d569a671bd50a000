"""Figures of one ECG's result. The traces themselves are drawn as a sheet."""

from typing import TYPE_CHECKING

from heartcore import palette
from heartcore.ecg.assessment import Assessment

if TYPE_CHECKING:
    import plotly.graph_objects as go


def report_figures(assessment: Assessment) -> list["go.Figure"]:
    import plotly.graph_objects as go

    superclasses = assessment.classification.superclasses
    if not superclasses:
        return []
    names = [each.name for each in superclasses]
    colours = [palette.AMBER if each.present and each.code != "NORM" else palette.GREY for each in superclasses]
    bars = go.Bar(
        x=[100 * each.probability for each in superclasses],
        y=names,
        orientation="h",
        marker_color=colours,
        name="Probability",
    )
    thresholds = go.Scatter(
        x=[100 * each.threshold for each in superclasses],
        y=names,
        mode="markers",
        marker={"symbol": "diamond", "color": palette.BLUE, "size": 8},
        name="Threshold",
    )
    layout = {
        "title": {"text": "The model's five superclasses"},
        "xaxis": {"title": {"text": "Probability (%)"}, "range": [0, 100]},
        "yaxis": {"autorange": "reversed"},
    }
    return [go.Figure([bars, thresholds], layout)]
