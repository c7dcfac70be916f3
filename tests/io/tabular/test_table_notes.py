"""Records without text are reported, and asked about past a share of the whole input."""

import pytest
from support.errors import get_readings, raises_code
from support.record_files import FILE_NAMES, encode_records

import vocabcast as vc
from vocabcast.core.options import ReadOptions
from vocabcast.io.formats import json_lines
from vocabcast.io.sources import Source

TEXT, CONTENT, NULL = {"text": "grey goat"}, {"content": "blue bucket here"}, {"text": None}


@pytest.mark.parametrize("name", FILE_NAMES)
@pytest.mark.parametrize("step", [1, -1], ids=["first", "last"])
@pytest.mark.parametrize("other", [CONTENT, NULL], ids=["missing", "null"])
def test_small_share_without_text_is_reported_in_any_order(write_file, name, step, other):
    tally = vc.count(write_file(encode_records(([other] * 250 + [TEXT] * 2750)[::step], name), name))
    (note,) = tally.origin.note_records
    assert (tally.n_tokens, note.params["omitted_count"]) == (5500, 250)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.parquet"])
@pytest.mark.parametrize("step", [1, -1], ids=["first", "last"])
@pytest.mark.parametrize("function", [vc.read, vc.count])
def test_large_share_without_text_is_asked_about_in_any_order(write_file, name, step, function):
    path = write_file(encode_records(([CONTENT] * 300 + [TEXT] * 700)[::step], name), name)
    assert [function(path, **reading).n_tokens for reading in get_readings(function, path)] == [2300, 1400]


def test_share_is_judged_across_shards(write_file):
    paths = [
        write_file(encode_records(records, "a.jsonl"), f"{len(records)}.jsonl")
        for records in ([TEXT, NULL, NULL], [TEXT] * 20)
    ]
    assert vc.count(paths).n_tokens == 42
    with raises_code("records_without_text"):
        vc.count(paths[0])


def test_single_record_is_asked_about_only_if_it_has_other_text():
    assert vc.count([TEXT, {"deleted": 2}]).n_tokens == 2
    with raises_code("records_without_text"):
        vc.count([TEXT, CONTENT])


def test_named_field_may_be_absent_from_a_shard(write_file):
    paths = [
        write_file(encode_records([record], "a.jsonl"), f"{next(iter(record))}.jsonl") for record in (TEXT, CONTENT)
    ]
    assert vc.count(paths, text_column=["text", "content"]).n_tokens == 5


def test_text_field_after_the_sample_is_asked_about(write_file):
    path = write_file(encode_records([CONTENT] * 1001 + [CONTENT | TEXT] + [CONTENT] * 1000, "a.jsonl"), "a.jsonl")
    assert [vc.count(path, **reading).n_tokens for reading in get_readings(vc.count, path)] == [6008, 6006, 2]


def test_shards_with_other_metadata_share_one_note(write_file):
    paths = [write_file(encode_records([{name: 1} | TEXT], "a.jsonl"), f"{name}.jsonl") for name in ("id", "year")]
    (note,) = vc.count(paths).origin.note_records
    assert note.params["columns"] == (("metadata", "id"), ("text", "text"), ("metadata", "year"))


def test_columns_are_logged_before_the_stream_starts(write_file):
    notes, path = [], write_file(encode_records([TEXT | {"year": 1}], "a.jsonl"), "a.jsonl")
    json_lines.read_source(Source.from_path(path), ReadOptions(), notes.append)
    assert [note.params["columns"] for note in notes] == [(("text", "text"), ("metadata", "year"))]


@pytest.mark.parametrize("repeat_count", [1, 301])
def test_rows_with_blank_token_are_reported(write_file, repeat_count):
    path = write_file("site,bird\n" + "a,wren\na,owl\nb,\n" * repeat_count, "hits.csv")
    (note,) = [note for note in vc.read(path, type_column="bird").origin.note_records if note.code == "read_as_table"]
    assert f"{repeat_count} row" in str(note)
