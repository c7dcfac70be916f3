"""Selection of the text field in JSON files."""

import pytest
from support.errors import get_note_codes, get_readings, raises_code

import vocabcast as vc

NESTED_JSON = '{"text": "About this", "documents": [{"text": "a cat"}, {"text": "a dog"}]}'


def test_read_raises_on_text_at_two_levels(write_file):
    with raises_code("ambiguous_text_field") as error_info:
        vc.read(write_file(NESTED_JSON, "a.json"))
    assert error_info.value.params["path"] == "documents.text"


@pytest.mark.parametrize(("text_column", "token_count"), [("text", 2), ("documents.text", 4)])
def test_text_column_selects_level(write_file, text_column, token_count):
    assert vc.read(write_file(NESTED_JSON, "a.json"), text_column=text_column).n_tokens == token_count


@pytest.mark.parametrize(
    "content",
    ['\n {"text": NaN} {"text": "b"}', '[{"text": "a"}, {"text": }]', "[" * 100_000],
    ids=["two-values", "malformed", "deep"],
)
def test_invalid_json_value_cannot_be_skipped(write_file, content):
    with raises_code("invalid_json"):
        vc.read(write_file(content, "a.json"), skip_invalid=True)


def test_each_level_can_be_read(write_file):
    path = write_file(NESTED_JSON, "a.json")
    assert [vc.read(path, **reading).n_tokens for reading in get_readings(vc.read, path)] == [2, 4, 6]


def test_fields_beside_the_list_of_records_are_reported(write_file):
    sample = vc.read(write_file('{"version": 1, "data": [{"text": "a cat"}, {"text": "a dog"}]}', "a.json"))
    assert (sample.n_tokens, get_note_codes(sample)) == (4, ["json_fields_skipped", "read_as_table"])


def test_small_list_in_one_record_is_not_taken_for_the_records(write_file):
    content = '{"body_of_letter": "%s", "authors": [{"content": "Ann"}]}' % ("a grey goat " * 20)
    assert get_readings(vc.read, write_file(content, "a.json"))[0] == {"text_column": "body_of_letter"}


def test_repeated_key_of_counts_is_not_lost(write_file):
    assert vc.read(write_file('{"the": 5, "cat": 1, "dog": 1, "the": 2}', "a.json")).n_tokens == 9
