"""Notes as data, and how they are rendered."""

import json
import pickle
import shlex
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vocabcast.notes import (
    MAX_GROUP_COUNT,
    Citation,
    Note,
    Option,
    OptionStyle,
    group_similar_notes,
    migrate_note_text,
    use_option_style,
)


def render_with_flags(value):
    """Return the text of a note or an option, as the command line prints it."""
    with use_option_style(OptionStyle.FLAG):
        return str(value)


@pytest.fixture
def note():
    """A note with a string, a number and a nested option."""
    source, row_count = SimpleNamespace(name="data/a.csv"), np.int64(1200)
    remedy = t"Add {Option('header', False)}."
    return Note("rows_skipped", t"{source.name} has {row_count:,} rows. {remedy}")


@pytest.mark.parametrize(
    ("option", "keyword", "flag"),
    [
        (Option("count_column"), "`count_column=`", "--count-column"),
        (Option("format", "text"), "`format='text'`", "--format text"),
        (Option("complete", True), "`complete=True`", "--complete"),
        (Option("header", False), "`header=False`", "--no-header"),
        (Option("lowercase", False), "`lowercase=False`", "--keep-case"),
        (Option("rng", 0), "`rng=0`", "--seed 0"),
        (Option("ngram", 1), "`ngram=1`", "--ngram 1"),
        (Option("fixed", {"alpha": 1}), "`fixed={'alpha': 1}`", "--fix alpha=1"),
        (Option("by", ["a", "b"]), "`by=['a', 'b']`", "--by a --by b"),
    ],
)
def test_option_is_spelt_for_each_front_end(option, keyword, flag):
    assert (str(option), render_with_flags(option)) == (keyword, flag)


@given(st.text())
def test_flag_value_survives_shell_parsing(value):
    assert shlex.split(Option("match", value).format_flag()) == ["--match", value]


def test_params_are_named_after_interpolated_expressions(note):
    assert (note.params["source_name"], note.params["row_count"]) == ("data/a.csv", 1200)


def test_one_note_renders_in_either_style(note):
    assert str(note) == "data/a.csv has 1,200 rows. Add `header=False`."
    assert render_with_flags(note) == "data/a.csv has 1,200 rows. Add --no-header."


@given(st.sampled_from(["`format='text'`", "{0}", "`rng=`"]) | st.text())
def test_user_text_is_never_respelt(name):
    assert render_with_flags(Note("group_empty", t"{name}")) == name


def test_keyword_param_does_not_replace_interpolation_of_same_name():
    size = 2
    note = Note("size_too_small", t"{size}", size=3)
    assert (str(note), note.params["size"]) == ("2", 3)


def test_note_with_unpicklable_value_can_be_pickled():
    lock = threading.Lock()
    note = Note("lock_held", t"{lock}")
    assert pickle.loads(pickle.dumps(note)) == note


def test_json_round_trip_keeps_code_and_options(note):
    restored = Note.from_json(json.loads(json.dumps(note.to_json())))
    assert (restored.code, str(restored)) == (note.code, str(note))
    assert render_with_flags(restored) == render_with_flags(note)


def test_json_round_trip_keeps_methods_sentence():
    note = Note("documents_left_out", t"Left out.", methods_sentence="Two documents were left out.")
    assert Note.from_json(note.to_json()).params["methods_sentence"] == "Two documents were left out."


def test_replace_strings_reaches_nested_notes_and_keeps_original(note):
    outer = Note("text_skipped", t"Skipped: {note}")
    assert "data/" not in str(outer.replace_strings(lambda text: text.removeprefix("data/")))
    assert "data/" in str(outer)


def test_find_params_reaches_nested_citations():
    citation = Citation("Good", 1953)
    source = t"after {citation}"
    assert list(Note("method", t"Coverage is {source}.").find_params(Citation)) == [citation]


@pytest.mark.parametrize(("format_spec", "expected"), [("", "Good (1953)"), ("bare", "Good 1953"), ("year", "1953")])
def test_citation_formats(format_spec, expected):
    assert format(Citation("Good", 1953), format_spec) == expected


def test_notes_with_equal_codes_form_one_group():
    codes = {"a": "too_short", "b": "empty", "c": "too_short"}
    groups = group_similar_notes((name, Note(code, t"{name}")) for name, code in codes.items())
    assert [(group.code, group.params.get("names")) for group in groups] == [("too_short", "c"), ("empty", None)]


def test_notes_that_differ_only_in_name_and_number_form_one_group():
    paths = {"a.txt": "texts/a.txt", "b.txt": "texts/b.txt"}
    notes = [(name, Note("too_short", t"{path} has {ord(name[0])} tokens")) for name, path in paths.items()]
    assert len(group_similar_notes(notes)) == 1


@pytest.mark.parametrize(
    "details", [("pdf", "spreadsheets"), (Option("sheet"), Option("tier")), (t"is empty", t"is truncated")]
)
def test_notes_with_equal_codes_and_different_details_are_not_grouped(details):
    notes = [(name, Note("unreadable", t"{name}: {detail}")) for name, detail in zip("ab", details, strict=True)]
    assert len(group_similar_notes(notes)) == 2


def test_groups_past_limit_are_counted():
    groups = group_similar_notes((str(index), Note(f"code_{index}", t"")) for index in range(MAX_GROUP_COUNT + 3))
    assert (len(groups), groups[-1].params["other_count"]) == (MAX_GROUP_COUNT + 1, 3)


def test_migrated_text_keeps_wording_and_options():
    text = "Add `keep_gutenberg=True`, `format='text'` or `tier=`; a=b stays."
    note = migrate_note_text(text)
    assert str(note) == text
    assert render_with_flags(note) == "Add --keep-gutenberg, --format text or --tier; a=b stays."
