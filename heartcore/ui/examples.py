"""A form that was filled from an invented example, and then edited."""

from collections.abc import Sequence

import streamlit as st


def still_simulated(from_example: Sequence[bool], token: str) -> bool:
    """An invented value looks like any other, so only the user can say that none is left."""
    # The container is always there, so that a first edit does not move the result's buttons to new places.
    with st.container():
        if all(from_example) or not any(from_example):
            return any(from_example)
        st.caption(
            f"{sum(from_example)} of {len(from_example)} entries are still the invented example's. "
            "New patient starts a blank form."
        )
        is_real = st.checkbox(
            "I have checked every entry: this is a real patient", key=f"real patient {token}", persist_state="session"
        )
    return not is_real
