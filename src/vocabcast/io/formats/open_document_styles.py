"""Apply the OpenDocument styles that hide text or make it superscript."""

import re
from collections.abc import Callable, Iterator

from lxml import etree

from vocabcast.io.formats import superscripts
from vocabcast.io.formats.office import inherit_values
from vocabcast.io.formats.xml_tree import Element, select_outermost

TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
FAMILIES_BY_TAG = {TEXT + "span": "text", TEXT + "a": "text", TEXT + "p": "paragraph", TEXT + "h": "paragraph"}
RAISED_POSITION = re.compile(r"super|\+?0*[1-9]")

type StyleValues = dict[tuple[str, str], bool]
"""The value of a property by the family and name of a style."""


class TextStyles:
    """The common styles in `sheet`, and the automatic styles in `document`."""

    def __init__(self, sheet: Element, document: Element) -> None:
        self._groups = [*sheet.iterchildren("{*}styles"), *document.iterchildren("{*}automatic-styles")]

    def remove_hidden_text(self, root: Element) -> str:
        """Remove the text under `root` that a style hides, and return it."""
        texts = []
        for element, slot in _iter_styled_slots(root, self._resolve(TEXT + "display", lambda value: value != "true")):
            texts.append(text := getattr(element, slot) or "")
            setattr(element, slot, "\n" if text.startswith("\n") and element.tag in (TEXT + "p", TEXT + "h") else "")
        return " ".join(texts)

    def mark_superscripts(self, root: Element) -> None:
        """Enclose the text under `root` that a style raises in superscript markers."""
        values = self._resolve(STYLE + "text-position", lambda value: bool(RAISED_POSITION.match(value)))
        for element, slot in _iter_styled_slots(root, values):
            if text := getattr(element, slot):
                setattr(element, slot, superscripts.START + text + superscripts.END)

    def _resolve(self, attribute: str, is_set: Callable[[str], bool]) -> StyleValues:
        """Return the value of the text property `attribute`, which `is_set` interprets, for the styles that have it."""
        values = {
            key: is_set(value)
            for group in self._groups
            for properties in group.iter(STYLE + "text-properties")
            if (value := properties.get(attribute)) is not None and properties.getparent().tag == STYLE + "style"
            for key in _list_keys(properties.getparent())
        }
        if not any(values.values()):
            return {}
        parents = {
            (family, name): (family, parent_name)
            for group in self._groups
            for style in group.iterchildren("{*}style")
            if (parent_name := style.get(STYLE + "parent-style-name"))
            for family, name in _list_keys(style)
        }
        return inherit_values(values, parents)


def _list_keys(style: Element) -> list[tuple[str, str]]:
    """Return the family and name of `style`. Without a family, it applies to both text and paragraphs."""
    family, name = style.get(STYLE + "family"), style.get(STYLE + "name")
    return [("text", name), ("paragraph", name)] if family is None else [(family, name)]


def _iter_styled_slots(root: Element, values: StyleValues) -> Iterator[tuple[Element, str]]:
    """Yield each element under `root` with "text" or "tail", where the innermost style with a value sets it."""

    def get_value(element: Element) -> bool | None:
        """Return the value that the style of `element` sets, or None."""
        return values.get((FAMILIES_BY_TAG.get(element.tag, ""), element.get(TEXT + "style-name")))

    elements = root.iter(*FAMILIES_BY_TAG) if any(values.values()) else ()
    for outermost in select_outermost(filter(get_value, elements)):
        states = [False]
        for event, element in etree.iterwalk(outermost, ("start", "end")):
            if event == "start":
                states.append(states[-1] if (value := get_value(element)) is None else value)
            else:
                states.pop()
            if states[-1]:
                yield element, "text" if event == "start" else "tail"
