"""Carroll's lognormal model, after Baayen (2001)."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import exprel, gammaln, ndtr, ndtri, wrightomega

from vocabcast._utils.arrays import Floats, Numbers
from vocabcast.models.base import Coordinate, declare_parameter
from vocabcast.models.lnre import MIN_SIZE, LnreModel
from vocabcast.notes import Citation

# The mean and variance of a Gumbel variable, -ln of an exponential one: Poisson sampling adds this noise to ln p.
_GUMBEL_MEAN, _GUMBEL_VARIANCE = np.euler_gamma, math.pi**2 / 6


def _build_trapezoid(low: Numbers, high: Numbers, centre: Numbers, sigma: Numbers, size: int) -> tuple[Floats, Floats]:
    """Return a trapezoid rule for an integral against the normal density with mean `centre` and deviation `sigma`.

    The result is `size` nodes in z = ln(N p) from `low` to `high`, along a new axis, and the logs of their weights.
    """
    low, high, centre, sigma = (np.asarray(value)[..., None] for value in (low, high, centre, sigma))
    z = low + (high - low) * np.linspace(0, 1, size)
    return z, np.log((high - low) / ((size - 1) * sigma * math.sqrt(2 * math.pi))) - ((z - centre) / sigma) ** 2 / 2


def _evaluate_types(n: Floats, mu: Numbers, sigma: Numbers) -> Floats:
    """Return the lognormal model's E[V] in `n` tokens for arrays of parameters."""
    centre = mu + np.log(n)
    peak = np.clip(0, centre - sigma**2, centre)
    z, log_weights = _build_trapezoid(peak - 9 * sigma, peak + 9 * sigma, centre, sigma, 65 + int(45 * np.max(sigma)))
    return n * (exprel(-np.exp(np.minimum(z, 700))) * np.exp(log_weights)).sum(-1)


def _evaluate_spectrum(m: Numbers, n: Floats, mu: Numbers, sigma: Numbers) -> Floats:
    """Return the lognormal model's E[V_m] in `n` tokens for arrays of parameters. `m` = 0 gives the unseen types.

    The integrand is log-concave, so the quadrature covers only the range around its peak.
    """
    centre = mu + np.log(n)
    tilted_centre = centre + (m - 1) * sigma**2
    omega = np.real(wrightomega(tilted_centre + 2 * np.log(sigma)))
    peak, rate = tilted_centre - omega, np.maximum(omega / sigma**2, 1e-300)
    left = np.minimum(9 * sigma, 40 / rate + np.sqrt(80 / rate))
    right = np.minimum(9 * sigma, np.minimum(np.sqrt(80 / rate), np.log1p(40 / rate) + 1))
    z, log_weights = _build_trapezoid(peak - left, peak + right, centre, sigma, 49 + int(24 * np.max(sigma)))
    m = np.asarray(m)[..., None]
    return np.asarray(n * np.exp((m - 1) * z - np.exp(z) - gammaln(m + 1) + log_weights).sum(-1))


@dataclass(frozen=True, kw_only=True)
class Lognormal(LnreModel):
    """Carroll's lognormal model, after Baayen (2001).

    V = ∫ (1 - exp(-N e^u)) e^-u φ(u) du, where φ is the normal density of u, the log-probability of a random token.

    Attributes:
        mu: The mean of u.
        sigma: The standard deviation of u.

    Examples:
        >>> round(vc.models.Lognormal(mu=-7, sigma=2.5).population_size)
        24959
    """

    mu: float = declare_parameter(-200, 200)
    sigma: float = declare_parameter(0, 15, "(]")

    name = "lognormal"
    citations = (Citation("Baayen", 2001),)
    title = "lognormal"
    population_parameter = "sigma"
    coordinates: ClassVar = {
        "mu": Coordinate(-8, 12, "nearly every token is a new type", "the vocabulary is exhausted"),
        "sigma": Coordinate(
            0.01, 12, "all types are about equally likely", "the rare types follow a power law, not a lognormal", float
        ),
    }
    evaluate_types = staticmethod(_evaluate_types)
    evaluate_spectrum = staticmethod(_evaluate_spectrum)

    @staticmethod
    def compute_parameters(n: float, z_score: Numbers, sigma: Numbers) -> tuple[Numbers, ...]:
        """Return (mu, sigma) for a sample of `n` tokens, such that V1 / n is about Φ(-`z_score`)."""
        return z_score * np.sqrt(sigma**2 + _GUMBEL_VARIANCE) - _GUMBEL_MEAN - np.log(n), sigma

    @classmethod
    def compute_starts(cls, n: float, V: Floats, V1: Floats, V2: Floats) -> list[tuple[Numbers, ...]]:
        """Return two starting points for the search that match `V1` hapaxes in `n` tokens, and differ in sigma."""
        z_score = -ndtri(np.clip(V1, 0.5, n - 0.5) / n)
        sigma = np.clip((z_score + 0.5) * (V1 + 1) / (2 * V2 + 1), 0.5, 8)
        return [(z_score, sigma), (z_score, sigma / 3)]

    @property
    def population_size(self) -> float:
        """The number of types in the population: exp(sigma² / 2 - mu)."""
        return math.exp(self.sigma**2 / 2 - self.mu)

    @property
    def log_support(self) -> tuple[float, float]:
        """The range of ln p within nine standard deviations of the mean over types or the mean over tokens."""
        return max(self.mu - self.sigma**2 - 9 * self.sigma, -340), self.mu + 9 * self.sigma

    def _compute_unseen(self, n: Floats) -> Floats:
        """Return the expected number of unseen types at the sample sizes `n`, as E[V_0]."""
        return _evaluate_spectrum(0.0, np.maximum(n, MIN_SIZE), self.mu, self.sigma)

    def _compute_density(self, p: Floats) -> Floats:
        """Return the lognormal type density at the probabilities `p`."""
        exponent = -(((np.log(p) - self.mu) / self.sigma) ** 2) / 2 - 2 * np.log(p)
        return np.asarray(np.exp(exponent) / (self.sigma * math.sqrt(2 * math.pi)))

    def _compute_types_above(self, p: Floats) -> Floats:
        """Return the number of types whose probability exceeds `p`, from the normal distribution function."""
        return self.population_size * ndtr((self.mu - np.log(p)) / self.sigma - self.sigma)

    def _compute_mass_below(self, p: Floats) -> Floats:
        """Return the total probability of the types below `p`, from the normal distribution function."""
        return ndtr((np.log(p) - self.mu) / self.sigma)
