"""A long computation with a progress bar and a Stop button."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import streamlit as st

from heartcore.ui.layout import notice
from heartcore.ui.memory import remember

Result = TypeVar("Result")
_REPAINT_S = 0.25


@dataclass
class _Job(Generic[Result]):
    result: Result | None = None
    finished: bool = False
    stopped: bool = False


def run(page: str, slot: str, key: object, steps: Callable[[], Iterator[tuple[float, Result | None]]]) -> Result | None:
    """The last result that `steps` gave, with its progress from 0 to 1. It runs again when `key` changes."""
    job: _Job[Result] = remember(page, slot, key, _Job)
    status = st.empty()
    if not (job.finished or job.stopped):
        with status.container(horizontal=True, vertical_alignment="center"):
            bar = st.progress(0.0)
            # A click interrupts this run at the bar's next repaint.
            st.button("Stop", icon=":material/stop:", on_click=setattr, args=(job, "stopped", True))
        repainted = time.monotonic()
        for fraction, result in steps():
            job.result = result
            if time.monotonic() - repainted > _REPAINT_S:
                bar.progress(fraction)
                repainted = time.monotonic()
        job.finished = True
        status.empty()
    elif not job.finished:
        with status.container(horizontal=True, vertical_alignment="center"):
            notice("Anything below covers only the part that was finished.", "caution", "Stopped.")
            st.button("Run again", icon=":material/replay:", on_click=setattr, args=(job, "stopped", False))
    return job.result
