import streamlit as st

from heartcore import ihd
from heartcore.ui import layout
from heartcore.ui.ihd.form import patient_token, show_form
from heartcore.ui.ihd.result import show_feeds, show_result

QUESTIONNAIRE, TABLE = "Questionnaire", "Table of patients"

view = layout.header(
    "Ischemic heart disease",
    "Ten-year risk by the guideline equations, and how common a diagnosis is among people with the same answers.",
    (QUESTIONNAIRE, TABLE, layout.EXPLORE),
)
if view == QUESTIONNAIRE:
    with st.container(), layout.errors_shown():
        if inputs := show_form():
            st.subheader("Result", anchor="result")
            show_result(ihd.assess(inputs), patient_token(), with_answers=False)
    show_feeds()
elif view == TABLE:
    from heartcore.ui.ihd import table

    table.show()
else:
    from heartcore.ui.ihd import explore

    explore.show()
