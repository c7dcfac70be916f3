"""Extract the running text of a TEI element: find its word boundaries, and join the words that line ends divide."""

from collections import Counter
from functools import cache

import regex
from lxml import etree

from vocabcast.io.formats.hyphenation import INLINE_HYPHEN, SOFT_HYPHEN, is_joinable
from vocabcast.io.formats.xml_tree import Element

# Markers that stand for the markup in the extracted text. XML cannot contain these control characters.
BOUNDARY, LINE_END, NO_BREAK, INTERRUPTION, PHRASE_START, PHRASE_END, WORD = "\x01\x02\x03\x04\x05\x06\x07"
MARKERS_TO_NEWLINES = bytes.maketrans((BOUNDARY + LINE_END + INTERRUPTION).encode(), b"\n" * 3)
MARKERS_BY_BREAK_ATTRIBUTE = {"no": NO_BREAK, "yes": BOUNDARY}

INLINE_ELEMENTS = (
    "abbr add am anchor app c choice corr damage del emph ex expan g hi lem m metamark mod orig pc rdg rdgGrp reg "
    "restore retrace rb rhyme rt ruby secl seg sic subst supplied surplus unclear addSpan delSpan handShift ptr"
)
"""The elements that may occur inside a word."""
PHRASE_ELEMENTS = (
    "addName bloc code country date distinct district eventName foreign forename genName geogFeat geogName gloss "
    "ident lang measure mentioned name nameLink num objectName orgName origDate origPlace persName placeName ref "
    "region roleName rs settlement soCalled surname term time title unit"
)
"""A name or term joins the letters next to it, such as an inflection, but two adjacent ones are separate words."""
MARKERS_BY_ELEMENT = {
    "w": (WORD, WORD),
    **dict.fromkeys(INLINE_ELEMENTS.split(), ("", "")),
    **dict.fromkeys(PHRASE_ELEMENTS.split(), (PHRASE_START, PHRASE_END)),
    **dict.fromkeys(("lb", "pb", "cb", "gb"), (LINE_END, "")),
    **dict.fromkeys(("note", "fw", "milestone", "figure", "index", "witDetail", "wit"), (INTERRUPTION, INTERRUPTION)),
}
HYPHENS = "-‐¬⸗" + SOFT_HYPHEN
LAYOUT = f" \t\r\n{LINE_END}{INTERRUPTION}{PHRASE_START}{PHRASE_END}"
_LETTERS = r"\p{L}[\p{L}\p{M}]*"
HYPHEN_BEFORE_GAP = regex.compile(
    rf"[{HYPHENS}](?<=(?P<left>{_LETTERS}){PHRASE_END}*.)(?P<gap>[{LAYOUT}]++)(?=(?P<right>{_LETTERS}))"
)


def extract_running_text(root: Element) -> bytes:
    """Return the text under `root` as UTF-8, with a line break wherever the markup separates words."""
    segments: list[str] = []
    end_markers: list[str] = []
    open_word = None  # the outermost <w> that has started but not ended
    for event, element in etree.iterwalk(root, ("start", "end")):
        if event == "end":
            segments += (end_markers.pop(), element.tail or "")
            if element is open_word:
                open_word = None
            continue
        start, end = _get_markers(element.tag)
        if start == WORD and open_word is not None:
            start = end = ""
        elif start == WORD:
            open_word, part = element, element.get("part")  # the Initial, Medial or Final part of a divided word
            start, end = NO_BREAK if part in ("M", "F") else BOUNDARY, "" if part in ("I", "M") else BOUNDARY
        elif start in (LINE_END, INTERRUPTION):
            start = MARKERS_BY_BREAK_ATTRIBUTE.get(element.get("break"), start if open_word is None else NO_BREAK)
        segments += (start, element.text or "")
        end_markers.append(end)
    text = "".join(segments[:-1]).encode()  # without the tail of `root`
    if NO_BREAK.encode() in text or LINE_END.encode() in text or "¬".encode() in text:
        text = _join_divided_words(text.decode()).encode()
    if PHRASE_START.encode() in text:
        text = text.replace((PHRASE_END + PHRASE_START).encode(), b" ")
    return text.translate(MARKERS_TO_NEWLINES, (PHRASE_START + PHRASE_END).encode())


@cache
def _get_markers(tag: str) -> tuple[str, str]:
    """Return the markers that replace the start and the end of an element with `tag`."""
    return MARKERS_BY_ELEMENT.get(tag.rpartition("}")[2], (BOUNDARY, BOUNDARY))


def _join_divided_words(text: str) -> str:
    """Return `text` with the words joined that a `NO_BREAK` marker or a line-end hyphen divides."""
    first, *others = text.split(NO_BREAK)
    *leading, last = [first, *(segment.lstrip(LAYOUT) for segment in others)]
    text = "".join([*(segment.rstrip(LAYOUT).rstrip(HYPHENS + "=") for segment in leading), last])
    compound_counts = Counter(INLINE_HYPHEN.findall(text))

    def resolve_hyphen(match: regex.Match[str]) -> str:
        """Return an empty string if the hyphen and gap in `match` divide one word, and else their text.

        A hyphen stays before a capital or a conjunction, and where `text` also has that compound within a line.
        """
        left, right = match["left"], match["right"]
        if match[0][0] in ("¬", SOFT_HYPHEN):
            return ""
        is_compound = (left, right) in compound_counts and compound_counts[left, right] >= text.count(left + right)
        return "" if LINE_END in match["gap"] and is_joinable(left, right) and not is_compound else match[0]

    return HYPHEN_BEFORE_GAP.sub(resolve_hyphen, text)
