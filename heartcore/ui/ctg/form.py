"""The 21 values, typed in."""

from uuid import uuid4

import streamlit as st

from heartcore.ctg.reading import from_counts
from heartcore.ctg.simulation import example
from heartcore.ctg.variables import GROUPS, STATES, VARIABLES, Inputs, State

_COUNTS = "ctg form counts"
_HINTS = {
    "abnormal_stv_percent": "Share of the time in which short-term variability was abnormal.",
    "abnormal_ltv_percent": "Share of the time in which long-term variability was abnormal.",
    "width_bpm": "The maximum less the minimum.",
    "tendency": "−1 leans left, 0 is symmetric, 1 leans right.",
}


def typed_trace() -> tuple[Inputs | None, str]:
    """The trace once every value is there, and a token that is new for each patient."""
    token, start = st.session_state.setdefault("ctg form", (uuid4().hex, None))
    with st.container(horizontal=True, vertical_alignment="center"):
        for state in STATES:
            st.button(f"{state.capitalize()} example", icon=":material/play_arrow:", on_click=_start, args=(state,))
        st.button("Clear", icon=":material/close:", on_click=_start, args=(None,))
        as_counts = st.toggle("Enter events as counts", key=_COUNTS, persist_state="session")

    values: dict[str, float | None] = {}
    with st.container(border=True, gap="xsmall"):
        for title, names in GROUPS.items():
            st.markdown(f"**{title}**")
            with st.container(horizontal=True, vertical_alignment="bottom"):
                values |= {name: _field(name, token, start, as_counts) for name in names}
                if as_counts and "baseline_bpm" in names:
                    values["minutes"] = _number("Length analysed, minutes", f"minutes {token}", None)

    given = {name: value for name, value in values.items() if value is not None}
    if missing := [VARIABLES[name].label if name in VARIABLES else "Length" for name in values if name not in given]:
        named = f": {', '.join(missing)}" if len(missing) <= 5 else ""
        st.caption(f"The result appears once every value is there. {len(missing)} to go{named}.")
        return None, token
    minutes = given.pop("minutes", 0)
    # Edited or not, it stays marked as simulated while most of its values are the example's.
    kept = sum(start is not None and value == getattr(start, name) for name, value in given.items())
    inputs = Inputs(**given, simulated=2 * kept > len(given))
    return (from_counts(inputs, minutes) if as_counts else inputs), token


def _field(name: str, token: str, start: Inputs | None, as_counts: bool) -> float | None:
    variable = VARIABLES[name]
    is_count = as_counts and variable.is_rate
    unit = "count" if is_count else variable.unit
    label = variable.label.removeprefix("Histogram ").capitalize() + (f", {unit}" if unit else "")
    # Counts have fields of their own, so that switching never reads a rate as a count.
    initial = None if is_count or start is None else getattr(start, name)
    return _number(
        label,
        f"{name} {unit} {token}",
        initial,
        _HINTS.get(name),
        0.001 if unit == variable.unit and variable.is_rate else 1.0,
    )


def _number(label: str, key: str, initial: float | None, hint: str | None = None, step: float = 1.0) -> float | None:
    return st.number_input(
        label,
        value=initial,
        step=step,
        format="%g",
        key=f"ctg form {key}",
        help=hint,
        persist_state="session",
        width=160,
    )


def _start(state: State | None) -> None:
    st.session_state["ctg form"] = (uuid4().hex, example(state) if state else None)
    if state:
        st.session_state[_COUNTS] = False
