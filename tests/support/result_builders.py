"""One instance of every result class, for the tests of what all results have in common."""

from dataclasses import replace
from functools import cache

import vocabcast as vc
from support.samples import make_zipf_sample


def _add_years(sample):
    """Return `sample` with each document's index as its `year` metadata."""
    return replace(sample, metadata=tuple({"year": year} for year in range(sample.n_documents)))


_BUILDERS = {
    "forecast": vc.forecast,
    "fit": lambda text: vc.fit("gigp", text),
    "backtest": lambda text: vc.backtest(text, "default"),
    "describe": vc.describe,
    "compare": lambda text: vc.compare({"<b>": text, "_$x^$": text.shuffle_tokens().in_blocks(9)}, permutations=39),
    "plan": lambda text: vc.plan(text, coverage=0.95),
    "zipf_indices": vc.zipf_indices,
    "burstiness": vc.burstiness,
    "non_randomness": vc.non_randomness,
    "available_vocabulary": vc.available_vocabulary,
    "fit_several": lambda text: vc.fit_several(["zm", "heaps", "gigp+echo"], text),
    "bootstrap": lambda text: vc.bootstrap(vc.fit("zm", text), 20),
    "forecast_spectrum": lambda text: vc.forecast(text).spectrum(),
    "estimate": vc.estimate,
    "trend": lambda text: vc.trend(_add_years(text), time="year", period=5, permutations=39),
    "vocabulary_index": lambda _: vc.vocabulary_index([10, 20, 40], [5, 9, 11], ["<b>", "$x^$", "_"]),
}
RESULT_NAMES = list(_BUILDERS)


@cache
def build_result(name):
    """Return the result called `name` in `RESULT_NAMES`, computed once in each process.

    Its tokens and group names contain an HTML tag and invalid Matplotlib mathtext, which output must escape.
    """
    sample = vc.Sample.from_tokens(f"<b>$x^${word}" for word in make_zipf_sample()).in_blocks(10)
    return _BUILDERS[name](sample)
