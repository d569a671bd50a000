"""When the band is withheld: the recording is unlike anything that the model was tested on."""

import numpy as np

from heartcore.cards import load_card
from heartcore.holter.band import load_model
from heartcore.holter.cleaning import Kind
from heartcore.holter.features import FEATURES, GradedPart, timing_step_ms
from heartcore.holter.measurement import Measurement
from heartcore.holter.recording import HOUR_S
from heartcore.holter.rhythm import describe_duration

MAX_AF_PCT = 10
MAX_PACED_PCT = 10
MAX_ARTEFACT_PCT = 10
MIN_NORMAL_PCT = 50
MAX_TIMING_STEP_MS = 9
# A fixed rate, timed at 128 Hz, still shows an SDNN of up to 3.9 ms.
_FIXED_SDNN_MS = 4.2
_MAX_FIXED_SHARE = 0.2


def reason_not_to_grade(whole: Measurement, part: GradedPart) -> str | None:
    """The first reason that applies, as a sentence; the ones that matter most to a clinician come first."""
    graded, count = part.measurement, len(part.measurement.kinds)
    if whole.recording.optical:
        return "These are optical pulse intervals, and the band was tested only on ECG beats."
    if (af_pct := max(whole.rhythm.af_pct, graded.rhythm.af_pct)) >= MAX_AF_PCT:
        return (
            f"The rhythm is like atrial fibrillation (AF) for {af_pct:.0f}% of the time. "
            f"The band needs sinus rhythm, and is withheld from {MAX_AF_PCT}% on."
        )
    if whole.rhythm.paced_pct >= MAX_PACED_PCT:
        return (
            f"The file marks {whole.rhythm.paced_pct:.0f}% of the beats as paced, so HRV does not reflect the patient."
        )
    if graded.trends and np.sum(graded.trends.sdnn_ms < _FIXED_SDNN_MS) > _MAX_FIXED_SHARE * len(graded.trends.sdnn_ms):
        return "The rate is fixed for much of the recording, as with a pacemaker, flutter or a test signal."
    if part.hours < (minimum_hours := load_card("holter").details["minimum_hours"]):
        return (
            f"The recording is too short: it holds {describe_duration(part.hours * HOUR_S)} of beats, and the band "
            f"was validated on {minimum_hours:g} hours or more."
        )
    if (artefact_pct := 100 * graded.count(Kind.ARTEFACT) / count) > MAX_ARTEFACT_PCT:
        return f"The recording is too noisy: {artefact_pct:.0f}% of the intervals are artefacts."
    if (normal_pct := 100 * graded.count(Kind.NORMAL) / count) < MIN_NORMAL_PCT:
        return (
            f"The recording is too noisy or has too many ectopic beats: only {normal_pct:.0f}% of the intervals "
            f"are normal, and the band needs {MIN_NORMAL_PCT}%."
        )
    if (step_ms := timing_step_ms(whole.recording.rr_ms)) > MAX_TIMING_STEP_MS:
        return f"Beats are timed too coarsely, in steps of {step_ms:.0f} ms. The band needs 120 Hz or finer."
    return _outside_cohort(part)


def _outside_cohort(part: GradedPart) -> str | None:
    model = load_model()
    for (key, feature), value, lowest, highest in zip(
        FEATURES.items(), part.inputs, model.lowest, model.highest, strict=True
    ):
        measured = part.values[key]
        if measured is None:
            return f"The recording is too broken up to give {feature.label}, which the band needs."
        if not lowest <= value <= highest:
            return f"{feature.label} ({feature.format(measured)}) is far outside the range of the reference cohort."
    return None
