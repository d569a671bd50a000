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


def show_brief(items: list[Item], recording: str) -> None:
    """The line that an ECG machine prints above its traces."""
    cells = [
        f'<div><div class="hc-note">{escape(item.label)}</div><b style="font-size:1.2rem">{escape(item.value)}</b>'
        + (f'<span class="hc-flag">{escape(item.flag)}</span>' if item.flag else "")
        + "</div>"
        for item in items
    ]
    name = f'<div class="hc-note" style="margin-left:auto;overflow-wrap:anywhere">{escape(recording)}</div>'
    st.html(f'<div style="display:flex;flex-wrap:wrap;align-items:end;gap:.3rem 1.8rem">{"".join(cells)}{name}</div>')


def choose_paper(twelve_leads: bool, has_median: bool) -> tuple[Paper, bool]:
    """The paper's settings, and whether to show median beats. They are the reader's, so they outlast one ECG."""
    usual = Paper()
    with st.container(horizontal=True):
        median = _one_of("Show", ("Traces", "Median beats"), "Traces", has_median) != "Traces" and has_median
        layout = _one_of("Layout", tuple(LAYOUTS), usual.layout, twelve_leads and not median)
        order = _one_of("Lead order", tuple(ORDERS), usual.order, twelve_leads)
        speed_mm_s = _one_of("Speed, mm/s", SPEEDS_MM_S, usual.speed_mm_s, not median)
        gain_mm_mv = _one_of("Gain, mm/mV", GAINS_MM_MV, usual.gain_mm_mv)
        baseline = _one_of("Baseline filter", ("Off", "On"), "Off", not median) == "On"
        mains = _one_of("Mains filter, Hz", ("Off", 50, 60), "Off", not median)
        halved = speed_mm_s != usual.speed_mm_s and not median
        second_half = halved and _one_of("Five seconds", ("First", "Last"), "First") == "Last"
    paper = Paper(layout, order, speed_mm_s, gain_mm_mv, baseline, None if mains == "Off" else mains, second_half)
    return paper, median


def _one_of(label: str, options: tuple, default: object, enabled: bool = True) -> Any:
    return st.segmented_control(
        label,
        options,
        default=default,
        required=True,
        disabled=not enabled,
        key=f"ecg {label}",
        persist_state="session",
    )
