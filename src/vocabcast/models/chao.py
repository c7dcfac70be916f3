"""Chao's estimator of unseen species, extrapolated as by Shen, Chao & Lin (2003)."""

import math
from dataclasses import dataclass

import numpy as np

from vocabcast._utils.arrays import Floats
from vocabcast.measures.richness import chao1
from vocabcast.models.base import Estimator
from vocabcast.notes import Citation


@dataclass(frozen=True, kw_only=True)
class Chao(Estimator):
    """Extrapolation in which all unseen types are equally likely (Shen, Chao & Lin 2003).

    Their number, f0 of Chao (1984), is a lower bound.

    V = V0 + f0 [1 - (1 - V1 / (N0 f0 + V1))^(N - N0)], where f0 = (N0 - 1) / N0 · V1² / (2 V2).

    Attributes:
        observed: The sample's spectrum, with its N0 tokens and V0 types.

    Examples:
        >>> round(vc.models.Chao(observed=vc.example("butterflies")).population_size)
        714
    """

    name = "chao"
    citations = (Citation("Shen, Chao & Lin", 2003),)
    title = "Chao1, small-sample variant"
    population_is_lower_bound = True

    @property
    def population_size(self) -> float:
        """The small-sample variant of the Chao1 estimate."""
        return chao1(self.observed, "small-sample")

    @property
    def _n_unseen(self) -> float:
        """f0, the estimated number of types that are missing from the observed sample."""
        return self.population_size - self.observed.n_types

    @property
    def _discovery_rate(self) -> float:
        """The rate per token at which each unseen type occurs."""
        n_unseen = self._n_unseen
        return math.log1p(self.observed.n_hapaxes / (self.observed.n_tokens * n_unseen)) if n_unseen else 1e-300

    def _extrapolate_types(self, extra_tokens: Floats) -> Floats:
        """Return the observed types, plus the unseen types that are expected to occur in `extra_tokens`."""
        return self.observed.n_types - self._n_unseen * np.expm1(-self._discovery_rate * extra_tokens)

    def _extrapolate_spectrum(self, m: int, extra_tokens: Floats) -> Floats:
        """Return E[V_m] after `extra_tokens`, as Poisson sampling derives it from the extrapolated curve."""
        rate, n = self._discovery_rate, self.observed.n_tokens + extra_tokens
        return np.asarray(self._n_unseen * np.exp(m * np.log(rate * n) - rate * extra_tokens - math.lgamma(m + 1)))
