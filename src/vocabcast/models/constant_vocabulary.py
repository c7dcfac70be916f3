"""Tunnicliffe & Hunter's (2021) models: Bernoulli trials from a fixed, finite, Zipfian vocabulary."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, exprel

from vocabcast._utils.arrays import Floats, Numbers, Seed, annotate_broadcasting, require_integer
from vocabcast.core.data import GrowthCurve, Sample
from vocabcast.models.base import Coordinate, CurveModel, compute_loglog_slope, declare_parameter
from vocabcast.models.quadrature import build_gauss_legendre_rule
from vocabcast.notes import Citation

EXACT_RANK_COUNT = 100
"""The ranks that are summed one by one. The sum over higher ranks is approximated by an integral."""

ALPHA = Coordinate(1e-3, 20, "all words are about equally likely", "probabilities fall faster than a power law", float)
# The coordinate is (N / vocabulary)^(1/4), so that the search can approach an infinite vocabulary.
VOCABULARY = Coordinate(0.02, 1e4, "the curve shows no limit to the vocabulary", "the vocabulary is tiny")


@dataclass(frozen=True, kw_only=True)
class _RankedVocabulary(CurveModel):
    """A finite vocabulary in which the word of rank r has a probability proportional to (r + shift)^-alpha."""

    alpha: float = declare_parameter(0, 100)
    vocabulary: float = declare_parameter(1, math.inf, "[)")

    population_parameter = "vocabulary"
    size_parameter_names = ("vocabulary",)
    has_independent_types = True

    @property
    def shift(self) -> float:
        """Mandelbrot's shift of the ranks: the parameter `m` in CVZMB, and 0 in CVZB."""
        return self.parameters.get("m", 0.0)

    @property
    def population_size(self) -> float:
        """The parameter `vocabulary`."""
        return self.vocabulary

    @annotate_broadcasting
    def compute_rank_probability(self, rank: ArrayLike) -> Numbers:
        """Return the probability of the word at each `rank`, where rank 1 is the most probable."""
        relative: Numbers = ((np.asarray(rank) + self.shift) / (1 + self.shift)) ** -self.alpha
        return float(self._rank_table[0][0]) * relative

    def simulate_tokens(self, n: int, *, rng: Seed = 0) -> Sample:
        """Draw a random sample of `n` tokens from the vocabulary.

        Args:
            n: The sample size, up to 10^9.
            rng: A seed or a NumPy generator.

        Returns:
            A sample whose types are ranks.

        Raises:
            InputError: If `n` is out of range.

        Examples:
            >>> vc.models.CVZB(alpha=1.1, vocabulary=20_000).simulate_tokens(100).n_tokens
            100
        """
        max_rank = math.ceil(self.vocabulary)
        edges = np.unique(np.append(np.round(np.geomspace(1, max_rank + 1, 20_000)), max_rank + 1))
        masses = self.compute_rank_probability(np.sqrt(edges[:-1] * (edges[1:] - 1))) * np.diff(edges)
        draws = np.random.default_rng(rng).random(require_integer(n, "The sample size", 1, 10**9)) * masses.sum()
        return Sample.from_tokens(np.interp(draws, np.append(0, np.cumsum(masses)), edges).astype(np.int64).tolist())

    @cached_property
    def _rank_table(self) -> tuple[Floats, Floats]:
        """Probabilities, and the number of ranks that each represents: the nodes and weights of a sum over ranks."""
        n_ranks, shift = math.floor(self.vocabulary), self.shift
        ranks = np.arange(1.0, min(n_ranks, EXACT_RANK_COUNT) + 1) + shift
        widths = np.ones(len(ranks))
        if n_ranks > EXACT_RANK_COUNT:
            # Further ranks change so little from one to the next that their sum is an integral in log rank.
            low, high = math.log(EXACT_RANK_COUNT + 0.5 + shift), math.log(n_ranks + 0.5 + shift)
            edges = np.linspace(low, high, 2 + int((high - low) * max(self.alpha, 1) / 2.5))
            nodes, weights = (column.ravel() for column in build_gauss_legendre_rule(edges[:-1], edges[1:], 8))
            ranks, widths = np.append(ranks, np.exp(nodes)), np.append(widths, weights * np.exp(nodes))
        relative = (np.append(ranks, self.vocabulary + shift) / (1 + shift)) ** -self.alpha
        # The normalising constant's term for the fractional rank, in a form that is regular at alpha = 1.
        log_ratio = math.log1p((self.vocabulary - n_ranks) / (n_ranks + shift))
        scale = (n_ranks + shift) * ((n_ranks + shift) / (1 + shift)) ** -self.alpha
        total = relative[:-1] @ widths + scale * log_ratio * exprel((1 - self.alpha) * log_ratio)
        return np.clip(relative / total, 1e-300, 1 - 1e-15), np.append(widths, self.vocabulary - n_ranks)

    def _compute_types(self, n: Floats) -> Floats:
        """Return E[V] at the sample sizes `n`: the sum over ranks of the probability of occurring at least once."""
        probabilities, widths = self._rank_table
        return -(np.expm1(n[..., None] * np.log1p(-probabilities)) @ widths)

    def _compute_spectrum(self, m: Floats, n: Floats) -> Floats:
        """Return E[V_m] at the sample sizes `n`: the sum over ranks of the binomial probability of `m` occurrences."""
        probabilities, widths = self._rank_table
        n_other = np.maximum(n - m, 0)
        log_choose = -np.log(n_other + m + 1) - betaln(n_other + 1, m + 1)
        log_probability = m[..., None] * np.log(probabilities) + n_other[..., None] * np.log1p(-probabilities)
        return np.where(n >= m, np.exp(log_choose[..., None] + log_probability) @ widths, 0.0)


def _compute_start(curve: GrowthCurve, vocabulary_factor: float) -> tuple[float, float]:
    """Return starting coordinates for alpha, and for a vocabulary of `vocabulary_factor` times the types of `curve`."""
    alpha = 0.5 / compute_loglog_slope(curve) ** 0.5 + 0.4
    return alpha, (curve.n_tokens / (vocabulary_factor * curve.n_types)) ** 0.25


@dataclass(frozen=True, kw_only=True)
class CVZB(_RankedVocabulary):
    """Constant Vocabulary Zipf-Bernoulli (Tunnicliffe & Hunter 2021, equation 7).

    V = Σ [1 - (1 - p_r)^N] over the ranks r, with p_r in proportion to r^-alpha.

    Attributes:
        alpha: How steeply probability falls with rank.
        vocabulary: The number of ranks. It need not be a whole number.

    Examples:
        >>> round(vc.models.CVZB(alpha=1.1, vocabulary=20_000).expected_types(10_000))
        2486
    """

    name = "cvzb"
    citations = (Citation("Tunnicliffe & Hunter", 2021),)
    title = "Constant Vocabulary Zipf-Bernoulli"
    paper_start: ClassVar = {"alpha": 1.5, "vocabulary": 10_000.0}
    coordinates: ClassVar = {"alpha": ALPHA, "vocabulary": VOCABULARY}

    @staticmethod
    def compute_parameters(n: float, alpha: Numbers, root_ratio: Numbers) -> tuple[Numbers, ...]:
        """Return (alpha, vocabulary) for a sample of `n` tokens, where `root_ratio` is (n / vocabulary)^(1/4)."""
        return alpha, np.maximum(n / root_ratio**4, 1)

    @classmethod
    def compute_starts(cls, curve: GrowthCurve) -> list[tuple[float, ...]]:
        """Return one starting point for the search, with twice the vocabulary of `curve`."""
        return [_compute_start(curve, 2)]


@dataclass(frozen=True, kw_only=True)
class CVZMB(_RankedVocabulary):
    """Constant Vocabulary Zipf-Mandelbrot-Bernoulli (Tunnicliffe & Hunter 2021, equation 8).

    V = Σ [1 - (1 - p_r)^N] over the ranks r, with p_r in proportion to (r + m)^-alpha.

    Attributes:
        alpha: How steeply probability falls with rank.
        vocabulary: The number of ranks. It need not be a whole number.
        m: Mandelbrot's shift, which flattens the first ranks.

    Examples:
        >>> round(vc.models.CVZMB(alpha=1.3, vocabulary=20_000, m=10).expected_types(10_000))
        2326
    """

    m: float = declare_parameter(0, math.inf, "[)")

    name = "cvzmb"
    citations = (Citation("Tunnicliffe & Hunter", 2021),)
    title = "Constant Vocabulary Zipf-Mandelbrot-Bernoulli"
    paper_start: ClassVar = {"alpha": 1.5, "vocabulary": 10_000.0, "m": 10.0}
    coordinates: ClassVar = {
        "alpha": ALPHA,
        "vocabulary": VOCABULARY,
        "m": Coordinate(0, 20, "Mandelbrot's shift does not help, so this is cvzb", "all words are equally likely"),
    }

    @staticmethod
    def compute_parameters(n: float, alpha: Numbers, root_ratio: Numbers, log_shift: Numbers) -> tuple[Numbers, ...]:
        """Return (alpha, vocabulary, m), where `root_ratio` is as in CVZB and `log_shift` is ln(1 + m)."""
        return *CVZB.compute_parameters(n, alpha, root_ratio), np.expm1(log_shift)

    @classmethod
    def compute_starts(cls, curve: GrowthCurve) -> list[tuple[float, ...]]:
        """Return one starting point for the search, with three times the vocabulary of `curve`."""
        return [(*_compute_start(curve, 3), 1.0)]
