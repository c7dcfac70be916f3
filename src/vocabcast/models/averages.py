"""Tunnicliffe & Hunter's (2021) unweighted means of models whose biases cancel."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from vocabcast._utils.arrays import Floats
from vocabcast.models.base import Model
from vocabcast.models.constant_vocabulary import CVZMB
from vocabcast.models.good_toulmin import GoodToulmin
from vocabcast.models.heaps import Heaps
from vocabcast.notes import Citation


@dataclass(frozen=True, kw_only=True)
class Average(Model):
    """The mean of `parts`, which holds one fitted model from each of `families`."""

    parts: tuple[Model, ...]

    families: ClassVar[tuple[type[Model], ...]]
    is_increasing = is_concave = False  # every average includes Good-Toulmin, which oscillates

    @property
    def parameters(self) -> dict[str, float]:
        """The parameters of all parts, each prefixed with the name of its part: `heaps exponent`."""
        return {f"{part.name} {name}": value for part in self.parts for name, value in part.parameters.items()}

    @property
    def size_parameter_names(self) -> tuple[str, ...]:
        """The keys of `parameters` that are the population size of a part."""
        return tuple(f"{part.name} {name}" for part in self.parts for name in part.size_parameter_names)

    @property
    def valid_range(self) -> tuple[float, float]:
        """The sample sizes at which every part is valid."""
        lows, highs = zip(*(part.valid_range for part in self.parts), strict=True)
        return max(lows), min(highs)

    def _compute_types(self, n: Floats) -> Floats:
        """Return the mean of the parts' E[V] at the sample sizes `n`."""
        return np.mean([part.expected_types(n) for part in self.parts], axis=0)

    def _compute_spectrum(self, m: Floats, n: Floats) -> Floats:
        """Return the mean of the parts' E[V_m] at the sample sizes `n`."""
        return np.mean([part.expected_spectrum(m, n) for part in self.parts], axis=0)


@dataclass(frozen=True, kw_only=True)
class GTHeaps(Average):
    """The mean of two models whose biases cancel (Tunnicliffe & Hunter 2021).

    V = (Good-Toulmin + Heaps) / 2. It is valid up to twice the sample size.

    Attributes:
        parts: The two fitted models.

    Examples:
        >>> [part.name for part in vc.fit("gt-heaps", "novel.txt").model.parts]
        ['good-toulmin', 'heaps']
    """

    name = "gt-heaps"
    citations = (Citation("Tunnicliffe & Hunter", 2021),)
    title = "Mean of Good-Toulmin and Heaps"
    families = (GoodToulmin, Heaps)


@dataclass(frozen=True, kw_only=True)
class GTHeapsCVZMB(Average):
    """The mean of three models (Tunnicliffe & Hunter 2021).

    V = (Good-Toulmin + Heaps + CVZMB) / 3. It is valid up to twice the sample size.

    Attributes:
        parts: The three fitted models.

    Examples:
        >>> [part.name for part in vc.fit("gt-heaps-cvzmb", "novel.txt").model.parts]
        ['good-toulmin', 'heaps', 'cvzmb']
    """

    name = "gt-heaps-cvzmb"
    citations = (Citation("Tunnicliffe & Hunter", 2021),)
    title = "Mean of Good-Toulmin, Heaps and CVZMB"
    families = (GoodToulmin, Heaps, CVZMB)
