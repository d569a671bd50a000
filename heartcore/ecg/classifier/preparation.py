"""From a stretch of twelve leads at any rate to what the networks read. Training and assessment share it."""

from functools import lru_cache

import numpy as np

RATE_HZ = 100

_WANDER_HZ = np.linspace(0, 0.5, 21)
_MAINS_HZ = np.add.outer([50, 60], np.linspace(-0.1, 0.1, 5)).ravel()
_RIDGE_PER_SAMPLE = 0.02
# Devices and resamplers differ most just under 50 Hz, so the networks never see that band.
_PASS_HZ, _STOP_HZ = 40, 46


def prepare(signals_mv: np.ndarray, rate_hz: float) -> np.ndarray:
    """Leads by samples at 100 Hz, in mV about each lead's median, without baseline wander or mains hum."""
    centred = signals_mv - signals_mv.mean(axis=-1, keepdims=True)
    waves, fit = _interference_model(centred.shape[-1], rate_hz)
    resampled = _resample(centred - centred @ fit @ waves, rate_hz)
    return (resampled - np.median(resampled, axis=-1, keepdims=True)).astype(np.float32)


@lru_cache(maxsize=4)
def _interference_model(samples: int, rate_hz: float) -> tuple[np.ndarray, np.ndarray]:
    """Slow and mains-frequency sinusoids, and the ridge regression onto them.

    Unlike a filter, a regression also holds in the first and last second, which are a fifth of the recording.
    """
    phase = 2 * np.pi * np.outer(np.concatenate([_WANDER_HZ, _MAINS_HZ]), np.arange(samples) / rate_hz)
    waves = np.concatenate([np.cos(phase), np.sin(phase)])
    gram = waves @ waves.T + _RIDGE_PER_SAMPLE * samples * np.eye(len(waves))
    return waves, np.linalg.solve(gram, waves).T


def _resample(signals_mv: np.ndarray, rate_hz: float) -> np.ndarray:
    samples = signals_mv.shape[-1]
    kept = round(samples * RATE_HZ / rate_hz)
    mirrored = np.concatenate([signals_mv, signals_mv[..., ::-1]], axis=-1)
    spectrum = np.fft.rfft(mirrored, norm="forward")[..., : kept + 1]
    frequencies_hz = np.arange(spectrum.shape[-1]) * rate_hz / (2 * samples)
    gain = np.interp(frequencies_hz, [_PASS_HZ, _STOP_HZ], [1, 0])
    return np.fft.irfft(spectrum * gain, 2 * kept, norm="forward")[..., :kept]
