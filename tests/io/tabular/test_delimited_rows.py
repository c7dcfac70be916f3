"""Quoting in delimited files."""

import pytest
from support.errors import get_readings, raises_code

import vocabcast as vc


def test_lone_quotation_mark_in_tsv_is_type(write_file):
    assert vc.read(write_file('"\t9\nthe\t5\na\t3\n"\t1\n', "a.tsv")).to_mapping() == {'"': 10, "the": 5, "a": 3}


def test_read_raises_on_unclosed_quotation_mark(write_file):
    with raises_code("invalid_quoting") as error_info:
        vc.read(write_file('id,text\n1,"never closed\n2,more\n', "table.csv"))
    assert error_info.value.params["location"].endswith("line 2")


def test_quotation_mark_after_first_rows_is_type(write_file):
    content = "".join(f"w{index}\t1\n" for index in range(400)) + '"\t1\nlast\t1\n'
    assert vc.read(write_file(content, "a.tsv")).to_mapping()['"'] == 1


def test_quoted_cell_that_holds_rows_raises(write_file):
    path = write_file('id\ttext\n1\t"a"\n' + "2\tb\n" * 400 + '3\t"c\n4\td\n5\te"\n', "a.tsv")
    assert [vc.read(path, **reading).n_documents for reading in get_readings(vc.read, path)] == [402, 404]


@pytest.mark.parametrize("content", ["a;9;0,5\nb;4;0,25\n", "a; b,9\nc; d,4\n", "a|DT,9\nb|NN,4\n"])
def test_punctuation_is_not_delimiter(write_file, content):
    assert vc.read(write_file(content, "a.csv")).n_tokens == 13


def test_delimiter_option_overrides_detection(write_file):
    assert vc.read(write_file("a,b,c 9\nd,e,f 4\n", "a.csv"), delimiter="space").to_mapping() == {
        "a,b,c": 9,
        "d,e,f": 4,
    }


def test_skip_invalid_does_not_skip_rows_after_unclosed_quotation_mark(write_file):
    with raises_code("invalid_quoting"):
        vc.read(write_file('id,text\n1,"never closed\n2,more\n3,more\n', "a.csv"), skip_invalid=True)
