"""The baseline of a diagnostic: the distribution of a statistic over shuffles of the text."""

import math

import numpy as np

from vocabcast._utils.arrays import Floats
from vocabcast.core.data import Sample
from vocabcast.core.estimate import Estimate

MIN_SHUFFLE_COUNT = 39
"""The range of this many shuffles contains a further shuffle with probability 0.95."""


def draw_shuffle(sample: Sample, rng: np.random.Generator) -> Sample:
    """Return `sample` with its tokens permuted across its documents, which keep their lengths."""
    return Sample(rng.permutation(sample.ids), sample.types, sample.boundaries, sample.metadata, sample.origin)


def summarize_shuffles(values: Floats) -> Estimate[float]:
    """Return the median of `values`, and the order statistics that contain a further value with probability >= 0.95.

    `values` has at least `MIN_SHUFFLE_COUNT` items. A NaN ranks above every number, and a statistic on it is NaN.
    """
    ordered, rank = np.sort(values), (len(values) + 1) // (MIN_SHUFFLE_COUNT + 1)
    middle = (len(ordered) - 1) / 2
    median = (ordered[math.floor(middle)] + ordered[math.ceil(middle)]) / 2
    return Estimate(float(median), float(ordered[rank - 1]), float(ordered[-rank]))


def compute_two_sided_p(observed: float, values: Floats) -> float:
    """Return the permutation p-value of `observed` among the shuffles' `values`: twice that of the smaller tail."""
    tail_count = int(min((values <= observed).sum(), (values >= observed).sum()))
    return min(2 * (1 + tail_count) / (1 + len(values)), 1.0)
