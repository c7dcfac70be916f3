"""`preview`: how an input would be read, from the start of a few of its files."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, Unpack

from vocabcast._utils.formatting import format_count
from vocabcast.core.data import Data, FrequencyList, Origin
from vocabcast.core.options import ReadKeywords, ReadOptions, parse_read_options
from vocabcast.core.origin import merge_origins
from vocabcast.core.read_notes import NoteLogger
from vocabcast.exceptions import InputError
from vocabcast.io.chunking import end_document
from vocabcast.io.formats.registry import resolve_format
from vocabcast.io.reading.input_files import InputFiles, require_applicable_options
from vocabcast.io.reading.pipeline import count_sources
from vocabcast.io.reading.reader import Input, read_files, read_object, resolve_input
from vocabcast.io.reading.text_checks import check_text
from vocabcast.io.sources import Source
from vocabcast.notes import Note
from vocabcast.results import Axes, MultiTextResult, Row
from vocabcast.text.chunks import Content, TextChunk, TextStream

MAX_COMPLETE_BYTES = 1_000_000
"""An input that is stored in no more bytes is read whole, so that its preview has all the notes and errors."""
HEAD_BYTES = 20_000
TOKEN_COUNT = 30
MAX_PRINTED_ROW_COUNT = 20
ROLE_LABELS = {"f": "counts", "type": "types", "token": "one token a row", "ids": "token ids"}


class PreviewFile(NamedTuple):
    """A file of the input. It has a `format` if it is read, and otherwise the reason why it is `left_out`."""

    file: str
    format: str = ""
    left_out: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Preview(MultiTextResult):
    """How an input would be read, as `preview` returns it.

    Attributes:
        input_files: Each file's name, and its `format` or the reason why it is `left_out`.
        columns: For a table, the name and the role of each column.
        first_tokens: The first tokens, or the first types of a table of counts, by the name of their input.
        is_complete: Whether all of the input was read. If not, the notes cover only the start of a few files.
        files: The input files.
        note_records: The notes on how the input was read, and on what was left out.
        settings: The options that the input was read with.

    Examples:
        >>> dict(vc.preview("speeches.csv").columns)["text"]
        'text'
    """

    input_files: tuple[PreviewFile, ...]
    columns: tuple[tuple[str, str], ...]
    first_tokens: Mapping[str, list[str]]
    is_complete: bool
    files: tuple[Path, ...]
    note_records: tuple[Note, ...]
    settings: Mapping[str, Any]

    def rows(self) -> list[Row]:
        """Return a row for each file, with its format or the reason why it is left out."""
        return [file._asdict() for file in self.input_files]

    def build_json_fields(self) -> dict[str, Any]:
        """Return the files, the columns and the first tokens."""
        columns = [{"column": name, "role": role} for name, role in self.columns]
        fields = {"is_complete": self.is_complete, "files": self.rows(), "columns": columns}
        return fields | {"first_tokens": dict(self.first_tokens)}

    def build_sections(self) -> list[str | list[Row]]:
        """Return the tables of files and of columns, and the first tokens."""
        read_rows = [{"read": file.file, "format": file.format} for file in self.input_files if not file.left_out]
        skipped_rows = [{"left out": file.file, "reason": file.left_out} for file in self.input_files if file.left_out]
        column_rows = [{"column": name, "role": role} for name, role in self.columns]
        sections: list[str | list[Row]] = []
        for rows, noun in ((read_rows, "file"), (skipped_rows, "file"), (column_rows, "column")):
            sections.append(rows[:MAX_PRINTED_ROW_COUNT] or "")
            if hidden_rows := rows[MAX_PRINTED_ROW_COUNT:]:
                sections.append(f"And {format_count(len(hidden_rows), f'more {noun}')}, which the JSON output lists.")
        sections += (f"{name} begins: {' | '.join(tokens)}" for name, tokens in self.first_tokens.items())
        if not self.is_complete:
            sections.append(
                "Only the start of one file of each format was read, and no metadata or filter was applied. "
                "Counting checks the whole input, so it may leave out more, or ask a question."
            )
        return sections

    def plot(self, ax: Axes | None = None) -> NoReturn:
        """Raise `InputError`, because a preview has no counts to plot."""
        raise InputError("no_plot", t"A preview has no plot.")

    def describe_procedure(self) -> list[str]:
        """Return no sentences, because a preview computes nothing."""
        return []


def preview(sources: Input, **reading: Unpack[ReadKeywords]) -> Preview:
    """Show how an input would be read, without counting all of it.

    Args:
        sources: Any input that `read` accepts.
        reading: The options of `read`.

    Returns:
        The files that are read and left out, the role of each column, the first tokens, and the notes.

    Raises:
        InputError: If the part that is read is malformed or ambiguous. The error is the one that `read` would raise.

    Examples:
        >>> vc.preview("novel.txt").input_files[0].format
        'text'
    """
    options = parse_read_options(reading)
    resolved = resolve_input(sources, options)
    if not isinstance(resolved, InputFiles):
        data = read_object(resolved, options)
        return _build_preview((), {data.origin.name or "The input": data}, data.origin, is_complete=True)
    require_applicable_options(resolved.sources, options)
    formats = [resolve_format(source.name, options).name for source in resolved.sources]
    input_files = [PreviewFile(source.name, name) for source, name in zip(resolved.sources, formats, strict=True)]
    input_files += (PreviewFile(file.name, left_out=file.reason.value) for file in resolved.skipped)
    sizes = [source.size for source in resolved.sources]
    if None not in sizes and sum(filter(None, sizes)) <= MAX_COMPLETE_BYTES:
        data = read_files(resolved, options)
        return _build_preview(input_files, {data.origin.name: data}, data.origin, is_complete=True)
    first_sources = dict(zip(reversed(formats), reversed(resolved.sources), strict=True)).values()
    heads = {source.name: check_text(count_sources([source], options, _read_head), options) for source in first_sources}
    origin = merge_origins([data.origin for data in heads.values()] + [resolved.origin])
    return _build_preview(input_files, heads, origin, is_complete=False)


def _read_head(source: Source, options: ReadOptions, log: NoteLogger) -> Content:
    """Return the start of the text of `source`, or all of it if it holds counts."""
    content = resolve_format(source.name, options).read(source, options, log)
    if isinstance(content, TextStream):
        return content._replace(chunks=_truncate_chunks(source, content.chunks))
    return content


def _truncate_chunks(source: Source, chunks: Iterable[TextChunk]) -> Iterator[TextChunk]:
    """Yield about the first `HEAD_BYTES` of the `chunks` of `source`, and end the document that they stop in."""
    remaining_bytes = HEAD_BYTES
    for chunk in chunks:
        if len(chunk.text) <= remaining_bytes:
            remaining_bytes -= len(chunk.text)
            yield chunk
            continue
        text = chunk.text[:remaining_bytes]
        text = text[: max(text.rfind(b"\n"), text.rfind(b" "), 0)] or text.decode(errors="ignore").encode()
        yield chunk._replace(text=text, document_metadata=chunk.document_metadata[: text.count(b"\0")])
        yield end_document(source, b"", None)
        return


def _build_preview(
    input_files: Iterable[PreviewFile], data_by_name: Mapping[str, Data], origin: Origin, *, is_complete: bool
) -> Preview:
    """Return the preview of the data that were read, whose files, notes and options are in `origin`."""
    notes = origin.note_records
    roles = (column for note in notes for column in note.params.get("columns", ()))
    columns = tuple(dict.fromkeys((name, ROLE_LABELS.get(role, role)) for role, name in roles))
    first_tokens = {name: tokens for name, data in data_by_name.items() if (tokens := _list_first_tokens(data))}
    return Preview(tuple(input_files), columns, first_tokens, is_complete, origin.files, notes, origin.settings)


def _list_first_tokens(data: Data) -> list[str]:
    """Return the first tokens of `data`, or its first types if its tokens have no order. A spectrum has neither."""
    if data.has_tokens and not data.origin.properties.is_unordered:
        return [str(data.types[index]) for index in data.ids[:TOKEN_COUNT]]
    if data.has_positions or isinstance(data, FrequencyList):
        return list(map(str, islice(data.types, TOKEN_COUNT)))
    return []
