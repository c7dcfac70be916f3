"""A text field that was inferred from a sample is verified on all the records."""

import pytest
from support.errors import get_readings
from support.record_files import encode_records

import vocabcast as vc

NAMES = ["a.jsonl", "a.json", "a.parquet", "a.feather"]
PROSE = "the grey heron left the island before the ferry came " * 100


def write_records(write_file, records, name):
    """Write `records` in the format that `name` implies, and return the path."""
    return write_file(encode_records(records, name), name)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("function", [vc.count, vc.read])
@pytest.mark.parametrize(("field", "text"), [("content", "one two three four"), ("text", "two words")])
def test_late_long_field_raises_question(write_file, name, function, field, text):
    records = [{field: text, "article": PROSE if 990 < index < 999 else None} for index in range(1000)]
    path = write_records(write_file, records, name)
    token_counts = {function(path, **reading).n_tokens for reading in get_readings(function, path)}
    assert {8000, 1000 * len(text.split())} <= token_counts


@pytest.mark.parametrize("name", NAMES)
def test_late_nested_field_raises_question(write_file, name):
    records = [{"content": "one two three four", "turns": [{"said": PROSE}] * (990 < i < 996)} for i in range(1000)]
    assert {"text_column": "turns.said"} in get_readings(vc.count, write_records(write_file, records, name))


@pytest.mark.parametrize("name", NAMES)
def test_late_short_field_raises_no_question(write_file, name):
    records = [{"content": "one two three four", "remark": PROSE if index == 997 else None} for index in range(1000)]
    assert vc.count(write_records(write_file, records, name)).n_tokens == 4000


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("other", "path"), [(PROSE, "extra"), ([{"body": PROSE}], "extra.body")], ids=["flat", "list"])
def test_larger_field_beside_text_raises_question(write_file, name, other, path):
    records = [{"text": f"{word} " * 20, "extra": other} for word in "abcde"]
    assert {"text_column": path} in get_readings(vc.count, write_records(write_file, records, name))


@pytest.mark.parametrize("name", NAMES)
def test_raw_html_beside_text_raises_no_question(write_file, name):
    records = [
        {"text": f"{word} " * 20, "raw": f"<p>{PROSE}</p>", "url": "https://island.example/"} for word in "abcde"
    ]
    assert vc.count(write_records(write_file, records, name)).n_tokens == 100


@pytest.mark.parametrize("name", NAMES)
def test_few_records_with_many_omitted_words_raise_question(write_file, name):
    records = [{"text": "heron " * 20}] * 99 + [{"content": PROSE}]
    assert {"text_column": ["text", "content"]} in get_readings(vc.count, write_records(write_file, records, name))


def test_prose_fields_are_offered_together():
    records = [{"instruction": f"{word} " * 10, "input": "", "output": f"{word} " * 30} for word in "abcde"]
    assert [vc.count(records, **reading).n_tokens for reading in get_readings(vc.count, records)] == [150, 50, 200]
