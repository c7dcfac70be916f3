"""`compare`: load the groups, and choose the common size and the test that the data allow."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, Unpack

import numpy as np

from vocabcast._utils.arrays import Seed, get_seed_setting
from vocabcast._utils.formatting import format_amount
from vocabcast.analysis.compare.counts import compare_counts
from vocabcast.analysis.compare.estimates import compare_estimates
from vocabcast.analysis.compare.groups import NamedGroup, drop_tiny_groups, load_groups
from vocabcast.analysis.compare.request import ComparisonRequest, Findings
from vocabcast.analysis.compare.result import Comparison
from vocabcast.analysis.compare.scores import compare_scores
from vocabcast.core.data import Data
from vocabcast.core.options import parse_read_options
from vocabcast.core.origin import find_shared_settings
from vocabcast.core.sizes import Size, parse_share, parse_size
from vocabcast.core.units import RUNNING_WORDS, get_unit_labels
from vocabcast.exceptions import InputError, require_choice
from vocabcast.forecasting.options import ForecastOptions, Sampling
from vocabcast.io.reading.batch import Batch, build_batch
from vocabcast.io.reading.reader import Input
from vocabcast.io.reading.variants import require_variant_options
from vocabcast.notes import Option
from vocabcast.stats.common_size import count_size_in_documents, make_running_words_error, split_document_size
from vocabcast.stats.designs import MIN_TOKEN_COUNT
from vocabcast.stats.measure_registry import MEASURES
from vocabcast.stats.scorers import MeasureKeywords, build_scorer, reject_pooled_options, split_keywords

MAX_EACH_GROUP_COUNT = 30
"""The most groups that `against="each"` accepts. They make 435 pairs."""


def compare(
    texts: Input,
    *,
    by: str | Sequence[str] | None = None,
    unit: str | None = None,
    variants: Mapping[str, str] | None = None,
    variant_column: str | None = None,
    measure: str = "types",
    size: Size | None = None,
    coverage: float | str | None = None,
    running_words: bool = False,
    forecast: bool = False,
    sampling: Sampling | None = None,
    against: Literal["each", "rest"] | None = None,
    permutations: int | None = None,
    level: float = 0.95,
    rng: Seed = 0,
    **keywords: Unpack[MeasureKeywords],
) -> Comparison:
    """Compare the richness of texts or groups at a common size, and test the differences.

    Counts of types and hapaxes get a permutation test after Säily & Suomela (2009). Any other measure is computed for
    each document. Two groups of such scores get a t-test, and more get a permutation test.

    Args:
        texts: Anything that `read` takes. Each input is one group, unless `by` splits a corpus.
        by: The metadata columns that group the documents.
        unit: The metadata column, such as `author`, whose values are the independent units; or `document`. A unit in
            several groups is compared with itself. By default it is found in the metadata, or asked about.
        variants: For each variant's name, a regular expression that its tokens match. Each variant is then a group.
        variant_column: In a concordance, the column that names each hit's variant.
        measure: `types` or `hapaxes` of each whole group, or a measure of `describe` for each document.
        size: The common size, by default that of the smallest group. `20 sites` or just `sites` counts documents.
        coverage: Compare at this share of known tokens instead of a size, or at the highest `common` one.
        running_words: Count the size in the running words that the tokens were selected from.
        forecast: Forecast the groups that are smaller than `size`.
        sampling: As for `forecast`. Counts without documents are tested only if it is `random`.
        against: Test each group against `each` other group or against the `rest`. By default `each`, up to five groups.
            `each` takes at most 30.
        permutations: The number of permutations, by default 1,999.
        level: The confidence level of the intervals and the tests.
        rng: The seed or random generator.
        keywords: The parameters of the measure, and the keywords of `read`.

    Returns:
        A `Comparison` with each group's value, and each difference with its interval and p-value.

    Raises:
        InputError: If there are fewer than two groups, the unit is ambiguous, or an option does not apply.

    Examples:
        >>> (difference,) = vc.compare(["austen", "dickens"]).differences
        >>> difference.first, difference.second, 0 < difference.p <= 1
        ('austen', 'dickens', True)
    """
    options = ForecastOptions(level, sampling)
    _require_measure(measure)
    parameters, read_keywords = split_keywords(keywords, [measure])
    coverage = _parse_coverage(coverage, has_size_options=size is not None or running_words or forecast)
    if against is not None:
        require_choice(Option("against"), against, ("each", "rest"))
    columns, is_count = [by] if isinstance(by, str) else list(by or ()), MEASURES[measure].is_pooled_count
    document_noun, common_size = split_document_size(size)
    if document_noun and (not is_count or running_words or forecast or sampling == "random"):
        others = t"{Option('running_words')}, {Option('forecast')} or {Option('sampling', 'random')}"
        message = t"{Option('size', size)} is for types or hapaxes, without {others}."
        raise InputError("document_size_not_applicable", message)
    batch = _build_batch(texts, read_keywords, by, variants or {}, variant_column)
    _require_pair_limit(sum(not item.content.origin.properties.is_ungrouped for item in batch.texts), against)
    all_groups, group_notes = load_groups(batch, columns, variants or {}, variant_column)
    _require_pair_limit(len(all_groups), against)

    uses_offsets = running_words or document_noun is not None
    min_token_count = MIN_TOKEN_COUNT if is_count and not uses_offsets else 1
    groups, size_notes = drop_tiny_groups(all_groups, min_token_count, _find_absolute_size(size, min_token_count))
    token_noun = get_unit_labels(groups[0].data).tokens if is_count else "tokens"
    request = ComparisonRequest(
        names=[group.name for group in groups],
        groups=[_count_documents(group, size) if document_noun else group.data for group in groups],
        measure=measure,
        against=against,
        options=options,
        coverage=coverage,
        size_unit=document_noun or (RUNNING_WORDS if running_words else token_noun),
        uses_offsets=uses_offsets,
        unit=unit,
        by=columns,
        sources=[group.source for group in groups],
        rng=np.random.default_rng(rng),
    )
    if is_count:
        findings = _compare_pooled(request, common_size, forecast, permutations)
    else:
        reject_pooled_options(measure, coverage=coverage, running_words=running_words, forecast=forecast)
        reject_pooled_options(measure, sampling=sampling)
        findings = compare_scores(request, build_scorer(measure, parameters), size, permutations)
    if not document_noun and max(group.size for group in findings.groups) < 2:  # they then differ only by rounding
        option = Option("size", size) if coverage is None else Option("coverage", coverage)
        raise InputError("common_size_too_small", t"At {option}, every group has under two tokens. Raise it.")

    origins = [group.data.origin for group in groups]
    choices = {"by": by, "unit": unit, "variants": variants, "variant_column": variant_column}
    notes = (*batch.collect_notes(origins), *group_notes, *size_notes, *findings.note_records)
    settings = {**find_shared_settings(origins), **{name: value for name, value in choices.items() if value}}
    settings |= {**parameters, **get_seed_setting(rng)}
    fields = findings._replace(note_records=notes)._asdict()
    return Comparison(
        **fields,
        measure=measure,
        assumptions=options,
        files=batch.origin.files,
        running_words=uses_offsets,
        settings=settings,
    )


def _require_measure(measure: str) -> None:
    """Raise `InputError` unless `compare` can test `measure`."""
    choices = [name for name, spec in MEASURES.items() if spec.function or spec.is_pooled_count]
    require_choice("measure", measure, choices)
    remedy = t"Use describe with {Option('by')} for the value of each group."
    if MEASURES[measure].estimates_population:
        raise InputError("measure_estimates_population", t"{measure} estimates a whole group's types. {remedy}")
    if MEASURES[measure].requires_unmatched_tokens:
        message = t"compare cannot test {measure}, which needs the tokens that {Option('match')} discards. {remedy}"
        raise InputError("measure_needs_unmatched_tokens", message)


def _parse_coverage(coverage: float | str | None, has_size_options: bool) -> float | str | None:
    """Return `coverage` as a share, `common` or None. Raise `InputError` if it is invalid or comes with a size."""
    if coverage is not None and has_size_options:
        size_options = t"{Option('size')}, {Option('running_words')} or {Option('forecast')}"
        raise InputError("coverage_with_size", t"{Option('coverage')} cannot be combined with {size_options}.")
    if coverage is None or coverage == "common":
        return coverage
    if not 0 < (share := parse_share(coverage)) < 1:
        message = t"{Option('coverage')} must be a share between 0 and 1, or 'common'; not {coverage!r}."
        raise InputError("invalid_coverage", message)
    return share


def _build_batch(
    texts: Input,
    reading: Mapping[str, Any],
    by: str | Sequence[str] | None,
    patterns: Mapping[str, str],
    variant_column: str | None,
) -> Batch:
    """Return the groups in `texts`. A single directory is split into its files, unless its variants are compared."""
    require_variant_options(patterns, replace(parse_read_options(reading), variant_column=variant_column))
    directories: Literal["whole", "split if alone"] = "whole" if patterns or variant_column else "split if alone"
    return build_batch(texts, reading, by=by, directories=directories, variant_column=variant_column)


def _require_pair_limit(group_count: int, against: str | None) -> None:
    """Raise `InputError` if `against` asks for the pairs of too many groups."""
    if against == "each" and group_count > MAX_EACH_GROUP_COUNT:
        limit = t"{Option('against', 'each')} takes up to {MAX_EACH_GROUP_COUNT} groups, not {group_count:,}."
        remedy = t"Use {Option('against', 'rest')}, or select groups with {Option('where')}."
        raise InputError("too_many_pairs", t"{limit} {remedy}", group_count=group_count)


def _find_absolute_size(size: Size | None, min_token_count: int) -> int | None:
    """Return `size` if it is a number of tokens that does not depend on the groups, and otherwise None."""
    if size is None or min_token_count < MIN_TOKEN_COUNT or str(size).lower().endswith(("x", "×")):
        return None
    return parse_size(size, 0)


def _count_documents(group: NamedGroup, size: Size | None) -> Data:
    """Return the data of `group` with its size in documents. Raise `InputError` if it has none to count to `size`."""
    if not group.data.has_tokens:
        raise InputError(
            "size_needs_documents", t"{Option('size', size)} needs documents, but {group.name} has only counts."
        )
    return count_size_in_documents(group.data)


def _compare_pooled(
    request: ComparisonRequest, size: Size | None, forecast: bool, permutations: int | None
) -> Findings:
    """Compare the types or hapaxes of whole groups: by permutation if that is possible, and otherwise as estimates."""
    uses_offsets = request.uses_offsets
    sizes = [_get_group_size(*group, uses_offsets) for group in zip(request.names, request.groups, strict=True)]
    smallest = min(sizes)
    common_size = smallest if size is None else parse_size(size, smallest)
    if common_size > smallest and (uses_offsets or not forecast):
        name, remedy = request.names[sizes.index(smallest)], t"Choose a smaller {Option('size')}"
        if not uses_offsets:
            remedy += t", or add {Option('forecast', True)} to compare forecasts"
        amount = format_amount(smallest, request.size_unit)
        raise InputError("size_exceeds_group", t"{name} has only {amount}. {remedy}.")
    samples = [data for data in request.groups if data.has_tokens]
    has_independent_tokens = request.options.sampling == "random" and not uses_offsets
    if len(samples) == len(sizes) and common_size <= smallest and not has_independent_tokens:
        return compare_counts(request, samples, common_size, permutations)
    cause = t"counts, forecasts or {Option('sampling', 'random')}"
    if permutations is not None:
        raise InputError("permutations_not_used", t"{Option('permutations')} does not apply to {cause}.")
    if request.unit is not None:
        raise InputError("unit_not_used", t"{Option('unit')} does not apply to {cause}.")
    return compare_estimates(request, common_size)


def _get_group_size(name: str, data: Data, running_words: bool) -> int:
    """Return the number of tokens or running words in the group `name`. Raise `InputError` if that is unknown."""
    if not running_words:
        return data.n_tokens
    if not data.has_tokens or data.n_running_words is None:
        raise make_running_words_error(name)
    return data.n_running_words
