"""Measurement of passages of ids, addresses, tagged words and numbers, of which the tokenizer words takes only letters.

A *field* is a string between white space that has a letter or a digit. A passage is a whole line of fields that are not
plain words, or `MIN_RUN_LENGTH` such fields in a row. A code within a sentence is therefore not in a passage.
"""

import re
import string
from typing import NamedTuple

import numpy as np

MIN_RUN_LENGTH = 8
MAX_EXAMPLE_BYTES = 40

LETTER, DIGIT, JOINT, LINE_END, SPACE, DOT = (1 << bit for bit in range(6))
_BYTES_BY_FLAG = {
    LETTER: string.ascii_letters.encode() + bytes(range(0x80, 0x100)),
    DIGIT: string.digits.encode(),
    JOINT: b"_/@|",
    LINE_END: b"\n\r",
    SPACE: string.whitespace.encode() + b"\0",
    DOT: b".",
}
BYTE_FLAGS = bytes(sum(flag for flag, members in _BYTES_BY_FLAG.items() if byte in members) for byte in range(256))


class CodeCounts(NamedTuple):
    """The numbers of fields in a text: all of them, and the codes and the numbers in passages."""

    field_count: int
    code_count: int
    number_count: int
    example: bytes
    """A field in a passage, preferably a code."""


def count_codes(text: bytes) -> CodeCounts:
    """Count the fields of the UTF-8 `text`. A code has a letter, and a digit or a joint: u100, a@b.org or The_DT."""
    flags = np.frombuffer((b"\n" + text + b"\n\n").translate(BYTE_FLAGS), np.uint8).copy()
    is_space, is_alphanumeric = (flags & SPACE) > 0, (flags & (LETTER | DIGIT)) > 0
    is_joint = ((flags[1:-2] & JOINT) > 0) & ~is_space[2:-1]
    is_joint |= ((flags[1:-2] & DOT) > 0) & is_alphanumeric[2:-1] & is_alphanumeric[3:]
    flags &= ~np.uint8(JOINT)
    flags[1:-2] |= (is_joint & is_alphanumeric[:-3]) * np.uint8(JOINT)
    starts = np.flatnonzero(is_space[:-1] > is_space[1:]) + 1
    if not len(starts):
        return CodeCounts(0, 0, 0, b"")
    field_flags = np.bitwise_or.reduceat(flags, starts)  # includes the white space after each field
    line_numbers = np.cumsum((np.append(0, field_flags[:-1]) & LINE_END) > 0)
    is_field = (field_flags & (LETTER | DIGIT)) > 0
    starts, field_flags, line_numbers = starts[is_field], field_flags[is_field], line_numbers[is_field]
    is_word = (field_flags & (DIGIT | JOINT)) == 0
    run_numbers = np.cumsum(is_word) + line_numbers
    is_in_passage = np.bincount(line_numbers, is_word)[line_numbers] == 0
    is_in_passage |= ~is_word & (np.bincount(run_numbers, ~is_word)[run_numbers] >= MIN_RUN_LENGTH)
    is_code = is_in_passage & ((field_flags & LETTER) > 0)
    code_starts, number_starts = starts[is_code], starts[is_in_passage & ~is_code]
    example = b""
    if len(example_starts := code_starts if len(code_starts) else number_starts):
        start = example_starts[len(example_starts) // 2] - 1
        example = re.split(rb"[\s\0]", text[start : start + MAX_EXAMPLE_BYTES])[0]
    return CodeCounts(len(starts), len(code_starts), len(number_starts), example)
