"""An ECG as its file holds it, before its leads are named and completed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from heartcore.ecg.recording import Sex
from heartcore.errors import HeartCoreError
from heartcore.signals.leads import mv_per_unit
from heartcore.signals.waveform import Channel, Waveform, ecg_channels, left_out_note


class UnstatedRateError(HeartCoreError):
    """The file can be read once the user gives its sampling rate."""


@dataclass(frozen=True)
class Stored:
    waveform: Waveform
    file_format: str
    age_years: float | None = None
    sex: Sex | None = None
    unit_is_open: bool = False


def waveform_of(name: str, channels: Sequence[Channel], values: Sequence[np.ndarray]) -> Waveform:
    """`values` are in each channel's own unit."""
    chosen = ecg_channels(name, channels)
    if len({len(values[index]) for index in chosen}) > 1:
        raise HeartCoreError(f"The leads of {name} differ in length. Export all leads over the same time.")
    scales = [mv_per_unit(channels[index].unit) for index in chosen]
    signals_mv = np.array([values[index] * (scale or 1.0) for index, scale in zip(chosen, scales, strict=True)])
    labels = [channels[index].label for index in chosen]
    waveform = Waveform.of(name, labels, channels[chosen[0]].sampling_rate_hz, signals_mv)
    return replace(waveform, calibrated=all(scales), notes=left_out_note(channels, chosen))
