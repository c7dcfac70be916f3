"""The spectra: how many types occur once, twice and so on, or in one document, in two and so on."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from vocabcast._utils import arrays
from vocabcast._utils.arrays import MAX_COUNT, Floats, Ints, Numbers, Seed, require_integer, to_count_array
from vocabcast.core.growth import GrowthCurve, compute_curve_sizes
from vocabcast.core.origin import Origin
from vocabcast.exceptions import InputError

UNLISTED_CLASS_COUNT = 32
"""The unlisted types of an incomplete spectrum are approximated by this many frequency classes."""
BINCOUNT_LIMIT = 1 << 12
"""Counts below this are binned directly. Only the few others are sorted."""


@dataclass(frozen=True, eq=False, repr=False)
class Spectrum:
    """How many types occur once, twice and so on (Baayen 2001). Build one with `from_mapping` or `from_counts`.

    A spectrum is *incomplete* if it stops at some frequency, as printed tables do. Its totals then include the
    unlisted, more frequent types.

    Attributes:
        frequencies: The listed frequencies m, in increasing order.
        class_sizes: `class_sizes[i]` types occur exactly `frequencies[i]` times.
        n_tokens: N, the number of tokens.
        n_types: V, the number of types.
        origin: The name, the files, the `settings` that it was read with, and the `notes`.

    Examples:
        >>> vc.Spectrum.from_counts([1, 1, 2, 5]).to_mapping()
        {1: 2, 2: 1, 5: 1}
    """

    frequencies: Ints
    class_sizes: Ints
    n_tokens: int
    n_types: int
    origin: Origin = field(default_factory=Origin)

    has_tokens: ClassVar[Literal[False]] = False
    has_positions: ClassVar[Literal[False]] = False
    has_spectrum: ClassVar[Literal[True]] = True

    @classmethod
    def from_mapping(
        cls, classes: Mapping[int, int], *, n_tokens: int | None = None, n_types: int | None = None
    ) -> Spectrum:
        """Build a spectrum from a table of frequency classes.

        Args:
            classes: `{frequency: number of types}`.
            n_tokens: N, if the table is incomplete.
            n_types: V, if the table is incomplete.

        Returns:
            The spectrum, without empty classes.

        Raises:
            InputError: If an entry is not a count, only one total is given, or the totals contradict the table.
        """
        if not hasattr(classes, "items"):
            raise InputError("spectrum_not_mapping", t"Expected a mapping {{frequency: types}}, like {{1: 9, 2: 4}}.")
        pairs = list(classes.items())
        frequencies = to_count_array([frequency for frequency, _ in pairs], "Frequencies")
        sizes = to_count_array([size for _, size in pairs], "Class sizes")
        if sizes[frequencies == 0].any():
            raise InputError("zero_frequency", t"A spectrum cannot list types of frequency 0, which are unobserved.")
        order = np.argsort(frequencies)
        spectrum = _build_spectrum(frequencies[order], sizes[order])
        if n_tokens is None and n_types is None:
            return spectrum
        if n_tokens is None or n_types is None:
            raise InputError("missing_total", t"An incomplete spectrum needs both totals: its tokens and its types.")
        return _replace_totals(spectrum, require_integer(n_tokens, "N"), require_integer(n_types, "V"))

    @classmethod
    def from_counts(cls, counts: Iterable[int]) -> Spectrum:
        """Build a spectrum from the count of each type.

        Args:
            counts: One count for each type, in any order, or a mapping whose values they are. Zeros are ignored.

        Returns:
            A complete spectrum.

        Raises:
            InputError: If `counts` is not a flat sequence of non-negative integers.
        """
        if isinstance(counts, Mapping):
            counts = counts.values()
        # A non-negative int64 array is valid as it is, which saves two conversions.
        if not isinstance(counts, np.ndarray) or counts.dtype != np.int64 or counts.min(initial=0) < 0:
            counts = to_count_array(counts if isinstance(counts, np.ndarray) else list(counts), "Counts")
        if counts.ndim != 1:
            raise InputError("counts_not_flat", t"Counts must be one flat list, with one count per type.")
        return _build_spectrum(*_count_classes(counts))

    @property
    def spectrum(self) -> Spectrum:
        """This spectrum, so that the attribute is the same as that of the other data types."""
        return self

    @property
    def n_hapaxes(self) -> int:
        """V1, the number of types that occur once."""
        return int(self.class_sizes[0]) if self.frequencies.size and self.frequencies[0] == 1 else 0

    @property
    def max_frequency(self) -> int:
        """The highest listed frequency, or 0 if none is listed."""
        return int(self.frequencies[-1]) if self.frequencies.size else 0

    @cached_property
    def n_unlisted(self) -> int:
        """The number of types that are more frequent than any listed class."""
        return self.n_types - int(self.class_sizes.sum())

    @property
    def is_complete(self) -> bool:
        """Whether every type is in a listed class."""
        return self.n_unlisted == 0

    @arrays.annotate_broadcasting_counts
    def class_size(self, m: ArrayLike) -> object:
        """Look up V_m.

        Args:
            m: A frequency, or an array of them.

        Returns:
            The number of types listed with frequency `m`, or 0 if there are none.
        """
        if not self.frequencies.size:
            return np.zeros_like(m, np.int64)[()]
        index = np.minimum(self.frequencies.searchsorted(m), len(self.frequencies) - 1)
        return self.class_sizes[index] * (self.frequencies[index] == m)

    def to_mapping(self) -> dict[int, int]:
        """Convert the listed classes to a dictionary.

        Returns:
            `{m: V_m}`, in increasing order of m.
        """
        return dict(zip(self.frequencies.tolist(), self.class_sizes.tolist(), strict=True))

    def to_counts(self) -> Ints:
        """Expand the classes to one count for each type.

        Returns:
            The counts, in decreasing order.

        Raises:
            InputError: If the spectrum is incomplete.
        """
        if not self.is_complete:
            message = t"A list of counts needs a complete spectrum, but this one stops at m={self.max_frequency}."
            raise InputError("incomplete_spectrum", message)
        return np.repeat(self.frequencies, self.class_sizes)[::-1]

    def subsample(self, n_tokens: int, *, rng: Seed = 0) -> Spectrum:
        """Draw tokens at random, without replacement.

        Args:
            n_tokens: The number of tokens to draw.
            rng: A seed or a NumPy generator.

        Returns:
            The spectrum of the drawn tokens.

        Raises:
            InputError: If `n_tokens` exceeds N, N is a billion or more, or the spectrum is incomplete.
        """
        return replace(Spectrum.from_counts(subsample_counts(self.to_counts(), n_tokens, rng)), origin=self.origin)

    @arrays.annotate_broadcasting
    def interpolate_types(self, n: ArrayLike) -> Numbers:
        """Compute the expected number of types in a random subsample, by binomial interpolation.

        Args:
            n: The subsample's number of tokens, or an array of them.

        Returns:
            V - Σ V_m (1 - n/N)^m.

        Raises:
            InputError: If `n` is negative or exceeds N.
        """
        frequencies, sizes = self.all_classes
        with np.errstate(divide="ignore"):
            return -np.expm1(frequencies * np.log1p(-self._compute_share(n))[..., None]) @ sizes

    @arrays.annotate_broadcasting_m_and_n
    def interpolate_spectrum(self, m: ArrayLike, n: ArrayLike) -> Numbers:
        """Compute the expected V_m in a random subsample, by binomial interpolation.

        Args:
            m: A frequency, or an array of them.
            n: The subsample's number of tokens, or an array that broadcasts with `m`.

        Returns:
            Σ V_k C(k, m) x^m (1 - x)^(k - m), where x = n/N.

        Raises:
            InputError: If `m` is not a non-negative integer, or `n` is negative or exceeds N.
        """
        frequencies, shares = np.broadcast_arrays(to_count_array(m, "Frequencies"), self._compute_share(n))
        expected = np.empty(frequencies.shape)
        for frequency in set(frequencies.ravel().tolist()):
            expected[frequencies == frequency] = self._interpolate_class(frequency, shares[frequencies == frequency])
        return expected[()]

    @overload
    def interpolate_variances(self, n: arrays.Scalar) -> tuple[float, float]: ...
    @overload
    def interpolate_variances(self, n: arrays.NonScalar) -> tuple[Floats, Floats]: ...
    def interpolate_variances(self, n: ArrayLike) -> tuple[Numbers, Numbers]:
        """Approximate the variances of V and V1 among random subsamples of a fixed size.

        Args:
            n: The subsample's number of tokens, or an array of them.

        Returns:
            The variance of V, and that of V1.

        Raises:
            InputError: If `n` is negative or exceeds N.
        """
        m, sizes = self.all_classes
        share = self._compute_share(n)[..., None]
        p_absent, p_hapax = (1 - share) ** m, m * share * (1 - share) ** (m - 1)
        size_variance = np.maximum(self.n_tokens * share * (1 - share), 1e-300)[..., 0]

        def compute_variance(probability: Floats, covariance_with_size: Floats) -> Numbers:
            """Return the variance of the number of types that have an event of `probability`, given the size."""
            # Types are independent under Bernoulli sampling of tokens. The part that the size explains is subtracted.
            explained = (covariance_with_size @ sizes) ** 2 / size_variance
            return np.maximum(probability * (1 - probability) @ sizes - explained, 0)

        return compute_variance(p_absent, m * share * p_absent), compute_variance(p_hapax, p_hapax * (1 - m * share))

    def interpolated_curve(self, step: int | None = None, *, include_end: bool = True) -> GrowthCurve:
        """Compute the growth curve that is expected if the tokens are in random order.

        Args:
            step: The number of tokens between points. By default 1,000, unless that gives under 10 or over 2,000.
            include_end: Whether to add a point for the whole sample.

        Returns:
            The expected numbers of types and hapaxes at each point.

        Raises:
            InputError: If `step` is not a positive integer, or the curve would have no points.
        """
        sizes = compute_curve_sizes(self.n_tokens, step, include_end=include_end)
        return GrowthCurve(sizes, self.interpolate_types(sizes), self.interpolate_spectrum(1, sizes), self.origin)

    def _compute_share(self, n: ArrayLike) -> Floats:
        """Return `n / n_tokens`. Raise `InputError` unless it is from 0 to 1."""
        sizes = arrays.to_non_negative_floats(n, "Sample sizes")
        if (sizes > self.n_tokens).any():
            raise InputError("size_exceeds_sample", t"Cannot interpolate past N={self.n_tokens:,}. Use a forecast.")
        return sizes / max(self.n_tokens, 1)

    def _interpolate_class(self, m: int, shares: Floats) -> Floats:
        """Return the expected V_m when each token is retained with each probability in `shares`."""
        frequencies, sizes = (column[self.all_classes[0] >= m] for column in self.all_classes)
        n_dropped = frequencies - m
        log_binomial = np.log(n_dropped[:, None] + np.arange(1, m + 1)).sum(1) - math.lgamma(m + 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            log_retained = m * np.log(shares)[:, None] if m else 0.0
            log_dropped = np.where(n_dropped > 0, n_dropped * np.log1p(-shares)[:, None], 0.0)
        expected: Floats = np.exp(log_binomial + log_retained + log_dropped) @ sizes
        return expected

    @cached_property
    def all_classes(self) -> tuple[Floats, Floats]:
        """The frequencies and sizes of the listed classes, followed by approximate classes for any unlisted types.

        The unlisted types follow Zipf's law, with the exponent that accounts for their tokens. They matter only in
        subsamples so small that a frequent type can be absent.
        """
        frequencies, sizes = self.frequencies.astype(float), self.class_sizes.astype(float)
        if self.is_complete:
            return frequencies, sizes
        min_frequency = self.max_frequency + 1
        edges = np.geomspace(0.5, self.n_unlisted + 0.5, UNLISTED_CLASS_COUNT + 1)
        ranks, widths = np.sqrt(edges[1:] * edges[:-1]) / edges[-1], np.diff(edges)
        exponents = np.linspace(0, 4, 400)
        totals = min_frequency * ranks ** -exponents[:, None] @ widths
        exponent = np.interp(self.n_tokens - frequencies @ sizes, totals, exponents)
        return np.append(frequencies, min_frequency * ranks**-exponent), np.append(sizes, widths)

    @property
    def _comparison_key(self) -> tuple[object, ...]:
        """The totals and the classes. Equality and hashing ignore the origin."""
        return self.n_tokens, self.n_types, tuple(self.to_mapping().items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spectrum) and self._comparison_key == other._comparison_key

    def __hash__(self) -> int:
        return hash(self._comparison_key)

    def __repr__(self) -> str:
        extent = "" if self.is_complete else f", listed to m={self.max_frequency}"
        return f"Spectrum(N={self.n_tokens:,}, V={self.n_types:,}, V1={self.n_hapaxes:,}{extent})"


def subsample_counts(counts: Ints, n_tokens: int, rng: Seed) -> Ints:
    """Return each type's count among `n_tokens` tokens drawn without replacement from `counts`."""
    total = int(counts.sum())
    if total >= 10**9:  # the limit of NumPy's sampler
        raise InputError("too_large_to_subsample", t"Subsampling requires under a billion tokens. Use interpolation.")
    size = require_integer(n_tokens, "The subsample's size", 0, total)
    return np.random.default_rng(rng).multivariate_hypergeometric(counts, size)


def _count_classes(counts: Ints) -> tuple[Ints, Ints]:
    """Return increasing positive frequencies, and how many of `counts` equal each, which may be 0."""
    if counts.max(initial=0) < BINCOUNT_LIMIT:
        sizes = np.bincount(counts)[1:]
        return np.arange(1, len(sizes) + 1), sizes
    capped_counts = np.minimum(counts, BINCOUNT_LIMIT)
    low_sizes = np.bincount(capped_counts)[1:BINCOUNT_LIMIT]
    high_frequencies, high_sizes = np.unique(counts[capped_counts == BINCOUNT_LIMIT], return_counts=True)
    return np.append(np.arange(1, BINCOUNT_LIMIT), high_frequencies), np.append(low_sizes, high_sizes)


def _build_spectrum(frequencies: Ints, sizes: Ints) -> Spectrum:
    """Return the complete spectrum with `sizes[i]` types at each of the increasing `frequencies`."""
    frequencies, sizes = arrays.make_read_only(frequencies[sizes > 0]), arrays.make_read_only(sizes[sizes > 0])
    if frequencies.astype(float) @ sizes > MAX_COUNT:
        raise InputError("too_many_tokens", t"The counts add up to more than the limit of {MAX_COUNT:.0e} tokens.")
    return Spectrum(frequencies, sizes, int(frequencies @ sizes), int(sizes.sum()))


def _replace_totals(listed: Spectrum, n_tokens: int, n_types: int) -> Spectrum:
    """Return `listed` with these totals. Raise `InputError` if more frequent, unlisted types cannot explain them."""
    unlisted_types, unlisted_tokens = n_types - listed.n_types, n_tokens - listed.n_tokens
    min_unlisted_tokens = unlisted_types * (listed.max_frequency + 1)
    if unlisted_types < 0 or unlisted_tokens < min_unlisted_tokens or (unlisted_types == 0 and unlisted_tokens > 0):
        raise InputError(
            "inconsistent_totals",
            t"N={n_tokens:,} and V={n_types:,} do not fit a table that lists {listed.n_tokens:,} tokens of "
            t"{listed.n_types:,} types: each unlisted type must occur over {listed.max_frequency} times.",
        )
    return replace(listed, n_tokens=n_tokens, n_types=n_types)


@dataclass(frozen=True, repr=False)
class DocumentSpectrum:
    """Q_m, the number of types that occur in exactly m documents.

    Q_m is to a random sample of documents what V_m is to a random sample of tokens. This class is not a `Spectrum`,
    so that no function mistakes it for a spectrum of tokens.

    Attributes:
        n_documents: The number of documents.
        as_if_tokens: The same numbers as a `Spectrum`.

    Examples:
        >>> vc.read_text(["to be", "or not to be"]).document_spectrum.to_mapping()
        {1: 2, 2: 2}
    """

    n_documents: int
    as_if_tokens: Spectrum

    @property
    def n_types(self) -> int:
        """V, the number of types."""
        return self.as_if_tokens.n_types

    @property
    def n_unique(self) -> int:
        """Q1, the number of types that occur in only one document."""
        return self.as_if_tokens.n_hapaxes

    def to_mapping(self) -> dict[int, int]:
        """Convert the spectrum to a dictionary.

        Returns:
            `{m: Q_m}` for each m with Q_m > 0, in increasing order.
        """
        return self.as_if_tokens.to_mapping()

    def __repr__(self) -> str:
        return f"DocumentSpectrum(documents={self.n_documents:,}, V={self.n_types:,}, Q1={self.n_unique:,})"
