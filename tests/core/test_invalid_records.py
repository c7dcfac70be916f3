"""The collector of malformed records, and its merged note."""

from dataclasses import replace
from pathlib import Path

from support.errors import raises_code

from vocabcast.core.invalid_records import InvalidRecordCollector, SkipNote
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import merge_read_notes
from vocabcast.io.sources import Source

SOURCE = Source.from_path(Path("a.jsonl"))


def collect_notes(source, lines, line_count=0):
    """Return the notes of a collector that skips the records at `lines` of `source`."""
    notes = []
    collector = InvalidRecordCollector(source, ReadOptions(skip_invalid=True), notes.append)
    for line in lines:
        collector.add("invalid_record", line, "expected a record")
    collector.log_note(line_count)
    return notes


def test_error_names_the_line_and_the_option():
    with raises_code("invalid_record") as caught:
        InvalidRecordCollector(SOURCE, ReadOptions(), print).add("invalid_record", 7, "expected a record")
    assert (caught.value.params["location"], caught.value.options) == ("a.jsonl, line 7", ("skip_invalid",))


def test_notes_of_several_files_and_units_merge_into_one():
    notes = [SkipNote("b.txt", 2, [1, 9], "over-long token"), *collect_notes(SOURCE, [2, 3, 4, 5])]
    (note,) = merge_read_notes(notes)
    assert (note.params["omitted_count"], note.params["lines"]) == (6, (2, 3, 4, 5, 1))
    assert note.params["methods_sentence"]


def test_lines_of_byte_ranges_are_numbered_from_the_start_of_the_file():
    notes = collect_notes(replace(SOURCE, start=900), [2]) + collect_notes(replace(SOURCE, stop=900), [], 30)
    assert merge_read_notes(notes)[0].params["lines"] == (32,)


def test_byte_range_without_invalid_records_gives_no_note():
    assert merge_read_notes(collect_notes(SOURCE, [], 30)) == ()
