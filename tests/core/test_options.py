"""The declaration and validation of options."""

import inspect

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support.errors import get_error_code, raises_code

import vocabcast as vc
from vocabcast.core.options import MEASURE_OPTION_SPECS, READ_OPTION_SPECS, ReadOptions, parse_read_options
from vocabcast.stats.measure_registry import MEASURES
from vocabcast.stats.scorers import MeasureKeywords


def test_unknown_encoding_is_rejected(cli, book):
    result = cli("forecast", book, "--encoding", "nonsense", status=2)
    assert get_error_code(result) == "unknown_encoding"
    assert not result.stdout


@pytest.mark.parametrize("frame_type", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_encoding_is_rejected_for_data_frame(frame_type):
    frame = frame_type({"body": ["One two.", None, "Two!"], "year": [1900, 1901, 1902], "title": ["a", "b", "c"]})
    with raises_code("option_not_applicable") as raised:
        vc.read(frame, encoding="cp1252")
    assert raised.value.options == ("encoding",)


def test_tokenizer_is_rejected_for_saved_tally(book, write_file, tmp_path):
    vc.write(vc.count(book), tmp_path / "a.npz")
    with pytest.raises(vc.InputError, check=lambda error: "tokenizer" in error.options):
        vc.count([tmp_path / "a.npz", write_file("some more words")], tokenizer="whitespace")


def test_unknown_option_error_suggests_closest_name(book):
    with raises_code("invalid_choice") as raised:
        vc.read(book, tokeniser="ascii")
    assert raised.value.params["closest"] == "tokenizer"


@pytest.mark.parametrize(
    ("keywords", "code"),
    [
        ({"language": "jp"}, "invalid_language"),
        ({"language": "French"}, "invalid_language"),
        ({"ngram": 0}, "invalid_ngram"),
        ({"ngram": 21}, "invalid_ngram"),
        ({"rows": "columns"}, "invalid_choice"),
    ],
)
def test_invalid_value_is_rejected_by_name(keywords, code):
    with raises_code(code) as raised:
        vc.read_text("word", **keywords)
    assert raised.value.options == tuple(keywords)


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("pos", ["NOUN, VERB", "NOUN"], ("NOUN", "VERB")),
        ("columns", "word,_,_", ("word", "_", "_")),
        ("where", "title=a,b", ("title=a,b",)),
        ("sheet", 2, "2"),
        ("language", "fr-CA", "fr"),
        ("encoding", None, "utf-8"),
    ],
)
def test_value_is_normalized(name, value, expected):
    assert getattr(parse_read_options({name: value}), name) == expected


def test_declared_defaults_parse_to_default_options():
    assert parse_read_options({name: spec.default for name, spec in READ_OPTION_SPECS.items()}) == ReadOptions()


def test_read_keywords_match_declarations():
    assert vc.ReadKeywords.__optional_keys__ == READ_OPTION_SPECS.keys()


def test_measure_keywords_match_declarations():
    assert MeasureKeywords.__optional_keys__ - vc.ReadKeywords.__optional_keys__ == MEASURE_OPTION_SPECS.keys()


@pytest.mark.parametrize("name", MEASURE_OPTION_SPECS)
def test_measure_option_help_states_default_of_measure(name):
    signatures = [inspect.signature(measure.function).parameters for measure in MEASURES.values() if measure.function]
    defaults = {parameters[name].default for parameters in signatures if name in parameters}
    assert defaults == {float(MEASURE_OPTION_SPECS[name].help.split()[-1].rstrip("."))}
