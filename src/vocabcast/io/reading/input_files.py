"""Expand paths, directories, archives and globs to the files to read, and account for those that are left out."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from vocabcast._utils.formatting import format_list
from vocabcast._utils.paths import COMPRESSION_SUFFIXES, PathLike
from vocabcast._utils.urls import is_url, redact_url
from vocabcast.core.data import Origin
from vocabcast.core.options import PER_FORMAT_OPTIONS, ReadOptions
from vocabcast.core.read_notes import ReadNote
from vocabcast.exceptions import InputError
from vocabcast.io.formats.registry import resolve_format
from vocabcast.io.reading.file_copies import find_repeated_files
from vocabcast.io.reading.file_questions import make_selection_error, require_name_encoding
from vocabcast.io.reading.file_roles import is_previous_output
from vocabcast.io.reading.file_roles import list_option_files as list_option_files
from vocabcast.io.reading.file_selection import FileSelection, select_files
from vocabcast.io.sources import Source
from vocabcast.io.sources.decompression import PARTIAL_SIGNATURE, SIGNATURE_BYTES
from vocabcast.io.sources.discovery import SourceFinder
from vocabcast.io.sources.listing import ListedFile, SkippedFile, SkipReason
from vocabcast.io.sources.patterns import is_match
from vocabcast.io.sources.source import make_damage_error
from vocabcast.notes import Option

REASON_RANKS = {reason: rank for rank, reason in enumerate(SkipReason)}
"""A note names first the files that are most likely to matter."""
PACKAGE_MARKERS = {
    "META-INF/container.xml": ("an EPUB file", ".epub"),
    "word/document.xml": ("a Word file", ".docx"),
    "META-INF/manifest.xml": ("an OpenDocument file", ".odt"),
}
"""The members that identify the formats that are zip archives."""


@dataclass(frozen=True)
class InputFiles:
    """The files to read. `origin` has their name, every file that no output may replace, and notes on skipped files."""

    sources: tuple[Source, ...]
    origin: Origin
    skipped: tuple[SkippedFile, ...] = ()
    """The listed files that are not read, in natural order."""


def find_input_files(paths: Sequence[PathLike], options: ReadOptions) -> InputFiles:
    """Return the corpus files that `paths` name, each once."""
    return find_separate_inputs([paths], options)[0]


def find_separate_inputs(inputs: Sequence[Sequence[PathLike]], options: ReadOptions) -> list[InputFiles]:
    """Return the corpus files of each of `inputs`, which are lists of paths. An option need apply to only one of them.

    A named file that a pattern leaves out gives an `InputFiles` without sources, unless no input has any.
    """
    all_paths = [path for paths in inputs for path in paths]
    if not all(map(os.fspath, all_paths)):
        raise InputError("empty_path", t"One of the paths is an empty string. Name a file, directory or glob.")
    if not any(map(is_url, all_paths)):
        options.reject_options(["storage_options"], "no input is a URL")
    finder = SourceFinder(options)
    listings = [[file for path in paths for file in finder.list_files(path)] for paths in inputs]
    all_files = [file for files in listings for file in files]
    if not any(file.archive for file in all_files):
        options.reject_options(["archive_encoding"], "no input is or contains an archive")
    require_name_encoding(all_files, options)
    _require_matched_patterns(all_paths, all_files, options)
    selections = [select_files(files, options) for files in listings]
    for selection in selections:
        _reject_unpacked_documents(selection.selected)
    if any(selection.questions for selection in selections):
        raise make_selection_error(selections, options)
    has_sources = any(selection.selected for selection in selections)
    for selection in selections:
        _require_texts(selection, may_skip_named_files=has_sources)
    return [_build_input_files(*pair, options) for pair in zip(inputs, selections, strict=True)]


def require_applicable_options(sources: Sequence[Source], options: ReadOptions) -> None:
    """Raise `InputError` if one of `PER_FORMAT_OPTIONS` is set, but applies to the format of none of `sources`."""
    for option in options.non_defaults.keys() & PER_FORMAT_OPTIONS:
        if not any(option in resolve_format(source.name, options).options for source in sources):
            resolve_format(sources[0].name, options).reject_option(option, sources[0], options)


def _require_matched_patterns(paths: Sequence[PathLike], files: Sequence[ListedFile], options: ReadOptions) -> None:
    """Raise `InputError` if a pattern of `include` or `exclude` matches no file of `paths`, as a misspelt one would.

    `files` lacks the contents of excluded directories and archives, which are listed only if a pattern needs them.
    """
    unmatched = _find_unmatched_patterns(files, options)
    if unmatched and options.exclude:
        finder = SourceFinder(options.reset_options(["exclude"]))
        with suppress(InputError):  # an excluded archive may be damaged
            files = [*files, *(file for path in paths for file in finder.list_files(path))]
            unmatched = _find_unmatched_patterns(files, options)
    for unmatched_option in unmatched:
        pattern = unmatched_option.value
        option = Option(unmatched_option.name, redact_url(pattern) if is_url(pattern) else pattern)
        names = format_list(dict.fromkeys(file.path for file in files), 3)
        message = t"{option} matches no file. The paths that it was compared with are {names}."
        raise InputError("pattern_not_matched", message, pattern=option.value)


def _find_unmatched_patterns(files: Sequence[ListedFile], options: ReadOptions) -> list[Option]:
    """Return the patterns of `include` and `exclude` that match none of `files`."""
    patterns = (Option(name, pattern) for name in ("include", "exclude") for pattern in getattr(options, name))
    return [item for item in patterns if not any(is_match((item.value,), file.root, file.path) for file in files)]


def _reject_unpacked_documents(files: Sequence[ListedFile]) -> None:
    """Raise `InputError` if `files` include the parts of a document that has one of `PACKAGE_MARKERS`."""
    paths = {file.source.name for file in files}
    for marker, (description, suffix) in PACKAGE_MARKERS.items():
        for file in files:
            name = file.source.name.removesuffix(f"/{marker}")
            if name != file.source.name and not paths.isdisjoint([f"{name}/mimetype", f"{name}/[Content_Types].xml"]):
                remedy = "Rename it" if name == file.archive else "Zip its contents, and name the archive"
                message = t"{name} has the parts of {description}. {remedy} with the suffix {suffix}."
                raise InputError("unpacked_document", message)


def _require_texts(selection: FileSelection, *, may_skip_named_files: bool) -> None:
    """Raise `InputError` if `selection` has no file to read, or a compressed file that ends in its signature."""
    selected = selection.selected
    if not selected and not (may_skip_named_files and all(file.is_named for file in selection.files)):
        names = format_list(f"{file.path} ({reason.value})" for file, reason in selection.reasons.items())
        message = t"{selection.files[0].root} has no texts, only {names}. Select files with {Option('include')}."
        raise InputError("directory_without_texts", message)
    for source in (file.source for file in selected):
        if (
            source.size is not None
            and source.size < SIGNATURE_BYTES
            and source.name.lower().endswith(COMPRESSION_SUFFIXES)
        ):
            with source.open() as stream:
                if PARTIAL_SIGNATURE.fullmatch(stream.read()):
                    raise make_damage_error(source.name, f"no compressed file has only {source.size} bytes")


def _build_input_files(paths: Sequence[PathLike], selection: FileSelection, options: ReadOptions) -> InputFiles:
    """Return the result of `selection`, which is from `paths`."""
    names = [redact_url(os.fspath(path)) if is_url(path) else Source.from_path(Path(path)).name for path in paths[:1]]
    name = format_list([*names, *[""] * len(paths[1:])], 1)
    sources = tuple(file.source for file in selection.selected)
    selected_names = {source.name for source in sources}
    reasons = {
        file: reason
        for file in selection.files
        if (reason := selection.reasons.get(file))
        and (reason is SkipReason.SAME_FILE or file.source.name not in selected_names)
    }
    protected = [
        file.source.path
        for file, reason in reasons.items()
        if reason not in (SkipReason.HIDDEN, SkipReason.SYSTEM)
        and (file.archive or not is_previous_output(file.source))
    ]
    files = dict.fromkeys([*(source.path for source in sources), *list_option_files(options), *protected])
    origin = Origin(name, tuple(filter(None, files)), log=tuple(_iter_notes(name, selection, reasons)))
    return InputFiles(sources, origin, tuple(SkippedFile(file.source.name, reason) for file, reason in reasons.items()))


def _iter_notes(name: str, selection: FileSelection, reasons: dict[ListedFile, SkipReason]) -> Iterator[ReadNote]:
    """Yield the notes on `selection` from the input `name`, whose unread files have `reasons`."""
    skipped = [file for file, reason in reasons.items() if reason is not SkipReason.SAME_FILE]
    if names := format_list(file.path for file in sorted(skipped, key=lambda file: REASON_RANKS[reasons[file]])):
        omissions = Counter(("folder" if file.path.endswith("/") else "file", reasons[file].value) for file in skipped)
        yield ReadNote("files_skipped", t"read without {names}", name, omissions)
    if alias_count := len(reasons) - len(skipped):
        omissions = Counter({("name", "of the same files"): alias_count})
        yield ReadNote("duplicate_files_skipped", t"each file is read once", name, omissions)
    if names := format_list(f"{copy.path} = {first.path}" for first, copy in find_repeated_files(selection.selected)):
        phrase = t"identical files are each counted: {names}"
        advice = [t"A repeated text has no hapaxes. {Option('exclude')} leaves a file out."]
        yield ReadNote("identical_files_counted", phrase, name, advice=advice)
    if names := format_list(file.path for file in selection.overridden):
        phrase = t"{Option('include')} also selects what seems no part of the corpus: {names}"
        yield ReadNote("default_exclusion_overridden", phrase, name, advice=[t"{Option('exclude')} leaves a file out."])
    for archive_name in dict.fromkeys(file.archive for file in selection.files if file.undeclared_name):
        phrase = t"its file names are in an undeclared encoding, and may be shown wrongly"
        advice = [t"Name it with {Option('archive_encoding')}, such as cp932 or cp866."]
        yield ReadNote("archive_encoding_undeclared", phrase, archive_name, advice=advice)
