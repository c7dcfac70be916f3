"""Measures of richness and productivity that need only the frequency spectrum.

N is the number of tokens, V the number of types, and V_m the number of types that occur m times. Logarithms are natural
unless stated.
"""

import math
from typing import Literal

import numpy as np

from vocabcast._utils.arrays import Floats, require_integer
from vocabcast.core.data import Spectrum
from vocabcast.exceptions import InputError, UndefinedError, require_choice
from vocabcast.measures.inputs import (
    MIN_SCORED_TOKEN_COUNT,
    coerce_to_spectrum,
    is_assemblage,
    require_defined,
    require_repeated_token,
    require_token_count,
)
from vocabcast.notes import Option

MIN_DUGAST_TOKEN_COUNT = 16
"""Below e^e tokens, ln N / ln ln N falls as N rises, so Dugast's k would rank the shortest text as the richest."""
MAX_HILL_ORDER = 20
MAX_DRAW_COUNT = 10**4
"""HD-D and vocd allocate a row for each draw, with a column for each frequency class."""


def _get_frequency_classes(spectrum: Spectrum) -> tuple[Floats, Floats]:
    """Return each frequency m and its V_m. Raise `UndefinedError` if `spectrum` omits the most frequent types."""
    require_defined(spectrum.is_complete, "incomplete_spectrum", t"the spectrum is incomplete")
    return spectrum.all_classes


@coerce_to_spectrum
def types(spectrum: Spectrum) -> float:
    """Return the number of types, V.

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        The number of distinct tokens.

    Raises:
        UndefinedError: If the input is a growth curve.

    Examples:
        >>> vc.measures.richness.types(vc.read_text("to be or not to be"))
        4
    """
    return spectrum.n_types


@coerce_to_spectrum
def hapaxes(spectrum: Spectrum) -> float:
    """Return the number of hapaxes, V1.

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        The number of types that occur exactly once.

    Raises:
        UndefinedError: If the input is a growth curve.

    Examples:
        >>> vc.measures.richness.hapaxes(vc.read_text("to be or not to be"))
        2
    """
    return spectrum.n_hapaxes


@coerce_to_spectrum
def type_token_ratio(spectrum: Spectrum) -> float:
    """Return the type-token ratio, V / N.

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        A ratio above 0 and at most 1. It decreases as a text grows.

    Raises:
        UndefinedError: If the input is a growth curve.

    Examples:
        >>> round(vc.measures.richness.type_token_ratio(vc.read_text("to be or not to be")), 3)
        0.667
    """
    return spectrum.n_types / spectrum.n_tokens


@coerce_to_spectrum
def guiraud(spectrum: Spectrum) -> float:
    """Return Guiraud's R, the root type-token ratio.

    R = V / √N. Source: Tweedie & Baayen (1998).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        R, which is higher for a richer vocabulary.

    Raises:
        UndefinedError: If the input is a growth curve.

    Examples:
        >>> round(vc.measures.richness.guiraud(vc.read_text("to be or not to be")), 3)
        1.633
    """
    return spectrum.n_types / math.sqrt(spectrum.n_tokens)


@coerce_to_spectrum
def carroll(spectrum: Spectrum) -> float:
    """Return Carroll's corrected type-token ratio, V / √(2N).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        The ratio, which is higher for a richer vocabulary.

    Raises:
        UndefinedError: If the input is a growth curve.

    Examples:
        >>> round(vc.measures.richness.carroll(vc.read_text("to be or not to be")), 3)
        1.155
    """
    return spectrum.n_types / math.sqrt(2 * spectrum.n_tokens)


@coerce_to_spectrum
def herdan(spectrum: Spectrum) -> float:
    """Return Herdan's C, the logarithmic type-token ratio.

    C = ln V / ln N. Source: Tweedie & Baayen (1998).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        C, from 0 to 1. It is higher for a richer vocabulary.

    Raises:
        UndefinedError: If the input is a growth curve, or there is only one token.

    Examples:
        >>> round(vc.measures.richness.herdan(vc.read_text("to be or not to be")), 3)
        0.774
    """
    require_token_count(spectrum, 2)
    return math.log(spectrum.n_types) / math.log(spectrum.n_tokens)


@coerce_to_spectrum
def dugast_k(spectrum: Spectrum) -> float:
    """Return Dugast's index of vocabulary richness k.

    k = ln V / ln ln N. Source: Tweedie & Baayen (1998).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        k, which is higher for a richer vocabulary.

    Raises:
        UndefinedError: If the input is a growth curve, or there are fewer than 16 tokens.

    Examples:
        >>> round(vc.measures.richness.dugast_k(vc.example("shakespeare")), 3)
        3.958
    """
    require_token_count(spectrum, MIN_DUGAST_TOKEN_COUNT)
    return math.log(spectrum.n_types) / math.log(math.log(spectrum.n_tokens))


@coerce_to_spectrum
def dugast_u(spectrum: Spectrum) -> float:
    """Return Dugast's index of vocabulary richness U.

    U = (ln N)² / (ln N - ln V). Source: Tweedie & Baayen (1998).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        U, which is higher for a richer vocabulary.

    Raises:
        UndefinedError: If the input is a growth curve, or no token is repeated.

    Examples:
        >>> round(vc.measures.richness.dugast_u(vc.read_text("to be or not to be")), 3)
        7.918
    """
    require_repeated_token(spectrum)
    return math.log(spectrum.n_tokens) ** 2 / math.log(spectrum.n_tokens / spectrum.n_types)


@coerce_to_spectrum
def maas(spectrum: Spectrum) -> float:
    """Return Maas' index of vocabulary richness a².

    a² = (ln N - ln V) / (ln N)². Source: Tweedie & Baayen (1998).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        a², which is lower for a richer vocabulary.

    Raises:
        UndefinedError: If the input is a growth curve, or there is only one token.

    Examples:
        >>> round(vc.measures.richness.maas(vc.read_text("to be or not to be")), 3)
        0.126
    """
    return (1 - herdan(spectrum)) / math.log(spectrum.n_tokens)


@coerce_to_spectrum
def brunet(spectrum: Spectrum) -> float:
    """Return Brunet's index of vocabulary richness W.

    W = N^(V^-0.172). Source: Tweedie & Baayen (1998).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        W, which is lower for a richer vocabulary.

    Raises:
        UndefinedError: If the input is a growth curve.

    Examples:
        >>> round(vc.measures.richness.brunet(vc.read_text("to be or not to be")), 3)
        4.103
    """
    return math.pow(spectrum.n_tokens, spectrum.n_types**-0.172)


@coerce_to_spectrum
def productivity(spectrum: Spectrum) -> float:
    """Return Baayen's productivity P.

    P = V1 / N. Source: Baayen (1992).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        The estimated probability that the next token is of a new type.

    Raises:
        UndefinedError: If the input is a growth curve.

    Examples:
        >>> round(vc.measures.richness.productivity(vc.read_text("to be or not to be")), 3)
        0.333
    """
    return spectrum.n_hapaxes / spectrum.n_tokens


@coerce_to_spectrum
def hapax_conditioned_productivity(spectrum: Spectrum) -> float:
    """Return Baayen's hapax-conditioned productivity P*.

    P* = V1 of the hits / V1 of the whole text. Source: Baayen (2001). The input must be hits that `describe` selected
    with `match` or `variants`, because only those record the hapaxes of the whole text.

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        The share of the text's hapaxes that are hits.

    Raises:
        UndefinedError: If the input is a growth curve, or is not such hits, or the whole text has no hapaxes.

    Examples:
        >>> vc.describe(vc.read_text("sadness or madness, or joy"), "P*", match="ness$").rows()[0]["P*"]
        0.6666666666666666
    """
    corpus_hapax_count = spectrum.origin.properties.corpus_hapax_count
    if corpus_hapax_count is None:
        raise UndefinedError("hits_required", t"it needs running text, and {Option('match')} or {Option('variants')}")
    require_defined(corpus_hapax_count > 0, "no_corpus_hapaxes", t"the text has no hapaxes")
    return spectrum.n_hapaxes / corpus_hapax_count


@coerce_to_spectrum
def hapax_share(spectrum: Spectrum) -> float:
    """Return the share of the types that are hapaxes, V1 / V.

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        A proportion from 0 to 1.

    Raises:
        UndefinedError: If the input is a growth curve.

    Examples:
        >>> round(vc.measures.richness.hapax_share(vc.read_text("to be or not to be")), 3)
        0.5
    """
    return spectrum.n_hapaxes / spectrum.n_types


@coerce_to_spectrum
def honore(spectrum: Spectrum) -> float:
    """Return Honoré's index of vocabulary richness H.

    H = 100 ln N / (1 - V1/V). Source: Tweedie & Baayen (1998).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        H, which is higher for a richer vocabulary.

    Raises:
        UndefinedError: If the input is a growth curve, or no token is repeated.

    Examples:
        >>> round(vc.measures.richness.honore(vc.read_text("to be or not to be")), 3)
        358.352
    """
    require_repeated_token(spectrum)
    return 100 * math.log(spectrum.n_tokens) / (1 - hapax_share(spectrum))


@coerce_to_spectrum
def sichel(spectrum: Spectrum) -> float:
    """Return Sichel's S, the share of the types that occur twice.

    S = V2 / V. Source: Tweedie & Baayen (1998).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        A proportion from 0 to 1.

    Raises:
        UndefinedError: If the input is a growth curve.

    Examples:
        >>> round(vc.measures.richness.sichel(vc.read_text("to be or not to be")), 3)
        0.5
    """
    return float(spectrum.class_size(2)) / spectrum.n_types


@coerce_to_spectrum
def alpha2(spectrum: Spectrum) -> float:
    """Return an estimate of the Zipf-Mandelbrot model's parameter alpha from V1 and V2.

    alpha2 = 1 - 2 V2/V1. Source: Evert (2004).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        The estimate, which is at most 1.

    Raises:
        UndefinedError: If the input is a growth curve, or there are no hapaxes.

    Examples:
        >>> round(vc.measures.richness.alpha2(vc.read_text("to be or not to be")), 3)
        -1.0
    """
    require_defined(spectrum.n_hapaxes > 0, "no_hapaxes", t"there are no hapaxes")
    return 1 - 2 * float(spectrum.class_size(2)) / spectrum.n_hapaxes


@coerce_to_spectrum
def yule_k(spectrum: Spectrum) -> float:
    """Return Yule's characteristic K, a measure of repetition.

    K = 10⁴ (Σ m² V_m - N) / N². Source: Yule (1944).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        K, which is higher for a more repetitive text.

    Raises:
        UndefinedError: If the input is a growth curve, or the spectrum is incomplete, or there are fewer than 50
            tokens. Counts of species need only 2.

    Examples:
        >>> round(vc.measures.richness.yule_k(vc.read_text("to be or not to be " * 10)), 3)
        2611.111
    """
    require_token_count(spectrum, 2 if is_assemblage(spectrum) else MIN_SCORED_TOKEN_COUNT)
    m, class_sizes = _get_frequency_classes(spectrum)
    return 1e4 * float(m * (m - 1) @ class_sizes) / spectrum.n_tokens**2


@coerce_to_spectrum
def simpson(spectrum: Spectrum) -> float:
    """Return Simpson's index D.

    D = Σ V_m m (m-1) / (N (N-1)). Source: Simpson (1949).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        The probability that two tokens drawn without replacement are of the same type.

    Raises:
        UndefinedError: If the input is a growth curve, or the spectrum is incomplete, or there are fewer than 50
            tokens. Counts of species need only 2.

    Examples:
        >>> round(vc.measures.richness.simpson(vc.read_text("to be or not to be " * 10)), 3)
        0.266
    """
    return yule_k(spectrum) / 1e4 * spectrum.n_tokens / (spectrum.n_tokens - 1)


@coerce_to_spectrum
def entropy(spectrum: Spectrum) -> float:
    """Return the Shannon entropy of the relative frequencies of the types.

    H = -Σ V_m (m/N) log2(m/N). Source: Shannon (1948).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        The entropy in bits.

    Raises:
        UndefinedError: If the input is a growth curve, or the spectrum is incomplete.

    Examples:
        >>> round(vc.measures.richness.entropy(vc.read_text("to be or not to be")), 3)
        1.918
    """
    m, class_sizes = _get_frequency_classes(spectrum)
    return float(m / spectrum.n_tokens * np.log2(spectrum.n_tokens / m) @ class_sizes)


@coerce_to_spectrum
def evenness(spectrum: Spectrum) -> float:
    """Return the entropy divided by its maximum, log2 V.

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        A ratio from 0 to 1. It is 1 if all types are equally frequent.

    Raises:
        UndefinedError: If the input is a growth curve, or the spectrum is incomplete, or there is only one type.

    Examples:
        >>> round(vc.measures.richness.evenness(vc.read_text("to be or not to be")), 3)
        0.959
    """
    require_defined(spectrum.n_types > 1, "single_type", t"there is only one type")
    return entropy(spectrum) / math.log2(spectrum.n_types)


@coerce_to_spectrum
def hill_number(spectrum: Spectrum, q: float) -> float:
    """Return the Hill number of order `q`.

    It is (Σ p^q)^(1/(1-q)), where p is each type's relative frequency, and 2^entropy for q = 1. Source: Hill (1973).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.
        q: The order. A higher order gives less weight to rare types.

    Returns:
        The number of equally frequent types that would give the same diversity.

    Raises:
        UndefinedError: If the input is a growth curve, or the spectrum is incomplete.

    Examples:
        >>> round(vc.measures.richness.hill_number(vc.read_text("to be or not to be"), 2), 3)
        3.6
    """
    m, class_sizes = _get_frequency_classes(spectrum)
    return 2 ** entropy(spectrum) if q == 1 else math.pow((m / spectrum.n_tokens) ** q @ class_sizes, 1 / (1 - q))


@coerce_to_spectrum
def hill(spectrum: Spectrum, order: float = 1) -> float:
    """Return the Hill number of order `order`, after checking its range.

    This is `hill_number` with the keyword that `describe` uses. Source: Hill (1973).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.
        order: The order q, from 0 to 20.

    Returns:
        The number of equally frequent types that would give the same diversity.

    Raises:
        InputError: If `order` is out of range.
        UndefinedError: If the input is a growth curve, or the spectrum is incomplete.

    Examples:
        >>> round(vc.measures.richness.hill(vc.read_text("to be or not to be")), 3)
        3.78
    """
    if not 0 <= order <= MAX_HILL_ORDER:
        raise InputError("invalid_hill_order", t"{Option('order')} must be from 0 to {MAX_HILL_ORDER}, not {order!r}.")
    return hill_number(spectrum, order)


@coerce_to_spectrum
def coverage(spectrum: Spectrum) -> float:
    """Return the Good-Turing estimate of the sample coverage.

    C = 1 - V1/N. Source: Good (1953).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        The estimated probability that the next token is of a type already seen.

    Raises:
        UndefinedError: If the input is a growth curve.

    Examples:
        >>> round(vc.measures.richness.coverage(vc.read_text("to be or not to be")), 3)
        0.667
    """
    return 1 - productivity(spectrum)


@coerce_to_spectrum
def chao1(spectrum: Spectrum, variant: Literal["classic", "small-sample", "bias-corrected"] = "classic") -> float:
    """Return the Chao1 estimate of the number of types in the population.

    Chao1 = V + V1² / (2 V2), or V + V1 (V1-1) / 2 if V2 = 0. Source: Chao (1984).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.
        variant: `classic` is the formula above. `small-sample` multiplies its second term by (N-1) / N, as iNEXT and
            the model `chao` do. `bias-corrected` is V + V1 (V1-1) / (2 (V2+1)) for any V2.

    Returns:
        A lower bound on the number of types, seen and unseen.

    Raises:
        InputError: If `variant` is unknown.
        UndefinedError: If the input is a growth curve.

    Examples:
        >>> round(vc.measures.richness.chao1(vc.example("butterflies")), 3)
        714.081
    """
    require_choice("variant of Chao1", variant, ("classic", "small-sample", "bias-corrected"))
    n_unseen = estimate_chao_unseen(spectrum.n_hapaxes, int(spectrum.class_size(2)), variant == "bias-corrected")
    correction = (spectrum.n_tokens - 1) / spectrum.n_tokens if variant == "small-sample" else 1
    return spectrum.n_types + n_unseen * correction


def estimate_chao_unseen(v1: int, v2: int, is_bias_corrected: bool = False) -> float:
    """Return Chao's estimate of the number of unseen types, from the numbers seen once (`v1`) and twice (`v2`)."""
    return v1**2 / (2 * v2) if v2 and not is_bias_corrected else v1 * (v1 - 1) / (2 * v2 + 2)


@coerce_to_spectrum
def ace(spectrum: Spectrum, rare: int = 10) -> float:
    """Return the abundance-based coverage estimate (ACE) of the number of types in the population.

    ACE = V_common + (V_rare + V1 γ²) / C_rare, where C_rare is the coverage of the rare types, and γ² is the squared
    coefficient of variation of their probabilities. Source: Chao & Lee (1992).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.
        rare: The highest frequency at which a type counts as rare.

    Returns:
        The estimated number of types, seen and unseen.

    Raises:
        InputError: If `rare` is not an integer from 2 to 1,000,000.
        UndefinedError: If the input is a growth curve, or the spectrum stops below frequency `rare`, or all the rare
            types are hapaxes.

    Examples:
        >>> round(vc.measures.richness.ace(vc.example("butterflies")), 3)
        712.239
    """
    require_integer(rare, Option("rare"), 2, 10**6)
    has_rare_classes = spectrum.is_complete or spectrum.max_frequency >= rare
    require_defined(has_rare_classes, "incomplete_spectrum", t"the spectrum stops before frequency {rare}")
    m = np.arange(1, rare + 1)
    class_sizes = spectrum.class_size(m).astype(float)
    v1, v_rare, n_rare = class_sizes[0], class_sizes.sum(), m @ class_sizes
    if not v_rare:
        return spectrum.n_types
    require_defined(n_rare > v1, "no_repeated_rare_type", t"all the rare types are hapaxes")
    c_rare = 1 - v1 / n_rare
    gamma_squared = max(v_rare / c_rare * (m * (m - 1) @ class_sizes) / (n_rare * (n_rare - 1)) - 1, 0)
    return float(spectrum.n_types - v_rare + (v_rare + v1 * gamma_squared) / c_rare)


@coerce_to_spectrum
def fisher_alpha(spectrum: Spectrum) -> float:
    """Return Fisher's alpha, the diversity parameter of the log-series distribution.

    It is the a that solves V = a ln(1 + N/a). Source: Fisher, Corbet & Williams (1943).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.

    Returns:
        alpha, which is higher for a richer vocabulary. In text it rises with N, because words are not log-series.

    Raises:
        UndefinedError: If the input is a growth curve, or no token is repeated.

    Examples:
        >>> round(vc.measures.richness.fisher_alpha(vc.read_text("to be or not to be")), 3)
        5.245
    """
    from scipy.optimize import brentq

    require_repeated_token(spectrum)
    n, v = spectrum.n_tokens, spectrum.n_types
    return math.exp(brentq(lambda log_a: math.exp(log_a) * math.log1p(n / math.exp(log_a)) - v, -20, 80))


def _compute_expected_ratios(spectrum: Spectrum, draw_count: int) -> Floats:
    """Return the expected type-token ratio of 1, 2, ..., `draw_count` tokens drawn without replacement."""
    require_token_count(spectrum, draw_count)
    m, class_sizes = _get_frequency_classes(spectrum)
    n_drawn = np.arange(draw_count)
    miss_probabilities = np.cumprod(np.maximum(1 - m / (spectrum.n_tokens - n_drawn)[:, None], 0), axis=0)
    ratios: Floats = (1 - miss_probabilities) @ class_sizes / (n_drawn + 1)
    return ratios


@coerce_to_spectrum
def hdd(spectrum: Spectrum, draws: int = 42) -> float:
    """Return HD-D, the expected type-token ratio of `draws` tokens drawn without replacement.

    HD-D = Σ V_m (1 - C(N-m, n) / C(N, n)) / n, where n is `draws`. Source: McCarthy & Jarvis (2007).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.
        draws: The number of tokens drawn.

    Returns:
        A ratio above 0 and at most 1.

    Raises:
        InputError: If `draws` is not an integer from 1 to 10,000.
        UndefinedError: If the input is a growth curve, or the spectrum is incomplete, or there are fewer than `draws`
            tokens.

    Examples:
        >>> round(vc.measures.richness.hdd(vc.read_text("to be or not to be"), draws=4), 3)
        0.8
    """
    return float(_compute_expected_ratios(spectrum, require_integer(draws, Option("draws"), 1, MAX_DRAW_COUNT))[-1])


@coerce_to_spectrum
def vocd(spectrum: Spectrum, shortest: int = 35, longest: int = 50) -> float:
    """Return vocd's D, fitted to the expected type-token ratios of random subsamples.

    D is the least-squares fit of TTR = D/n (√(1 + 2n/D) - 1) to the exact expected type-token ratio of n tokens drawn
    without replacement. Source: McCarthy & Jarvis (2007).

    Args:
        spectrum: A `Spectrum`, or any input that `read` accepts.
        shortest: The smallest n.
        longest: The largest n.

    Returns:
        D, which is higher for a richer vocabulary.

    Raises:
        InputError: Unless `shortest` and `longest` are integers with 2 ≤ `shortest` ≤ `longest` ≤ 10,000.
        UndefinedError: If the input is a growth curve, or the spectrum is incomplete, or there are fewer than `longest`
            tokens, or almost no token is repeated.

    Examples:
        >>> round(vc.measures.richness.vocd(vc.read_text("to be or not to be"), 4, 6), 3)
        4.953
    """
    from scipy.optimize import minimize_scalar

    require_repeated_token(spectrum)
    min_size = require_integer(shortest, Option("shortest"), 2)
    max_size = require_integer(longest, Option("longest"), min_size, MAX_DRAW_COUNT)
    n, ratios = np.arange(min_size, max_size + 1), _compute_expected_ratios(spectrum, max_size)[min_size - 1 :]
    require_defined(ratios[0] < 1 - 1e-9, "too_few_repeated_tokens", t"almost no token is repeated")

    def compute_squared_error(log_d: float) -> float:
        """Return the sum of squared differences between `ratios` and the curve with D = exp(`log_d`)."""
        return float(np.sum((2 / (1 + np.sqrt(1 + 2 * n / math.exp(log_d))) - ratios) ** 2))

    # The best D lies between the extremes of those that fit each n exactly.
    log_ds = np.log(n * ratios**2 / (2 * (1 - ratios)))
    return math.exp(minimize_scalar(compute_squared_error, bounds=(log_ds.min() - 1e-6, log_ds.max() + 1e-6)).x)
