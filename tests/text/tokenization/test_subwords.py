"""Subword tokenization from a tokenizer file."""

from support.errors import get_error, get_error_code, raises_code
from support.wordpiece import write_wordpiece_tokenizer

import vocabcast as vc


def test_tokenizer_file_yields_subwords_without_padding_or_truncation(tmp_path):
    sample = vc.read_text("abab cab y ij", tokenizer=write_wordpiece_tokenizer(tmp_path))
    assert list(sample) == ["ab", "##ab", "c", "##ab", "[UNK]", "i", "##j"]


def test_misspelled_tokenizer_name_is_rejected_with_suggestion(cli, book):
    error = get_error(cli("count", book, "--tokenizer", "word", status=2))
    assert (error.code, error.params["closest"]) == ("invalid_choice", "words")


def test_missing_tokenizer_file_is_rejected(cli, book):
    assert get_error_code(cli("count", book, "--tokenizer", "absent.json", status=2)) == "tokenizer_file_not_found"


def test_stopwords_raise_with_subword_tokenizer(book, tmp_path):
    with raises_code("option_not_applicable") as error_info:
        vc.forecast(book, tokenizer=write_wordpiece_tokenizer(tmp_path), stopwords=["ab"])
    assert error_info.value.options == ("stopwords",)
