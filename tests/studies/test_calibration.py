"""The calibration pipeline, from a small git repository to trained coefficients."""

import csv
import json
import subprocess
import sys
from itertools import batched

import pytest
from calibration.corpora import compute_checksum, hash_entries, load_corpora
from calibration.manifest import TEST_FOLD, ManifestEntry, read_manifest
from support.paths import REPOSITORY_ROOT
from support.samples import make_clustered_sample, make_word

import vocabcast as vc
from vocabcast.forecasting.calibration import DEFAULT_CALIBRATION_PATH

SEED = 7
BUILD_SCRIPT = f"""
import sys
from pathlib import Path
from calibration.build import build_calibrations
from calibration.input_kinds import INPUT_KINDS
for kind in ("random", "text", "curve"):  # the same code trains the two remaining kinds
    del INPUT_KINDS[kind]
directory = Path(sys.argv[1])
build_calibrations(directory / "work", {SEED}, manifest_path=directory / "corpora.csv", host=sys.argv[2],
                   output_path=directory / "built.json", folds_directory=directory, tokenizer_paths={{}},
                   budget_scale=0.01)
"""


def run_git(repository, *arguments):
    """Run git with `arguments` in `repository`, and return its standard output."""
    command = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def write_manifest(entries, path):
    """Write `entries` as a manifest, and return `path`."""
    with path.open("w", newline="") as stream:
        csv.writer(stream).writerows([ManifestEntry._fields, *entries])
    return path


@pytest.fixture(scope="module")
def host_directory(tmp_path_factory):
    """A directory that serves as the git host."""
    return tmp_path_factory.mktemp("host")


@pytest.fixture(scope="module")
def entries(host_directory):
    """Manifest entries for three folds of synthetic texts, committed to a repository in `host_directory`."""
    repository = host_directory / "owner/texts"
    repository.mkdir(parents=True)
    for fold in range(3):
        for index, words in enumerate(batched(map(make_word, make_clustered_sample(fold, 60, 500)), 500, strict=True)):
            (repository / f"{fold}-{index}.txt").write_text(" ".join(words))
    run_git(repository, "init")
    run_git(repository, "add", ".")
    run_git(repository, "commit", "-m", "Texts")
    commit = run_git(repository, "rev-parse", "HEAD")
    rows = [
        ManifestEntry(
            f"texts-{language}", language, language, str(fold), "owner/texts", commit, f"^{fold}-", "files", ""
        )
        for fold, language in enumerate("abc")
    ]
    return [row._replace(sha256=compute_checksum(row, repository)) for row in rows]


@pytest.fixture(scope="module")
def build_directory(entries, host_directory, tmp_path_factory):
    """The output directory of a small build from `entries`."""
    directory = tmp_path_factory.mktemp("build")
    write_manifest(entries, directory / "corpora.csv")
    command = [sys.executable, "-c", BUILD_SCRIPT, directory, host_directory]
    subprocess.run(command, cwd=REPOSITORY_ROOT / "studies", check=True)
    return directory


@pytest.mark.slow
def test_build_records_seed_and_manifest_hash(build_directory, entries):
    stored = json.loads((build_directory / "built.json").read_text())
    assert (stored["seed"], stored["data_sha256"]) == (SEED, hash_entries(entries))


@pytest.mark.slow
@pytest.mark.parametrize("file_name", ["built.json", "without-2.json"])
def test_built_calibration_forecasts_types_within_ten_percent(build_directory, file_name):
    corpus = make_clustered_sample(9, 400)
    result = vc.forecast(corpus.prefix(30_000), "4x", sampling="documents", calibration=build_directory / file_name)
    assert result.types.estimate == pytest.approx(corpus.n_types, rel=0.1)


@pytest.mark.slow
def test_load_corpora_rejects_checksum_mismatch(entries, host_directory, tmp_path):
    with pytest.raises(ValueError, match="checksum"):
        load_corpora([entries[0]._replace(sha256="0" * 64)], host_directory, tmp_path, host=str(host_directory))


@pytest.mark.parametrize("column", ["language", "family"])
def test_read_manifest_rejects_value_in_two_folds(tmp_path, column):
    first = ManifestEntry("texts-a", "a", "a", "0", "owner/texts", "", "", "files", "")
    second = first._replace(name="texts-b", language="b", family="b", fold="1")._replace(**{column: "a"})
    with pytest.raises(ValueError, match=f"{column} 'a'"):
        read_manifest(write_manifest([first, second], tmp_path / "corpora.csv"))


def test_shipped_calibration_matches_manifest():
    training_entries = [entry for entry in read_manifest() if entry.fold != TEST_FOLD]
    assert json.loads(DEFAULT_CALIBRATION_PATH.read_text())["data_sha256"] == hash_entries(training_entries)
