"""Normalization of tokens to types. It follows tokenization, because Greek's final sigma depends on a word's end."""

import unicodedata
from dataclasses import dataclass

import regex

from vocabcast.text.tokenization.builtin import APOSTROPHES, ARMENIAN_TONES, compile_pattern
from vocabcast.text.tokenization.characters import fold_characters

# Typographic variants, and their plain forms. Unicode classifies ʼ, ʻ and the Arabic tatweel as letters.
_TYPOGRAPHIC_VARIANTS = {
    **dict.fromkeys(APOSTROPHES + "ʼʻ", "'"),
    **dict.fromkeys(ARMENIAN_TONES + "\u0640", ""),
}
STRESS_MARKS = dict.fromkeys(("ru", "uk", "be"), r"(?i)(?<=[аеєиіоуыэюя]\u0308?)[\u0300\u0301]")
STRESS_MARKS["bg"] = r"(?i)(?<=[аеиоуъюя])(?!(?<=\bи)\u0300\b)[\u0300\u0301]"  # ѝ alone is a pronoun
"""The marks that textbooks and dictionaries add to a language's spelling, as patterns for Unicode form NFD."""
READING_MARKS = {"la": r"[\u0304\u0306]", "he": r"(?=\p{Mn})\p{Hebrew}"} | dict.fromkeys(
    ("ar", "fa"), r"[\u064b-\u0652]"
)
"""Optional marks that can distinguish words, and are removed only to look up lemmas."""
DOTLESS_I_LANGUAGES = ("tr", "az", "crh", "gag")
"""In these languages the lowercase of I is ı."""
_HEBREW_ABBREVIATION = regex.compile(r'["”](?<=\p{Hebrew}.)(?=\p{Hebrew})')


@dataclass(frozen=True)
class Normalizer:
    """Normalizes a token, or many delimited tokens at once. `fold` replaces typographic variants by plain forms."""

    lowercase: bool = False
    fold: bool = False
    language: str | None = None

    def __call__(self, text: str) -> str:
        """Return `text` with its typography and its case normalized."""
        return self.normalize_case(self.normalize_typography(self.normalize_characters(text)))

    def normalize_characters(self, text: str) -> str:
        """Return `text` with `fold_characters` applied if `fold` is set. This step precedes tokenization."""
        return fold_characters(text) if self.fold else text

    def normalize_typography(self, text: str) -> str:
        """Return `text` in Unicode form NFC, with plain forms for typographic variants if `fold` is set."""
        if self.fold and not text.isascii():
            for variant, plain in _TYPOGRAPHIC_VARIANTS.items():
                text = text.replace(variant, plain)
            if '"' in text or "”" in text:
                text = _HEBREW_ABBREVIATION.sub("״", text)
            if self.language in STRESS_MARKS and any(mark in text for mark in "\u0300\u0301ѐЀѝЍ"):
                return remove_marks(STRESS_MARKS[self.language], text)
        return unicodedata.normalize("NFC", text)

    def normalize_case(self, text: str) -> str:
        """Return `text` in lowercase if `lowercase` is set, and otherwise unchanged."""
        return to_lowercase(text, self.language) if self.lowercase else text


def remove_marks(pattern: str, text: str) -> str:
    """Return `text` in Unicode form NFC, without the combining marks that `pattern` matches in its form NFD."""
    return unicodedata.normalize("NFC", compile_pattern(pattern).sub("", unicodedata.normalize("NFD", text)))


def to_lowercase(text: str, language: str | None) -> str:
    """Return `text` in lowercase by the rules of `language`, in Unicode form NFC."""
    text = text.replace("I", "ı") if language in DOTLESS_I_LANGUAGES else text
    return unicodedata.normalize("NFC", text.replace("İ", "i").lower())  # `lower` would give İ a second dot
