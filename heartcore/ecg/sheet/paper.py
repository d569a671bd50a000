"""The paper's settings, what is drawn on it, and the frame that every sheet has."""

from dataclasses import dataclass, replace

import numpy as np

from heartcore.ecg.recording import STANDARD_LEADS

LAYOUTS = {"3×4": 4, "6×2": 2, "12×1": 1}  # columns
ORDERS = {"Standard": STANDARD_LEADS, "Cabrera": ("aVL", "I", "−aVR", "II", "aVF", "III", *STANDARD_LEADS[6:])}
SPEEDS_MM_S = (25, 50)
GAINS_MM_MV = (5, 10, 20)
WIDTH_MM = 270

LEFT_MM, TRACE_MM = 15, 250
_MAX_MARGIN_MM = 40


@dataclass(frozen=True)
class Paper:
    layout: str = "3×4"
    order: str = "Standard"
    speed_mm_s: int = 25
    gain_mm_mv: int = 10
    baseline_filter: bool = False
    mains_filter_hz: int | None = None
    second_half: bool = False  # at 50 mm/s a sheet holds five of the ten seconds


@dataclass(frozen=True, eq=False)
class Trace:
    lead: str
    x_mm: np.ndarray
    y_mm: np.ndarray  # NaN in a gap
    zero_mm: float

    def pieces(self) -> list[np.ndarray]:
        """Unbroken runs of (x, y)."""
        points = np.column_stack([self.x_mm, self.y_mm])
        runs = np.flatnonzero(np.diff(np.isfinite(self.y_mm), prepend=False, append=False)).reshape(-1, 2)
        return [points[start:stop] for start, stop in runs if stop - start > 1]


@dataclass(frozen=True)
class Label:
    text: str
    x_mm: float
    y_mm: float
    minor: bool = False  # small, and centred on its place


@dataclass(frozen=True)
class Shade:
    x_mm: float
    y_mm: float
    width_mm: float
    height_mm: float
    strength: float


@dataclass(frozen=True, eq=False)
class Sheet:
    height_mm: float
    speed_mm_s: int
    gain_mm_mv: int | None  # None where the file states no voltage scale
    caption: str
    traces: tuple[Trace, ...]
    labels: tuple[Label, ...]
    rules: tuple[np.ndarray, ...]  # calibration pulses and column dividers, as runs of (x, y)
    marks: tuple[np.ndarray, ...] = ()  # wave boundaries
    shades: tuple[Shade, ...] = ()


def grid_lines(height_mm: float, step_mm: int) -> list[tuple[float, float, float, float]]:
    upright = [(float(x), 0.0, float(x), height_mm) for x in range(0, WIDTH_MM + 1, step_mm)]
    return upright + [(0.0, float(y), WIDTH_MM, float(y)) for y in range(0, int(height_mm) + 1, step_mm)]


def stored_name(lead: str) -> str:
    return "aVR" if lead == "−aVR" else lead


def signed(signals_mv: np.ndarray, leads: tuple[str, ...], lead: str) -> np.ndarray:
    return signals_mv[leads.index(stored_name(lead))] * (-1 if lead == "−aVR" else 1)


def ordered(leads: tuple[str, ...], paper: Paper) -> list[str]:
    standard = [lead for lead in ORDERS[paper.order] if stored_name(lead) in leads]
    return standard + [lead for lead in leads if lead not in STANDARD_LEADS]


def framed(
    traces: list[Trace], row_mm: int, paper: Paper, calibrated: bool, remarks: list[str], max_height_mm: float | None
) -> Sheet:
    """Add margins that hold the tallest waves, then lead names, calibration pulses and dividers."""
    last_mm = max(trace.zero_mm for trace in traces)
    heights_mm = np.concatenate([[0, last_mm], *(trace.y_mm for trace in traces)])
    highest_mm, lowest_mm = float(np.nanmin(heights_mm)), float(np.nanmax(heights_mm))
    above_mm = min(_MAX_MARGIN_MM, 5 * np.ceil(max(4 - highest_mm, paper.gain_mm_mv + 3, 15) / 5))
    below_mm = min(_MAX_MARGIN_MM, 5 * np.ceil(max(lowest_mm - last_mm + 1, 10 if last_mm else 20) / 5))
    height_mm = 5 * np.ceil((above_mm + last_mm + below_mm) / 5)
    if max_height_mm and height_mm > max_height_mm:
        above_mm, height_mm = round((max_height_mm - last_mm) * above_mm / (above_mm + below_mm)), max_height_mm
    if highest_mm + above_mm < 0 or lowest_mm + above_mm > height_mm:
        remarks = [*remarks, "tall waves are cut off at the edge"]

    traces = [replace(trace, y_mm=trace.y_mm + above_mm, zero_mm=trace.zero_mm + above_mm) for trace in traces]
    labels, rules = [], []
    pulse_mm, gain_mm = 0.2 * paper.speed_mm_s, paper.gain_mm_mv
    for trace in traces:
        left_mm, zero_mm = float(trace.x_mm[0]), trace.zero_mm
        labels.append(Label(trace.lead, left_mm + 1, zero_mm - min(9, 0.4 * row_mm)))
        if left_mm > LEFT_MM + 5:
            rules += [np.array([[left_mm, zero_mm + 2 * side], [left_mm, zero_mm + 5 * side]]) for side in (-1, 1)]
        elif calibrated:
            x_mm = 7.5 - pulse_mm / 2 + np.array([-1.5, 0, 0, pulse_mm, pulse_mm, pulse_mm + 1.5])
            rules.append(np.column_stack([x_mm, zero_mm - gain_mm * np.array([0, 0, 1, 1, 0, 0])]))
    scale = [f"{paper.speed_mm_s} mm/s", f"{gain_mm} mm/mV" if calibrated else "voltage scale unknown"]
    caption = " · ".join(scale + remarks)
    gain = gain_mm if calibrated else None
    return Sheet(float(height_mm), paper.speed_mm_s, gain, caption, tuple(traces), tuple(labels), tuple(rules))
