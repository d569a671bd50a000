"""Values that no trace can have. A row with one gets no verdict."""

from collections import defaultdict

import numpy as np

from heartcore.ctg.variables import CODES, VARIABLES, Variable, by_code

_ROUNDING_BPM = 1
# SisPorto's own output has a mean 11 bpm above its histogram's maximum.
_SLACK_BPM = {"Mode": _ROUNDING_BPM, "Median": _ROUNDING_BPM, "Mean": 15}


def impossible_values(values: np.ndarray) -> dict[int, list[tuple[str, str]]]:
    """For each faulty row's position: the code of each variable at fault, and a sentence that says why."""
    faults = defaultdict(list)
    for variable, column in zip(VARIABLES.values(), values.T, strict=True):
        low, high = variable.possible
        possible = (column >= low) & (column <= high) & (not variable.whole or column == column.round())
        for row in np.flatnonzero(~possible).tolist():
            faults[row].append((variable.code, _why_impossible(variable, column[row])))

    is_sound = np.ones(len(values), bool)
    is_sound[list(faults)] = False
    trace = by_code(np.where(is_sound[:, None], values, np.nan))
    low_bpm, high_bpm = trace["Min"], trace["Max"]
    for row in np.flatnonzero(low_bpm > high_bpm).tolist():
        reason = f"Histogram minimum ({low_bpm[row]:g} bpm) is above the maximum ({high_bpm[row]:g} bpm)."
        faults[row].append(("Min", reason))

    span_bpm = high_bpm - low_bpm
    misfits = {"Width": np.abs(trace["Width"] - span_bpm) > _ROUNDING_BPM} | {
        code: (trace[code] < low_bpm - slack) | (trace[code] > high_bpm + slack) for code, slack in _SLACK_BPM.items()
    }
    for code, misfit in misfits.items():
        label = list(VARIABLES.values())[CODES.index(code)].label
        for row in np.flatnonzero(misfit & (span_bpm >= 0)).tolist():
            histogram = f"a minimum of {low_bpm[row]:g} and a maximum of {high_bpm[row]:g} bpm"
            faults[row].append((code, f"{label} ({trace[code][row]:g} bpm) does not fit {histogram}."))
    return faults


def _why_impossible(variable: Variable, value: float) -> str:
    low, high = variable.possible
    if np.isnan(value):
        return f"{variable.label} has no value."
    if variable.is_rate and value > high:
        return (
            f"{variable.label}: {value:g} per second is impossible. "
            "If it is a count, divide it by the length of the trace in seconds."
        )
    kind = "a whole number " if variable.whole else ""
    return f"{variable.label}: {value:g} is impossible. It must be {kind}from {low:g} to {variable.show(high)}."
