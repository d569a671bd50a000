"""What each page is for."""

import streamlit as st

from heartcore.ui.layout import header

PAGES = (
    (
        "ecg",
        "12-lead ECG",
        "ecg",
        "Read a hospital's ECG export on real ECG paper, with calipers, intervals, and the probability of "
        "infarction, ST/T change, conduction disturbance and hypertrophy.",
    ),
    (
        "holter",
        "Holter HRV",
        "schedule",
        "Turn a Holter or chest-strap export into heart-rate variability, with pauses and atrial fibrillation "
        "flagged, and see how closely it resembles heart-failure recordings.",
    ),
    (
        "ihd",
        "Ischemic heart disease",
        "assignment",
        "Answer a one-minute questionnaire for the ten-year risk by WHO, SCORE2 and PREVENT, and for how common "
        "diagnosed disease is among people with the same answers.",
    ),
    (
        "ctg",
        "Fetal CTG",
        "pregnant_woman",
        "Compare Extreme Learning Machine activations as you drag a slider, or grade a cardiotocogram's "
        "measurements as normal, suspect or pathologic.",
    ),
)

header(
    "HeartCore",
    "Five cardiology papers as working tools. Each page has an example, and says what it cannot tell you.",
)

for row in (PAGES[:2], PAGES[2:]):
    for column, (page, title, icon, purpose) in zip(st.columns(2, border=True), row, strict=True):
        column.subheader(f":primary[:material/{icon}:] {title}", anchor=False)
        column.write(purpose)
        column.page_link(
            f"pages/{page}.py",
            label=f":primary[**Open {title}**]",
            icon=":material/arrow_forward:",
            icon_position="right",
        )

st.page_link(
    "pages/evidence.py",
    label="Evidence: what each model learnt from, how it scored, and whom it does not cover",
    icon=":material/fact_check:",
)
