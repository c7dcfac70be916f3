"""Heaps' (or Herdan's) law."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import gammaln

from vocabcast._utils.arrays import Floats, Numbers
from vocabcast.core.data import GrowthCurve
from vocabcast.models.base import Coordinate, CurveModel, compute_loglog_slope, declare_parameter
from vocabcast.notes import Citation


@dataclass(frozen=True, kw_only=True)
class Heaps(CurveModel):
    """Heaps' law: V = A N^exponent (Tunnicliffe & Hunter 2021, equation 3, where the exponent is lambda).

    Attributes:
        A: The scale.
        exponent: From 0, for a vocabulary that has stopped growing, to 1, for one that does not slow.

    Examples:
        >>> round(vc.models.Heaps(A=10, exponent=0.5).expected_types(10_000))
        1000
    """

    A: float = declare_parameter()
    exponent: float = declare_parameter(0, 1)

    name = "heaps"
    citations = (Citation("Tunnicliffe & Hunter", 2021),)
    title = "Heaps' law"
    population_size = math.inf
    is_poisson = True
    has_independent_types = True
    paper_start: ClassVar = {"A": 5.0, "exponent": 0.5}
    coordinates: ClassVar = {
        "A": Coordinate(-40, 5, "almost no types", "more types than tokens"),
        "exponent": Coordinate(1e-7, 1 - 1e-7, "the vocabulary has stopped growing", "growth is not slowing", float),
    }

    @staticmethod
    def compute_parameters(n: float, log_ratio: Numbers, exponent: Numbers) -> tuple[Numbers, ...]:
        """Return (A, exponent) for a sample of `n` tokens, where `log_ratio` is ln(E[V] / n)."""
        return np.exp(log_ratio) * n ** (1 - exponent), exponent

    @classmethod
    def compute_starts(cls, curve: GrowthCurve) -> list[tuple[float, ...]]:
        """Return one starting point for the search, from the end point and the log-log slope of `curve`."""
        return [(math.log(curve.n_types / curve.n_tokens), compute_loglog_slope(curve))]

    @property
    def valid_range(self) -> tuple[float, float]:
        """Sample sizes from the one at which V equals N."""
        return math.exp(min(math.log(self.A) / (1 - self.exponent), 700)), math.inf

    def _compute_types(self, n: Floats) -> Floats:
        """Return E[V] = A n^exponent at the sample sizes `n`."""
        return self.A * n**self.exponent

    def _compute_spectrum(self, m: Floats, n: Floats) -> Floats:
        """Return E[V_m] at the sample sizes `n`, which under Poisson sampling is a constant share of E[V]."""
        share = np.exp(gammaln(m - self.exponent) - gammaln(1 - self.exponent) - gammaln(m + 1))
        return self._compute_types(n) * self.exponent * share
