"""Distinguish superscript note marks, which are not text, from the superscript letters of an abbreviation."""

import regex

from vocabcast.io.formats.document_parts import SUPERSCRIPT, PartFilter
from vocabcast.notes import Option

START, END = "\ufdd1", "\ufdd2"
"""Unicode noncharacters, with which a reader encloses superscript text."""
SPAN = regex.compile(f"{START}([^{START}{END}]*+){END}")
MARK = regex.compile(r"\s*(\p{L}|[ivx]{2,4})(?:, ?(?:\p{L}|\d+))*\s*")
"""A letter or a Roman numeral, or a list that starts with one."""
ABBREVIATION_STEM = regex.compile(r"(?:\d|\b(?:\p{Lu}\p{Ll}?\.?|\p{Ll}|[IVXLC]+|[ivx]+))\Z")
"""The stem of an ordinal or an abbreviation, as in 1st, Mr, Sra, ye or XIXe."""
MAX_STEM_LENGTH = 8
FIRST_MARKS = {*"abcABCабвαβγi", "ii", "iii", "iv"}
"""These are marks even without a neighbour in the series."""
JOINED_ADVICE = (
    t"Superscript letters count as part of their words, unless you add {Option('drop_elements', SUPERSCRIPT)}."
)


def resolve_superscripts(text: str, parts: PartFilter) -> str:
    """Return `text` without `START` and `END`, and without the note marks between them, which `parts` records."""
    if START not in text:
        return text
    text = text.replace(END + START, "")
    if SUPERSCRIPT not in parts.kept:
        spans = list(SPAN.finditer(text))
        marks = spans if SUPERSCRIPT in parts.dropped else _select_note_marks(text, spans, parts)
        parts.record_text(SUPERSCRIPT, " ".join(mark[1] for mark in marks))
        starts = {mark.start() for mark in marks}
        text = SPAN.sub(lambda span: " " if span.start() in starts else span[1], text)
    return text.replace(START, "").replace(END, "")


def _select_note_marks(text: str, spans: list[regex.Match[str]], parts: PartFilter) -> list[regex.Match[str]]:
    """Return the `spans` of `text` that are placed like note marks, and start or continue a series."""
    candidates, labels = [], []
    for span in spans:
        start, end = span.span()
        is_inside_word = text[start - 1 : start].isalpha() and text[end : end + 1].islower()
        is_abbreviation = is_inside_word or ABBREVIATION_STEM.search(text[max(start - MAX_STEM_LENGTH, 0) : start])
        if not is_abbreviation and (mark := MARK.fullmatch(span[1])):
            candidates.append(span)
            labels.append(mark[1])
    marks = []
    for index, label in enumerate(labels):
        previous_label, next_label = chr(ord(label[0]) - 1), chr(ord(label[0]) + 1)
        is_in_series = labels[index - 1 : index] == [previous_label] or labels[index + 1 : index + 2] == [next_label]
        if is_in_series or label in FIRST_MARKS or len(label) > 1:
            marks.append(candidates[index])
    if len(marks) < len(candidates):
        parts.advice.append(JOINED_ADVICE)
    return marks
