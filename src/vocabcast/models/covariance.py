"""The covariances of V and the V_m, which under Poisson sampling follow from expected values at N and 2N."""

from functools import cache

import numpy as np
from scipy.special import binom

from vocabcast._utils.arrays import Floats, Ints


def build_moment_grid(n: float, n_classes: int) -> tuple[Floats, Floats]:
    """Return the frequencies 1 to 2 `n_classes` as a row, and the sizes `n` and 2 `n` as a column.

    `compute_covariance_matrix` needs the expected values on this grid.
    """
    return np.arange(1.0, 2 * n_classes + 1), np.array([[n], [2.0 * n]])


def compute_covariance_matrix(types: Floats, spectrum: Floats) -> Floats:
    """Return the covariance matrix of (V, V_1, ..., V_M), from expected values on the grid of `build_moment_grid`.

    `types[..., size]` holds E[V], and `spectrum[..., size, m]` holds E[V_m].
    """
    n_classes = spectrum.shape[-1] // 2
    indices, coefficients = _compute_covariance_terms(n_classes)
    matrix: Floats = spectrum[..., 1, :].take(indices, axis=-1) * coefficients
    diagonal = matrix.reshape(*matrix.shape[:-2], -1)[..., :: n_classes + 2]  # a writable view
    diagonal[..., 0] = types[..., 1] - types[..., 0]
    diagonal[..., 1:] += spectrum[..., 0, :n_classes]
    return matrix


@cache
def _compute_covariance_terms(n_classes: int) -> tuple[Ints, Floats]:
    """Return, for each cell of the covariance matrix, the index and the coefficient of its term in the spectrum at 2N.

    Cov(V, V_m) = V_m(2N) / 2^m, and Cov(V_m, V_j) = [m = j] V_m(N) - C(m+j, m) V_{m+j}(2N) / 2^(m+j).
    """
    m, j = np.indices((n_classes + 1, n_classes + 1))
    return np.maximum(m + j - 1, 0), np.where(m * j == 0, 1, -binom(m + j, m)) / 2.0 ** (m + j)
