"""The detailed sections of a report: the measures, Zipf's law, the named models, and the order of the words."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import batched

from vocabcast._utils.arrays import Floats
from vocabcast.analysis.describe.default_measures import choose_species_measures
from vocabcast.analysis.describe.measurement import describe
from vocabcast.analysis.diagnostics.randomness import non_randomness
from vocabcast.analysis.diagnostics.zipf import zipf_indices
from vocabcast.analysis.report.page import ReportRequest, Section, render_image
from vocabcast.core.data import Data
from vocabcast.forecasting.forecast_notes import MIN_TESTED_TOKEN_COUNT
from vocabcast.forecasting.result import Forecast
from vocabcast.measures.inputs import is_assemblage
from vocabcast.notes import join_messages
from vocabcast.plots.diagnostics import plot_relative_frequencies
from vocabcast.results import Row
from vocabcast.stats.measure_registry import MEASURES

MEASURE_MEANINGS = {
    "V": "types",
    "V1": "hapaxes",
    "ttr": "types for each token",
    "P": "Baayen's productivity: hapaxes for each token",
    "entropy": "bits of surprise in each token",
    "mtld": "tokens until the type-token ratio falls to 0.72",
    "mattr": "mean type-token ratio of 100 tokens",
    "hdd": "type-token ratio of 42 random tokens",
    "yule_k": "Yule's K: higher for more repetition",
    "clustering": "how bunched rare words are: 1 if random",
}
SPECIES_MEASURE_MEANINGS = {
    "V": "species observed",
    "hill_1": "effective number of common species (Shannon)",
    "hill_2": "effective number of dominant species (Simpson)",
    "chao1": "lower bound on all species, from abundances",
    "chao2": "lower bound on all species, from sites",
    "jackknife1": "estimate of all species, from sites",
}
LIMIT_MEANINGS = {"_lower": "its lower limit", "_upper": "its upper limit"}
BACKTEST_SHARES = (0.5, 0.25, 0.1)
MAX_TEXTS_PER_TABLE = 3
MEASURES_EXPLANATION = (
    "The usual measures of richness. Those marked † change with a text's length, so they compare only at one size."
)
SPECIES_MEASURES_EXPLANATION = (
    "The usual measures of diversity. Those marked † change with a sample's size, so they compare only at one size."
)
ZIPF_EXPLANATION = (
    "In most texts a word's frequency falls in proportion to its rank, which is a straight line here with alpha near 1."
)
MODELS_EXPLANATION = (
    "What the published models expect, each fitted to the text. They assume a random order, and so often disagree."
)
BACKTEST_EXPLANATION = (
    "A check on the text itself: each forecaster saw only a part of it, and had to predict the types of the whole."
)
ORDER_EXPLANATION = (
    "If words come in bursts, new types arrive later than in a shuffled text. The band shows the shuffles."
)


def build_detail_sections(request: ReportRequest) -> Iterator[Section]:
    """Yield the sections on the measures, Zipf's law and the named models, and on order if the tokens are known."""
    species_meanings = {
        name: SPECIES_MEASURE_MEANINGS[name] for name in choose_species_measures([*request.texts.values()])
    }
    explanation = SPECIES_MEASURES_EXPLANATION if species_meanings else MEASURES_EXPLANATION
    yield Section("Measures", explanation).add_content(
        partial(_add_measures, request, species_meanings or MEASURE_MEANINGS)
    )
    yield Section("Zipf's law", ZIPF_EXPLANATION).add_content(partial(_add_zipf_indices, request))
    for name, forecast in zip(request.texts, request.forecasts, strict=True):
        title = f"The models of {name}" if len(request.texts) > 1 else "The models"
        yield Section(title, MODELS_EXPLANATION).add_content(partial(_add_fits, request, forecast))
    if any(data.has_tokens for data in request.texts.values()):
        yield Section("How well each predicts", BACKTEST_EXPLANATION).add_content(partial(_add_backtest, request))
    if any(map(_has_token_order, request.texts.values())):
        yield Section("Is the order random?", ORDER_EXPLANATION).add_content(partial(_add_randomness_tests, request))


def _has_token_order(data: Data) -> bool:
    """Return whether `data` has tokens whose order was observed. Those of a matrix are shuffled within each site."""
    return data.has_tokens and not is_assemblage(data)


def _add_measures(request: ReportRequest, meanings: Mapping[str, str], section: Section) -> Section:
    """Return `section` with tables of the measures in `meanings` and their limits, with a column for each text."""
    result = describe(request.texts, list(meanings), rng=request.rng)
    labels = {}
    for name, meaning in meanings.items():
        labels[name] = {"measure": f"{name}†" if MEASURES[name].depends_on_length else name, "what it is": meaning}
        for suffix, limit_meaning in LIMIT_MEANINGS.items():
            if name + suffix in result.records[0]:
                labels[name + suffix] = {"measure": name + suffix, "what it is": limit_meaning}
    tables = [
        [
            label
            # The space keeps a text that is named "measure" apart from the first column.
            | {f"{row['text']} " if len(result.table) > 1 else "value": row[name] for row in rows}
            for name, label in labels.items()
            if not all(row[name] is None or math.isnan(row[name]) for row in rows)
        ]
        for rows in batched(result.table, MAX_TEXTS_PER_TABLE, strict=False)
    ]
    notes = [*result.group_reasons(), *result.note_records]
    parts = [*tables, result.format_footnotes()]
    return section._replace(parts=parts, notes=notes, procedure=result.describe_procedure())


def _add_zipf_indices(request: ReportRequest, section: Section) -> Section:
    """Return `section` with the rank-frequency plot and the Zipf exponents of each text."""
    results = list(map(zipf_indices, request.texts.values()))
    table: list[Row] = [
        ({"text": result.name} if len(results) > 1 else {})
        | {f"{fit.exponent}, {fit.over} {fit.first}-{fit.last}": fit.regression for fit in result.exponents[:-1]}
        for result in results
    ]
    spectra = [(result.name, result.data.spectrum) for result in results]
    image = render_image(results[0].plot if len(results) == 1 else partial(plot_relative_frequencies, spectra))
    return section._replace(parts=[[image], table], procedure=results[0].describe_procedure())


def _add_fits(request: ReportRequest, forecast: Forecast[Floats], section: Section) -> Section:
    """Return `section` with the named models, fitted to the text of `forecast` and extrapolated as far as it is."""
    if forecast.data.n_tokens < MIN_TESTED_TOKEN_COUNT:
        return section._replace(parts=[f"Under {MIN_TESTED_TOKEN_COUNT} tokens are too few to tell the models apart."])
    from vocabcast.models.fitting.fit import fit_several  # loads SciPy

    result = fit_several(request.models, forecast.data, to=int(forecast.tokens.max()))
    images = [render_image(result.plot)]
    if forecast.data.has_spectrum:
        images.append(render_image(partial(result.plot, kind="spectrum")))
    model_list = join_messages((fit.model.describe_model() for fit in result.fits), ", ")
    procedure = [t"The models shown beside it were {model_list}."]
    return section._replace(parts=[images, result.build_summary_rows()], notes=result.note_records, procedure=procedure)


def _add_backtest(request: ReportRequest, section: Section) -> Section:
    """Return `section` with each forecaster's error in a backtest on the texts whose tokens are known."""
    texts = {name: data for name, data in request.texts.items() if data.has_tokens}
    min_token_count = min(data.n_tokens for data in texts.values())
    if not (shares := [share for share in BACKTEST_SHARES if share * min_token_count >= MIN_TESTED_TOKEN_COUNT]):
        required_count = MIN_TESTED_TOKEN_COUNT / max(BACKTEST_SHARES)
        return section._replace(parts=[f"This needs {required_count:,.0f} tokens in each text."])
    from vocabcast.analysis.backtest.forecasters import backtest

    models = ["default", *request.models]
    result = backtest(
        texts, models, shares=shares, level=request.level, sampling=request.sampling, rng=request.rng, jobs=1
    )
    error_rows: dict[str, Row] = {}
    for row in (row for row in result.rows() if row["quantity"] == "types"):
        error = "failed" if math.isnan(row["bias"]) else f"{row['bias']:+.1%}"
        error_rows.setdefault(row["model"], {"forecaster": row["model"]})[f"error from {row['share']:.0%}"] = error
    footnote = "Each error is the mean over the texts." if len(texts) > 1 else ""
    parts = [[render_image(result.plot)], list(error_rows.values()), footnote]
    return section._replace(parts=parts, notes=result.note_records, procedure=result.describe_procedure())


def _add_randomness_tests(request: ReportRequest, section: Section) -> Section:
    """Return `section` with a test of random order for each text whose order is known."""
    results = [non_randomness(data, rng=request.rng) for data in request.texts.values() if _has_token_order(data)]
    images = [render_image(result.plot) for result in results]
    parts = [part for result in results for part in result.build_sections()]
    return section._replace(parts=[images, *parts], procedure=results[0].describe_procedure())
