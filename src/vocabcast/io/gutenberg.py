"""Remove Project Gutenberg's header, credits and licence, also from several books in one file."""

import re
from collections.abc import Callable, Iterable, Iterator

SEARCH_WINDOW_BYTES = 1 << 15
"""No header or licence extends further than this from its marker."""
OVERLAP_BYTES = 3 * SEARCH_WINDOW_BYTES
"""The end of the buffer is carried over, so that both sides of a marker near it are searched with the next chunk."""
MAX_BYTES_BEFORE_TITLE, MAX_BYTES_BEFORE_MARKER = 200, SEARCH_WINDOW_BYTES // 8
"""A header whose title line, or failing that whose marker, is this near the start of the file begins at the start."""
MAX_CREDITS_BYTES, MAX_LICENCE_PARAGRAPH_BYTES, MAX_PARAGRAPH_LINES = 400, 800, 8

# Only the markers that end a header have a named group.
MARKER = re.compile(
    rb"\*(?:\*\* ?(?:(?P<start>START)|END) OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    rb"(?:[^*\r\n]*(?:(?:\r\n|\r|\n)[^*\r\n]+)?\*+|[^\r\n]*)|(?P<small_print>END\*? ?THE SMALL PRINT)[^\r\n]*)",
    re.IGNORECASE,
)
OLD_END_MARKER = re.compile(
    rb"End of (?:[Tt]he |[Tt]his )?Project Gutenberg(?:\S{1,3}s\b|(?i:-tm|,? +(?:e-?(?:book|text)|edition)))[^\r\n]*"
)
SMALL_PRINT_START = re.compile(rb"\*+ ?START\*+ ?THE SMALL PRINT", re.IGNORECASE)
TITLE_LINE = re.compile(rb"(?:(?:This is )?The )?Project Gutenberg(?: e-?(?:book|text)\b|\S{1,3}s )", re.IGNORECASE)
CREDITS = re.compile(
    rb"(?i)\s*(?:Produced by|Transcribed from|(?:This )?e-?(?:text|book) (?:was )?(?:prepared|produced|created))"
)
REST_OF_PARAGRAPH = re.compile(rb"[^\r\n]*(?:(?:\r\n|\r|\n)[ \t]*\S[^\r\n]*){0,%d}" % MAX_PARAGRAPH_LINES)


def strip_boilerplate(
    chunks: Iterable[bytes], on_removal: Callable[[bytes], None], *, is_file_start: bool = True
) -> Iterator[bytes]:
    """Yield the text of `chunks` without the boilerplate, and call `on_removal` with each removed span."""
    buffer = b""
    for chunk in chunks:
        if len(buffer) > 2 * OVERLAP_BYTES:
            if has_marker := b"GUTENBERG" in buffer:
                buffer = _strip_spans(buffer, len(buffer) - 2 * SEARCH_WINDOW_BYTES, is_file_start, on_removal)
            junction = buffer[-len(b"GUTENBERG") :] + chunk[:OVERLAP_BYTES]
            if has_marker or b"GUTENBERG" in junction or len(chunk) <= 2 * OVERLAP_BYTES:
                yield buffer[:-OVERLAP_BYTES]
                buffer = buffer[-OVERLAP_BYTES:]
            else:  # no marker is near the junction, so the chunks pass through without being copied
                yield buffer
                buffer = b""
            is_file_start = False
        buffer += chunk
    yield _strip_spans(buffer, len(buffer), is_file_start, on_removal)


def _strip_spans(text: bytes, limit: int, is_file_start: bool, on_removal: Callable[[bytes], None]) -> bytes:
    """Return `text` without the boilerplate around each marker that starts before the index `limit`."""
    if b"GUTENBERG" not in text and text.rfind(b"Gutenberg", max(len(text) - SEARCH_WINDOW_BYTES, 0)) < 0:
        return text
    old_end_markers = (match for match in OLD_END_MARKER.finditer(text) if text[match.start() - 1] in b"\r\n")
    markers = sorted([*MARKER.finditer(text), *old_end_markers], key=lambda marker: marker.start())
    body_parts, position = [], 0
    for index, marker in enumerate(markers):
        if not position <= marker.start() < limit:
            continue
        if marker.lastgroup == "small_print" and _is_at_book_end(text, marker):
            search_start = max(position, marker.start() - SEARCH_WINDOW_BYTES)
            start, end = (SMALL_PRINT_START.search(text, search_start, marker.start()) or marker).start(), marker.end()
        elif marker.lastgroup:
            start, end = _find_header_span(text, marker, position, is_file_start and position == 0)
        else:
            start, end = marker.start(), _find_footer_end(text, markers[index : index + 4])
        body_parts.append(text[position:start])
        position = end
        on_removal(text[start:end])
    return b"\n".join([*body_parts, text[position:]])


def _is_at_book_end(text: bytes, marker: re.Match[bytes]) -> bool:
    """Return whether nothing, or another book's header, follows `marker`. Some old files put the licence last."""
    following = text[marker.end() : marker.end() + 1000].lstrip(b" \t\r\n\x1a*")
    if not TITLE_LINE.match(following):
        return not following
    next_marker = MARKER.search(text, marker.end(), marker.end() + SEARCH_WINDOW_BYTES)
    return next_marker is not None and next_marker.lastgroup is not None


def _find_header_span(text: bytes, marker: re.Match[bytes], min_start: int, is_file_start: bool) -> tuple[int, int]:
    """Return the start and end in `text` of the header that `marker` ends, including any credits after it."""
    title = TITLE_LINE.search(text, max(min_start, marker.start() - SEARCH_WINDOW_BYTES), marker.start())
    start = (title or marker).start()
    if is_file_start and start < (MAX_BYTES_BEFORE_TITLE if title else MAX_BYTES_BEFORE_MARKER):
        start = 0
    credits_match = CREDITS.match(text, marker.end())
    return start, _find_paragraph_end(text, credits_match.end(), MAX_CREDITS_BYTES) if credits_match else marker.end()


def _find_footer_end(text: bytes, markers: list[re.Match[bytes]]) -> int:
    """Return the end of the footer that `markers[0]` starts: its last paragraph that names Gutenberg.

    The other `markers` either continue the footer, or end the next book's header, before which the footer stops.
    """
    min_end = markers[0].end()
    max_end = min_end + SEARCH_WINDOW_BYTES
    for marker in markers[1:]:
        if marker.start() > max_end:
            break
        if marker.lastgroup and not _is_at_book_end(text, marker):
            max_end, _ = _find_header_span(text, marker, min_end, is_file_start=False)
            break
        min_end = marker.end()
    last_mention = min_end + text[min_end:max_end].lower().rfind(b"gutenberg")
    if last_mention <= min_end:
        return min_end
    return min(_find_paragraph_end(text, last_mention, MAX_LICENCE_PARAGRAPH_BYTES), max_end)


def _find_paragraph_end(text: bytes, position: int, max_bytes: int) -> int:
    """Return the end of the paragraph at `position`; or of the line, if the paragraph is too long for boilerplate."""
    match = REST_OF_PARAGRAPH.match(text, position, position + max_bytes + 1)
    assert match is not None  # the pattern also matches the empty string
    lines = match[0].splitlines() or [b""]
    return match.end() if len(match[0]) <= max_bytes and len(lines) <= MAX_PARAGRAPH_LINES else position + len(lines[0])
