"""One question about all the plain text files of an input that do not look like prose, whatever their order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from vocabcast._utils.formatting import format_count, format_list
from vocabcast.core.options import TABLE_OPTIONS, ReadOptions
from vocabcast.core.read_notes import discard_note
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.io.formats.plain_text import detect_content
from vocabcast.io.formats.registry import resolve_format
from vocabcast.io.reading.file_roles import get_stem
from vocabcast.io.sources import Source
from vocabcast.notes import Message, Option
from vocabcast.text.chunks import TextStream

MAX_PROBED_FILE_COUNT = 1000
MAX_EXCLUDED_FILE_COUNT = 20
"""A reading lists at most this many files to exclude."""


@contextmanager
def explain_mixed_files(sources: Sequence[Source], options: ReadOptions) -> Iterator[None]:
    """Replace an `InputError` in the `with` block by a question, if it arose because only some `sources` are prose."""
    try:
        yield
    except InputError as error:
        is_about_content = error.code in ("cannot_join_counts", "mixed_text_kinds") or "format" in error.options
        is_declared = options.format or options.non_defaults.keys() & TABLE_OPTIONS
        may_be_mixed = len(sources) > 1 and is_about_content and not is_declared
        if may_be_mixed and (question := _make_question(sources, options, error.code)):
            raise question from error
        if error.code == "mixed_text_kinds" and (pattern := _find_main_pattern(sources)):
            readings = [(f"the corpus is only the {pattern} files", {"include": (pattern,)})]
            raise make_ambiguity_error(error.code, t"{error.note}", readings) from error
        is_about_file = any("text_column" in reading or error.code == "no_tei_text" for reading in error.readings)
        may_have_outliers = len(sources) > 1 and is_about_file and not is_declared
        if may_have_outliers and (question := _ask_about_outliers(sources, options, error)):
            raise question from error
        raise


def _find_main_pattern(sources: Sequence[Source]) -> str | None:
    """Return a glob for the suffix that has the most bytes in `sources`; None if they have only one suffix."""
    sizes = Counter[str]()
    for source in sources:
        sizes[source.name[len(get_stem(source.name)) :]] += source.size or 0
    suffix = max(sizes, key=sizes.__getitem__)
    return f"*{suffix}" if suffix and len(sizes) > 1 else None


def _ask_about_outliers(sources: Sequence[Source], options: ReadOptions, error: InputError) -> InputError | None:
    """Return the question `error` with a reading that excludes the unreadable `sources`, if those are only some."""
    if len(sources) > MAX_PROBED_FILE_COUNT or any(source.size is None for source in sources):
        return None
    names = sorted({source.name for source in sources if not _can_read_start(source, options)})
    if not 0 < len(names) < len({source.name for source in sources}) or len(names) > MAX_EXCLUDED_FILE_COUNT:
        return None
    exclude = Option("exclude", _make_exclude_patterns(names, options))
    message = t"{error.note}\n  {exclude}  if the corpus is without {format_list(names)}"
    return InputError(error.code, message, readings=[*error.params["readings"], [exclude]])


def _can_read_start(source: Source, options: ReadOptions) -> bool:
    """Return whether the start of `source` can be read without an `InputError`."""
    with suppress(InputError):
        content = resolve_format(source.name, options).read(source, options, discard_note)
        if isinstance(content, TextStream):
            next(iter(content.chunks), None)
        return True
    return False


def _make_exclude_patterns(names: Sequence[str], options: ReadOptions) -> list[str]:
    """Return the value of `exclude` that also leaves out the files `names`. A bare name would match at any depth."""
    return [*options.exclude, *(name if "/" in name else f"./{name}" for name in names)]


def _make_question(sources: Sequence[Source], options: ReadOptions, code: str) -> InputError | None:
    """Return the question about the plain text `sources` that are not prose; None to keep the error `code`."""
    texts = [source for source in sources if resolve_format(source.name, options).name == "text"]
    contents = {source.name: content for source in texts if (content := _detect_file_content(source, options))}
    if (
        not contents
        or "aozora" in contents.values()
        or (len(contents) == len(sources) and code != "cannot_join_counts")
    ):
        return None
    names, readings = sorted(contents), list[tuple[Message, dict[str, Any]]]()
    if len(texts) == len(sources):
        readings.append(("all the files are running text", {"format": "text"}))
    if len(names) < len(sources) and len(names) <= MAX_EXCLUDED_FILE_COUNT:
        readings.append(("they are no part of the corpus", {"exclude": _make_exclude_patterns(names, options)}))
    described_names = format_list(f"{name} ({contents[name]})" for name in names)
    problem = t"Among {format_count(len(sources), 'file')}, these do not look like running text: {described_names}."
    problem += t" A table, or a file in another format, must be read separately."
    if not readings:
        return InputError("mixed_file_contents", problem, source_names=names)
    return make_ambiguity_error("mixed_file_contents", problem, readings, source_names=names)


def _detect_file_content(source: Source, options: ReadOptions) -> str | None:
    """Return the result of `detect_content` for `source`, or None if that cannot be read again."""
    with suppress(InputError):
        if source.size is not None:
            return detect_content(next(source.iter_chunks(options.encoding, checked=False), b""), options)
    return None
