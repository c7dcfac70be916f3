"""Turn the questions about an input's files into one error, each of whose readings settles them all."""

import glob
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice, product
from typing import Any

from vocabcast._utils.paths import get_format_suffix
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import discard_note
from vocabcast.exceptions import InputError, VocabcastError, make_ambiguity_error
from vocabcast.io.formats.registry import resolve_format
from vocabcast.io.reading.file_roles import get_stem, iter_cell_stems
from vocabcast.io.reading.file_selection import ALL_FILES, FileSelection, select_files
from vocabcast.io.sources.archive_names import LEGACY_ENCODINGS
from vocabcast.io.sources.file_names import is_hidden
from vocabcast.io.sources.listing import ListedFile, SkipReason
from vocabcast.io.sources.patterns import is_match
from vocabcast.notes import join_messages
from vocabcast.text.chunks import TextStream

MAX_READING_COUNT = 9
MAX_PRINTED_PROBLEM_COUNT = 3
NON_ASCII_RUN = re.compile(r"[^\x00-\x7f]+")


def make_selection_error(selections: Sequence[FileSelection], options: ReadOptions) -> InputError:
    """Return the error for the questions of `selections`, which are those of all the inputs of a command."""
    questions = [question for selection in selections for question in selection.questions]
    combinations = list(islice(product(*(question.answers for question in questions)), MAX_READING_COUNT + 1))
    if len(combinations) > MAX_READING_COUNT:  # then every question gets its first answer, or its second, or its last
        combinations = [tuple(question.answers[index] for question in questions) for index in (0, 1, -1)]
    default = {file for selection in selections for file in selection.selected}
    outcomes: dict[frozenset[ListedFile], str] = {}
    cores: dict[frozenset[ListedFile], frozenset[ListedFile]] = {}
    for answers in combinations:
        added = {file for answer in answers for file in answer.added}
        target = frozenset((default | added) - {file for answer in answers for file in answer.removed})
        descriptions = list(dict.fromkeys(answer.description for answer in answers))
        outcomes.setdefault(target, ", and ".join(descriptions[:MAX_PRINTED_PROBLEM_COUNT]))
        cores.setdefault(target, target & added)
    targets = [target for target in outcomes if all(_is_readable(item.files, target, options) for item in selections)]
    for target in [target for target in outcomes if target not in targets]:  # files of other kinds may be the obstacle
        suffixes = {get_format_suffix(file.path) for file in cores[target]} or _find_main_suffixes(target)
        narrowed = frozenset(file for file in target if get_format_suffix(file.path) in suffixes)
        is_new = len(suffixes) == 1 and narrowed not in outcomes
        if is_new and all(_is_readable(item.files, narrowed, options) for item in selections):
            outcomes[narrowed] = f"the corpus is only the {suffixes.pop()} files"
            targets.append(narrowed)
    readings = [
        (outcomes[target], _make_keywords(selections, target, options)) for target in targets or outcomes if target
    ]
    problems = join_messages(question.problem for question in questions[:MAX_PRINTED_PROBLEM_COUNT])
    return make_ambiguity_error(questions[0].code, problems, readings)


def _find_main_suffixes(files: Iterable[ListedFile]) -> set[str]:
    """Return the format suffix that has the most bytes in `files`, or an empty set if there are no files."""
    sizes = Counter[str]()
    for file in files:
        sizes[get_format_suffix(file.path)] += file.source.size or 0
    return {suffix for suffix, _ in sizes.most_common(1)}


def _is_readable(files: Sequence[ListedFile], target: frozenset[ListedFile], options: ReadOptions) -> bool:
    """Return whether those of `files` in `target` can be read together, judging by one file of each format."""
    sources = [file.source for file in files if file in target]
    kinds = set()
    examples = {get_format_suffix(source.name): source for source in sources if source.size}.values()
    for source in examples:
        try:
            content = resolve_format(source.name, options).read(source, options, discard_note)
        except VocabcastError as error:
            if not error.readings or len(examples) > 1:  # an answer to its own question would apply to all formats
                return False
        else:
            kinds.add(content.kind if isinstance(content, TextStream) else None)
    return len(sources) == 1 or (bool(sources) and len(kinds) <= 1 and None not in kinds)


def _make_keywords(
    selections: Sequence[FileSelection], target: frozenset[ListedFile], options: ReadOptions
) -> dict[str, Any]:
    """Return the values of `include` and `exclude` with which the inputs of `selections` give exactly `target`."""
    # Excluding is preferred, because it leaves the defaults in force for files that are added later.
    answers = [answer for selection in selections for question in selection.questions for answer in question.answers]
    rejected = {file for answer in answers for file in (*answer.removed, *answer.added)} - target
    files = [file for selection in selections for file in selection.files]
    exclude = (*options.exclude, *_make_patterns([file for file in files if file in rejected], target))
    trials = [select_files(selection.files, replace(options, exclude=exclude)) for selection in selections]
    if _is_settled(trials, target):
        return {"exclude": exclude}
    if not options.include and len(suffixes := {get_format_suffix(file.path) for file in target}) == 1:
        pattern = f"*{glob.escape(suffixes.pop())}"
        trials = [select_files(selection.files, replace(options, include=(pattern,))) for selection in selections]
        if _is_settled(trials, target):
            return {"include": (pattern,)}
    hidden_parts = (part for file in files if file in target for part in file.path.split("/") if is_hidden(part))
    include = (ALL_FILES, *dict.fromkeys(map(glob.escape, hidden_parts)))
    trials = [select_files(selection.files, replace(options, include=include)) for selection in selections]
    names = {file.source.name for file in target}
    unwanted = [
        file
        for trial in trials
        for file in trial.files
        if trial.reasons.get(file) in (None, SkipReason.SAME_FILE) and file.source.name not in names
    ]
    exclude = (*options.exclude, *_make_patterns(unwanted, target))
    return {"include": include, "exclude": exclude} if exclude else {"include": include}


def _is_settled(selections: Sequence[FileSelection], target: frozenset[ListedFile]) -> bool:
    """Return whether `selections` select exactly `target`, without a question."""
    selected = {file for selection in selections for file in selection.selected}
    return selected == target and not any(selection.questions for selection in selections)


def _make_patterns(unwanted: Sequence[ListedFile], kept: frozenset[ListedFile]) -> Iterable[str]:
    """Return few and short patterns that match all of `unwanted` and none of `kept`."""
    kept_parts = {part for file in kept for part in file.path.split("/")}
    kept_paths = {file.path for file in kept}

    @cache
    def is_safe(pattern: str) -> bool:
        """Return whether `pattern` matches none of `kept`."""
        return not any(is_match((pattern,), file.root, file.path) for file in kept)

    patterns: dict[str, None] = {}
    for file in unwanted:
        if file.base_name not in kept_parts:
            own_pattern = glob.escape(file.base_name)
        else:
            own_pattern = glob.escape(f"{file.root if file.path in kept_paths else '.'}/{file.path}")
        group_patterns = _iter_group_patterns(file) if len(unwanted) > 1 else ()
        patterns[next(filter(is_safe, group_patterns), own_pattern)] = None
    return patterns


def _iter_group_patterns(file: ListedFile) -> Iterator[str]:
    """Yield patterns that match `file` and others like it: by suffix, by directory or archive, and by both."""
    suffix = glob.escape(file.base_name[len(get_stem(file.base_name)) :])
    *directories, _ = map(glob.escape, file.path.split("/"))
    if suffix:
        yield f"*{suffix}"
    if file.archive == file.root:
        yield glob.escape(file.root)
    yield from ("/".join([".", *directories[:depth]]) for depth in range(1, len(directories) + 1))
    if suffix:
        yield "/".join([".", *directories, f"*{suffix}"])
        yield f"{glob.escape(file.root)}/**/*{suffix}"


def require_name_encoding(files: Sequence[ListedFile], options: ReadOptions) -> None:
    """Raise `InputError` if options refer to archive members by names that they have only in another encoding."""
    if not (members := [file for file in files if file.undeclared_name]):
        return
    stems: set[str] = set()
    if options.metadata is not None:
        from vocabcast.io.reading.metadata import read_metadata

        rows = read_metadata(options.metadata, options.encoding).rows
        stems = {unicodedata.normalize("NFC", stem) for row in rows for stem in iter_cell_stems(map(str, row.values()))}
    fragments = NON_ASCII_RUN.findall(" ".join([*options.include, *options.exclude, *options.where]))

    def count_references(names: Iterable[str]) -> int:
        """Return how many parts of `names` the metadata, a pattern or a condition mentions."""
        parts = (part for name in names for part in name.split("/") if not part.isascii())
        return sum(get_stem(part) in stems or any(fragment in part for fragment in fragments) for part in parts)

    encodings_by_names: dict[tuple[str, ...], str] = {}
    for encoding in LEGACY_ENCODINGS if stems or fragments else ():
        with suppress(UnicodeError):
            names = tuple((file.undeclared_name or b"").decode(encoding).replace("\\", "/") for file in members)
            encodings_by_names.setdefault(names, encoding)
    reference_counts = {names: count_references(names) for names in encodings_by_names}
    if (max_count := max(reference_counts.values(), default=0)) > count_references(file.path for file in members):
        readings = [
            (t"{members[0].path} is {names[0]}", {"archive_encoding": encoding})
            for names, encoding in encodings_by_names.items()
            if reference_counts[names] == max_count
        ]
        problem = t"{members[0].archive} does not declare the encoding of its file names, to which other options refer."
        raise make_ambiguity_error("ambiguous_archive_encoding", problem, readings)
