"""Extract the text of one story of a Word document: its body, a note, a header or a comment."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from vocabcast.io.formats import office, superscripts
from vocabcast.io.formats.document_parts import HIDDEN, SUPERSCRIPT, UNKNOWN, PartFilter
from vocabcast.io.formats.docx_styles import FALSE_VALUES, WordStyles, get_attribute
from vocabcast.io.formats.xml_tree import Element, get_local_name, get_text, select_outermost

CHARACTERS_BY_ELEMENT = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-", "sym": " "}
CHARACTERS_BY_ELEMENT |= {"footnoteReference": " ", "endnoteReference": " ", "altChunk": "\n"}
NOTE_REFERENCES = ("{*}footnoteReference", "{*}endnoteReference")
FORMATTING_TAGS = ("{*}tabs", "{*}rPrChange", "{*}pPrChange")
"""Tab stops and former formatting. Their children have the names of elements that affect the text."""
NON_TEXT_ELEMENTS = {"instrText", "delInstrText", "fldData", "binData", "posOffset", "align"}
NON_TEXT_ELEMENTS |= {
    "pctWidth",
    "pctHeight",
    "pctPosHOffset",
    "pctPosVOffset",
    "LinkType",
    "LockedField",
    "FieldCodes",
}
"""The elements whose character data are field codes, binary data or positions."""
GENERATED_LIST_FIELD = re.compile(r"(?i)\s*(?:TOC|INDEX|TOA)\b")


class Story:
    """The XML under `root`, from which the parts that do not count are removed and recorded in `parts`."""

    def __init__(self, root: Element, styles: WordStyles, parts: PartFilter) -> None:
        self.root, self._styles, self._parts = root, styles, parts
        self._namespace = str(etree.QName(root).namespace)  # it differs between Strict and Transitional files
        self._prefix = f"{{{self._namespace}}}"
        self._characters = {self._prefix + name: character for name, character in CHARACTERS_BY_ELEMENT.items()}
        self._continuations = set[Element]()
        """The paragraphs that continue the previous one without a break."""
        self.omitted_notes: dict[tuple[str, str], str] = {}
        """The name of the omitted part that held a note's reference, by the note's element name and id."""

    def remove_omitted_parts(self) -> None:
        """Remove everything that is not printed text, or that the user drops."""
        root, prefix = self.root, self._prefix
        etree.strip_elements(root, *FORMATTING_TAGS)
        for alternatives in list(root.iter("{*}AlternateContent")):
            # Each branch has the same content, for another version of Word.
            branches = sorted(alternatives, key=lambda branch: next(branch.iter(prefix + "t"), None) is None)
            alternatives[:] = branches[:1]
        for text_box in root.iter(prefix + "txbxContent"):  # the paragraph that contains it continues after it
            etree.SubElement(text_box, prefix + "br")
        self._find_continuations()
        self.remove_elements(self._iter_deletions(), office.DELETED)
        self.remove_elements(self._iter_generated_lists(), office.CONTENTS)
        self.remove_elements(self._styles.hidden.find_runs(root), HIDDEN)
        flags = (flag for flag in root.iter(prefix + "showingPlcHdr") if get_attribute(flag) not in FALSE_VALUES)
        self.remove_elements([flag.getparent().getparent() for flag in flags], office.PLACEHOLDER)
        self.remove_elements(root.iter(prefix + "rt"), office.RUBY)
        references = (node for node in root.iter(*NOTE_REFERENCES) if get_attribute(node, "customMarkFollows"))
        custom_marks = (node for node in references if get_attribute(node, "customMarkFollows") not in FALSE_VALUES)
        self.remove_elements([mark for node in custom_marks for mark in node.itersiblings(prefix + "t")], SUPERSCRIPT)
        if office.TABLE in self._parts.dropped:
            self.remove_elements(root.iter(prefix + "tbl"), office.TABLE)
        self._select_foreign_text()
        for run in self._styles.superscript.find_runs(root):
            for node in run.iterchildren(prefix + "t"):
                node.text = superscripts.START + (node.text or "") + superscripts.END

    def remove_elements(self, elements: Iterable[Element], part: str) -> None:
        """Empty `elements` and record their words as omitted with `part`, unless the user keeps that."""
        if part in self._parts.kept:
            return
        texts, previous = [], None
        for element in select_outermost(elements):
            is_adjacent = previous is not None and element.getprevious() is previous
            texts += ["" if is_adjacent else " ", self.extract_text(element)]
            for reference in element.iter(*NOTE_REFERENCES):
                note_name = get_local_name(reference).removesuffix("Reference")
                self.omitted_notes[note_name, get_attribute(reference, "id")] = part
            element.clear()
            previous = element
        self._parts.record_text(part, "".join(texts))

    def set_text(self, element: Element, text: str) -> None:
        """Replace the content of `element` with `text`."""
        element.clear()
        etree.SubElement(element, self._prefix + "t").text = re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", text)

    def extract_text(self, element: Element) -> str:
        """Return the text under `element`, with a line break for each paragraph."""
        characters, continuations = self._characters, self._continuations
        nodes = element.iter(self._prefix + "t", self._prefix + "delText", *characters)
        return "".join([characters.get(node.tag) or node.text or "" for node in nodes if node not in continuations])

    def _find_continuations(self) -> None:
        """Record the paragraphs that follow a drop cap or a deleted paragraph mark."""
        for element in self.root.iter(*(self._prefix + name for name in ("framePr", "del", "moveFrom"))):
            is_drop_cap = get_attribute(element, "dropCap") in ("drop", "margin")
            is_deleted_mark = get_local_name(element.getparent()) == "rPr" and office.DELETED not in self._parts.kept
            properties = element.getparent() if is_drop_cap else element.getparent().getparent()
            if (is_drop_cap or is_deleted_mark) and get_local_name(properties) == "pPr":
                blocks = properties.getparent().itersiblings(self._prefix + "p", self._prefix + "tbl")
                self._continuations.add(next(blocks, None))

    def _iter_deletions(self) -> Iterator[Element]:
        """Yield the content, rows and cells that tracked changes delete or move elsewhere."""
        for element in self.root.iter(*(self._prefix + name for name in ("del", "moveFrom", "cellDel"))):
            if get_local_name(element.getparent()) in ("trPr", "tcPr"):
                yield element.getparent().getparent()
            elif len(element):
                yield element

    def _iter_generated_lists(self) -> Iterator[Element]:
        """Yield the elements that hold a generated table of contents or index."""
        for gallery in self.root.iter(self._prefix + "docPartGallery"):
            if get_attribute(gallery) == "Table of Contents":
                yield next(gallery.iterancestors(self._prefix + "sdt"))
        yield from self._styles.find_contents_paragraphs(self.root)
        fields = self.root.iter(self._prefix + "fldSimple")
        yield from (field for field in fields if GENERATED_LIST_FIELD.match(get_attribute(field, "instr")))
        if next(self.root.iter(self._prefix + "instrText"), None) is not None:
            yield from self._iter_generated_runs()

    def _iter_generated_runs(self) -> Iterator[Element]:
        """Yield the runs between the start and the end of each complex field that generates a list."""
        runs: list[Element] = []
        open_fields: list[tuple[int, list[str]]] = []  # the index of each one's first run, and its instruction
        for element in self.root.iter(*(self._prefix + name for name in ("t", "fldChar", "instrText"))):
            if not open_fields and element.text:
                continue
            boundary = get_attribute(element, "fldCharType")
            if boundary == "begin":
                open_fields.append((len(runs), []))
            elif boundary == "end" and open_fields:
                start, instruction = open_fields.pop()
                if GENERATED_LIST_FIELD.match("".join(instruction)):
                    yield from runs[start:]
                    del runs[start:]
            elif open_fields and get_local_name(element) == "instrText":
                open_fields[-1][1].append(element.text or "")
            elif get_local_name(element) == "t":
                runs.append(element.getparent())

    def _select_foreign_text(self) -> None:
        """Keep or record the words outside WordprocessingML's runs: in formulas, drawings and unrecognised elements."""
        for formula in select_outermost(self.root.iter("{*}oMath")):
            text = " ".join(node.text or "" for node in formula.iter("{*}t"))
            self.set_text(formula, self._parts.select_text(office.FORMULA, text))
        for word_art in list(self.root.iter("{*}textpath")):
            self.set_text(
                word_art, self._parts.select_text(office.DRAWING, word_art.get("string", ""), is_doubtful=True)
            )
        for drawing in select_outermost(self.root.iter("{*}txBody")):
            text = extract_drawing_text(drawing)
            self.set_text(drawing, self._parts.select_text(office.DRAWING, text, is_doubtful=True))
        stray_xpath = "descendant::text()[not(parent::w:t)][normalize-space()][not(parent::w:delText)]"
        for text in self.root.xpath(stray_xpath, namespaces={"w": self._namespace}):
            owner = text.getparent()
            if not text.is_tail and get_local_name(owner) in NON_TEXT_ELEMENTS:
                continue
            if selected_text := self._parts.select_text(UNKNOWN, str(text), is_doubtful=True).strip():
                replacement = etree.Element(self._prefix + "t")
                replacement.text = f" {selected_text} "
                if text.is_tail:
                    owner.addnext(replacement)
                else:
                    owner.insert(0, replacement)


def extract_drawing_text(root: Element) -> str:
    """Return the DrawingML paragraphs under `root`, and the distinct labels if it is a chart."""
    nodes = root.iter("{*}t", "{*}p", "{*}br")
    labels = dict.fromkeys(
        get_text(node) for cache in root.iter("{*}strCache", "{*}lvl") for node in cache.iter("{*}pt")
    )
    return "\n".join(["".join(node.text or "" if get_local_name(node) == "t" else "\n" for node in nodes), *labels])
