"""Gauss-Legendre quadrature on arbitrary intervals."""

from functools import cache

import numpy as np

from vocabcast._utils.arrays import Floats, Numbers


@cache
def _build_unit_rule(order: int) -> tuple[Floats, Floats]:
    """Return the `order` Gauss-Legendre nodes and weights for the interval from 0 to 1."""
    nodes, weights = np.polynomial.legendre.leggauss(order)
    return (nodes + 1) / 2, weights / 2


def build_gauss_legendre_rule(low: Numbers, high: Numbers, order: int) -> tuple[Floats, Floats]:
    """Return `order` nodes and weights for each interval from `low` to `high`, along a new last axis."""
    nodes, weights = _build_unit_rule(order)
    width = np.asarray(high - low)[..., None]
    return np.asarray(low)[..., None] + width * nodes, width * weights
