"""An EPUB book: its content documents in reading order, without its navigation."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.exceptions import InputError
from vocabcast.io.chunking import stream_text
from vocabcast.io.formats import html_text
from vocabcast.io.formats.document_parts import UNKNOWN, PartFilter
from vocabcast.io.formats.html import parse_html
from vocabcast.io.formats.html_styles import parse_sheet
from vocabcast.io.formats.superscripts import resolve_superscripts
from vocabcast.io.formats.xml_tree import Element
from vocabcast.io.formats.zip_package import PART_OPTIONS, ZipPackage, open_package, resolve_link
from vocabcast.io.sources.source import Source, make_damage_error
from vocabcast.text.chunks import TextStream

ENCRYPTION_PART = "META-INF/encryption.xml"
NAVIGATION_TYPES = ("toc", "landmarks", "page-list", "loi", "lot", "pagebreak", "noteref", "backlink")
NAVIGATION_SELECTOR = "nav, [class]:is(.pagenum, .pageno, .x-ebookmaker-pageno), " + ", ".join(
    f"[{attribute}]:is({', '.join(f'[{attribute}~={prefix}{name}]' for name in NAVIGATION_TYPES)})"
    for attribute, prefix in ((r"epub\:type", ""), ("role", "doc-"))
)
"""Testing for an attribute before its values makes the query several times faster."""
HTML_TYPES, SVG_TYPE = ("application/xhtml+xml", "text/html", "text/x-oeb1-document"), "image/svg+xml"
CONTENTS, UNLISTED = "contents", "unlisted"
REASONS = {"nav": "in navigation", CONTENTS: "on the contents page", UNLISTED: "outside the reading order"}


class Item(NamedTuple):
    """A file in the manifest of a book."""

    path: str
    media_type: str
    fallback_id: str | None
    is_navigation: bool


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the chapters of the EPUB file `source` as one document, with its title and author as metadata."""
    parts = PartFilter(source.name, options, **REASONS)
    parts.require_names((*html_text.KEEPABLE_PARTS, *REASONS, UNKNOWN))
    with open_package(source) as package:
        book_paths = [
            root.get("full-path") for root in package.parse_part("META-INF/container.xml").iter("{*}rootfile")
        ]
        if not book_paths:
            raise make_damage_error(source.name, "its container names no package")
        parts.other_omissions["rendition", "besides the default"] += len(book_paths) - 1
        book = package.parse_part(book_paths[0])
        text = resolve_superscripts("\n".join(_iter_texts(package, book, book_paths[0], parts)), parts)
    parts.word_counts.pop("title", None)  # the title of a chapter's file is metadata
    parts.require_decision([text], html_text.DOUBTFUL_PARTS)
    phrase = t"read as EPUB, in reading order"
    log(ReadNote("read_as_epub", phrase, source.name, parts.get_omissions(), parts.get_advice()))
    fields = {"title": book.findtext(".//{*}title"), "author": book.findtext(".//{*}creator")}
    metadata = {name: " ".join(value.split()) for name, value in fields.items() if value}
    return stream_text(source, text, options, log, metadata)


def _iter_texts(package: ZipPackage, book: Element, book_path: str, parts: PartFilter) -> Iterator[str]:
    """Yield the counted text of each file of `book`, and record the other files that have words in `parts`."""
    spine, unlisted = _list_items(package, book, book_path)
    _require_unencrypted(package, spine)
    package.require_capacity(item.path for item in (*spine, *unlisted) if _is_content_document(item))
    # A link with a fragment points into a file that also holds other text.
    links = (reference.get("href", "") for reference in book.iterfind("{*}guide/{*}reference[@type='toc']"))
    contents_paths = {resolve_link(book_path, link) for link in links if "#" not in link and len(spine) > 1}
    read_sheet = cache(partial(_read_sheet, package))
    for item in spine:
        if _is_content_document(item):
            text = _extract_page_text(package, item, parts, read_sheet)
            yield parts.select_text(CONTENTS, text, is_doubtful=True) if item.path in contents_paths else text
        elif item.media_type.startswith(("image/", "audio/", "video/")):
            parts.other_omissions["page", "of images or recordings"] += 1
        elif item.media_type.endswith("xml"):
            yield parts.select_text(UNKNOWN, " ".join(package.parse_part(item.path).itertext()), is_doubtful=True)
        else:
            parts.record_unreadable(item.path)
    for item in unlisted:
        yield parts.select_text(UNLISTED, _extract_page_text(package, item, parts, read_sheet), is_doubtful=True)


def _list_items(package: ZipPackage, book: Element, book_path: str) -> tuple[list[Item], list[Item]]:
    """Return the items in the spine of `book`, each replaced by its fallback if needed, and its other HTML items."""
    items = {
        entry.get("id"): Item(
            resolve_link(book_path, entry.get("href", "")),
            entry.get("media-type", "").partition(";")[0].strip().lower(),
            entry.get("fallback"),
            "nav" in entry.get("properties", "").split(),
        )
        for entry in book.iterfind("{*}manifest/{*}item")
    }
    spine, used_paths = {}, set[str]()
    for reference in book.iterfind("{*}spine/{*}itemref"):
        if (item_id := reference.get("idref")) not in items:
            raise make_damage_error(package.name, f"its spine names {item_id}, which is not in its manifest")
        versions = {}
        while item_id in items and item_id not in versions:
            versions[item_id], item_id = items[item_id], items[item_id].fallback_id
        item = min(versions.values(), key=lambda version: not _is_content_document(version))
        spine[item.path] = item
        used_paths.update(version.path for version in versions.values())
    pages = (item for item in items.values() if item.media_type in HTML_TYPES and not item.is_navigation)
    return list(spine.values()), [item for item in pages if item.path not in used_paths and item.path in package]


def _is_content_document(item: Item) -> bool:
    """Return whether `item` is XHTML or SVG, the formats that every reading system shows."""
    return item.media_type in (*HTML_TYPES, SVG_TYPE)


def _require_unencrypted(package: ZipPackage, spine: list[Item]) -> None:
    """Raise `InputError` if an item of `spine` is encrypted. Often only the fonts are, which does not matter."""
    ciphers = package.parse_part(ENCRYPTION_PART).iter("{*}CipherReference") if ENCRYPTION_PART in package else ()
    if {resolve_link("", cipher.get("URI", "")) for cipher in ciphers} & {item.path for item in spine}:
        raise InputError("encrypted_file", t"{package.name} is encrypted with DRM, so its text cannot be read.")


def _extract_page_text(package: ZipPackage, item: Item, parts: PartFilter, read_sheet: Callable[[str], str]) -> str:
    """Return the text of the content document `item`, as its style sheets show it."""
    page = parse_html(package.read_part(item.path), PART_OPTIONS, is_xhtml=True)
    load_sheet = partial(_load_sheets, read_sheet, item.path)
    is_drawing = item.media_type == SVG_TYPE
    return html_text.extract_text(
        page, parts, load_sheet, navigation_selector=NAVIGATION_SELECTOR, is_drawing=is_drawing
    )


def _read_sheet(package: ZipPackage, path: str) -> str:
    """Return the text of the style sheet `path`, or an empty string if it is not in `package`."""
    return package.read_bytes(path).decode("utf-8-sig", errors="replace") if path in package else ""


def _load_sheets(read_sheet: Callable[[str], str], page_path: str, url: str) -> list[str]:
    """Return the text of the style sheet that `page_path` links to with `url`, after those that it imports."""
    sheets: dict[str, str] = {}
    pending = [resolve_link(page_path, url)]
    while pending:
        if (path := pending.pop()) not in sheets:
            sheets[path] = read_sheet(path)
            pending += [resolve_link(path, link) for link in parse_sheet(sheets[path]).imports]
    return list(reversed(sheets.values()))
