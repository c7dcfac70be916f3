"""The diagnostics that `describe` can add to its table."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from vocabcast._utils.arrays import Seed
from vocabcast.analysis.describe.result import Description
from vocabcast.analysis.diagnostics.burstiness import burstiness
from vocabcast.analysis.diagnostics.randomness import non_randomness
from vocabcast.analysis.diagnostics.zipf import PAPER_RANKS, Range, zipf_indices
from vocabcast.core.data import Data
from vocabcast.exceptions import UndefinedError
from vocabcast.measures.power_laws import BETA_CLASSES
from vocabcast.notes import Note, group_similar_notes
from vocabcast.results import Result

DIAGNOSTICS = ("zipf", "burstiness", "randomness", "pool", "rho")


def run_diagnostics(
    description: Description, names: Iterable[str], ranks: Sequence[Range] | None, classes: Range | None, rng: Seed
) -> tuple[list[tuple[str, Result]], list[Note]]:
    """Run the diagnostics `names` on the texts of `description`.

    Return each result with its diagnostic's name, and notes on the diagnostics that are undefined for a text.
    """
    per_text: dict[str, Callable[[Data], Result]] = {
        "zipf": partial(zipf_indices, ranks=ranks or PAPER_RANKS, classes=classes or BETA_CLASSES),
        "burstiness": partial(burstiness, rng=rng),
        "randomness": partial(non_randomness, rng=rng),
        "pool": partial(_estimate_available_vocabulary, rng=rng),
    }
    results, notes = [], []
    for name in names:
        tasks: list[tuple[str, Callable[[], Result]]] = [("these texts", description.vocabulary_index)]
        if name in per_text:
            tasks = [(data.origin.name, partial(per_text[name], data)) for data in description.texts]
        failures = []
        for text, run_task in tasks:
            try:
                results.append((name, run_task()))
            except UndefinedError as error:
                failures.append((text, Note("undefined_diagnostic", t"No {name} for {text}: {error.note}.")))
        notes += group_similar_notes(failures)
    return results, notes


def _estimate_available_vocabulary(data: Data, rng: Seed) -> Result:
    """Return `available_vocabulary(data)`. Its module is imported only here, because it loads SciPy."""
    from vocabcast.analysis.diagnostics.available_vocabulary import available_vocabulary

    return available_vocabulary(data, rng=rng)
