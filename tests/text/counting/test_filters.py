"""Terminal codes and over-long tokens are removed wherever the chunks end."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.errors import get_note_codes

import vocabcast as vc
from vocabcast.core.read_notes import discard_note
from vocabcast.text.chunks import DOCUMENT_SEPARATOR, TextChunk
from vocabcast.text.counting.filters import drop_long_tokens, strip_terminal_codes

TERMINAL_TEXT = "\x1b[1;32mfer\x1b(B\x1b[mry\x1b[K \x1b]8;;file:///a\x1b\\left\x1b]8;;\x07\nN\bNO\bOW\bW _\bg_\bo"


def split_document(text, size):
    """Return one document of the bytes `text`, in chunks of `size`."""
    chunks = [TextChunk("a", text[start : start + size]) for start in range(0, len(text), size)]
    return [*chunks, TextChunk("a", DOCUMENT_SEPARATOR, [{}])]


def test_terminal_codes_are_removed_and_reported():
    sample = vc.read_text([TERMINAL_TEXT, "end"])
    assert list(sample) == ["ferry", "left", "now", "go", "end"]
    assert get_note_codes(sample) == ["terminal_codes_removed"]


@pytest.mark.parametrize("size", [3, 5, 7, 11])
def test_escape_sequence_may_span_chunks(size):
    chunks = strip_terminal_codes(split_document(b"a\x1b[1;32mb\x1b[0mc " * 9, size), discard_note)
    assert b"".join(chunk.text for chunk in chunks) == b"abc " * 9 + DOCUMENT_SEPARATOR


@given(st.text("aaab \n", max_size=60).map(str.encode), st.integers(1, 70))
def test_long_tokens_do_not_depend_on_chunk_size(text, size):
    tokens = []
    chunks = drop_long_tokens(split_document(text, size), b" \n", 4, tokens.append)
    assert b"".join(chunk.text for chunk in chunks) == re.sub(rb"\S{5,}", b"", text) + DOCUMENT_SEPARATOR
    expected = [(match[0][:5], 1, text.count(b"\n", 0, match.start()) + 1) for match in re.finditer(rb"\S{5,}", text)]
    assert tokens == expected
