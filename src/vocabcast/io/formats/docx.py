"""Word's .docx: the text as it would be printed, with tracked changes accepted."""

import io
import posixpath
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from lxml import etree

from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger
from vocabcast.exceptions import InputError
from vocabcast.io.formats import office
from vocabcast.io.formats.document_parts import UNKNOWN, PartFilter
from vocabcast.io.formats.docx_story import Story, extract_drawing_text
from vocabcast.io.formats.docx_styles import WordStyles, get_attribute
from vocabcast.io.formats.xml_tree import get_local_name
from vocabcast.io.formats.zip_package import PART_OPTIONS, ZipPackage, open_package, resolve_link
from vocabcast.io.sources.source import Source, make_damage_error
from vocabcast.text.chunks import TextStream

PARTS_BY_STORY_KIND = {"header": office.HEADER, "footer": office.HEADER, "comments": office.COMMENT}
DRAWING_KINDS, OBJECT_KINDS = ("chart", "chartEx", "diagramData"), ("oleObject", "package")
NON_TEXT_KINDS = (
    "styles stylesWithEffects numbering settings webSettings fontTable theme customXml glossaryDocument people image "
    "hyperlink commentsExtended commentsIds commentsExtensible diagramLayout diagramColors diagramQuickStyle "
    "diagramDrawing keyMapCustomizations control footnotes endnotes aFChunk"
)
"""The kinds of related part that hold no text of their own, or that are read through another part."""
HTML_TYPES, MHTML_TYPES = ("text/html", "application/xhtml+xml"), ("message/rfc822", "multipart/related")


class Relationship(NamedTuple):
    """A link from one part of a package to the part `target`. `kind` is the last segment of its type."""

    id: str
    kind: str
    target: str


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the body of the Word file `source`, followed by its footnotes and endnotes, as one document."""
    parts = office.make_part_filter(source, options)
    with open_package(source) as package:
        text = _WordDocument(package, parts).extract_text()
    return office.stream_office_text(source, "Word", text, parts, options, log)


class _WordDocument:
    """The Word document in `package`, whose omitted text is recorded in `parts`."""

    def __init__(self, package: ZipPackage, parts: PartFilter) -> None:
        self._package, self._parts = package, parts
        self._relationships_by_part: dict[str, list[Relationship]] = {}
        self._main_part = next(iter(self._find_targets("", "officeDocument")), "word/document.xml")
        sheets = map(package.parse_part, self._find_targets(self._main_part, "styles"))
        self._styles = WordStyles(next(sheets, etree.Element("styles")))

    def extract_text(self) -> str:
        """Return the text of the body, the notes, and the other parts that the user keeps."""
        body = self._load_story(self._main_part)
        if get_local_name(body.root) != "document":
            raise InputError("wrong_document_type", t"{self._package.name} is an office file, but not a Word document.")
        texts = [self._read_story(body, self._main_part)]
        note_parts = [name for kind in ("footnotes", "endnotes") for name in self._find_targets(self._main_part, kind)]
        for part_name in note_parts:
            notes = self._load_story(part_name)
            for note in notes.root:
                if part := body.omitted_notes.get((get_local_name(note), get_attribute(note, "id"))):
                    notes.remove_elements([note], part)
                elif get_attribute(note, "type") not in ("", "normal"):  # a separator or a continuation notice
                    notes.remove_elements([note], office.HEADER)
            text = self._read_story(notes, part_name)
            texts.append(self._parts.select_text(office.NOTE, text) if office.NOTE in self._parts.dropped else text)
        texts += (text for name in (self._main_part, *note_parts) for text in self._iter_related_texts(name))
        return "\n".join(texts)

    def _load_story(self, part_name: str) -> Story:
        """Parse the part `part_name` as a story."""
        return Story(self._package.parse_part(part_name), self._styles, self._parts)

    def _read_story(self, story: Story, part_name: str) -> str:
        """Return the text of `story`, which is in `part_name`, including the files that it imports."""
        story.remove_omitted_parts()
        if chunks := list(story.root.iter("{*}altChunk")):
            targets = {link.id: link.target for link in self._list_relationships(part_name)}
            for chunk in chunks:
                link_id = next((value for name, value in chunk.items() if name.endswith("}id")), "")
                if link_id not in targets:
                    raise make_damage_error(self._package.name, f"its imported part {link_id} is missing")
                story.set_text(chunk, self._read_imported_part(targets[link_id]))
        return story.extract_text(story.root)

    def _iter_related_texts(self, part_name: str) -> Iterator[str]:
        """Yield the text of the parts related to `part_name` that the user keeps, and record the others."""
        for kind, target in dict.fromkeys(link[1:] for link in self._list_relationships(part_name)):
            if kind in PARTS_BY_STORY_KIND:
                yield self._parts.select_text(
                    PARTS_BY_STORY_KIND[kind], self._read_story(self._load_story(target), target)
                )
            elif kind in DRAWING_KINDS:
                text = extract_drawing_text(self._package.parse_part(target))
                yield self._parts.select_text(office.DRAWING, text, is_doubtful=True)
            elif kind in OBJECT_KINDS:
                self._parts.other_omissions[office.EMBEDDED_OBJECT] += 1
            elif kind == "subDocument":
                self._parts.record_unreadable(f"the linked document {posixpath.basename(target)}")
            elif kind not in NON_TEXT_KINDS.split() and target.endswith(".xml") and target in self._package:
                text = " ".join(self._package.parse_part(target).itertext())
                yield self._parts.select_text(UNKNOWN, text, is_doubtful=True)

    def _read_imported_part(self, part_name: str) -> str:
        """Return the text of the part `part_name`, which an `altChunk` imports from HTML, plain text or Word."""
        source, content_type = self._package.read_part(part_name), self._find_content_type(part_name)
        if content_type in (*HTML_TYPES, *MHTML_TYPES):
            return _read_web_page(source, content_type, self._parts)
        content = self._package.read_bytes(part_name)
        if content_type == "text/plain":
            with source.translate_errors():
                return content.decode("utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
        if content.startswith(b"PK") and ("wordprocessingml" in content_type or "ms-word" in content_type):
            with open_package(source, self._package) as package:
                return _WordDocument(package, self._parts).extract_text()
        self._parts.record_unreadable(part_name)
        return ""

    def _find_content_type(self, part_name: str) -> str:
        """Return the media type that the package declares for `part_name`, or an empty string."""
        entries = self._package.parse_part("[Content_Types].xml")
        types = {
            entry.get("PartName", entry.get("Extension", "")).lower(): entry.get("ContentType") for entry in entries
        }
        return str(types.get(f"/{part_name.lower()}") or types.get(part_name.lower().rpartition(".")[2], "")).lower()

    def _find_targets(self, part_name: str, kind: str) -> list[str]:
        """Return the names of the parts to which `part_name` has a relationship of `kind`."""
        return list(dict.fromkeys(link.target for link in self._list_relationships(part_name) if link.kind == kind))

    def _list_relationships(self, part_name: str) -> list[Relationship]:
        """Return the relationships of the part `part_name`, or those of the package if that is empty."""
        if part_name not in self._relationships_by_part:
            self._relationships_by_part[part_name] = self._parse_relationships(part_name)
        return self._relationships_by_part[part_name]

    def _parse_relationships(self, part_name: str) -> list[Relationship]:
        """Return the entries in the relationships part that belongs to `part_name`, if there is one."""
        directory, file_name = posixpath.split(part_name)
        if (relationships_part := posixpath.join(directory, "_rels", f"{file_name}.rels")) not in self._package:
            return []
        return [
            Relationship(
                link.get("Id"), link.get("Type", "").rpartition("/")[2], resolve_link(part_name, link.get("Target", ""))
            )
            for link in self._package.parse_part(relationships_part)
        ]


def _read_web_page(source: Source, content_type: str, parts: PartFilter) -> str:
    """Return the text of `source`, an HTML, XHTML or MHTML file according to `content_type`."""
    from email import message_from_bytes

    from vocabcast.io.formats.html import parse_html
    from vocabcast.io.formats.html_text import extract_text

    charset = None
    if content_type in MHTML_TYPES:
        message = message_from_bytes(b"".join(source.iter_raw_chunks()))
        page = next((entity for entity in message.walk() if entity.get_content_type() in HTML_TYPES), None)
        if page is None or not isinstance(markup := page.get_payload(decode=True), bytes):
            parts.record_unreadable(source.name)
            return ""
        source, charset = Source(source.name, partial(io.BytesIO, markup)), page.get_content_charset()
    return extract_text(parse_html(source, PART_OPTIONS, charset, is_xhtml=content_type.endswith("xml")), parts)
