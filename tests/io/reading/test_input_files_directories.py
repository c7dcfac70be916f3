"""Selection of the corpus files in a directory."""

import pytest
from support.errors import raises_code
from support.file_builders import build_tar, build_zip
from support.format_examples import DOCUMENT_TOKEN_COUNT, DOCUMENTS_BY_EXTENSION

import vocabcast as vc


@pytest.fixture
def archive_directory(write_file):
    """A directory with a zip archive, and a text file that has the name of a member but different content."""
    write_file(build_zip({"a.txt": "one", "b.txt": "two"}), "in/texts.zip")
    return write_file("six", "in/a.txt").parent


@pytest.fixture
def export_directory(write_file):
    """A directory with one document as both a Word file and a PDF."""
    write_file(DOCUMENTS_BY_EXTENSION["docx"], "in/a.docx")
    return write_file(DOCUMENTS_BY_EXTENSION["pdf"], "in/a.pdf").parent


@pytest.fixture
def mixed_directory(write_file):
    """A directory with three JSON files and one text file."""
    for stem in "abc":
        write_file('{"text": "one two"}', f"{stem}.json")
    return write_file("my notes", "notes.txt").parent


def test_file_with_name_of_archive_member_is_counted(archive_directory):
    assert sorted(vc.read(archive_directory)) == ["one", "six", "two"]


def test_copies_of_archive_members_are_counted_once(archive_directory, write_file):
    write_file("one", "in/unpacked/a.txt")
    write_file(build_tar({"b.txt": "two"}), "in/again.tgz")
    assert sorted(vc.read(archive_directory)) == ["one", "six", "two"]


def test_count_raises_on_one_document_in_two_formats(export_directory):
    with raises_code("duplicate_export"):
        vc.count(export_directory)


def test_glob_selects_one_of_two_formats(export_directory):
    assert vc.count(export_directory / "**/*.pdf").n_tokens == DOCUMENT_TOKEN_COUNT


def test_read_raises_on_mostly_tables_with_one_text(mixed_directory):
    with raises_code("ambiguous_corpus_files"):
        vc.read(mixed_directory)


def test_glob_selects_tables_beside_text(mixed_directory):
    assert vc.read(mixed_directory / "**/*.json").n_tokens == 6


@pytest.mark.parametrize(("extension", "content"), [("json", '{"text": "one two"}'), ("csv", "id,text\n1,one two\n")])
def test_readme_and_licence_are_skipped(write_file, tmp_path, extension, content):
    for stem in "ab":
        write_file(content, f"{stem}.{extension}")
    write_file("About these files", "README.md")
    write_file("Some terms", "LICENSE")
    assert list(vc.read(tmp_path)) == ["one", "two"] * 2


def test_note_lists_skipped_table(write_file, tmp_path):
    for name in ("ch10.txt", "ch2.txt", "part/ch1.txt", ".hidden", "index.csv"):
        write_file(name if name == "index.csv" else "some words " * 9 + name, name)
    (note,) = vc.read(tmp_path).origin.note_records
    assert (note.code, note.params["names"]) == ("files_skipped", "index.csv, .hidden")


def test_stop_list_in_directory_is_skipped(write_file, tmp_path):
    write_file("one two", "a.txt")
    stop_list_path = write_file("# my list\ntwo\nthree | a comment\n", "stop.txt")
    assert list(vc.read(tmp_path, stopwords=stop_list_path)) == ["one"]


@pytest.mark.slow
def test_previous_outputs_are_skipped_and_can_be_overwritten(cli, book):
    directory = book.parent
    for _ in range(2):
        cli("count", directory, "--frequencies", directory / "list.csv", "--save", directory / "corpus.npz")
        cli("report", directory, "--model", "heaps", "--output", directory / "report.html")
        for extension in ("png", "svg", "pdf"):
            cli("forecast", directory, "--plot", directory / f"plot.{extension}")
    tally = vc.count(directory)
    assert tally.n_tokens == 30_000
    assert tally.origin.note_records[0].params["omitted_count"] == 6
