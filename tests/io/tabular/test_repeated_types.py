"""Tables whose rows repeat a type."""

import pytest
from support.errors import get_readings

import vocabcast as vc

LEMMAS = ["go", "be", "go", "see", "be", "go", "go", "be", "run"]
TREES = [("Salix", "alba", 12), ("Populus", "alba", 5), ("Populus", "nigra", 3)]


@pytest.mark.parametrize("factor", [1, 7])
@pytest.mark.parametrize("options", [{}, {"type_column": "lemma"}, {"document_column": "id"}])
def test_frequency_on_each_hit_raises_question(write_file, factor, options):
    rows = [f"t{index % 2},{lemma},{factor * LEMMAS.count(lemma)}\n" for index, lemma in enumerate(LEMMAS)]
    path = write_file("id,lemma,frequency\n" + "".join(rows), "hits.csv")
    token_counts = [vc.read(path, **options | reading).n_tokens for reading in get_readings(vc.read, path, **options)]
    assert token_counts == [9, 27 * factor]


@pytest.mark.parametrize("options", [{}, {"document_column": "site"}])
def test_type_in_two_columns_raises_question(write_file, options):
    rows = [f"s{index},{genus},{epithet},{count}\n" for index, (genus, epithet, count) in enumerate(TREES)]
    path = write_file("site,genus,species,count\n" + "".join(rows), "trees.csv")
    assert [vc.read(path, **options | reading).n_types for reading in get_readings(vc.read, path, **options)] == [3, 2]


def test_records_with_type_in_two_columns_raise_question(write_file):
    lines = [f'{{"word": "{first}", "next": "{second}", "count": {count}}}\n' for first, second, count in TREES]
    path = write_file("".join(lines), "bigrams.jsonl")
    assert get_readings(vc.read, path) == ({"type_column": "word,next"}, {"type_column": "word"})


def test_rows_that_differ_in_part_of_speech_are_added(write_file):
    data = vc.read(write_file("word,pos,freq\nrun,verb,9\nrun,noun,4\nsea,noun,1\n", "list.csv"))
    assert (data.n_tokens, data.n_types) == (14, 2)
