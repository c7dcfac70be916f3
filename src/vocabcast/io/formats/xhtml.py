"""Rewrite the XML syntax of XHTML and SVG, so that an HTML parser finds the same elements and text in it."""

import io
import re
from functools import partial

import regex
from lxml import etree

from vocabcast.core.options import ReadOptions
from vocabcast.io.formats.xml_tree import parse_xml, require_known_entities
from vocabcast.io.sources.source import Source, make_damage_error

XML_DECLARATION = re.compile(rb"""(?:\xef\xbb\xbf)?\s*<\?xml\s(?:[^>]*?encoding\s*=\s*["']([\w.:-]+))?[^>]*>""")
EMPTY_TAG_END = regex.compile(rb"/>(?<=(?=<(?i:(?!(?:br|hr|img|link|meta)\b)([a-z][\w:-]*+)))<[^<>]*+/>)")
"""Captures the tag's name. A search for the literal `/>` is much faster than a test at every `<`."""
CODE_ELEMENT = re.compile(rb"<(script|style)\b[^<>]*+(?<!/)>[^<]*+(?:<(?!/\1)[^<]*+)*+")
PREFIX_DECLARATION = re.compile(
    rb"""xmlns:([\w.-]+)\s*=\s*["']http://www\.(?:w3\.org/(?:1999/xhtml|1998/Math/MathML|2000/svg)|(idpf)\.org/2007/ops)"""
)
CLOSING_TAG, MAX_TRAILER_BYTES = re.compile(rb"(?i)</(?:\w+:)?(?:html|body|svg)\s*>|<svg\b[^<>]*/>"), 4000
"""A complete page has this tag within this distance of its end."""


def convert_xhtml(source_name: str, markup: bytes, *, is_xml: bool) -> bytes:
    """Return the UTF-8 `markup` without namespace prefixes and, if `is_xml`, without CDATA sections and own entities.

    Only those last two need the XML parser. Other pages may therefore be slightly malformed, as in many e-books.
    """
    has_cdata = is_xml and b"<![CDATA[" in markup and b"<![CDATA[" in CODE_ELEMENT.sub(b"", markup)
    if has_cdata or (is_xml and b"<!ENTITY" in markup):
        content = markup[declaration.end() :] if (declaration := XML_DECLARATION.match(markup)) else markup
        root = parse_xml(Source(source_name, partial(io.BytesIO, content)), ReadOptions())
        markup = etree.tostring(root, encoding="utf-8")
        require_known_entities(source_name, markup.decode())
    for prefix, is_epub in dict(PREFIX_DECLARATION.findall(markup)).items():
        if is_epub and prefix != b"epub":
            markup = markup.replace(b" %s:type=" % prefix, b" epub:type=")
        if b"<%s:" % prefix not in markup:
            continue
        if is_epub:  # inside an <object>, a branch that holds a paragraph does not close the enclosing paragraph
            markup = markup.replace(b"<%s:switch" % prefix, b"<object data-switch")
            markup = markup.replace(b"</%s:switch" % prefix, b"</object")
        markup = markup.replace(b"<%s:" % prefix, b"<").replace(b"</%s:" % prefix, b"</")
    return markup


def expand_empty_tags(markup: bytes) -> bytes:
    """Return `markup` with `<a/>` as `<a></a>`. An HTML parser would treat everything after it as its content."""
    return EMPTY_TAG_END.sub(rb"></\1>", markup)


def require_closing_tag(source_name: str, markup: bytes) -> None:
    """Raise `InputError` if the XHTML or SVG `markup` is truncated, which an HTML parser would accept."""
    if not CLOSING_TAG.search(markup[-MAX_TRAILER_BYTES:]):
        raise make_damage_error(source_name, "it has no closing tag")
