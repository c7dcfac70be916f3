"""`describe`: common sizes, undefined values and parallel execution."""

import pytest
from pytest import approx
from support.errors import get_note_codes
from support.samples import make_clustered_sample, make_word, make_zipf_ids

import vocabcast as vc


@pytest.fixture(scope="module")
def short_sample():
    """Return a clustered sample of 12,000 tokens."""
    return make_clustered_sample(1, 40)


@pytest.fixture(scope="module")
def long_sample():
    """Return 120,000 tokens from the same population as `short_sample`."""
    return make_clustered_sample(2, 400)


@pytest.fixture
def mixed_directory(book, write_file, tmp_path):
    """Return a directory with `book`, an empty file and a text of 60 tokens, in that order."""
    write_file("", "empty.txt")
    write_file("one two three four " * 15, "short.txt")
    return tmp_path


def test_unequal_texts_are_measured_at_shortest_size(short_sample, long_sample):
    result = vc.describe([short_sample, long_sample], ["V", "P", "yule_k"])
    short_row, long_row = result.rows()
    assert result.size == 12_000
    assert long_row["V"] == approx(short_sample.n_types, rel=0.05)
    assert long_row["P"] == approx(short_row["P"], rel=0.1)


def test_size_own_measures_full_texts(short_sample, long_sample):
    assert vc.describe([short_sample, long_sample], "V", size="own").rows()[1]["V"] == long_sample.n_types


def test_spectrum_at_common_size_matches_interpolation(short_sample, long_sample):
    row = vc.describe([short_sample, long_sample.spectrum], "V").rows()[1]
    assert row["V"] == approx(long_sample.spectrum.interpolate_types(12_000), rel=0.01)


def test_very_short_texts_do_not_reduce_common_size(mixed_directory):
    result = vc.describe(mixed_directory)
    row, _, _ = result.rows()
    assert result.size == 30_000
    assert row["V"] == row["types"]
    assert not row["reasons"]


def test_empty_file_has_null_values_with_reason(cli_json, mixed_directory):
    _, row, _ = cli_json("describe", mixed_directory, status=1)["texts"]
    assert row["mtld"] is None
    assert row["reasons"]


def test_empty_file_keeps_its_error_as_reason(mixed_directory):
    (reason,) = vc.describe(mixed_directory).records[1]["reasons"]
    assert reason.code == "no_tokens"


def test_text_below_common_size_has_only_length_independent_measures(mixed_directory):
    _, _, row = vc.describe(mixed_directory).records
    assert "shorter_than_common_size" in [reason.code for reason in row["reasons"]]
    assert row["yule_k"] == approx(1e4 * 4 * 15 * 14 / 60**2)


def test_rho_of_two_texts_is_undefined_with_reason(short_sample, long_sample):
    for row in vc.describe([short_sample, long_sample], "rho").records:
        assert [reason.code for reason in row["reasons"]] == ["too_few_texts"]


def test_each_undefined_diagnostic_has_one_note_for_all_texts(short_sample, long_sample):
    result = vc.describe([short_sample.spectrum, long_sample.spectrum], "V", show=["burstiness", "randomness"])
    assert get_note_codes(result).count("undefined_diagnostic") == 2


def test_undefined_default_diagnostic_has_no_note(short_sample):
    result = vc.describe(short_sample.spectrum, "V", show="usual")
    assert [name for name, _ in result.diagnostics] == ["zipf"]
    assert "undefined_diagnostic" not in get_note_codes(result)


@pytest.mark.slow
def test_parallel_rows_equal_serial_rows(write_file, tmp_path, monkeypatch):
    for index in range(30):
        write_file(" ".join(map(make_word, make_zipf_ids(10 * index, seed=index))), f"in/{index}.txt")
    expected = vc.describe(tmp_path / "in").to_frame()
    monkeypatch.setattr("vocabcast._utils.parallel.EAGER_POOL_TASK_COUNT", 0)
    assert vc.describe(tmp_path / "in").to_frame().equals(expected)
