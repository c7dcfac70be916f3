"""P-values: the number of permutations, Holm's adjustment, and significance at a confidence level."""

from collections.abc import Sequence
from enum import StrEnum, auto

import numpy as np

from vocabcast._utils.arrays import require_integer
from vocabcast.core.estimate import require_level
from vocabcast.notes import Option

DEFAULT_PERMUTATION_COUNT = 1999
MAX_PERMUTATION_COUNT = 10**7
"""The statistic of every permutation is kept in memory, for every group or period."""


class Direction(StrEnum):
    """Whether a value is significantly above or below what the null hypothesis predicts."""

    NONE = ""
    HIGHER = auto()
    LOWER = auto()


def require_permutation_count(permutations: int | None, level: float) -> int:
    """Return `permutations`, or the default for None. Raise `InputError` if a test at `level` could never reject."""
    minimum = round(2 / (1 - require_level(level))) - 1
    count = DEFAULT_PERMUTATION_COUNT if permutations is None else permutations
    return require_integer(count, t"At a level of {level}, {Option('permutations')}", minimum, MAX_PERMUTATION_COUNT)


def is_significant(p: float, level: float) -> bool:
    """Return whether `p` rejects the null hypothesis at the confidence level `level`. NaN does not."""
    return p <= 1 - level + 1e-12  # 1 - 0.9 is below 0.1 in floating point


def find_direction(difference: float, p: float, level: float) -> Direction:
    """Return the direction of `difference` if `p` is significant at `level`."""
    if not is_significant(p, level):
        return Direction.NONE
    return Direction.HIGHER if difference > 0 else Direction.LOWER


def adjust_p_values(p_values: Sequence[float]) -> list[float]:
    """Return `p_values` adjusted by Holm's step-down method. A NaN stays NaN, and does not count as a test."""
    unadjusted, adjusted = np.array(p_values), np.full(len(p_values), np.nan)
    order = np.argsort(unadjusted)[: np.isfinite(unadjusted).sum()]
    adjusted[order] = np.minimum(np.maximum.accumulate(unadjusted[order] * np.arange(len(order), 0, -1)), 1)
    return list(adjusted.tolist())
