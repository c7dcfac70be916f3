"""Sichel's Generalised Inverse Gauss-Poisson model."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.special import gammaln, kve, logsumexp

from vocabcast._utils.arrays import Floats, Ints, Numbers
from vocabcast.models.base import Coordinate, declare_parameter
from vocabcast.models.lnre import MIN_SIZE, LnreModel
from vocabcast.models.power_law import CUT, SCALE, SHAPE, compute_cutoffs, compute_finite_starts
from vocabcast.models.quadrature import build_gauss_legendre_rule
from vocabcast.notes import Citation

_PEAK_OFFSETS = np.linspace(-12, 12, 73)
"""Trapezoid nodes around the peak of the Bessel integrand, in units of its width."""
GAMMA = Coordinate(-SHAPE.high, -SHAPE.low, SHAPE.high_explanation, SHAPE.low_explanation, from_parameter=float)
"""The mirror image of the power law's shape, because gamma is -alpha."""


def _compute_log_bessel(order: Numbers, z: Numbers) -> Numbers:
    """Return ln [z^order e^z K_order(z)], where K is the modified Bessel function of the second kind.

    K itself overflows at high `order` and small `z`, where this scaled form stays moderate.
    """
    # Past order 2, z^order K(z) is flat to double precision below 1e-8; that avoids most overflows.
    clipped_z = np.where(order > 2, np.maximum(z, 1e-8), z)
    value = np.log(kve(order, clipped_z)) + order * np.log(clipped_z) + (z - clipped_z)
    if not np.isfinite(value).all():
        # K = ½ ∫ exp(order t - z cosh t) dt. Wherever kve fails, this has one narrow peak.
        order, z = (np.asarray(array)[..., None] for array in np.broadcast_arrays(order, z))
        width = np.hypot(order, z) ** -0.5
        t = np.arcsinh(order / z) + np.minimum(width, 0.3) * _PEAK_OFFSETS
        exponent = order * (t + np.log(z)) - 2 * z * np.sinh(t / 2) ** 2
        value = np.where(np.isfinite(value), value, logsumexp(exponent + np.log(width / 6), axis=-1))
    return value


def _evaluate_spectrum(m: Numbers, n: Floats, gamma: Numbers, B: Numbers, C: Numbers) -> Floats:
    """Return GIGP's E[V_m] in `n` tokens for arrays of parameters. With `m` = 0 it gives the unseen types."""
    log_z, order = np.log1p(n * C), np.abs(m + gamma)
    offset = B * np.expm1(log_z / 2)
    # For m = 0 the order is negative. K is even in it, but the power of z is not.
    bessel = _compute_log_bessel(order, B + offset) + (m + gamma - order) * (np.log(B) + log_z / 2)
    log_scale = np.log(2 / C) - gamma * log_z - offset - np.log(kve(gamma + 1, B)) - (gamma + 1) * np.log(B)
    return np.asarray(np.exp(log_scale + m * (np.log(n * C / 2) - log_z) - gammaln(m + 1) + bessel))


def _evaluate_types(n: Floats, gamma: Numbers, B: Numbers, C: Numbers) -> Floats:
    """Return GIGP's E[V] in `n` tokens for arrays of parameters."""
    log_z = np.log1p(n * C)
    offset, normaliser, bessel_at_B = B * np.expm1(log_z / 2), kve(gamma + 1, B), kve(gamma, B)
    seen_share = 1 - kve(gamma, B + offset) / bessel_at_B * np.exp(-offset - gamma * log_z / 2)
    types: Floats = 2 * bessel_at_B / (B * C * normaliser) * seen_share
    if seen_share.min() < 1e-3:
        # Few of the types are seen, so that difference suffers from cancellation: integrate dV = V1 dN / N.
        s, weights = build_gauss_legendre_rule(0 * log_z, log_z, 20)
        order, b = np.asarray(gamma + 1)[..., None], np.asarray(B)[..., None]
        offsets = b * np.expm1(s / 2)
        rate = kve(order, b + offsets) * np.exp(s * (1 - order / 2) - offsets)
        types = np.where(seen_share < 1e-3, (rate * weights).sum(-1) / (C * normaliser), types)
    return types


@dataclass(frozen=True, kw_only=True)
class GIGP(LnreModel):
    """Sichel's Generalised Inverse Gauss-Poisson (Baayen 2001): a power law that decays smoothly at both ends.

    V = ∫ (1 - exp(-N p)) g(p) dp, where the density of types is g(p) = c p^(gamma-1) exp(-p/C - B²C/4p).

    Attributes:
        gamma: From -1 to 0: the lower, the more rare types. It is -alpha of ZM.
        B: The smaller, the larger the population: types rarer than about B²C/4 are cut off.
        C: The probability above which the density decays exponentially.

    Examples:
        >>> round(vc.models.GIGP(gamma=-0.5, B=0.01, C=0.02).expected_types(10_000))
        1235
    """

    gamma: float = declare_parameter(-1, 0)
    B: float = declare_parameter()
    C: float = declare_parameter()

    name = "gigp"
    citations = (Citation("Baayen", 2001),)
    title = "Generalised Inverse Gauss-Poisson"
    population_parameter = "B"
    coordinates: ClassVar = {"gamma": GAMMA, "C": SCALE, "B": CUT}
    evaluate_types = staticmethod(_evaluate_types)
    evaluate_spectrum = staticmethod(_evaluate_spectrum)

    @staticmethod
    def compute_parameters(n: float, gamma: Numbers, log_scale: Numbers, cut: Numbers) -> tuple[Numbers, ...]:
        """Return (gamma, C, B) for a sample of `n` tokens, at the coordinates that `power_law` defines."""
        lower, width = compute_cutoffs(-gamma, log_scale, cut)
        return gamma, width / n, 2 * np.sqrt(lower / width)

    @classmethod
    def compute_starts(cls, n: float, V: Floats, V1: Floats, V2: Floats) -> list[tuple[Numbers, ...]]:
        """Return the starting points of a finite power law for `V` types and `V1` hapaxes, with gamma = -alpha."""
        return [(-alpha, log_scale, cut) for alpha, log_scale, cut in compute_finite_starts(n, V, V1)]

    @property
    def population_size(self) -> float:
        """The number of types in the population, which is always finite."""
        return float(2 * kve(self.gamma, self.B) / (self.B * self.C * kve(self.gamma + 1, self.B)))

    @property
    def log_support(self) -> tuple[float, float]:
        """The range of ln p in which the density's exponential factor exceeds e^-80 times its peak."""
        centre, radius = math.log(self.B * self.C / 2), math.acosh(1 + 80 / self.B)
        return centre - radius, centre + radius

    def _compute_unseen(self, n: Floats) -> Floats:
        """Return the expected number of unseen types at the sample sizes `n`, as E[V_0]."""
        return _evaluate_spectrum(0.0, np.maximum(n, MIN_SIZE), self.gamma, self.B, self.C)

    def _compute_density(self, p: Floats) -> Floats:
        """Return the generalised inverse Gaussian type density at the probabilities `p`."""
        centre = self.B * self.C / 2
        u = np.log(p / centre)
        exponent = (self.gamma - 1) * u - 2 * self.B * np.sinh(u / 2) ** 2 - 2 * math.log(centre)
        return np.asarray(np.exp(exponent - math.log(2 * kve(self.gamma + 1, self.B))))

    def _compute_types_above(self, p: Floats) -> Floats:
        """Return the number of types whose probability exceeds `p`, by summing the quadrature panels above it."""
        edges, types, _ = self._panels
        index, log_p = self._find_panel(p)
        types_above_edges: Floats = np.append(np.cumsum(types[::-1])[::-1], 0)
        return types_above_edges[index + 1] + self._integrate_panel(log_p, edges[index + 1], 1)

    def _compute_mass_below(self, p: Floats) -> Floats:
        """Return the total probability of the types below `p`, by summing the quadrature panels below it."""
        edges, _, masses = self._panels
        index, log_p = self._find_panel(p)
        mass_below_edges: Floats = np.append(0, np.cumsum(masses))
        return mass_below_edges[index] + self._integrate_panel(edges[index], log_p, 2)

    @cached_property
    def _panels(self) -> tuple[Floats, Floats, Floats]:
        """The edges of 1,000 quadrature panels in ln p, and the types and the probability mass in each panel.

        The distributions have no closed form, so they are tabulated.
        """
        edges = np.linspace(*self.log_support, 1001)
        lows, highs = edges[:-1], edges[1:]
        return edges, self._integrate_panel(lows, highs, 1), self._integrate_panel(lows, highs, 2)

    def _find_panel(self, p: Floats) -> tuple[Ints, Floats]:
        """Return the index of the quadrature panel that contains each `p`, and ln `p` clipped to the support."""
        log_p = np.clip(np.log(p), *self.log_support)
        return np.searchsorted(self._panels[0][1:-1], log_p), log_p

    def _integrate_panel(self, low: Floats, high: Floats, power: int) -> Floats:
        """Return ∫ g(p) p^power d ln p for ln p from `low` to `high`. `power` 1 gives types, and 2 gives mass."""
        nodes, weights = build_gauss_legendre_rule(low, high, 8)
        return (self._compute_density(np.exp(nodes)) * np.exp(power * nodes) * weights).sum(-1)
