"""Lemmatization of plain text with simplemma's dictionaries. Each distinct word is looked up once, without context."""

import re
from collections.abc import Callable
from functools import cache

from vocabcast.exceptions import InputError, import_extra
from vocabcast.notes import Option
from vocabcast.text.tokenization.normalization import DOTLESS_I_LANGUAGES, to_lowercase

DICTIONARY_NAMES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "fil": "tl"}
"""The dictionaries whose names differ from the language's code."""
CONTRACTION = re.compile(r"(.+?)(n't|'(?:s|m|re|ve|ll|d))", re.IGNORECASE)
CLITIC_LEMMAS = {"n't": "not", "'m": "be", "'re": "be", "'ve": "have", "'ll": "will", "'d": "would"}
NEGATED_HOST_LEMMAS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "be"}
HOSTS_OF_IS = ("it", "he", "she", "that", "there", "here", "what", "who", "where", "how")
S_LEMMAS_BY_HOST = dict.fromkeys(HOSTS_OF_IS, "be") | {"let": "we"}
"""The lemma of 's after each host. After any other it is taken to be the genitive, which has no lemma."""
WORD_DELIMITER = re.compile("([\0\n])")


@cache
def load_lemmatizer(language: str) -> Callable[[str], str]:
    """Return a function that lemmatizes words of `language` that are separated by NULs or newlines.

    The function is case-sensitive: German `Essen` is not `essen`.
    """
    simplemma, dictionary = import_extra("simplemma", "languages"), DICTIONARY_NAMES.get(language, language)
    supported = import_extra("simplemma.strategies.dictionaries.dictionary_factory", "languages").SUPPORTED_LANGUAGES
    if dictionary not in supported:
        codes = ", ".join(sorted({*supported, *DICTIONARY_NAMES} - {"hbs"}))
        message = t"There are no lemmas for {Option('language', language)}. Choose from: {codes}; or ja for prose."
        raise InputError("no_lemma_dictionary", message)
    look_up_lemma = simplemma.Lemmatizer(cache_max_size=0).lemmatize

    @cache
    def lemmatize_word(word: str) -> str:
        """Return the lemma of `word`. An English contraction gives two, joined by a NUL."""
        if not word:
            return word
        if language == "en" and (match := CONTRACTION.fullmatch(word)):
            return "\0".join(filter(None, _lemmatize_contraction(match[1], match[2].lower(), lemmatize_word)))
        if language in DOTLESS_I_LANGUAGES and ("I" in word or "İ" in word):  # simplemma lowercases these as in English
            word = to_lowercase(word, language)
        return look_up_lemma(word, dictionary) or word

    def lemmatize_words(words: str) -> str:
        """Return `words` with each replaced by its lemma, and the delimiters unchanged."""
        parts = WORD_DELIMITER.split(words)
        parts[::2] = map(lemmatize_word, parts[::2])
        return "".join(parts)

    return lemmatize_words


def _lemmatize_contraction(host: str, clitic: str, lemmatize_word: Callable[[str], str]) -> tuple[str, str]:
    """Return the lemmas of an English `host` and its `clitic`: `do` and `not` for `don't`. The second may be ""."""
    if clitic == "'s":
        return lemmatize_word(host), S_LEMMAS_BY_HOST.get(host.lower(), "")
    irregular_lemma = NEGATED_HOST_LEMMAS.get(host.lower()) if clitic == "n't" else None
    return irregular_lemma or lemmatize_word(host), CLITIC_LEMMAS[clitic]
