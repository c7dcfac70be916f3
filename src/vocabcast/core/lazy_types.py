"""Sequences of types that are too long to hold as strings, and so build each string on access."""

from collections.abc import Hashable, Sequence

MAX_EAGER_TYPE_COUNT = 500_000


class LazyTypes(Sequence[Hashable]):
    """Base class of lazy sequences of types. One compares and hashes as the tuple of its items."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | LazyTypes) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))


def freeze_types(types: Sequence[Hashable]) -> Sequence[Hashable]:
    """Return `types` as a tuple, unless it is a `LazyTypes` with more than `MAX_EAGER_TYPE_COUNT` items."""
    return types if isinstance(types, LazyTypes) and len(types) > MAX_EAGER_TYPE_COUNT else tuple(types)
