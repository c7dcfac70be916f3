"""Good & Toulmin's (1956) series, and its smoothing after Efron & Thisted (1976) and Orlitsky, Suresh & Wu (2016)."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc, comb

from vocabcast._utils.arrays import Floats, Ints
from vocabcast.models.base import Estimator
from vocabcast.notes import Citation

EULER_TERM_COUNT = 8
"""The highest term of the series for V_m that Euler's transform keeps."""


@dataclass(frozen=True, kw_only=True)
class GoodToulmin(Estimator):
    """The series of Good & Toulmin (1956), which is valid up to twice the sample size.

    V = Σ V_m [1 - (1 - N/N0)^m] (Tunnicliffe & Hunter 2021, equation 2).

    Attributes:
        observed: The sample's spectrum V_m, with its N0 tokens.

    Examples:
        >>> catch = vc.example("butterflies")
        >>> round(vc.models.GoodToulmin(observed=catch).expected_types(2 * catch.n_tokens)) - catch.n_types
        75
    """

    name = "good-toulmin"
    citations = (Citation("Good & Toulmin", 1956),)
    title = "Good-Toulmin"
    is_increasing = is_concave = False  # the series oscillates as N nears 2 N0

    @property
    def valid_range(self) -> tuple[float, float]:
        """Sample sizes up to twice the observed size, beyond which the series diverges."""
        return 0, 2 * self.observed.n_tokens

    def _extrapolate_types(self, extra_tokens: Floats) -> Floats:
        """Return E[V] after `extra_tokens`, by the alternating Good-Toulmin series."""
        ratio = extra_tokens[..., None] / self.observed.n_tokens
        return self.observed.n_types - (-ratio) ** self.observed.frequencies @ self.observed.class_sizes

    def _extrapolate_spectrum(self, m: int, extra_tokens: Floats) -> Floats:
        """Return E[V_m] after `extra_tokens`, by Euler's transform of the Good-Toulmin series for V_m."""
        # Term by term, this series carries a factor C(k, m) that makes it unstable near 2 N0. Euler's
        # transform, which weights the terms by a binomial tail, sums it stably.
        terms = np.arange(EULER_TERM_COUNT + 1)
        ratio = extra_tokens[..., None] / self.observed.n_tokens
        series = comb(m + terms, m) * (-ratio) ** terms * self.observed.class_size(m + terms)
        weighted_series = series * _compute_binomial_tail(terms, EULER_TERM_COUNT, 1 / (1 + ratio))
        return np.maximum((1 + ratio[..., 0]) ** m * weighted_series.sum(-1), 0)


def _compute_binomial_tail(k: Ints, n_trials: int | Ints, probability: Floats) -> Floats:
    """Return P(L >= `k`) for L ~ Binomial(`n_trials`, `probability`)."""
    return np.where(k > n_trials, 0.0, bdtrc(np.minimum(k, n_trials) - 1, n_trials, probability))


@dataclass(frozen=True, kw_only=True)
class SmoothedGoodToulmin(GoodToulmin):
    """The Good-Toulmin series, truncated at a random length L (Orlitsky, Suresh & Wu 2016).

    V = V0 - Σ (-t)^m P(L ≥ m) V_m, where t = N/N0 - 1 and L is binomial.
    The curve can decrease, and is noisy beyond four times the sample size.

    Attributes:
        observed: The sample's spectrum V_m, with its N0 tokens and V0 types.

    Examples:
        >>> round(vc.models.SmoothedGoodToulmin(observed=vc.example("butterflies")).expected_types(25_000))
        731
    """

    name = "smoothed-good-toulmin"
    citations = (Citation("Orlitsky, Suresh & Wu", 2016),)
    title = "smoothed Good-Toulmin"
    valid_range = (0, math.inf)  # the truncated series does not diverge

    def _extrapolate_types(self, extra_tokens: Floats) -> Floats:
        """Return E[V] after `extra_tokens`: by the plain series up to twice the sample size, and smoothed beyond."""
        sample_size = self.observed.n_tokens
        t = np.maximum(extra_tokens / sample_size, 1 + 1e-9)[..., None]
        n_trials = np.maximum(np.ceil(np.log(sample_size * t**2 / (t - 1)) / (2 * math.log(3))), 1).astype(int)
        m = np.arange(1, n_trials.max(initial=1) + 1)
        new_types = -((-t) ** m * _compute_binomial_tail(m, n_trials, 2 / (t + 2))) @ self.observed.class_size(m)
        smoothed = self.observed.n_types + np.clip(new_types, 0, extra_tokens)
        unsmoothed = super()._extrapolate_types(np.minimum(extra_tokens, sample_size))
        return np.where(extra_tokens > sample_size, smoothed, unsmoothed)
