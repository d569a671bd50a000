"""Buttons that download a result. A file is made when its button is pressed, in memory."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from heartcore.report.data import to_csv, to_json
from heartcore.studies import load_study

_LABEL_CHARACTERS = 80


@st.fragment
def report_buttons(study: str, assessment: Any, token: object, **pdf_options: Any) -> None:
    """`token` identifies the patient: when it changes, the label is emptied."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = st.text_input(
            "Patient label for the report (optional)",
            key=f"{study} label {token}",
            max_chars=_LABEL_CHARACTERS,
            autocomplete="off",
            persist_state="session",
            width=320,
        )

        def fields() -> dict[str, Any]:
            return {"label": label or None, **load_study(study).as_json(assessment)}

        def pdf() -> bytes:
            from heartcore.report.pdf import to_pdf

            return to_pdf(study, assessment, label, **pdf_options)

        _button("PDF report", f"{study}-report.pdf", pdf, primary=True)
        _button("CSV", f"{study}-result.csv", lambda: to_csv([fields()]))
        _button("JSON", f"{study}-result.json", lambda: to_json(fields()))


def csv_button(label: str, name: str, rows: Callable[[], Iterable[Mapping[str, Any]]]) -> None:
    _button(label, f"{name}.csv", lambda: to_csv(rows()))


def _button(label: str, name: str, content: Callable[[], bytes | str], primary: bool = False) -> None:
    st.download_button(
        label,
        content,
        file_name=f"heartcore-{name}",
        key=f"download {name}",
        on_click="ignore",
        icon=":material/download:",
        type="primary" if primary else "secondary",
    )
