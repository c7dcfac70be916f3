"""Construction of the word rule from the tokenization options."""

import pytest
from support.errors import raises_code
from support.format_examples import CHINESE_SENTENCE

import vocabcast as vc

TEXT = "E2-gal e2-gal. e2-gal.\ne3"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        pytest.param({"tokenizer": "ascii"}, ["'tis", "don", "t", "caf", "b"], id="ascii"),
        pytest.param({"tokenizer": "whitespace"}, ["'Tis", "don’t", "café", "B2"], id="whitespace"),
        pytest.param({"tokenizer": "lines"}, ["'Tis don’t", "café B2"], id="lines"),
        pytest.param({"tokenizer": "lines", "lowercase": True}, ["'tis don’t", "café b2"], id="lowercase-lines"),
        pytest.param({"pattern": r"(\p{Lu})\w+"}, ["Tis", "B2"], id="pattern"),
        pytest.param({"tokenizer": lambda text: [len(text)]}, [21], id="function"),
        pytest.param({"lowercase": False}, ["Tis", "don't", "café", "B"], id="case-sensitive"),
    ],
)
def test_options_select_tokenizer_and_casing(options, expected):
    assert list(vc.read_text("'Tis don’t\r\n\r\n café B2 ", **options)) == expected


def test_unknown_tokenizer_error_suggests_closest_name(book):
    with raises_code("invalid_choice") as error_info:
        vc.read(book, tokenizer="asci")
    assert error_info.value.params["closest"] == "ascii"


def test_read_raises_on_lemma_for_plain_text_file(book):
    with raises_code("lemma_without_language"):
        vc.read(book, lemma=True)


def test_read_text_raises_on_lemma_without_language():
    with raises_code("lemma_without_language"):
        vc.read_text("word", lemma=True)


def test_read_text_raises_on_language_with_tokenizer_function():
    with raises_code("option_not_applicable") as error_info:
        vc.read_text("word", language="fr", tokenizer=str.split)
    assert error_info.value.options == ("language",)


@pytest.mark.slow
def test_language_and_lemmatizer_version_survive_saving(tmp_path):
    vc.write(vc.read_text("Häuser", language="deu", lemma=True), tmp_path / "a.npz")
    settings = vc.read(tmp_path / "a.npz", language="de", lemma=True).origin.settings
    assert settings["language"] == "de"
    assert settings["libraries"].startswith("simplemma ")


def test_json_settings_include_segmenter_version(cli_json, write_file):
    result = cli_json("count", write_file(CHINESE_SENTENCE), "--language", "zh")
    assert result["settings"]["libraries"].startswith("icu4py ")


class RecordingTokenizer:
    """A tokenizer that keeps hyphenated words whole and records its arguments in `calls`."""

    name = "hyphenated"
    separators = b" \n"

    def __init__(self):
        """Start with no recorded calls."""
        self.calls = []

    def __call__(self, text):
        """Record `text` and return its tokens."""
        self.calls.append(text)
        return text.strip(".").split()


def test_tokenizer_is_called_once_per_distinct_form():
    tokenizer = RecordingTokenizer()
    assert list(vc.read_text(TEXT, tokenizer=tokenizer, lowercase=True)) == ["e2-gal"] * 3 + ["e3"]
    assert tokenizer.calls == ["E2-gal", "e2-gal.", "e3"]


def test_tokenizer_name_is_recorded_in_settings():
    sample = vc.read_text(TEXT, tokenizer=RecordingTokenizer(), lowercase=True)
    assert sample.origin.settings["tokenizer"] == "hyphenated"
