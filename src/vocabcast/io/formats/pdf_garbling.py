"""Remove and report the garbled text of a PDF, or reject the PDF if that would distort its counts.

The tests use only Unicode properties, so they hold for any language.
"""

import regex

from vocabcast.core.read_notes import MAX_OMITTED_SHARE
from vocabcast.exceptions import InputError
from vocabcast.io.chunking import OmissionCounter
from vocabcast.io.formats.pdf_characters import UNMAPPED, UNSPACED_LETTER
from vocabcast.notes import Message
from vocabcast.text.tokenization.builtin import count_words

_LETTER = rf"[[\p{{L}}\p{{M}}]--{UNSPACED_LETTER}]"
_LOWERCASE = rf"[[\p{{Ll}}\p{{Lo}}]--{UNSPACED_LETTER}]"
DAMAGED_WORD = regex.compile(
    rf"(?V1)(?<![{_LETTER}\ufffd])(?:{_LETTER}++\ufffd{{1,2}}{_LETTER}{{2}}|{_LETTER}{{2,}}+\ufffd{{1,2}}{_LETTER}"
    rf"|(?<=[^\n])\ufffd{_LOWERCASE}{{2}})[{_LETTER}\ufffd]*"
)
"""A word with an unmapped letter or ligature. A bullet, a trailing sign, or a symbol beside a variable is not one."""
MAX_DAMAGED_WORD_SHARE = 0.002
"""Lost ligatures damage only about 1% of the tokens, but their fragments are new types."""
_SYMBOL = r"[[\p{So}\p{Sc}¨¸¯¬«¶§]--[$°\ufffd]]"
MISMAPPED_CHARACTER = regex.compile(rf"(?V1)[{_SYMBOL}À-ÿ]")
MISMAPPED_SYMBOL = regex.compile(rf"(?V1){_SYMBOL}(?<=\p{{L}}.)(?=\p{{L}})")
MISMAPPED_WORD = regex.compile(r"[À-ÿ]{5,}")
"""Cyrillic, Greek or Hebrew that is mapped to Latin-1 gives words of accented letters only."""
MIN_MISMAPPED_COUNT, MAX_MISMAPPED_SHARE = 5, 0.05
"""A page's fonts have a wrong map if it has this many of those symbols or words, and more than this many per word."""
SHAPED_WORD = regex.compile(r"(?V1)[[\p{Arabic}\p{Syriac}\u0900-\u109f\p{Khmer}]&&[\p{L}\p{M}]]+")
"""A word whose letters join or are reordered in print. The range covers the scripts of India, and Thai to Burmese."""
SPACED_LETTERS = regex.compile(rf"(?: (?:\p{{LC}}{{1,2}}|{UNSPACED_LETTER}|\p{{Hangul}})(?= )){{8,}}")
SINGLE_LETTERS = regex.compile(r"(?: \p{L}(?= )){6}")
CAUSES = {
    "unmapped_glyphs": "its fonts do not map their glyphs to characters",
    "unmapped_letters": "its fonts do not map some letters or ligatures to characters",
    "mismapped_glyphs": "its fonts map their glyphs to the wrong characters",
    "shaped_script": "PDF loses the letter order and spacing of its script",
    "letter_spaced_text": "its letters are spaced as widely as its words",
}
REMEDY = "Use the file that it was made from, or run OCR on it (ocrmypdf --force-ocr) and check the result."


def remove_garbled_text(name: str, pages: list[str], omissions: OmissionCounter, advice: list[Message]) -> str:
    """Return the text of `pages` without its garbled parts, and add those to `omissions` or `advice`.

    Raise `InputError` if they are too large a share of the PDF `name`.
    """
    text = "\n".join(filter(None, pages))
    max_length = MAX_OMITTED_SHARE * (len(text) - text.count(" ") - text.count("\n"))
    _require_at_most(name, "unmapped_glyphs", text.count(UNMAPPED), max_length)
    if mismapped_pages := set(filter(_is_mismapped, pages)):
        length = sum(len(page) - page.count(" ") for page in pages if page in mismapped_pages)
        _require_at_most(name, "mismapped_glyphs", length, max_length)
        omissions["page", "whose fonts give the wrong characters"] = sum(page in mismapped_pages for page in pages)
        text = "\n".join(page for page in pages if page and page not in mismapped_pages)
    if SHAPED_WORD.search(_remove_ascii(text)):
        _require_at_most(name, "shaped_script", sum(map(len, SHAPED_WORD.findall(text))), max_length)
        text, omissions["word", "in a script that PDF garbles"] = SHAPED_WORD.subn(" ", text)
    if UNMAPPED in text:
        results = [DAMAGED_WORD.subn(" ", line) if UNMAPPED in line else (line, 0) for line in text.split("\n")]
        text, damaged_count = "\n".join(line for line, _ in results), sum(count for _, count in results)
        if damaged_count > 1:
            _require_at_most(name, "unmapped_letters", damaged_count, MAX_DAMAGED_WORD_SHARE * count_words(text))
        omissions["word", "with an unmapped glyph"] = damaged_count
        omissions["symbol", "without a Unicode character"] = text.count(UNMAPPED)
        text = text.replace(UNMAPPED, " ")
    spaced_runs = SPACED_LETTERS.findall(text)
    _require_at_most(name, "letter_spaced_text", sum(map(len, spaced_runs)), MAX_OMITTED_SHARE * len(text))
    if any(map(SINGLE_LETTERS.search, spaced_runs)):
        advice.append("Some letters are spaced as widely as words, and each is counted as a word.")
    return text


def _is_mismapped(page: str) -> bool:
    """Return whether many words of `page` have characters that no spelling has."""
    non_ascii_text = _remove_ascii(page)
    if len(MISMAPPED_CHARACTER.findall(non_ascii_text)) < MIN_MISMAPPED_COUNT:
        return False
    count = len(MISMAPPED_SYMBOL.findall(page)) + len(MISMAPPED_WORD.findall(page))
    return count >= MIN_MISMAPPED_COUNT and count > MAX_MISMAPPED_SHARE * count_words(page)


def _remove_ascii(text: str) -> str:
    """Return the other characters of `text`. In most Latin text they are few, and so are much faster to search."""
    return text.encode().translate(None, bytes(range(128))).decode()


def _require_at_most(name: str, code: str, amount: int, limit: float) -> None:
    """Raise `InputError` with `code` if the `amount` of garbled text in the PDF `name` exceeds `limit`."""
    if amount > limit:
        raise InputError(code, t"The words of {name} would be garbled: {CAUSES[code]}. {REMEDY}")
