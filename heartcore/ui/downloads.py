"""Buttons that download a result. A file is made when its button is pressed, in memory."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal
from uuid import uuid4

import streamlit as st

from heartcore.report.data import to_csv, to_json
from heartcore.studies import load_study

_LABEL_CHARACTERS = 80
_ICON = ":material/download:"
_SAVE = """<script>{{
// Press {press}
const link = document.createElement("a");
link.href = URL.createObjectURL(new Blob([Uint8Array.from(atob("{content}"), (byte) => byte.charCodeAt(0))]));
link.download = "{name}";
link.click();
setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}}</script>"""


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

        _report_button("PDF report", f"{study}-report.pdf", pdf, "primary")
        _report_button("CSV", f"{study}-result.csv", lambda: to_csv([fields()]))
        _report_button("JSON", f"{study}-result.json", lambda: to_json(fields()).encode())


def csv_button(label: str, name: str, rows: Callable[[], Iterable[Mapping[str, Any]]]) -> None:
    file_name = f"heartcore-{name}.csv"
    st.download_button(label, lambda: to_csv(rows()), file_name, key=file_name, on_click="ignore", icon=_ICON)


def _report_button(
    label: str, name: str, content: Callable[[], bytes], kind: Literal["primary", "secondary"] = "secondary"
) -> None:
    """Not `st.download_button`: pressed straight after typing, that serves the file of the answers before."""
    if st.button(label, key=f"download {name}", icon=_ICON, type=kind):
        script = _SAVE.format(name=f"heartcore-{name}", content=b64encode(content()).decode(), press=uuid4().hex)
        st.html(script, unsafe_allow_javascript=True, width="content")
