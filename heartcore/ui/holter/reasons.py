"""Why a recording got its band: the selected features, and the rules that fired."""

from collections.abc import Mapping

import streamlit as st

from heartcore.holter.band import FiredRule, Grade, load_model
from heartcore.holter.features import GRID_HZ
from heartcore.holter.hrv_tables import RANGES_NOTE, feature_table
from heartcore.holter.summary import conclusion, format_score
from heartcore.ui.results import show_table


def show(grade: Grade, features: Mapping[str, float | None]) -> None:
    model = load_model()
    st.subheader("Heart failure or healthy?", anchor=False)
    _show_rules(grade.rules, "like heart failure", "like the healthy")
    st.caption(
        "Each rule starts from its usual score and adjusts it by this recording's values; the result blends the rules "
        "by weight. Low and high are relative to the whole cohort, healthy and ill together."
    )
    show_table(*feature_table(features, model.failure.features))
    if grade.severity_score is not None:
        st.subheader(f"Severe or mild? Score {format_score(grade.severity_score)}", anchor=False)
        _show_rules(grade.severity_rules, "like NYHA III–IV", "like NYHA I–II")
        st.caption("Here low and high are relative to the heart-failure patients.")
        show_table(*feature_table(features, model.severity.features))
    st.caption(
        f"The band ignores beat labels and times every beat at {GRID_HZ} Hz, so these values can differ a little from "
        f"the HRV that is reported. {RANGES_NOTE}"
    )


def _show_rules(rules: tuple[FiredRule, ...], yes: str, no: str) -> None:
    rows = [
        [
            f"{rule.weight:.0%}",
            rule.condition,
            conclusion(rule.usual_score, yes, no),
            format_score(rule.score),
            rule.moved_by,
        ]
        for rule in rules
        if rule.weight >= 0.005
    ]
    show_table(["Weight", "If", "Then, usually", "Here", "Moved by"], rows)
