"""The Pitman-Yor process, conditioned on the sample."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, gammaln, poch

from vocabcast._utils.arrays import Floats, Ints, Numbers, Seed, annotate_broadcasting, require_integer
from vocabcast.core.data import Sample, Spectrum
from vocabcast.models.base import Coordinate, LikelihoodModel, declare_parameter
from vocabcast.notes import Citation


def _compute_log_pochhammer(x: Numbers, k: Numbers | Ints) -> Floats:
    """Return the logarithm of the rising factorial x (x + 1) ... (x + k - 1).

    The beta function keeps the precision when `x` is far larger than `k`.
    """
    return np.where(k > 0, gammaln(np.maximum(k, 1e-9)) - betaln(x, np.maximum(k, 1e-9)), 0.0)


@dataclass(frozen=True, kw_only=True)
class PitmanYor(LikelihoodModel):
    """The process of Pitman & Yor (1997), conditioned on the observed sample.

    The next token is a new type with probability P = (concentration + discount V) / (concentration + N).

    Attributes:
        observed: The sample's spectrum.
        discount: From 0 to 1. In the long run V grows like N^discount.
        concentration: The higher, the more types come early.

    Examples:
        >>> sample = vc.Spectrum.from_mapping({1: 60, 2: 20, 10: 10})
        >>> round(vc.models.PitmanYor(observed=sample, discount=0.5, concentration=10).expected_types(400))
        134
    """

    discount: float = declare_parameter(0, 1)
    concentration: float = declare_parameter(-1)

    name = "pitman-yor"
    citations = (Citation("Pitman & Yor", 1997),)
    title = "Pitman-Yor"
    population_size = math.inf
    coordinates: ClassVar = {
        "discount": Coordinate(1e-6, 1 - 1e-6, "growth is at most logarithmic", "growth is not slowing", float),
        "concentration": Coordinate(-10, 30, "one type takes nearly all tokens", "all types are about equally likely"),
    }

    @staticmethod
    def compute_parameters(n: float, discount: Numbers, log_weight: Numbers) -> tuple[Numbers, ...]:
        """Return (discount, concentration), where `log_weight` is the logarithm of their sum."""
        return discount, np.exp(log_weight) - discount

    @classmethod
    def compute_start(cls, spectrum: Spectrum) -> tuple[float, ...]:
        """Return the starting point of the search, with a discount just below the share of hapaxes in `spectrum`."""
        return 0.9 * spectrum.n_hapaxes / spectrum.n_types, math.log(spectrum.n_types) / 2

    @staticmethod
    def compute_log_likelihood(spectrum: Spectrum, discount: Numbers, concentration: Numbers) -> Numbers:
        """Return the log-likelihood of `discount` and `concentration` for a complete `spectrum`, up to a constant."""
        V = spectrum.n_types
        new_type_terms = (V - 1) * np.log(discount) + _compute_log_pochhammer(concentration / discount + 1, V - 1)
        repeat_terms = (gammaln(spectrum.frequencies - discount) - gammaln(1 - discount)) @ spectrum.class_sizes
        # Without the terms that depend on no parameter, the sum keeps its precision at any N.
        repeat_terms = repeat_terms - gammaln(spectrum.frequencies) @ spectrum.class_sizes
        total: Numbers = new_type_terms + repeat_terms + betaln(concentration + 1, spectrum.n_tokens - 1)
        return total

    @annotate_broadcasting
    def variance_types(self, n: ArrayLike) -> Numbers:
        """Return the variance of V at `n` tokens, conditional on the observed sample.

        Args:
            n: A sample size, or an array of them.

        Returns:
            A float, or an array with the shape of `n`. It is 0 up to the observed size.

        Examples:
            >>> sample = vc.Spectrum.from_mapping({1: 60, 2: 20, 10: 10})
            >>> round(vc.models.PitmanYor(observed=sample, discount=0.5, concentration=10).variance_types(200))
            0
        """
        weight, extra_tokens = self._type_weight, np.maximum(self._validate_sizes(n) - self.observed.n_tokens, 0)
        mean = weight * self._compute_growth(extra_tokens, self.discount)
        rising_moment = weight * (weight + 1) * self._compute_growth(extra_tokens, 2 * self.discount)
        return np.maximum(rising_moment - mean - mean**2, 0)

    def simulate_tokens(self, n: int, *, rng: Seed = 0) -> Sample:
        """Draw a new sample of `n` tokens from the process, independent of the observed sample.

        Args:
            n: The sample size, up to 10^8.
            rng: A seed or a NumPy generator.

        Returns:
            A sample whose types are numbered in order of first occurrence.

        Raises:
            InputError: If `n` is out of range.

        Examples:
            >>> sample = vc.Spectrum.from_mapping({1: 60, 2: 20, 10: 10})
            >>> vc.models.PitmanYor(observed=sample, discount=0.5, concentration=10).simulate_tokens(50).n_tokens
            50
        """
        draws = np.random.default_rng(rng).random((require_integer(n, "The sample size", 1, 10**8), 2)).tolist()
        repeats: list[int] = []
        tokens, n_types = [0], 1
        for n_drawn, (weight_draw, type_draw) in enumerate(draws[1:], 1):
            # A type's weight, count - discount, is one for each of its repeats plus 1 - discount.
            position = weight_draw * (self.concentration + n_drawn)
            if position < len(repeats) + n_types * (1 - self.discount):
                repeats.append(repeats[int(position)] if position < len(repeats) else int(type_draw * n_types))
                tokens.append(repeats[-1])
            else:
                tokens.append(n_types)
                n_types += 1
        return Sample.from_tokens(tokens)

    @property
    def _type_weight(self) -> float:
        """V + concentration / discount in the observed sample. The probability of a new type is proportional to it."""
        return self.observed.n_types + self.concentration / self.discount

    def _compute_growth(self, extra_tokens: Floats, power: float) -> Floats:
        """Return (T + `extra_tokens`)_power / (T)_power, a ratio of rising factorials with T = concentration + N.

        With `power` equal to the discount, this is the factor by which `_type_weight` is expected to grow.
        """
        total = self.concentration + self.observed.n_tokens
        return np.asarray(poch(total + extra_tokens, power) / poch(total, power), float)

    def _extrapolate_types(self, extra_tokens: Floats) -> Floats:
        """Return E[V] after the process has generated `extra_tokens` more tokens."""
        return self.observed.n_types + self._type_weight * (self._compute_growth(extra_tokens, self.discount) - 1)

    def _extrapolate_spectrum(self, m: int, extra_tokens: Floats) -> Floats:
        """Return E[V_m] after the process has generated `extra_tokens` more tokens.

        A type of observed frequency k gains a beta-binomial number of tokens. New types are the case k = 0.
        """
        d, total = self.discount, self.concentration + self.observed.n_tokens
        k = np.arange(m + 1)
        n_gained, extra_tokens = m - k, extra_tokens[..., None]
        n_other = np.maximum(extra_tokens - n_gained, 0)
        sizes = np.where(k == 0, self._type_weight * d, self.observed.class_size(k))
        log_choose = _compute_log_pochhammer(n_other + 1, n_gained) - gammaln(n_gained + 1)
        log_count = log_choose + gammaln(m - d) - gammaln(np.maximum(k, 1) - d)
        # The ratio (total - k + d)_n_other / (total)_extra_tokens, as two short rising factorials.
        log_ratio = _compute_log_pochhammer(np.maximum(total - k + d, 1e-9), k - d + 1) - np.log(total)
        log_denominator = _compute_log_pochhammer(np.maximum(total + n_other - k + d, 1e-9), m - d + 1)
        log_ratio = log_ratio - (log_denominator - np.log(total + extra_tokens))
        return np.where(extra_tokens >= n_gained, np.exp(log_count + log_ratio) * sizes, 0.0).sum(-1)
