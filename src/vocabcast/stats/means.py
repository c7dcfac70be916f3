"""Means of document scores, and their differences. Variances may be unequal, because short texts vary more."""

import math

import numpy as np
from scipy.special import stdtr, stdtrit

from vocabcast._utils.arrays import Floats
from vocabcast.core.estimate import Estimate


def _compute_t_interval(mean: float, standard_error: float, degrees_of_freedom: float, level: float) -> Estimate[float]:
    """Return `mean` with its Student's t confidence interval at `level`."""
    margin = float(stdtrit(degrees_of_freedom, (1 + level) / 2)) * standard_error
    return Estimate(mean, mean - margin, mean + margin)


def estimate_mean(scores: Floats, level: float) -> Estimate[float]:
    """Return the mean of `scores` with its confidence interval, whose limits are NaN for a single score."""
    standard_error = float(scores.std(ddof=1)) / math.sqrt(len(scores)) if len(scores) > 1 else math.nan
    return _compute_t_interval(float(scores.mean()), standard_error, len(scores) - 1, level)


def run_welch_test(first: Floats, second: Floats, level: float = 0.95) -> tuple[Estimate[float], float]:
    """Return the difference of the means with its interval, and the two-sided p-value (Welch 1947).

    Each of `first` and `second` must have at least two scores.
    """
    difference = float(first.mean() - second.mean())
    variances, counts = np.transpose([(scores.var(ddof=1) / len(scores), len(scores)) for scores in (first, second)])
    if not (standard_error := math.sqrt(variances.sum())):
        return Estimate(difference, difference, difference), float(difference == 0)
    degrees_of_freedom = _combine_degrees_of_freedom(variances, counts)
    p = float(2 * stdtr(degrees_of_freedom, -abs(difference) / standard_error))
    return _compute_t_interval(difference, standard_error, degrees_of_freedom, level), p


def run_paired_test(first: Floats, second: Floats, level: float) -> tuple[Estimate[float], float]:
    """Return the mean of `first` minus `second` with its interval, and the two-sided p-value of a paired t-test."""
    difference = estimate_mean(first - second, level)
    if not (standard_error := float(np.std(first - second, ddof=1)) / math.sqrt(len(first))):
        return difference, float(difference.estimate == 0)
    return difference, float(2 * stdtr(len(first) - 1, -abs(difference.estimate) / standard_error))


def estimate_effect_size(
    difference: float, first: Floats, second: Floats, level: float, *, is_paired: bool
) -> Estimate[float]:
    """Return `difference` as Hedges' g, with Bonett's (2008) interval. It is NaN unless the scores vary.

    The unit is the root of the mean of the variances of the scores `first` and `second`.
    """
    if min(len(first), len(second)) < 2 or not (np.ptp(first) or np.ptp(second)):
        return Estimate(math.nan, math.nan, math.nan)
    variances, counts = np.transpose([(scores.var(ddof=1), len(scores)) for scores in (first, second)])
    mean_variance, degrees_of_freedom = float(variances.mean()), _combine_degrees_of_freedom(variances, counts)
    covariance = float(np.cov(first, second)[0, 1]) if is_paired else 0
    cohens_d = difference / math.sqrt(mean_variance)
    hedges_g = cohens_d * (1 - 3 / (4 * degrees_of_freedom - 1))
    variance = cohens_d**2 * ((variances**2 + covariance**2) / (counts - 1)).sum() / (8 * mean_variance**2)
    variance += ((variances - covariance) / (counts - 1)).sum() / mean_variance
    return _compute_t_interval(hedges_g, math.sqrt(max(variance, 0)), 4 * degrees_of_freedom, level)


def _combine_degrees_of_freedom(variances: Floats, counts: Floats) -> float:
    """Return the Welch-Satterthwaite degrees of freedom of the sum of `variances`, from samples of size `counts`."""
    return float(variances.sum() ** 2 / (variances**2 / (counts - 1)).sum())
