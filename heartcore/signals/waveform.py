"""The ECG channels of a signal file, decoded a window at a time so that a day's recording stays small."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from heartcore.errors import HeartCoreError
from heartcore.signals.leads import known_lead, may_be_ecg, mv_per_unit

MIN_RATE_HZ, MAX_RATE_HZ = 50, 20_000
MAX_CHANNELS = 32
MAX_VALUES = 1_100_000_000  # twelve leads at 1,000 Hz for a day


@dataclass(frozen=True)
class Waveform:
    """`window_mv(start, stop)` is float32, channels x samples, with NaN where the file marks a gap."""

    name: str
    labels: tuple[str, ...]
    sampling_rate_hz: float
    sample_count: int
    window_mv: Callable[[int, int], np.ndarray]
    calibrated: bool = True  # False where the file states no gain or unit: timing holds, millivolts do not
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not MIN_RATE_HZ <= self.sampling_rate_hz <= MAX_RATE_HZ:
            raise HeartCoreError(
                f"{self.name} has a sampling rate of {self.sampling_rate_hz:g} Hz; "
                f"an ECG needs {MIN_RATE_HZ} to {MAX_RATE_HZ:,} Hz."
            )
        if self.sample_count < 1 or not self.labels:
            raise HeartCoreError(f"{self.name} holds no samples.")
        if len(self.labels) > MAX_CHANNELS or len(self.labels) * self.sample_count > MAX_VALUES:
            raise HeartCoreError(
                f"{self.name} is too large: the limit is {MAX_CHANNELS} leads and {MAX_VALUES:,} samples."
            )

    @classmethod
    def of(cls, name: str, labels: Sequence[str], sampling_rate_hz: float, signals_mv: np.ndarray) -> "Waveform":
        return cls(
            name,
            tuple(labels),
            sampling_rate_hz,
            signals_mv.shape[1],
            lambda start, stop: signals_mv[:, start:stop],
        )

    @property
    def duration_s(self) -> float:
        return self.sample_count / self.sampling_rate_hz


@dataclass(frozen=True)
class Channel:
    label: str
    unit: str
    sampling_rate_hz: float


def ecg_channels(name: str, channels: Sequence[Channel]) -> list[int]:
    """The channels that may be ECG, at the rate of the best of them: a named lead, then the fastest."""
    candidates = [
        index
        for index, channel in enumerate(channels)
        if may_be_ecg(channel.label) and (not channel.unit or mv_per_unit(channel.unit))
    ]
    if not candidates:
        found = ", ".join(f"{channel.label} ({channel.unit or 'no unit'})" for channel in channels[:12])
        raise HeartCoreError(f"{name} has no ECG channel in volts. Its channels: {found or 'none'}.")
    _, rate_hz = max((bool(known_lead(channels[i].label)), channels[i].sampling_rate_hz) for i in candidates)
    return [index for index in candidates if channels[index].sampling_rate_hz == rate_hz]


def left_out_note(channels: Sequence[Channel], chosen: Sequence[int]) -> tuple[str, ...]:
    others = [channel.label for index, channel in enumerate(channels) if index not in chosen]
    return (f"Channels not read: {', '.join(others[:20])}.",) if others else ()
