"""Word boundaries that depend on the language: in scripts without spaces, and after elided words.

Segmentation inserts spaces, so that the usual word rule can then apply. Elided words are split at the apostrophe, as in
treebanks: `l'officier` is `l'` and `officier`.
"""

import threading
import unicodedata
from dataclasses import dataclass
from typing import Any

from vocabcast.exceptions import import_extra
from vocabcast.text.tokenization.builtin import APOSTROPHES, compile_pattern
from vocabcast.text.tokenization.characters import fold_characters

SEGMENTED_LANGUAGES = ("zh", "yue", "lzh", "ja", "th", "lo", "km", "my")
MIN_WRAPPED_LINE_LENGTH = 15
"""Chinese and Japanese lines wrap inside words. A shorter line is taken to be a verse, a heading or a list item."""
_LETTER = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
LINE_WRAP = rf"\r?\n(?={_LETTER})(?<=[^\r\n]{{{MIN_WRAPPED_LINE_LENGTH - 1}}}{_LETTER}\r?\n)"
SUDACHI_PASSAGE = r"(?s).{1,4000}\Z|.{1,4000}[。\n]|.{1,4000}[、，\s]|.{1,4000}"
"""Sudachi accepts at most 49,149 bytes at a time."""

_thread_state = threading.local()

_START, _END = r"(?<![^\0\n])", r"(?![^\0\n])"
_FRENCH = "[cçdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu"  # not aujourd'hui, quelqu'un or presqu'île
# Each pattern matches up to the point where one word ends and the next begins.
ELISIONS = {
    "fr": rf"{_START}(?:{_FRENCH})'(?=\p{{L}})",
    "it": rf"(?<!{_START}o)'(?=\p{{L}})",  # any word may elide, but O'Brien is one word
    "ca": rf"{_START}[dlmnst]'(?=\p{{L}})|(?<=\p{{L}})(?='(?:ls?|ns?|[mst]){_END})",  # l'home, and porta'l
}
_ITALIAN = (
    "[cdlmnstv]|un|gl|(?:a|da|de|ne|su|co|que|be)ll|quest|sant|tutt|senz|nessun|ciascun|(?:an)?ch|com|dov|cos|mezz"
)
# An elided word keeps its apostrophe when a space, a digit or a quotation mark follows, unless it is quoted: 's'.
DETACHED_ELISIONS = {
    language: rf"(?<!['{APOSTROPHES}])(?:(?i:{words})['{APOSTROPHES}])++(?!\p{{L}})"
    for language, words in {"fr": _FRENCH, "it": _ITALIAN, "ca": "[dlmnst]"}.items()
}


@dataclass(frozen=True)
class Segmenter:
    """Segments Japanese with Sudachi, which also gives lemmas, and languages that do not inflect with ICU."""

    language: str
    lemma: bool
    fold: bool
    """Whether to apply `fold_characters` first, since the dictionaries have only plain letters."""

    @property
    def libraries(self) -> tuple[str, ...]:
        """The packages whose versions determine the result."""
        return ("sudachipy", "sudachidict_core") if self.language == "ja" else ("icu4py",)

    def __call__(self, text: str) -> str:
        """Return the words of `text`, or their lemmas if `lemma` is set, separated by spaces."""
        text = compile_pattern(LINE_WRAP).sub(
            "", unicodedata.normalize("NFC", fold_characters(text) if self.fold else text)
        )
        if self.language != "ja":
            return " ".join(import_extra("icu4py.breakers", "languages").WordBreaker(text, self.language))
        tokenize, words = _load_sudachi_tokenizer().tokenize, list[str]()
        for morphemes in map(tokenize, compile_pattern(SUDACHI_PASSAGE).findall(text)):
            words += map(_get_lemma, morphemes) if self.lemma else [morpheme.surface() for morpheme in morphemes]
        return " ".join(words)


def _get_lemma(morpheme: Any) -> str:
    """Return the normalized form of `morpheme`, unless it turns a numeral into digits or English into katakana."""
    form, lemma = morpheme.surface(), morpheme.normalized_form()
    return str(lemma if lemma == form or (lemma.isalpha() and not form.isascii()) else form)


def _load_sudachi_tokenizer() -> Any:
    """Return this thread's Sudachi tokenizer, and create it on first use."""
    if not hasattr(_thread_state, "tokenizer"):
        import_extra("sudachidict_core", "japanese")
        # Mode A gives the short units of the national corpora and of Universal Dependencies.
        _thread_state.tokenizer = import_extra("sudachipy", "japanese").Dictionary().tokenizer("A")
    return _thread_state.tokenizer


def split_elisions(language: str, words: str) -> str:
    """Insert a NUL at each elision in `words`, which are separated by NULs or newlines."""
    if "'" not in words and "’" not in words:
        return words
    pattern = compile_pattern("(?i)" + ELISIONS[language].replace("'", "['’]"))
    # A split creates a new start of a word, as in qu'l'on, so repeat until nothing changes.
    while (split_words := pattern.sub("\\g<0>\0", words)) != words:
        words = split_words
    return words
