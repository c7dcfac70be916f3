"""Reading of CoNLL-U treebanks."""

import pytest
from support.errors import get_readings, raises_code
from support.format_examples import CONLLU_TEXT
from support.invalid_lines import read_skipping_line

import vocabcast as vc


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        pytest.param({}, ["do", "n't", "go", "new york", "went"], id="word-forms"),
        pytest.param(
            {"lemma": True, "keep_punctuation": True}, ["do", "not", "go", "!", "new york", "go"], id="lemmas"
        ),
        pytest.param({"pos": "VERB,AUX", "lowercase": False}, ["Do", "go", "went"], id="pos"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_options_select_tokens(write_file, options, expected, newline):
    assert list(vc.read(write_file(CONLLU_TEXT.replace("\n", newline), "a.conllu"), **options)) == expected


def test_newdoc_comment_starts_document(write_file):
    assert vc.read(write_file(CONLLU_TEXT, "a.conllu")).boundaries.tolist() == [0, 3, 5]


def test_read_raises_on_masked_word_forms(write_file):
    with raises_code("masked_words"):
        vc.read(write_file("1\t_\t_\tX\t_\t_\t0\troot\t_\t_\n", "a.conllu"))


def test_read_raises_on_invalid_word_id(write_file):
    with raises_code("invalid_word_id") as error_info:
        vc.read(write_file("x\ta\t_\tX\t_\t_\t0\troot\t_\t_\n", "a.conllu"))
    assert error_info.value.params["location"].endswith(" 1")


def test_real_treebank_has_expected_token_count(shared):
    assert vc.read(shared / "data/formats/en_ewt-ud-test.conllu.gz", keep_punctuation=True).n_tokens == 25_094


def format_row(form, tag="NOUN", word_id="1"):
    """Return the CoNLL-U line of a word without a lemma."""
    return f"{word_id}\t{form}\t_\t{tag}\t_\t_\t0\troot\t_\t_\n"


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("2\tlost\n", "wrong_field_count"),
        (format_row("lost", word_id="x"), "invalid_word_id"),
        (format_row(""), "empty_word"),
    ],
)
def test_malformed_line_is_rejected_or_skipped(write_file, line, code):
    path = write_file(format_row("one") + line + format_row("two"), "a.conllu")
    assert read_skipping_line(path, code, 2) == ["one", "two"]


def test_few_masked_words_are_left_out_and_reported(write_file):
    sample = vc.read(write_file(format_row("one") * 9 + format_row("_"), "a.conllu"))
    assert (list(sample), sample.origin.note_records[0].params["omitted_count"]) == (["one"] * 9, 1)


def test_many_masked_words_are_left_out_by_offered_reading(write_file):
    path = write_file(format_row("one") * 3 + format_row("_"), "a.conllu")
    [reading] = get_readings(vc.read, path)
    assert list(vc.read(path, **reading)) == ["one"] * 3
