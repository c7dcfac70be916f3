"""What the Word and OpenDocument readers share: the names of a document's parts, style inheritance, and the note."""

from collections.abc import Mapping

from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.io.chunking import stream_text
from vocabcast.io.formats.document_parts import HIDDEN, SUPERSCRIPT, UNKNOWN, UNREADABLE, PartFilter
from vocabcast.io.formats.superscripts import resolve_superscripts
from vocabcast.io.formats.xml_tree import require_known_entities
from vocabcast.io.sources import Source
from vocabcast.text.chunks import TextStream

NOTE, TABLE = "note", "table"
"""The parts that count unless they are dropped. All others count only if they are kept."""
COMMENT, CONTENTS, DELETED, DRAWING = "comment", "contents", "del", "drawing"
FORMULA, HEADER, PLACEHOLDER, RUBY = "formula", "header", "placeholder", "rt"
REASONS = {
    NOTE: "in notes",
    TABLE: "in tables",
    COMMENT: "in comments",
    CONTENTS: "in the table of contents or index",
    DELETED: "deleted in tracked changes",
    DRAWING: "in charts and diagrams",
    FORMULA: "in formulas",
    HEADER: "in headers and footers",
    PLACEHOLDER: "in placeholders",
    RUBY: "in ruby annotations",
}
PART_NAMES = (*REASONS, HIDDEN, SUPERSCRIPT, UNKNOWN)
EMBEDDED_OBJECT = ("embedded object", "")


def make_part_filter(source: Source, options: ReadOptions) -> PartFilter:
    """Return the filter for the office document `source`. Raise `InputError` if `options` name an unknown part."""
    parts = PartFilter(source.name, options, **REASONS)
    parts.require_names(PART_NAMES, (*PART_NAMES, UNREADABLE))
    return parts


def stream_office_text(
    source: Source, format_name: str, text: str, parts: PartFilter, options: ReadOptions, log: NoteLogger
) -> TextStream:
    """Return `text` as the document of `source`, and log what `parts` omitted, unless the user must decide."""
    require_known_entities(source.name, text)
    text = resolve_superscripts(text, parts)
    parts.require_decision([text])
    phrase = t"read as {format_name}{'' if NOTE in parts.dropped else ', with its notes'}"
    log(ReadNote("read_as_office_document", phrase, source.name, parts.get_omissions(), parts.get_advice()))
    return stream_text(source, text, options, log)


def inherit_values[Key](values: Mapping[Key, bool], parents: Mapping[Key, Key]) -> dict[Key, bool]:
    """Return `values`, a property by style, extended to the styles that inherit it through `parents`."""
    children: dict[Key, list[Key]] = {}
    for style, parent in parents.items():
        children.setdefault(parent, []).append(style)
    inherited, pending = dict(values), list(values)
    while pending:
        parent = pending.pop()
        heirs = [style for style in children.get(parent, ()) if style not in inherited]
        inherited |= dict.fromkeys(heirs, inherited[parent])
        pending += heirs
    return inherited
