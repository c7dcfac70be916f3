"""Expansion of paths, directories and globs to input files."""

import subprocess
import sys

import pytest
from support.errors import get_error_code, raises_code

import vocabcast as vc

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs symbolic links or very long paths")


@pytest.fixture
def linked_directory(write_file, tmp_path):
    """A directory of two files, with symbolic links to a file, to a directory and in a cycle."""
    write_file("one", "v1/a.txt")
    write_file("two", "v2/b.txt")
    (tmp_path / "latest").symlink_to("v1")
    (tmp_path / "also.txt").symlink_to("v1/a.txt")
    (tmp_path / "v1/next").symlink_to("../v2")
    (tmp_path / "v2/last").symlink_to("../v1")
    return tmp_path


@pytest.mark.parametrize("glob", ["", "/**/*.txt"], ids=["directory", "glob"])
def test_files_are_read_in_natural_order(write_file, tmp_path, glob):
    for name in ("ch10.txt", "ch2.txt", "part/ch1.txt", ".hidden", "cover.png"):
        write_file(name.replace("10", "ten"), name)
    sample = vc.read(f"{tmp_path}{glob}" if glob else tmp_path)
    assert list(sample) == ["ch", "txt", "chten", "txt", "part", "ch", "txt"]
    assert sample.boundaries.tolist() == [0, 2, 4, 7]


def test_file_named_twice_is_counted_once(write_file):
    path = write_file("one two")
    assert vc.read([path, path]).n_tokens == 2


@linux_only
def test_linked_files_are_read_once_under_real_path(linked_directory):
    assert [record["file"][-8:] for record in vc.read(linked_directory).metadata] == ["v1/a.txt", "v2/b.txt"]


@linux_only
def test_link_cycle_is_followed_once(linked_directory):
    assert vc.read(linked_directory / "v1").n_tokens == 2


@linux_only
@pytest.mark.slow
def test_directory_deeper_than_recursion_limit_is_read(tmp_path):
    deepest_directory = tmp_path.joinpath(*"d" * 1100)
    subprocess.run(["mkdir", "-p", deepest_directory], check=True)
    (deepest_directory / "a.txt").write_text("found")
    try:
        assert list(vc.read(tmp_path)) == ["found"]
    finally:
        subprocess.run(["rm", "-r", tmp_path / "d"], check=True)  # Python's directory removal is recursive


def test_missing_file_is_rejected_on_command_line(cli):
    result = cli("forecast", "missing.txt", status=2)
    assert get_error_code(result) == "file_not_found"
    assert not result.stdout


def test_misspelt_path_in_list_is_not_read_as_token(book):
    with raises_code("file_not_found") as error_info:
        vc.describe([str(book), "boook.txt"])
    assert error_info.value.params["path"] == "boook.txt"
