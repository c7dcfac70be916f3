"""ELAN's .eaf. Each selected tier is a document, with its annotations in time order."""

import glob
from collections.abc import Iterator
from fnmatch import fnmatchcase

from vocabcast._utils.formatting import format_list
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.io.chunking import OmissionCounter, end_document
from vocabcast.io.formats.xml_tree import Element, parse_xml
from vocabcast.io.sources import Source
from vocabcast.notes import Option
from vocabcast.text.chunks import TextChunk, TextStream

MAX_LISTED_TIER_COUNT, MAX_EXAMPLE_LENGTH = 20, 40


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return a document for each tier of the ELAN file `source` that `options.tier` and `options.speaker` select."""
    root = parse_xml(source, options)
    if root.tag != "ANNOTATION_DOCUMENT":
        raise InputError("wrong_document_type", t"{source.name} is XML, but not an ELAN file.")
    all_tiers = root.findall("TIER")
    named_tiers = _select_tiers(source, all_tiers, options)
    speakers = set(map(_get_speaker, named_tiers))
    advice = [f"Some files have no words by {name}." for name in options.speaker if name not in speakers]
    advice += [f"Some files have no tier called {name}." for name in options.tier if not _match_tiers(name, all_tiers)]
    tiers, omissions = _filter_speakers(named_tiers, options), OmissionCounter()
    for tier in (tier for tier in all_tiers if tier not in tiers):
        reason = "of other speakers" if tier in named_tiers else f"in the tier {_get_base_name(tier)}"
        omissions["annotation", reason] += int(tier.xpath("count(ANNOTATION/*/ANNOTATION_VALUE[text()])"))
    tier_names = ", ".join(options.tier) or "its only kind of tier"
    log(ReadNote("read_as_elan", t"read as ELAN, from {tier_names}", source.name, +omissions, advice))
    with source.translate_errors():  # a time may not be a number
        return TextStream(iter(list(_chunk_tiers(source, root, tiers))))


def _select_tiers(source: Source, tiers: list[Element], options: ReadOptions) -> list[Element]:
    """Return the non-empty `tiers` that `options.tier` names. It is optional if each has another speaker's speech."""
    filled_tiers = [tier for tier in tiers if any(value.text for value in tier.iter("ANNOTATION_VALUE"))]
    names = format_list((tier.get("TIER_ID") for tier in filled_tiers), MAX_LISTED_TIER_COUNT)
    if not options.tier:
        has_one_type = len({tier.get("LINGUISTIC_TYPE_REF") for tier in filled_tiers}) == 1
        speakers = {tier.get("PARTICIPANT") for tier in filled_tiers if not tier.get("PARENT_REF")} - {None, ""}
        if len(filled_tiers) > 1 and not (has_one_type and len(speakers) == len(filled_tiers)):
            problem = t"Which tiers of {source.name} have the text: {names}? {Option('tier')} takes one or several."
            raise make_ambiguity_error("ambiguous_tiers", problem, _list_readings(tiers, options), names=names)
        return filled_tiers
    matches = {tier for pattern in options.tier for tier in _match_tiers(pattern, tiers)}
    if filled_tiers and not matches:
        requested = " or ".join(options.tier)
        raise InputError("tier_not_found", t"{source.name} has no tier called {requested}. It has: {names}.")
    return [tier for tier in filled_tiers if tier in matches]


def _list_readings(tiers: list[Element], options: ReadOptions) -> list[tuple[str, dict[str, str]]]:
    """Return a reading for each distinct set of `tiers` with words that a name, or else a tier type, selects."""
    texts = {
        tier: next((text for text in tier.itertext("ANNOTATION_VALUE") if any(map(str.isalpha, text))), "")
        for tier in _filter_speakers(tiers, options)
    }
    names = [*map(_get_base_name, texts), *(tier.get("LINGUISTIC_TYPE_REF", "") for tier in texts)]
    readings = dict[tuple[Element, ...], tuple[str, dict[str, str]]]()
    for name in dict.fromkeys(names):
        pattern = glob.escape(name).replace(",", "?") + "*" if "," in name else name  # a comma separates names
        if pattern and (matches := tuple(filter(texts.get, _match_tiers(pattern, tiers)))):
            tier_names = format_list((tier.get("TIER_ID") for tier in matches), MAX_LISTED_TIER_COUNT)
            description = f"it is in {tier_names}: {texts[matches[0]][:MAX_EXAMPLE_LENGTH]!r}"
            readings.setdefault(matches, (description, {"tier": pattern}))
    return list(readings.values())[:MAX_LISTED_TIER_COUNT]


def _filter_speakers(tiers: list[Element], options: ReadOptions) -> list[Element]:
    """Return the `tiers` of the participants in `options.speaker`, or all if that is empty."""
    return [tier for tier in tiers if not options.speaker or _get_speaker(tier) in options.speaker]


def _get_base_name(tier: Element) -> str:
    """Return the name of `tier` without the @ and the participant that may follow it."""
    return str(tier.get("TIER_ID", "").split("@")[0])


def _match_tiers(pattern: str, tiers: list[Element]) -> list[Element]:
    """Return the `tiers` that `pattern` matches as a name, a name's part before @, or a glob; or else as a type."""
    names = {tier: tier.get("TIER_ID", "") for tier in tiers}
    matches = [
        tier for tier, name in names.items() if pattern in (name, name.split("@")[0]) or fnmatchcase(name, pattern)
    ]
    return matches or [tier for tier in tiers if tier.get("LINGUISTIC_TYPE_REF") == pattern]


def _get_speaker(tier: Element) -> str:
    """Return the participant of `tier`, or else the part of its name after @."""
    return str(tier.get("PARTICIPANT") or tier.get("TIER_ID", "").rpartition("@")[2])


def _chunk_tiers(source: Source, root: Element, tiers: list[Element]) -> Iterator[TextChunk]:
    """Yield each of the `tiers` under `root` as a document, with its annotations sorted by start time."""
    slot_times, time = {}, 0
    for slot in root.iterfind("TIME_ORDER/TIME_SLOT"):  # a slot without a time takes that of the previous one
        slot_times[slot.get("TIME_SLOT_ID")] = time = int(float(slot.get("TIME_VALUE", time)))
    start_times = {}
    for annotation in root.iter("ALIGNABLE_ANNOTATION"):
        start_times[annotation.get("ANNOTATION_ID")] = slot_times.get(annotation.get("TIME_SLOT_REF1"), 0)
    for annotation in root.iter("REF_ANNOTATION"):  # ELAN writes a tier after the one that it depends on
        start_times[annotation.get("ANNOTATION_ID")] = start_times.get(annotation.get("ANNOTATION_REF"), 0)
    for tier in tiers:
        annotations = tier.findall("ANNOTATION/*")
        annotations.sort(key=lambda annotation: start_times.get(annotation.get("ANNOTATION_ID"), 0))
        text = "\n\n".join(annotation.findtext("ANNOTATION_VALUE", "") for annotation in annotations)
        yield end_document(source, text.encode(), {"speaker": _get_speaker(tier), "tier": tier.get("TIER_ID")})
