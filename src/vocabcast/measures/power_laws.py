"""Exponents of power laws, by regression on logarithms (as in the literature) and by maximum likelihood."""

import numpy as np

from vocabcast._utils.arrays import Floats, Ints
from vocabcast.core.data import Spectrum
from vocabcast.exceptions import InputError
from vocabcast.measures.inputs import coerce_to_spectrum, require_defined

BETA_CLASSES = (1, 10)
"""The default range of frequencies over which beta is estimated."""


def select_ranks(spectrum: Spectrum, first: int, last: int) -> tuple[Ints, Ints]:
    """Return the ranks from `first` to `last`, and the frequency of the type at each rank."""
    _require_range(first, last)
    n_unlisted = spectrum.n_unlisted
    require_defined(last <= spectrum.n_types, "too_few_types", t"there are fewer than {last:,} types")
    require_defined(first > n_unlisted, "unlisted_ranks", t"the spectrum omits the {n_unlisted:,} most frequent types")
    ranks = np.arange(first, last + 1)
    last_ranks = n_unlisted + np.cumsum(spectrum.class_sizes[::-1])
    frequencies = spectrum.frequencies[::-1][np.searchsorted(last_ranks, ranks)]
    # No frequency can fall below 1, so hapaxes flatten the slope: it is 0 for any text that repeats no token.
    require_defined(frequencies[-1] > 1, "too_few_repeated_types", t"fewer than {last:,} types are repeated")
    return ranks, frequencies


def select_frequency_classes(spectrum: Spectrum, first: int, last: int) -> tuple[Ints, Ints]:
    """Return the frequencies from `first` to `last`, and the number of types with each frequency."""
    _require_range(first, last)
    has_range = spectrum.is_complete or last <= spectrum.max_frequency
    require_defined(has_range, "incomplete_spectrum", t"the spectrum stops at frequency {spectrum.max_frequency}")
    frequencies = np.arange(first, min(last, max(spectrum.max_frequency, BETA_CLASSES[1])) + 1)
    class_sizes = spectrum.class_size(frequencies)
    n_classes = int(np.count_nonzero(class_sizes))
    require_defined(n_classes >= 3, "too_few_classes", t"fewer than 3 of the frequencies {first}-{last} occur")
    return frequencies, class_sizes


def fit_exponent_by_regression(x: Ints, counts: Ints) -> float:
    """Return minus the least-squares slope of ln `counts` on ln `x`, ignoring counts of 0."""
    log_x, log_counts = np.log(x[counts > 0]), np.log(counts[counts > 0])
    centred_log_x = log_x - log_x.mean()
    return float(-(centred_log_x @ log_counts) / (centred_log_x @ centred_log_x)) + 0.0  # turns -0.0 into 0.0


def fit_exponent_by_likelihood(x: Ints, counts: Ints) -> float:
    """Return the maximum-likelihood s for `counts` drawn with probabilities proportional to `x`^-s."""
    centred_log_x: Floats = np.log(x) - np.log(x) @ counts / counts.sum()
    exponent = 0.0
    for _ in range(100):  # Newton's method; the log-likelihood is concave
        weights = np.exp(-exponent * centred_log_x - np.max(-exponent * centred_log_x))
        mean = weights @ centred_log_x / weights.sum()
        step = float(np.clip(mean / (weights @ (centred_log_x - mean) ** 2 / weights.sum()), -1, 1))
        exponent += step
        if abs(step) < 1e-10:
            break
    return exponent


@coerce_to_spectrum
def zipf_index(spectrum: Spectrum, first: int, last: int) -> float:
    """Return the exponent alpha of Zipf's rank-frequency law, estimated by regression.

    The law is frequency ∝ rank^-alpha. Source: Tunnicliffe & Hunter (2021).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.
        first: The first rank of the regression.
        last: The last rank, inclusive.

    Returns:
        Minus the slope of ln frequency on ln rank.

    Raises:
        InputError: Unless `first` and `last` are integers with 1 ≤ `first` < `last`.
        UndefinedError: If the input is a growth curve, or the spectrum does not list a repeated type at every rank in
            the range.

    Examples:
        >>> round(vc.measures.power_laws.zipf_index(vc.read_text("to be or not to be " * 2), 1, 4), 3)
        0.573
    """
    return fit_exponent_by_regression(*select_ranks(spectrum, first, last))


@coerce_to_spectrum
def beta(spectrum: Spectrum, first: int = BETA_CLASSES[0], last: int = BETA_CLASSES[1]) -> float:
    """Return the exponent beta of the frequency spectrum, estimated by regression.

    The law is V_m ∝ m^-beta, where V_m types occur m times. Source: Tunnicliffe & Hunter (2021).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.
        first: The lowest frequency m.
        last: The highest frequency m, inclusive.

    Returns:
        Minus the slope of ln V_m on ln m.

    Raises:
        InputError: Unless `first` and `last` are integers with 1 ≤ `first` < `last`.
        UndefinedError: If the input is a growth curve, or the spectrum stops below `last`, or fewer than 3 frequencies
            in the range occur.

    Examples:
        >>> round(vc.measures.power_laws.beta(vc.example("shakespeare")), 3)
        1.574
    """
    return fit_exponent_by_regression(*select_frequency_classes(spectrum, first, last))


@coerce_to_spectrum
def beta_by_likelihood(spectrum: Spectrum, first: int = BETA_CLASSES[0], last: int = BETA_CLASSES[1]) -> float:
    """Return the exponent beta of the frequency spectrum, estimated by maximum likelihood.

    The law is V_m ∝ m^-beta, where V_m types occur m times.

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.
        first: The lowest frequency m.
        last: The highest frequency m, inclusive.

    Returns:
        The maximum-likelihood exponent of a power law truncated to the range.

    Raises:
        InputError: Unless `first` and `last` are integers with 1 ≤ `first` < `last`.
        UndefinedError: If the input is a growth curve, or the spectrum stops below `last`, or fewer than 3 frequencies
            in the range occur.

    Examples:
        >>> round(vc.measures.power_laws.beta_by_likelihood(vc.example("shakespeare")), 3)
        1.619
    """
    return fit_exponent_by_likelihood(*select_frequency_classes(spectrum, first, last))


def alpha_from_beta(exponent: float) -> float:
    """Return the Zipf exponent alpha of the rarest types that the spectrum's exponent beta implies.

    Args:
        exponent: beta, as `beta` or `beta_by_likelihood` returns it.

    Returns:
        1 / (beta - 1).

    Raises:
        UndefinedError: If `exponent` is not above 1.

    Examples:
        >>> vc.measures.power_laws.alpha_from_beta(1.5)
        2.0
    """
    require_defined(exponent > 1, "beta_too_small", t"beta is not above 1")
    return 1 / (exponent - 1)


def _require_range(first: int, last: int) -> None:
    """Raise `InputError` unless `first` and `last` are integers with 1 ≤ `first` < `last`."""
    if not (isinstance(first, int) and isinstance(last, int) and 1 <= first < last):
        raise InputError("invalid_range", t"A range must be two increasing integers of 1 or more, not {first}-{last}.")
