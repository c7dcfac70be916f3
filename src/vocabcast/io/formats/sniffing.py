"""Detect whether a text is prose. In a table or in markup, nearly all lines match one pattern."""

import re
from collections.abc import Callable, Collection
from itertools import accumulate, pairwise
from typing import Literal

SAMPLE_BYTES = 1000
MIN_PREFACED_BYTES = 4 * SAMPLE_BYTES
MIN_LINE_COUNT = 2
MAX_TITLE_LINE_COUNT = 3
MAX_RECORD_BYTES = 300
MIN_CONSECUTIVE_SHARE = 0.6
"""Numbers are line numbers if more than this share of them increase by one."""

_NUMBER = rb'"?[-+]?\d[\d,.]*(?:[eE][-+]?\d+)?%?"?'
_TABLE_ROW_PATTERNS = (
    rb"%s(?:[ \t]+\S+){0,7}" % _NUMBER,  # a count and a few words, in either order
    rb"(?:\S+[ \t]+){0,6}[^\s,;|]*[ \t,;|]%s" % _NUMBER,
    rb"[^\t]+\t(?:\S*[^\s.?!,]|\W+)|[^\t]+\t[^\t]*\t.*",  # tabs, except before a speech after a speaker's name
    rb"\|.*\|.*\||\(?'[^']+'[,:] \d+\W*",  # Markdown tables, and Python's tuples and dictionary items
    rb"%s[,;|]\S.*|(?:[^,;|]*[,;|](?! )){2}.*" % _NUMBER,  # delimiters, which unlike commas in prose precede no space
)
TABLE_ROW = re.compile(b"|".join(_TABLE_ROW_PATTERNS))
MARKUP_LINE = re.compile(
    rb'</?[A-Za-z][^<>]*>|\\[a-z_]+\d?(?: |$)|[@*%]\w[\w ]*:\t|[\[{]*\s*"[^"]+"\s*:|\w+ = ["\d]|\w+ \[\d*\]:'
)
PYTHON_COUNTS = re.compile(rb"(?:Counter\(|\[)?[({]'[^']+'[,:] \d+\)?, ")  # as `print` writes them, on one line
ID_AND_TEXT = re.compile(rb"(?=\S*[A-Za-z])(\S*\d\S*)\t\S")
TAGGED_WORD = re.compile(rb"\S+(?: \S+){0,8} (?:O|[BIES]-[\w-]+)")
"""A word and its tags, separated by spaces as in CoNLL's shared tasks."""
MAX_ID_LINE_COUNT, MIN_TAGGED_LINE_COUNT = 20, 5
LINE_WITH_ONE_NUMBER = re.compile(rb"\D*(\d{1,9})\D*")
STRUCTURE_BYTES = b"0123456789\t|<\\:,;="

AOZORA_LEGEND = "テキスト中に現れる記号について".encode()
AOZORA_MARKUP = re.compile("［＃".encode() + b"|" + "《".encode() + rb"(?:\xe3[\x81-\x83].)+" + "》".encode())
"""A note, or ruby in kana. Chinese has the same brackets around titles, but no kana."""
MIN_AOZORA_MARKUP_COUNT, MAX_BYTES_PER_AOZORA_MARKUP = 2, 5000


def detect_structure(head: bytes) -> Literal["table", "partial table", "markup"] | None:
    """Return the structure of a file that starts with `head`. None means prose, verse, a play or numbered lines.

    A partial table follows a preface in prose.
    """
    if PYTHON_COUNTS.match(head):
        return "markup"
    if _has_id_column(head):
        return "table"
    last_offset = max(len(head) - SAMPLE_BYTES, 0)
    # Testing only the start would classify a book by its table of contents, or a table by its preface.
    if structure := _match_samples(head, dict.fromkeys((0, last_offset // 2, last_offset))):
        return structure
    if len(head) < MIN_PREFACED_BYTES:
        return None
    structure = _match_samples(head, [last_offset * quarter // 4 for quarter in range(1, 5)])
    return "partial table" if structure == "table" else structure


def has_aozora_markup(head: bytes) -> bool:
    """Return whether `head` has Aozora Bunko's legend, or more of its ruby and notes than a quotation would."""
    if b"\xe3" not in head:  # the first byte of kana and of 《
        return False
    count = len(AOZORA_MARKUP.findall(head))
    return count >= max(MIN_AOZORA_MARKUP_COUNT, len(head) / MAX_BYTES_PER_AOZORA_MARKUP) or AOZORA_LEGEND in head


def count_tagged_columns(head: bytes) -> int:
    """Return the number of columns if `head` starts with a word and its tags on each line, and otherwise 0."""
    if not TAGGED_WORD.match(head, 0, MAX_RECORD_BYTES) and not head.startswith((b"#", b"\n", b"\r")):
        return 0
    lines = _sample_lines(head, 0)
    is_tagged = len(lines) >= MIN_TAGGED_LINE_COUNT and all(map(TAGGED_WORD.fullmatch, lines))
    return len(lines[-1].split()) if is_tagged else 0


def _has_id_column(head: bytes) -> bool:
    """Return whether the first lines of `head`, however long, each start with a distinct id and a tab."""
    if not ID_AND_TEXT.match(head, 0, MAX_RECORD_BYTES):
        return False
    lines = filter(bytes.strip, head.split(b"\n", MAX_ID_LINE_COUNT)[:MAX_ID_LINE_COUNT])
    ids = [match and match[1] for match in map(ID_AND_TEXT.match, lines)]
    return all(ids) and len({*ids}) == len(ids) >= MIN_LINE_COUNT


def _match_samples(head: bytes, offsets: Collection[int]) -> Literal["table", "markup"] | None:
    """Return the structure that the lines of `head` have at all of `offsets`, or None if there is none."""
    first_offset = min(offsets)
    if _is_obviously_prose(head[first_offset : first_offset + SAMPLE_BYTES]):
        return None
    if _is_matched_throughout(MARKUP_LINE.match, head, offsets):
        return "markup"
    if not _is_matched_throughout(TABLE_ROW.fullmatch, head, offsets):
        return None
    lines = _sample_lines(head, first_offset)
    # Two lines that end in a number are as likely to be a sentence or an address.
    is_ambiguous = len(lines) <= MIN_LINE_COUNT and any(b" " in line for line in lines)
    return None if is_ambiguous or _has_line_numbers(lines) else "table"


def _is_obviously_prose(sample: bytes) -> bool:
    """Return whether `sample` has one line, or far fewer `STRUCTURE_BYTES` than lines. This settles most prose."""
    if b"\r" not in sample and sample.find(b"\n") in (-1, len(sample) - 1):
        return True
    byte_count = len(sample) - len(sample.translate(None, STRUCTURE_BYTES)) - sample.count(b", ") - sample.count(b"; ")
    return byte_count < (sample.count(b"\n") - sample.count(b"\n\n") - sample.count(b"\n\r\n")) / 4


def _is_matched_throughout(match_line: Callable[[bytes], object], head: bytes, offsets: Collection[int]) -> bool:
    """Return whether `match_line` accepts nearly all lines of `head` at each of `offsets`."""
    for offset in offsets:
        lines = _sample_lines(head, offset)
        max_mismatch_count = max(min(MAX_TITLE_LINE_COUNT, (len(lines) + 1) // 4), len(lines) // 10)
        running_counts = accumulate(len(line) > MAX_RECORD_BYTES or not match_line(line) for line in lines)
        if len(lines) < MIN_LINE_COUNT or any(count > max_mismatch_count for count in running_counts):
            return False
    return True


def _sample_lines(head: bytes, offset: int) -> list[bytes]:
    """Return the whole lines in `SAMPLE_BYTES` of `head` from `offset`, except comments and lines of only brackets."""
    stop = offset + SAMPLE_BYTES
    lines = head[offset:stop].splitlines()[1 if offset else 0 : -1 if stop < len(head) else None]
    return [line.strip(b" ").rstrip(b"\t ") for line in lines if line.strip(b" \t[]{},;") and line[:1] != b"#"]


def _has_line_numbers(lines: list[bytes]) -> bool:
    """Return whether `lines` have no delimiters and one number each that counts up, as verses and contents do."""
    numbers = [int(match[1]) for line in lines if (match := LINE_WITH_ONE_NUMBER.fullmatch(line))]
    consecutive_count = sum(second == first + 1 for first, second in pairwise(numbers))
    has_delimiters = any(line.count(b"\t") > 1 or re.search(rb"[,;|]\S", line) for line in lines)
    return not has_delimiters and consecutive_count > MIN_CONSECUTIVE_SHARE * (len(lines) - 1)
