"""The option `skip_invalid`: a malformed record is an error without it, and is skipped and reported with it.

A damaged container, such as a truncated gzip stream, is not a malformed record. It is always an error.
"""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from vocabcast._utils.formatting import format_count, join_with_and
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.exceptions import InputError
from vocabcast.notes import Message, Note, Option

MAX_POSITION_COUNT = 5
MALFORMED_RECORD = "malformed record"


class RecordSource(Protocol):
    """The members of `io.sources.Source` that locate a record."""

    @property
    def name(self) -> str:
        """The name of the input in messages."""

    @property
    def opener(self) -> object:
        """`io.BytesIO` for an input that has rows instead of lines."""

    @property
    def start(self) -> int:
        """The byte offset from which lines are numbered."""

    def make_line_error(self, code: str, line: int, problem: Message) -> InputError:
        """Return the error with `code` for `problem` at `line`."""


class MalformedRecordError(Exception):
    """One record cannot be read. The reader that knows its line passes `code` and `problem` to its collector."""

    def __init__(self, code: str, problem: Message) -> None:
        super().__init__(code, problem)
        self.code, self.problem = code, problem


class SkipNote(ReadNote):
    """Reports `count` skipped items of the singular `unit`, of which the first are at `lines` of `source_name`.

    `lines` are numbered from byte `start`. If that is not 0, each earlier byte range of the file must also log a note,
    with its `line_count`. The merged note adds those up, so that no worker has to read the file from its beginning.
    """

    def __init__(
        self,
        source_name: str,
        count: int,
        lines: Iterable[int],
        unit: str = MALFORMED_RECORD,
        *,
        line_label: str = "line",
        start: int = 0,
        line_count: int = 0,
    ) -> None:
        super().__init__("invalid_records_skipped", t"skipped invalid input", source_name, {(unit, ""): count})
        self.lines, self.line_label = tuple(lines)[:MAX_POSITION_COUNT], line_label
        self.start, self.line_count = start, line_count

    @classmethod
    def merge_group(cls, notes: Sequence[Any]) -> Note | None:
        """Return one note with the total count and the first `lines` of `notes`, or None if nothing was skipped."""
        counts, line_offsets, positions = Counter[str](), Counter[str](), list[tuple[str, int, str]]()
        for note in sorted(notes, key=lambda note: (note.source_name, note.start, note.line_count)):
            counts.update({unit: count for (unit, _), count in note.omissions.items() if count})
            line_offset = line_offsets[note.source_name] if note.start else 0
            positions += [(note.source_name, line_offset + line, note.line_label) for line in note.lines]
            line_offsets[note.source_name] += note.line_count
        if not counts:
            return None
        positions = sorted(positions)[:MAX_POSITION_COUNT]
        amounts = join_with_and(format_count(count, unit) for unit, count in sorted(counts.items()))
        message = t"Skipped {amounts}"
        for index, (name, line, label) in enumerate(positions):
            message += (t"; " if index else t": ") + t"{name}, {label} {line}"
        if positions and (other_count := counts.total() - len(positions)):
            message += t"; and {other_count:,} more"
        return Note(
            notes[0].code,
            message + t".",
            omitted_count=counts.total(),
            lines=[line for _, line, _ in positions],
            methods_sentence=f"Reading skipped {amounts}.",
        )


class InvalidRecordCollector:
    """Raises an error for a malformed record of `source`, or counts the record if `options.skip_invalid` is set.

    A reader calls `add` for each malformed record and then skips it, and calls `log_note` at the end of the input.
    `line_label` says what the numbers of the records are, if they are not lines: "row" or "record".
    `options` is None for an input to which `skip_invalid` does not apply.
    """

    def __init__(
        self, source: RecordSource, options: ReadOptions | None, log: NoteLogger, line_label: str = ""
    ) -> None:
        self._source, self._options, self._log = source, options, log
        self._is_skipping = options is not None and options.skip_invalid
        self._line_label = line_label or ("row" if source.opener is io.BytesIO else "line")
        self.count, self._lines = 0, list[int]()

    def add(self, code: str, line: int, problem: Message) -> None:
        """Count the record at `line`. Without `skip_invalid`, raise "NAME, line N: `problem`." with `code`."""
        if not self._is_skipping:
            if self._line_label == "line":
                error = self._source.make_line_error(code, line, problem)
            else:
                location = f"{self._source.name}, {self._line_label} {line}"
                error = InputError(code, t"{location}: {problem}.", location=location)
            raise add_skip_advice(error) if self._options else error
        self.count += 1
        if len(self._lines) < MAX_POSITION_COUNT:
            self._lines.append(line)

    def log_note(self, line_count: int = 0) -> None:
        """Log the skipped records. The reader of a byte range passes the range's `line_count`."""
        if self.count or (self._is_skipping and line_count):
            name, start, label = self._source.name, self._source.start, self._line_label
            self._log(SkipNote(name, self.count, self._lines, line_label=label, start=start, line_count=line_count))


def add_skip_advice(error: InputError, unit: str = MALFORMED_RECORD) -> InputError:
    """Return `error` with a sentence that names `skip_invalid` as the way to skip each such `unit`."""
    advice = t"To skip and report each {unit}, add {Option('skip_invalid', True)}."
    return InputError(error.code, t"{error.note} {advice}", **error.params)
