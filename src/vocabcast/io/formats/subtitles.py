"""SRT, WebVTT, ASS and SSA subtitles: the speech, without timestamps, styles, sounds or speakers' labels."""

from itertools import pairwise

from vocabcast._utils.formatting import format_list
from vocabcast.core.invalid_records import InvalidRecordCollector
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.exceptions import InputError
from vocabcast.io.chunking import OmissionCounter, stream_text
from vocabcast.io.formats.document_parts import require_element_names
from vocabcast.io.formats.plain_text import TEXT_HINT
from vocabcast.io.formats.subtitle_cues import (
    ASS_SECTION,
    TIMING_LINE,
    Cue,
    parse_ass_cues,
    parse_seconds,
    parse_timed_cues,
)
from vocabcast.io.formats.subtitle_speech import split_labels, split_sounds
from vocabcast.io.sources import Source
from vocabcast.io.sources.limits import limit_chunks
from vocabcast.notes import Message, Option
from vocabcast.text.chunks import TextStream
from vocabcast.text.tokenization.builtin import count_words

OMISSION_REASONS = {
    "sounds": "in descriptions of sounds",
    "speakers": "in speakers' labels",
    "repeats": "repeated as lines roll up or in further layers",
}
"""The reason for leaving out each of the elements that `keep_elements` can name."""
MAX_ROLL_UP_GAP_SECONDS = 0.2
"""A cue that equals the previous one after a longer gap is said again."""
MIN_SCROLL_SHARE = 1 / 4
"""In roll-up captions, at least this share of the cues that repeat a line also add one."""
MAX_LISTED_STYLE_COUNT = 10


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the speech in the subtitle file `source` as one document."""
    require_element_names(options, OMISSION_REASONS, None)
    omissions, advice = OmissionCounter(), list[Message]()
    cues, repeated_lines = _read_cues(source, options, log, omissions, advice)
    text, removed = "".join("\0" + "\n".join(cue.lines) for cue in cues), {"repeats": repeated_lines}
    if "sounds" not in options.keep_elements:
        text, removed["sounds"] = split_sounds(text)
        if "(" in text or "（" in text:
            advice.append("Parentheses that are part of a sentence, or hold one, are counted as speech.")
    if "speakers" not in options.keep_elements:
        text, removed["speakers"], doubtful_count = split_labels(text)
        if doubtful_count:
            advice.append("Some lines start with a word and a colon, which is counted as speech.")
    for name, parts in removed.items():
        if word_count := count_words(" ".join(parts)):
            omissions["word", OMISSION_REASONS[name]] = word_count
            advice.append(t"To count the {name}, add {Option('keep_elements', name)}.")
    log(ReadNote("read_as_subtitles", t"read as subtitles", source.name, +omissions, advice))
    return stream_text(source, text.replace("\n", "\n\n").replace("\0", "\n\n"), options, log)


def _read_cues(
    source: Source, options: ReadOptions, log: NoteLogger, omissions: OmissionCounter, advice: list[Message]
) -> tuple[list[Cue], list[str]]:
    """Return the cues of `source` without repeated lines, and those lines. Update `omissions` and `advice`."""
    content = "".join(source.decode_chunks(limit_chunks(source, source.iter_chunks(options.encoding))))
    content, invalid = content.replace("\r\n", "\n").replace("\r", "\n"), InvalidRecordCollector(source, options, log)
    if is_ass := content.lstrip().startswith(("[", ";")) and ASS_SECTION.search(content):
        cues = _select_styles(parse_ass_cues(content, invalid, omissions), options, omissions, advice)
    elif content.lstrip()[:6] in ("", "WEBVTT") or TIMING_LINE.search(content):
        names = [] if options.has_mixed_formats else ["drop_elements"]
        options.reject_options(names, t"it names the styles of ASS subtitles, and {source.name} has none")
        cues = parse_timed_cues(content, invalid, omissions)
    else:
        raise InputError("no_cues", t"{source.name} has no subtitles with timestamps. {TEXT_HINT}")
    invalid.log_note()
    if "repeats" in options.keep_elements:
        return cues, []
    cues, layer_lines = _remove_layers(cues) if is_ass else (cues, [])
    cues, rolled_lines = _remove_roll_up(cues, is_automatic="><c>" in content)
    return cues, layer_lines + rolled_lines


def _select_styles(
    cues: list[Cue], options: ReadOptions, omissions: OmissionCounter, advice: list[Message]
) -> list[Cue]:
    """Return the `cues` whose style is not in `options.drop_elements`. Update `omissions` and `advice`."""
    styles = sorted({cue.style for cue in cues})
    advice += [f"Some files have no style called {name}." for name in options.drop_elements if name not in styles]
    if len(styles) > 1 and not options.drop_elements:
        names = format_list(styles, MAX_LISTED_STYLE_COUNT)
        advice.append(t"Every style is counted ({names}), unless you name some with {Option('drop_elements')}.")
    for cue in cues:
        if cue.style in options.drop_elements:
            omissions["word", f"in the style {cue.style}"] += count_words(" ".join(cue.lines))
    return [cue for cue in cues if cue.style not in options.drop_elements]


def _remove_layers(cues: list[Cue]) -> tuple[list[Cue], list[str]]:
    """Return `cues` without those that have the times and text of an earlier one, and the lines of those."""
    distinct_cues, repeated_lines = dict[tuple[str, ...], Cue](), list[str]()
    for cue in cues:
        if distinct_cues.setdefault((cue.start, cue.end, *cue.lines), cue) is not cue:
            repeated_lines += cue.lines
    return list(distinct_cues.values()), repeated_lines


def _remove_roll_up(cues: list[Cue], *, is_automatic: bool) -> tuple[list[Cue], list[str]]:
    """Return `cues` without the lines that roll-up captions repeat from the previous cue, and those repeated lines.

    Captions roll up if `is_automatic`, or if most cues repeat lines of the previous one and some of those add a line.
    """
    overlaps = [0, *(_measure_overlap(previous, cue) for previous, cue in pairwise(cues))]
    repeat_count = sum(map(bool, overlaps))
    scroll_count = sum(0 < overlap < len(cue.lines) for cue, overlap in zip(cues, overlaps, strict=False))
    if not is_automatic and (repeat_count <= max(len(cues) / 2, 1) or scroll_count < MIN_SCROLL_SHARE * repeat_count):
        return cues, []
    new_cues, repeated_lines = list[Cue](), list[str]()
    for cue, overlap in zip(cues, overlaps, strict=False):
        new_cues.append(cue._replace(lines=cue.lines[overlap:]))
        repeated_lines += cue.lines[:overlap]
    return new_cues, repeated_lines


def _measure_overlap(previous: Cue, cue: Cue) -> int:
    """Return the number of first lines of `cue` that could have stayed on the screen since `previous`."""
    if cue.lines[0] not in previous.lines:
        return 0
    lengths = range(min(len(cue.lines), len(previous.lines)), 0, -1)
    overlap = next((length for length in lengths if previous.lines[-length:] == cue.lines[:length]), 0)
    if overlap == len(cue.lines) and parse_seconds(cue.start) - parse_seconds(previous.end) > MAX_ROLL_UP_GAP_SECONDS:
        return 0
    return overlap
