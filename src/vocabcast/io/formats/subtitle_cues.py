"""Parse SRT, WebVTT, ASS and SSA into cues without markup.

pysubs2 is not used. It counts WebVTT's comments and cue identifiers as text, ignores the `Format` line of ASS, and
skips malformed lines without an error.
"""

import re
from html import unescape
from typing import NamedTuple

from vocabcast.core.invalid_records import InvalidRecordCollector
from vocabcast.io.chunking import OmissionCounter
from vocabcast.text.tokenization.builtin import count_words

_TIME = r"(?:\d+:)?\d\d?:\d\d?(?:[,.:]\d+)?"
TIMING_LINE = re.compile(
    rf"^[ \t]*(?:({_TIME})[ \t]*--?>[ \t]*({_TIME}).*|-?\d+:\d[\d:,. \t-]*-->.*|\d\d:\d\d:[\d:,. \t-]*\s*\Z)",
    re.MULTILINE,
)
"""A line of timestamps. If it is damaged or truncated, its two groups are None."""
TIMESTAMP = re.compile(r"(?:(\d+):)?(\d+):(\d+)(?:[,.:](\d+))?")
SRT_NUMBER = re.compile(r"\n[ \t]*\d+\s*\Z")
VTT_COMMENT = re.compile(r"\n\n(?:NOTE|STYLE|REGION)(?=\s|\Z).*(?:\n.+)*")
VTT_IDENTIFIER = re.compile(r"\n\n[^\n]+\n\Z")
RUBY = re.compile(r"<r[tp](?:\.[^<>\s]*)?>([^<>\n\0]*)")
_OVERRIDE = r"\{(?:\\|[yYcCfFsSpP]:)[^{}\n\0]*\}"
VTT_MARKUP = re.compile(rf"</?[A-Za-z0-9][^<>\n\0]*>|{_OVERRIDE}")
SRT_TAG_NAMES = ("b", "i", "u", "s", "c", "v", "font", "span", "ruby", _TIME)
END_TAG = re.compile(r"</([A-Za-z][\w-]*) ?>")
LINE_BREAK = re.compile(r"<br ?/?>|</v>|\\[Nn]", re.IGNORECASE)
ASS_SECTION = re.compile(r"^[ \t]*\[(?:Script Info|Events)\][ \t]*$", re.MULTILINE | re.IGNORECASE)
ASS_FIELDS = ("layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text")
ASS_OTHER_EVENTS = ("comment", "picture", "sound", "movie", "command")
ASS_OVERRIDE = re.compile(r"\{[^{}]*\}")
ASS_DRAWING = re.compile(r"\{[^{}]*\\p[1-9][^{}]*\}.*?(?=\{[^{}]*\\p0|\Z)")


class Cue(NamedTuple):
    """One subtitle."""

    start: str
    end: str
    lines: list[str]
    """The lines of text that are not blank."""
    style: str = ""


def parse_seconds(timestamp: str) -> float:
    """Return the time in seconds of a cue's `start` or `end`."""
    [(hours, minutes, seconds, fraction)] = TIMESTAMP.findall(timestamp)
    return 3600 * int(hours or 0) + 60 * int(minutes) + float(f"{seconds}.{fraction}")


def parse_timed_cues(content: str, invalid: InvalidRecordCollector, omissions: OmissionCounter) -> list[Cue]:
    """Return the cues of the SRT or WebVTT `content`. Add what is not in a cue to `invalid` or `omissions`."""
    header, *parts = TIMING_LINE.split(content)
    starts, ends, blocks = parts[::3], parts[1::3], parts[2::3]
    is_vtt = header.lstrip().startswith("WEBVTT")
    if not is_vtt and any(map(str.isalpha, header)):
        line_number = content.count("\n", 0, len(header) - len(header.lstrip())) + 1
        invalid.add("text_outside_cue", line_number, "this text precedes the first subtitle's timestamps")
    if None in starts:
        line_number, position = 1, 0
        for match in (match for match in TIMING_LINE.finditer(content) if match[1] is None):
            line_number, position = line_number + content.count("\n", position, match.start()), match.start()
            invalid.add("invalid_timestamp", line_number, "the timestamps are damaged or truncated")
    # No number or identifier follows the last cue.
    blocks[:-1] = [(VTT_IDENTIFIER if is_vtt else SRT_NUMBER).sub("", block) for block in blocks[:-1]]
    text = "\0".join(blocks)  # one pass over all the cues is much faster than one for each
    if is_vtt:
        comments = [VTT_IDENTIFIER.sub("", header).lstrip().removeprefix("WEBVTT")]
        if VTT_COMMENT.search(text.replace("\0", "\n")):
            comments += [comment for block in blocks for comment in VTT_COMMENT.findall(block)]
            text = "\0".join(VTT_COMMENT.sub("", block) for block in blocks)
        omissions["word", "in the header, comments and styles"] = count_words(" ".join(comments))
    omissions["word", "in ruby readings"] = count_words(" ".join(RUBY.findall(text)))
    text = LINE_BREAK.sub("\n", RUBY.sub("", text)).replace("\\h", " ")
    blocks = unescape((VTT_MARKUP if is_vtt else _compile_srt_markup(text)).sub("", text)).split("\0")
    cues = map(Cue, starts, ends, map(_split_lines, blocks), strict=False)  # no cues give one empty block
    return [cue for cue in cues if cue.lines and cue.start]


def parse_ass_cues(content: str, invalid: InvalidRecordCollector, omissions: OmissionCounter) -> list[Cue]:
    """Return the cues of the ASS or SSA `content` in time order. Add the other events to `invalid` or `omissions`."""
    cues, names, is_in_events = list[Cue](), list(ASS_FIELDS), False
    for line_number, line in enumerate(map(str.strip, content.split("\n")), 1):
        kind, _, rest = line.partition(":")
        if (kind := kind.lower()) == "dialogue":
            fields = dict(zip(names, rest.split(",", len(names) - 1), strict=False))
            start, end = fields.get("start", "").strip(), fields.get("end", "").strip()
            if "text" in fields and TIMESTAMP.fullmatch(start) and TIMESTAMP.fullmatch(end):
                text = ASS_OVERRIDE.sub("", ASS_DRAWING.sub(" ", fields["text"]))
                lines = _split_lines(LINE_BREAK.sub("\n", text).replace("\\h", " "))
                cues.append(Cue(start, end, lines, fields.get("style", "").strip()))
            else:
                invalid.add("invalid_event", line_number, t"a Dialogue line must have the fields {', '.join(names)}")
        elif line.startswith("[") and line.endswith("]"):
            is_in_events = kind == "[events]"
        elif not is_in_events or not line or line.startswith((";", "!:")):
            continue
        elif kind == "format":
            names = [name.strip().lower() for name in rest.split(",")]
        elif kind in ASS_OTHER_EVENTS:
            omissions["event", "other than dialogue"] += 1
        else:
            invalid.add("invalid_event", line_number, "an event must start with its type, such as Dialogue:")
    return sorted((cue for cue in cues if cue.lines), key=lambda cue: parse_seconds(cue.start))


def _compile_srt_markup(text: str) -> re.Pattern[str]:
    """Return the pattern of the markup in `text`. SRT cannot escape `<`, so an unknown tag needs an end tag."""
    names = "|".join(dict.fromkeys([*SRT_TAG_NAMES, *END_TAG.findall(text)]))
    return re.compile(rf"< ?/? ?(?i:{names})(?:[\s./][^<>\n\0]*)?>|{_OVERRIDE}")


def _split_lines(text: str) -> list[str]:
    """Return the stripped lines of `text` that are not blank."""
    return list(filter(None, map(str.strip, text.split("\n"))))
