"""Select the listed files that are the corpus, and collect the questions that only the user can answer."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from vocabcast._utils.formatting import format_list
from vocabcast.core.options import ReadOptions
from vocabcast.io.reading.file_copies import (
    Pair,
    find_aliases,
    find_copies,
    find_merged_files,
    find_repeated_trees,
    find_versions,
    get_form,
)
from vocabcast.io.reading.file_roles import (
    STANDARD_DOCUMENTATION,
    find_default_reasons,
    is_small_share,
    weigh_skipped_files,
)
from vocabcast.io.reading.saved_datasets import find_dataset_leftovers, find_non_shards
from vocabcast.io.sources.file_names import is_system_name
from vocabcast.io.sources.listing import ListedFile, SkipReason
from vocabcast.io.sources.patterns import FilePatterns, is_match
from vocabcast.notes import Message

ALL_FILES = "*"
"""The `include` pattern that selects every visible file, and so answers every question."""
MAX_DOCUMENTATION_SHARE = 0.5
"""The share up to which files with a `STANDARD_DOCUMENTATION` name are left out without a question."""
SURPRISING_REASONS = (SkipReason.OPTION_FILE, SkipReason.OUTPUT, SkipReason.DATASET_FILE)
"""A file with such a reason is seldom meant, so `include` overrides these with a note."""


class Answer(NamedTuple):
    """One answer to a `Question`: the condition under which it is right, and how it changes the selection."""

    description: str
    removed: Sequence[ListedFile] = ()
    added: Sequence[ListedFile] = ()


class Question(NamedTuple):
    """An ambiguity about which files are the corpus."""

    code: str
    problem: Message
    answers: list[Answer]


@dataclass
class FileSelection:
    """The `files` of one input, and the `reasons` for leaving some out. It is final only if it has no `questions`."""

    files: Sequence[ListedFile]
    reasons: dict[ListedFile, SkipReason] = field(default_factory=dict)
    overridden: list[ListedFile] = field(default_factory=list)
    """The files that `include` selects despite one of `SURPRISING_REASONS`."""
    questions: list[Question] = field(default_factory=list)

    @property
    def selected(self) -> list[ListedFile]:
        """The files to read, in order."""
        return [file for file in self.files if file not in self.reasons]


def select_files(files: Sequence[ListedFile], options: ReadOptions) -> FileSelection:
    """Return the selection from `files`, the listing of one input."""
    selection = FileSelection(files)
    files_by_root: dict[tuple[str, bool], list[ListedFile]] = defaultdict(list)
    for file in files:
        files_by_root[file.root, file.is_named].append(file)
    for root_files in files_by_root.values():
        _apply_patterns_and_defaults(selection, root_files, options)
    for file in find_dataset_leftovers(selection.selected):
        if not _is_singled_out(file, options):
            selection.reasons[file] = SkipReason.DATASET_FILE
    selection.overridden = [file for file in selection.overridden if file not in selection.reasons]
    selection.reasons |= dict.fromkeys(find_aliases(selection.selected), SkipReason.SAME_FILE)
    if ALL_FILES not in options.include:
        _resolve_copies(selection, options)
        selected_names = {file.source.name for file in selection.selected}
        for root_files in files_by_root.values():
            unread = [
                file for file in root_files if file in selection.reasons and file.source.name not in selected_names
            ]
            if reasons := {file: selection.reasons[file] for file in unread}:
                selection.questions += _ask_about_share(selection, root_files, reasons, options)
    return selection


def _apply_patterns_and_defaults(selection: FileSelection, files: list[ListedFile], options: ReadOptions) -> None:
    """Add to `selection` the reason for each of `files`, which share a root, that a pattern or a default leaves out."""
    patterns, root, is_named = FilePatterns(options.include, options.exclude), files[0].root, files[0].is_named
    reasons, visible = selection.reasons, []
    for file in files:
        if patterns.is_excluded(root, file.path):
            reasons[file] = SkipReason.EXCLUDED
        elif file.reason is SkipReason.HIDDEN or (not is_named and patterns.is_concealed(file.path)):
            is_system = any(map(is_system_name, file.path.split("/")))
            reasons[file] = SkipReason.SYSTEM if is_system else SkipReason.HIDDEN
        elif not file.is_readable:
            reasons[file] = file.reason or SkipReason.EXCLUDED
        elif options.include and not is_match(options.include, root, file.path):
            reasons[file] = SkipReason.NOT_INCLUDED
        else:
            visible.append(file)
    if is_named:
        return
    non_shards = find_non_shards([file for file in files if not patterns.is_concealed(file.path)]) if visible else set()
    defaults = {file: SkipReason.DATASET_FILE for file in visible if file in non_shards}
    defaults |= find_default_reasons([file for file in visible if file not in non_shards], options)
    for file, reason in defaults.items():
        if not (options.include and is_match(options.include, root, file.path, through_ancestors=False)):
            reasons[file] = reason
        elif reason in SURPRISING_REASONS:
            selection.overridden.append(file)


def _resolve_copies(selection: FileSelection, options: ReadOptions) -> None:
    """Leave out the identical copies in `selection`, and add a question for each kind of possible version."""
    copies = find_copies(selection.selected)
    pairs_by_forms: dict[object, list[Pair]] = defaultdict(list)
    for copy, original in copies.items():
        pairs_by_forms[get_form(original), get_form(copy)].append((original, copy))
    included_copies = {copy for copy in copies if _find_own_patterns(copy, options)}
    selection.reasons |= dict.fromkeys(copies.keys() - included_copies, SkipReason.COPY)
    groups = [[pair for pair in pairs if pair[1] in included_copies] for pairs in pairs_by_forms.values()]
    versions = list(find_versions([file for file in selection.selected if file not in copies], options))
    for pairs in versions:  # an answer applies to the identical files of the same two forms too
        pairs += pairs_by_forms.get((get_form(pairs[0][0]), get_form(pairs[0][1])), [])
    asked_pairs = {pair for pairs in versions for pair in pairs}
    for pairs in [*versions, *(pairs for pairs in groups if pairs and pairs[0] not in asked_pairs)]:
        first_patterns, second_patterns = (_find_own_patterns(file, options) for file in pairs[0])
        if not (first_patterns - second_patterns and second_patterns - first_patterns):  # else the user named both
            selection.questions.append(_ask_about_versions(pairs))
    selection.questions += map(_ask_about_versions, find_repeated_trees(selection.selected, options))
    selection.questions += (_ask_about_merge(*item) for item in find_merged_files(selection.selected, options))


def _is_singled_out(file: ListedFile, options: ReadOptions) -> bool:
    """Return whether an `include` pattern for `file` spells out the start of its name, and so is meant to select it."""
    return any(not pattern.rpartition("/")[2].startswith(ALL_FILES) for pattern in _find_own_patterns(file, options))


def _ask_about_merge(merged: ListedFile, parts: list[ListedFile]) -> Question:
    """Return the question of whether to read the file `merged` or the `parts` that it seems to contain."""
    names = format_list((file.path for file in parts), 2)
    answers = [
        Answer(f"the corpus is {names}", removed=[merged], added=parts),
        Answer(f"the corpus is {merged.path}", removed=parts, added=[merged]),
        Answer("all of them count", added=[merged, *parts]),
    ]
    return Question("duplicate_export", t"{merged.source.name} seems to repeat the text of {names}.", answers)


def _find_own_patterns(file: ListedFile, options: ReadOptions) -> set[str]:
    """Return the `include` patterns that match `file` itself, and not only a directory that contains it."""
    return {item for item in options.include if is_match((item,), file.root, file.path, through_ancestors=False)}


def _ask_about_versions(pairs: list[Pair]) -> Question:
    """Return the question of which side of `pairs` to read. The first pair seems to hold one text."""
    firsts, seconds = ([pair[side] for pair in pairs] for side in (0, 1))
    first_name, second_name = firsts[0].source.name, seconds[0].source.name
    answers = [
        Answer(f"{first_name} is the version to count", removed=seconds, added=firsts),
        Answer(f"{second_name} is the version to count", removed=firsts, added=seconds),
        Answer(f"both {first_name} and {second_name} count", added=[*firsts, *seconds]),
    ]
    return Question("duplicate_export", t"{first_name} and {second_name} seem to be versions of one text.", answers)


def _ask_about_share(
    selection: FileSelection, files: list[ListedFile], reasons: dict[ListedFile, SkipReason], options: ReadOptions
) -> Iterator[Question]:
    """Yield a question for each kind of skipped file among `files`, until the rest are a small share of the text."""
    selected = [file for file in files if file not in selection.reasons]
    if not selected:  # the texts may be read from another input
        selected = [file for file in files if selection.reasons[file] in (SkipReason.COPY, SkipReason.SAME_FILE)]
    if options.include:  # a hidden file that no pattern matches is not wanted
        reasons = {file: reason for file, reason in reasons.items() if reason is not SkipReason.HIDDEN}
    checksums = {(file.source.size, file.checksum) for file in selected if file.archive}
    reasons = {file: reason for file, reason in reasons.items() if (file.source.size, file.checksum) not in checksums}
    if not selected or not (weights := weigh_skipped_files(reasons, selected, options)):
        return
    standard = [file for file in weights if STANDARD_DOCUMENTATION.fullmatch(file.base_name)]
    if is_small_share(sum(weights[file] for file in standard), selected, options, MAX_DOCUMENTATION_SHARE):
        weights |= dict.fromkeys(standard, 0)
    bytes_by_reason = Counter[SkipReason]()
    for file, weight in weights.items():
        bytes_by_reason[reasons[file]] += weight
    while not is_small_share(bytes_by_reason.total(), selected, options):
        ((reason, _),) = bytes_by_reason.most_common(1)
        del bytes_by_reason[reason]
        doubtful = sorted(
            (file for file in weights if weights[file] and reasons[file] is reason), key=weights.__getitem__
        )
        names = format_list((file.path for file in reversed(doubtful)), 2)
        answers = [Answer(f"the corpus is without {names}", removed=doubtful)]
        answers.append(Answer(f"the corpus includes {names}", added=doubtful))
        if reason in (SkipReason.TABLE, SkipReason.CODE):
            answers.append(Answer(f"the corpus is only {names}", removed=selected, added=doubtful))
        problem = t"Much of {files[0].root} would be left out: {names} ({reason.value})."
        yield Question("ambiguous_corpus_files", problem, answers)
