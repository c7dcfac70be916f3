"""The characters of a PDF page, corrected with what PDFium knows of each: its Unicode map, render mode and position.

A PDFium call for each character would cost as much as parsing. So every page is probed, and only a page on which a
probe finds a problem is examined in full.
"""

import ctypes
import re
import unicodedata
from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, repeat
from math import inf
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
import regex

UNMAPPED, LINE_END_HYPHEN = "\ufffd", "\x02"
HYPHEN_MARK = re.compile("[\x02\ufffe]")
"""PDFium replaces a hyphen and the line break after it with one of these. An unmapped glyph can give them too."""
NON_TEXT = re.compile("[\0\x01\x03-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ue000-\uf8ff\U000f0000-\U0010ffff]")
"""Control and private-use characters, which say nothing about the glyph."""
LINE, WORD = re.compile("[^\r\n\x02]*[^\\s\x02][^\r\n\x02]*\x02?"), re.compile(r"\S+")
SURROGATE = re.compile("[\ud800-\udfff]")
LIGATURES_BY_CODE = dict(zip("\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬂﬃﬄ" * 2, strict=True))
"""The ligatures in TeX's font encodings OT1 and T1."""
LIGATURE = re.compile("[ﬀ-ﬄ]")
EXCERPT_LENGTH = 70
PROBE_STRIDE = 48
"""The probes of a page are this many characters apart, which is less than a line."""
INVISIBLE_MODES = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
COMBINING_MARKS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
"""The combining mark for each spacing accent. TeX draws an accent as a glyph of its own."""
ACCENT = re.compile(f"[{re.escape(''.join(COMBINING_MARKS))}]")
DOTTED_LETTERS = {"ı": "i", "ȷ": "j"}
MAX_ACCENT_DISTANCE = 100
"""Some programs draw the accents of a line after all its letters."""
MAX_LETTER_GAP = 0.1
"""The widest gap inside a word, as a fraction of the line's height."""
UNSPACED_LETTER = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
UNSPACED_LETTER_PATTERN = regex.compile(UNSPACED_LETTER)
LETTER_SPACE = regex.compile(
    rf" (?<={UNSPACED_LETTER}.)(?={UNSPACED_LETTER})(?:(?<!{UNSPACED_LETTER}..)|(?!.{UNSPACED_LETTER}))"
)
"""A space between two Chinese or Japanese letters, of which at least one stands alone."""
MAX_OVERPRINT_POINTS, GRID_SIZE = 2, 1000
MIN_LAYER_SHARE = 0.75
"""If this share of a page's invisible words lie over visible ones, all of them are a copy of the page."""


class Box(NamedTuple):
    """A rectangle on the page, in points."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def area(self) -> float:
        """The area in square points."""
        return max(self.right - self.left, 0) * max(self.top - self.bottom, 0)

    def measure_overlap(self, other: Box) -> float:
        """Return the share of the smaller box that lies in both this box and `other`."""
        if self.measure_gap(other) >= 0:
            return 0
        common = Box(*map(max, self[:2], other[:2], strict=True), *map(min, self[2:], other[2:], strict=True))
        return common.area and common.area / min(self.area, other.area)

    def measure_gap(self, other: Box) -> float:
        """Return the distance between this box and `other`, which is negative if they overlap."""
        return max(other.left - self.right, self.left - other.right, other.bottom - self.top, self.bottom - other.top)


class PageCharacters:
    """The corrected text of one PDFium text page. `keep_unmapped` reads the code of an unmapped glyph as a character.

    Attributes:
        duplicate_text: The text that was removed because it is drawn over other text.
        has_invisible_text: Whether invisible text remains, as on a scanned page after OCR.
        unmapped_count: The number of glyphs that have no Unicode map.
        unmapped_excerpt: The text around the median one of those glyphs.
    """

    def __init__(self, text_page: Any, *, keep_unmapped: bool) -> None:
        self._keep_unmapped, self.unmapped_count, self.unmapped_excerpt = keep_unmapped, 0, ""
        self._page, self._text = text_page.raw, text_page.get_text_range()
        # Each offset into `_text` must be a character index. PDFium's text lacks some control characters, and a
        # character above U+FFFF can have two indices.
        if len(self._text) != (character_count := text_page.count_chars()):
            codes = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(character_count))
            self._text = "".join(chr(code) if code <= 0x10FFFF else UNMAPPED for code in codes)
        self._replacements: dict[int, str] = {}
        self.duplicate_text, self.has_invisible_text = "", False
        distinct_characters = "".join(set(self._text))
        self._mark_unmapped_glyphs(distinct_characters)
        self._lines = [(line.start(), line[0]) for line in LINE.finditer(self._text)]
        self._needs_cleaning = bool(SURROGATE.search(distinct_characters) or NON_TEXT.search(distinct_characters))
        self._remove_invisible_duplicates()
        self._remove_overprinted_lines()
        if ACCENT.search(distinct_characters):
            self._attach_accents()
        if UNSPACED_LETTER_PATTERN.search(distinct_characters):
            self._remove_letter_spaces()

    def list_lines(self) -> list[tuple[int, str]]:
        """Return the non-blank lines, each with the index of its first character. Unmapped glyphs are `UNMAPPED`."""
        lines = self._lines
        if self._replacements:
            characters = list(self._text)
            for index, replacement in self._replacements.items():
                characters[index] = replacement
            lines = [(start, "".join(characters[start : start + len(line)])) for start, line in lines]
        if self._needs_cleaning:
            lines = [(start, NON_TEXT.sub(UNMAPPED, _join_surrogates(line))) for start, line in lines]
        if self._keep_unmapped:
            lines = [(start, _expand_ligatures(line)) for start, line in lines]
        return [(start, line.replace(LINE_END_HYPHEN, "-")) for start, line in lines if line.strip()]

    def get_origin(self, index: int) -> tuple[float, float]:
        """Return the x and y coordinates of the character at `index`."""
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self._page, index, x, y)
        return x.value, y.value

    def _get_box(self, first_index: int, last_index: int) -> Box:
        """Return the box that spans the characters at `first_index` and `last_index`, with the font's full height."""
        first = last = pdfium.FS_RECTF()
        pdfium.FPDFText_GetLooseCharBox(self._page, first_index, first)
        if last_index != first_index:
            pdfium.FPDFText_GetLooseCharBox(self._page, last_index, last := pdfium.FS_RECTF())
        xs, ys = (first.left, first.right, last.left, last.right), (first.bottom, first.top, last.bottom, last.top)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def _is_invisible(self, index: int) -> bool:
        """Return whether the character at `index` has a render mode that paints nothing."""
        text_object = pdfium.FPDFText_GetTextObject(self._page, index)
        return pdfium.FPDFTextObj_GetTextRenderMode(text_object) in INVISIBLE_MODES

    def _is_generated_space(self, index: int) -> bool:
        """Return whether the character at `index` is a space that PDFium inferred from a gap."""
        return self._text[index] == " " and bool(pdfium.FPDFText_IsGenerated(self._page, index) == 1)

    def _mark_unmapped_glyphs(self, distinct_characters: str) -> None:
        """Replace each character for which PDFium has only a glyph code with the result of `_decode_glyph`."""
        page, text, has_map_error = self._page, self._text, pdfium.FPDFText_HasUnicodeMapError
        marks = {
            mark.start(): LINE_END_HYPHEN if pdfium.FPDFText_IsHyphen(page, mark.start()) == 1 else UNMAPPED
            for mark in HYPHEN_MARK.finditer(text)
        }
        probes, indices = (*range(0, len(text), PROBE_STRIDE), *map(text.find, distinct_characters)), []
        if any(map(has_map_error, repeat(page), probes)):
            indices = [index for index, character in enumerate(text) if character != " " and has_map_error(page, index)]
            marks |= {index: self._decode_glyph(index, marks.get(index, "")) for index in indices}
        self._text = text.replace("\ufffe", LINE_END_HYPHEN)
        if marks := {index: mark for index, mark in marks.items() if self._text[index] != mark}:
            characters = list(self._text)
            for index, mark in marks.items():
                characters[index] = mark
            self._text = "".join(characters)
        if indices:
            start = max(indices[len(indices) // 2] - EXCERPT_LENGTH // 2, 0)
            excerpt = self._text[start : start + EXCERPT_LENGTH].replace(LINE_END_HYPHEN, "-")
            self.unmapped_count, self.unmapped_excerpt = len(indices), " ".join(_expand_ligatures(excerpt).split())

    def _decode_glyph(self, index: int, hyphen_mark: str) -> str:
        """Return the character for the unmapped glyph at `index`, which is `UNMAPPED` unless its code is kept."""
        if not self._keep_unmapped:
            return UNMAPPED
        code = self._text[index]
        # Away from letters, the code of a ligature is more likely a symbol of a mathematical font.
        if code in LIGATURES_BY_CODE and any(map(str.isalpha, self._text[max(index - 1, 0) : index + 2])):
            return LIGATURES_BY_CODE[code]
        return hyphen_mark or (code if code.isprintable() else UNMAPPED)

    def _remove_duplicate(self, indices: range) -> None:
        """Move the characters at `indices` to `duplicate_text`."""
        if indices.start not in self._replacements:
            self.duplicate_text += self._text[indices.start : indices.stop] + " "
        self._replacements |= dict.fromkeys(indices, "")

    def _iter_words(self) -> Iterator[tuple[range, bool]]:
        """Yield the indices of each word, and whether it is invisible. A change of render mode ends a word."""
        for word in WORD.finditer(self._text):
            indices = range(*word.span())
            if (is_invisible := self._is_invisible(indices[0])) == self._is_invisible(indices[-1]):
                yield indices, is_invisible
                continue
            for is_invisible, group in groupby(indices, self._is_invisible):
                run = list(group)
                yield range(run[0], run[-1] + 1), is_invisible

    def _remove_invisible_duplicates(self) -> None:
        """Remove the invisible words that lie over visible text, or over an earlier invisible layer."""
        probes = (*range(0, len(self._text), PROBE_STRIDE), len(self._text.rstrip()) - 1)
        if not any(map(self._is_invisible, probes)):
            return
        words = list(self._iter_words())
        boxes = np.array([self._get_box(indices[0], indices[-1]) for indices, _ in words]).reshape(-1, 2, 2)
        is_invisible = np.array([is_invisible for _, is_invisible in words], bool)
        if not is_invisible.any():
            return
        cells = ((boxes - boxes.min()) * (GRID_SIZE / max(np.ptp(boxes), 1))).astype(int).tolist()
        is_visible_cell, is_invisible_cell = np.zeros((2, GRID_SIZE + 1, GRID_SIZE + 1), bool)
        for index in np.flatnonzero(~is_invisible):
            (left, bottom), (right, top) = cells[index]
            margin = min(right - left, top - bottom) // 2  # covers the spaces between words
            is_visible_cell[bottom : top + 1, max(left - margin, 0) : right + margin + 1] = True
        over_visible, over_invisible, uncovered = list[range](), list[range](), list[range]()
        for index in np.flatnonzero(is_invisible):
            (left, bottom), (right, top) = cells[index]
            center, inset = ((bottom + top) // 2, (left + right) // 2), (top - bottom) // 4
            if is_visible_cell[center]:
                over_visible.append(words[index][0])
            else:
                (over_invisible if is_invisible_cell[center] else uncovered).append(words[index][0])
                is_invisible_cell[bottom + inset : top - inset + 1, left:right] = True
        if len(over_visible) >= MIN_LAYER_SHARE * is_invisible.sum():
            duplicates = over_visible + over_invisible + uncovered
        else:  # the boxes of a single OCR layer overlap here and there
            duplicates = over_visible + (over_invisible if len(over_invisible) > len(uncovered) / 2 else [])
        self.has_invisible_text = len(duplicates) < is_invisible.sum()
        for indices in duplicates:
            self._remove_duplicate(indices)

    def _remove_overprinted_lines(self) -> None:
        """Remove each line that repeats an earlier one at the same position, as a shadow or imitation bold does."""
        lines = [(start, line) for start, line in self._lines if start not in self._replacements]
        line_counts = Counter(line.strip() for _, line in lines)
        origins_by_text = defaultdict[str, list[tuple[float, float]]](list)  # each list has (y, x) in sorted order
        for start, line in lines:
            if line_counts[text := line.strip()] > 1:
                (x, y), origins = self.get_origin(start), origins_by_text[text]
                first = bisect_left(origins, (y - MAX_OVERPRINT_POINTS, inf))
                last = bisect_left(origins, (y + MAX_OVERPRINT_POINTS, -inf))
                if any(abs(origins[index][1] - x) < MAX_OVERPRINT_POINTS for index in range(first, last)):
                    self._remove_duplicate(range(start, start + len(line)))
                insort(origins, (y, x))

    def _attach_accents(self) -> None:
        """Combine each spacing accent with the letter that it is drawn over or under."""
        for accent in ACCENT.finditer(self._text):
            if (index := accent.start()) in self._replacements or (base_index := self._find_base(index)) is None:
                continue
            letter = self._replacements.get(base_index, self._text[base_index])
            accented_letter = DOTTED_LETTERS.get(letter, letter) + COMBINING_MARKS[accent[0]]
            self._replacements |= {base_index: unicodedata.normalize("NFC", accented_letter), index: ""}
            self._close_gap(index)

    def _find_base(self, accent_index: int) -> int | None:
        """Return the index of the letter whose box overlaps that of the accent at `accent_index`, if there is one."""
        accent_box = self._get_box(accent_index, accent_index)
        for distance in range(1, 3 if self._text[accent_index].isascii() else MAX_ACCENT_DISTANCE):
            for index in (accent_index + distance, accent_index - distance):
                character = self._text[index] if 0 <= index < len(self._text) else ""
                if not character.isalpha() or character in COMBINING_MARKS or self._replacements.get(index) == "":
                    continue
                if accent_box.measure_overlap(self._get_box(index, index)) > 0.5:
                    return index
        return None

    def _close_gap(self, accent_index: int) -> None:
        """Remove the generated spaces beside `accent_index` if the characters on either side of them touch."""
        left, right = accent_index - 1, accent_index + 1
        if left < 1 or right > len(self._text) - 2:
            return
        left, right = left - self._is_generated_space(left), right + self._is_generated_space(right)
        if right - left > 2:
            left_box, right_box = self._get_box(left, left), self._get_box(right, right)
            if left_box.measure_gap(right_box) < MAX_LETTER_GAP * (left_box.top - left_box.bottom):
                self._replacements |= dict.fromkeys(range(left + 1, right), "")

    def _remove_letter_spaces(self) -> None:
        """Remove the spaces between widely set Chinese or Japanese letters, if PDFium generated most of them."""
        indices = [space.start() for space in LETTER_SPACE.finditer(self._text)]
        generated_indices = list(filter(self._is_generated_space, indices))
        self._replacements |= dict.fromkeys(
            indices if len(generated_indices) > len(indices) / 2 else generated_indices, ""
        )


def _expand_ligatures(text: str) -> str:
    """Return `text` with each f-ligature as its letters."""
    return LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)


def _join_surrogates(text: str) -> str:
    """Return `text` with each surrogate pair as one character, and each lone surrogate as U+FFFD."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
