"""HTML, parsed as browsers parse it, and XHTML, which is XML."""

import io
import re
from functools import partial
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser

from vocabcast._utils.paths import get_format_suffix
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.exceptions import InputError
from vocabcast.io.chunking import OmissionCounter, stream_text
from vocabcast.io.formats.document_parts import PartFilter
from vocabcast.io.formats.html_text import DOUBTFUL_PARTS, KEEPABLE_PARTS, extract_text
from vocabcast.io.formats.superscripts import resolve_superscripts
from vocabcast.io.formats.xhtml import XML_DECLARATION, convert_xhtml, expand_empty_tags, require_closing_tag
from vocabcast.io.formats.xml_tree import read_markup
from vocabcast.io.sources import Source
from vocabcast.notes import Option
from vocabcast.text.chunks import TextStream

MAX_DEPTH = 10_000
"""The standard parsing algorithm takes time quadratic in the nesting depth."""
NESTABLE_TAG = re.compile(rb"<(/?)(?:div|span|font|b|i|em|strong|ul|ol|table|section|blockquote|center)[\s>]")
UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the visible text of the HTML page `source` as one document."""
    text, parts = _read_page(source, options, None, is_xhtml=get_format_suffix(source.name) == ".xhtml")
    parts.require_decision([text], DOUBTFUL_PARTS)
    phrase = t"read as HTML, without scripts and styles"
    log(ReadNote("read_as_html", phrase, source.name, parts.get_omissions(), parts.get_advice()))
    return stream_text(source, text, options, log)


def extract_page_text(
    name: str, markup: bytes, options: ReadOptions, charset: str | None = None
) -> tuple[str, OmissionCounter]:
    """Return the text and omissions of the web page `markup`, which was served in `charset`. `name` is for errors."""
    text, parts = _read_page(Source(name, partial(io.BytesIO, markup)), options, charset, is_xhtml=False)
    return text, parts.get_omissions()


def _read_page(source: Source, options: ReadOptions, charset: str | None, *, is_xhtml: bool) -> tuple[str, PartFilter]:
    """Return the text of the page `source`, and the record of its omitted parts."""
    parts = PartFilter(source.name, options)
    parts.require_names(KEEPABLE_PARTS)
    page = parse_html(source, options, charset, is_xhtml=is_xhtml)
    return resolve_superscripts(extract_text(page, parts), parts), parts


def parse_html(
    source: Source, options: ReadOptions, charset: str | None = None, *, is_xhtml: bool = False
) -> LexborHTMLParser:
    """Parse `source`, as XML if `is_xhtml` or if it has an XML declaration.

    It is decoded with `options.encoding` if that is set, or else as UTF-8, `charset` or the encoding that it declares.
    """
    markup = read_markup(source, options)
    if markup.startswith(UTF16_BOMS):
        with source.translate_errors("utf-16"):
            markup = markup.decode("utf-16").encode()
    declaration = XML_DECLARATION.match(markup)
    # Valid UTF-8 overrides the declaration, which editors often leave unchanged when they convert a page.
    if options.encoding == "utf-8" and (not _is_utf8_text(markup) or b"\x1b$" in markup):  # or ISO 2022
        markup = _convert_to_utf8(source, markup, charset or (declaration and (declaration[1] or b"").decode()) or "")
    if is_xhtml:
        require_closing_tag(source.name, markup)
    _require_shallow_nesting(source, markup)
    return LexborHTMLParser(expand_empty_tags(convert_xhtml(source.name, markup, is_xml=is_xhtml or bool(declaration))))


def _convert_to_utf8(source: Source, markup: bytes, charset: str) -> bytes:
    """Return `markup` as UTF-8, decoded as a browser would with the label `charset`, or else its own declaration."""
    _require_shallow_nesting(source, markup)
    prefix = b'<meta charset="%s">' % re.sub(rb"[^\w:.-]", b"", charset.encode(errors="ignore")) if charset else b""
    converted = LexborHTMLParser(prefix + markup, encoding=True).raw_html.removeprefix(prefix)
    if not _is_utf8_text(converted) or "\ufffd".encode() in converted:
        remedy = t"Name its encoding with {Option('encoding')}."
        raise InputError("invalid_encoding", t"{source.name} is neither UTF-8 nor what it declares. {remedy}")
    return converted


def _require_shallow_nesting(source: Source, markup: bytes) -> None:
    """Raise `InputError` if `markup` nests elements deeper than `MAX_DEPTH`."""
    if markup.count(b"<") > MAX_DEPTH:
        depths = accumulate(-1 if slash else 1 for slash in NESTABLE_TAG.findall(markup.lower()))
        if max(depths, default=0) > MAX_DEPTH:
            raise InputError("markup_too_deep", t"{source.name} nests elements over {MAX_DEPTH:,} deep, the limit.")


def _is_utf8_text(content: bytes) -> bool:
    """Return whether `content` is valid UTF-8 without NUL characters."""
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return b"\0" not in content
