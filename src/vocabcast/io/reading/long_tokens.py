"""Locate the over-long tokens of a source, and reject them or, with `skip_invalid`, skip and report them."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from vocabcast.core.invalid_records import MAX_POSITION_COUNT, SkipNote
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, discard_note
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.io.formats.registry import resolve_format
from vocabcast.io.sources import Source
from vocabcast.notes import Message
from vocabcast.text.chunks import LONG_TOKEN, MAX_TOKEN_BYTES, TextChunk, TextStream, make_token_length_error
from vocabcast.text.counting.filters import LongToken, drop_long_tokens
from vocabcast.text.counting.indexing import MAX_PASSAGE_BYTES
from vocabcast.text.tokenization.segmentation import SEGMENTED_LANGUAGES
from vocabcast.text.tokenization.unspaced import BYTES_PER_CHARACTER, SCRIPTS, detect_language, measure_forms
from vocabcast.text.tokenization.word_rule import WordRule

NON_ASCII_BYTES = bytes(range(0x80, 0x100))


def limit_token_length(
    source: Source, chunks: Iterable[TextChunk], rule: WordRule, options: ReadOptions, log: NoteLogger
) -> Iterator[TextChunk]:
    """Yield the `chunks` of `source` without over-long tokens. Unless `skip_invalid`, raise `InputError` for one."""
    first_tokens, count = list[LongToken](), 0

    def record_token(token: LongToken) -> None:
        """Count `token`, or raise the error for it."""
        nonlocal count
        if not options.skip_invalid:
            raise _make_error(source, token, rule, options)
        count += 1
        if count <= MAX_POSITION_COUNT:
            first_tokens.append(token)

    separators, max_bytes = rule.tokenizer.separators, MAX_TOKEN_BYTES
    if not separators:
        separators, max_bytes = b"\n ", MAX_PASSAGE_BYTES
    # The segmenter is still to split the runs of its scripts.
    yield from drop_long_tokens(
        chunks, separators + (NON_ASCII_BYTES if rule.segmenter else b""), max_bytes, record_token
    )
    if count:
        label, numbers = _locate_tokens(source, first_tokens, options)
        log(SkipNote(source.name, count, numbers, LONG_TOKEN, line_label=label))


def raise_located_error(sources: Iterable[Source], rule: WordRule, options: ReadOptions) -> None:
    """Read `sources` again, and raise `InputError` with the position of their first over-long token, if any."""
    for source in sources:
        content = resolve_format(source.name, options).read(source, options, discard_note)
        if isinstance(content, TextStream):
            deque(limit_token_length(source, content.chunks, rule, options, discard_note), maxlen=0)


def _make_error(source: Source, token: LongToken, rule: WordRule, options: ReadOptions) -> InputError:
    """Return the error for `token` in `source`. If the token is unspaced text, the error offers to segment it."""
    label, (number,) = _locate_tokens(source, [token], options)
    location = f"{source.name}, {label} {number}"
    _, script_counts = measure_forms(token.head.decode(errors="ignore") + "\n", tuple(SCRIPTS))
    language = detect_language(script_counts)
    is_unspaced = BYTES_PER_CHARACTER * script_counts.total() > len(token.head) / 2
    if not (is_unspaced and rule.tokenizer.name == "words" and language in SEGMENTED_LANGUAGES):
        return make_token_length_error(source.name, location, len(token.head) - 1)
    problem: Message = t"{location} has over {MAX_TOKEN_BYTES:,} bytes in a script written without spaces."
    readings = [("it should be segmented into words", {"language": language})]
    return make_ambiguity_error("unsegmented_text", problem, readings, language=language, source_name=source.name)


def _locate_tokens(source: Source, tokens: Sequence[LongToken], options: ReadOptions) -> tuple[str, list[int]]:
    """Return the unit in which `tokens` are located, and the number of each: its line in the file, if possible."""
    if source.size is not None and not source.is_member:
        with suppress(InputError):  # the file is in a binary format
            if lines := _find_lines(source, tokens, options.encoding):
                return "line", lines
    if resolve_format(source.name, options).name == "text" and tokens[-1].document_number == 1:
        return "line", [token.line_number for token in tokens]
    return "document", [token.document_number for token in tokens]


def _find_lines(source: Source, tokens: Sequence[LongToken], encoding: str) -> list[int]:
    """Return the numbers of the first lines of the file that contain any of `tokens`, at most one for each token."""
    spellings = {token.head for token in tokens}
    spellings |= {json.dumps(head.decode(errors="ignore"))[1:-1].encode() for head in spellings}
    preceding = replace(source, start=0, stop=source.start).iter_raw_chunks() if source.start else ()
    line_number, lines, window = 1 + sum(chunk.count(b"\n") for chunk in preceding), set[int](), b""
    for chunk in source.iter_chunks(encoding, checked=False):
        window += chunk
        for spelling in spellings:
            index = window.find(spelling)
            while index >= 0:
                lines.add(line_number + window.count(b"\n", 0, index))
                index = window.find(spelling, index + len(spelling))
        if len(lines) >= len(tokens):
            break
        overlap_start = max(len(window) - max(map(len, spellings)), 0)
        line_number, window = line_number + window.count(b"\n", 0, overlap_start), window[overlap_start:]
    return sorted(lines)[: len(tokens)]
