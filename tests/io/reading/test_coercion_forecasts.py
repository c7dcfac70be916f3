"""Python containers as the input of a forecast."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from support.errors import raises_code
from support.samples import make_zipf_ids

import vocabcast as vc

IDS = make_zipf_ids(5000)
WORDS = [f"w{type_id}" for type_id in IDS]


@pytest.mark.parametrize(
    "make_input",
    [lambda: WORDS, lambda: pd.Series(WORDS), lambda: pd.Series(IDS), lambda: vc.read(IDS)],
    ids=["list", "string-series", "integer-series", "sample"],
)
def test_token_containers_give_same_forecast_as_array(make_input):
    assert vc.forecast(make_input()).types == vc.forecast(IDS).types


@pytest.mark.parametrize("tokens", [WORDS, IDS], ids=["strings", "integers"])
def test_value_counts_give_same_forecast_as_counter(tokens):
    assert vc.forecast(pd.Series(tokens).value_counts()).types == vc.forecast(Counter(WORDS)).types


def test_tokens_and_counts_give_different_forecasts():
    assert vc.forecast(IDS).types != vc.forecast(Counter(WORDS)).types


@pytest.mark.parametrize(
    ("data", "code"),
    [
        pytest.param("book.txt", "file_not_found", id="missing-file"),
        pytest.param({1: 30, 2: 4}, "ambiguous_mapping", id="ambiguous-mapping"),
        pytest.param(["a", None], "missing_tokens", id="list-with-none"),
        pytest.param(pd.Series(["a", None]), "missing_tokens", id="series-with-none"),
        pytest.param(["one two three four five six seven"], "untokenized_texts", id="untokenized-text"),
        pytest.param(np.ones((2, 2)), "multidimensional_tokens", id="two-dimensional-array"),
    ],
)
def test_forecast_raises_on_invalid_input(data, code):
    with raises_code(code):
        vc.forecast(data)
