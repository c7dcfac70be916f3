"""The public function `report`, which reads the texts, builds the sections and writes the page."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Unpack

from vocabcast._utils.arrays import Seed, get_seed_setting
from vocabcast._utils.output_files import open_text_output, require_suffix, validate_destination
from vocabcast._utils.paths import PathLike, replace_local_paths
from vocabcast.analysis.report.detail_sections import build_detail_sections
from vocabcast.analysis.report.page import ReportRequest, render_page
from vocabcast.analysis.report.summary_sections import build_summary_sections
from vocabcast.core.data import Data
from vocabcast.core.options import ReadKeywords
from vocabcast.core.origin import find_shared_settings
from vocabcast.core.sizes import Size
from vocabcast.exceptions import InputError
from vocabcast.forecasting.forecast import forecast
from vocabcast.forecasting.options import Sampling
from vocabcast.io.reading.batch import Batch, build_batch
from vocabcast.io.reading.reader import Input
from vocabcast.io.sources.file_names import shorten_paths
from vocabcast.notes import Option, OptionStyle, use_option_style
from vocabcast.results.methods import build_methods

DEFAULT_MODELS = ("heaps", "cvzmb", "zm", "fzm", "gigp", "debowski", "pitman-yor")
DEFAULT_SIZES = ("2x", "4x", "10x")
MAX_TEXT_COUNT = 12


def report(
    texts: Input,
    destination: PathLike,
    *,
    to: Size | Iterable[Size] = DEFAULT_SIZES,
    level: float = 0.9,
    models: Iterable[str] = DEFAULT_MODELS,
    sampling: Sampling | None = None,
    join: bool = False,
    by: str | Sequence[str] | None = None,
    unit: str | None = None,
    time: str | None = None,
    period: float | None = None,
    measure: str = "types",
    rng: Seed = 0,
    **reading: Unpack[ReadKeywords],
) -> tuple[str, ...]:
    """Write one page that opens offline: the answers in plain words, the plots and tables, and a methods paragraph.

    Args:
        texts: Up to 12 texts. Each file, directory or sample is one text.
        destination: A path that ends in .html. An existing file is replaced.
        to: The sizes to forecast, as for `forecast`.
        level: The level of the forecasts' intervals.
        models: The named models to show beside the default forecaster.
        sampling: As for `forecast`.
        join: Treat all the inputs as one text.
        by: The metadata columns whose groups are compared. By default those with a few values, if there are any.
        unit: The metadata column of the independent units in the tests, as for `compare`.
        time: The metadata column for a trend. By default one called `year`, `date` or the like, if there is one.
        period: The length of the trend's periods. By default a round number that gives about five.
        measure: What texts and groups are compared by, as for `compare`.
        rng: The seed of the tests.
        reading: As for `read`.

    Returns:
        The notes that the page shows, on reading and on the analyses.

    Raises:
        InputError: If `destination` has another suffix, is read-only or is an input; if a text cannot be read or
            forecast; or if a comparison or trend that was requested cannot be computed.

    Examples:
        >>> notes = vc.report("novel.txt", "report.html")
    """
    require_suffix(destination, ".html", ".htm")
    validate_destination(destination)
    batch = build_batch(texts, reading, join=join, directories="whole")
    validate_destination(destination, batch.origin.files)
    if len(batch.texts) > MAX_TEXT_COUNT:
        message = t"A report takes up to {MAX_TEXT_COUNT} texts. Add {Option('join', True)}, or use describe."
        raise InputError("too_many_texts", message)
    models = _validate_models(models)
    if period is not None and not 0 < period < math.inf:
        raise InputError("invalid_period", t"{Option('period')} must be a number above 0, not {period}.")
    loaded = [text.load_data() for text in batch.texts]
    origins = [data.origin for data in loaded]
    named_texts = dict(_shorten_text_names(batch, loaded))
    sizes = list(to) if isinstance(to, Iterable) and not isinstance(to, str) else [to]
    forecasts = [forecast(data, sizes, level=level, sampling=sampling) for data in named_texts.values()]
    request = ReportRequest(named_texts, forecasts, level, models, sampling, measure, unit, rng)
    reading_notes = [note.replace_strings(partial(_remove_directories, batch)) for note in batch.collect_notes(origins)]
    with use_option_style(OptionStyle.FLAG):  # a reader of the page is more likely to know the flags than the keywords
        sections = [*build_summary_sections(request, by, time, period), *build_detail_sections(request)]
        procedure = [sentence for section in sections for sentence in section.procedure]
        methods = build_methods(find_shared_settings(origins) | get_seed_setting(rng), reading_notes, procedure)
        page = render_page(", ".join(named_texts), sections, reading_notes, methods)
    with open_text_output(destination, batch.origin.files) as stream:
        stream.write(page)
    return tuple(dict.fromkeys(map(str, [*reading_notes, *(note for section in sections for note in section.notes)])))


def _validate_models(models: Iterable[str]) -> list[str]:
    """Return `models` as a list, or raise `InputError` for an unknown name, before any text is read."""
    names = [models] if isinstance(models, str) else list(models)
    if models is not DEFAULT_MODELS:
        from vocabcast.models.fitting.fit import parse_model_name  # loads SciPy

        for name in names:
            parse_model_name(name)
    return names


def _shorten_text_names(batch: Batch, loaded: list[Data]) -> Iterator[tuple[str, Data]]:
    """Yield the short name and the data of each text, without its reading notes, which no section should repeat."""
    paths = [text.name for text in batch.texts if text.is_in_files]
    short_names = dict(zip(paths, shorten_paths(paths), strict=True))
    for text, data in zip(batch.texts, loaded, strict=True):
        name = short_names.get(text.name) or _remove_directories(batch, text.name)
        yield name, replace(data, origin=replace(data.origin, name=name, log=()))


def _remove_directories(batch: Batch, name: str) -> str:
    """Return `name` without the directories of the inputs of `batch`, which are private when the page is shared."""
    options = batch.texts[0].options
    paths = [options.metadata, options.stopwords, *(text.content.origin.name for text in batch.texts)]
    directories = {str(PurePath(path).parent) for path in paths if isinstance(path, str)} - {".", "/"}
    for directory in sorted(directories, key=len, reverse=True):
        name = re.sub(rf"(?<![\w./-]){re.escape(directory)}[/\\]", "", name)
    return replace_local_paths(name, {})  # the notes of an old saved corpus can name other directories
