"""ECG paper, laid out once in millimetres from its top left corner. The page and the PDF both draw a `Sheet`."""

from heartcore.ecg.sheet.median import lay_out_median
from heartcore.ecg.sheet.paper import GAINS_MM_MV, LAYOUTS, ORDERS, SPEEDS_MM_S, WIDTH_MM, Paper, Sheet, grid_lines
from heartcore.ecg.sheet.strips import lay_out
from heartcore.ecg.sheet.svg import to_svg

__all__ = [
    "GAINS_MM_MV",
    "LAYOUTS",
    "ORDERS",
    "SPEEDS_MM_S",
    "WIDTH_MM",
    "Paper",
    "Sheet",
    "grid_lines",
    "lay_out",
    "lay_out_median",
    "to_svg",
]
