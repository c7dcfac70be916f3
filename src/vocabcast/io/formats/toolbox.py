"""Interlinear text from Toolbox or Shoebox. Each field starts with a marker, and one marker has the text."""

import re

from vocabcast.core.invalid_records import InvalidRecordCollector
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import MAX_OMITTED_SHARE, NoteLogger, ReadNote
from vocabcast.exceptions import InputError, make_ambiguity_error, require_choice
from vocabcast.io.chunking import OmissionCounter, stream_text
from vocabcast.io.sources import Source
from vocabcast.io.sources.limits import limit_chunks
from vocabcast.notes import Option
from vocabcast.text.chunks import TextStream
from vocabcast.text.tokenization.builtin import count_words

MARKER = re.compile(r"^[ \t]*\\(\S+)", re.MULTILINE)
DEFAULT_TEXT_MARKERS, RECORD_MARKER = ("tx", "t"), "ref"
MAX_EXAMPLE_LENGTH = 40

type Fields = list[tuple[str, str]]
"""The marker and the value of each field."""


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the fields of the Toolbox file `source` whose marker is in `options.text_columns`, as one document."""
    fields = _read_fields(source, options, log)
    text_markers = [marker.lstrip("\\") for marker in options.text_columns] or [_find_text_marker(source, fields)]
    for marker in text_markers:
        require_choice(t"marker in {source.name}:", marker, dict(fields))
    other_text = "\n".join(value for marker, value in fields if marker not in text_markers)
    omissions = OmissionCounter({("word", "under other markers"): count_words(other_text)})
    omissions["record", "without the text's marker"] = _count_records(fields, text_markers)[1]
    advice = [t"Choose another marker with {Option('text_column')}."]
    marker_names = " and ".join(f"\\{marker}" for marker in text_markers)
    phrase = t"read as Toolbox, with the text from {marker_names}"
    log(ReadNote("read_as_toolbox", phrase, source.name, +omissions, advice))
    return stream_text(source, "\n".join(value for marker, value in fields if marker in text_markers), options, log)


def _read_fields(source: Source, options: ReadOptions, log: NoteLogger) -> Fields:
    """Return the fields of `source`. Text before the first marker is a malformed record."""
    content = "".join(source.decode_chunks(limit_chunks(source, source.iter_chunks(options.encoding))))
    preamble, *parts = MARKER.split(content.replace("\r\n", "\n").replace("\r", "\n"))
    if not parts:
        raise InputError("no_markers", t"{source.name} has no line that starts with a Toolbox marker, such as \\tx.")
    if preamble.strip():
        invalid = InvalidRecordCollector(source, options, log)
        line_number = preamble.count("\n", 0, len(preamble) - len(preamble.lstrip())) + 1
        invalid.add("text_outside_field", line_number, "this text precedes the first marker")
        invalid.log_note()
    return list(zip(parts[::2], parts[1::2], strict=True))


def _find_text_marker(source: Source, fields: Fields) -> str:
    """Return the one of `DEFAULT_TEXT_MARKERS` that nearly all records have, or raise `InputError` with readings."""
    markers = dict[str, str]()  # the first value with a letter under each marker
    for marker, value in fields:
        if marker not in markers and any(map(str.isalpha, value)):
            markers[marker] = " ".join(value.split())[:MAX_EXAMPLE_LENGTH]
    defaults = [marker for marker in DEFAULT_TEXT_MARKERS if marker in markers]
    record_count, missing_count = _count_records(fields, defaults)
    if len(defaults) == 1 and missing_count <= MAX_OMITTED_SHARE * record_count:
        return defaults[0]
    readings: list[tuple[str, dict[str, object]]] = [
        (f"it starts {example!r}", {"text_column": marker})
        for marker, example in markers.items()
        if marker != RECORD_MARKER and not marker.startswith("_")
    ]
    if len(defaults) > 1:
        readings.append(("both have text", {"text_column": defaults}))
    problem = t"Which marker of {source.name} has the text?"
    if defaults and missing_count:
        problem += t" {missing_count:,} of its {record_count:,} records have no \\{defaults[0]}."
    raise make_ambiguity_error("ambiguous_marker", problem, readings)


def _count_records(fields: Fields, text_markers: list[str]) -> tuple[int, int]:
    """Return the number of records in `fields` that have any content, and how many of them lack `text_markers`."""
    records = [set[str]()]
    for marker, value in fields:
        if marker == RECORD_MARKER:
            records.append(set())
        elif value.strip():
            records[-1].add(marker)
    filled_records = list(filter(None, records[1:]))
    return len(filled_records), sum(record.isdisjoint(text_markers) for record in filled_records)
