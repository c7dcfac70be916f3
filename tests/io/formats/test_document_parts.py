"""The question that is raised when a default would omit a substantial share of a document."""

import pytest
from support.errors import get_readings, raises_code
from support.file_builders import build_tei

import vocabcast as vc


def build_work(body_count, note_count=0, front_count=0, note_attributes=""):
    """Return a TEI document with the given numbers of words in its body, a note and its front matter."""
    body = f"<p>{'body ' * body_count}<note {note_attributes}>{'note ' * note_count}</note></p>"
    return build_tei(body, f"<front>{'front ' * front_count}</front>")


@pytest.mark.parametrize(
    ("body_count", "note_count", "note_attributes"),
    [(900, 100, ""), (10, 49, ""), (10, 100, "resp='#editor'")],
    ids=["at-share", "below-minimum", "editorial"],
)
def test_omission_is_only_reported(write_file, body_count, note_count, note_attributes):
    sample = vc.read(write_file(build_work(body_count, note_count, 0, note_attributes), "a.xml"))
    assert (sample.n_tokens, sample.origin.note_records[0].params["omitted_count"]) == (body_count, note_count)


@pytest.mark.parametrize("function", [vc.read, vc.count])
def test_each_reading_gives_its_count(write_file, function):
    path = write_file(build_work(899, 70, 31), "a.xml")
    counts = [function(path, **reading).n_tokens for reading in get_readings(function, path)]
    assert counts == [899, 930, 969, 1000]


def test_reading_settles_other_files_and_retains_given_options(write_file, tmp_path):
    write_file(build_work(10, note_count=60), "a.xml")
    write_file(build_work(10, front_count=70).replace("<p>", "<stage>exit</stage><p>"), "b.xml")
    readings = get_readings(vc.read, tmp_path, drop_elements="stage")
    assert [vc.read(tmp_path, **reading).n_tokens for reading in readings] == [20, 80]


def test_hidden_text_raises_question_only_in_page_with_script(write_file):
    page = f"<p>one<p hidden>{'two ' * 60}"
    assert vc.read(write_file(page, "a.html")).n_tokens == 1
    path = write_file(f"<script></script>{page}", "b.html")
    assert [vc.read(path, **reading).n_tokens for reading in get_readings(vc.read, path)] == [1, 61]


def test_read_raises_on_part_both_kept_and_dropped(read_words):
    with raises_code("element_kept_and_dropped"):
        read_words(build_work(1), "a.xml", keep_elements="note", drop_elements="note")
