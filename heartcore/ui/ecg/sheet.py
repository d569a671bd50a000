"""The ECG paper on the page, with its controls."""

from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from heartcore.ecg.sheet import GAINS_MM_MV, LAYOUTS, ORDERS, SPEEDS_MM_S, Paper, Sheet, to_svg
from heartcore.summary import Item


@cache
def _component() -> Any:
    parts = {
        kind: Path(__file__).with_name(f"paper.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")
    }
    return st.components.v2.component("ecg_paper", html=parts["html"], css=parts["css"], js=parts["js"])


def show_sheet(sheet: Sheet, key: str) -> None:
    data = {"svg": to_svg(sheet), "caption": sheet.caption, "speed": sheet.speed_mm_s, "gain": sheet.gain_mm_mv}
    _component()(data=data, key=key)


def show_brief(items: list[Item]) -> None:
    cells = "".join(
        f'<div><div class="hc-note">{escape(item.label)}</div><b>{escape(item.value)}</b>'
        + (f'<span class="hc-flag">{escape(item.flag)}</span>' if item.flag else "")
        + "</div>"
        for item in items
    )
    st.html(f'<div class="ecg-brief" style="display:flex;flex-wrap:wrap;gap:.3rem 2rem;font-size:1.2rem">{cells}</div>')


def choose_paper(twelve_leads: bool) -> Paper:
    """The settings are the reader's habits, not a patient's, so they stay from one ECG to the next."""

    def one_of(label: str, options: tuple, default: object, disabled: bool = False) -> Any:
        return st.segmented_control(
            label,
            options,
            default=default,
            required=True,
            disabled=disabled,
            key=f"ecg {label}",
            persist_state="session",
        )

    usual = Paper()
    with st.container(horizontal=True):
        layout = one_of("Layout", tuple(LAYOUTS), usual.layout, not twelve_leads)
        order = one_of("Lead order", tuple(ORDERS), usual.order, not twelve_leads)
        speed_mm_s = one_of("Speed, mm/s", SPEEDS_MM_S, usual.speed_mm_s)
        half = one_of("Half", ("First", "Second"), "First") if speed_mm_s != usual.speed_mm_s else "First"
        gain_mm_mv = one_of("Gain, mm/mV", GAINS_MM_MV, usual.gain_mm_mv)
        baseline = one_of("Baseline filter", ("Off", "On"), "Off")
        mains = one_of("Mains filter, Hz", ("Off", "50", "60"), "Off")
    return Paper(
        layout,
        order,
        speed_mm_s,
        gain_mm_mv,
        baseline == "On",
        None if mains == "Off" else int(mains),
        half == "Second",
    )
