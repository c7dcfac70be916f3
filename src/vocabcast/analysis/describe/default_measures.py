"""The measures that `describe` and `report` show unless the user names others."""

from collections.abc import Sequence

import numpy as np

from vocabcast.core.data import Data
from vocabcast.measures.inputs import is_assemblage

DEFAULT_MEASURES = ("V", "P", "yule_k", "mtld", "mattr", "beta", "clustering")
ABUNDANCE_MEASURES = ("V", "hill_1", "hill_2", "chao1")
INCIDENCE_MEASURES = ("V", "chao2", "jackknife1")


def choose_species_measures(texts: Sequence[Data]) -> tuple[str, ...]:
    """Return the default measures if all `texts` are matrices or counts of species, and otherwise none.

    Chao2 needs two sites in each text. If no cell exceeds 1, the data are presences, which have no abundances.
    """
    if not all(map(is_assemblage, texts)):
        return ()
    tallies = [data.tally for data in texts if data.has_positions]
    has_several_sites = len(tallies) == len(texts) and all(tally.document_spectrum.n_documents > 1 for tally in tallies)
    if len(tallies) == len(texts) and all(np.array_equal(tally.counts, tally.documents) for tally in tallies):
        return INCIDENCE_MEASURES if has_several_sites else ("V",)
    return (*ABUNDANCE_MEASURES, "chao2") if has_several_sites else ABUNDANCE_MEASURES
