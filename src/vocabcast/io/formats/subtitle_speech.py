"""Separate the speech in subtitles from descriptions of sounds and speakers' labels, which no format marks.

The functions take the text of all the cues, with a NUL before each cue and a line feed between its lines.
"""

from collections import Counter

import regex

BRACKETS = regex.compile(r"\[[^\[\]\0]*\]|［[^［］\0]*］")
PARENTHESES = regex.compile(r"[(（]([^()（）\0]*)[)）]")
SENTENCE_START = regex.compile(r"(?<=(?:\0|\n[-–—>]+|[.!?…:。！？：♪\])）])[-–—>♪\s]*)")
SENTENCE_END = regex.compile(r"[.!?…。！？]")
MIN_SPOKEN_COUNT, MIN_SPOKEN_SHARE = 3, 0.25
"""With this many parentheses that end as a sentence does, a file uses them for asides or lyrics."""
LABEL = regex.compile(
    r"(?:^|(?<=\0))(?:[-–—>]+ *)?\K([\p{Lu}\p{Lo}][\p{L}\p{M}\d'’.-]*+(?: [\p{Lu}\p{Lo}#\d][\p{L}\p{M}\d'’.-]*+){0,2})"
    r"(?: *\([^()\0\n]*\))? *(?::(?![^\s\0])|：)",
    regex.MULTILINE,
)
"""Up to three capitalized words and a colon, at the start of a line. A remark in parentheses may precede the colon."""


def split_sounds(text: str) -> tuple[str, list[str]]:
    """Return `text` without its descriptions of sounds, and those descriptions.

    Text in square brackets is one. Text in parentheses is one if it is in capitals amid lower-case text, or if it is
    neither inside a sentence nor a sentence itself, unless the file often has sentences in parentheses.
    """
    descriptions, has_lowercase = BRACKETS.findall(text), not text.isupper()
    contents = PARENTHESES.findall(text)
    sentence_count = sum(bool(SENTENCE_END.fullmatch(content[-1:])) for content in contents)
    are_spoken = sentence_count >= max(MIN_SPOKEN_SHARE * len(contents), MIN_SPOKEN_COUNT)

    def remove_description(match: regex.Match[str]) -> str:
        """Return a space if the parentheses in `match` hold a description, and else the text of `match`."""
        is_line = match.string[match.start() - 1] == "\n" and match.string[match.end() : match.end() + 1] in "\n\0"
        is_outside_sentence = is_line or SENTENCE_START.match(match.string, match.start())
        is_capitalized = has_lowercase and match[1].isupper() and " " in match[1]  # one word may be an acronym
        if is_capitalized or (is_outside_sentence and not are_spoken and not SENTENCE_END.search(match[1])):
            descriptions.append(match[1])
            return " "
        return match[0]

    return PARENTHESES.sub(remove_description, BRACKETS.sub(" ", text)), descriptions


def split_labels(text: str) -> tuple[str, list[str], int]:
    """Return `text` without its speakers' labels, those labels, and the number of possible labels that remain.

    A name before a colon is a label if it is in capitals amid lower-case text, or if most cues have such a name.
    If all the text is in capitals, a name that recurs is a label too.
    """
    name_counts = Counter(LABEL.findall(text)) if ":" in text or "：" in text else Counter[str]()
    has_lowercase, is_transcript = not text.isupper(), name_counts.total() > max(text.count("\0") / 2, 2)
    names = {
        name
        for name, count in name_counts.items()
        if is_transcript or (name.isupper() and (has_lowercase or count > 1))
    }
    labels = list[str]()

    def remove_label(match: regex.Match[str]) -> str:
        """Return a space if `match` has one of `names`, and else the text of `match`."""
        if match[1] not in names:
            return match[0]
        labels.append(match[0])
        return " "

    if names:
        text = LABEL.sub(remove_label, text)
    return text, labels, name_counts.total() - len(labels)
