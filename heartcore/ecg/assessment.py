"""One stretch of an ECG: measured, compared with usual ranges, and classified."""

from dataclasses import dataclass, replace

from heartcore.ecg import classifier
from heartcore.ecg.classifier import Classification, Finding
from heartcore.ecg.measurement import AMPLITUDES, INTERVALS, NO_BEATS, Measurements, measure
from heartcore.ecg.ranges import Flags, flag
from heartcore.ecg.recording import STRETCH_S, Recording, clock
from heartcore.errors import HeartCoreError


@dataclass(frozen=True, eq=False)
class Assessment:
    recording: Recording
    stretch: Recording  # the part that was measured and classified
    measurements: Measurements
    flags: Flags
    classification: Classification

    @property
    def is_partial(self) -> bool:
        return len(self.recording.stretch_starts_s()) > 1

    @property
    def stretch_words(self) -> str:
        start_s = self.measurements.start_s
        return f"{clock(start_s)} to {clock(start_s + self.stretch.duration_s)}"

    @property
    def findings(self) -> tuple[Finding, ...]:
        """All that the model calls abnormal: specific findings, then superclasses that none of them explains."""
        specific = self.classification.findings
        explained = {"NORM", *(finding.superclass for finding in specific)}
        broad = [each for each in self.classification.superclasses if each.present and each.code not in explained]
        return (*specific, *broad)


def assess(recording: Recording, start_s: float | None = None) -> Assessment:
    """The ten seconds from `start_s`; by default, the first stretch with clear beats."""
    if start_s is not None and not 0 <= start_s <= recording.duration_s - 1:
        raise HeartCoreError(f"There is no ECG at {start_s:g} s: the recording lasts {recording.duration_s:.1f} s.")
    measured = measure(recording, start_s)
    stretch = replace(recording, signals_mv=recording.window_mv(measured.start_s, STRETCH_S))
    classification = classifier.classify(stretch)
    if measured.rhythm is None and not classification.not_classified_because:
        classification = Classification(NO_BEATS, model_version=classification.model_version)
    measured = _reconciled(measured, {finding.code for finding in classification.findings}, recording)
    return Assessment(recording, stretch, measured, flag(measured, recording), classification)


def _reconciled(measured: Measurements, codes: set[str], recording: Recording) -> Measurements:
    """Leave out what the rhythm that the model found makes meaningless."""
    if "AFIB_AFLT" in codes:
        measured = measured.without(("pr_ms",), "The model reads atrial fibrillation or flutter.")
    if "PACE" in codes:
        measured = measured.without(("pr_ms",), "The model reads a paced rhythm.")
        if recording.sampling_rate_hz < 250 and measured.rhythm:
            doubtful = (*INTERVALS, *AMPLITUDES, *["heart_rate_bpm"] * bool(measured.rhythm.other_shape_count))
            measured = measured.without(doubtful, "At this sampling rate, pacing spikes pass for QRS complexes.")
    return measured
