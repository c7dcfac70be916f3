"""WARC and WET web archives: each conversion, resource or successful response in HTML or plain text is a document."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b
from heapq import nsmallest
from typing import IO, Any

from warcio.digestverifyingreader import DigestChecker, DigestVerifyingReader
from warcio.limitreader import LimitReader
from warcio.recordloader import ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeadersParser

from vocabcast.core.invalid_records import InvalidRecordCollector, MalformedRecordError
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger
from vocabcast.exceptions import InputError
from vocabcast.io.chunking import OmissionCounter, Records, chunk_records
from vocabcast.io.formats import http_payload
from vocabcast.io.formats.html import extract_page_text
from vocabcast.io.formats.warc_duplicates import MAX_KEY_COUNT, ORIGINAL_TYPES, WarcNote, make_duplicate_error
from vocabcast.io.sources import Source
from vocabcast.io.sources.source import CHUNK_BYTES, make_damage_error
from vocabcast.notes import Option
from vocabcast.text.chunks import TextStream

MAX_HEADER_BYTES = 1 << 20
HTML_TYPES = ("text/html", "application/xhtml+xml")
TEXT_TYPES = ("text/plain", *HTML_TYPES)
PAGE_RECORD_TYPES = ("conversion", *ORIGINAL_TYPES)
"""The types of record that can hold a page. `drop_elements` can name them."""
CRAWLER_URI = re.compile(r"<?(?:metadata|urn:(?:x-wpull|text|textfinal)):", re.IGNORECASE)
"""Under these URIs Wget and Wpull store their logs, and Browsertrix stores a second copy of a page's text."""
ROBOTS_URI = re.compile(r"<?https?://[^/]+/robots\.txt>?")
CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
MARKUP_CHARSET = re.compile(
    rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE
)
WARC_PARSER = StatusAndHeadersParser(ArcWarcRecordLoader.WARC_TYPES)
HTTP_PARSER = StatusAndHeadersParser(ArcWarcRecordLoader.HTTP_TYPES, verify=False)


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the pages in the web archive `source`, with their URL, date and language as metadata."""
    note = WarcNote("read_as_warc", t"read as a web archive, with one document for each page", source.name)
    log(note)
    return TextStream(chunk_records(source, _iter_documents(source, options, log, note), "text", options, log))


def _iter_documents(source: Source, options: ReadOptions, log: NoteLogger, note: WarcNote) -> Records:
    """Yield the number and the document of each record that has one. At the end, log `note` with the omissions."""
    omissions, invalid = OmissionCounter(), InvalidRecordCollector(source, options, log, "record")
    dropped_types, pages = {*options.drop_elements} & {*PAGE_RECORD_TYPES}, _PageIndex(source.name, options)
    options = replace(options, drop_elements=tuple(name for name in options.drop_elements if name not in dropped_types))
    with source.open_decompressed() as stream:
        for number, headers, block, digest_checker in _iter_blocks(source.name, stream):
            if (record_type := headers["WARC-Type"].lower()) in dropped_types:
                omissions[f"{record_type} record", ""] += 1
                continue
            try:
                if digest_checker.passed is False:
                    raise MalformedRecordError("digest_mismatch", "the content does not match its WARC-Block-Digest")
                if document := _extract_document(headers, block, options, omissions):
                    pages.add_record(headers, document["url"])
                    yield number, document
            except MalformedRecordError as error:
                invalid.add(error.code, number, error.problem)
    note = note.extend(omissions)
    note.original_keys, note.conversion_keys = pages.select_smallest_keys()
    log(note)
    invalid.log_note()


class _PageIndex:
    """Finds a page that the archive `name` holds both as it was fetched and as a conversion, in either order."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self._name, self._options = name, options
        self._original_keys, self._conversion_keys = set[bytes](), set[bytes]()  # hashes take less memory than URIs

    def add_record(self, headers: Any, url: str | None) -> None:
        """Add the record with `headers`. Raise an ambiguity error if its counterpart was added."""
        is_conversion = headers["WARC-Type"].lower() == "conversion"
        record_id = (headers["WARC-Refers-To" if is_conversion else "WARC-Record-ID"] or "").strip("<>")
        keys = {blake2b(key.encode(errors="replace"), digest_size=8).digest() for key in (url, record_id) if key}
        (self._conversion_keys if is_conversion else self._original_keys).update(keys)
        if not keys.isdisjoint(self._original_keys if is_conversion else self._conversion_keys):
            raise make_duplicate_error(self._name, url or record_id, self._options)

    def select_smallest_keys(self) -> list[frozenset[bytes]]:
        """Return the smallest keys of the fetched pages and of the conversions, for comparison with other archives."""
        return [frozenset(nsmallest(MAX_KEY_COUNT, keys)) for keys in (self._original_keys, self._conversion_keys)]


def _iter_blocks(name: str, stream: IO[bytes]) -> Iterator[tuple[int, Any, bytes, Any]]:
    """Yield the number, the headers, the block and the digest checker of each record in `stream`.

    A block is cut just past `MAX_PAYLOAD_BYTES`. warcio's `ArchiveIterator` is not used, because it accepts truncation.
    """
    number = 0
    while line := stream.readline(MAX_HEADER_BYTES):
        if line.isspace():
            continue
        number += 1
        if not line.startswith(b"WARC/"):
            raise make_damage_error(name, f"record {number:,} has no WARC header")
        headers = WARC_PARSER.parse(LimitReader(stream, MAX_HEADER_BYTES), line)
        length = headers.get_header("Content-Length", "")
        if not (length.isdecimal() and headers.get_header("WARC-Type")):
            raise make_damage_error(name, f"record {number:,} has no type or no length")
        checker, digest = DigestChecker(), headers.get_header("WARC-Block-Digest")
        reader = DigestVerifyingReader(stream, int(length), checker, headers["WARC-Type"], block_digest=digest)
        if checker.problems:  # the digest's algorithm is unknown
            checker = DigestChecker()
        block = reader.read(http_payload.MAX_PAYLOAD_BYTES + 1)
        while reader.read(CHUNK_BYTES):
            pass
        if reader.limit or stream.readline(2) not in (b"\r\n", b"\n"):
            raise make_damage_error(name, f"record {number:,} does not have its declared length")
        yield number, headers, block, checker
    if not number:
        raise make_damage_error(name, "it has no records")


def _extract_document(
    headers: Any, block: bytes, options: ReadOptions, omissions: OmissionCounter
) -> dict[str, Any] | None:
    """Return the text and the metadata of a record; or add it to `omissions`, and return None."""
    record_type, body = headers["WARC-Type"].lower(), io.BytesIO(block)
    is_http = record_type == "response" and _parse_media_type(headers["Content-Type"]) == "application/http"
    if record_type == "resource" and CRAWLER_URI.match(headers["WARC-Target-URI"] or ""):
        omissions["resource record", "that the crawler wrote"] += 1
        return None
    if record_type not in ("conversion", "resource") and not (is_http and block):
        omissions[f"{record_type[:40]} record", "without an HTTP message" if record_type == "response" else ""] += 1
        return None
    if ROBOTS_URI.fullmatch(headers["WARC-Target-URI"] or ""):
        omissions[f"{record_type} record", "of a robots.txt file"] += 1
        return None
    content_headers = HTTP_PARSER.parse(body) if is_http else headers
    if is_http and not (status := content_headers.get_statuscode()).startswith("2"):
        omissions["response", f"with status {status[:3]}"] += 1
        return None
    content_type = content_headers["Content-Type"] or headers["WARC-Identified-Payload-Type"]
    media_type = _parse_media_type(content_type) or ("text/plain" if record_type == "conversion" else "unknown")
    if media_type not in TEXT_TYPES:
        omissions[f"{record_type} record", f"of type {media_type[:60]}"] += 1
        return None
    if len(block) > http_payload.MAX_PAYLOAD_BYTES:
        raise http_payload.make_size_error()

    is_truncated = bool(headers["WARC-Truncated"] or headers["WARC-Segment-Number"])
    payload = _read_payload(body, content_headers, is_truncated) if is_http else block
    if is_truncated:
        omissions["page ending", "that the crawler did not store"] += 1
        payload = _remove_partial_character(payload)
    charset = match[1] if (match := CHARSET.search(content_type or "")) else None
    if not charset and media_type in HTML_TYPES and (declaration := MARKUP_CHARSET.search(payload)):
        charset = declaration[1].decode()  # browsers also honour one that is past the first 1,024 bytes
    if charset and charset.lower() in ("gb2312", "gbk"):
        charset = "gb18030"  # browsers decode both labels as this superset
    if charset and "encoding" in options.non_defaults:
        options = options.reset_options(["encoding"])
    return {
        "text": (
            _extract_html(payload, charset, options, omissions)
            if media_type in HTML_TYPES
            else _decode_plain_text(payload, charset, options)
        ),
        "url": (headers["WARC-Target-URI"] or "").strip("<>") or None,
        "date": headers["WARC-Date"],
        "language": _parse_languages(
            headers["WARC-Identified-Content-Language"] or content_headers["Content-Language"]
        ),
    }


def _parse_languages(label: str | None) -> str | list[str] | None:
    """Return the language in the header value `label`, or a list if it has several, as "eng,deu" does."""
    languages = re.findall(r"[^,\s]+", label or "")
    return languages if languages[1:] else next(iter(languages), None)


def _parse_media_type(content_type: str | None) -> str:
    """Return the value of a Content-Type header in lower case, without its parameters."""
    return re.split(r"[;,\s]", (content_type or "").strip().lower())[0]


def _read_payload(body: IO[bytes], http_headers: Any, is_truncated: bool) -> bytes:
    """Read the rest of `body`, and undo the codings that `http_headers` declare."""
    declared = ",".join(http_headers[name] or "" for name in ("Content-Encoding", "Transfer-Encoding"))
    return http_payload.decode_payload(body.read(), re.findall(r"[^,\s]+", declared.lower()), is_truncated=is_truncated)


def _remove_partial_character(payload: bytes) -> bytes:
    """Return `payload` without the incomplete UTF-8 sequence that it may end with."""
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    decoder.decode(payload[-3:])
    return payload.removesuffix(decoder.getstate()[0])


def _extract_html(payload: bytes, charset: str | None, options: ReadOptions, omissions: OmissionCounter) -> str:
    """Return the visible text of the page `payload`, and add the rest to `omissions`."""
    try:
        text, page_omissions = extract_page_text("the page", payload, options, charset)
    except InputError as error:
        if error.code in ("invalid_choice", "invalid_selector"):  # an option is invalid, not the page
            raise
        if error.code == "invalid_encoding" and charset:
            raise _make_encoding_error(charset, is_declared=True) from error
        raise MalformedRecordError(error.code, t"cannot read its HTML ({error.note})") from error
    omissions.update(page_omissions)
    return text


def _decode_plain_text(payload: bytes, charset: str | None, options: ReadOptions) -> str:
    """Decode `payload` in `charset`, or else in `options.encoding`."""
    encoding = charset or options.encoding
    try:
        # On the web these two labels mean cp1252, which has letters where ISO 8859-1 has control codes.
        codec = "cp1252" if codecs.lookup(encoding).name in ("ascii", "iso8859-1") else encoding
        return payload.decode(codec).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise _make_encoding_error(encoding, is_declared=bool(charset)) from error


def _make_encoding_error(encoding: str, *, is_declared: bool) -> MalformedRecordError:
    """Return the error for a page that is not in `encoding`. No option overrides one that `is_declared`."""
    remedy = t", which it declares" if is_declared else t", and declares no encoding. Name it with {Option('encoding')}"
    return MalformedRecordError("invalid_encoding", t"the text is not {encoding}" + remedy)
