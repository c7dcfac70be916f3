"""Coercion of in-memory containers to tokens or counts."""

from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support.errors import get_note_codes, raises_code
from support.samples import TokenObject, make_word, make_zipf_ids

import vocabcast as vc

COUNTS = [46, 22, 17, 15, 15, 9, 8, 6, 6, 4, 2, 2, 2, 2, 1, 1, 1]
COUNT_CONTAINER_BUILDERS = {
    "counter": Counter,
    "dict": lambda words: dict(Counter(words)),
    "counter of token objects": lambda words: Counter(TokenObject(text=word) for word in words),
    "numpy unique": lambda words: np.unique(words, return_counts=True),
    "pandas series": lambda words: pd.Series(words).value_counts(),
    "pandas indexed frame": lambda words: pd.Series(words).value_counts().to_frame(),
    "pandas frame": lambda words: pd.Series(words).value_counts().reset_index(),
    "pandas group sizes": lambda words: pd.DataFrame({"w": words}).groupby("w").size(),
    "polars frame": lambda words: pl.Series("word", words).value_counts(),
}
AMBIGUOUS_COLUMN_BUILDERS = {
    "counts indexed by id": lambda visits: visits.groupby("user_id").size(),
    "ids indexed by name": lambda visits: visits.set_index("name").user_id,
    "pandas": lambda _: pd.Series(COUNTS),
    "polars": lambda _: pl.Series(COUNTS),
    "arrow": lambda _: pa.array(COUNTS),
}


@pytest.mark.parametrize("name", COUNT_CONTAINER_BUILDERS)
def test_container_of_counts_is_read_as_counts(sample, name):
    container = COUNT_CONTAINER_BUILDERS[name](list(sample))
    assert vc.describe(container, "V1").rows()[0]["V1"] == sample.n_hapaxes


@pytest.mark.parametrize("name", AMBIGUOUS_COLUMN_BUILDERS)
def test_integer_column_is_rejected_as_ambiguous(name):
    visits = pd.DataFrame({"user_id": make_zipf_ids(5000) + 10**9, "name": map(make_word, range(5000))})
    column = AMBIGUOUS_COLUMN_BUILDERS[name](visits)
    with raises_code("ambiguous_numbers"):
        vc.forecast(column)


def test_integer_list_is_read_as_tokens_with_note():
    result = vc.forecast(COUNTS)
    assert result.data.n_tokens == 17
    assert get_note_codes(result)[0] == "numbers_read_as_tokens"


def test_list_of_word_count_pairs_is_rejected():
    with raises_code("ambiguous_pairs"):
        vc.forecast(Counter("abracadabra").most_common())


def test_document_spectrum_is_rejected(sample):
    with raises_code("invalid_input_type") as error_info:
        vc.fit("gigp", sample.document_spectrum)
    assert error_info.value.params["type_name"] == "DocumentSpectrum"


def test_token_objects_are_counted_by_text():
    assert vc.read([TokenObject(text=word) for word in ["the", "cat", "the", "cat"]]).types == ("the", "cat")


def test_lists_of_token_objects_are_documents():
    document = [TokenObject(text=word) for word in ["the", "cat", "the", "cat"]]
    assert vc.read([document, document]).n_documents == 2


def test_series_indexed_by_frequency_is_ambiguous():
    series = pd.Series(list("aaabbcd")).value_counts().value_counts()
    with raises_code("ambiguous_mapping"):
        vc.read(series)
    assert vc.Spectrum.from_mapping(series.to_dict()).n_tokens == 7
