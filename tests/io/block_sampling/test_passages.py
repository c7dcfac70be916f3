"""Block sampling of JSON Lines files with very long lines."""

import pytest
from pytest import approx
from support.corpora import encode_json_lines

import vocabcast as vc


@pytest.fixture(scope="module")
def mixed_path(tmp_path_factory):
    """Return the path of a JSON Lines file with 400,000 tokens in short lines and 5,000,000 in long lines."""
    path = tmp_path_factory.mktemp("json_passages") / "mixed.jsonl"
    path.write_bytes(encode_json_lines(["short " * 10] * 40_000 + ["lengthy " * 200_000] * 25))
    return path


@pytest.fixture(scope="module")
def mixed_estimate(mixed_path):
    """Return the estimate from 1% of `mixed_path`."""
    return vc.estimate(mixed_path, 0.01, complete=True)


def test_long_lines_are_not_oversampled(mixed_estimate):
    counts = mixed_estimate.data.frequencies.to_mapping()
    assert counts["short"] / counts["lengthy"] == approx(400_000 / 5_000_000, rel=0.35)
    assert mixed_estimate.tokens.lower <= 5_400_000 <= mixed_estimate.tokens.upper


def test_long_lines_are_not_read_in_full(mixed_estimate, mixed_path):
    assert mixed_estimate.effort.bytes_read < 0.5 * mixed_path.stat().st_size


def test_other_long_field_is_not_counted_as_text(write_file, uneven_texts):
    long_texts = [text for text in uneven_texts if len(text) > 10_000]
    result = vc.estimate(write_file(encode_json_lines(long_texts, html="markup " * 20_000), "two.jsonl"), 0.1)
    assert "markup" not in result.data.types
    assert result.tokens.lower <= 360_000 <= result.tokens.upper
