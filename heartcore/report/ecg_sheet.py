"""The ECG on a landscape A4 page, at true scale."""

from collections.abc import Iterable

import numpy as np
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4, landscape
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from heartcore.ecg.assessment import Assessment
from heartcore.ecg.sheet import WIDTH_MM, Paper, Sheet, grid_lines, lay_out
from heartcore.ecg.summary import brief_measurements, recording_line
from heartcore.report.fonts import BOLD, REGULAR
from heartcore.summary import DISCLAIMER

_PAGE = landscape(A4)
_LEFT = (_PAGE[0] - WIDTH_MM * mm) / 2
_TOP = _PAGE[1] - 23 * mm
_MAX_HEIGHT_MM = 170
_INK = HexColor("#111111")
_GRIDS = ((1, HexColor("#f6d0cf"), 0.08), (5, HexColor("#e8989a"), 0.15))  # step, colour, line width in mm


def draw_sheet(canvas: Canvas, assessment: Assessment, label: str = "", paper: Paper | None = None) -> None:
    """Add the sheet as a page of its own."""
    recording, measured = assessment.recording, assessment.measurements
    sheet = lay_out(recording, measured.start_s, paper or Paper(), max_height_mm=_MAX_HEIGHT_MM)
    canvas.setPageSize(_PAGE)
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setFillColor(_INK)
    bottom = _TOP - sheet.height_mm * mm
    _write(canvas, f"Patient: {label}" if label else "ECG", BOLD, 11, _TOP + 11 * mm)
    _write(canvas, recording_line(recording), REGULAR, 8, _TOP + 6.5 * mm)
    values = [
        f"{item.label} {item.value}" + f" ({item.flag})" * bool(item.flag) for item in brief_measurements(assessment)
    ]
    _write(canvas, "     ".join(values), BOLD, 8, _TOP + 2.5 * mm)
    _write(canvas, sheet.caption, REGULAR, 8, bottom - 4 * mm)
    _write(canvas, f"Print at actual size: a large square is 5 mm. {DISCLAIMER}", REGULAR, 7, 9 * mm)
    _draw_paper(canvas, sheet)
    canvas.showPage()


def _write(canvas: Canvas, text: str, font: str, size_pt: float, y: float) -> None:
    """On one line, in smaller type if need be."""
    canvas.setFont(font, size_pt * min(1, WIDTH_MM * mm / max(1, canvas.stringWidth(text, font, size_pt))))
    canvas.drawString(_LEFT, y, text)


def _draw_paper(canvas: Canvas, sheet: Sheet) -> None:
    canvas.saveState()
    canvas.transform(mm, 0, 0, -mm, _LEFT, _TOP)
    for step_mm, colour, width_mm in _GRIDS:
        canvas.setStrokeColor(colour)
        canvas.setLineWidth(width_mm)
        canvas.lines(grid_lines(sheet.height_mm, step_mm))
    edge = canvas.beginPath()
    edge.rect(0, 0, WIDTH_MM, sheet.height_mm)
    canvas.clipPath(edge, stroke=0)
    canvas.setStrokeColor(_INK)
    canvas.setLineWidth(0.22)
    canvas.setLineJoin(1)
    _stroke(canvas, [*sheet.rules, *(piece for trace in sheet.traces for piece in trace.pieces())])
    canvas.restoreState()
    canvas.setFont(BOLD, 8)
    for label in sheet.labels:
        canvas.drawString(_LEFT + label.x_mm * mm, _TOP - label.y_mm * mm, label.text)


def _stroke(canvas: Canvas, runs: Iterable[np.ndarray]) -> None:
    # Written as PDF operators: reportlab's path object takes ten times as long over 60,000 points.
    for run in runs:
        first, *rest = (f"{x:.2f} {y:.2f}" for x, y in run.tolist())
        canvas.addLiteral(f"{first} m {' l '.join(rest)} l S")
