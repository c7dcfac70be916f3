"""Apply what a TEI file says about the appearance of its text: hidden passages, blocks, superscripts and note marks."""

import re

from vocabcast.io.formats import superscripts
from vocabcast.io.formats.document_parts import HIDDEN, SUPERSCRIPT, PartFilter
from vocabcast.io.formats.tei_selection import XML_ID
from vocabcast.io.formats.xml_tree import Element, get_local_name, get_text

STYLE_ATTRIBUTES = ("rend", "style", "rendition")
RENDITION = re.compile(
    r"(?i)(?P<hidden>display\s*:\s*none|(?<![\w:-])(?<!: )hidden\b)"
    r"|(?P<block>display\s*:\s*block|(?<![\w-])block\b)"
    r"|(?P<superscript>\bsup(?:er(?:script)?)?\b)"
)
"""TEI has no fixed values for `rend`. These are CSS, and the values that its own style sheets understand."""
WORD_PARENTS = ("{*}abbr", "{*}expan", "{*}w", "{*}num")
"""A superscript inside one of these is part of the word."""
MAX_MARK_LENGTH = 4


def apply_renditions(root: Element, parts: PartFilter, *, mark_superscripts: bool) -> None:
    """Remove hidden text and note marks under `root`, separate blocks, and mark superscripts if `mark_superscripts`."""
    if SUPERSCRIPT not in parts.kept:
        _remove_note_references(root, parts)
    definitions = {f"#{node.get(XML_ID)}": node.text or "" for node in root.iter("{*}rendition")}
    kinds_by_value: dict[str, str | None] = {}
    for value in [value for name in STYLE_ATTRIBUTES for value in root.xpath(f"descendant::*/@{name}")]:
        if value not in kinds_by_value:
            match = RENDITION.search(" ".join([value, *(definitions.get(pointer, "") for pointer in value.split())]))
            kinds_by_value[value] = match and match.lastgroup
        if not (kind := kinds_by_value[value]):
            continue
        element = value.getparent()
        if kind == "hidden" and HIDDEN not in parts.kept:
            parts.record_text(HIDDEN, " ".join(element.itertext()))
            element.clear(keep_tail=True)
        elif kind == "block":
            element.text, element.tail = "\n" + (element.text or ""), "\n" + (element.tail or "")
        elif kind == "superscript" and mark_superscripts and _may_be_note_mark(element):
            element.text = superscripts.START + element.text + superscripts.END


def _may_be_note_mark(element: Element) -> bool:
    """Return whether the superscript `element` holds plain text that no other markup declares part of a word."""
    is_plain_text = get_local_name(element) in ("hi", "seg") and bool(element.text) and not len(element)
    return is_plain_text and next(element.iterancestors(*WORD_PARENTS), None) is None


def _remove_note_references(root: Element, parts: PartFilter) -> None:
    """Replace the short `ref` elements under `root` that point to a note with a space, and record them in `parts`."""
    references = list(root.iter("{*}ref"))
    targets = {f"#{note.get(XML_ID)}" for note in root.iter("{*}note")} if references else set()
    for reference in references:
        is_note_link = reference.get("target") in targets or "note" in reference.get("type", "").lower()
        if is_note_link and len(text := get_text(reference).strip()) <= MAX_MARK_LENGTH:
            parts.record_text(SUPERSCRIPT, text)
            reference[:], reference.text = [], " "
