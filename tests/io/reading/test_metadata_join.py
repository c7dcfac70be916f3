"""Matching of documents to the rows of a metadata table."""

import pandas as pd
import pytest
from support.errors import get_error_code

import vocabcast as vc


@pytest.fixture
def essay_directory(write_file, tmp_path):
    """A directory of three text files."""
    for name, text in {"x/01.txt": "one two two", "x/é2.txt": "one", "x/3.txt": "three four"}.items():
        write_file(text, name)
    return tmp_path / "x"


@pytest.fixture(
    params=[("01.txt", "e\u03012.txt", "9.txt"), ("01", "é2", "9"), ("x\\01.txt", "x\\é2.txt", "x\\9.txt")],
    ids=["decomposed-file-names", "stems", "windows-paths"],
)
def joined_description(request, cli_json, essay_directory, write_file):
    """The JSON output of `describe` with a metadata table that lacks one file and has one unmatched row."""
    table_path = write_file("level,essay\nB1,{}\nB2,{}\nC1,{}\n".format(*request.param), "x/learners.csv")
    return cli_json("describe", essay_directory, "--metadata", table_path, "--measures", "V")


def test_files_are_joined_by_name(joined_description):
    levels = {row["text"]: row["level"] for row in joined_description["texts"]}
    assert levels == {"01.txt": "B1", "3.txt": None, "é2.txt": "B2"}


def test_note_reports_unmatched_documents_and_rows(essay_directory):
    note = vc.read(essay_directory, metadata=[{"essay": name} for name in ("01", "é2", "8", "9")]).origin.log[-1]
    assert (note.params["unmatched_document_count"], note.params["spare_row_count"]) == (1, 2)


def test_records_are_joined_to_data_frame_by_id():
    corpus = pd.DataFrame({"id": [7, 8], "text": ["one two", "three"]})
    sample = vc.read(corpus, metadata=pd.DataFrame({"id": [8.0, 7.0], "age": [30, 41]}), where="age>40")
    assert list(sample) == ["one", "two"]


@pytest.mark.parametrize(
    ("table", "code"),
    [
        pytest.param("file,level\nzz,B1\n", "metadata_not_matched", id="no-matching-row"),
        pytest.param("file,level\n01,B1\n01,B2\n", "conflicting_metadata_rows", id="conflicting-rows"),
    ],
)
def test_count_fails_on_unusable_metadata_table(cli, essay_directory, write_file, table, code):
    assert get_error_code(cli("count", essay_directory, "--metadata", write_file(table, "bad.csv"), status=2)) == code
