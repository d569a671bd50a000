"""Confusion matrices as shaded tables, which repaint in a fraction of a heat map's time."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import streamlit as st

from heartcore import palette

_COLUMN_REM = 4.8
_CENTRED = "text-align: center; padding-inline: 0"


def show_confusions(matrices: Mapping[str, np.ndarray], classes: Sequence[str]) -> None:
    """Side by side, each under its title, with a row for each true class."""
    head = "".join(f'<th scope="col" style="{_CENTRED}">{escape(name)}</th>' for name in classes)
    tables = "".join(
        f'<table class="hc-table" style="table-layout: fixed"><caption>{escape(title)}</caption>'
        f'<thead><tr><th scope="col">True ↓ Called\N{NO-BREAK SPACE}→</th>{head}</tr></thead>'
        f"{''.join(_row(classes, truth, counts) for truth, counts in enumerate(matrix))}</table>"
        for title, matrix in matrices.items()
    )
    columns = f"repeat(auto-fill, minmax(min({_COLUMN_REM * max(len(classes) + 1, 4):.1f}rem, 100%), 1fr))"
    st.html(f'<div style="display: grid; grid-template-columns: {columns}; gap: 1rem 1.5rem">{tables}</div>')


def _row(classes: Sequence[str], truth: int, counts: np.ndarray) -> str:
    cells = ""
    for called, count in enumerate(counts):
        shade = palette.translucent(palette.TEAL if called == truth else palette.RED, 0.5 * count / (counts.sum() or 1))
        cells += f'<td style="background: {shade}; {_CENTRED}">{count:,}</td>'
    return f'<tr><th scope="row" style="padding-right: 0">{escape(classes[truth])}</th>{cells}</tr>'
