"""The frequency list: each type with its count."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar, Literal

import numpy as np

from vocabcast._utils.arrays import Ints, Seed, make_read_only, to_count_array
from vocabcast.core.origin import Origin
from vocabcast.core.spectrum import Spectrum, subsample_counts
from vocabcast.exceptions import InputError


class TypeCounts:
    """Base class of `FrequencyList` and `Tally`, with the totals that follow from a count for each type."""

    types: Sequence[Hashable]
    counts: Ints
    origin: Origin

    has_tokens: ClassVar[Literal[False]] = False
    has_spectrum: ClassVar[Literal[True]] = True

    @property
    def n_tokens(self) -> int:
        """N, the number of tokens."""
        return self.spectrum.n_tokens

    @property
    def n_types(self) -> int:
        """V, the number of types."""
        return len(self.types)

    @property
    def n_hapaxes(self) -> int:
        """V1, the number of types that occur once."""
        return self.spectrum.n_hapaxes

    @cached_property
    def spectrum(self) -> Spectrum:
        """The frequency spectrum."""
        return replace(Spectrum.from_counts(self.counts), origin=self.origin)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(N={self.n_tokens:,}, V={self.n_types:,}, V1={self.n_hapaxes:,})"


@dataclass(frozen=True, eq=False, repr=False)
class FrequencyList(TypeCounts):
    """Each type with its count, without the order of the tokens. Types with a count of 0 are dropped.

    Attributes:
        types: The distinct tokens.
        counts: `types[i]` occurs `counts[i]` times.
        origin: The name, the files, the `settings` that it was read with, and the `notes`.

    Examples:
        >>> vc.FrequencyList.from_mapping({"or": 1, "to": 2}).most_common()
        [('to', 2), ('or', 1)]
    """

    types: Sequence[Hashable]
    counts: Ints
    origin: Origin = field(default_factory=Origin)

    has_positions: ClassVar[Literal[False]] = False

    def __post_init__(self) -> None:
        """Validate `counts`, and drop the types whose count is 0."""
        counts = to_count_array(self.counts, "Counts")
        if counts.shape != (len(self.types),):
            raise InputError("count_shape_mismatch", t"Expected {len(self.types):,} counts, not shape {counts.shape}.")
        object.__setattr__(self, "types", tuple(compress(self.types, (counts > 0).tolist())))
        object.__setattr__(self, "counts", make_read_only(counts[counts > 0]))

    @classmethod
    def from_mapping(cls, counts: Mapping[Any, int]) -> FrequencyList:
        """Build a frequency list from a mapping.

        Args:
            counts: `{type: count}`, such as a `collections.Counter` or a pandas Series.

        Returns:
            The types whose count is positive, in the mapping's order.

        Raises:
            InputError: If a count is not a non-negative integer.
        """
        pairs = list(counts.items())  # a Series has `items`, but its `values` is not a method
        return cls(tuple(word for word, _ in pairs), np.array([count for _, count in pairs]))

    @property
    def frequencies(self) -> FrequencyList:
        """This list, so that the attribute is the same as that of a `Sample` or a `Tally`."""
        return self

    def most_common(self, k: int | None = None) -> list[tuple[Hashable, int]]:
        """List the most frequent types.

        Args:
            k: The number of types, or None for all.

        Returns:
            `(type, count)` pairs, most frequent first. Ties keep their order.
        """
        order = np.argsort(-self.counts, kind="stable")[:k]
        return list(zip(map(self.types.__getitem__, order.tolist()), self.counts[order].tolist(), strict=True))

    def to_mapping(self) -> dict[Hashable, int]:
        """Convert the list to a dictionary.

        Returns:
            `{type: count}`, most frequent first.
        """
        return dict(self.most_common())

    def subsample(self, n_tokens: int, *, rng: Seed = 0) -> FrequencyList:
        """Draw tokens at random, without replacement.

        Args:
            n_tokens: The number of tokens to draw.
            rng: A seed or a NumPy generator.

        Returns:
            The frequency list of the drawn tokens.

        Raises:
            InputError: If `n_tokens` exceeds the list's tokens, or the list has a billion tokens or more.
        """
        return replace(self, counts=subsample_counts(self.counts, n_tokens, rng))
