"""The peer of the pages: Streamlit with nothing to compute. Page N has a slider and N small charts."""

from functools import partial

import streamlit as st

MOST_CHARTS = 7


def charts(count: int) -> None:
    value = st.slider("Value", key=f"slider {count}")
    for number in range(count):
        st.plotly_chart({"data": [{"x": [0, 1, 2], "y": [0, value, number]}], "layout": {"height": 300}})
    st.text(f"Page {count} at {value}")


def home() -> None:
    st.title("Empty")


if __name__ == "__main__":
    pages = [st.Page(partial(charts, n), title=f"Charts {n}", url_path=f"charts{n}") for n in range(MOST_CHARTS + 1)]
    st.navigation([st.Page(home, title="Home"), *pages], position="top").run()
