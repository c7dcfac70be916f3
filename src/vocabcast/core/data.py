"""The immutable data types, from the one that holds most about a text (`Sample`) to those that hold least.

Three flags identify a type, also to a type checker: `has_tokens`, every token in order; `has_positions`, where each
type first and last occurs; and `has_spectrum`, how many types have each frequency.
"""

from vocabcast.core.frequencies import FrequencyList
from vocabcast.core.growth import GrowthCurve
from vocabcast.core.origin import Origin
from vocabcast.core.sample import Sample
from vocabcast.core.spectrum import Spectrum
from vocabcast.core.tally import Tally

Data = Sample | Tally | FrequencyList | Spectrum | GrowthCurve  # not a `type` statement, which `isinstance` rejects

__all__ = ["Data", "FrequencyList", "GrowthCurve", "Origin", "Sample", "Spectrum", "Tally"]
