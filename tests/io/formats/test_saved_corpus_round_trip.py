"""Saving and loading of corpora and tallies as `.npz` files."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from support.errors import raises_code
from support.tallies import assert_tallies_equal

import vocabcast as vc
from vocabcast.cli import app


@pytest.fixture(scope="module")
def original(large_corpus):
    """Return the tokens of `large_corpus` that end in a or b."""
    return vc.read(large_corpus, match="[ab]$")


@pytest.fixture(scope="module")
def saved_path(large_corpus, tmp_path_factory):
    """Return the path of the file to which `count --save` wrote the tokens of `original`."""
    path = tmp_path_factory.mktemp("saved") / "corpus.npz"
    arguments = ["count", str(large_corpus), "--match", "[ab]$", "--save", str(path)]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return path


@pytest.mark.slow
def test_round_trip_preserves_sample(saved_path, original):
    loaded = vc.read(saved_path)
    assert list(loaded) == list(original)
    assert list(loaded.metadata) == [{**record, "file": Path(record["file"]).name} for record in original.metadata]
    assert loaded.origin.settings == original.origin.settings
    assert loaded.n_running_words == 600_000


@pytest.mark.slow
def test_round_trip_preserves_tally(saved_path, original):
    assert_tallies_equal(vc.count(saved_path), original.tally)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["forecast", "fit", "plan", "describe", "backtest", "compare --by file --permutations 39"]
)
def test_command_accepts_saved_corpus(saved_path, cli, command):
    assert cli(*command.split(), saved_path).stdout


@pytest.mark.slow
def test_count_merges_saved_tally_saved_corpus_and_text(large_corpus, tmp_path):
    first, second, third = sorted(large_corpus.iterdir())
    vc.write(vc.count(first), tmp_path / "a.npz")
    vc.write(vc.read(second), tmp_path / "b.npz")
    assert_tallies_equal(vc.count([tmp_path / "a.npz", tmp_path / "b.npz", third]), vc.count(large_corpus))


@pytest.mark.slow
def test_read_concatenates_saved_corpus_and_texts(large_corpus, tmp_path):
    first, second, third = sorted(large_corpus.iterdir())
    vc.write(vc.read(second), tmp_path / "b.npz")
    assert list(vc.read([first, tmp_path / "b.npz", third])) == list(vc.read(large_corpus))


def test_read_raises_on_npz_with_pickled_header(tmp_path):
    np.savez(tmp_path / "other.npz", header=np.array([{"pickled": 1}]))
    with raises_code("damaged_file") as error_info:
        vc.read(tmp_path / "other.npz")
    assert error_info.value.params["source_name"].endswith("other.npz")


def test_read_raises_on_truncated_npz(tmp_path, sample):
    path = tmp_path / "cut.npz"
    vc.write(sample, path)
    path.write_bytes(path.read_bytes()[:-500])
    with raises_code("damaged_file") as error_info:
        vc.read(path)
    assert error_info.value.params["source_name"] == str(path)
