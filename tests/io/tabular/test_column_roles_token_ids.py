"""Tables with a column of token IDs."""

import json

import pandas as pd
import pytest
from support.errors import raises_code

import vocabcast as vc

PADDED_RECORDS = [
    {"id": 1, "input_ids": [5, 17, 5, 0], "attention_mask": [1, 1, 1, 0]},
    {"id": 2, "input_ids": [*range(2000)], "attention_mask": [1] * 2000},
]
AMBIGUOUS_RECORDS = [{"source": [1, 2, 3], "target": [4, 4]}] * 3


@pytest.fixture(scope="module", params=["jsonl", "parquet", "csv", "frame"])
def token_id_sample(request, tmp_path_factory):
    """`PADDED_RECORDS`, read from each file format and from a data frame."""
    directory, frame = tmp_path_factory.mktemp("token_ids"), pd.DataFrame(PADDED_RECORDS)
    frame.to_parquet(directory / "ids.parquet")
    frame.to_csv(directory / "ids.csv", index=False)
    (directory / "ids.jsonl").write_text("".join(json.dumps(record) + "\n" for record in PADDED_RECORDS))
    if request.param == "frame":
        return vc.read(pd.read_parquet(directory / "ids.parquet"))
    return vc.read(directory / f"ids.{request.param}")


def test_token_ids_are_read_without_padding(token_id_sample):
    assert list(token_id_sample)[:4] == ["5", "17", "5", "0"]
    assert token_id_sample.boundaries.tolist() == [0, 3, 2003]


def test_notes_name_token_id_column(token_id_sample):
    assert ("ids", "input_ids") in token_id_sample.origin.note_records[0].params["columns"]


def test_read_raises_on_ambiguous_token_id_columns():
    with raises_code("ambiguous_column") as error_info:
        vc.read(AMBIGUOUS_RECORDS)
    assert error_info.value.options == ("text_column",)


def test_text_column_selects_token_id_column():
    assert vc.read(AMBIGUOUS_RECORDS, text_column="target").n_tokens == 6
