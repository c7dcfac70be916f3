"""Dębowski's (2023) logistic model of the hapax rate."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from vocabcast._utils.arrays import Floats, Numbers
from vocabcast.core.data import GrowthCurve
from vocabcast.models.base import Coordinate, CurveModel, compute_loglog_slope, declare_parameter
from vocabcast.notes import Citation


@dataclass(frozen=True, kw_only=True)
class Debowski(CurveModel):
    """The logistic hapax rate of Dębowski (2023): V1 / V = b + (1 - b) / (1 + (N e^-a)^c).

    So V = N [(1 + e^-ac) / (1 + (N e^-a)^c)]^((1 - b) / c).

    Attributes:
        a: The hapax rate is half-way from 1 to `b` at N = e^a.
        b: The limit of the hapax rate as N grows.
        c: The steepness of the fall in the hapax rate.

    Examples:
        >>> round(vc.models.Debowski(a=10, b=0.1, c=0.33).expected_types(10_000))
        2324
    """

    a: float = declare_parameter(-100, 100)
    b: float = declare_parameter(0, 1, "[)")
    c: float = declare_parameter(0, 1, "(]")

    name = "debowski"
    citations = (Citation("Dębowski", 2023),)
    title = "Debowski's logistic hapax rate"
    valid_range = (1, math.inf)  # V exceeds N below one token
    is_poisson = True
    has_independent_types = True
    fits_interpolated_curve = True
    population_parameter = "b"
    coordinates: ClassVar = {
        "a": Coordinate(-40, 40, "the hapax rate is constant, as in Heaps' law", "growth is not slowing"),
        "b": Coordinate(0, 0.999, "the hapax rate is heading for zero", "growth is not slowing", float),
        "c": Coordinate(0.01, 1, "the hapax rate barely changes", "the hapax rate falls as fast as it can", float),
    }

    @staticmethod
    def compute_parameters(n: float, midpoint: Numbers, b: Numbers, c: Numbers) -> tuple[Numbers, ...]:
        """Return (a, b, c) for a sample of `n` tokens, where `midpoint` is a - ln n."""
        return midpoint + math.log(n), b, c

    @classmethod
    def compute_starts(cls, curve: GrowthCurve) -> list[tuple[float, ...]]:
        """Return one starting point for the search, whose hapax rate equals the log-log slope of `curve`."""
        slope = compute_loglog_slope(curve)
        b, c = slope / 4, 1 / 3
        return [(math.log((slope - b) / (1 - slope)) / c, b, c)]

    @property
    def population_size(self) -> float:
        """The limit of E[V], which is finite only if `b` is 0."""
        return math.inf if self.b > 0 else math.exp(min(math.log1p(math.exp(self.a * self.c)) / self.c, 700))

    def _compute_types(self, n: Floats) -> Floats:
        """Return E[V] at the sample sizes `n`, by the formula in the class docstring."""
        # `_compute_spectrum` also calls this with complex sizes.
        log_ratio = np.log1p(math.exp(-self.a * self.c)) - np.log1p((n * math.exp(-self.a)) ** self.c)
        return np.asarray(n * np.exp(log_ratio * (1 - self.b) / self.c))

    def _compute_spectrum(self, m: Floats, n: Floats) -> Floats:
        """Return E[V_m] at the sample sizes `n`, as a Taylor coefficient of the growth curve."""
        # V(N (1 - z)) = V(N) - Σ V_m z^m, so the V_m are Fourier coefficients on a circle inside |z| = 1.
        n_points = 32 * max(int(m.max(initial=1)), 2)
        circle = math.exp(-30 / n_points) * np.exp(2j * np.pi * np.arange(n_points) / n_points)
        values = self._compute_types(n[..., None] * (1 - circle))
        return np.asarray(-np.einsum("...j,...j->...", values, circle ** -m[..., None]).real / n_points)
