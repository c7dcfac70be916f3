"""Estimators of the number of types (or species) in the population from incidence data, and confidence intervals.

T is the number of documents or sites, V the number of types seen, and Q_m the number of types in exactly m documents.
"""

import math
from functools import partial

import numpy as np

from vocabcast._utils.arrays import Floats, require_integer
from vocabcast.core.data import Spectrum, Tally
from vocabcast.core.estimate import Estimate, compute_z_score, require_level
from vocabcast.exceptions import UndefinedError, require_choice
from vocabcast.io.reading.reader import Input, load_data
from vocabcast.measures.inputs import get_spectrum, require_defined
from vocabcast.measures.richness import estimate_chao_unseen
from vocabcast.notes import Option

DIFFERENCE_STEP = 1e-5
"""The step in Q_m of the finite differences that give an estimator's gradient."""


def chao2(data: Input) -> float:
    """Return the Chao2 estimate of the number of types in the population.

    Chao2 = V + (T-1)/T Q1² / (2 Q2), or V + (T-1)/T Q1 (Q1-1) / 2 if Q2 = 0. Source: Chao (1987).

    Args:
        data: Documents or sites, as any input that `read` accepts.

    Returns:
        A lower bound on the number of types, seen and unseen.

    Raises:
        UndefinedError: If `data` has fewer than 2 documents.

    Examples:
        >>> round(vc.measures.species.chao2(vc.read_text(["to be", "or not to be", "that is not"])), 2)
        7.0
    """
    return interval(data, "chao2").estimate


def ice(data: Input, rare: int = 10) -> float:
    """Return the incidence-based coverage estimate (ICE) of the number of types in the population.

    ICE = V_common + (V_rare + Q1 γ²) / C_rare, where C_rare is the coverage of the rare types, and γ² is the squared
    coefficient of variation of their probabilities. Source: Lee & Chao (1994).

    Args:
        data: Documents or sites, as any input that `read` accepts.
        rare: The highest number of documents in which a type counts as rare.

    Returns:
        The estimated number of types, seen and unseen.

    Raises:
        InputError: If `rare` is not an integer of 2 or more.
        UndefinedError: If `data` has fewer than 2 documents, or each rare type is in only one document.

    Examples:
        >>> round(vc.measures.species.ice(vc.read_text(["to be", "or not to be", "that is not"])), 2)
        9.56
    """
    return interval(data, "ice", rare=rare).estimate


def jackknife1(data: Input) -> float:
    """Return the first-order jackknife estimate of the number of types in the population.

    It is V + Q1 (T-1) / T. Source: Burnham & Overton (1978).

    Args:
        data: Documents or sites, as any input that `read` accepts.

    Returns:
        The estimated number of types, seen and unseen.

    Raises:
        UndefinedError: If `data` has fewer than 2 documents.

    Examples:
        >>> round(vc.measures.species.jackknife1(vc.read_text(["to be", "or not to be", "that is not"])), 2)
        8.0
    """
    return interval(data, "jackknife1").estimate


def jackknife2(data: Input) -> float:
    """Return the second-order jackknife estimate of the number of types in the population.

    It is V + Q1 (2T-3) / T - Q2 (T-2)² / (T (T-1)), and at least V. Source: Burnham & Overton (1978).

    Args:
        data: Documents or sites, as any input that `read` accepts.

    Returns:
        The estimated number of types, seen and unseen.

    Raises:
        UndefinedError: If `data` has fewer than 2 documents.

    Examples:
        >>> round(vc.measures.species.jackknife2(vc.read_text(["to be", "or not to be", "that is not"])), 2)
        8.5
    """
    return interval(data, "jackknife2").estimate


def interval(data: Input, estimator: str, level: float = 0.95, rare: int = 10) -> Estimate[float]:
    """Return an estimate of the number of types in the population, with a confidence interval.

    The interval takes the number of unseen types to be lognormal, as in Chao (1987). Chao1 and Chao2 are lower bounds:
    if many types are very rare, the true number lies above the interval.

    Args:
        data: Any input that `read` accepts. Every estimator but `chao1` needs documents or sites.
        estimator: `chao1` (its small-sample variant), `chao2`, `ice`, `jackknife1` or `jackknife2`.
        level: The confidence level.
        rare: The highest number of documents in which ICE counts a type as rare.

    Returns:
        The estimate with its lower and upper limits.

    Raises:
        InputError: If `estimator`, `level` or `rare` is invalid.
        UndefinedError: If the estimator is undefined for `data`.

    Examples:
        >>> [round(value) for value in vc.measures.species.interval(vc.example("butterflies"), "chao1")]
        [714, 679, 770]
    """
    require_choice(Option("estimator"), estimator, ("chao1", "chao2", "ice", "jackknife1", "jackknife2"))
    data, z = load_data(data, {}), compute_z_score(require_level(level))
    spectrum = get_spectrum(data)
    if estimator == "chao1":
        return _compute_chao_interval(spectrum, data.n_tokens, z)
    if not data.has_positions:
        raise UndefinedError("documents_required", t"it needs the documents, not only their total counts")
    documents = data.tally.document_spectrum
    require_defined(documents.n_documents >= 2, "too_few_documents", t"it needs 2 or more documents")
    if estimator == "chao2":
        return _compute_chao_interval(documents.as_if_tokens, documents.n_documents, z)
    class_count = require_integer(rare, Option("rare"), 2) if estimator == "ice" else 2
    return _compute_delta_interval(data.tally, estimator, class_count, z)


def _compute_delta_interval(tally: Tally, estimator: str, class_count: int, z: float) -> Estimate[float]:
    """Return the ICE or jackknife estimate from Q_1 to Q_`class_count`, with an interval by the delta method."""
    documents = tally.document_spectrum
    q = documents.as_if_tokens.class_size(np.arange(1, class_count + 1)).astype(float)
    n_unseen = max(_estimate_unseen(estimator, documents.n_documents, 0, q), 0)
    # Clamping ICE's γ² at 0 does not make the estimate more precise, so the gradient is taken without the clamp.
    estimate_unclamped = partial(_estimate_unseen, estimator, documents.n_documents, -math.inf)
    shifted_estimates = np.array([estimate_unclamped(q + step) for step in DIFFERENCE_STEP * np.eye(class_count)])
    gradient = (shifted_estimates - estimate_unclamped(q)) / DIFFERENCE_STEP + 1
    # The spectrum is taken to be a multinomial sample of all the types.
    n_common = documents.n_types - q.sum()
    variance = gradient**2 @ q + n_common - (gradient @ q + n_common) ** 2 / (documents.n_types + n_unseen)
    # Documents that differ in richness add to the variance, as in Heltshe & Forrester (1983).
    document_indices = np.searchsorted(tally.document_ends, tally.first[tally.documents == 1], "right")
    unique_counts = np.bincount(document_indices, minlength=documents.n_documents)
    variance += (gradient[0] - 1) ** 2 * max(unique_counts.var() * len(unique_counts) - unique_counts.sum(), 0)
    return _compute_lognormal_interval(documents.n_types, n_unseen, variance, z)


def _estimate_unseen(estimator: str, t: int, min_gamma_squared: float, q: Floats) -> float:
    """Return the number of unseen types by a jackknife or ICE, from `t` documents and `q` = (Q_1, Q_2, ...)."""
    if estimator == "jackknife1":
        return float(q[0] * (t - 1) / t)
    if estimator == "jackknife2":
        return float(q[0] * (2 * t - 3) / t - q[1] * (t - 2) ** 2 / (t * (t - 1)))
    # A count is zero if it is below 0.5, because the finite differences shift it by `DIFFERENCE_STEP`.
    if q[0] < 0.5:
        return 0
    m = np.arange(1, len(q) + 1)
    v_rare, n_incidences = q.sum(), m @ q
    require_defined(n_incidences - q[0] >= 0.5, "no_shared_rare_type", t"all the rare types are in one document each")
    c_rare = 1 - q[0] / n_incidences
    gamma_squared = v_rare / c_rare * t / (t - 1) * (m * (m - 1) @ q) / (n_incidences * (n_incidences - 1)) - 1
    return float((v_rare + q[0] * max(gamma_squared, min_gamma_squared)) / c_rare - v_rare)


def _compute_chao_interval(spectrum: Spectrum, n_units: int, z: float) -> Estimate[float]:
    """Return Chao's estimate from the `spectrum` of `n_units` tokens or documents, with its interval.

    The variances are those of Chao (1987), with the small-sample factor k = 1 - 1 / `n_units`.
    """
    v, v1, v2, k = spectrum.n_types, spectrum.n_hapaxes, int(spectrum.class_size(2)), 1 - 1 / n_units
    n_unseen = k * estimate_chao_unseen(v1, v2)
    if not n_unseen:
        m, class_sizes = spectrum.all_classes
        p_missed = np.exp(-m)
        variance = (p_missed - p_missed**2) @ class_sizes - (m * p_missed @ class_sizes) ** 2 / n_units
        seen_share = 1 - float(p_missed @ class_sizes) / v
        margin = z * math.sqrt(max(variance, 0))
        return Estimate(float(v), float(v), float((v + margin) / seen_share))
    if v2:
        variance = v2 * (k / 2 * (v1 / v2) ** 2 + k**2 * (v1 / v2) ** 3 + k**2 / 4 * (v1 / v2) ** 4)
    else:
        variance = n_unseen + k**2 * v1 * (2 * v1 - 1) ** 2 / 4 - k**2 * v1**4 / (4 * (v + n_unseen))
    return _compute_lognormal_interval(v, n_unseen, variance, z)


def _compute_lognormal_interval(n_seen: int, n_unseen: float, variance: float, z: float) -> Estimate[float]:
    """Return `n_seen` + `n_unseen`, with the limits at ±`z` if `n_unseen` is lognormal with this `variance`."""
    if n_unseen <= 0:
        return Estimate(float(n_seen), float(n_seen), n_seen + z * math.sqrt(max(variance, 0)))
    factor = math.exp(z * math.sqrt(math.log1p(max(variance, 0) / n_unseen**2)))
    return Estimate(n_seen + n_unseen, n_seen + n_unseen / factor, n_seen + n_unseen * factor)
