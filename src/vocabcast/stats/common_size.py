"""The choice of the size, or the coverage, at which texts, groups or periods are compared."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from vocabcast.core.sample import RunningWords, Sample
from vocabcast.core.sizes import Size, parse_amount, parse_size
from vocabcast.exceptions import InputError, require_choice
from vocabcast.notes import Option

OUTLIER_RATIO = 10
"""A size below the median divided by this is ignored, so that one nearly empty text does not set the size for all."""
MIN_TEXT_TOKEN_COUNT = 50
"""A shorter text sets the common size only if no text is longer."""
DOCUMENT_NOUNS = ("documents", "texts", "sites", "plots", "samples")


def _find_smallest_typical_size(sizes: Sequence[int], minimum: int = 0) -> int:
    """Return the smallest of `sizes` that is neither an outlier nor below `minimum`, or else the largest."""
    threshold = min(max(median(sizes) / OUTLIER_RATIO, minimum), max(sizes))
    return min(size for size in sizes if size >= threshold)


def choose_common_size(size: Size, lengths: Sequence[int]) -> int | None:
    """Return the number of tokens at which to score texts of these `lengths`, or None to score each one whole.

    `size` is a number of tokens, `common` or `own`.
    """
    if isinstance(size, str) and size.isalpha():
        require_choice(Option("size"), size, ("common", "own"))
        if size == "own" or min(lengths) == max(lengths):
            return None
        return _find_smallest_typical_size(lengths, MIN_TEXT_TOKEN_COUNT)
    if str(size).lower().endswith(("x", "×")):
        message = t"{Option('size')} must be a number of tokens, such as 10k, or common, or own; not {size!r}."
        raise InputError("relative_size_not_allowed", message)
    return parse_size(size, 0)


def split_document_size(size: Size | None) -> tuple[str | None, Size | None]:
    """Return the plural noun and the number in a `size` such as "20 sites" or "sites"; otherwise None and `size`."""
    amount, name = parse_amount(size) or (None, size)
    if not isinstance(name, str) or (noun := name.strip().casefold().removesuffix("s") + "s") not in DOCUMENT_NOUNS:
        return None, size
    if amount is not None and amount % 1:
        raise InputError("fractional_size", t"{Option('size', size)} is not a whole number of {noun}.")
    return noun, amount and int(amount)


def count_size_in_documents(sample: Sample) -> Sample:
    """Return `sample` with each document as one running word, so that a size in running words counts documents."""
    documents = np.arange(sample.n_documents + 1)
    return replace(sample, running=RunningWords(np.repeat(documents[:-1], np.diff(sample.boundaries)), documents))


def choose_common_coverage(coverage: float | str, highest: float) -> float:
    """Return `coverage`, or `highest` if it is `common`. Raise `InputError` if it exceeds `highest`."""
    target = coverage if isinstance(coverage, float) else highest
    if not 0 < target <= highest:
        limit = math.floor(highest * 1e4) / 1e4
        message = t"Not every text reaches {Option('coverage', coverage)}. The highest that all reach is {limit}."
        raise InputError("coverage_not_reached", message)
    return target


def choose_period_size(size: Size | None, period_sizes: Sequence[int]) -> int:
    """Return `size` as a number, or by default the smallest of `period_sizes` that is not an outlier."""
    return _find_smallest_typical_size(period_sizes) if size is None else parse_size(size, min(period_sizes))


def make_running_words_error(name: str) -> InputError:
    """Return the error for a common size in running words, where the data `name` have no count of them."""
    return InputError(
        "no_running_words",
        t"{name} has no count of running words. Select its tokens from a text, with {Option('match')}; "
        t"or for a concordance, give {Option('metadata')} with a column called words, "
        t"or name that column with {Option('length_column')}.",
    )
