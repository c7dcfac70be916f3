"""TEI, and the XML of the British National Corpus: select the parts that are the text, and one reading of each."""

import re
from collections.abc import Iterator

from lxml import etree

from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.io.chunking import Metadata, TokenEvent, chunk_tokens, end_document, split_into_chunks
from vocabcast.io.formats.annotation import OTHER_POS, PUNCTUATION, AnnotationStats, is_punctuation
from vocabcast.io.formats.document_parts import UNKNOWN, UNTAGGED, PartFilter
from vocabcast.io.formats.superscripts import resolve_superscripts
from vocabcast.io.formats.tei_rendition import apply_renditions
from vocabcast.io.formats.tei_selection import DOUBTFUL_ELEMENTS, KEEPABLE_PARTS, clear_omitted_elements
from vocabcast.io.formats.tei_text import HYPHENS, extract_running_text
from vocabcast.io.formats.xml_tree import (
    UNKNOWN_ENTITY,
    Element,
    get_local_name,
    get_text,
    parse_xml,
    require_known_entities,
)
from vocabcast.io.sources import Source
from vocabcast.notes import Option
from vocabcast.text.chunks import TextChunk, TextStream

TEI_NAMESPACE = "{http://www.tei-c.org/ns/1.0}"
WORK_TAGS = (f"{TEI_NAMESPACE}TEI", f"{TEI_NAMESPACE}TEI.2", "TEI", "TEI.2", "bncDoc")
TEXT_ELEMENTS = ("text", "wtext", "stext", "sourceDoc")
POS_ATTRIBUTES = ("pos", "c5", "type", "ana")
UNIVERSAL_POS = re.compile(r"UPosTag=(\w+)")
HAS_LEMMA_XPATH = "boolean(.//*[local-name() = 'w'][@lemma or @hw])"
XINCLUDE_TAG = "{http://www.w3.org/2001/XInclude}include"


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return a document for each work in the TEI file `source`: its running text, or its tagged words if needed."""
    parts = PartFilter(source.name, options, "in <{}>")
    parts.require_names(KEEPABLE_PARTS)
    for name in options.drop_elements:
        if not name.isalnum():
            requirement = t"In TEI, {Option('drop_elements')} takes plain element names, such as stage"
            raise InputError("invalid_element_name", t"{requirement}; not {name!r}.")
    root = parse_xml(source, options)
    works = {work: _extract_metadata(work) for work in _find_works(source, root)}
    has_lemmas = options.lemma and (not options.language or any(work.xpath(HAS_LEMMA_XPATH) for work in works))
    is_annotated = bool(has_lemmas or options.pos or get_local_name(root) == "bncDoc")
    apply_renditions(root, parts, mark_superscripts=not is_annotated)
    for work in works:  # works may nest
        if work.getparent() is not None:
            work.addprevious(placeholder := etree.Element("div"))
            placeholder.tail = work.tail
            work.getparent().remove(work)
    for work in dict.fromkeys((*works, root)):
        clear_omitted_elements(work, parts)
    if root not in works and parts.select_text(UNKNOWN, " ".join(root.itertext()), is_doubtful=True).strip():
        works[root] = {}
    if is_annotated:
        parts.require_decision((extract_running_text(work).decode() for work in works), DOUBTFUL_ELEMENTS)
        return TextStream(chunk_tokens(source, _iter_events(source, works, parts, options, log)), "annotated")
    reason = t"without {Option('lemma', True)} or {Option('pos')}, {source.name} is read as running text"
    options.reject_options(["keep_punctuation"], reason)
    texts = [resolve_superscripts(extract_running_text(work).decode(), parts) for work in works]
    for text in texts:
        require_known_entities(source.name, text)
    parts.require_decision(texts, DOUBTFUL_ELEMENTS)
    log(ReadNote("read_as_tei", t"read as TEI", source.name, parts.get_omissions(), parts.get_advice()))
    return TextStream(_chunk_works(source, texts, list(works.values())))


def _find_works(source: Source, root: Element) -> list[Element]:
    """Return the works under `root` that have a text. Raise `InputError` if there are none, or some are external."""
    if any(next(include.iterancestors("{*}teiHeader"), None) is None for include in root.iter(XINCLUDE_TAG)):
        remedy = t"Name those, or join them first with xmllint --xinclude."
        raise InputError("unresolved_xinclude", t"{source.name} includes other files. {remedy}")
    works = [work for work in root.iter(*WORK_TAGS) if any(get_local_name(child) in TEXT_ELEMENTS for child in work)]
    if not works:
        problem = t"{source.name} has no TEI <text>: its root element is <{get_local_name(root)}>."
        problem += t" If it has one tagged word on each line, add {Option('format', 'vrt')}."
        readings = [("the words in all its elements count, including any metadata", {"format": "html"})]
        if not get_text(root).strip():
            raise InputError("no_tei_text", t"{source.name} is XML without any text.")
        raise make_ambiguity_error("no_tei_text", problem, readings)
    return works


def _extract_metadata(work: Element) -> Metadata:
    """Return the title and author in the header of `work`, where it has them."""
    fields = {name: work.find(f"{{*}}teiHeader//{{*}}titleStmt/{{*}}{name}") for name in ("title", "author")}
    return {name: " ".join("".join(field.itertext()).split()) for name, field in fields.items() if field is not None}


def _chunk_works(source: Source, texts: list[str], metadata: list[Metadata]) -> Iterator[TextChunk]:
    """Yield each of `texts` as a document with its `metadata`."""
    for text, work_metadata in zip(texts, metadata, strict=True):
        yield from (TextChunk(source.name, chunk) for chunk in split_into_chunks(text.encode()))
        yield end_document(source, b"", work_metadata)


def _iter_events(
    source: Source, works: dict[Element, Metadata], parts: PartFilter, options: ReadOptions, log: NoteLogger
) -> Iterator[TokenEvent]:
    """Yield the metadata of each of `works`, followed by the selected forms or lemmas of its <w> elements."""
    if not any(work.find(".//{*}w") is not None for work in works):
        hint = "" if options.pos else t" To use a lemmatizer, add {Option('language')}."
        problem = t"{source.name} has no <w> elements, which {Option('lemma', True)} and {Option('pos')} need."
        raise InputError("no_tagged_words", problem + t"{hint}")
    selected_tags, stats, token_count = set(options.pos), AnnotationStats(), 0
    omissions, tagged_texts = stats.omissions, []
    drop_punctuation = not selected_tags and not options.keep_punctuation
    for work, metadata in works.items():
        yield metadata
        tokens = _list_tokens(work)
        tagged_texts.append(" ".join([form for _, form in tokens]))
        for element, form in tokens:
            matched_tags = _get_pos_tags(element) & selected_tags if selected_tags else set()
            if selected_tags and not matched_tags:
                omissions[OTHER_POS] += 1
            elif drop_punctuation and (get_local_name(element) != "w" or is_punctuation(form)):
                omissions[PUNCTUATION] += 1
            else:
                lemma = _get_lemma(element) if options.lemma else form
                stats.missing_lemma_count += not lemma
                stats.matched_tags |= matched_tags
                token, token_count = lemma or form, token_count + 1
                if UNKNOWN_ENTITY in token:
                    require_known_entities(source.name, token)
                yield token
        etree.strip_elements(work, "{*}w", with_tail=False)
        parts.record_text(UNTAGGED, extract_running_text(work).decode(), is_doubtful=True)
    parts.require_decision(tagged_texts, DOUBTFUL_ELEMENTS, can_keep=False)
    omissions.update(parts.get_omissions())
    log(stats.make_note(source, "XML with tagged words", token_count, options))


def _list_tokens(work: Element) -> list[tuple[Element, str]]:
    """Return the element and form of each token in `work`. A divided word is one token, and French `du` is two."""
    tokens: list[tuple[Element, str]] = []
    for element in work.iter("{*}w", "{*}pc", "{*}c"):
        form = " ".join((extract_running_text(element).decode() if len(element) else element.text or "").split())
        if not form or get_local_name(element.getparent()) == "w":
            continue
        if tokens and element.get("part") in ("M", "F"):
            tokens[-1] = tokens[-1][0], tokens[-1][1].rstrip(HYPHENS) + form
        elif len(element) and not _get_lemma(element) and (parts := element.findall("{*}w[@lemma]")):
            tokens += [(part, part.get("norm") or part.text or form) for part in parts]
        else:
            tokens.append((element, form))
    return tokens


def _get_lemma(word: Element) -> str:
    """Return the lemma of `word`, which the BNC calls its headword, or an empty string."""
    return str(word.get("lemma") or word.get("hw", ""))


def _get_pos_tags(word: Element) -> set[str]:
    """Return all part-of-speech tags of `word`. An ambiguous BNC tag, such as NN1-VVB, adds its first choice."""
    tags = {word.get(name, "").lstrip("#") for name in POS_ATTRIBUTES}
    return tags | {word.get("c5", "").partition("-")[0], *UNIVERSAL_POS.findall(word.get("msd", ""))}
