"""`describe`: one row of measures for each text or group."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from statistics import fmean
from typing import Any, NamedTuple, Unpack

from vocabcast._utils.arrays import Seed, get_seed_setting
from vocabcast._utils.parallel import map_with_progress
from vocabcast.analysis.describe.default_measures import DEFAULT_MEASURES, choose_species_measures
from vocabcast.analysis.describe.diagnostics import DIAGNOSTICS, run_diagnostics
from vocabcast.analysis.describe.result import DOCUMENT_MEAN_SUFFIX, Description
from vocabcast.analysis.describe.running_words import HitSource
from vocabcast.analysis.diagnostics.vocabulary_index import vocabulary_index
from vocabcast.core.data import Data
from vocabcast.core.estimate import require_level
from vocabcast.core.groups import get_display_metadata
from vocabcast.core.origin import find_shared_settings
from vocabcast.core.screening import screen_data
from vocabcast.core.sizes import Size
from vocabcast.exceptions import InputError, UndefinedError, VocabcastError, require_choice
from vocabcast.io.reading.batch import Batch, BatchItem, build_batch
from vocabcast.io.reading.reader import Input
from vocabcast.io.reading.variants import Variants
from vocabcast.measures.inputs import is_assemblage
from vocabcast.notes import Note
from vocabcast.results import Row
from vocabcast.results.observed import get_observed_counts
from vocabcast.stats import scorers
from vocabcast.stats.common_size import choose_common_size
from vocabcast.stats.measure_registry import MEASURES, TEXT_MEASURES

SINGLE_TEXT_DIAGNOSTICS = ("zipf", "randomness")
MAX_SERIAL_TEXT_COUNT = 20
"""Up to this many texts, sending them to worker processes costs more time than it saves."""


class _Request(NamedTuple):
    """The validated arguments of `describe` that determine its table."""

    measures: tuple[str, ...]
    parameters: Mapping[str, Any]
    variants: Mapping[str, str]
    level: float
    by: str | Sequence[str] | None
    is_grouped: bool
    rng: Seed
    has_default_measures: bool


class _CommonSizes(NamedTuple):
    """The sizes at which measures that depend on length are computed. None measures each text whole."""

    tokens: int | None
    running_words: int | None
    """The size for a measure that relates hits to their whole text."""


class _RowInput(NamedTuple):
    """What one row of the table describes. `data` is the reason, if the text could not be loaded."""

    name: str
    data: Data | Note
    metadata: Row
    source: HitSource | None = None
    """The text that `data` was selected from, if a measure needs it."""


def describe(
    texts: Input,
    measures: str | Iterable[str] | None = None,
    *,
    size: Size = "common",
    by: str | Sequence[str] | None = None,
    join: bool = False,
    variants: Mapping[str, str] | None = None,
    level: float = 0.95,
    show: str | Iterable[str] = (),
    ranks: Sequence[tuple[int, int]] | None = None,
    classes: tuple[int, int] | None = None,
    rng: Seed = 0,
    **keywords: Unpack[scorers.MeasureKeywords],
) -> Description:
    """Measure the richness, productivity and clustering of each text. `vocabcast.measures` has each formula and source.

    Args:
        texts: Any input that `read` accepts. Each file is a text.
        measures: The names of the measures, or `all`. By default, seven measures of text; or measures of species if
            every input is a matrix or counts of species.
        size: The number of tokens at which to compute the measures that depend on length, such as `"10k"`. `common` is
            the length of the shortest text that is not tiny beside the others. `own` measures each text whole.
            For `P*` it counts running words, and not hits.
        by: Metadata columns whose values define groups of documents, each of which gets a row; or `document`.
        join: Whether to treat all the inputs as one text.
        variants: A regular expression for each variant's name. Each text gets a row for each variant's matches.
        level: The confidence level of the intervals of Chao1, Chao2, ICE and the jackknives.
        show: The diagnostics to add: `zipf`, `burstiness`, `randomness`, `pool`, `rho` or `all`. `usual` adds `zipf`
            and `randomness` if there is only one text, and it is not a matrix or counts of species.
        ranks: The ranges of ranks for `zipf_indices`. Setting it adds the diagnostic `zipf`.
        classes: The range of frequencies for `zipf_indices`. Setting it adds the diagnostic `zipf`.
        rng: The random seed or NumPy generator, for subsampling and for the shuffles of the diagnostics.
        keywords: The parameters of the measures, such as `window`, and the keywords of `read`.

    Returns:
        A table with a row for each text. A text that cannot be read, or a measure that is undefined for a text, gives
        NaN and a reason.

    Raises:
        InputError: If an argument is invalid, or no text can be read.

    Examples:
        >>> vc.describe(vc.read_text("to be or not to be"), ["V", "P"]).rows()[0]["V"]
        4
    """
    names = _parse_names("measure", DEFAULT_MEASURES if measures is None else measures, TEXT_MEASURES)
    diagnostics = () if show == "usual" else _parse_names("diagnostic", show, DIAGNOSTICS)
    parameters, reading = scorers.split_keywords(keywords, names)
    requires_unmatched_tokens = any(MEASURES[name].requires_unmatched_tokens for name in names)
    if requires_unmatched_tokens and reading.get("match") is not None and not variants:
        variants = {"": reading.pop("match")}
    batch = build_batch(texts, reading, by=by, join=join)
    request = _Request(
        names, parameters, variants or {}, require_level(level), by, bool(by or join), rng, measures is None
    )
    description = _describe_batch(batch, request, size)

    uses_default_diagnostics = (
        show == "usual" and len(description.records) == 1 and not is_assemblage(description.texts[0])
    )
    if uses_default_diagnostics:
        diagnostics = SINGLE_TEXT_DIAGNOSTICS
    if ranks or classes:
        diagnostics = ("zipf", *diagnostics)
    results, failures = run_diagnostics(description, dict.fromkeys(diagnostics), ranks, classes, rng)
    # A diagnostic that the user did not ask for is omitted without a note if it is undefined.
    notes = description.note_records if uses_default_diagnostics else (*description.note_records, *failures)
    return replace(description, diagnostics=tuple(results), note_records=notes)


def _parse_names(noun: str, selection: str | Iterable[str], choices: Sequence[str]) -> tuple[str, ...]:
    """Return the distinct names in `selection`, a list or a comma-separated string, with `all` expanded to `choices`.

    Raise `InputError` for a name that is not in `choices`, calling it a `noun`.
    """
    items = selection.split(",") if isinstance(selection, str) else selection
    names = tuple(dict.fromkeys(name for item in items for name in (choices if item == "all" else [item])))
    for name in names:
        require_choice(noun, name, choices)
    return names


def _describe_batch(batch: Batch, request: _Request, size: Size) -> Description:
    """Load and measure each text of `batch`, in worker processes if there are many, and return the table."""
    text_count = len(batch.texts)
    # Each worker would get its own copy of a generator or a custom tokenizer, so their state would not be shared.
    is_stateless = isinstance(request.rng, int) and not callable(batch.texts[0].options.tokenizer)
    jobs = -1 if is_stateless and text_count > MAX_SERIAL_TEXT_COUNT else 1
    items = batch.texts if jobs == 1 else map(BatchItem.load_into_memory, batch.texts)
    keeps_source = any(MEASURES[name].requires_unmatched_tokens for name in request.measures)
    load_row_inputs = partial(_load_row_inputs, request.variants, keeps_source)
    inputs = list(chain(*map_with_progress(load_row_inputs, items, text_count, "Reading", jobs)))
    texts = tuple(data for _, data, *_ in inputs if not isinstance(data, Note))
    if not texts:
        raise InputError(next(data for _, data, *_ in inputs if isinstance(data, Note)))

    if request.has_default_measures and (species_measures := choose_species_measures(texts)):
        scorers.split_keywords(request.parameters, species_measures)  # rejects the parameters of measures of text
        request = request._replace(measures=species_measures)

    common_size = choose_common_size(size, [data.n_tokens for data in texts])
    word_counts = [row_input.source.running_word_count for row_input in inputs if row_input.source]
    sizes = _CommonSizes(common_size, choose_common_size(size, word_counts) if word_counts else None)
    rows = map_with_progress(partial(_build_row, request, sizes), inputs, len(inputs), "Measuring", jobs)
    for name in request.measures:
        if MEASURES[name].is_across_texts:
            _fill_vocabulary_index([row for row in rows if row["tokens"]], name)
    # Every row gets every column, in the order of the row that has the most.
    columns = dict.fromkeys(chain(*sorted(rows, key=len, reverse=True)))
    records = tuple({column: row.get(column) for column in columns} for row in rows)

    origins = [data.origin for data in texts]
    settings = find_shared_settings(origins) | dict(request.parameters)
    settings |= {name: value for name, value in {"variants": request.variants, "by": request.by}.items() if value}
    if any(sizes) and not all(map(scorers.is_in_order, texts)):
        settings |= get_seed_setting(request.rng)
    files, notes = batch.origin.files, batch.collect_notes(origins)
    return Description(
        records,
        request.measures,
        common_size,
        texts,
        files,
        notes,
        request.level,
        settings,
        running_size=sizes.running_words,
    )


def _load_row_inputs(patterns: Mapping[str, str], keeps_source: bool, text: BatchItem) -> list[_RowInput]:
    """Load and screen `text`. Return one input for each variant in `patterns`, or for the whole text if it has none.

    If `keeps_source`, each input that is selected from running text holds that text too.
    """
    try:
        data = text.load_data()
        variants = Variants.from_patterns(data, patterns) if patterns else None
    except VocabcastError as error:
        return [_RowInput(text.name, error.note, {})]
    inputs = []
    for variant in patterns or [""]:
        name, metadata = text.name, get_display_metadata(data)
        if variant:
            name, metadata = f"{name}: {variant}", metadata | {"variant": variant}
        selection = variants.select_variant(variant) if variants else data
        source = None
        if keeps_source and variants and variants.has_all_words:
            source = HitSource(variants.sample, patterns[variant])
        try:
            inputs.append(_RowInput(name, screen_data(selection), metadata, source))
        except VocabcastError as error:
            inputs.append(_RowInput(name, error.note, metadata))
    return inputs


def _build_row(request: _Request, sizes: _CommonSizes, row_input: _RowInput) -> Row:
    """Return the row of `row_input`: its counts, its measures at `sizes`, its `reasons` and its metadata."""
    name, data, metadata, source = row_input
    row: Row = {"text": name, "tokens": None, "types": None, "hapaxes": None, "size": None}
    if isinstance(data, Note):
        row |= dict.fromkeys(request.measures, math.nan) | {"reasons": (data,)}
    else:
        row |= {**get_observed_counts(data), "size": sizes.tokens or data.n_tokens}
        if source:
            row["running_size"] = sizes.running_words or source.running_word_count
        row |= _compute_measures(request, sizes, data, source)
    return row | {f"metadata_{key}" if key in row else key: value for key, value in metadata.items()}


def _compute_measures(request: _Request, sizes: _CommonSizes, data: Data, source: HitSource | None) -> Row:
    """Return the columns of each requested measure of `data`, and `reasons`: notes on those that are undefined."""
    row: Row = {}
    undefined: dict[Note, list[str]] = {}
    draw_parts = cache(partial(scorers.draw_parts, data, sizes.tokens, request.rng))
    for name in request.measures:
        spec, row[name] = MEASURES[name], math.nan
        if spec.is_across_texts:
            continue
        parameters = scorers.select_parameters(name, request.parameters)
        scorer = scorers.build_scorer(name, parameters)
        try:
            if spec.interval:
                estimate = spec.interval(data, level=request.level, **parameters)
                row[name], row[f"{name}_lower"], row[f"{name}_upper"] = estimate
            elif spec.requires_unmatched_tokens:
                parts = source.draw_hits(sizes.running_words, request.rng) if source and sizes.running_words else [data]
                row[name] = fmean(map(scorer, parts))
            elif spec.depends_on_length and sizes.tokens:
                row[name] = fmean(map(scorer, draw_parts()))
            else:
                row[name] = scorer(data)
        except UndefinedError as error:
            undefined.setdefault(error.note, []).append(name)
        if spec.is_per_document and request.is_grouped and data.has_tokens and data.n_documents > 1:
            scores = list(filter(math.isfinite, scorers.score_documents(data, scorer)[0]))
            row[name + DOCUMENT_MEAN_SUFFIX] = fmean(scores) if scores else math.nan
    reasons = (Note(reason.code, t"no {', '.join(names)}, as {reason}") for reason, names in undefined.items())
    return row | {"reasons": tuple(reasons)}


def _fill_vocabulary_index(rows: list[Row], column: str) -> None:
    """Set `column` of each of `rows` to its rho among them, or add to their `reasons` why rho is undefined."""
    try:
        values = vocabulary_index([row["tokens"] for row in rows], [row["types"] for row in rows]).rho.tolist()
        for row, rho in zip(rows, values, strict=True):
            row[column] = rho
    except UndefinedError as error:
        for row in rows:
            row["reasons"] += (error.note,)
