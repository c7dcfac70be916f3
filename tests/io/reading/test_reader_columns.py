"""Reading of data frames and columns of texts."""

from functools import partial

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import vocabcast as vc


@pytest.fixture(params=[pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table], ids=["pandas", "polars", "lazy", "arrow"])
def frame(request):
    """Return a data frame of three documents, of which the second has no text."""
    return request.param({"body": ["One two.", None, "Two!"], "year": [1900, 1901, 1902], "title": ["a", "b", "c"]})


def test_each_frame_row_is_document(frame):
    sample = vc.read(frame)
    assert (list(sample), sample.boundaries.tolist()) == (["one", "two", "two"], [0, 2, 2, 3])


def test_other_frame_columns_are_metadata(frame):
    assert vc.read(frame).metadata[2]["year"] == 1902


def test_text_column_selects_frame_column(frame):
    assert list(vc.read(frame, text_column="title")) == list("abc")


@pytest.mark.parametrize("column_type", [list, iter, pd.Series, pl.Series, pa.array, partial(pd.array, dtype="string")])
def test_read_text_makes_document_of_each_item(column_type):
    sample = vc.read_text(column_type(["One two.", None, "Two!"]))
    assert (list(sample), sample.boundaries.tolist()) == (["one", "two", "two"], [0, 2, 2, 3])
