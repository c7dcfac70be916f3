"""Judge from the profile of a whole input whether its tokens are words, and whether its stop list had any effect.

Each part of an input logs a `ProfileNote`, which travels with its counts when they are merged. `check_text` replaces
those notes by its findings.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from vocabcast.core.data import Data, Sample
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import MAX_OMITTED_SHARE
from vocabcast.exceptions import make_ambiguity_error
from vocabcast.notes import Message, Note, Option
from vocabcast.text.counting.profiling import TextProfile, TextProfiler, merge_profiles
from vocabcast.text.counting.selection import make_unused_stop_list_note
from vocabcast.text.tokenization.segmentation import SEGMENTED_LANGUAGES
from vocabcast.text.tokenization.unspaced import (
    BYTES_PER_CHARACTER,
    SCRIPTS,
    RunClass,
    detect_language,
    measure_forms,
    sum_by_class,
)
from vocabcast.text.tokenization.word_rule import WordRule

MAX_QUOTATION_BYTES = 300
"""This much unspaced text is accepted as a quotation, unless it is most of the input."""
MAX_UNSPACED_BYTES = 50_000_000
"""More than this is rejected whatever its share, because nearly every phrase is a new type that takes memory."""
MIN_EARLY_BYTES = 1 << 21
"""An input is rejected before its end only after this much text, so the error for a small one has the exact share."""
MIN_SHORT_LINE_CHARACTERS = 10
MAX_LINE_BREAKS_PER_SPACE = 4
"""Segmented text has spaces between its words. Text with more line breaks than this for each space has none."""
MIN_CODE_COUNT, MAX_CODE_SHARE = 5, 0.9
"""A text is rejected if this many codes and numbers are over this share of it."""
MIN_MIXED_CODE_COUNT, MIN_REPORTED_CODE_SHARE = 20, 0.03
"""In a text that also has prose, fewer codes than this are ignored, and so is a smaller share."""
MIN_REPORTED_MARKUP_SHARE, MIN_REPORTED_DAMAGE_SHARE = 0.01, 0.001


class ProfileNote(Note):
    """Carries the `profile` of a part of an input to `check_text`."""

    def __init__(self, profile: TextProfile) -> None:
        super().__init__("text_not_checked", t"The text was not checked for unspaced scripts and codes.")
        self.profile = profile


def build_profiler(
    rule: WordRule, options: ReadOptions, get_max_bytes: Callable[[], int | None], *, is_markup_parsed: bool
) -> TextProfiler:
    """Return the profiler for text that is read with `rule`. It raises `InputError` once rejection is certain.

    `get_max_bytes` returns an upper bound on the bytes of text in the whole input, or None if none is known.
    If `is_markup_parsed`, any tags that remain are part of the text.
    """

    def reject_early(profile: TextProfile) -> None:
        """Raise `InputError` if `profile` is such that the input is rejected whatever follows."""
        totals, sentence_bytes = profile.totals, BYTES_PER_CHARACTER * profile.run_lengths[RunClass.SENTENCE]
        if options.tokenizer is not None or options.where or totals["bytes"] < MIN_EARLY_BYTES:
            return
        if (
            sentence_bytes <= MAX_OMITTED_SHARE * totals["bytes"]
            and totals["codes"] <= MAX_OMITTED_SHARE * totals["fields"]
        ):
            return
        max_bytes = get_max_bytes() or math.inf
        if sentence_bytes > min(MAX_OMITTED_SHARE * max_bytes, MAX_UNSPACED_BYTES):
            _check_scripts(profile, options, " read so far")
        max_field_count = totals["fields"] + (max_bytes - totals["bytes"]) / 2
        if totals["codes"] > MAX_OMITTED_SHARE * max_field_count:
            _check_codes(profile, " read so far")

    is_words = rule.tokenizer.name == "words"
    is_declared = options.tokenizer is not None or options.format == "text" or rule.segmenter is not None
    languages = _list_unsegmented_languages(rule) if is_words else ()
    artifact_names = ["damage"] if is_markup_parsed else ["damage", "markup"]
    return TextProfiler(reject_early, is_words and not is_declared, languages, artifact_names)


def check_text[Counts: Data](data: Counts, options: ReadOptions) -> Counts:
    """Return `data` with notes on its tokens that are not words. Raise `InputError` if their share is substantial.

    Call it once, on the merged counts of the whole input, with the user's `options`.
    """
    profiles = [note.profile for note in data.origin.log if isinstance(note, ProfileNote)]
    if not profiles:
        return data
    profile = merge_profiles(profiles)
    if options.where and profile.run_lengths and isinstance(data, Sample):
        profile = _measure_selected_documents(profile, data)
    log = (note for note in data.origin.log if not isinstance(note, ProfileNote))
    return replace(data, origin=replace(data.origin, log=(*log, *_iter_findings(profile, options))))


def _list_unsegmented_languages(rule: WordRule) -> tuple[str, ...]:
    """Return the languages of `SCRIPTS` that `rule` does not segment. Sudachi knows only Han and kana."""
    if rule.segmenter is None:
        return tuple(SCRIPTS)
    segmented = ("zh", "ja") if rule.segmenter.language == "ja" else SEGMENTED_LANGUAGES
    return tuple(language for language in SCRIPTS if language not in segmented)


def _iter_findings(profile: TextProfile, options: ReadOptions) -> Iterator[Note]:
    """Yield the notes on the input with `profile`, or raise `InputError`."""
    yield from filter(
        None, [_check_scripts(profile, options), _check_codes(profile), _check_markup(profile), _check_damage(profile)]
    )
    if options.stopwords is not None and not profile.totals["stopwords"]:
        yield make_unused_stop_list_note()


def _measure_selected_documents(profile: TextProfile, data: Sample) -> TextProfile:
    """Return `profile` with the unspaced text of only the tokens of `data`, whose documents `where` has selected."""
    types, counts = list(map(str, data.tally.types)), data.tally.counts
    packed_lengths, script_counts = measure_forms("\n".join([*types, ""]), tuple(profile.script_counts))
    lengths = [] if packed_lengths is None else sum_by_class(packed_lengths, counts).tolist()
    totals = profile.totals.copy()
    totals["bytes"] = int(counts @ np.array([len(word.encode()) + 1 for word in types], np.int64))
    run_lengths = Counter(dict(zip(RunClass, lengths, strict=False)))
    return replace(profile, totals=totals, run_lengths=run_lengths, script_counts=script_counts)


def _count_unspaced_bytes(profile: TextProfile) -> int:
    """Return the bytes of text whose runs of letters are phrases, and not words."""
    lengths, totals = profile.run_lengths, profile.totals
    phrase_length = lengths[RunClass.PHRASE] + lengths[RunClass.SENTENCE]
    has_spaces = totals["spaces"] * MAX_LINE_BREAKS_PER_SPACE >= totals["line_breaks"]
    if not has_spaces and lengths[RunClass.SHORT_LINE] >= MIN_SHORT_LINE_CHARACTERS:
        phrase_length += lengths[RunClass.SHORT_LINE]
    is_unspaced = phrase_length > lengths.total() / 2
    return BYTES_PER_CHARACTER * (lengths.total() if is_unspaced else lengths[RunClass.SENTENCE])


def _check_scripts(profile: TextProfile, options: ReadOptions, extent: str = "") -> Note | None:
    """Return a note on any unspaced text in `profile`, or raise `InputError`. `extent` qualifies "the text"."""
    if not (byte_count := _count_unspaced_bytes(profile)):
        return None
    share, language = min(byte_count / profile.totals["bytes"], 1), detect_language(profile.script_counts)
    source_name, excerpt = profile.examples["phrase"]
    problem = (
        t"{_format_share(share)} of the text{extent} is in a script written without spaces, "
        t"such as {excerpt!r} in {source_name}"
    )
    max_share = MAX_OMITTED_SHARE if byte_count > MAX_QUOTATION_BYTES else 0.5
    if options.tokenizer is not None or (share <= max_share and byte_count <= MAX_UNSPACED_BYTES):
        message = t"{problem}. Each run of its letters was counted as one word."
        return Note("unsegmented_share", message, share=share, language=language)
    readings: list[tuple[Message, dict[str, Any]]] = [
        ("each run of letters should count as a word", {"tokenizer": "words"})
    ]
    if language in SEGMENTED_LANGUAGES:
        readings.insert(0, ("it should be segmented into words", {"language": language}))
    if not options.lemma:
        readings.append(("each letter should count as a token", {"pattern": r"\p{L}"}))
    message = t"{problem}, so whole phrases would be counted as words."
    raise make_ambiguity_error(
        "unsegmented_text", message, readings, language=language, source_name=source_name, share=share
    )


def _check_codes(profile: TextProfile, extent: str = "") -> Note | None:
    """Return a note on the passages of codes in `profile`, or raise `InputError`. `extent` qualifies "the text"."""
    field_count, code_count, number_count = (profile.totals[key] for key in ("fields", "codes", "numbers"))
    # One word may be a heading.
    is_all_codes = code_count + number_count >= max(min(MAX_CODE_SHARE * field_count, field_count - 1), MIN_CODE_COUNT)
    if not is_all_codes and code_count < max(MIN_REPORTED_CODE_SHARE * field_count, MIN_MIXED_CODE_COUNT):
        return None
    share = (code_count + (number_count if is_all_codes else 0)) / field_count
    source_name, example = profile.examples["code"]
    problem = (
        t"{_format_share(share)} of the text{extent} is passages of ids, numbers or tagged words, "
        t"such as {example!r} in {source_name}"
    )
    if share <= MAX_OMITTED_SHARE:
        advice = t"To keep them whole, add {Option('tokenizer', 'whitespace')}."
        return Note("coded_share", t"{problem}. Only their letters were counted. {advice}", share=share)
    readings = [
        ("each string between spaces is a token", {"tokenizer": "whitespace"}),
        ("only their letters should count", {"tokenizer": "words"}),
    ]
    message = t"{problem}, of which the default tokenizer takes only the letters."
    raise make_ambiguity_error("coded_text", message, readings, source_name=source_name, share=share)


def _check_markup(profile: TextProfile) -> Note | None:
    """Return a note on the tags, keys and commands that `profile` has among its words, or raise `InputError`."""
    word_count, field_count = profile.totals["markup"], profile.totals["fields"]
    if word_count < max(MIN_REPORTED_MARKUP_SHARE * field_count, MIN_MIXED_CODE_COUNT):
        return None
    share, (source_name, example) = word_count / (field_count + word_count), profile.examples["markup"]
    problem = t"{_format_share(share)} of the words are in markup, such as {example!r} in {source_name}"
    if share <= MAX_OMITTED_SHARE:
        return Note("markup_share", t"{problem}. They were counted.", share=share)
    remedy = t"To leave them out, remove them, or read each document as a file in its own format, such as HTML."
    readings = [("they should count as words", {"tokenizer": "words"})]
    raise make_ambiguity_error("markup_in_text", t"{problem}. {remedy}", readings, source_name=source_name, share=share)


def _check_damage(profile: TextProfile) -> Note | None:
    """Return a note on the characters in `profile` that a wrong encoding has damaged, or raise `InputError`."""
    count, field_count = profile.totals["damage"], profile.totals["fields"]
    if count < max(MIN_REPORTED_DAMAGE_SHARE * field_count, MIN_CODE_COUNT):
        return None
    share, (source_name, example) = min(count / max(field_count, 1), 1), profile.examples["damage"]
    problem = t"{_format_share(share)} of the words have characters that a wrong encoding damaged, "
    problem += t"such as {example!r} in {source_name}. Such words are split or misspelt."
    if share <= MAX_OMITTED_SHARE:
        return Note("damaged_share", problem, share=share)
    remedy = t"Read the original file, with its own {Option('encoding')}."
    readings = [("they should count as they are", {"tokenizer": "words"})]
    raise make_ambiguity_error("damaged_text", t"{problem} {remedy}", readings, source_name=source_name, share=share)


def _format_share(share: float) -> Message:
    """Return `share` as a percentage at the start of a sentence."""
    if share < 0.001:
        return "Under 0.1%"
    return t"{share:.1%}" if share < MAX_OMITTED_SHARE else t"{share:.0%}"
