"""Zero-phase filters, applied to the spectrum: they shift no wave, and resample in the same step."""

import numpy as np

from heartcore.signals.smoothing import bridge_gaps

BASELINE_CUTOFF_HZ = 0.5
_BASELINE_SLOPE_HZ = (0.35, 0.65)
_NOTCH_SLOPE_HZ = (0.4, 1.2)  # from the mains frequency


def filtered(
    signals_mv: np.ndarray,
    rate_hz: float,
    *,
    baseline: bool = False,
    mains_hz: tuple[float, ...] = (),
    new_rate_hz: float | None = None,
) -> np.ndarray:
    """Leads x samples without baseline wander or mains hum, as asked. Gaps are bridged."""
    count = signals_mv.shape[1]
    new_count = max(1, round(count * (new_rate_hz or rate_hz) / rate_hz))
    signals_mv = bridge_gaps(signals_mv)
    # The mirror image joins the two ends without a step, which would ring through the whole stretch.
    spectrum = np.fft.rfft(np.hstack([signals_mv, signals_mv[:, ::-1]]), norm="forward")[:, : new_count + 1]
    frequencies_hz = np.arange(spectrum.shape[1]) * rate_hz / (2 * count)
    if baseline:
        spectrum *= np.interp(frequencies_hz, _BASELINE_SLOPE_HZ, (0, 1))
    for hum_hz in mains_hz:
        _remove_hum(spectrum, np.abs(frequencies_hz - hum_hz))
    return np.fft.irfft(spectrum, 2 * new_count, norm="forward")[:, :new_count]


def _remove_hum(spectrum: np.ndarray, distance_hz: np.ndarray) -> None:
    """Only in leads that have any: a notch rings after each QRS complex."""
    at, beside = distance_hz < _NOTCH_SLOPE_HZ[0], (distance_hz > _NOTCH_SLOPE_HZ[1]) & (distance_hz < 5)
    if at.any() and beside.any():
        humming = np.abs(spectrum[:, at]).max(axis=1) > 2 * np.abs(spectrum[:, beside]).max(axis=1)
        spectrum[humming] *= np.interp(distance_hz, _NOTCH_SLOPE_HZ, (0, 1))
