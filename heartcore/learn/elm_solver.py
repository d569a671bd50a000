"""Least-squares output weights: the pseudo-inverse's answer, by the cheapest factorisation that gives it."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import blas, lapack, lstsq, solve_triangular

# Normal equations square the condition number. Past this (LAPACK's cautious estimate), QR takes over.
_GRAM_RCOND = 1e-13
_QR_BLOCK = 32


def output_weights(hidden: np.ndarray, targets: np.ndarray, ridge: float = 0.0) -> np.ndarray:
    return nested_output_weights(hidden, targets, [hidden.shape[1]], ridge)[0]


def nested_output_weights(
    hidden: np.ndarray, targets: np.ndarray, sizes: Sequence[int], ridge: float = 0.0
) -> list[np.ndarray]:
    """Weights for the first `size` columns of `hidden`, for each size.

    The triangular factor of the leading columns is the leading block of the whole factor, so one serves all.
    """
    if by_cholesky := _cholesky_factor(hidden, targets, ridge):
        return _back_substitute(*by_cholesky, sizes)
    factor, rotated = _qr_factor(hidden, targets, ridge)
    cutoff = np.finfo(float).eps * max(hidden.shape)  # that of scipy.linalg.pinv
    if len(factor) == hidden.shape[1] and lapack.dtrcon(factor)[0] > cutoff:
        return _back_substitute(factor, rotated, sizes)
    return [
        lstsq(factor[:size, :size], rotated[:size], cutoff, check_finite=False, lapack_driver="gelsy")[0]
        for size in sizes
    ]


def _cholesky_factor(hidden: np.ndarray, targets: np.ndarray, ridge: float) -> tuple[np.ndarray, np.ndarray] | None:
    gram = blas.dsyrk(1.0, hidden, trans=1)
    gram[np.diag_indices_from(gram)] += ridge
    norm_bound = np.trace(gram)
    factor, failed = lapack.dpotrf(gram, overwrite_a=True, clean=False)
    if failed or lapack.dpocon(factor, norm_bound)[0] < _GRAM_RCOND:
        return None
    return factor, solve_triangular(factor, hidden.T @ targets, trans="T", check_finite=False)


def _qr_factor(hidden: np.ndarray, targets: np.ndarray, ridge: float) -> tuple[np.ndarray, np.ndarray]:
    """R and QᵀT. The targets ride along as extra columns, so Q is never formed."""
    rows, units = hidden.shape
    system = np.zeros((rows + (units if ridge else 0), units + targets.shape[1]), order="F")
    system[:rows, :units], system[:rows, units:] = hidden, targets
    np.fill_diagonal(system[rows:], np.sqrt(ridge))
    reduced = lapack.dgeqrt(min(_QR_BLOCK, *system.shape), system, overwrite_a=True)[0][:units]
    return np.tril(reduced[:, :units].T).T, reduced[:, units:]


def _back_substitute(factor: np.ndarray, rotated: np.ndarray, sizes: Sequence[int]) -> list[np.ndarray]:
    # Zeros below a size's rows give zero weights there, so all sizes are solved in one call.
    kept = np.arange(len(factor))[:, None]
    right_sides = np.hstack([np.where(kept < size, rotated, 0.0) for size in sizes])
    solved = np.hsplit(solve_triangular(factor, right_sides, check_finite=False), len(sizes))
    return [weights[:size] for weights, size in zip(solved, sizes, strict=True)]
