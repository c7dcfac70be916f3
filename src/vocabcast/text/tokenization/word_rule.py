"""The word rule: a tokenizer with the steps that turn its tokens into types."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial
from itertools import chain
from typing import Literal, Protocol, runtime_checkable

import numpy as np

from vocabcast._utils.arrays import Ints
from vocabcast.core.options import ReadOptions
from vocabcast.core.sample import unwrap_token_objects
from vocabcast.exceptions import InputError, require_choice
from vocabcast.notes import Option
from vocabcast.text.tokenization.builtin import PATTERNS, RegexTokenizer, compile_pattern
from vocabcast.text.tokenization.lemmatization import load_lemmatizer
from vocabcast.text.tokenization.normalization import READING_MARKS, Normalizer, remove_marks
from vocabcast.text.tokenization.segmentation import (
    DETACHED_ELISIONS,
    ELISIONS,
    SEGMENTED_LANGUAGES,
    Segmenter,
    split_elisions,
)
from vocabcast.text.tokenization.subwords import load_subword_tokenizer

type TextKind = Literal["prose", "annotated", "listed", "ids"]
"""All kinds but prose have one token per line: an annotated corpus's words; or cells or ids, which stay as spelt."""


@runtime_checkable
class Tokenizer(Protocol):
    """A function from text to tokens that declares where text can be split, and so runs once for each distinct form.

    Examples:
        >>> class Hyphenated:
        ...     name, separators = "hyphenated", bytes([10, 32])
        ...     def __call__(self, text):
        ...         return text.strip(".,").split()
        >>> list(vc.read_text("e2-gal, lu2.", tokenizer=Hyphenated()))
        ['e2-gal', 'lu2']
    """

    @property
    def name(self) -> str:
        """The name that a result's `settings` record."""

    @property
    def separators(self) -> bytes:
        """The ASCII characters that no token contains or depends on, including the line feed; or empty for none."""

    def __call__(self, text: str, /) -> Iterable[Hashable]:
        """Tokenize text.

        Args:
            text: One form between separators or, if there are no separators, a document.

        Returns:
            The tokens, in order.
        """


@dataclass(frozen=True)
class WordRule:
    """The complete definition of how text becomes types."""

    tokenizer: Tokenizer
    normalizer: Normalizer
    steps: tuple[Callable[[str], str], ...] = ()
    """Language-specific functions of words that are separated by NULs or newlines. They run before lowercasing."""
    segmenter: Segmenter | None = None
    """Inserts spaces between words. The caller applies it before tokenizing."""
    libraries: tuple[str, ...] = ()
    """The packages whose versions determine the result."""

    def tokenize_text(self, text: str) -> Iterable[Hashable]:
        """Return the normalized tokens of `text`."""
        text = self.normalizer.normalize_characters(text)
        tokens = self.tokenizer(text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text)
        if isinstance(self.tokenizer, RegexTokenizer):
            return filter(None, self._normalize_words("\0".join(map(str, tokens))).split("\0"))
        if isinstance(tokens, str | Mapping) or not isinstance(tokens, Iterable):
            remedy = t"For a language model's tokenizer, give its name: {Option('tokenizer', 'openai-community/gpt2')}."
            raise InputError("invalid_tokenizer_result", t"A tokenizer function must return a list of tokens. {remedy}")
        words = unwrap_token_objects(tokens)
        if self.normalizer.lowercase:
            return (self.normalizer(word) if isinstance(word, str) else word for word in words)
        return words

    def tokenize_forms(self, forms: str) -> tuple[Iterable[Hashable] | bytes, Ints]:
        """Return the normalized tokens of the newline-terminated `forms`, and the cumulative count after each form.

        The tokens of a `RegexTokenizer` are returned as UTF-8, separated by newlines.
        """
        if not isinstance(self.tokenizer, RegexTokenizer):
            token_lists = [list(self.tokenize_text(form)) if form else [] for form in forms.split("\n")[:-1]]
            return chain.from_iterable(token_lists), np.cumsum(list(map(len, token_lists)))
        # Normalizing one long string is much faster than normalizing each word.
        tokens = self.tokenizer.tokenize_lines(self.normalizer.normalize_characters(forms))
        words = self._normalize_words(tokens).encode()
        codes = np.frombuffer(words, np.uint8)
        is_delimiter = (codes == 0) | (codes == ord("\n"))
        word_ends, line_ends = np.flatnonzero(is_delimiter[1:] > is_delimiter[:-1]), np.flatnonzero(codes == ord("\n"))
        return words.replace(b"\0", b"\n"), np.searchsorted(word_ends, line_ends)

    def _normalize_words(self, words: str) -> str:
        """Normalize the typography of the delimited `words`, apply `steps`, and then normalize their case."""
        words = self.normalizer.normalize_typography(words)
        for step in self.steps:
            words = step(words)
        return self.normalizer.normalize_case(words)


@dataclass(frozen=True)
class _FunctionTokenizer:
    """A plain function as a `Tokenizer`. It has no separators, and so receives whole documents."""

    name: str
    function: Callable[[str], Iterable[Hashable]]
    separators: bytes = b""

    def __call__(self, text: str) -> Iterable[Hashable]:
        return self.function(text)


def build_word_rule(options: ReadOptions, kind: TextKind = "prose") -> WordRule:
    """Return the word rule that `options` define for text of `kind`. Raise `InputError` if the options conflict."""
    tokenizer, language = _build_custom_tokenizer(options), options.language
    normalizer = Normalizer(bool(options.lowercase), language=language)
    rule = _build_builtin_rule(options, kind) if tokenizer is None else WordRule(tokenizer, normalizer)
    needs_lemmatizer = options.lemma and kind != "annotated"  # an annotated corpus has its own lemmas
    if language is None:
        if needs_lemmatizer:
            message = t"This text has no lemmas. To look them up, add {Option('language')}, such as en or de."
            raise InputError("lemma_without_language", message)
        return rule
    if not isinstance(rule.tokenizer, RegexTokenizer):
        options.reject_options(["language"], t"the tokenizer {rule.tokenizer.name} defines the tokens")
    is_untokenized = kind == "prose" and rule.tokenizer.name != "lines"
    if language in SEGMENTED_LANGUAGES and is_untokenized:
        segmenter = Segmenter(language, needs_lemmatizer, rule.normalizer.fold)
        return replace(rule, segmenter=segmenter, libraries=segmenter.libraries)
    if language in ELISIONS and is_untokenized:
        rule = replace(rule, steps=(partial(split_elisions, language),))
        if rule.tokenizer.name == "words":
            rule = replace(rule, tokenizer=RegexTokenizer("words", PATTERNS["words"], DETACHED_ELISIONS[language]))
    if needs_lemmatizer and language in READING_MARKS:
        rule = replace(rule, steps=(partial(remove_marks, READING_MARKS[language]),))
    if needs_lemmatizer:
        rule = replace(rule, steps=(*rule.steps, load_lemmatizer(language)), libraries=("simplemma",))
    return rule


def _build_custom_tokenizer(options: ReadOptions) -> Tokenizer | None:
    """Return the pattern, function or subword tokenizer that `options` specify, or None if they name a built-in one."""
    choice = options.tokenizer or "words"
    if options.pattern is not None:
        if choice != "words":
            raise InputError("conflicting_tokenizers", t"Give {Option('tokenizer')} or {Option('pattern')}, not both.")
        compile_pattern(options.pattern)  # raises if it is invalid
        return RegexTokenizer(f"pattern {options.pattern}", options.pattern)
    if callable(choice) and isinstance(choice, Tokenizer):
        if choice.separators and (b"\n" not in choice.separators or not choice.separators.isascii()):
            raise InputError("invalid_separators", t"A tokenizer's separators must be ASCII and include the line feed.")
        return choice
    if callable(choice):
        return _FunctionTokenizer(getattr(choice, "__name__", "function"), choice)
    # A name that resembles a built-in one is taken to be a typing error, not a model to download.
    if not isinstance(choice, str) or choice in PATTERNS or get_close_matches(choice.lower(), PATTERNS, cutoff=0.7):
        return None
    options.reject_options(["stopwords"], "a stop list contains words, but these tokens are subwords")
    tokenizer = load_subword_tokenizer(choice)
    if options.lowercase is False and list(tokenizer("The")) == list(tokenizer("the")):
        options.reject_options(["lowercase"], t"the tokenizer {choice} always lowercases")
    return tokenizer


def _build_builtin_rule(options: ReadOptions, kind: TextKind) -> WordRule:
    """Return the rule of the built-in tokenizer that `options` name, or of the default one for `kind`."""
    name = "lines" if options.tokenizer is None and kind in ("listed", "ids") else str(options.tokenizer or "words")
    require_choice(Option("tokenizer"), name, PATTERNS)
    lowercase = name in ("words", "ascii") if options.lowercase is None else options.lowercase
    normalizer = Normalizer(lowercase, fold=name == "words", language=options.language)
    if name == "words" and kind == "annotated":
        return WordRule(RegexTokenizer("annotated", PATTERNS["lines"]), normalizer)
    return WordRule(RegexTokenizer(name, PATTERNS[name]), normalizer)
