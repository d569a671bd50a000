"""A `Sheet` as SVG whose unit is the millimetre. Its colours come from the style sheet around it."""

from collections.abc import Iterable
from html import escape

import numpy as np

from heartcore.ecg.sheet.paper import WIDTH_MM, Sheet, grid_lines

_STEPS_PER_MM = 100


def to_svg(sheet: Sheet) -> str:
    grids = [
        _path(f"grid-{step_mm}", np.reshape(grid_lines(sheet.height_mm, step_mm), (-1, 2, 2))) for step_mm in (1, 5)
    ]
    shades = [
        f'<rect class="shade" x="{shade.x_mm:.2f}" y="{shade.y_mm:.2f}" width="{shade.width_mm:.2f}" '
        f'height="{shade.height_mm:.2f}" opacity="{shade.strength:.2f}"/>'
        for shade in sheet.shades
    ]
    traces = [_path("trace", trace.pieces(), f' data-lead="{escape(trace.lead)}"') for trace in sheet.traces]
    labels = [
        f'<text class="{"minor" if label.minor else "lead"}" x="{label.x_mm:.2f}" y="{label.y_mm:.2f}">'
        f"{escape(label.text)}</text>"
        for label in sheet.labels
    ]
    parts = [*grids, *shades, _path("mark", sheet.marks), _path("rule", sheet.rules), *traces, *labels]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH_MM} {sheet.height_mm:g}">{"".join(parts)}</svg>'
    )


def _path(style: str, runs: Iterable[np.ndarray], attributes: str = "") -> str:
    """Small whole steps take a third of the bytes of positions."""
    commands = []
    for run in runs:
        points = np.rint(np.clip(run, -2000, 2000) * _STEPS_PER_MM).astype(int)
        steps = " ".join(map(str, np.diff(points, axis=0).ravel().tolist()))
        commands.append(f"M{points[0, 0]} {points[0, 1]}l{steps}")
    return f'<path class="{style}"{attributes} transform="scale({1 / _STEPS_PER_MM})" d="{"".join(commands)}"/>'
