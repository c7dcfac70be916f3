"""Conversion of table rows to documents, hits or counts, in every tabular format."""

import json

import pytest
from support.file_builders import build_parquet, build_xlsx
from support.format_examples import RECORD_FILES

import vocabcast as vc

BODY = "the,50\nof,30\ncat,2\ndog,1\n"
COUNTS = {"the": 50, "of": 30, "cat": 2, "dog": 1}
RECORDS = [{"word": word, "count": count} for word, count in COUNTS.items()]
# File name to content. Every file contains `COUNTS`, most with titles, totals or row labels.
FREQUENCY_TABLES = {
    "unlabelled-total.csv": "word,count\n" + BODY + ",83\n",
    "russian-total.csv": "word,count\n" + BODY + "Итого:,83\n",
    "subtotals.csv": "word,count\nthe,50\nof,30\nSubtotal,80\ncat,2\ndog,1\nSubtotal,3\nGrand total,83\n",
    "total-in-rank-column.csv": "rank,word,count\n1,the,50\n2,of,30\n3,cat,2\n4,dog,1\nTotal,,83\n",
    "title-rows.csv": "Report,2024\nTokens,83\n\nword,count\n" + BODY,
    "repeated-header.csv": "word,count\nthe,50\nof,30\n\ufeffword,count\ncat,2\ndog,1\n",
    "year-in-header.csv": "Term,2021\n" + BODY,
    "aligned-columns.txt": "the   50\nof    30\ncat    2\ndog    1\n",
    "space-separated.txt": "rank word freq\n1 the 50\n2 of 30\n3 cat 2\n4 dog 1\n",
    "count-first.dat": "50;the\n30;of\n2;cat\n1;dog\n",
    "object-of-counts.json": json.dumps(COUNTS),
    "summary-below.csv": "word,count\n" + BODY + "Total individuals,83\nSpecies richness,4\n",
    "summary-above.csv": "Tokens,83\nTypes,4\n\n" + BODY,
    "pivot-table.csv": (
        "word,count\nthe,50\nof,30\nA Total,80\ncat,2\ndog,1\nB Total,3\n(blank),\nGrand Total,83\nSource: me,"
    ),
    "r-write-table.txt": '"Var1" "Freq"\n"1" "the" 50\n"2" "of" 30\n"3" "cat" 2\n"4" "dog" 1\n',
    "r-row-names.tsv": "word\tn\n1\tthe\t50\n2\tof\t30\n3\tcat\t2\n4\tdog\t1\n",
    "markdown.md": "| word | count |\n|---|--:|\n| the | 50 |\n| of | 30 |\n| cat | 2 |\n| dog | 1 |\n",
    "pandas-columns.json": json.dumps({"word": dict(enumerate(COUNTS)), "n": dict(enumerate(COUNTS.values()))}),
    "records.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "records.parquet": build_parquet(RECORDS),
    "year-and-total.xlsx": build_xlsx([["species", 2019], *COUNTS.items(), ["Total", 83]]),
}


@pytest.fixture
def hit_sample(write_file):
    """A sample read from a table with one observation per row."""
    path = write_file("site,species,height\nA,Parus major,12\nA,Pica pica,30\nB,Parus major,7\n", "a.csv")
    return vc.read(path, type_column="species", count_column="none")


@pytest.mark.parametrize("name", RECORD_FILES)
def test_each_record_is_one_document(write_file, name):
    sample = vc.read(write_file(RECORD_FILES[name], name))
    assert list(sample) == ["quoted", "words", "and", "a", "line", "more", "words"]
    assert sample.boundaries.tolist() == [0, 5, 7]


@pytest.mark.parametrize("name", RECORD_FILES)
def test_other_fields_become_metadata(write_file, name):
    sample = vc.read(write_file(RECORD_FILES[name], name))
    assert [(record["id"], record["genre"]) for record in sample.metadata] == [("1", "NA"), ("2", "b")]


@pytest.mark.parametrize("name", FREQUENCY_TABLES)
def test_titles_and_totals_are_not_counted(write_file, name):
    assert vc.read(write_file(FREQUENCY_TABLES[name], name)).to_mapping() == COUNTS


@pytest.mark.parametrize("name", FREQUENCY_TABLES)
def test_note_names_count_and_type_columns(write_file, name):
    (note,) = vc.read(write_file(FREQUENCY_TABLES[name], name)).origin.note_records
    assert sorted(role for role, _ in note.params["columns"] if role != "metadata") == ["f", "type"]


def test_note_renders_columns_and_skipped_rows(write_file):
    (note,) = vc.read(write_file("My list\nword,count\n" + BODY + "Total,83\n", "a.csv")).origin.notes
    assert note.endswith("counts from 'count' and types from 'word'. Left out: 1 row above the table, 1 row of totals.")


def test_hit_rows_keep_spelling_and_order(hit_sample):
    assert list(hit_sample) == ["Parus major", "Pica pica", "Parus major"]


def test_hit_rows_keep_metadata(hit_sample):
    assert list(vc.group_documents(hit_sample, "site")) == ["A", "B"]
