"""Extract the text that a parsed HTML, XHTML or SVG page shows, with a word boundary at each block."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from vocabcast.exceptions import InputError
from vocabcast.io.formats import superscripts
from vocabcast.io.formats.document_parts import HIDDEN, SUPERSCRIPT, PartFilter
from vocabcast.io.formats.html_styles import INLINE_TAGS, LAYOUT_ATTRIBUTE, SheetLoader, annotate_layout

NON_BLOCK_TAGS = INLINE_TAGS | {"html"}
NON_SEPARATING_TAGS = NON_BLOCK_TAGS | {"rt", "rp"}
CODE_ELEMENTS = ("script", "style", "template", "iframe", "noembed", "noframes")
OMITTED_ELEMENTS = ("title", "noscript", "svg", "rt", "rp", "datalist", "del", "audio", "video")
KEEPABLE_PARTS = (*OMITTED_ELEMENTS, HIDDEN, SUPERSCRIPT)
DOUBTFUL_PARTS = ("svg", "noscript", HIDDEN)
"""The omitted parts that may hold the text of a page. Hidden text is doubtful only where a script could show it."""
ALTERNATIVE, ANNOTATION = "alternative versions", "descriptions of formulas and drawings"
SWITCH_SELECTOR = "switch, object[data-switch]"
ANNOTATION_SELECTOR = "annotation, annotation-xml, mphantom, maction > :not(:first-child), svg desc, svg metadata"
CONDITION_ATTRIBUTES = {"required-namespace", "requiredextensions", "systemlanguage"}
SUPERSCRIPT_SELECTOR = f"sup, [{LAYOUT_ATTRIBUTE}='superscript']"
FRAME_SELECTOR = "iframe[src], iframe[srcdoc], frame[src]"
OPTIONAL_TAG = re.compile(
    rf"<({'|'.join((*CODE_ELEMENTS, *OMITTED_ELEMENTS))}|frame|math|object|sup|switch)[\s/>]".encode()
)
"""One search of the lowercase markup for these is much faster than a query of the tree for each."""
MAX_MARK_LENGTH = 5


def extract_text(
    page: LexborHTMLParser,
    parts: PartFilter,
    load_sheet: SheetLoader | None = None,
    *,
    navigation_selector: str = "",
    is_drawing: bool = False,
) -> str:
    """Remove the elements that do not count from `page`, record them in `parts`, and return the remaining text.

    The caller must pass the text to `resolve_superscripts`. `is_drawing` means that the whole page is one SVG image.
    """
    lowercase_markup = page.raw_html.lower()
    if b"shadowrootmode" in lowercase_markup:
        _unwrap_shadow_roots(page)
    layouts = annotate_layout(page, lowercase_markup, load_sheet)
    tags = {tag.decode() for tag in set(OPTIONAL_TAG.findall(lowercase_markup))}
    if tags & {"frame", "iframe"}:
        parts.other_omissions["frame", "showing another page"] += len(page.css(FRAME_SELECTOR))
    page.strip_tags([tag for tag in CODE_ELEMENTS if tag in tags])
    for selector in parts.dropped:
        _remove_nodes(_select_nodes(page, selector), parts, selector, is_doubtful=False)
    if navigation_selector and "nav" not in parts.kept:
        _remove_nodes(page.css(navigation_selector), parts, "nav", is_doubtful=False)
    for switch in reversed(page.css(SWITCH_SELECTOR) if tags & {"switch", "object"} else ()):
        _remove_nodes(_find_unused_branches(switch), parts, ALTERNATIVE, is_doubtful=False)
    if tags & {"math", "svg"}:
        _remove_nodes(page.css(ANNOTATION_SELECTOR), parts, ANNOTATION, is_doubtful=False)
        _separate_svg_lines(page)
    for tag in OMITTED_ELEMENTS:
        if tag in tags and tag not in parts.kept and not (is_drawing and tag == "svg"):
            _remove_nodes(page.css(tag), parts, tag, is_doubtful=tag in DOUBTFUL_PARTS)
    if "hidden" in layouts and HIDDEN not in parts.kept:
        is_kept = "".join(f":not({tag})" for tag in OMITTED_ELEMENTS if tag in parts.kept)
        hidden_nodes = page.css(f"[{LAYOUT_ATTRIBUTE}='hidden']{is_kept}")
        _remove_nodes(hidden_nodes, parts, HIDDEN, is_doubtful="script" in tags)
    if "sup" in tags or "superscript" in layouts:
        _mark_superscripts(page, parts)
    # This is faster than a :not() selector.
    blocks = [node for node in page.css("*") if node.tag not in NON_BLOCK_TAGS and not _is_inside_word(node)]
    for block in blocks + (page.css(f"[{LAYOUT_ATTRIBUTE}='block']") if "block" in layouts else []):
        block.insert_before("\n")
        block.insert_after("\n")
    return page.root.text() if page.root else ""


def _is_inside_word(node: LexborNode) -> bool:
    """Return whether `node` is a custom element that adjoins a letter. Any other may be a block, by a style sheet."""
    if (node.tag or "").isalnum():
        return False
    if node.parent and not (node.prev or node.next):
        return _is_inside_word(node.parent)
    before, after = (sibling.text_content or "" if sibling else "" for sibling in (node.prev, node.next))
    return before[-1:].isalpha() or after[:1].isalpha()


def _unwrap_shadow_roots(page: LexborHTMLParser) -> None:
    """Replace each template that declares a shadow root by its content, which a browser shows."""
    while template := page.css_first("template[shadowrootmode]"):
        container = page.create_node("div")
        container.inner_html = (template.html or "").partition(">")[2].removesuffix("</template>")
        template.replace_with(container)


def _select_nodes(page: LexborHTMLParser, selector: str) -> list[LexborNode]:
    """Return the elements of `page` that match the user's CSS `selector`."""
    try:
        return page.css(selector)
    except SelectolaxError as error:
        raise InputError("invalid_selector", t"{selector!r} is neither an element name nor a CSS selector.") from error


def _remove_nodes(nodes: list[LexborNode], parts: PartFilter, part: str, *, is_doubtful: bool) -> None:
    """Remove `nodes`, which are in document order, and record their words in `parts` under the name `part`."""
    texts = []
    for node in reversed(dict.fromkeys(nodes)):  # descendants first, so that no word is counted twice
        texts.append(node.text(separator=" "))
        if node.tag == "html":
            node.inner_html = ""
            continue
        if node.tag not in NON_SEPARATING_TAGS:
            node.insert_before("\n")
        node.decompose()
    parts.record_text(part, " ".join(texts), is_doubtful=is_doubtful)


def _find_unused_branches(switch: LexborNode) -> list[LexborNode]:
    """Return all branches of an EPUB or SVG `switch` but one that has text, preferably the one without a condition."""
    branches = [child for child in switch.iter() if child.is_element_node and child.tag not in ("title", "desc")]

    def rank_branch(branch: LexborNode) -> tuple[bool, bool]:
        """Return a sort key that is least for the preferred `branch`."""
        return not branch.text().strip(), not CONDITION_ATTRIBUTES.isdisjoint(map(str.lower, branch.attributes))

    return sorted(branches, key=rank_branch)[1:]


def _separate_svg_lines(page: LexborHTMLParser) -> None:
    """Insert a line break before each `tspan` in `page` that starts a new line of its `text` element."""
    for text in page.css("text:has(tspan)"):
        baseline = text.attrs.sget("y", "0")
        for span in text.css("tspan"):
            if span.attrs.sget("y", baseline) != baseline or ("x" in span.attrs and span.attrs.sget("dy", "0") != "0"):
                span.insert_before("\n")
            baseline = span.attrs.sget("y", baseline)


def _mark_superscripts(page: LexborHTMLParser, parts: PartFilter) -> None:
    """Remove the superscripts in `page` that are links to notes, and enclose the others in superscript markers."""
    note_links = []
    for node in dict.fromkeys(page.css(SUPERSCRIPT_SELECTOR)):
        text, parent = node.text().strip(), node.parent
        scope = parent if parent is not None and parent.tag == "a" and parent.text().strip() == text else node
        if len(text) <= MAX_MARK_LENGTH and SUPERSCRIPT not in parts.kept and scope.css_first("a[href*='#']"):
            node.insert_before(" ")
            note_links.append(node)
        else:
            node.insert_before(superscripts.START)
            node.insert_after(superscripts.END)
    _remove_nodes(note_links, parts, SUPERSCRIPT, is_doubtful=False)
