"""Measurement of text in the scripts that are written without spaces, whose runs of letters may be whole phrases."""

from collections import Counter
from enum import IntEnum
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from vocabcast.text.tokenization.characters import to_code_points

SCRIPTS = {"zh": "Han", "ja": "Hiragana Katakana", "th": "Thai", "lo": "Lao", "km": "Khmer", "my": "Myanmar"}
SCRIPTS |= {"bo": "Tibetan", "jv": "Javanese", "ban": "Balinese", "nod": "Tai_Tham"}
"""The Unicode scripts by which each language is recognised."""
LAST_CJK_SCRIPT = list(SCRIPTS).index("ja") + 1
FIRST_CODE_POINT = 0x0E00
"""No character of `SCRIPTS` precedes this."""
GENERAL_PUNCTUATION = range(0x2000, 0x2070)
BYTES_PER_CHARACTER = 3
RUN_DELIMITERS = [ord(character) for character in "\n \u00a0\u200b\u3000"]
MIN_SHORT_LINE_LENGTH, MIN_SHORT_LINE_WEIGHT, MIN_PHRASE_WEIGHT, MIN_SENTENCE_WEIGHT = 4, 5, 8, 24
"""The weight of a run is its number of letters, of which a Han character counts as two."""
CLASS_BITS = 2
MAX_PACKED_LENGTH = (1 << 16 - CLASS_BITS) - 1


class RunClass(IntEnum):
    """What a run of letters between spaces can be, judging by its length."""

    WORD = 0
    SHORT_LINE = 1
    """A Chinese or Japanese word with its particles, or a short line of verse or dialogue."""
    PHRASE = 2
    """Few words are this long, and few phrases are shorter."""
    SENTENCE = 3
    """Hardly any word is this long."""


def measure_forms(forms: str, languages: tuple[str, ...]) -> tuple[NDArray[np.uint16] | None, Counter[str]]:
    """Return the packed length of each of the newline-terminated `forms`, and the characters of each language.

    A packed length is the form's number of characters in the scripts of `languages`, followed by its `RunClass` in
    `CLASS_BITS` bits. The lengths are None if all are 0.
    """
    code_points = to_code_points("" if forms.isascii() else forms)
    positions = np.flatnonzero(code_points >= FIRST_CODE_POINT)
    distinct = np.flatnonzero(np.bincount(code_points[positions]))
    properties = np.array([_classify_character(code_point, languages) for code_point in distinct.tolist()], np.int8)
    if not properties.any():
        return None, Counter()
    table = np.zeros((distinct[-1] + 1, 2), np.int8)
    table[distinct] = properties
    scripts, weights = table[code_points[positions]].T
    positions, weights, scripts = positions[scripts > 0], weights[scripts > 0], scripts[scripts > 0]
    form_ends = np.flatnonzero(code_points == ord("\n"))
    form_indices = form_ends.searchsorted(positions)
    run_indices = np.flatnonzero(np.isin(code_points, RUN_DELIMITERS)).searchsorted(positions)
    lengths, form_weights, cjk_lengths, run_counts = (
        np.bincount(form_indices, values, len(form_ends))
        for values in (None, weights, scripts <= LAST_CJK_SCRIPT, np.diff(run_indices, prepend=-1) > 0)
    )
    run_counts = np.maximum(run_counts, 1)
    mean_weights, mean_cjk_lengths = form_weights / run_counts, cjk_lengths / run_counts
    is_short_line = (mean_cjk_lengths >= MIN_SHORT_LINE_LENGTH) | (
        (mean_weights >= MIN_SHORT_LINE_WEIGHT) & (cjk_lengths > 0)
    )
    classes = np.select(
        [mean_weights >= MIN_SENTENCE_WEIGHT, mean_weights >= MIN_PHRASE_WEIGHT, is_short_line],
        [RunClass.SENTENCE, RunClass.PHRASE, RunClass.SHORT_LINE],
    )
    packed_lengths = (np.minimum(lengths, MAX_PACKED_LENGTH).astype(np.uint16) << CLASS_BITS) | classes
    character_counts = np.bincount(scripts, minlength=len(SCRIPTS) + 1)[1:].tolist()
    return packed_lengths.astype(np.uint16), +Counter(dict(zip(SCRIPTS, character_counts, strict=True)))


def sum_by_class(packed_lengths: NDArray[np.uint16], counts: NDArray[np.int64] | int = 1) -> NDArray[np.int64]:
    """Return the number of characters in each `RunClass`, for forms with `packed_lengths` that occur `counts` times."""
    lengths = (packed_lengths >> CLASS_BITS).astype(np.int64) * counts
    return np.bincount(packed_lengths % len(RunClass), lengths, len(RunClass)).astype(np.int64)


def count_gaps(text: bytes) -> tuple[int, int]:
    """Return how many spaces, and how many line breaks, precede a Chinese or Japanese character in the UTF-8 `text`."""
    codes = np.frombuffer(text, np.uint8)
    preceding = codes[:-1][(codes[1:] >= 0xE3) & (codes[1:] <= 0xE9)]
    is_space, is_line_break = (np.isin(preceding, list(gaps)) for gaps in (b" \t/|", b"\n\r"))
    return int(is_space.sum()), int(is_line_break.sum())


def detect_language(character_counts: Counter[str]) -> str:
    """Return the language of `SCRIPTS` that has the most of `character_counts`. Han among kana counts as Japanese."""
    counts = character_counts.copy()
    if counts["ja"] > counts["zh"] / 10:
        counts["ja"] += counts.pop("zh", 0)
    return max(SCRIPTS, key=counts.__getitem__)


@cache
def _classify_character(code_point: int, languages: tuple[str, ...]) -> tuple[int, int]:
    """Return the 1-based index in `SCRIPTS` and the weight of `code_point`, or zeros if it is not in `languages`."""
    character = chr(code_point)
    if code_point in GENERAL_PUNCTUATION:  # spares compiling the patterns
        return 0, 0
    for number, (language, scripts) in enumerate(SCRIPTS.items(), 1):
        if language in languages and any(regex.match(rf"\p{{{script}}}", character) for script in scripts.split()):
            return number, 2 if language == "zh" else int(character.isalpha())
    return 0, 0
