"""CHAT transcripts, as in CHILDES. Each speaker's words in a transcript are one document.

A word counts as spoken if CLAN's MOR would analyse it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from vocabcast.core.invalid_records import InvalidRecordCollector
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger
from vocabcast.exceptions import InputError
from vocabcast.io.chunking import TokenEvent, chunk_tokens
from vocabcast.io.formats.annotation import OTHER_POS, PUNCTUATION, AnnotationStats
from vocabcast.io.sources import Source
from vocabcast.io.sources.limits import limit_chunks
from vocabcast.notes import Message, Option
from vocabcast.text.chunks import TextStream

TIER = re.compile(r"([*%][^\s:]+):\s*(.*)|@|\s*$")
INDENTED_MAIN_TIER = re.compile(r"\s+\*[^\s:]+:\t")
ID_FIELDS = ("language", "corpus", "speaker", "age", "sex", "group", "ses", "role", "education")
AGE, DAYS_PER_MONTH = re.compile(r"(\d+)(?:;(\d*)(?:\.(\d*))?)?"), 30.44
TIMING = re.compile("\x15[^\x15]*\x15|•[^•]*•|\x02[\x01\x02]")
ITEM = re.compile(r"\[[^\[\]]*\]|\+<|[<>\[\],;“”„‡]|[^\s<>\[\],;“”„‡]+")
EXCLUSION_CODES = {"[/]", "[//]", "[///]", "[/-]", "[/?]", "[e]"}  # each excludes the word or <group> before it
UNINTELLIGIBLE = {"xxx", "yyy", "www", "xx", "yy"}
PAUSE = re.compile(r"\([\d.:]+\)|#+[\d._]*")
# Lengthening, stress, overlaps, stuttered segments, and the symbols of conversation analysis.
PROSODY = re.compile(r"↫[^↫]*↫|[⌈⌉⌊⌋]\d?|[():^~ˈˌ↑↓↻≠∙∾⁑⤆⤇Ἡ⁇§⁎°∆∇∬∮▁▔◉☺♋Ϋ→↗↘⇗⇘↖↙←∞≈≋≡‹›〔〕]")
TERMINATOR = re.compile(r"(?<=\w)[.?!]$")
PUNCTUATION_TAGS = {"cm", "end", "beg", "bq", "eq", "bq2", "eq2", "punct"}
UNIVERSAL_TAGS = {"noun", "verb", "propn"}  # with these, = marks a compound; in the older tag set, a translation

type NumberedLines = list[tuple[int, str]]


class Utterance(NamedTuple):
    """A speaker's main tier, and the %mor tier that annotates it."""

    transcript_index: int
    line_number: int
    speaker: str
    main_tier: str
    mor_tier: str = ""


class Analysis(NamedTuple):
    """The morphological analysis of one word or clitic."""

    lemma: str
    tags: frozenset[str]
    """The part of speech, such as `n:prop`, and its main class, `n`."""


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the spoken tokens of the CHAT transcript `source`, as one document for each speaker."""
    return TextStream(chunk_tokens(source, _iter_events(source, options, log)), "annotated")


def _iter_events(source: Source, options: ReadOptions, log: NoteLogger) -> Iterator[TokenEvent]:
    """Yield each selected speaker's metadata, followed by that speaker's tokens."""
    stats, invalid = AnnotationStats(), InvalidRecordCollector(source, options, log)
    transcripts = _read_transcripts(source, options)
    utterances = [
        utterance
        for index, lines in enumerate(transcripts)
        for utterance in _parse_utterances(lines, index, options, stats, invalid)
    ]
    if (options.lemma or options.pos) and not any(utterance.mor_tier for utterance in utterances):
        message = t"{source.name} has no %mor tier, which {Option('lemma', True)} and {Option('pos')} need."
        raise InputError("no_mor_tier", message)
    tokens_by_speaker = defaultdict[tuple[int, str], list[str]](list)
    for utterance in utterances:
        if (main_tier := _parse_main_tier(utterance, invalid)) is None:
            continue
        tokens, excluded_count = main_tier
        words = list(filter(_is_word, tokens))
        if options.speaker and utterance.speaker not in options.speaker:
            stats.omissions["word", "of other speakers"] += len(words)
            continue
        stats.omissions["word", "retraced, unintelligible or not spoken in full"] += excluded_count
        selected_tokens = tokens if options.keep_punctuation else words
        if options.lemma or options.pos:
            selected_tokens = _apply_mor_tier(words, utterance.mor_tier, options, stats)
            if options.keep_punctuation and not options.pos:
                selected_tokens = [*selected_tokens, *(token for token in tokens if not _is_word(token))]
        stats.omissions[PUNCTUATION] += 0 if options.keep_punctuation else len(tokens) - len(words)
        tokens_by_speaker[utterance.transcript_index, utterance.speaker] += selected_tokens
    invalid.log_note()
    note = stats.make_note(source, "CHAT", sum(map(len, tokens_by_speaker.values())), options)
    log(note.extend(advice=_make_speaker_advice(utterances, options)))
    participants = list(map(_parse_participants, transcripts))
    for (transcript_index, speaker), tokens in tokens_by_speaker.items():
        if tokens:
            yield {"speaker": speaker, **participants[transcript_index].get(speaker, {})}
            yield from tokens


def _read_transcripts(source: Source, options: ReadOptions) -> list[NumberedLines]:
    """Return the numbered lines of each transcript in `source`, each joined to its indented continuation lines."""
    content = b"".join(limit_chunks(source, source.iter_chunks(options.encoding)))
    lines: NumberedLines = []
    for line_number, line in enumerate(map(bytes.decode, content.splitlines()), 1):
        if line[:1] in "\t " and lines and not INDENTED_MAIN_TIER.match(line):
            lines[-1] = lines[-1][0], f"{lines[-1][1]} {line}"
        else:
            lines.append((line_number, line.removeprefix("\ufeff")))
    marks = [(index, line.strip()) for index, (_, line) in enumerate(lines) if line.startswith(("@Begin", "@End"))]
    marks = [(index, mark) for index, mark in marks if mark in ("@Begin", "@End")]
    if not marks or [mark for _, mark in marks] != ["@Begin", "@End"] * (len(marks) // 2):
        raise InputError("incomplete_chat", t"{source.name} lacks @Begin or @End, so it is truncated or is not CHAT.")
    return [lines[start:stop] for start, stop in pairwise([0, *(index for index, _ in marks[2::2]), len(lines)])]


def _parse_participants(lines: NumberedLines) -> dict[str, dict[str, Any]]:
    """Return the fields of each @ID line by speaker. An age in years;months.days is also given as `age_months`."""
    participants: dict[str, dict[str, Any]] = {}
    for _, line in lines:
        if line.startswith("@ID:"):
            fields = dict(zip(ID_FIELDS, map(str.strip, line.removeprefix("@ID:").split("|")), strict=False))
            speaker = fields.pop("speaker", "")
            participants[speaker] = {name: value for name, value in fields.items() if value}
            if age := AGE.fullmatch(fields.get("age", "")):
                years, months, days = (int(part or 0) for part in age.groups())
                participants[speaker]["age_months"] = round(12 * years + months + days / DAYS_PER_MONTH, 1)
    return participants


def _parse_utterances(
    lines: NumberedLines, index: int, options: ReadOptions, stats: AnnotationStats, invalid: InvalidRecordCollector
) -> list[Utterance]:
    """Return the utterances in the `lines` of transcript `index`. Add unused lines to `stats` or to `invalid`."""
    utterances: list[Utterance] = []
    needs_mor_tier, unused_tier_count = False, 0
    for line_number, line in lines:
        if not (tier := TIER.match(line)):
            invalid.add("invalid_chat_line", line_number, "a line of CHAT must start with *NAME:, %tier: or @")
            needs_mor_tier = False  # the next %mor tier may belong to this line
        elif line[:1] == "*":
            utterances.append(Utterance(index, line_number, tier[1][1:], tier[2]))
            needs_mor_tier = bool(options.lemma or options.pos)
        elif tier[1] == "%mor" and needs_mor_tier:
            utterances[-1], needs_mor_tier = utterances[-1]._replace(mor_tier=tier[2]), False
        elif tier[1]:
            unused_tier_count += 1
    stats.omissions["dependent tier", ""] += unused_tier_count
    return utterances


def _apply_mor_tier(words: list[str], mor_tier: str, options: ReadOptions, stats: AnnotationStats) -> list[str]:
    """Return the lemmas, or the `words`, of one utterance that have a part of speech in `options.pos`, if that is set.

    Lemmas come from `mor_tier` alone, and include clitics. Only selecting word forms needs it to align with `words`.
    """
    groups = list(filter(None, map(_parse_word_group, mor_tier.split())))
    if not groups and not options.pos:
        stats.missing_lemma_count += len(words)
        return words
    if not groups or (not options.lemma and len(groups) != len(words)):
        stats.omissions["word", "in utterances whose %mor tier is missing or misaligned"] += len(words)
        return []
    if options.lemma:
        tagged_tokens = [(analysis.lemma, analysis.tags) for group in groups for analysis in group]
    else:
        tagged_tokens = [(word, group[0].tags) for word, group in zip(words, groups, strict=True)]
    selected = [(token, tags) for token, tags in tagged_tokens if not options.pos or not tags.isdisjoint(options.pos)]
    stats.omissions[OTHER_POS] += len(tagged_tokens) - len(selected)
    stats.matched_tags.update(*(tags for _, tags in selected))
    return [token for token, _ in selected]


def _make_speaker_advice(utterances: list[Utterance], options: ReadOptions) -> list[Message]:
    """Return sentences that say how to choose among several speakers, or which chosen speakers are absent."""
    speakers = {utterance.speaker for utterance in utterances}
    if not options.speaker and len(speakers) > 1:
        alternatives = t"choose some with {Option('speaker')} or group with {Option('by', 'speaker')}"
        return [t"Every speaker is counted, unless you {alternatives}."]
    return [f"Some transcripts have no words by {name}." for name in options.speaker if name not in speakers]


def _parse_main_tier(utterance: Utterance, invalid: InvalidRecordCollector) -> tuple[list[str], int] | None:
    """Return the spoken words and punctuation of `utterance`, and the number of excluded words.

    If it has an unmatched bracket, add it to `invalid` and return None.
    """
    tokens: list[str] = []
    group_starts: list[int] = []
    scope_start = excluded_count = 0  # a code applies to `tokens[scope_start:]`
    for item in ITEM.findall(TIMING.sub(" ", utterance.main_tier)):
        if item == "<":
            group_starts.append(len(tokens))
        elif item == ">" and group_starts:
            scope_start = group_starts.pop()
        elif item in ("[", "]", ">"):
            invalid.add("unmatched_bracket", utterance.line_number, t"the bracket {item} is unmatched")
            return None
        elif item in EXCLUSION_CODES:
            excluded_count += sum(map(_is_word, tokens[scope_start:]))
            del tokens[scope_start:]
        elif item.startswith("[: "):  # the standard form of what was said
            tokens[scope_start:] = [token for word in item[3:-1].split() for token in _parse_item(word) or ()]
        elif item[0] != "[":
            scope_start, item_tokens = len(tokens), _parse_item(item)
            excluded_count += item_tokens is None
            tokens += item_tokens or ()
    if group_starts:
        invalid.add("unmatched_bracket", utterance.line_number, "the bracket < is unmatched")
        return None
    return tokens, excluded_count


@lru_cache(maxsize=1 << 16)
def _is_word(token: str) -> bool:
    """Return whether `token` has a letter or a digit, as opposed to being punctuation."""
    return any(map(str.isalnum, token))


@lru_cache(maxsize=1 << 16)
def _parse_item(item: str) -> tuple[str, ...] | None:
    """Return the tokens in one `item` of a main tier; or None for a filler, fragment, or omitted or unclear word."""
    plain_item = PROSODY.sub("", item)
    if PAUSE.fullmatch(item) or item == "0" or plain_item.startswith(("&=", "&{", "&}")):  # or an event, like a laugh
        return ()
    word = TERMINATOR.sub("", plain_item)
    form, terminator = re.split("[@$]", word)[0], plain_item[len(word) :]
    if form.startswith(("&", "0")) or form.lower() in UNINTELLIGIBLE:
        return None
    return tuple(filter(None, (form, terminator)))


@lru_cache(maxsize=1 << 16)
def _parse_word_group(item: str) -> tuple[Analysis, ...]:
    """Return the analyses of the word and clitics in one %mor `item`. Of several alternatives, the first is used."""
    *proclitics, word_and_enclitics = item.partition("^")[0].split("$")
    parts = (*word_and_enclitics.split("~"), *proclitics)
    analyses = (_parse_analysis(part) for part in parts if "|" in part and part[0] != "0")
    return tuple(analysis for analysis in analyses if analysis.lemma and analysis.tags.isdisjoint(PUNCTUATION_TAGS))


def _parse_analysis(word: str) -> Analysis:
    """Return the lemma and tags of a %mor `word`: `untie` for `un#v|tie-PAST`, `ice+cream` for `n|+n|ice+n|cream`."""
    head, _, body = word.partition("|")
    *prefixes, tag = head.split("#")
    components = [component.rpartition("|")[2] for component in body.split("+") if component]
    suffix_pattern = r"(?<=.)[-&]" if tag in UNIVERSAL_TAGS else r"(?<=.)[-&=]"
    stem = "+".join(re.split(suffix_pattern, component)[0] for component in components)
    return Analysis("".join(prefixes) + stem, frozenset({tag, tag.partition(":")[0]}))
