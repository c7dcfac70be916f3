"""`trend`: a measure in sliding periods, for each group and variant."""

from collections.abc import Mapping, Sequence
from typing import Literal, Unpack

import numpy as np

from vocabcast._utils.arrays import Seed, get_seed_setting
from vocabcast.analysis.trend.cells import build_timeline, generate_cells, select_cells
from vocabcast.analysis.trend.mixture_tests import run_types3_tests
from vocabcast.analysis.trend.period_tests import run_period_tests
from vocabcast.analysis.trend.periods import PeriodGrid, list_periods
from vocabcast.analysis.trend.request import TrendRequest
from vocabcast.analysis.trend.result import Trend
from vocabcast.analysis.trend.series import build_series, read_variants
from vocabcast.core.groups import DOCUMENT_COLUMN, get_display_metadata
from vocabcast.core.sizes import Size
from vocabcast.core.units import RUNNING_WORDS, get_unit_labels
from vocabcast.exceptions import InputError, require_choice
from vocabcast.io.reading.reader import Input
from vocabcast.io.reading.variants import Variants
from vocabcast.notes import Option
from vocabcast.stats import p_values
from vocabcast.stats.common_size import split_document_size
from vocabcast.stats.measure_registry import MEASURES, Count
from vocabcast.stats.scorers import MeasureKeywords, reject_pooled_options, split_keywords


def trend(
    texts: Input,
    *,
    time: str,
    period: float,
    step: float | None = None,
    offset: float = 0,
    by: str | Sequence[str] | None = None,
    unit: str | None = None,
    measure: str = "types",
    size: Size | None = None,
    running_words: bool = False,
    variants: Mapping[str, str] | None = None,
    variant_column: str | None = None,
    sampling: Literal["documents", "random"] = "documents",
    test: Literal["others", "types3"] = "others",
    permutations: int = p_values.DEFAULT_PERMUTATION_COUNT,
    level: float = 0.95,
    rng: Seed = 0,
    **keywords: Unpack[MeasureKeywords],
) -> Trend:
    """Compute a measure at a common size in each period, and test its slope and each period.

    Args:
        texts: A corpus whose documents have a time in their metadata, or a concordance.
        time: The metadata column with each document's year, date or age.
        period: The length of a period.
        step: The distance from the start of one period to that of the next. By default, `period`.
        offset: Periods start at this plus a multiple of `step`.
        by: The metadata columns whose groups each get a series of their own.
        unit: The metadata column, such as `author`, whose values are the independent units; or `document`. A unit in
            several periods is compared with itself. By default it is found in the metadata, or asked about.
        measure: `types`, `hapaxes`, `hits`, `documents`, a variant's `share` of the types, or a measure of `describe`.
        size: The common size. By default, that of the smallest period that is not an outlier. Smaller periods are
            left out. `20 documents` or just `documents` counts documents or sites.
        running_words: Count the size in running words, not in hits.
        variants: For each variant's name, a regular expression that its tokens match.
        variant_column: In a concordance, the column that names each hit's variant.
        sampling: Permute whole `documents`; or with `random`, single tokens, as if they were independent.
        test: Test each period against the mean of the `others`, net of document lengths. Or for replication, against a
            mixture of all periods as `types3` does (Säily & Suomela 2009), which has no slopes and no units.
        permutations: The number of permutations in each test.
        level: The confidence level of the intervals and the tests.
        rng: The seed or random generator.
        keywords: The parameters of the measure, and the keywords of `read`.

    Returns:
        A `Trend` with the value, interval and p-values of each group in each period, and the slopes.

    Raises:
        InputError: If no document has a time, no period reaches `size`, the unit is ambiguous, or an option is
            invalid or does not apply.

    Examples:
        >>> result = vc.trend("speeches.csv", time="year", period=50, variants={"ity": "ity$", "ness": "ness$"})
        >>> sorted({period.variant for period in result.periods})
        ['ity', 'ness']
    """
    document_noun, common_size = split_document_size(size)
    _require_options(measure, size, running_words, document_noun is not None, sampling)
    if (variants or variant_column) and running_words and MEASURES[measure].numerator is Count.DOCUMENTS:
        problem = t"{Option('measure', measure)} counts all the documents in so many running words, with hits or not."
        remedy = t"For each variant's frequency, use {Option('measure', 'hits')}."
        raise InputError("measure_ignores_variants", t"{problem} {remedy}")
    _require_test(test, measure, unit, sampling)
    permutations = p_values.require_permutation_count(permutations, level)
    parameters, read_keywords = split_keywords(keywords, [measure])
    options: dict[str, object] = {"step": step, "offset": offset, "by": by, "unit": unit}
    options |= {"variants": variants, "variant_column": variant_column, "test": test == "types3" and test}
    options = {name: value for name, value in options.items() if value}
    grid = PeriodGrid(period, period if step is None else step, offset)

    corpus = read_variants(texts, measure, variants or {}, variant_column, read_keywords)
    sample, size_unit = corpus.sample, document_noun or _choose_size_unit(corpus, measure, running_words)
    timeline = build_timeline(sample, time, by or (), grid)
    spans = list_periods(timeline.times, *grid)
    series = build_series(
        corpus, measure, parameters, running_words=running_words, counts_documents=bool(document_noun)
    )
    all_cells, is_scored = list(generate_cells(timeline, series, spans)), MEASURES[measure].is_per_document
    if is_scored and not all_cells:
        raise InputError("too_few_scores", t"No document has a score of {measure}. To see why, use describe.")
    cells, min_size, size_notes = select_cells(all_cells, 1 if is_scored else common_size, size_unit)

    is_random, generator = sampling == "random", np.random.default_rng(rng)
    request = TrendRequest(cells, timeline, series, min_size, size_unit, is_random, permutations, level, generator)
    if test == "types3":
        findings = run_types3_tests(request)
    else:
        used_columns = [time, *([by] if isinstance(by, str) else by or ())]
        findings = run_period_tests(request, DOCUMENT_COLUMN if is_random else unit, used_columns)

    metadata = {
        name: get_display_metadata(sample.select_documents(timeline.groups[group].tolist())) if by else {}
        for name, group in {cell.name: cell.group for cell in cells}.items()
    }
    score_notes = [note for variant in series.values() for note in variant.notes]
    notes = (*sample.origin.note_records, *timeline.notes, *score_notes, *size_notes, *findings.notes)
    settings = {**sample.origin.settings, **options, **parameters, **get_seed_setting(rng)}
    tests = findings.periods, findings.slopes, findings.slope_differences
    return Trend(
        *tests, tuple(spans), time, measure, level, findings.test_method, metadata, sample.origin.files, notes, settings
    )


def _require_test(test: str, measure: str, unit: str | None, sampling: str) -> None:
    """Raise `InputError` if `test` is unknown, or if it or `sampling` conflicts with `measure` or `unit`."""
    require_choice(Option("test"), test, ("others", "types3"))
    if test == "types3" and MEASURES[measure].is_per_document:
        reject_pooled_options(measure, test=test)
    if unit not in (None, DOCUMENT_COLUMN) and (test == "types3" or sampling == "random"):
        cause = Option("test", test) if test == "types3" else Option("sampling", sampling)
        raise InputError("unit_not_used", t"{Option('unit')} does not apply with {cause}.")


def _require_options(
    measure: str, size: Size | None, running_words: bool, counts_documents: bool, sampling: str
) -> None:
    """Raise `InputError` if `measure` or `sampling` is unknown, or if the options conflict."""
    require_choice("measure", measure, [name for name, spec in MEASURES.items() if not spec.is_across_texts])
    require_choice(Option("sampling"), sampling, ("documents", "random"))
    spec, is_random = MEASURES[measure], sampling == "random"
    cause = Option("sampling", sampling) if is_random else Option("measure", measure)
    has_own_size = is_random or spec.is_variant_share or spec.requires_unmatched_tokens or spec.is_per_document
    if running_words and has_own_size and (is_random or not spec.requires_unmatched_tokens):
        raise InputError("running_words_not_applicable", t"{Option('running_words')} does not apply with {cause}.")
    if counts_documents and (has_own_size or running_words or not spec.depends_on_types):
        cause = Option("running_words") if running_words else cause
        raise InputError("document_size_not_applicable", t"{Option('size', size)} does not apply with {cause}.")
    if is_random and not spec.depends_on_types:
        raise InputError("sampling_not_applicable", t"{cause} does not apply with {Option('measure', measure)}.")
    if spec.is_per_document:
        reject_pooled_options(measure, sampling=is_random, size=size)
    if spec.requires_running_words and not running_words:
        message = t"{Option('measure', measure)} requires {Option('running_words', True)}."
        raise InputError("measure_needs_running_words", message)


def _choose_size_unit(corpus: Variants, measure: str, running_words: bool) -> str:
    """Return what the common size counts, as a plural noun."""
    spec, origin = MEASURES[measure], corpus.sample.origin
    if spec.is_variant_share:
        return "types"
    if running_words or spec.requires_unmatched_tokens:
        return RUNNING_WORDS
    if corpus.masks and origin.options.ngram == 1 and not origin.properties.is_species:
        return "hits"
    return get_unit_labels(corpus.sample).tokens
