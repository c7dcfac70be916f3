"""Find the runs of a Word document that are hidden or superscript, directly or through a style (ECMA-376, 17.7)."""

import re
from collections.abc import Callable

from lxml import etree

from vocabcast.io.formats.office import inherit_values
from vocabcast.io.formats.xml_tree import Element

FALSE_VALUES = ("0", "false", "off")
CONTENTS_STYLE = re.compile(r"(?i)toc ?(?:\d|heading)")
"""The name of a built-in style, which unlike its id is the same in every language."""
FIND_DEFAULT_STYLES = etree.XPath("*/@*[. = '1' or . = 'true' or . = 'on'][local-name() = 'default']/..")


def get_attribute(element: Element | None, name: str = "val") -> str:
    """Return the attribute `name` of `element` in the element's own namespace, or an empty string."""
    return "" if element is None else str(element.get(element.tag[: element.tag.find("}") + 1] + name, ""))


class RunProperty:
    """The Boolean run property `name` under the style definitions in `sheet`. `is_set` interprets its value."""

    def __init__(self, sheet: Element, name: str, is_set: Callable[[str], bool], *, is_toggle: bool) -> None:
        self._tag, self._is_set, self._is_toggle = f"{{*}}{name}", is_set, is_toggle
        owners = (element.getparent().getparent() for element in sheet.iter(self._tag))
        styles = (owner for owner in owners if owner is not None and owner.getparent() is sheet)
        direct_values = ((get_attribute(style, "styleId"), self._get_direct_value(style)) for style in styles)
        values = {key: value for key, value in direct_values if key and value is not None}
        links = sheet.iter("{*}basedOn") if values else ()
        parents = {get_attribute(link.getparent(), "styleId"): get_attribute(link) for link in links}
        self._values = inherit_values(values, parents)
        defaults = FIND_DEFAULT_STYLES(sheet) if any(values.values()) else ()
        default_ids = {get_attribute(style, "type"): get_attribute(style, "styleId") for style in defaults}
        self._paragraph_default = self._values.get(default_ids.get("paragraph", ""), False)

    def find_runs(self, root: Element) -> list[Element]:
        """Return the runs under `root` for which the property is true."""
        owners = [element.getparent().getparent() for element in root.iter(self._tag)]
        if any(self._values.values()):
            references = root.iter("{*}rStyle", "{*}pStyle")
            owners += [node.getparent().getparent() for node in references if self._values.get(get_attribute(node))]
        # A paragraph's own run properties format only its mark, and their owner holds no run.
        runs = dict.fromkeys(
            run for owner in ([root] if self._paragraph_default else owners) for run in owner.iter("{*}r")
        )
        return [run for run in runs if self._evaluate(run)]

    def _evaluate(self, run: Element) -> bool:
        """Return the value for `run`. Direct formatting overrides styles, and two styles cancel a toggle property."""
        if (direct_value := self._get_direct_value(run)) is not None:
            return direct_value
        paragraph = next(run.iterancestors("{*}p"), run)
        paragraph_style = get_attribute(paragraph.find("{*}pPr/{*}pStyle"))
        paragraph_value = self._values.get(paragraph_style, False) if paragraph_style else self._paragraph_default
        if (run_value := self._values.get(get_attribute(run.find("{*}rPr/{*}rStyle")))) is None:
            return paragraph_value
        return run_value != paragraph_value if self._is_toggle else run_value

    def _get_direct_value(self, owner: Element) -> bool | None:
        """Return the value that the run or style `owner` sets itself, or None."""
        element = owner.find(f"{{*}}rPr/{self._tag}")
        return None if element is None else self._is_set(get_attribute(element))


class WordStyles:
    """What the style definitions in `sheet` say about the text."""

    def __init__(self, sheet: Element) -> None:
        self.hidden = RunProperty(sheet, "vanish", lambda value: value not in FALSE_VALUES, is_toggle=True)
        self.superscript = RunProperty(sheet, "vertAlign", lambda value: value == "superscript", is_toggle=False)
        names = (name for name in sheet.iter("{*}name") if CONTENTS_STYLE.fullmatch(get_attribute(name)))
        self._contents_ids = {get_attribute(name.getparent(), "styleId") for name in names}

    def find_contents_paragraphs(self, root: Element) -> list[Element]:
        """Return the paragraphs under `root` that have a built-in style of the table of contents."""
        style_ids = ((reference, get_attribute(reference)) for reference in root.iter("{*}pStyle"))
        references = (node for node, key in style_ids if key in self._contents_ids or CONTENTS_STYLE.fullmatch(key))
        return [reference.getparent().getparent() for reference in references]
