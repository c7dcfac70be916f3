"""Sizes in running words, documents and user-defined units, and the names of what is counted."""

import pytest
from pytest import approx
from support.errors import get_error, raises_code
from support.wordpiece import write_wordpiece_tokenizer

import vocabcast as vc


def test_forecast_converts_running_words_to_hits(cli_json, book):
    hit_count = vc.read(book, match="a$").n_tokens
    (row,) = cli_json("forecast", book, "--match", "a$", "--to", "120k words")["forecasts"]
    assert (row["tokens"], row["running_words"]) == (4 * hit_count, 120_000)
    assert row["tokens_lower"] < 4 * hit_count


def test_forecast_row_has_requested_running_words(book):
    assert vc.forecast(book, "5M words", match="aa$").rows()[0]["running_words"] == 5e6


def test_plan_converts_hits_to_running_words(cli_json, book):
    hit_count = vc.read(book, match="a$").n_tokens
    (answer,) = cli_json("plan", book, "--match", "a$", "--types", "2x")["answers"]
    assert answer["running_words"] == approx(answer["estimate"] * 30_000 / hit_count)
    assert answer["more"] == approx(answer["estimate"] - hit_count)
    assert answer["more_running_words"] == approx(answer["running_words"] - 30_000)


def test_forecast_converts_custom_unit_to_tokens(sample):
    result = vc.forecast(sample, ["36 hours", "1 Hour"], amounts_to="12 hours")
    assert result.tokens.tolist() == [90_000, 2500]
    assert result.to_frame().hours.tolist() == [36, 1]


def test_plan_converts_tokens_to_custom_unit(sample):
    (answer,) = vc.plan(sample, types="2x", amounts_to=["12 hours", "300 pages"]).answers
    assert answer.amounts["hours"] == approx([12 * token_count / 30_000 for token_count in answer[2:5]])


def test_undefined_unit_is_rejected(cli, book):
    error = get_error(cli("forecast", book, "--to", "40 hours", status=2))
    assert (error.code, error.options) == ("unknown_unit", ("amounts_to",))


@pytest.mark.parametrize("amount", ["12", "hours", "0 hours", "5 types"])
def test_invalid_amounts_to_is_rejected(sample, amount):
    with raises_code("invalid_amount"):
        vc.forecast(sample, amounts_to=amount)


def test_amounts_to_cannot_contradict_document_count(sample):
    with raises_code("conflicting_amount"):
        vc.forecast(sample, amounts_to="50 documents")


def test_amounts_to_cannot_contradict_word_count(book):
    with raises_code("conflicting_amount"):
        vc.forecast(book, amounts_to="2M words")


@pytest.mark.parametrize(("options", "expected"), [({}, 60_000), ({"ngram": 3}, 2 * 29_998)])
def test_target_in_words_is_converted_to_tokens(book, options, expected):
    assert vc.forecast(book, "60000 words", **options).tokens == expected


def test_target_in_words_is_rejected_for_spectrum_of_hits(book):
    spectrum = vc.read(book, match="a$").spectrum
    with raises_code("unknown_unit"):
        vc.forecast(spectrum, "60000 words")


def test_amounts_to_defines_words_for_spectrum_of_hits(book):
    spectrum = vc.read(book, match="a$").spectrum
    assert vc.forecast(spectrum, "60000 words", amounts_to="30k words").tokens == 2 * spectrum.n_tokens


def test_matching_tokens_are_called_hits(cli, book):
    hit_count = vc.read(book, match="a$").n_tokens
    output = cli("plan", book, "--match", "a$", "--types", "2x").stdout
    assert f"{hit_count:,} hits and" in output
    assert "tokens" not in output.replace(str(book), "")  # The temporary path contains the name of this test.


def test_ngrams_are_named_by_length(book):
    assert "29,998 trigrams and" in vc.forecast(book, ngram=3).summary()


def test_species_table_is_described_in_individuals_and_species(write_file):
    path = write_file("species,count\nrobin,9\nwren,1\ntit,2\nowl,1\n", "birds.csv")
    assert "13 individuals and 4 species" in vc.forecast(path).summary()


def test_butterflies_example_is_described_in_species():
    assert "species" in vc.plan(vc.example("butterflies"), types="2x").answers[0].text


def test_size_in_words_raises_for_subword_ngrams(book, tmp_path):
    with raises_code("unknown_unit"):
        vc.forecast(book, "1M words", tokenizer=write_wordpiece_tokenizer(tmp_path), ngram=2)


def test_target_in_uncounted_unit_names_selecting_option(book):
    with raises_code("unit_not_counted") as error_info:
        vc.forecast(book, "1M bigrams")
    assert error_info.value.options == ("ngram",)
