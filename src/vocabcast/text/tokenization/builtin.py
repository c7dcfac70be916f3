"""Tokenizers that are defined by one regular expression: the built-in ones, and the `pattern` of a user."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np
import regex

from vocabcast.exceptions import InputError

APOSTROPHES = "’‘´׳"
JOINERS = "\u00ad\u200c\u200d\u2060\u180e"
ARMENIAN_TONES = "՛՜՞"
"""Armenian's question and exclamation marks are written over the stressed vowel, inside the word."""

# A word starts with a letter. These count only inside it: apostrophes, joiners, the Catalan middle dot, and
# Hebrew's abbreviation mark, which is usually typed as a quotation mark.
_INNER = rf"['{APOSTROPHES}{ARMENIAN_TONES}״]|[{JOINERS}]+|·(?<=[lL].)(?=[lL])|[\"”](?<=\p{{Hebrew}}.)(?=\p{{Hebrew}})"
PATTERNS = {
    "words": rf"\p{{L}}[\p{{L}}\p{{M}}]*+(?:(?:{_INNER})[\p{{L}}\p{{M}}]++)*+",
    "ascii": r"[A-Za-z']+",
    "whitespace": r"[^\s\ufeff]+",
    "lines": r"[^\s\ufeff](?:[^\r\n]*[^\s\ufeff])?",
}
WHOLE_WORDS = (PATTERNS["words"], PATTERNS["whitespace"], PATTERNS["lines"], r"\w+", r"\S+", r"\p{L}+", r"[^\W\d_]+")
"""The patterns that match any run of letters as one token."""

NON_SEPARATORS = b"_<=>"
"""The underscore is a word character for `\\b`. The others compose with a following combining stroke, as in ≠."""
# Syntax that is not listed here may depend on any character: anchors, the dot, most flags and fuzzy matching.
PATTERN_ELEMENT = regex.compile(
    r"(?P<structure>\((?:\?(?:[:=!>]|<[=!]|P?<\w+>|i[:)])|(?![?*]))|[)|*+?]|\{\d*,?\d*\}|\\[bB1-9](?!\d))"
    r"|(?P<character>\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\[\]\\])*+\]"
    r"|\\[pP](?:\{[^{}]+\}|\w)|\\x[[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\[dDsSwWntr\W_]|[^.^$\\\[({])"
)


@dataclass(frozen=True)
class RegexTokenizer:
    """A tokenizer whose tokens are the matches of `pattern`."""

    name: str
    pattern: str
    exceptions: str = ""
    """A pattern that is tried before `pattern`. It must have no groups, and no effect on the separators."""

    @property
    def separators(self) -> bytes:
        """The ASCII characters at which text can be split without changing its tokens."""
        return _find_separators(self)

    def __call__(self, text: str) -> list[str]:
        """Return the matches of the pattern in `text`."""
        pattern, text = self._compile(), self._compose_characters(text)
        return [match[0] for match in pattern.finditer(text)] if pattern.groups else pattern.findall(text)

    def tokenize_lines(self, text: str) -> str:
        """Return `text` with each line replaced by its tokens, joined by NULs."""
        text = self._compose_characters(text)
        if self.pattern not in WHOLE_WORDS:
            return "\n".join(["\0".join(self(line)) for line in text.split("\n")])
        # Most lines are only letters, and so are one token already. Only the others are searched.
        characters = np.frombuffer(text.encode("utf-32-le"), "<U1")
        is_newline = characters.view(np.uint32) == ord("\n")
        edges = np.concatenate([[-1], np.flatnonzero(is_newline), [len(text)]])
        has_non_letter = np.zeros(len(edges), bool)
        has_non_letter[edges.searchsorted((~(np.strings.isalpha(characters) | is_newline)).nonzero()[0])] = True
        line_numbers = has_non_letter.nonzero()[0]
        find_tokens, parts, position = self._compile().findall, list[str](), 0
        for start, stop in zip((edges[line_numbers - 1] + 1).tolist(), edges[line_numbers].tolist(), strict=True):
            parts += text[position:start], "\0".join(find_tokens(text[start:stop]))
            position = stop
        return "".join([*parts, text[position:]])

    def _compile(self) -> regex.Pattern[str]:
        """Return the compiled `pattern`, preceded by any `exceptions`."""
        return compile_pattern(f"{self.exceptions}|{self.pattern}" if self.exceptions else self.pattern)

    def _compose_characters(self, text: str) -> str:
        """Return `text` in Unicode form NFC, or unchanged for the tokenizer `ascii`."""
        return text if self.name == "ascii" else unicodedata.normalize("NFC", text)


@cache
def _find_separators(tokenizer: RegexTokenizer) -> bytes:
    """Return the separators of `tokenizer`, by probing a built-in pattern or parsing a user's. NUL is reserved."""
    if tokenizer.pattern not in PATTERNS.values():
        return find_pattern_separators(unicodedata.normalize("NFC", tokenizer.pattern))

    def is_separator(byte: int) -> bool:
        """Return whether `byte` splits two Latin letters, and also two Hebrew letters, into two tokens."""
        probes = "a" if tokenizer.name == "ascii" else "aא"
        return all(tokenizer(f"{letter}{byte:c}{letter}") == [letter, letter] for letter in probes)

    return bytes(byte for byte in range(1, 128) if is_separator(byte))


def count_words(text: str) -> int:
    """Return the number of words in `text` by the default tokenizer, for a note on omitted text."""
    return len(compile_pattern(PATTERNS["words"]).findall(text))


@cache
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    """Compile `pattern` in Unicode form NFC, the form of the text. Raise `InputError` if it is invalid."""
    try:
        return regex.compile(unicodedata.normalize("NFC", pattern))
    except regex.error as error:
        raise InputError("invalid_pattern", t"{pattern!r} is not a valid regular expression: {error}.") from error


def find_pattern_separators(pattern: str) -> bytes:
    """Return the ASCII non-alphanumerics that no part of `pattern` matches, which it treats as the end of the text.

    The result is empty if the pattern cannot be analysed, or can match a line break.
    """
    character_patterns, position = [], 0
    while position < len(pattern):
        if not (element := PATTERN_ELEMENT.match(pattern, position)):
            return b""
        character_patterns += element.captures("character")
        position = element.end()
    any_character = regex.compile("|".join(character_patterns))
    candidates = (byte for byte in range(1, 128) if not chr(byte).isalnum() and byte not in NON_SEPARATORS)
    separators = bytes(byte for byte in candidates if not any_character.match(chr(byte)))
    return separators if b"\n" in separators and b"\r" in separators else b""
