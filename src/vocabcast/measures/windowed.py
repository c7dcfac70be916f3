"""Measures over windows of a text. Each makes one pass, and records where each type was last seen."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from vocabcast._utils.arrays import Ints, require_integer
from vocabcast.core.data import Sample
from vocabcast.exceptions import InputError
from vocabcast.measures.inputs import coerce_to_sample, require_defined, require_repeated_token, require_token_count
from vocabcast.notes import Option

MIN_MTLD_TOKEN_COUNT = 100
"""About one factor of English prose. A limit on the length, unlike one on the factors, does not exclude rich texts."""
MIN_FACTOR_COUNT = 0.1
"""With fewer factors, MTLD extrapolates a few repeats to over ten times the length of the text."""
JIT_MIN_TOKEN_COUNT = 1_000_000
"""Interpreting the loops over this many tokens, in one text or many, takes as long as loading Numba."""
_interpreted_token_counts = Counter[str]()


@coerce_to_sample
def mattr(sample: Sample, window: int = 100) -> float:
    """Return the moving-average type-token ratio (MATTR).

    It is the mean type-token ratio of all N - `window` + 1 overlapping windows. Source: Covington & McFall (2010).

    Args:
        sample: A `Sample`, or any input that `read` accepts.
        window: The length of a window in tokens.

    Returns:
        A ratio above 0 and at most 1.

    Raises:
        InputError: If `window` is not a positive integer.
        UndefinedError: If the input is not running text, or is shorter than `window`.

    Examples:
        >>> round(vc.measures.windowed.mattr(vc.read_text("to be or not to be"), window=5), 3)
        0.8
    """
    _require_window(sample, window)
    return _run_loop(_sum_window_types, sample.ids, sample.n_types, window) / (window * (sample.n_tokens - window + 1))


@coerce_to_sample
def msttr(sample: Sample, window: int = 100) -> float:
    """Return the mean segmental type-token ratio (MSTTR).

    It is the mean type-token ratio of consecutive segments, without an incomplete last one. Source: Johnson (1944).

    Args:
        sample: A `Sample`, or any input that `read` accepts.
        window: The length of a segment in tokens.

    Returns:
        A ratio above 0 and at most 1.

    Raises:
        InputError: If `window` is not a positive integer.
        UndefinedError: If the input is not running text, or is shorter than `window`.

    Examples:
        >>> round(vc.measures.windowed.msttr(vc.read_text("to be or not to be"), window=6), 3)
        0.667
    """
    _require_window(sample, window)
    token_count = sample.n_tokens // window * window
    return _run_loop(_sum_segment_types, sample.ids[:token_count], sample.n_types, window) / token_count


@coerce_to_sample
def mtld(sample: Sample, threshold: float = 0.72) -> float:
    """Return the measure of textual lexical diversity (MTLD).

    A factor is a run of tokens that ends when its type-token ratio falls to `threshold`. MTLD is N divided by the
    number of factors, averaged over a forward and a backward pass. Source: McCarthy & Jarvis (2010).

    Args:
        sample: A `Sample`, or any input that `read` accepts.
        threshold: The type-token ratio that ends a factor.

    Returns:
        The mean length of a factor in tokens, which is higher for a richer vocabulary.

    Raises:
        InputError: If `threshold` is not strictly between 0 and 1.
        UndefinedError: If the input is not running text, has fewer than 100 tokens, or repeats so few that it
            has under a tenth of a factor.

    Examples:
        >>> round(vc.measures.windowed.mtld(vc.read_text("to be or not to be " * 20)), 3)
        6.0
    """
    if not 0 < threshold < 1:
        raise InputError("invalid_threshold", t"{Option('threshold')} must be between 0 and 1, not {threshold!r}.")
    require_token_count(sample, MIN_MTLD_TOKEN_COUNT)
    require_repeated_token(sample)
    factors = [_run_loop(_count_factors, ids, sample.n_types, threshold) for ids in (sample.ids, sample.ids[::-1])]
    require_defined(min(factors) >= MIN_FACTOR_COUNT, "too_few_repeated_tokens", t"almost no token is repeated")
    return sum(sample.n_tokens / factor_count for factor_count in factors) / 2


def _require_window(sample: Sample, window: int) -> None:
    """Raise `InputError` if `window` is not a positive integer, or `UndefinedError` if `sample` is shorter."""
    is_long_enough = sample.n_tokens >= require_integer(window, Option("window"), 1)
    require_defined(is_long_enough, "shorter_than_window", t"the text is shorter than the window of {window:,} tokens")


def _sum_window_types(ids: list[int], last_positions: list[int], window: int) -> float:
    """Return the number of types summed over all sliding windows of `window` tokens in `ids`."""
    total, final_start = 0, len(ids) - window
    for position, type_id in enumerate(ids):
        # A token adds a type to the windows that contain it but not its type's previous token: those that start in
        # the range (lower, upper]. In the interpreter, calling min and max here would triple the time.
        lower = last_positions[type_id] if last_positions[type_id] > position - window else position - window
        upper = position if position < final_start else final_start
        total += upper - lower if upper > lower else 0
        last_positions[type_id] = position
    return total


def _sum_segment_types(ids: list[int], last_segments: list[int], window: int) -> float:
    """Return the number of types summed over the consecutive segments of `window` tokens in `ids`."""
    total = 0
    for start in range(0, len(ids), window):
        for type_id in ids[start : start + window]:
            total += last_segments[type_id] != start
            last_segments[type_id] = start
    return total


def _count_factors(ids: list[int], last_factors: list[int], threshold: float) -> float:
    """Return the number of MTLD factors in `ids`, counting an incomplete last factor as a fraction."""
    n_factors = n_tokens = n_types = 0
    for type_id in ids:
        n_tokens += 1
        if last_factors[type_id] != n_factors:
            last_factors[type_id] = n_factors
            n_types += 1
        elif n_types <= threshold * n_tokens + 1e-9:  # only a repeated type lowers the ratio
            n_factors, n_tokens, n_types = n_factors + 1, 0, 0
    return n_factors + ((1 - n_types / n_tokens) / (1 - threshold) if n_tokens else 0.0)


def _run_loop(loop: Callable[..., float], ids: Ints, n_types: int, parameter: float) -> float:
    """Return `loop(ids, state, parameter)`, where `state` is -1 for each type.

    The loop is interpreted until this process reaches `JIT_MIN_TOKEN_COUNT` tokens, and compiled after that.
    """
    if _interpreted_token_counts.total() + len(ids) < JIT_MIN_TOKEN_COUNT:
        _interpreted_token_counts[loop.__name__] += len(ids)
        return loop(ids.tolist(), [-1] * n_types, parameter)
    return float(_compile_loop(loop)(ids, np.full(n_types, -1), parameter))


@cache
def _compile_loop(loop: Callable[..., float]) -> Any:
    """Return `loop` compiled with Numba, which is imported only here."""
    from vocabcast._utils.jit import compile_cached

    return compile_cached(loop)
