"""Decode the body of an archived HTTP response: its chunked transfer coding, and its content codings.

warcio's `content_stream` is not used, because it returns a damaged or truncated body without an error.
"""

import re
import zlib
from typing import Any

from vocabcast.core.invalid_records import MalformedRecordError

MAX_PAYLOAD_BYTES = 100_000_000
CHUNK_HEADER = re.compile(rb"([0-9a-fA-F]{1,8})[ \t]*(?:;[^\n]*)?\r?\n")
CHUNK_END = re.compile(rb"\r?\n")
SIGNATURES = {"gzip": b"\x1f\x8b", "x-gzip": b"\x1f\x8b", "zstd": b"\x28\xb5\x2f\xfd"}


def decode_payload(body: bytes, codings: list[str], *, is_truncated: bool) -> bytes:
    """Undo `codings`, which are in the order of their application, or raise `MalformedRecordError`.

    If the crawler declared that `body` `is_truncated`, it may end early. Some crawlers store a decoded body with its
    original headers, so a coding is skipped if `body` lacks its signature.
    """
    for coding in reversed(codings):
        if coding == "chunked":
            body, is_complete = _join_chunks(body) if CHUNK_HEADER.match(body) else (body, True)
        elif body and coding not in ("identity", "none") and body.startswith(SIGNATURES.get(coding, b"")):
            body, is_complete = _decompress_body(body, coding)
        else:
            continue
        if not (is_complete or is_truncated):
            raise MalformedRecordError("invalid_payload", t"the {coding} payload is incomplete")
    return body


def make_size_error() -> MalformedRecordError:
    """Return the error for a payload over `MAX_PAYLOAD_BYTES`."""
    return MalformedRecordError("payload_too_large", t"the payload is over the limit of {MAX_PAYLOAD_BYTES:,} bytes")


def _join_chunks(body: bytes) -> tuple[bytes, bool]:
    """Return the data in the chunks of `body`, and whether they end with the last chunk, which is empty."""
    chunks, position = list[bytes](), 0
    while header := CHUNK_HEADER.match(body, position):
        if not (size := int(header[1], 16)):
            return b"".join(chunks), True
        chunks.append(body[header.end() : header.end() + size])
        if not (end := CHUNK_END.match(body, header.end() + size)):
            break
        position = end.end()
    return b"".join(chunks), False


def _decompress_body(body: bytes, coding: str) -> tuple[bytes, bool]:
    """Return the decompressed streams in `body`, and whether the last is complete."""
    content, is_complete = bytearray(), True
    while is_complete and body.strip(b"\0\r\n"):
        try:
            part, is_complete, body = _decompress_stream(body, coding, MAX_PAYLOAD_BYTES + 1 - len(content))
        except MalformedRecordError, ImportError, MemoryError:
            raise
        except Exception as error:  # each decompressor has its own exception class
            raise MalformedRecordError("invalid_payload", t"the {coding} payload is damaged") from error
        content += part
        if len(content) > MAX_PAYLOAD_BYTES:
            raise make_size_error()
    return bytes(content), is_complete


def _decompress_stream(body: bytes, coding: str, max_bytes: int) -> tuple[bytes, bool, bytes]:
    """Return about `max_bytes` at most of the first stream in `body`, whether it is complete, and the remainder."""
    decompressor: Any
    match coding:
        case "br":
            import brotli

            decompressor = brotli.Decompressor()
            return decompressor.process(body, output_buffer_limit=max_bytes), decompressor.is_finished(), b""
        case "zstd":
            from compression.zstd import ZstdDecompressor

            decompressor = ZstdDecompressor()
        case "gzip" | "x-gzip":
            decompressor = zlib.decompressobj(16 + zlib.MAX_WBITS)
        case "deflate":  # servers send it with or without the zlib header
            has_header = body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
            decompressor = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
        case _:
            raise MalformedRecordError("invalid_payload", t"the payload has the unknown coding {coding[:40]!r}")
    return decompressor.decompress(body, max_bytes), decompressor.eof, decompressor.unused_data
