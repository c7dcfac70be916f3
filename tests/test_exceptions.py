"""The fields of exceptions, and the errors that `exceptions` builds."""

import pickle

import pytest
from support.errors import get_error, raises_code
from support.example_files import make_prose

import vocabcast as vc
from vocabcast.exceptions import import_extra, require_choice
from vocabcast.notes import Option


@pytest.fixture
def error():
    """An error whose message names a value and two options, one of them twice."""
    column = "body"
    remedy = t"Pass {Option('text_column')} or {Option('format', 'text')}."
    return vc.InputError("column_not_found", t"{Option('text_column')} is {column!r}. {remedy}")


def test_error_exposes_code_and_params(error):
    assert (error.code, error.params["column"]) == ("column_not_found", "body")


def test_options_lists_each_named_keyword_once(error):
    assert error.options == ("text_column", "format")


def test_options_ignores_user_text_that_looks_like_an_option():
    name = "`format='text'`"
    assert vc.InputError("file_not_found", t"There is no file {name}.").options == ()


def test_error_survives_pickling(error):
    restored = pickle.loads(pickle.dumps(error))
    assert (type(restored), restored.note) == (vc.InputError, error.note)


def test_plain_string_makes_error_with_custom_code():
    error = vc.FitError("The {sample} is too short.")
    assert (error.code, str(error)) == ("custom", "The {sample} is too short.")


@pytest.mark.parametrize(("value", "expected"), [("Wrds", "words"), ("zzz", None), (3, None)])
def test_require_choice_suggests_closest_choice(value, expected):
    with raises_code("invalid_choice") as caught:
        require_choice("tokenizer", value, ("words", "ascii"))
    assert caught.value.params["closest"] == expected


def test_import_extra_names_extra_to_install():
    with raises_code("missing_extra") as caught:
        import_extra("a_module_that_is_not_installed", "parquet")
    assert caught.value.params["extra"] == "parquet"


def test_misspelt_model_suggests_closest_name(cli, book):
    result = cli("forecast", book, "--model", "heap", status=2)
    assert get_error(result).params["closest"] == "heaps"
    assert not result.stdout


def test_unknown_metadata_column_is_named(cli, write_file):
    rows = [f"t{index},{1700 + index},{'fm'[index % 2]},{make_prose(12, index)}" for index in range(50)]
    path = write_file("\n".join(["id,year,party,text", *rows]), "speeches.csv")
    error = get_error(cli("report", path, "--by", "sex", status=2))
    assert (error.code, error.params["value"]) == ("invalid_choice", "sex")
