"""Rarefied and forecast counts of types and hapaxes: at one size, along a growth curve, and their differences."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vocabcast._utils.arrays import Floats
from vocabcast.core.data import Data, Spectrum
from vocabcast.core.estimate import Estimate, compute_normal_interval, compute_z_score
from vocabcast.exceptions import InputError
from vocabcast.forecasting.forecast import compute_forecast
from vocabcast.forecasting.options import ForecastOptions, count_nonempty_documents
from vocabcast.forecasting.projection import build_projection
from vocabcast.forecasting.recurrence import estimate_local_decay
from vocabcast.stats.accumulation import Accumulation
from vocabcast.stats.designs import MIN_DOCUMENT_COUNT

COVERAGE_GRID_SIZE = 1000

OBSERVED_SHARES = np.linspace(0.15, 1, 14) ** 2
"""The points within the sample, as shares of it. They are denser at the start, where the curve bends most."""
FORECAST_POINT_COUNT = 29


def rarefy_count(spectrum: Spectrum, size: float, hapaxes: bool, at_coverage: bool = False) -> tuple[float, float]:
    """Return the expected types or hapaxes at `size`, and the variance of that among samples of the population.

    `at_coverage` means that `size` was itself estimated from the sample, as the size that reaches a coverage.
    """
    m, class_sizes = spectrum.all_classes
    share = size / spectrum.n_tokens
    n_hapaxes, n_doubletons = spectrum.interpolate_spectrum([1, 2], size).tolist()
    # To first order the count is a sum over types, of the probabilities that a type is seen and that it is a hapax.
    size_weight = (n_hapaxes + 1) / (2 * n_doubletons + 1) if at_coverage else 0
    seen_weight, hapax_weight = (0, size_weight or 1) if hapaxes else (1, size_weight)
    p_seen, p_hapax = 1 - (1 - share) ** m, m * share * (1 - share) ** (m - 1)
    term = seen_weight * p_seen + hapax_weight * p_hapax
    # The same term in a second sample, where a type's frequency is negative binomial with this mean and shape.
    shape = np.maximum(m - 1 + estimate_local_decay(spectrum, m), 1e-9)
    second_term = seen_weight * (1 - (1 + share) ** -shape) + hapax_weight * shape * share * (1 + share) ** (-shape - 1)
    length_variance = max(float((term * (m - shape)) @ class_sizes), 0) ** 2 / spectrum.n_tokens
    variance = max(float((term * (term - second_term)) @ class_sizes) - length_variance, 0)
    return float((p_hapax if hapaxes else p_seen) @ class_sizes), variance


def estimate_count(
    data: Data, size: float, hapaxes: bool, options: ForecastOptions, is_any_forecast: bool, at_coverage: bool
) -> Estimate[float]:
    """Return the types or hapaxes of `data` at `size` with an interval: rarefied within `data`, and forecast beyond.

    `is_any_forecast` means that the count is compared with a forecast, and must estimate the same quantity.
    """
    if size > data.n_tokens or (is_any_forecast and options.resolve_sampling(data).sampling == "documents"):
        forecast = compute_forecast(data, size, options)
        return forecast.hapaxes if hapaxes else forecast.types
    if not data.has_spectrum:
        name = data.origin.name or "A growth curve"
        raise InputError("comparison_needs_frequencies", t"{name} has no frequencies, which a comparison needs.")
    mean, variance = rarefy_count(data.spectrum, size, hapaxes, at_coverage)
    if is_any_forecast and data.has_tokens and options.sampling != "random":  # a forecast is of a text's beginning
        mean = (data.tally.hapaxes_at if hapaxes else data.tally.types_at)(size)
    return compute_normal_interval(float(mean), variance, options.level)


def find_size_at_coverage(spectrum: Spectrum, coverage: float) -> float:
    """Return the number of tokens at which the Good-Turing coverage of a subsample reaches `coverage`."""
    sizes: Floats = np.geomspace(1, spectrum.n_tokens, COVERAGE_GRID_SIZE).clip(max=spectrum.n_tokens)
    return float(np.interp(coverage, 1 - spectrum.interpolate_spectrum(1, sizes) / sizes, sizes))


def run_normal_test(first: Estimate[float], second: Estimate[float], level: float) -> tuple[Estimate[float], float]:
    """Return the difference of two independent estimates with its interval, and its two-sided normal p-value.

    Their intervals are at `level`, and can be asymmetric, so the margins are added in quadrature on each side.
    """
    difference = float(first.estimate - second.estimate)
    lower_margin = math.hypot(first.estimate - first.lower, second.upper - second.estimate)
    upper_margin = math.hypot(first.upper - first.estimate, second.estimate - second.lower)
    z = abs(difference) / max(lower_margin if difference > 0 else upper_margin, 1e-9) * compute_z_score(level)
    return Estimate(difference, difference - lower_margin, difference + upper_margin), math.erfc(z / math.sqrt(2))


def average_other_estimates(estimates: Sequence[Estimate[float]]) -> Iterator[Estimate[float]]:
    """Yield, for each of the independent `estimates`, the mean of all the others with its interval."""
    terms = [(value, (value - lower) ** 2, (upper - value) ** 2) for value, lower, upper in estimates]
    totals, n_others = list(map(sum, zip(*terms, strict=True))), len(estimates) - 1
    for total, lower_square, upper_square in np.maximum(np.subtract(totals, terms), 0).tolist():
        yield Estimate(total / n_others, (total - lower_square**0.5) / n_others, (total + upper_square**0.5) / n_others)


class GroupCurve(NamedTuple):
    """The types or hapaxes of one group at each of `sizes`."""

    sizes: Floats
    counts: Estimate[Floats]
    n_observed: int
    """The number of points up to the end of the sample. The others are forecast."""


def compute_group_curve(data: Data, max_size: float, hapaxes: bool, options: ForecastOptions) -> GroupCurve:
    """Return the growth curve of the types or hapaxes of all of `data`, extended by a forecast up to `max_size`."""
    sizes = np.append(0, np.round(OBSERVED_SHARES * data.n_tokens).clip(1))
    observed = np.column_stack([np.zeros(3), _interpolate_counts(data, sizes[1:], hapaxes, options)])
    if max_size <= data.n_tokens:
        return GroupCurve(sizes, Estimate(*observed), len(sizes))
    forecast_sizes = np.linspace(data.n_tokens, max_size, FORECAST_POINT_COUNT + 1)[1:]
    prediction = build_projection(data, options)(forecast_sizes)
    estimate, lower, upper = prediction.hapaxes if hapaxes else prediction.types
    # A forecast starts from the observed count, whose relative sampling error is added in quadrature.
    margin = np.nan_to_num(observed[2, -1] / max(observed[0, -1], 1) - 1) * estimate
    forecast = [estimate, estimate - np.hypot(estimate - lower, margin), estimate + np.hypot(upper - estimate, margin)]
    return GroupCurve(np.append(sizes, forecast_sizes), Estimate(*np.hstack([observed, forecast])), len(sizes))


def _interpolate_counts(data: Data, sizes: Floats, hapaxes: bool, options: ForecastOptions) -> Floats:
    """Return the estimate, lower limit and upper limit of the count at each of `sizes`, as three rows."""
    if not data.has_spectrum:
        return np.array([np.interp(sizes, data.tokens, data.types)] * 3)
    if not data.has_tokens or options.sampling == "random":
        means, variances = np.transpose([rarefy_count(data.spectrum, size, hapaxes) for size in sizes])
        return np.array(compute_normal_interval(means, variances if options.sampling == "random" else 0, options.level))
    if count_nonempty_documents(data) < MIN_DOCUMENT_COUNT:
        return np.array([(data.tally.hapaxes_at if hapaxes else data.tally.types_at)(sizes)] * 3, float)
    accumulation, documents = Accumulation(data, "hapaxes" if hapaxes else "types"), np.arange(data.n_documents)
    return np.array(accumulation.estimate_mean(documents, sizes.tolist(), options.level, np.random.default_rng(0)))
