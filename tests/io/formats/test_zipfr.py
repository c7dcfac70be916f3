"""Reading and writing of zipfR's .spc, .tfl and .vgc files."""

import shutil
import subprocess

import pytest
from support.errors import raises_code

import vocabcast as vc

EXTENSIONS = ("spc", "tfl", "vgc")


@pytest.fixture(scope="module")
def zipfr_run(tmp_path_factory, sample):
    """The directory and stdout of an R script that reads `sample` from `ours.*` and writes it to `theirs.*`."""
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", "library(zipfR)"]).returncode:
        pytest.skip("needs R with zipfR")
    directory = tmp_path_factory.mktemp("zipfr")
    script = "library(zipfR);"
    for extension in EXTENSIONS:
        vc.write(sample, directory / f"ours.{extension}")
        script += f"x <- read.{extension}('ours.{extension}'); cat(max(N(x)), max(V(x)), '');"
        script += f"write.{extension}(x, 'theirs.{extension}');"
    return directory, subprocess.run(["Rscript", "-e", script], cwd=directory, capture_output=True, check=True).stdout


def test_frequency_list_round_trips_special_types(tmp_path):
    counts = {"NA": 9, "null": 8, "007": 7, '"': 6, "=1+1": 5, "two words": 2, "größe": 1}
    vc.write(vc.FrequencyList.from_mapping(counts), tmp_path / "list.tfl.gz")
    assert vc.read(tmp_path / "list.tfl.gz").to_mapping() == counts


@pytest.mark.parametrize("is_truncated", [False, True])
def test_spectrum_round_trips(tmp_path, sample, is_truncated):
    data = vc.example("butterflies") if is_truncated else sample
    vc.write(data, tmp_path / "a.spc")
    assert vc.read(tmp_path / "a.spc") == data.spectrum


@pytest.mark.parametrize("is_interpolated", [False, True])
def test_growth_curve_round_trips(tmp_path, sample, is_interpolated):
    curve = sample.spectrum.interpolated_curve() if is_interpolated else sample.growth_curve()
    vc.write(curve, tmp_path / "a.vgc")
    assert vc.read(tmp_path / "a.vgc").hapaxes.tolist() == curve.hapaxes.tolist()


@pytest.mark.slow
def test_zipfr_reads_written_files(zipfr_run, sample):
    _, stdout = zipfr_run
    assert list(map(float, stdout.split())) == [sample.n_tokens, sample.n_types] * len(EXTENSIONS)


@pytest.mark.slow
@pytest.mark.parametrize("extension", EXTENSIONS)
def test_file_written_by_zipfr_is_read(zipfr_run, sample, extension):
    directory, _ = zipfr_run
    assert vc.read(directory / f"theirs.{extension}").n_hapaxes == sample.n_hapaxes


def test_read_raises_on_row_with_missing_field(write_file):
    with raises_code("ragged_row") as error_info:
        vc.read(write_file("m\tVm\n1\t5\n2\n", "bad.spc"))
    assert error_info.value.params["location"].endswith("line 3")


def test_write_raises_on_type_with_line_break(tmp_path):
    with raises_code("unwritable_type"):
        vc.write(vc.FrequencyList.from_mapping({"a": 2, "b\nc": 1}), tmp_path / "list.tfl")
