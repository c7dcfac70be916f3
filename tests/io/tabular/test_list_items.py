"""Text in the items of a list: conditions select items, and the items that are not read are reported."""

import pytest
from support.errors import get_readings, raises_code
from support.record_files import encode_records

import vocabcast as vc

TURNS = [{"role": "user", "content": "who rows"}, {"role": "bot", "content": "the grey heron"}]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.parquet"])
@pytest.mark.parametrize(("where", "expected"), [("role=user", 6), ("role!=user", 9), ("role:first=user", 15)])
def test_condition_on_text_list_selects_items(write_file, name, where, expected):
    path = write_file(encode_records([{"messages": TURNS}] * 3, name), name)
    assert vc.count(path, text_column="messages.content", where=f"messages.{where}").n_tokens == expected


def test_text_outside_filtered_list_is_rejected():
    with raises_code("list_items_not_separable"):
        vc.count([{"title": "a", "turns": TURNS}], text_column=["title", "turns.content"], where="turns.role=user")


def test_items_without_path_are_reported():
    tally = vc.count([{"turns": [*TURNS, {"text": "blue bucket"}]}] * 3, text_column="turns.content")
    (note,) = tally.origin.note_records
    assert note.params["omitted_count"] == 3
    assert "turns.text" in str(note)


def test_late_nested_path_is_offered():
    records = [{"turns": TURNS}] * 300 + [{"turns": [{"text": "blue bucket"}]}] * 20
    assert {"text_column": ["turns.content", "turns.text"]} in get_readings(vc.count, records)


def test_identifier_keys_are_offered_as_wildcard():
    records = [{"mapping": {f"id{index}": {"parts": ["grey heron"]}}} for index in range(30)]
    assert [vc.count(records, **reading).n_tokens for reading in get_readings(vc.count, records)] == [60]


def test_error_for_object_in_text_names_inner_path():
    with raises_code("field_not_text") as caught:
        vc.count([{"text": "grey heron"}, {"text": ["the", {"type": "bold", "text": "ferry"}]}])
    assert "text.text" in str(caught.value)
