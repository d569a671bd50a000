"""Results kept between reruns, in one browser session only. Patient data goes in no other cache."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

Value = TypeVar("Value")


def _slots(page: str) -> dict[str, tuple[object, Any]]:
    return st.session_state.setdefault(f"{page} memory", {})


def remember(page: str, slot: str, key: object, compute: Callable[[], Value]) -> Value:
    """`compute()`, run again whenever `key` changes. The key must cover every input of the result."""
    slots = _slots(page)
    if slot not in slots or slots[slot][0] != key:
        slots.pop(slot, None)
        slots[slot] = (key, compute())
    return slots[slot][1]


def forget(page: str) -> None:
    _slots(page).clear()
