"""Reading of mothur's shared and count_table files."""

import pytest
from support.errors import get_readings, raises_code

import vocabcast as vc

SHARED = "label Group numOtus Otu1 Otu2 Otu3\nunique A 3 3 0 1\nunique B 3 1 2 0\n"
COUNT_TABLE_HEADER = "Representative_Sequence total A B\n"
COMPRESSED = (
    f"#Compressed_Format:_groupIndex,abundance.\n#1,A 2,B\n{COUNT_TABLE_HEADER}q1 4 1,3 2,1\nq2 2 2,2\nq3 1 1,1\n"
)


@pytest.fixture
def read_table(write_file):
    """A function that reads a text, with its spaces as tabs, as a matrix."""

    def read_text(text, **options):
        """Return the sample in `text`."""
        path = write_file(text.replace(" ", "\t").replace("d_Format", "d Format"), "a.tsv")
        return vc.read(path, format="matrix", **options)

    return read_text


@pytest.mark.parametrize(
    "text",
    [SHARED, SHARED.replace("\n", " \n"), f"{COUNT_TABLE_HEADER}q1 4 3 1\nq2 2 0 2\nq3 1 1 0\n", COMPRESSED],
    ids=["shared", "trailing-tabs", "count-table", "compressed"],
)
def test_file_needs_no_option(read_table, text):
    sample = read_table(text)
    assert sample.tally.counts.tolist() == [4, 2, 1]
    assert [record["id"] for record in sample.metadata] == ["A", "B"]


def test_count_table_without_groups_is_one_document(read_table):
    sample = read_table("Representative_Sequence total\nq1 4\nq2 2\n")
    assert (sample.n_tokens, sample.n_documents) == (6, 1)


def test_several_labels_are_asked_about(read_table):
    text = f"{SHARED}0.03 A 2 3 1\n0.03 B 2 3 0\n0.05 A 1 4\n0.05 B 1 3\n"
    samples = [read_table(text, **reading) for reading in get_readings(read_table, text)]
    assert [(sample.n_tokens, sample.n_types) for sample in samples] == [(7, 2), (7, 3), (7, 1)]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        pytest.param(f"{SHARED}unique C 3 1 2\n", "ragged_row", id="truncated-shared"),
        pytest.param(f"{COMPRESSED}q4 5 1,2\n", "inconsistent_total", id="truncated-compressed"),
        pytest.param(f"{COMPRESSED}q4 5 3,5\n", "invalid_matrix_cell", id="unknown-group"),
    ],
)
def test_read_raises_on_damaged_row(read_table, text, code):
    with raises_code(code):
        read_table(text)
