"""The input and the output of the three ways to compare groups: by counts, by scores and by independent estimates."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from vocabcast._utils.arrays import Floats
from vocabcast.analysis.compare.result import Difference, Group
from vocabcast.core.data import Data
from vocabcast.forecasting.options import ForecastOptions
from vocabcast.notes import Note
from vocabcast.stats.contrasts import MAX_PAIRWISE_COUNT, REST_NAME, FamilyResult, run_linear_tests, run_rest_tests
from vocabcast.stats.engine import CellEstimates
from vocabcast.stats.excerpts import Excerpts
from vocabcast.stats.significance import Contrast, SignificanceMethod


class ComparisonRequest(NamedTuple):
    """The groups to compare, and the validated arguments of `compare`."""

    names: Sequence[str]
    groups: Sequence[Data]
    measure: str
    against: str | None
    options: ForecastOptions
    coverage: float | str | None
    size_unit: str
    """What the common size counts, as a plural noun."""
    uses_offsets: bool
    """Whether that is the `running` words of the groups, and not their tokens."""
    unit: str | None
    by: Sequence[str]
    sources: Sequence[int]
    """For each group, a number that it shares with the other variants in the same documents."""
    rng: np.random.Generator

    @property
    def contrast(self) -> Contrast:
        """What each group is tested against. Two groups are always one pair."""
        if self.against is None:
            return Contrast.EACH if len(self.groups) <= MAX_PAIRWISE_COUNT else Contrast.REST
        return Contrast.EACH if len(self.groups) == 2 else Contrast(self.against)

    def select_groups(self, indices: Sequence[int]) -> ComparisonRequest:
        """Return the request for only the groups at `indices`."""
        names, groups = [self.names[index] for index in indices], [self.groups[index] for index in indices]
        return self._replace(names=names, groups=groups, sources=[self.sources[index] for index in indices])

    def list_pairs(self) -> Iterator[tuple[int, int | None]]:
        """Yield the indices of the two groups of each comparison. The second is None for the mean of the others."""
        if self.contrast is Contrast.EACH:
            yield from combinations(range(len(self.groups)), 2)
        else:
            yield from ((index, None) for index in range(len(self.groups)))

    def get_pair_names(self, first: int, second: int | None) -> tuple[str, str]:
        """Return the names of the two sides of a comparison."""
        return self.names[first], REST_NAME if second is None else self.names[second]

    def run_tests(self, estimates: CellEstimates) -> FamilyResult:
        """Return the test of each of `list_pairs`."""
        if self.contrast is Contrast.REST:
            return run_rest_tests(estimates, self.options.level)
        identity = np.eye(len(self.groups))
        weights = np.array([identity[first] - identity[second] for first, second in self.list_pairs()])
        return run_linear_tests(estimates, weights, self.options.level)


class Findings(NamedTuple):
    """The fields of a `Comparison` that depend on how the groups were compared."""

    groups: tuple[Group, ...]
    differences: tuple[Difference, ...]
    test_method: SignificanceMethod
    data: tuple[Data, ...]
    note_records: tuple[Note, ...] = ()
    segments: Excerpts | None = None
    scores: tuple[Floats, ...] = ()
    score_notes: tuple[Note, ...] = ()
