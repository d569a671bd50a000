"""A button that downloads a public data set."""

import streamlit as st

from heartcore.datasets.fetching import fetch
from heartcore.datasets.publishers import DATA_SETS
from heartcore.errors import HeartCoreError
from heartcore.ui.layout import notice


def fetch_button(name: str, label: str) -> None:
    """Fetch the set when pressed, then run the page again."""
    data_set = DATA_SETS[name]
    if not st.button(
        label,
        key=f"fetch {name}",
        icon=":material/cloud_download:",
        help=f"{data_set.title}, from {data_set.publisher}",
    ):
        return
    text = f"Downloading from {data_set.publisher}"
    bar = st.progress(0.0, text)
    shown_pct = 0

    def show(fraction: float) -> None:
        nonlocal shown_pct
        if int(100 * fraction) > shown_pct:
            shown_pct = int(100 * fraction)
            bar.progress(shown_pct, text)

    try:
        fetch(name, show)
    except HeartCoreError as error:
        bar.empty()
        notice(str(error), "danger", "Download failed.")
    else:
        st.rerun()
