"""The method of a significance test, as typed data."""

from dataclasses import dataclass
from enum import StrEnum, auto


class MethodKind(StrEnum):
    """The kind of test. `FORECAST` gives intervals but no p-values, and `UNTESTED` gives neither."""

    PERMUTATION = auto()
    TYPES3 = auto()
    WELCH = auto()
    PAIRED_T = auto()
    NORMAL = auto()
    FORECAST = auto()
    UNTESTED = auto()


class Contrast(StrEnum):
    """What a group or a period is tested against."""

    EACH = auto()
    """Each other group."""
    REST = auto()
    """The mean of the other groups."""
    TIME = auto()
    """The same group at other times."""
    GROUP = auto()
    """The other groups in the same period."""


class DesignKind(StrEnum):
    """The parts of the text that a test uses."""

    DOCUMENTS = auto()
    MATCHED_EXCERPTS = auto()
    """The beginnings of the documents, truncated so that the cells' lengths match and suit the common size."""
    POOLED_SITES = auto()
    """Whole sites, of which the smaller are pooled until they match the larger."""
    BLOCKS = auto()
    """Equal blocks of the whole group."""
    WINDOW_BLOCKS = auto()
    """Equal blocks of windows of the common size, for groups with too few documents."""
    TOKENS = auto()

    @property
    def has_blocks(self) -> bool:
        """Whether the text is cut without regard to its documents."""
        return self in (DesignKind.BLOCKS, DesignKind.WINDOW_BLOCKS, DesignKind.TOKENS)


@dataclass(frozen=True)
class DesignSummary:
    """A design that a test used."""

    kind: DesignKind
    is_net_of_lengths: bool = False
    """The effect of the lengths of the documents was regressed out."""
    variant: str = ""
    """In a trend, each variant has a design of its own."""
    size_limit: int | None = None
    """A size that most permutations reach, if few unequal units make that smaller than the smallest cell."""


@dataclass(frozen=True)
class SignificanceMethod:
    """The test that a `Comparison` or a `Trend` made, with its parameters."""

    kind: MethodKind
    contrasts: tuple[Contrast, ...]
    size: int | None
    """The common size. None if each document was scored at its own length."""
    unit: str
    """What `size` counts, as a plural noun."""
    coverage: float | None = None
    """If set, the groups were compared at this coverage and not at `size`."""
    permutations: int | None = None
    designs: tuple[DesignSummary, ...] = ()
    is_confounded_by_length: bool = False
    """Unequal document lengths change the values, and the method does not correct for that."""
    unit_column: str | None = None
    """The metadata column whose values were the independent units. None if the documents were."""
    is_paired: bool = False
    """Some units are in several groups or periods, and were compared with themselves."""
    has_sites: bool = False
    """The documents are the sites of a matrix."""
    min_p: float | None = None
    """The smallest adjusted p-value that a group or period could have had, given the number of units."""

    @property
    def uses_holm(self) -> bool:
        """Whether the p-values are adjusted by Holm's method, and not by their joint permutation distribution."""
        return self.kind in (MethodKind.TYPES3, MethodKind.NORMAL)

    def can_reject(self, level: float) -> bool:
        """Return whether any group or period could have been significant at the confidence level `level`."""
        return not (self.min_p or 0) > 1 - level

    def uses_design(self, kind: DesignKind) -> bool:
        """Return whether any of `designs` is of this `kind`."""
        return any(design.kind is kind for design in self.designs)
