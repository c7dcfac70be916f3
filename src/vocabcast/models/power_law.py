"""The search coordinates that ZM, fZM and GIGP share.

All three have a density c x^(-alpha-1) in x = N p, between a lower cut-off a and an upper one b. A spectrum
determines alpha and c well, and b only through c; so the search runs over alpha, `log_scale` = ln c, and a `cut` that
grows like a^(1-alpha). Expected values are linear in the cut near 0, so the limit of an infinite population is an
ordinary point that the search can reach.
"""

import numpy as np
from scipy.special import gammaln

from vocabcast._utils.arrays import Floats, Numbers
from vocabcast.models.base import Coordinate

SHAPE = Coordinate(
    1e-10,
    1 - 1e-10,
    "there are fewer rare types than any power law gives, so growth is at most logarithmic",
    "there are more hapaxes than any power law of this family gives",
    from_parameter=float,
)
SCALE = Coordinate(-35, 12, "the types are very few for so many tokens", "all types are about equally likely")
CUT = Coordinate(
    0,
    1e4,
    "the data show no lower limit to the probabilities, so the population may be infinite",
    "every type is frequent, so the vocabulary is exhausted",
)


def compute_cutoffs(alpha: Numbers, log_scale: Numbers, cut: Numbers) -> tuple[Numbers, Numbers]:
    """Return the density's lower cut-off a, and the width b - a of its support, at the given search coordinates."""
    exponent = 1 - alpha
    lower = 1 / np.expm1(np.minimum(np.log1p(exponent / (cut + 1e-300)) / exponent, 230))
    log_upper = np.log1p(np.expm1(exponent * np.log(lower)) + exponent * np.exp(-log_scale)) / exponent
    return lower, np.exp(np.minimum(log_upper, 200)) - lower


def compute_start(n: float, V1: Floats, alpha: Numbers, cut: float) -> tuple[Numbers, ...]:
    """Return a starting point (alpha, log_scale, cut) whose scale predicts about `V1` hapaxes in `n` tokens."""
    alpha = np.clip(alpha, 0.02, 0.95)
    # V1 / N = c Γ(1 - alpha), less the share that the cut removes.
    removed_share = cut / (1 - alpha + cut)
    log_scale = np.log(np.maximum(V1, 0.5) / n) - gammaln(1 - alpha) - np.log1p(-removed_share)
    return alpha, log_scale, np.full(np.shape(alpha), cut)


def compute_finite_starts(n: float, V: Floats, V1: Floats) -> list[tuple[Numbers, ...]]:
    """Return four starting points with different cuts, for `V` types and `V1` hapaxes in `n` tokens."""
    offsets_and_cuts = ((0.12, 0.08), (0, 0.0), (0.35, 0.4), (0, 2.0))
    return [compute_start(n, V1, V1 / V + alpha_offset, cut) for alpha_offset, cut in offsets_and_cuts]
