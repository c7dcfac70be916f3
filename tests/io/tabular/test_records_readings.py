"""A question about the columns of JSON, Parquet or Arrow offers only readings that succeed."""

import pytest
from support.errors import get_readings
from support.record_files import FILE_NAMES, encode_records
from support.samples import make_word

import vocabcast as vc


@pytest.mark.parametrize("name", FILE_NAMES)
@pytest.mark.parametrize("row_count", [40, 400])
def test_each_reading_of_ambiguous_columns_succeeds(write_file, name, row_count):
    records = [
        {"question_id": index * 7 % 11, "hint": make_word(index) if index % 2 else None, "sizes": [index / 2, 0.5]}
        | {"score2": index % 5}
        for index in range(row_count)
    ]
    path = write_file(encode_records(records, name), name)
    assert all(vc.count(path, **reading).n_tokens for reading in get_readings(vc.count, path))
