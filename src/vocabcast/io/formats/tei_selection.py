"""Remove the parts of a TEI work that are not its text, and all but one of each set of alternative readings."""

import re
from collections import defaultdict

from lxml import etree

from vocabcast.exceptions import InputError
from vocabcast.io.formats.document_parts import HIDDEN, SUPERSCRIPT, UNKNOWN, PartFilter
from vocabcast.io.formats.tei_text import extract_running_text
from vocabcast.io.formats.xml_tree import Element, get_local_name
from vocabcast.notes import Option

PARATEXT = ("teiHeader", "front", "back", "facsimile", "sourceDoc", "standOff")
EDITORIAL_MATTER = ("note", "speaker", "fw", "figDesc", "desc", "witDetail", "wit", "metamark", "index", "interp", "rt")
OMITTED_ELEMENTS = (*PARATEXT, *EDITORIAL_MATTER, "del", "surplus", "formula", "math", "binaryObject", "fs", "spanGrp")
DOUBTFUL_ELEMENTS = ("note", "front", "back")
"""The omitted elements that may hold the author's own prose."""
EDITORIAL_LABEL = re.compile(r"(?i)#?(?:eds?|editors?|editorial|translator|transcriber)")
"""A value of `resp` or `type` by which a file says that an element is not the author's."""
PREFERRED_READINGS, OTHER_READINGS = ("corr", "reg", "expan", "lem"), ("sic", "orig", "abbr", "rdg")
KEEPABLE_PARTS = (*OMITTED_ELEMENTS, *OTHER_READINGS, HIDDEN, SUPERSCRIPT, UNKNOWN)
SPANNABLE_ELEMENTS = ("del", "add", "damage")
"""Each has an empty counterpart, such as `delSpan`, for a passage that crosses the boundaries of other elements."""
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def clear_omitted_elements(work: Element, parts: PartFilter) -> None:
    """Empty the elements of `work` that do not count, and record their words in `parts`.

    The empty elements stay in the tree, because some of them separate words.
    """
    names = [name for name in (*OMITTED_ELEMENTS, *parts.dropped) if name not in parts.kept]
    tags = [f"{{*}}{name}" for name in names]
    texts_by_part, cleared_descendants = defaultdict[tuple[str, bool], list[bytes]](list), set[Element]()
    doubtful_names = DOUBTFUL_ELEMENTS if work.find("{*}text") is not None else ("sourceDoc", *DOUBTFUL_ELEMENTS)

    def clear_element(element: Element) -> None:
        """Record the text of `element`, and remove its content."""
        if len(element):
            cleared_descendants.update(element.iterdescendants(*tags))
        text = extract_running_text(element) if len(element) else (element.text or "").encode()
        name, labels = get_local_name(element), (element.get("resp", ""), element.get("type", ""))
        texts_by_part[name, name in doubtful_names and not any(map(EDITORIAL_LABEL.fullmatch, labels))].append(text)
        element.clear(keep_tail=True)

    for restoration in work.iter("{*}restore"):  # it cancels the deletion that it contains
        for deletion in restoration.findall("{*}del"):
            deletion.tag = "seg"
    for name in SPANNABLE_ELEMENTS:
        if name in names and next(work.iter(f"{{*}}{name}Span"), None) is not None:
            _clear_spans(work, name, parts)
    for element in list(work.iter(*tags)):
        if element not in cleared_descendants:
            clear_element(element)
    for element in list(work.iter("{*}choice", "{*}app", "{*}subst", "{*}expan", "{*}abbr")):
        for reading in _find_rejected_readings(element, parts):
            clear_element(reading)
    texts_by_part.pop(("teiHeader", False), None)
    for (name, is_doubtful), texts in texts_by_part.items():
        parts.record_text(name, b" ".join(texts).decode(), is_doubtful=is_doubtful)


def _clear_spans(work: Element, name: str, parts: PartFilter) -> None:
    """Remove the text from each `name` + "Span" element in `work` to the end of the element that it points to."""
    texts, open_targets = [], set[str]()
    for event, element in etree.iterwalk(work, ("start", "end")):
        if event == "end":
            open_targets.discard(element.get(XML_ID) or element.get("id"))
        elif get_local_name(element) == f"{name}Span":
            open_targets.add((element.get("spanTo") or element.get("to", "")).strip().removeprefix("#"))
        slot = "text" if event == "start" else "tail"
        if open_targets and (text := getattr(element, slot)):
            texts.append(text)
            setattr(element, slot, None)
    if open_targets:
        problem = t"{parts.source_name} has a <{name}Span> whose spanTo, {min(open_targets)!r}, is no later element"
        remedy = t"Correct it, or count all such passages with {Option('keep_elements', name)}."
        raise InputError("unclosed_span", t"{problem}. {remedy if name in OMITTED_ELEMENTS else 'Correct it.'}")
    parts.record_text(name, " ".join(texts))


def _find_rejected_readings(element: Element, parts: PartFilter) -> list[Element]:
    """Return the alternative readings in `element` that do not count, and strip the layout white space between them."""
    name = get_local_name(element)
    if name == "expan":
        # Abbreviation marks never count. Nor does a complete abbreviation that stands beside its expansion.
        complete = [child for child in element.iterchildren("{*}abbr") if (child.text or "").endswith(".")]
        return [*element.iter("{*}am"), *(complete if element.find("{*}ex") is not None else ())]
    if name == "abbr" and element.find("{*}expan") is None:
        return []
    for container in (element, *element.iterchildren("{*}rdgGrp")):
        container.text = None if name == "abbr" else (container.text or "").strip()
        for child in container:
            child.tail = (child.tail or "").strip()
    if name not in ("choice", "app"):
        return []
    children = [node for child in element for node in (child if get_local_name(child) == "rdgGrp" else [child])]
    readings = [child for child in children if get_local_name(child) not in (*OMITTED_ELEMENTS, *parts.dropped)]
    priorities = (parts.kept, PREFERRED_READINGS)
    candidates = (reading for names in priorities for reading in readings if get_local_name(reading) in names)
    selected_reading = next(candidates, readings[0] if readings else None)
    return [reading for reading in readings if reading is not selected_reading]
