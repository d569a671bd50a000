"""Zero-phase smoothing in plain arrays: importing scipy.signal takes longer than measuring an ECG."""

import numpy as np


def edge_padded(values: np.ndarray, before: int, after: int) -> np.ndarray:
    """As numpy's `pad(mode="edge")` on the last axis, without its overhead on short arrays."""
    return np.concatenate([values[..., :1].repeat(before, -1), values, values[..., -1:].repeat(after, -1)], -1)


def moving_mean(values: np.ndarray, width: float) -> np.ndarray:
    """Centred mean along the last axis, over the odd number of samples nearest to `width`."""
    half = int(width / 2)
    sums = np.cumsum(edge_padded(values, half + 1, half), axis=-1, dtype=np.float64)
    return (sums[..., 2 * half + 1 :] - sums[..., : -2 * half - 1]) / (2 * half + 1)


def moving_median(values: np.ndarray, width: int) -> np.ndarray:
    """For short windows. The ends are mirrored, so that an odd first value does not outvote the rest."""
    half = width // 2
    padded = np.pad(values, [(0, 0)] * (values.ndim - 1) + [(half, half)], mode="symmetric")
    return np.sort(np.lib.stride_tricks.sliding_window_view(padded, 2 * half + 1, axis=-1), axis=-1)[..., half]


def bridge_gaps(signals: np.ndarray) -> np.ndarray:
    """Straight lines across missing samples, so that a gap is silence and not a step."""
    known = np.isfinite(signals)
    if known.all():
        return signals
    bridged, positions = np.zeros_like(signals), np.arange(signals.shape[1])
    for row in np.flatnonzero(known.any(axis=1)):
        bridged[row] = np.interp(positions, positions[known[row]], signals[row, known[row]])
    return bridged
