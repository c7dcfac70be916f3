"""OpenDocument text, as LibreOffice writes it: the text as it would be printed, with tracked changes accepted."""

from collections.abc import Iterable, Iterator

from lxml import etree

from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger
from vocabcast.exceptions import InputError
from vocabcast.io.formats import office
from vocabcast.io.formats.document_parts import HIDDEN, PartFilter
from vocabcast.io.formats.open_document_styles import TEXT, TextStyles
from vocabcast.io.formats.xml_tree import Element, get_local_name, get_text, replace_content, select_outermost
from vocabcast.io.formats.zip_package import ZipPackage, open_package, resolve_link
from vocabcast.io.sources import Source
from vocabcast.text.chunks import TextStream

OFFICE, TABLE, DRAW, META = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "drawing", "meta")
)
SVG = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"
DUBLIN_CORE, XLINK_HREF = "{http://purl.org/dc/elements/1.1/}", "{http://www.w3.org/1999/xlink}href"
MANIFEST = "META-INF/manifest.xml"
INDEXES = ("table-of-content", "alphabetical-index", "illustration-index", "table-index", "object-index", "user-index")
NON_TEXT_TAGS = (
    *(OFFICE + name for name in ("change-info", "binary-data", "script")),
    *(TEXT + name for name in ("note-citation", "number", "script")),
    *(f"{TEXT}{name}-source" for name in (*INDEXES, "bibliography")),
    *(f"{prefix}{name}" for prefix in (SVG, TABLE) for name in ("title", "desc")),
    *(f"{prefix}*" for prefix in (DUBLIN_CORE, META)),
    "{urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0}sender-initials",
    "{http://www.w3.org/1998/Math/MathML}annotation",
)
"""Metadata, generated labels, templates, code and the descriptions of images."""
TAGS_BY_PART = {
    office.DELETED: (TEXT + "tracked-changes",),
    office.COMMENT: (OFFICE + "annotation",),
    office.CONTENTS: tuple(TEXT + name for name in INDEXES),
    office.PLACEHOLDER: (TEXT + "placeholder",),
    office.RUBY: (TEXT + "ruby-text",),
}
CHARACTERS_BY_TAG = {TEXT + "s": " ", TEXT + "tab": " ", TEXT + "line-break": "\n"}
TRUE_CONDITIONS = ("1", "true")


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the body of the OpenDocument file `source`, followed by its notes, as one document."""
    parts = office.make_part_filter(source, options)
    with open_package(source) as package:
        if MANIFEST in package and package.parse_part(MANIFEST).find(".//{*}encryption-data") is not None:
            raise InputError("encrypted_file", t"{source.name} is encrypted. Save it without a password.")
        content = package.parse_part("content.xml")
        if (body := content.find("{*}body/{*}text")) is None:
            raise InputError("wrong_document_type", t"{source.name} is an OpenDocument file, but not a text.")
        sheet = package.parse_part("styles.xml") if "styles.xml" in package else etree.Element("styles")
        text = _extract_text(package, body, TextStyles(sheet, content), parts)
        for master_pages in sheet.iterfind("{*}master-styles"):
            text += parts.select_text(
                office.HEADER, _extract_text(package, master_pages, TextStyles(sheet, sheet), parts)
            )
    return office.stream_office_text(source, "OpenDocument", text, parts, options, log)


def _extract_text(package: ZipPackage, root: Element, styles: TextStyles, parts: PartFilter) -> str:
    """Return the text under `root` followed by its notes, and record what is omitted in `parts`.

    An unrecognised element counts, as the specification requires inside a paragraph.
    """
    _normalize_markup(root)
    for part, tags in TAGS_BY_PART.items():
        _remove_elements(root.iter(*tags), part, parts)
    if HIDDEN not in parts.kept:
        _remove_elements(_iter_hidden_elements(root), HIDDEN, parts)
        parts.record_text(HIDDEN, styles.remove_hidden_text(root))
    for part, tag in ((office.TABLE, TABLE + "table"), (office.NOTE, TEXT + "note")):
        if part in parts.dropped:
            _remove_elements(root.iter(tag), part, parts)
    for element in select_outermost(root.iter(DRAW + "object", DRAW + "object-ole", OFFICE + "forms")):
        replace_content(element, _select_object_text(package, element, parts))
    styles.mark_superscripts(root)
    for note in list(root.iter(TEXT + "note")):  # notes move to the end, so that they interrupt no sentence
        root.extend(note)
        note.text = " "
    _expand_repeated_cells(package, root)
    return get_text(root)


def _normalize_markup(root: Element) -> None:
    """Remove the elements under `root` that are not text, and spell out its white space and paragraph breaks."""
    etree.strip_elements(root, *NON_TEXT_TAGS, with_tail=False)
    for frame in root.iter(DRAW + "frame"):  # its children are versions of one content, in order of preference
        for version in [child for child in frame if get_local_name(child) in ("text-box", "object", "image")][1:]:
            frame.remove(version)
    for element in root.iter(*CHARACTERS_BY_TAG):
        element.text = CHARACTERS_BY_TAG[element.tag]
    for paragraph in root.iter(TEXT + "p", TEXT + "h"):
        paragraph.text, paragraph.tail = "\n" + (paragraph.text or ""), "\n" + (paragraph.tail or "")


def _remove_elements(elements: Iterable[Element], part: str, parts: PartFilter) -> None:
    """Empty `elements` and record their words as omitted with `part`, unless the user keeps that."""
    if part not in parts.kept:
        for element in select_outermost(elements):
            parts.record_text(part, get_text(element))
            replace_content(element, " " if element.tag == TEXT + "note" else "")


def _iter_hidden_elements(root: Element) -> Iterator[Element]:
    """Yield the sections, paragraphs, fields, rows and cells under `root` that are hidden other than by a style."""
    fields = ("hidden-paragraph", "hidden-text", "variable-set", "variable-input", "user-field-get")
    for element in root.iter(TEXT + "section", *(TEXT + name for name in fields)):
        # The attribute is-hidden stores the value of the condition when the file was saved.
        condition = element.get(TEXT + "condition", "").rpartition(":")[2].strip().lower()
        is_hidden = element.get(TEXT + "is-hidden", condition) in TRUE_CONDITIONS
        display = element.get(TEXT + "display")
        if display == "none" or (is_hidden and display != "true"):
            is_paragraph_field = element.tag == TEXT + "hidden-paragraph"
            yield next(element.iterancestors(TEXT + "p", TEXT + "h"), element) if is_paragraph_field else element
    yield from root.iter(TABLE + "covered-table-cell")
    yield from (row for row in root.iter(TABLE + "table-row") if row.get(TABLE + "visibility", "visible") != "visible")


def _select_object_text(package: ZipPackage, element: Element, parts: PartFilter) -> str:
    """Return the text of the embedded formula, chart, document or form `element` if it is kept, or else record it."""
    content_part = resolve_link("", element.get(XLINK_HREF, "") + "/content.xml")
    if XLINK_HREF in element.attrib and content_part in package:
        _normalize_markup(element := package.parse_part(content_part))
    elif element.tag != OFFICE + "forms" and not len(element):
        parts.other_omissions[office.EMBEDDED_OBJECT] += 1
    if next(element.iter("{*}math"), None) is not None:
        return parts.select_text(office.FORMULA, " ".join(element.itertext()))
    return parts.select_text(office.DRAWING, get_text(element), is_doubtful=True)


def _expand_repeated_cells(package: ZipPackage, root: Element) -> None:
    """Repeat the text of each cell and row under `root` that stands for several identical ones."""
    for element in reversed(list(root.iter(TABLE + "table-row", TABLE + "table-cell"))):
        repeat_count = element.get(TABLE + "number-columns-repeated") or element.get(TABLE + "number-rows-repeated")
        if repeat_count and (text := get_text(element)).strip():
            package.reserve_bytes(len(text) * int(repeat_count))
            replace_content(element, text * int(repeat_count))
