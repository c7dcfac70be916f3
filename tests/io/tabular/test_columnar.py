"""Parquet and Arrow: column types, damage, and the columns that are read."""

import io
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.errors import raises_code
from support.record_files import encode_records

import vocabcast as vc
from vocabcast.core.options import ReadOptions
from vocabcast.io.reading.pipeline import count_sources
from vocabcast.io.sources import Source

RECORDS = [{"text": "grey goat"}] * 700


def encode_table(table, suffix, **keywords):
    """Return the Arrow `table` as a Parquet file or an IPC file."""
    sink = io.BytesIO()
    if suffix == "parquet":
        pq.write_table(table, sink, **keywords)
    else:
        with pa.ipc.new_file(sink, table.schema) as writer:
            writer.write_table(table)
    return sink.getvalue()


@pytest.mark.parametrize("suffix", ["parquet", "arrow"])
@pytest.mark.parametrize("word_type", [pa.binary(3), pa.binary_view(), pa.dictionary(pa.int8(), pa.binary())], ids=str)
def test_binary_types_and_decimal_counts(write_file, suffix, word_type):
    table = pa.table({"word": pa.array([b"the", b"cat"], word_type), "count": [Decimal("10.000"), Decimal("1.000")]})
    assert vc.read(write_file(encode_table(table, suffix), f"a.{suffix}")).to_mapping() == {"the": 10, "cat": 1}


def test_binary_cell_that_is_not_text_is_a_malformed_record(write_file):
    path = write_file(encode_table(pa.table({"text": [b"grey goat", b"caf\xe9"]}), "parquet"), "a.parquet")
    with raises_code("invalid_encoding") as caught:
        vc.count(path)
    assert (caught.value.params["location"], vc.count(path, skip_invalid=True).n_tokens) == (f"{path}, row 2", 2)


def test_path_reaches_into_a_map(write_file):
    table = pa.table({"translation": pa.array([{"en": "grey goat", "fr": "bouc"}], pa.map_(pa.string(), pa.string()))})
    path = write_file(encode_table(table, "parquet"), "a.parquet")
    assert list(vc.read(path, text_column="translation.fr")) == ["bouc"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet", "a.arrow"])
def test_longer_column_beside_text_is_asked_about_in_every_format(write_file, name):
    with raises_code("ambiguous_column"):
        vc.count(write_file(encode_records([{"text": "a title", "story": "a grey goat " * 50}] * 50, name), name))


def test_page_checksum_is_verified(write_file):
    content = encode_table(pa.Table.from_pylist(RECORDS), "parquet", compression="none", write_page_checksum=True)
    with raises_code("damaged_file"):
        vc.count(write_file(content.replace(b"grey goat", b"grey boat", 1), "a.parquet"))


@pytest.mark.parametrize("name", ["a.arrow", "a.feather"])
def test_truncation_is_an_error_even_between_batches(write_file, name):
    content = encode_records(RECORDS, name)
    boundaries = [index for index in range(8, len(content), 8) if content.startswith(b"\xff" * 4, index)]
    for length in [*boundaries, len(content) // 2, len(content) - 1]:
        with raises_code("damaged_file"):
            vc.count(write_file(content[:length], name), skip_invalid=True)


def test_concatenated_streams_are_all_read(write_file):
    assert vc.count(write_file(encode_records(RECORDS, "a.arrow") * 2, "a.arrow")).n_tokens == 2800


@pytest.mark.parametrize("suffix", ["parquet", "arrow"])
def test_tally_does_not_read_other_columns(suffix):
    images = [np.random.default_rng(seed).bytes(5000) for seed in range(400)]
    content, lengths = encode_table(pa.table({"image": images, "text": ["grey goat"] * 400}), suffix), []

    class RecordingStream(io.BytesIO):
        """Appends the length of each read to `lengths`."""

        def read(self, size=-1):
            """Read as `BytesIO` does."""
            lengths.append(len(chunk := super().read(size)))
            return chunk

    source = replace(Source.from_name(f"a.{suffix}"), opener=lambda: RecordingStream(content), size=len(content))
    assert count_sources([source], ReadOptions(keep_tokens=False)).n_tokens == 800
    assert 0 < sum(lengths) < len(content) / 10
