"""Parse an XML file into a tree, without loading anything from outside the file."""

import re
from collections.abc import Iterable
from functools import cache
from html.entities import html5
from typing import Any

from lxml import etree

from vocabcast.core.options import ReadOptions
from vocabcast.exceptions import InputError
from vocabcast.io.sources import Source
from vocabcast.notes import Option

type Element = Any  # lxml has no type annotations

MAX_MARKUP_BYTES, MAX_TAG_COUNT = 250_000_000, 10_000_000
"""The limits on the uncompressed markup of one document. Its tree takes about ten times as much memory."""
MAX_DEPTH = 1000
USUAL_DEPTH = 32
IS_TOO_DEEP = etree.XPath(f"boolean({'/'.join('*' * USUAL_DEPTH)}[{'/'.join('*' * (MAX_DEPTH - USUAL_DEPTH))}])")
"""Each step takes time even on an empty node set, but the predicate is evaluated only at `USUAL_DEPTH`."""
MAX_DOCTYPE_BYTES = 1 << 16
UNKNOWN_ENTITY = "\ufdd0"
"""A Unicode noncharacter that is put before the name of an entity that only an external file defines."""
ENTITY_REFERENCE = re.compile(rb"&(?!amp;|lt;|gt;|quot;|apos;)([A-Za-z_][\w.-]*);")
CDATA_SECTION = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))", re.DOTALL)
INTERNAL_ENTITY_DEFINITION = re.compile(rb"<!ENTITY\s+([^\s%]+)\s+[\"']")
PARAMETER_ENTITY_REFERENCE = re.compile(rb"%[\w.-]+;")
ENCODING_ERROR_CODES = {code for name, code in vars(etree.ErrorTypes).items() if "ENCODING" in name}


class _EmptyResolver(etree.Resolver):  # type: ignore[misc]
    """Blocks external resources. With `collect_ids=False`, libxml2 requests the DTD even if `load_dtd` is false."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        """Return an empty document for every `url`."""
        return self.resolve_string("", context)


def read_markup(source: Source, options: ReadOptions) -> bytes:
    """Return the bytes of `source`, as UTF-8 if `options.encoding` is set. Raise `InputError` past a limit."""
    chunks: list[bytes] = []
    byte_count = tag_count = 0
    for chunk in source.iter_raw_chunks() if options.encoding == "utf-8" else source.iter_chunks(options.encoding):
        byte_count, tag_count = byte_count + len(chunk), tag_count + chunk.count(b"<")
        require_markup_size(source.name, byte_count, tag_count)
        chunks.append(chunk)
    return b"".join(chunks)


def require_markup_size(source_name: str, byte_count: int, tag_count: int = 0) -> None:
    """Raise `InputError` if `byte_count` exceeds `MAX_MARKUP_BYTES`, or `tag_count` exceeds `MAX_TAG_COUNT`."""
    if byte_count > MAX_MARKUP_BYTES or tag_count > MAX_TAG_COUNT:
        limit = f"{MAX_TAG_COUNT:,} tags" if tag_count > MAX_TAG_COUNT else f"{MAX_MARKUP_BYTES:,} bytes of markup"
        remedy = "Split it into several files, or save it as plain text."
        raise InputError("markup_too_large", t"{source_name} has over {limit}, the limit. {remedy}")


def parse_xml(source: Source, options: ReadOptions) -> Element:
    """Return the root element of `source`. Its declared encoding applies, unless `options.encoding` names another."""
    encoding = None if options.encoding == "utf-8" else "utf-8"
    markup = read_markup(source, options).lstrip()
    try:
        root = etree.fromstring(_inline_external_entities(markup), _make_parser(encoding))
    except etree.XMLSyntaxError as error:
        cause, is_misencoded = error.msg.replace("\n", ""), error.code in ENCODING_ERROR_CODES
        hint = t" If its encoding is not the one it declares, give {Option('encoding')}." if is_misencoded else ""
        raise InputError("invalid_xml", t"{source.name} is not well-formed XML: {cause}.{hint}") from error
    if IS_TOO_DEEP(root):
        raise InputError("markup_too_deep", t"{source.name} nests elements over {MAX_DEPTH:,} deep, the limit.")
    return root


@cache
def _make_parser(encoding: str | None) -> Any:
    """Return a parser that loads nothing external. `encoding` overrides a file's own. Threads may share the parser."""
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,  # duplicate ids are common, and do not affect the text
    )
    parser.resolvers.add(_EmptyResolver())
    return parser


def get_local_name(element: Element) -> str:
    """Return the tag of `element` without its namespace."""
    return str(element.tag).rpartition("}")[2]


def get_text(element: Element) -> str:
    """Return all the character data under `element`."""
    return str(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def replace_content(element: Element, text: str) -> None:
    """Replace the attributes and content of `element` with `text`."""
    element.clear(keep_tail=True)
    element.text = text


def select_outermost(elements: Iterable[Element]) -> list[Element]:
    """Return those of `elements` that are not inside another of them, each once."""
    distinct = dict.fromkeys(elements)
    return [element for element in distinct if distinct.keys().isdisjoint(element.iterancestors())]


def require_known_entities(source_name: str, text: str) -> None:
    """Raise `InputError` if `text` has an entity that is marked with `UNKNOWN_ENTITY`."""
    if UNKNOWN_ENTITY in text:
        entity = text.partition(UNKNOWN_ENTITY)[2].partition(";")[0]
        remedy = "Resolve it first, as xmllint --noent does."
        message = t"{source_name} uses &{entity};, an external entity. {remedy}"
        raise InputError("external_entity", message, entity=entity)


def _inline_external_entities(markup: bytes) -> bytes:
    """Return `markup` with each entity that it does not define replaced by its characters, or marked as unknown.

    Older files take `&eacute;` and the like from a DTD. Those are the ISO names, which HTML also defines.
    """
    internal_names = set(INTERNAL_ENTITY_DEFINITION.findall(markup))

    def expand_reference(reference: re.Match[bytes]) -> bytes:
        """Return numeric character references in place of `reference`, unless the file defines that entity."""
        name = reference[1].decode()
        characters = html5.get(f"{name};", f"{UNKNOWN_ENTITY}{name};")
        return reference[0] if reference[1] in internal_names else b"".join(b"&#%d;" % ord(char) for char in characters)

    if doctype := re.search(rb"<!DOCTYPE[^\[>]*\[.*?\]\s*>", markup[:MAX_DOCTYPE_BYTES], re.DOTALL):
        markup = markup[: doctype.start()] + PARAMETER_ENTITY_REFERENCE.sub(b"", doctype[0]) + markup[doctype.end() :]
    segments = CDATA_SECTION.split(markup)
    segments[::2] = [ENTITY_REFERENCE.sub(expand_reference, segment) for segment in segments[::2]]
    return b"".join(segments)
