"""Validation of output paths, and transactions of several files."""

import stat
from pathlib import Path

import pytest
from support.errors import get_error_code, raises_code

import vocabcast as vc
from vocabcast._utils.output_files import open_text_output, open_transaction

WRITERS = {
    "a.tfl": vc.write,
    "a.npz": vc.write,
    "a.csv": lambda data, path: vc.write(vc.forecast(data), path),
    "a.json": lambda data, path: vc.save_fit(vc.fit("heaps", data), path),
    "a.png": lambda data, path: vc.plots.save(vc.plots.new_axes()[0], path),
    "a.html": vc.report,
}


def write_text_output(path):
    """Write "new" to `path` through `open_text_output`."""
    with open_text_output(path) as stream:
        stream.write("new")


def test_plot_does_not_overwrite_input(cli, book):
    result = cli("forecast", book, "--plot", book, status=2)
    assert get_error_code(result) == "output_is_input"
    assert not result.stdout


def test_report_does_not_overwrite_input(cli, write_file):
    path = write_file("<p>one two one</p>", "page.html")
    assert get_error_code(cli("report", path, "--output", path, status=2)) == "output_is_input"


def test_missing_output_directory_is_rejected(cli, book):
    result = cli("forecast", book, "--plot", "no/such/directory.png", status=2)
    assert get_error_code(result) == "output_directory_not_found"
    assert not result.stdout


def test_directory_as_destination_is_rejected(tmp_path):
    with raises_code("output_not_regular_file"):
        write_text_output(tmp_path)


@pytest.mark.parametrize("name", WRITERS)
def test_read_only_destination_is_rejected(sample, write_file, name):
    path = write_file("old", name)
    path.chmod(0o444)
    with raises_code("output_read_only"):
        WRITERS[name](sample, path)
    assert path.read_text() == "old"


def test_replaced_file_keeps_its_mode(write_file):
    path = write_file("old")
    path.chmod(0o600)
    expected_mode = stat.S_IMODE(path.stat().st_mode)
    write_text_output(path)
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", expected_mode)


def test_transaction_renames_files_at_its_end(write_file, tmp_path):
    paths = [write_file("old", "a.txt"), tmp_path / "b.txt"]
    with open_transaction():
        for path in paths:
            write_text_output(path)
        assert paths[0].read_text() == "old"
        assert not paths[1].exists()
    assert {path: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(paths, "new")


@pytest.mark.parametrize(
    ("error", "expected_type"), [(PermissionError(), vc.InputError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_failed_rename_restores_earlier_files(write_file, tmp_path, monkeypatch, error, expected_type):
    existing_path = write_file("old", "existing.txt")
    replace_path = Path.replace

    def fail_on_last_file(path, target):
        """Rename `path` to `target`, or raise `error` if `target` is last.txt."""
        if target.name == "last.txt":
            raise error
        return replace_path(path, target)

    monkeypatch.setattr(Path, "replace", fail_on_last_file)
    with pytest.raises(expected_type), open_transaction():
        for name in ("existing.txt", "created.txt", "last.txt"):
            write_text_output(tmp_path / name)
    assert {path: path.read_text() for path in tmp_path.iterdir()} == {existing_path: "old"}
