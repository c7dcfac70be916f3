"""LNRE (large number of rare events) models: a population of types under Poisson sampling.

A population is described by a density g(p) of types over their probabilities p. In a simulated sample, type k stands
for the interval of the density between ranks k and k + 1.
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from vocabcast._utils.arrays import (
    Floats,
    Numbers,
    Seed,
    annotate_broadcasting,
    require_integer,
    to_non_negative_floats,
)
from vocabcast.core.data import Sample, Spectrum
from vocabcast.exceptions import FitError, InputError
from vocabcast.models.base import SearchedModel
from vocabcast.models.covariance import build_moment_grid, compute_covariance_matrix
from vocabcast.models.quadrature import build_gauss_legendre_rule

MIN_SIZE = 1e-12
"""Replaces a sample size of 0 in formulas that take its logarithm."""
MIN_RATE = 1e-5
"""A type whose expected frequency in the sample is below this is assumed never to occur twice."""


class LnreModel(SearchedModel):
    """A population with a type density, which is fitted to a frequency spectrum.

    A family's formulas take arrays of parameters, so that a fit can evaluate many points in one call.
    """

    is_poisson = True
    has_independent_types = True

    evaluate_types: ClassVar[Callable[..., Floats]]
    """(n, **parameters) -> E[V]"""
    evaluate_spectrum: ClassVar[Callable[..., Floats]]
    """(m, n, **parameters) -> E[V_m]"""

    @property
    @abstractmethod
    def log_support(self) -> tuple[float, float]:
        """The range of ln p outside which the number of types is negligible."""

    @abstractmethod
    def _compute_density(self, p: Floats) -> Floats:
        """Return the type density g at the positive probabilities `p`."""

    @abstractmethod
    def _compute_types_above(self, p: Floats) -> Floats:
        """Return the number of types whose probability exceeds `p`: the integral of g from `p` upwards."""

    @abstractmethod
    def _compute_mass_below(self, p: Floats) -> Floats:
        """Return the total probability of the types whose probability is below `p`."""

    @classmethod
    @abstractmethod
    def compute_starts(cls, n: float, V: Floats, V1: Floats, V2: Floats) -> Sequence[Sequence[Numbers]]:
        """Return the coordinates of each starting point of the search, with the most promising first.

        `V`, `V1` and `V2` hold the types, hapaxes and dis legomena of one or more spectra of `n` tokens.
        """

    @classmethod
    def compute_constants(cls, spectrum: Spectrum) -> dict[str, float]:
        """Return the parameters that are computed directly from `spectrum`, and are not searched for."""
        return {}

    def _compute_types(self, n: Floats) -> Floats:
        """Return `evaluate_types` at the sample sizes `n` with this model's parameters, or 0 where `n` is 0."""
        return np.where(n > 0, type(self).evaluate_types(np.maximum(n, MIN_SIZE), **self.parameters), 0.0)

    def _compute_spectrum(self, m: Floats, n: Floats) -> Floats:
        """Return `evaluate_spectrum` at `m` and `n` with this model's parameters, or 0 where `n` is 0."""
        return np.where(n > 0, type(self).evaluate_spectrum(m, np.maximum(n, MIN_SIZE), **self.parameters), 0.0)

    @annotate_broadcasting
    def type_density(self, p: ArrayLike) -> Numbers:
        """Return g(p), the number of types per unit of probability.

        Args:
            p: A probability, or an array of them.

        Returns:
            A float, or an array with the shape of `p`.

        Examples:
            >>> round(vc.models.ZM(alpha=0.5, B=0.01).type_density(0.0025))
            40000
        """
        return self._compute_density(_validate_probabilities(p))[()]

    @annotate_broadcasting
    def types_above(self, p: ArrayLike) -> Numbers:
        """Return the number of types whose probability exceeds `p`.

        Args:
            p: A probability, or an array of them.

        Returns:
            A float, or an array with the shape of `p`.

        Examples:
            >>> round(vc.models.ZM(alpha=0.5, B=0.01).types_above(0.0025))
            100
        """
        return self._compute_types_above(_validate_probabilities(p))[()]

    @annotate_broadcasting
    def type_quantile(self, rank: ArrayLike) -> Numbers:
        """Return the probability that exactly `rank` types exceed. This is the inverse of `types_above`.

        Args:
            rank: A number of types, or an array of them.

        Returns:
            A float, or an array with the shape of `rank`.

        Examples:
            >>> round(float(vc.models.ZM(alpha=0.5, B=0.01).type_quantile(100)), 4)
            0.0025
        """
        return self._invert_function(lambda p: -self._compute_types_above(p), -to_non_negative_floats(rank, "Ranks"))

    @annotate_broadcasting
    def probability_density(self, p: ArrayLike) -> Numbers:
        """Return p g(p), the density of the probability of a random token's type.

        Args:
            p: A probability, or an array of them.

        Returns:
            A float, or an array with the shape of `p`.

        Examples:
            >>> round(vc.models.ZM(alpha=0.5, B=0.01).probability_density(0.0025))
            100
        """
        probabilities = _validate_probabilities(p)
        return probabilities * self.type_density(probabilities)

    @annotate_broadcasting
    def mass_below(self, p: ArrayLike) -> Numbers:
        """Return the share of tokens whose type has a probability below `p`.

        Args:
            p: A probability, or an array of them.

        Returns:
            A float, or an array with the shape of `p`.

        Raises:
            FitError: If the model's probabilities do not sum to 1, as in Waring-Herdan and its special cases.

        Examples:
            >>> round(float(vc.models.ZM(alpha=0.5, B=0.01).mass_below(0.0025)), 2)
            0.5
        """
        return self._compute_mass_below(_validate_probabilities(p))[()]

    @annotate_broadcasting
    def probability_quantile(self, share: ArrayLike) -> Numbers:
        """Return the type probability below which `share` of the tokens lie. This is the inverse of `mass_below`.

        Args:
            share: A proportion from 0 to 1, or an array of them.

        Returns:
            A float, or an array with the shape of `share`.

        Raises:
            InputError: If `share` is not between 0 and 1.
            FitError: If the model's probabilities do not sum to 1.

        Examples:
            >>> round(float(vc.models.ZM(alpha=0.5, B=0.01).probability_quantile(0.5)), 4)
            0.0025
        """
        shares = to_non_negative_floats(share, "Shares")
        if (shares > 1).any():
            raise InputError("share_above_one", t"A share must lie between 0 and 1, but one is {shares.max():g}.")
        return self._invert_function(self._compute_mass_below, shares)

    def _invert_function(self, increasing_function: Callable[[Floats], Floats], target: Floats) -> Numbers:
        """Return the probability at which `increasing_function` equals `target`, by bisection in `log_support`."""
        low, high = (np.full(target.shape, bound) for bound in self.log_support)
        for _ in range(60):  # enough halvings to reach double precision
            middle = (low + high) / 2
            is_below = increasing_function(np.exp(middle)) < target
            low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
        return np.exp(high)[()]

    def covariance(self, n: float, max_frequency: int = 15) -> Floats:
        """Return the covariance matrix of (V, V_1, ..., V_M) among random samples of `n` tokens.

        Args:
            n: The sample size.
            max_frequency: M, from 1 to 500.

        Returns:
            A square array with M + 1 rows.

        Raises:
            InputError: If `n` or `max_frequency` is out of range.

        Examples:
            >>> vc.models.ZM(alpha=0.5, B=0.01).covariance(1000, 3).shape
            (4, 4)
        """
        sample_size = float(self._validate_sizes(n))
        m, sizes = build_moment_grid(sample_size, require_integer(max_frequency, "max_frequency", 1, 500))
        return compute_covariance_matrix(self._compute_types(sizes)[:, 0], self._compute_spectrum(m, sizes))

    def posterior(self, m: int, n: float) -> Posterior:
        """Return the distribution of the probability of a type that occurred `m` times in `n` tokens.

        Args:
            m: The type's frequency.
            n: The sample size.

        Returns:
            A distribution with `mean`, `density`, `cdf` and `quantile`.

        Raises:
            InputError: If `m` or `n` is not a positive integer.

        Examples:
            >>> round(vc.models.ZM(alpha=0.5, B=0.01).posterior(1, 10_000).mean, 6)
            5e-05
        """
        return Posterior(self, require_integer(m, "The frequency", 1), require_integer(n, "The sample size", 1))

    def simulate_tokens(self, n: int, *, rng: Seed = 0) -> Sample:
        """Draw a random sample of `n` tokens from the population.

        Args:
            n: The sample size, up to 10^9.
            rng: A seed or a NumPy generator.

        Returns:
            A sample whose types are ranks, from 0 for the most probable.

        Raises:
            InputError: If `n` is out of range.
            FitError: If the model's probabilities do not sum to 1.

        Examples:
            >>> vc.models.ZM(alpha=0.5, B=0.01).simulate_tokens(1000).n_tokens
            1000
        """
        return _draw_tokens(self, require_integer(n, "The sample size", 1, 10**9), np.random.default_rng(rng))

    def simulate_spectrum(self, n: int, *, max_frequency: int = 100, rng: Seed = 0) -> Spectrum:
        """Draw the spectrum of a random sample of `n` tokens, in a time that does not depend on `n`.

        Args:
            n: The sample size.
            max_frequency: The highest frequency class to list, up to 10,000.
            rng: A seed or a NumPy generator.

        Returns:
            A spectrum, which is incomplete if some types are more frequent than `max_frequency`.

        Raises:
            InputError: If `n` or `max_frequency` is out of range.

        Examples:
            >>> vc.models.ZM(alpha=0.5, B=0.01).simulate_spectrum(10**9).n_tokens
            1000000000
        """
        n = require_integer(n, "The sample size", 1)
        max_frequency = require_integer(max_frequency, "max_frequency", 1, 10**4)
        return draw_spectra(self, n, max_frequency, 1, np.random.default_rng(rng))[0]


def _validate_probabilities(p: ArrayLike) -> Floats:
    """Return the probabilities `p` as floats, with 0 replaced by a tiny value at which densities are finite."""
    return np.asarray(np.maximum(to_non_negative_floats(p, "Probabilities"), 1e-150))


@dataclass(frozen=True)
class Posterior:
    """The distribution, under `model`, of the probability of a type that occurred `m` times in `n` tokens."""

    model: LnreModel
    m: int
    n: int

    @cached_property
    def _class_size(self) -> float:
        """E[V_m], which normalises the density."""
        class_size = float(self.model.expected_spectrum(self.m, self.n))
        if class_size <= 0:
            raise FitError("empty_class", t"Under this model, no type occurs {self.m} times in {self.n:,} tokens.")
        return class_size

    @property
    def mean(self) -> float:
        """The Good-Turing estimate of the probability, computed from the model's spectrum."""
        return (self.m + 1) * float(self.model.expected_spectrum(self.m + 1, self.n)) / (self.n * self._class_size)

    @annotate_broadcasting
    def density(self, p: ArrayLike) -> Numbers:
        """Return the posterior density at each probability in `p`."""
        probabilities = _validate_probabilities(p)
        rate = self.n * probabilities
        likelihood: Floats = np.exp(self.m * np.log(rate) - rate - math.lgamma(self.m + 1))
        return likelihood * self.model.type_density(probabilities) / self._class_size

    @annotate_broadcasting
    def cdf(self, p: ArrayLike) -> Numbers:
        """Return the cumulative distribution function at each probability in `p`."""
        return np.interp(np.log(np.maximum(to_non_negative_floats(p, "Probabilities"), 1e-300)), *self._cdf_table)

    @annotate_broadcasting
    def quantile(self, share: ArrayLike) -> Numbers:
        """Return the probability at which `cdf` equals `share`."""
        probability: Numbers = np.exp(np.interp(to_non_negative_floats(share, "Shares"), *self._cdf_table[::-1]))
        return probability

    @cached_property
    def _cdf_table(self) -> tuple[Floats, Floats]:
        """A grid of ln p, and the distribution function on it. It is summed from the top, where the tail is short."""
        low, high = self.model.log_support
        edges = np.linspace(max(low, -340), min(high, max(math.log(100 * self.m / self.n), low + 5)), 2001)
        for _ in range(3):  # each pass narrows the grid to the panels whose mass is not negligible
            grid = edges
            nodes, weights = build_gauss_legendre_rule(grid[:-1], grid[1:], 4)
            masses = (self.density(np.exp(nodes)) * np.exp(nodes) * weights).sum(-1)
            indices = np.flatnonzero(masses >= 1e-10 * masses.max())
            edges = np.linspace(grid[max(indices[0] - 1, 0)], grid[min(indices[-1] + 2, len(masses))], 2001)
        return grid, np.clip(1 - np.append(np.cumsum(masses[::-1])[::-1], 0), 0, 1)


def _draw_tokens(model: LnreModel, n: int, rng: np.random.Generator) -> Sample:
    """Draw `n` tokens from `model` by inverse transform sampling. Each type is identified by its rank."""
    probabilities = _build_probability_grid(model, MIN_RATE / n, math.inf, 4000)
    masses, ranks = model.mass_below(probabilities), model.types_above(probabilities)
    draws = rng.random(n)
    tokens = np.expm1(np.interp(draws, masses, np.log1p(ranks))).astype(np.int64)
    is_below_min_rate = draws < masses[0]
    tokens[is_below_min_rate] = int(ranks[0]) + 1 + np.arange(is_below_min_rate.sum())
    return Sample.from_tokens(tokens.tolist())


def draw_spectra(model: LnreModel, n: int, max_frequency: int, count: int, rng: np.random.Generator) -> list[Spectrum]:
    """Draw `count` spectra of samples of `n` tokens from `model`, each listed up to `max_frequency`.

    Types of nearly equal probability form a group, and one multinomial draw gives the spectrum of a group.
    """
    expected_types = float(model.expected_types(n))
    # Grouping biases the counts by about log_width² / 24, which has to stay below their sampling error.
    log_width = min(max(expected_types**-0.25, 0.01), 0.1)
    # A more probable type is almost certain to occur more than `max_frequency` times.
    max_probability = (max_frequency + 10 * math.sqrt(max_frequency) + 20) / n
    n_groups = int(math.log(max_probability * n / MIN_RATE) / log_width)
    probabilities = _build_probability_grid(model, MIN_RATE / n, max_probability, 4 * n_groups)[::-1]
    ranks = model.types_above(probabilities)
    edges = np.unique(np.round(np.append(ranks[::4], ranks[-1])))
    group_sizes = np.diff(edges).astype(np.int64)
    rates = n * np.exp(np.interp(np.log(edges[:-1] + group_sizes / 2), np.log(ranks + 1e-9), np.log(probabilities)))

    # The Poisson mass function has a row for each group. Its last column is for all frequencies above the maximum.
    m = np.arange(max_frequency + 1)
    pmf = np.exp(m * np.log(rates)[:, None] - rates[:, None] - gammaln(m + 1))
    pmf = np.column_stack([pmf, np.maximum(1 - pmf.sum(1), 0)])
    class_sizes = np.array([rng.multinomial(group_sizes, pmf / pmf.sum(1)[:, None]).sum(0) for _ in range(count)])
    class_sizes[:, -1] += int(edges[0])
    if probabilities[-1] * n < 2 * MIN_RATE:  # the types below the grid contribute only hapaxes
        class_sizes[:, 1] += rng.poisson(max(expected_types - edges[0] + group_sizes @ np.expm1(-rates), 0), count)
    return [_build_spectrum(row[1:-1].tolist(), int(row[-1]), n) for row in class_sizes]


def _build_probability_grid(model: LnreModel, low: float, high: float, n_points: int) -> Floats:
    """Return `n_points` log-spaced probabilities from `low` to `high`, clipped to the support of `model`."""
    min_log, max_log = model.log_support
    start = min(max(min_log, math.log(low)), max_log)
    return np.exp(np.linspace(start, max(min(max_log, math.log(high)), start), n_points))


def _build_spectrum(class_sizes: list[int], n_unlisted_types: int, n: int) -> Spectrum:
    """Return the spectrum whose V_1, V_2, ... are `class_sizes`, with `n_unlisted_types` of higher frequency.

    Under Poisson sampling the number of tokens varies around `n`. Where the classes determine it, their total is used.
    """
    listed = Spectrum.from_mapping(dict(enumerate(class_sizes, 1)))
    if not n_unlisted_types:
        return listed
    min_tokens = listed.n_tokens + n_unlisted_types * (len(class_sizes) + 1)
    return Spectrum(listed.frequencies, listed.class_sizes, max(n, min_tokens), listed.n_types + n_unlisted_types)
