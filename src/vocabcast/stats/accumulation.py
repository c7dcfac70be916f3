"""A measure at a common size: its mean over random orders of documents, each read until that size is reached."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import stdtrit

from vocabcast._utils.arrays import Floats, Ints
from vocabcast.core.data import Data, Sample, Spectrum
from vocabcast.core.estimate import Estimate
from vocabcast.core.sample import drop_unused_types
from vocabcast.exceptions import UndefinedError
from vocabcast.stats.accumulation_kernel import CorpusArrays, accumulate_counts
from vocabcast.stats.designs import MIN_DOCUMENT_COUNT
from vocabcast.stats.excerpts import compute_edges, expand_ranges
from vocabcast.stats.measure_registry import MEASURES, Count
from vocabcast.stats.scorers import Scorer, build_scorer

# These bound the running time. A measure that the kernel cannot compute calls a Python scorer, and gets fewer draws.
MEAN_TOKEN_BUDGET, SPLIT_TOKEN_BUDGET = 5e6, 3e5
"""The number of tokens that are read for one mean, and for one mean of a split half."""
KERNEL_ORDER_LIMITS, SCORER_ORDER_COUNT = (60, 4000), 200
KERNEL_SPLIT_COUNT, SCORER_SPLIT_COUNT = 60, 20
KERNEL_SPLIT_ORDER_LIMITS, SCORER_SPLIT_ORDER_LIMITS = (2, 60), (2, 4)
SPLIT_PASS_COUNT = 3
"""The orders of a split half together read its documents about this many times."""
RATIO_ORDER_COUNT, VARIANCE_EXPONENT = 20, 0.8
"""The number of orders, and the exponent, with which `_estimate_variance_ratio` extrapolates from half a sample."""


@dataclass(frozen=True, eq=False)
class Accumulation:
    """A measure along random orders of the documents of `sample`. Each method takes the indices of the `documents`."""

    sample: Sample
    measure: str
    """A key of `MEASURES`."""
    running_words: bool = False
    size_in_types: bool = False
    """Sizes count running words, or types, if one of these is set. Otherwise they count tokens."""
    variant_mask: NDArray[np.bool_] | None = None
    """For each token, whether it belongs to the variant that the measure is about."""
    parameters: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def lengths(self) -> Ints:
        """The length of each document of `sample`, in tokens or running words."""
        running = self.sample.running if self.running_words else None
        return np.diff((running or self.sample).boundaries)

    @property
    def uses_kernel(self) -> bool:
        """Whether the compiled kernel computes the measure."""
        return MEASURES[self.measure].numerator is not None

    def compute_size(self, documents: Ints) -> int:
        """Return the total size of `documents`."""
        if self.size_in_types:
            return int(self._run_kernel(documents, [math.inf], 1, np.random.default_rng(0))[0, 0, Count.TYPES])
        return int(self.lengths[documents].sum())

    def draw_values(self, documents: Ints, sizes: Sequence[float], n_orders: int, rng: Generator) -> Floats:
        """Return the measure, indexed [order, size], for `n_orders` random orders. It is NaN where undefined."""
        spec = MEASURES[self.measure]
        if spec.numerator is None:
            orders = (rng.permutation(documents) for _ in range(n_orders))
            return np.array([[self.score_prefix(order, size) for size in sizes] for order in orders])
        counts = self._run_kernel(documents, sizes, n_orders, rng)
        if spec.denominator is None:
            return counts[..., spec.numerator]
        denominators = counts[..., spec.denominator]
        return counts[..., spec.numerator] / np.where(denominators > 0, denominators, np.nan)

    def compute_mean(self, documents: Ints, sizes: Sequence[float], rng: Generator) -> Floats:
        """Return the mean of the measure over random orders of `documents`, at each of `sizes`."""
        share = max(sizes) / max(self.compute_size(documents), 1)
        tokens_per_order = max(share * np.diff(self.sample.boundaries)[documents].sum(), 1)
        n_orders = int(np.clip(MEAN_TOKEN_BUDGET / tokens_per_order, *KERNEL_ORDER_LIMITS))
        return average_columns(
            self.draw_values(documents, sizes, n_orders if self.uses_kernel else SCORER_ORDER_COUNT, rng)
        )

    def estimate_mean(self, documents: Ints, sizes: Sequence[float], level: float, rng: Generator) -> Estimate[Floats]:
        """Return `compute_mean`, with a confidence interval for the population that `documents` are a sample of."""
        mean, lengths = self.compute_mean(documents, sizes, rng), self.lengths[documents]
        if np.count_nonzero(lengths) < MIN_DOCUMENT_COUNT:
            return Estimate(mean, mean * np.nan, mean * np.nan)
        n_splits = KERNEL_SPLIT_COUNT if self.uses_kernel else SCORER_SPLIT_COUNT
        relative_variance = self._estimate_relative_variance(documents, np.array(sizes, float), n_splits, rng)
        n_effective_documents = lengths.sum() ** 2 / (lengths @ lengths.astype(float))
        degrees_of_freedom = 1 / (1 / max(n_effective_documents, MIN_DOCUMENT_COUNT - 1) + 1 / n_splits)
        margin = stdtrit(degrees_of_freedom, (1 + level) / 2) * (np.abs(mean) * np.sqrt(relative_variance))
        # A kernel count is never negative, and a ratio of two is a proportion.
        minimum = 0 if self.uses_kernel else -np.inf
        maximum = np.inf if MEASURES[self.measure].denominator is None else 1
        return Estimate(mean, np.maximum(mean - margin, minimum), np.minimum(mean + margin, maximum))

    def _estimate_relative_variance(self, documents: Ints, sizes: Floats, n_splits: int, rng: Generator) -> Floats:
        """Return the variance of the mean over its square, at each of `sizes`, from random splits into halves.

        Two halves are independent samples, so their difference estimates the variance of a half. A bootstrap would be
        biased, because a document that is drawn twice has no hapaxes.
        """
        # A small share of the documents needs more orders. The smallest size gets them only within the budget.
        required = SPLIT_PASS_COUNT / (sizes / self.compute_size(documents))
        limits = KERNEL_SPLIT_ORDER_LIMITS if self.uses_kernel else SCORER_SPLIT_ORDER_LIMITS
        n_orders = int(np.clip(max(required.min(), min(required.max(), SPLIT_TOKEN_BUDGET / sizes.max())), *limits))
        variances, means, half_sizes = [], [], []
        for _ in range(n_splits):
            halves = np.array_split(rng.permutation(documents[self.lengths[documents] > 0]), 2)
            half_sizes.append(np.clip(sizes, 1, max(min(map(self.compute_size, halves)), 1)))
            # Each mean is computed twice, so that the Monte Carlo noise cancels in the product of the differences.
            first, second = (
                np.array(
                    [average_columns(self.draw_values(half, half_sizes[-1].tolist(), n_orders, rng)) for _ in range(2)]
                )
                for half in halves
            )
            variances.append(np.prod(first - second, axis=0) / 2)
            means.append(np.mean([first, second], axis=(0, 1)))
        # That noise can also mask the variance, which is therefore at least its own standard error.
        variance = np.maximum(average_columns(variances), np.sqrt(average_columns(np.square(variances)) / n_splits))
        relative_variance: Floats = variance / np.maximum(average_columns(means) ** 2, 1e-300)
        return relative_variance / self._estimate_variance_ratio(documents, np.mean(half_sizes, axis=0), sizes, rng)

    def _estimate_variance_ratio(self, documents: Ints, half_sizes: Floats, sizes: Floats, rng: Generator) -> Floats:
        """Return the relative variance of a half at `half_sizes`, divided by that of all `documents` at `sizes`.

        At equal sizes it is 2. It is less if the halves reached only a smaller size, because the sampling noise of
        single words falls with the number of types, and not with the size.
        """
        if not MEASURES[self.measure].depends_on_types:
            return np.full(len(sizes), 2.0)
        draws = replace(self, measure="types").draw_values(documents, [*half_sizes, *sizes], RATIO_ORDER_COUNT, rng)
        half_types, whole_types = np.maximum(draws.mean(0), 1).reshape(2, -1)
        return np.asarray(2 * (whole_types / half_types / (sizes / half_sizes)) ** VARIANCE_EXPONENT)

    def _run_kernel(self, documents: Ints, sizes: Sequence[float], n_orders: int, rng: Generator) -> Floats:
        """Return the counts, indexed [order, size, `Count`], for `n_orders` random orders of `documents`."""
        checkpoints, size_indices = np.unique(np.array(sizes, float), return_inverse=True)
        corpus, seed = self._corpus_arrays, int(rng.integers(2**31))
        return accumulate_counts(corpus, documents, checkpoints, self.size_in_types, n_orders, seed)[:, size_indices]

    @cached_property
    def _corpus_arrays(self) -> CorpusArrays:
        """The kernel's input, as writable arrays of fixed dtypes, so that Numba compiles only once."""
        ids, boundaries = self.sample.ids.astype(np.int32), self.sample.boundaries.astype(np.int64)
        mask = np.zeros(len(ids), bool) if self.variant_mask is None else self.variant_mask.copy()
        return ids, mask, boundaries, self.lengths, self.sample.n_types + 1

    @cached_property
    def _scorer(self) -> Scorer:
        """The function of the measure."""
        return build_scorer(self.measure, self.parameters)

    def score_prefix(self, order: Ints, size: float) -> float:
        """Return the measure of the documents joined in `order` and read to `size`, or NaN if it is undefined."""
        sample, edges = self.sample, compute_edges(self.lengths[order])
        order = order[: np.searchsorted(edges, size)]
        token_counts = sample.boundaries[order + 1] - sample.boundaries[order]
        if edges[len(order)] > size:
            token_counts[-1] = round(token_counts[-1] * (size - edges[len(order) - 1]) / self.lengths[order[-1]])
        ids = sample.ids[expand_ranges(sample.boundaries[order], token_counts)]
        data: Data = Spectrum.from_counts(np.bincount(ids))
        if MEASURES[self.measure].requires_tokens:
            boundaries = compute_edges(token_counts[token_counts > 0])
            data = Sample(
                *drop_unused_types(ids, sample.types), boundaries, ({},) * (len(boundaries) - 1), sample.origin
            )
        try:
            return self._scorer(data) if len(ids) else math.nan
        except UndefinedError:
            return math.nan


def average_columns(rows: Floats | Sequence[Floats]) -> Floats:
    """Return the mean of each column of `rows`, ignoring NaN. Unlike `np.nanmean`, an all-NaN column does not warn."""
    counts = np.isfinite(rows).sum(0)
    return np.asarray(np.nansum(rows, axis=0) / np.where(counts > 0, counts, np.nan))
