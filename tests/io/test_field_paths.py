"""Nested text fields and several text columns, in every container of records."""

import copy
import json

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support.errors import get_readings, raises_code
from support.record_files import FILE_NAMES, encode_records

import vocabcast as vc

CHATS = [
    {
        "id": "a",
        "title": "One ferry",
        "messages": [{"role": "user", "content": "Who rows"}, {"role": "bot", "content": "Nobody rows"}],
    },
    {
        "id": "b",
        "title": "Two geese",
        "messages": [{"role": "user", "content": "Geese walk"}, {"role": "bot", "content": None}],
    },
]
CHAT_TOKENS = ["who", "rows", "nobody", "rows", "geese", "walk"]
FRAME_BUILDERS = {
    "list": copy.deepcopy,
    "pandas": lambda records: pa.Table.from_pylist(records).to_pandas(),
    "polars": pl.DataFrame,
    "pyarrow": pa.Table.from_pylist,
}


@pytest.fixture(params=[*FILE_NAMES, *FRAME_BUILDERS])
def chats(request, write_file):
    """`CHATS` in each file format and each kind of data frame."""
    if request.param in FRAME_BUILDERS:
        return FRAME_BUILDERS[request.param](CHATS)
    return write_file(encode_records(CHATS, request.param), request.param)


def test_path_through_a_list_gives_one_document_for_each_record(chats):
    sample = vc.read(chats, text_column="messages.content")
    assert (list(sample), sample.boundaries.tolist()) == (CHAT_TOKENS, [0, 4, 6])


def test_other_nested_fields_remain_metadata(chats):
    assert vc.read(chats, text_column="messages.content").metadata[0]["messages"] == [{"role": "user"}, {"role": "bot"}]


def test_several_columns_are_joined_in_the_given_order(chats):
    columns = ["title", "messages.content"]
    sample = vc.read(chats, text_column=columns)
    assert list(sample) == ["one", "ferry", *CHAT_TOKENS[:4], "two", "geese", *CHAT_TOKENS[4:]]
    assert vc.count(chats, text_column=columns).spectrum == sample.spectrum


def test_each_offered_path_can_be_read(chats):
    assert sorted(vc.count(chats, **reading).n_tokens for reading in get_readings(vc.count, chats)) == [4, 6, 10]


@pytest.mark.parametrize("text_column", ["messages.contents", ["title", "summary"]])
def test_path_that_no_record_has_is_rejected(chats, text_column):
    with raises_code("invalid_choice"):
        vc.count(chats, text_column=text_column)


def test_records_in_memory_are_not_modified():
    records = copy.deepcopy(CHATS)
    vc.read(records, text_column=["title", "messages.content"])
    assert records == CHATS


def test_key_with_a_dot_takes_precedence():
    assert list(vc.read([{"a.b": "flat", "a": {"b": "nested"}}], text_column="a.b")) == ["flat"]


def test_content_that_is_a_string_or_a_list_of_parts_is_offered_as_one_reading():
    parts = [{"type": "text", "text": "second turn"}, {"type": "image", "url": "a.png"}]
    records = [{"messages": [{"content": "first turn"}, {"content": parts}, {"content": "third turn"}]}]
    (reading,) = get_readings(vc.read, records)
    assert list(vc.read(records, **reading))[::2] == ["first", "second", "third"]


def test_field_named_text_needs_no_option_beside_nested_prose():
    assert vc.read([{"text": "a cat", "meta": {"title": "The title of it"}}]).n_tokens == 2


def test_counts_beside_nested_prose_are_offered_as_a_reading():
    records = [{"word": word, "count": 3, "entry": {"gloss": "some animal"}} for word in ("cat", "dog")]
    assert [vc.read(records, **reading).n_tokens for reading in get_readings(vc.read, records)] == [4, 6]


def test_path_reaches_token_ids():
    assert list(vc.read([{"encoded": {"ids": [5, 7, 5]}}], text_column="encoded.ids")) == ["5", "7", "5"]


def test_several_columns_of_a_csv_file_by_name_or_number(write_file):
    path = write_file("id,question,answer\n1,who rows,nobody does\n", "a.csv")
    assert list(vc.read(path, text_column=["answer", 2])) == ["nobody", "does", "who", "rows"]


def test_duplicate_columns_of_a_frame_are_rejected():
    with raises_code("duplicate_column"):
        vc.read(pd.DataFrame([["a cat", "a dog"]], columns=["text", "text"]))


def test_path_through_a_list_in_the_root_object(write_file):
    path = write_file(json.dumps({"version": "1", "data": CHATS}), "a.json")
    assert list(vc.read(path, text_column="data.messages.content")) == CHAT_TOKENS
    assert list(vc.read(path, text_column="messages.content")) == CHAT_TOKENS
