"""The growth curve: V and V1 at increasing numbers of tokens."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal, NoReturn

import numpy as np

from vocabcast._utils import arrays
from vocabcast._utils.arrays import Floats, Ints
from vocabcast.core.origin import Origin
from vocabcast.exceptions import InputError
from vocabcast.notes import Option

DEFAULT_STEP = 1000
"""The number of tokens between the points of a curve in Tunnicliffe & Hunter (2021)."""
MIN_POINT_COUNT = 10
MAX_POINT_COUNT = 2000


def choose_default_step(n_tokens: int) -> int:
    """Return the step of a growth curve of `n_tokens`: 1,000, unless that gives under 10 or over 2,000 points."""
    if n_tokens < MIN_POINT_COUNT * DEFAULT_STEP:
        return max(1, n_tokens // (2 * MIN_POINT_COUNT))
    step = DEFAULT_STEP
    while n_tokens > MAX_POINT_COUNT * step:
        step *= 10
    return step


def compute_curve_sizes(n_tokens: int, step: int | None, *, include_end: bool) -> Ints:
    """Return every multiple of `step` up to `n_tokens`, followed by `n_tokens` itself if `include_end`."""
    step = choose_default_step(n_tokens) if step is None else arrays.require_integer(step, Option("step"), 1)
    sizes = np.arange(step, n_tokens + 1, step)
    return np.append(sizes, n_tokens) if include_end and n_tokens % step else sizes


@dataclass(frozen=True, eq=False, repr=False)
class GrowthCurve:
    """The numbers of types and hapaxes in increasingly long prefixes of a text.

    Attributes:
        tokens: The lengths of the prefixes, in increasing order.
        types: The number of types at each length.
        hapaxes: The number of hapaxes at each length, or None if unknown.
        origin: The name, the files, the `settings` that it was read with, and the `notes`.

    Examples:
        >>> vc.read_text("to be or not to be").growth_curve(2).types.tolist()
        [2.0, 4.0, 4.0]
    """

    tokens: Ints
    types: Floats
    hapaxes: Floats | None = None
    origin: Origin = field(default_factory=Origin)

    has_tokens: ClassVar[Literal[False]] = False
    has_positions: ClassVar[Literal[False]] = False
    has_spectrum: ClassVar[Literal[False]] = False

    def __post_init__(self) -> None:
        """Validate the columns, and store them as read-only arrays."""
        tokens = arrays.to_count_array(self.tokens, "The sizes of a growth curve")
        types = arrays.make_read_only(arrays.to_non_negative_floats(self.types, "The numbers of types"))
        object.__setattr__(self, "tokens", tokens)
        object.__setattr__(self, "types", types)
        if tokens.ndim != 1 or tokens.size == 0 or types.shape != tokens.shape:
            raise InputError("invalid_curve_shape", t"A growth curve needs at least one N, and one V for each N.")
        tolerance = 1e-9 * tokens[-1]  # expected values have rounding errors
        if (np.diff(tokens) <= 0).any() or (np.diff(types) < -tolerance).any() or (types > tokens + tolerance).any():
            raise InputError("invalid_curve", t"On a growth curve N must rise, and V can neither fall nor exceed N.")
        if self.hapaxes is not None:
            hapaxes = arrays.make_read_only(arrays.to_non_negative_floats(self.hapaxes, "The numbers of hapaxes"))
            object.__setattr__(self, "hapaxes", hapaxes)
            if hapaxes.shape != types.shape or (hapaxes > types + tolerance).any():
                raise InputError("invalid_curve_hapaxes", t"Each V of a growth curve needs one V1, with V1 <= V.")

    @property
    def n_tokens(self) -> int:
        """N at the last point."""
        return int(self.tokens[-1])

    @property
    def n_types(self) -> int:
        """V at the last point, rounded."""
        return round(float(self.types[-1]))

    @property
    def n_hapaxes(self) -> int | None:
        """V1 at the last point, rounded, or None if unknown."""
        return None if self.hapaxes is None else round(float(self.hapaxes[-1]))

    @property
    def spectrum(self) -> NoReturn:
        """Unavailable: raises `InputError`. It exists so that `vc.read(path).spectrum` passes a type checker."""
        raise InputError("growth_curve_without_counts", t"A growth curve has no frequencies. Use the text or counts.")

    frequencies = spectrum
    """Unavailable, like `spectrum`."""

    def __repr__(self) -> str:
        return f"GrowthCurve({len(self.tokens):,} points, to N={self.n_tokens:,}, V={self.n_types:,})"
