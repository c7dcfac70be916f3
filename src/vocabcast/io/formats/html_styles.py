"""Apply the CSS properties that decide which words a page shows: whether an element is hidden, a block or raised."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

INLINE_ELEMENTS = (
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q rb ruby s samp small span "
    "strike strong sub sup time tspan tt u var wbr"
)
"""The elements that may occur inside a word. Every other element separates words."""
INLINE_TAGS = frozenset(INLINE_ELEMENTS.split())
LAYOUT_ATTRIBUTE = "data-vocabcast-layout"
"""The attribute that `annotate_layout` sets to `hidden`, `block` or `superscript`."""
PROPERTIES = ("display", "visibility", "float", "position", "vertical-align")
RELEVANT_CSS = re.compile(rf"(?i)(?:{'|'.join(PROPERTIES)})\s*:|@import")
SIMPLE_RULE = re.compile(r"(?:^|(?<=\}))[^{};/]*+\{[^{}]*+\}")
"""A rule without nesting or a comment before it. The irrelevant ones are deleted before the much slower parser runs."""
SPECIFICITY_PATTERNS = tuple(map(re.compile, (r"#", r"[.\[]|:(?!not|is|has|where)", r"(?:^|[\s>+~(])[A-Za-z]")))
REQUIRED_NAME = re.compile(r"[^(\[\\]*[.#]([\w-]+)(?![\w\\-])", re.ASCII)
"""A class or id that must occur in a page for the selector to match."""
IMPORT_TARGET = re.compile(r"""\s*+(?:url\()?\s*+"?(?P<url>[^")]*+)[")\s]*+(?P<media>.*)""", re.DOTALL | re.IGNORECASE)
HIDING_VALUES = ("none", "hidden", "collapse")
INLINE_DISPLAYS = ("inline", "contents", "ruby", "initial", "inherit", "unset", "revert", "none", "var", "-")
HIDDEN_BY_DEFAULT = "[hidden]:not([hidden='until-found']), dialog:not([open]), svg [display='none']"
MAX_INITIAL_LENGTH = 3
"""A drop cap is one letter, and perhaps a quotation mark and an apostrophe."""

type Declarations = tuple[tuple[str, str, bool], ...]
"""Each property's name and value, and whether it is important."""
type SheetLoader = Callable[[str], Iterable[str]]
"""A function from the URL of a style sheet to its text, preceded by those of the sheets that it imports."""


class StyleRule(NamedTuple):
    """The declarations of `PROPERTIES` for one selector."""

    selector: str
    specificity: tuple[int, ...]
    declarations: Declarations
    required_name: bytes
    """The lowercase match of `REQUIRED_NAME` in the selector, which is empty if there is none."""


class StyleSheet(NamedTuple):
    """The relevant rules of a style sheet, and the URLs that it imports."""

    rules: list[StyleRule]
    imports: list[str]


def annotate_layout(page: LexborHTMLParser, lowercase_markup: bytes, load_sheet: SheetLoader | None) -> set[str]:
    """Set `LAYOUT_ATTRIBUTE` on the elements of `page` whose style affects its words, and return the values used."""
    styles = _compute_styles(page, lowercase_markup, load_sheet)
    visible_nodes = [node for node, style in styles.items() if style.get("visibility") == "visible"]
    visible_ancestors = {ancestor for node in visible_nodes for ancestor in _iter_ancestors(node)}
    layouts: dict[LexborNode, str] = {}
    for node, style in styles.items():
        display = style.get("display", "inline")
        is_invisible = style.get("visibility") in HIDING_VALUES and node not in visible_ancestors
        is_floating = style.get("float") in ("left", "right") or style.get("position") in ("absolute", "fixed")
        if display.endswith(("flex", "grid")):
            layouts |= {child: "block" for child in node.iter() if child.tag in INLINE_TAGS and child not in layouts}
        if (display == "none" or is_invisible) and node.tag not in ("html", "body"):  # those wait for a script
            layouts[node] = "hidden"
        elif node.tag in INLINE_TAGS:
            is_block = not _is_initial(node) if is_floating else not display.startswith(INLINE_DISPLAYS)
            if is_block or style.get("vertical-align") == "super":
                layouts[node] = "block" if is_block else "superscript"
    for node, layout in layouts.items():
        node.attrs[LAYOUT_ATTRIBUTE] = layout
    return set(layouts.values())


def _is_initial(node: LexborNode) -> bool:
    """Return whether the floating `node` is a drop cap, which belongs to the word after it."""
    text = node.text().strip()
    return len(text) <= MAX_INITIAL_LENGTH and sum(map(str.isalpha, text)) == 1


def _iter_ancestors(node: LexborNode) -> Iterator[LexborNode]:
    """Yield the ancestors of `node`."""
    while (parent := node.parent) is not None:
        yield (node := parent)


def _compute_styles(
    page: LexborHTMLParser, lowercase_markup: bytes, load_sheet: SheetLoader | None
) -> dict[LexborNode, dict[str, str]]:
    """Return the cascaded values of `PROPERTIES` for the elements of `page` that have any."""
    rules = [rule for sheet in _iter_sheets(page, load_sheet) for rule in parse_sheet(sheet).rules]
    # Searching the markup is much faster than a query that finds nothing.
    may_hide = any(name in lowercase_markup for name in (b"hidden", b"<dialog", b"<svg"))
    matches: list[tuple[list[LexborNode], Declarations]] = []
    matches.append((page.css(HIDDEN_BY_DEFAULT) if may_hide else [], (("display", "none", False),)))
    for rule in sorted(rules, key=lambda rule: rule.specificity):
        if rule.required_name in lowercase_markup:
            try:
                matches.append((page.css(rule.selector), rule.declarations))
            except SelectolaxError:  # a pseudo-element or an unsupported selector, which CSS says to ignore
                continue
    for node in page.css("[style]"):
        if declarations := _parse_style_attribute(node.attrs.sget("style")):
            matches.append(([node], declarations))
    styles = defaultdict[LexborNode, dict[str, str]](dict)
    for importance in (False, True):
        for nodes, declarations in matches:
            if values := {name: value for name, value, is_important in declarations if is_important == importance}:
                for node in nodes:
                    styles[node] |= values
    return styles


def _iter_sheets(page: LexborHTMLParser, load_sheet: SheetLoader | None) -> Iterator[str]:
    """Yield the text of each style sheet that applies to `page` on a screen, in cascade order."""
    for node in page.css("style, link") if load_sheet else page.tags("style"):
        relations = node.attrs.sget("rel").lower().split()
        is_sheet = node.tag == "style" or ("stylesheet" in relations and "alternate" not in relations)
        is_active = is_sheet and getattr(node.parent, "tag", None) != "noscript"
        if is_active and _is_unconditional(node.attrs.sget("media")):
            sheet = node.text().replace("<![CDATA[", "").replace("]]>", "").replace("&gt;", ">")
            if load_sheet:
                for url in parse_sheet(sheet).imports if node.tag == "style" else [node.attrs.sget("href")]:
                    yield from load_sheet(url)
            yield sheet


def _is_unconditional(media: str) -> bool:
    """Return whether the media query list `media` holds on every screen."""
    return any(query.strip() in ("", "all", "screen", "only screen") for query in media.lower().split(","))


@lru_cache(maxsize=64)
def parse_sheet(css: str) -> StyleSheet:
    """Return the rules in `css` that set one of `PROPERTIES`, and its imports."""
    sheet = StyleSheet([], [])
    if not RELEVANT_CSS.search(css):
        return sheet
    import tinycss2

    css = SIMPLE_RULE.sub(lambda rule: rule[0] if RELEVANT_CSS.search(rule[0]) else "", css)
    pending = [(rule, True) for rule in reversed(tinycss2.parse_stylesheet(css, True, True))]
    while pending:
        rule, can_hide = pending.pop()
        if rule.type == "qualified-rule":
            # Text that any screen shows is counted, so a conditional rule can reveal text but cannot hide it.
            declarations = _parse_declarations(rule.content)
            declarations = tuple(entry for entry in declarations if can_hide or entry[1] not in HIDING_VALUES)
            for selector in _split_selectors(rule.prelude) if declarations else ():
                specificity = tuple(len(pattern.findall(selector)) for pattern in SPECIFICITY_PATTERNS)
                match = REQUIRED_NAME.match(selector) if selector.isascii() else None
                required_name = match[1].lower().encode() if match else b""
                sheet.rules.append(StyleRule(selector, specificity, declarations, required_name))
        elif rule.type == "at-rule" and rule.lower_at_keyword == "import":
            target = IMPORT_TARGET.fullmatch(tinycss2.serialize(rule.prelude))
            if target and _is_unconditional(target["media"]):
                sheet.imports.append(target["url"].strip())
        elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "supports", "layer") and rule.content:
            condition = "" if rule.lower_at_keyword == "layer" else tinycss2.serialize(rule.prelude).strip()
            if condition.lower() not in ("print", "speech"):
                inner_rules = tinycss2.parse_rule_list(rule.content, True, True)
                pending += [(inner, can_hide and _is_unconditional(condition)) for inner in reversed(inner_rules)]
    return sheet


def _split_selectors(tokens: list[Any]) -> list[str]:
    """Return each selector in the comma-separated `tokens`. A namespaced attribute is spelt as HTML parses it."""
    selectors = "".join("\0" if token == "," else token.serialize() for token in tokens if token.type != "comment")
    return [re.sub(r"(?<=\[)(\w+)\|(?=\w)", r"\1\\:", selector.strip()) for selector in selectors.split("\0")]


@lru_cache(maxsize=1024)
def _parse_style_attribute(css: str) -> Declarations:
    """Return the declarations of `PROPERTIES` in the `style` attribute `css`."""
    return _parse_declarations(css) if RELEVANT_CSS.search(css) else ()


def _parse_declarations(content: str | list[Any]) -> Declarations:
    """Return the declarations of `PROPERTIES` in `content`, which is text or tinycss2's tokens."""
    import tinycss2

    return tuple(
        (entry.lower_name, value, entry.important)
        for entry in tinycss2.parse_blocks_contents(content)
        if entry.type == "declaration" and entry.lower_name in PROPERTIES
        if (value := " ".join(token.lower_value for token in entry.value if token.type == "ident"))
    )
