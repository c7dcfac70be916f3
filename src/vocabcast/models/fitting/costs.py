"""The cost functions of fits, and the goodness of fit.

The cost function of an LNRE fit returns residuals in (V, V_1, ..., V_M), whose squares sum to the cost.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, kl_div

from vocabcast._utils.arrays import Floats, Ints, Numbers
from vocabcast.core.data import GrowthCurve, Spectrum
from vocabcast.models.base import Model
from vocabcast.models.covariance import build_moment_grid, compute_covariance_matrix
from vocabcast.models.lnre import LnreModel

MAX_CLASS_COUNT = 15
"""The highest M, as in zipfR."""
MIN_CLASS_SIZE = 5
"""The usual minimum for a cell of a chi-squared statistic."""


class Moments(NamedTuple):
    """E[V] as `types[..., size]` and E[V_m] as `spectrum[..., size, m]`, at N and optionally at 2N."""

    types: Floats
    spectrum: Floats

    def get_expected_counts(self, n_classes: int) -> Floats:
        """Return the expected (V, V_1, ..., V_M) at N along the last axis, where M is `n_classes`."""
        return np.concatenate([self.types[..., :1], self.spectrum[..., 0, :n_classes]], axis=-1)


def compute_moments(
    family: type[LnreModel], parameters: Mapping[str, Numbers], n: float, n_classes: int, *, for_covariance: bool
) -> Moments:
    """Return the expected V and first `n_classes` V_m of `family` in `n` tokens, for arrays of `parameters`.

    With `for_covariance`, include the further values that their covariance matrix needs.
    """
    m, sizes = build_moment_grid(n, n_classes)
    if not for_covariance:
        m, sizes = m[:n_classes], sizes[:1]
    arrays = {name: np.asarray(value)[..., None, None] for name, value in parameters.items()}
    return Moments(family.evaluate_types(sizes, **arrays)[..., 0], family.evaluate_spectrum(m, sizes, **arrays))


def get_observed_vector(spectrum: Spectrum, n_classes: int) -> Floats:
    """Return (V, V_1, ..., V_M) of `spectrum`, where M is `n_classes`."""
    return np.append(float(spectrum.n_types), spectrum.class_size(np.arange(1, n_classes + 1)))


def count_listed_classes(spectrum: Spectrum) -> int:
    """Return the number of leading frequency classes whose sizes `spectrum` gives, up to `MAX_CLASS_COUNT`."""
    return MAX_CLASS_COUNT if spectrum.is_complete else min(spectrum.max_frequency, MAX_CLASS_COUNT)


def choose_class_count(sizes: Floats | Ints, n_parameters: int) -> int:
    """Return the number of leading frequency classes that a chi-squared statistic uses, by zipfR's rule.

    It takes those whose `sizes` reach `MIN_CLASS_SIZE`, but enough to leave degrees of freedom after `n_parameters`.
    """
    n_large_classes = int(np.cumprod(sizes >= MIN_CLASS_SIZE).sum())
    return min(max(n_large_classes, n_parameters + 2), len(sizes))


def compute_whitened_residuals(moments: Moments, observed: Floats) -> Floats:
    """Return the errors e in `observed`, whitened by the model's covariance matrix R: their squares sum to e'R⁻¹e."""
    size = observed.shape[-1]
    errors = observed - moments.get_expected_counts(size - 1)
    # The Cholesky factor of [[R, e], [e', large]] has the whitened errors in its last row.
    bordered = np.empty((*errors.shape[:-1], size + 1, size + 1))
    bordered[..., :size, :size] = compute_covariance_matrix(*moments)
    bordered[..., size, :size] = bordered[..., :size, size] = errors
    bordered[..., size, size] = 1e250
    bordered += np.eye(size + 1) * (1e-13 * moments.types[..., :1, None] + 1e-12)
    return _compute_cholesky(bordered)[..., size, :size]


def _compute_cholesky(matrices: Floats) -> Floats:
    """Return the Cholesky factor of each of `matrices`, or NaN for one that is not positive definite."""
    try:
        return np.asarray(np.linalg.cholesky(matrices), float)
    except np.linalg.LinAlgError:  # one invalid matrix fails the whole stack, so factor them separately
        return np.array([_compute_cholesky(matrix) for matrix in matrices]) if matrices.ndim > 2 else matrices * np.nan


def compute_deviance_residuals(moments: Moments, observed: Floats) -> Floats:
    """Return the deviance residuals of `observed`, with each V_m and the remaining types as Poisson counts."""
    counts, expected = (
        np.concatenate([vector[..., :1] - vector[..., 1:].sum(-1, keepdims=True), vector[..., 1:]], axis=-1)
        for vector in (observed, moments.get_expected_counts(observed.shape[-1] - 1))
    )
    expected = np.maximum(expected, 1e-9)
    return np.asarray(np.sign(counts - expected) * np.sqrt(np.maximum(2 * kl_div(counts, expected), 0)))


def compute_scaled_residuals(moments: Moments, observed: Floats) -> Floats:
    """Return the errors in `observed`, scaled so that their squares sum to the mean squared error."""
    return (observed - moments.get_expected_counts(observed.shape[-1] - 1)) / math.sqrt(observed.shape[-1])


class CostFunction(NamedTuple):
    """One value of the option `cost`."""

    name: str
    """The fit's `cost_name`."""
    compute_residuals: Callable[[Moments, Floats], Floats]
    n_classes: int | None
    """The number of frequency classes that it uses, or None for the rule of `choose_class_count`."""


COST_FUNCTIONS = {
    "chi-squared": CostFunction("chi-squared", compute_whitened_residuals, None),
    "likelihood": CostFunction("deviance", compute_deviance_residuals, MAX_CLASS_COUNT),
    # Least squares finds C1's minimum wherever that is 0. `spectra.py` handles the other cases.
    "c1": CostFunction("C1", compute_scaled_residuals, 1),
    "c2": CostFunction("C2", compute_scaled_residuals, MAX_CLASS_COUNT),
}


class GoodnessOfFit(NamedTuple):
    """For an LNRE model, the multivariate chi-squared test of its spectrum. For others, the error along the curve."""

    X2: float | None = None
    df: int | None = None
    p: float | None = None
    rms_error: float | None = None


def run_chi_squared_test(model: LnreModel, spectrum: Spectrum, n_free_parameters: int) -> GoodnessOfFit:
    """Test `model` against `spectrum`, on V and the leading classes whose variance under the model is at least 5."""
    n_listed = count_listed_classes(spectrum)
    with np.errstate(all="ignore"):
        moments = compute_moments(type(model), model.parameters, spectrum.n_tokens, n_listed, for_covariance=True)
        n_classes = choose_class_count(compute_covariance_matrix(*moments).diagonal()[1:], n_free_parameters)
        moments = Moments(moments.types, moments.spectrum[..., : 2 * n_classes])
        residuals = compute_whitened_residuals(moments, get_observed_vector(spectrum, n_classes))
    statistic, df = float(residuals @ residuals), n_classes + 1 - n_free_parameters
    if not np.isfinite(statistic):
        return GoodnessOfFit()
    return GoodnessOfFit(statistic, df, float(chdtrc(df, statistic)) if df > 0 else None)


def compute_squared_error(model: Model, curve: GrowthCurve) -> float:
    """Return the sum of the squared differences between the types that `model` expects and those of `curve`."""
    return float(np.sum((model.expected_types(curve.tokens) - curve.types) ** 2))
