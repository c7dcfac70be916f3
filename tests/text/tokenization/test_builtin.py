"""The built-in tokenizers."""

import unicodedata

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from support.errors import get_error_code

import vocabcast as vc
from vocabcast.text.tokenization.builtin import find_pattern_separators

LITERALS = ["a", "B", "-", ",", " ", r"\."]
CHARACTER_CLASSES = [r"\w", r"\W", r"\S", r"\s", r"\d", ".", "[^a]", r"[^\s,]", "[]a]", "[[:punct:]]", r"\p{L}"]
QUANTIFIERS = ["", "+", "*", "?", "{2}", "+?"]
ASSERTIONS = ["^", "$", r"\b", r"\B", r"\A", "(?=a)", "(?!,)", "(?<!a)", "(?<= )", r"(?!\S)"]
OTHER_CONSTRUCTS = ["|", "(?i)", "(?m)", r"(a|-)\1", "(?:a,)+"]
ATOMS = st.tuples(st.sampled_from(CHARACTER_CLASSES + LITERALS), st.sampled_from(QUANTIFIERS)).map("".join)
PATTERNS = st.lists(ATOMS | st.sampled_from(ASSERTIONS + OTHER_CONSTRUCTS), min_size=1, max_size=4).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "Don't don’t 'tis dogs' well-known 42 x2",
            ["don't", "don't", "tis", "dogs", "well", "known", "x"],
            id="apostrophes-hyphens-digits",
        ),
        pytest.param("café " + unicodedata.normalize("NFD", "CAFÉ"), ["café", "café"], id="decomposed-accent"),
        pytest.param("ΟΔΟΣ οδος ΟΔΟΣ.ΟΔΟΣ", ["οδος"] * 4, id="final-sigma"),
        pytest.param("हिन्दी भाषा", ["हिन्दी", "भाषा"], id="combining-marks"),
        pytest.param("hy\u00adphen hyphen ﬁne", ["hyphen", "hyphen", "fine"], id="soft-hyphen-and-ligature"),
        pytest.param("می\u200cخواهم", ["می\u200cخواهم"], id="zero-width-non-joiner"),
        pytest.param("İstanbul istanbul col·legi", ["istanbul", "istanbul", "col·legi"], id="dotted-i-and-middle-dot"),
        pytest.param("one\u00a0two—three ❤\ufe0f", ["one", "two", "three"], id="separators-and-emoji"),
    ],
)
def test_default_tokenizer_returns_normalized_words(text, expected):
    assert list(vc.read_text(text)) == expected


def test_invalid_pattern_is_rejected(cli, book):
    result = cli("forecast", book, "--pattern", "(", status=2)
    assert get_error_code(result) == "invalid_pattern"
    assert not result.stdout


@given(PATTERNS)
def test_splitting_at_separators_preserves_matches(pattern):
    text = "".join(np.random.default_rng(0).choice(list("aaabB1é_ \n,.-]"), 3000))
    expected = [match[0] for match in regex.finditer(pattern, text) if match[0]]
    if expected:
        assert list(vc.read_text(text, pattern=pattern)) == expected


@pytest.mark.parametrize("pattern", [r"\w+", r"[\w'-]+", r"\b\p{L}{3,}\b", r"\S+", r"(?i)[a-z]+(?:-[a-z]+)*", r"\p{L}"])
def test_space_is_separator_of_single_word_pattern(pattern):
    assert b" " in find_pattern_separators(pattern)


@pytest.mark.parametrize("pattern", [r"\w+ \w+", r"^\w+", r"a.b", r"[^,]+", r"\w+(?=\s)", r"(?x)a b", r"(?:ab){e<=1}"])
def test_space_is_not_separator_if_pattern_may_depend_on_it(pattern):
    assert b" " not in find_pattern_separators(pattern)
