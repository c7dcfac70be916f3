"""JSON Lines: malformed records, long integers, byte ranges and the suffix .json."""

import gzip
from dataclasses import replace

import pytest
from support.errors import raises_code

import vocabcast as vc
from vocabcast.core.options import ReadOptions
from vocabcast.io.formats import json_records
from vocabcast.io.reading.counted_data import merge_tallies
from vocabcast.io.reading.pipeline import count_sources
from vocabcast.io.sources import Source, limits

LINE = b'{"text": "grey goat"}\n'
MALFORMED_LINES = {
    "invalid_json": b'{"text": "cut\n',
    "invalid_record": b"[1, 2]\n",
    "invalid_encoding": b'{"text": "caf\xe9"}\n',
    "field_not_text": b'{"text": {"a": 1}}\n',
}


def get_skip_note(data):
    """Return the note on the records of `data` that were skipped."""
    (note,) = (note for note in data.origin.note_records if note.code == "invalid_records_skipped")
    return note


@pytest.mark.parametrize("code", MALFORMED_LINES)
@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_malformed_record_names_its_line_and_the_option(write_file, code, name):
    path = write_file(LINE * 2 + MALFORMED_LINES[code] + LINE, name)
    with raises_code(code) as caught:
        vc.count(path)
    assert (caught.value.params["location"], caught.value.options[-1]) == (f"{path}, line 3", "skip_invalid")


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_malformed_records_are_skipped_and_reported(write_file, name):
    tally = vc.count(write_file(b"".join(MALFORMED_LINES.values()) + LINE * 3, name), skip_invalid=True)
    assert (tally.n_tokens, get_skip_note(tally).params["lines"]) == (6, (1, 2, 3, 4))


def test_shard_of_only_malformed_records_is_skipped(write_file):
    paths = [write_file(b"{\n", "a.jsonl"), write_file(LINE, "b.jsonl")]
    assert get_skip_note(vc.count(paths, skip_invalid=True)).params["omitted_count"] == 1


def test_byte_ranges_have_the_layout_and_the_line_numbers_of_the_file(write_file):
    tail = b'{"content": "blue bucket"}\n' + MALFORMED_LINES["invalid_json"] + MALFORMED_LINES["field_not_text"]
    source, offset = Source.from_path(write_file(LINE * 30 + tail, "a.jsonl")), len(LINE) * 30
    options = ReadOptions(skip_invalid=True, keep_tokens=False)
    parts = [count_sources([part], options) for part in (replace(source, stop=offset), replace(source, start=offset))]
    tally = merge_tallies(*parts)
    assert (tally.n_tokens, get_skip_note(tally).params["lines"]) == (60, (32, 33))


@pytest.mark.parametrize("template", ["%s\n%s\n", "[%s,%s]"], ids=["lines", "array"])
def test_long_integers_keep_their_digits(write_file, template):
    ids = [10**20 + 1, -(2**63) - 1]
    path = write_file(template % tuple(f'{{"id": {number}, "text": "a"}}' for number in ids), "a.json")
    assert [record["id"] for record in vc.read(path).metadata] == list(map(str, ids))


def test_lines_named_json_are_not_read_whole(write_file, monkeypatch):
    monkeypatch.setattr(json_records, "parse_json", None)
    assert vc.count(write_file(LINE * 100, "a.json")).n_tokens == 200


def test_array_with_one_record_on_each_line_is_one_value(write_file):
    assert vc.count(write_file(b"[\n" + b",\n".join([LINE.strip()] * 3) + b"\n]\n", "a.json")).n_tokens == 6


def test_value_past_the_limit_is_refused(write_file, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LIMIT_BYTES", 1000)
    with raises_code("file_too_large"):
        vc.count(write_file(gzip.compress(b'["%s"]' % (b"a " * 10_000)), "a.json.gz"))


def test_concatenated_indented_records_are_read(write_file):
    assert vc.count(write_file(b'{\n  "text": "grey heron"\n}\n' * 3, "a.json")).n_tokens == 6
