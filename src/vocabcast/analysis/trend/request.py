"""The input and the output of the two tests of `trend`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from numpy.random import Generator

from vocabcast.analysis.trend.cells import PeriodCell, Timeline
from vocabcast.analysis.trend.result import Period, Slope, SlopeDifference
from vocabcast.analysis.trend.series import Series
from vocabcast.notes import Note
from vocabcast.stats.significance import Contrast, SignificanceMethod


class TrendRequest(NamedTuple):
    """The cells that reach the common size, and the validated arguments of `trend`."""

    cells: Sequence[PeriodCell]
    timeline: Timeline
    series: Mapping[str, Series]
    """The series of each variant by name. Without variants there is one, whose name is empty."""
    size: int
    size_unit: str
    """What `size` counts, as a plural noun."""
    has_independent_tokens: bool
    permutations: int
    level: float
    rng: Generator

    @property
    def contrasts(self) -> tuple[Contrast, ...]:
        """What each cell is tested against."""
        return (Contrast.TIME,) if "" in self.timeline.groups else (Contrast.TIME, Contrast.GROUP)


class TrendFindings(NamedTuple):
    """The fields of a `Trend` that depend on the test."""

    periods: tuple[Period, ...]
    test_method: SignificanceMethod
    slopes: tuple[Slope, ...] = ()
    slope_differences: tuple[SlopeDifference, ...] = ()
    notes: tuple[Note, ...] = ()
