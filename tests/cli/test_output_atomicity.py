"""A command validates its outputs before it reads, and writes all of them or none."""

import shlex
from unittest.mock import Mock

import pytest
from support.errors import get_error_code

import vocabcast as vc


@pytest.fixture
def existing_path(write_file, tmp_path, monkeypatch):
    """Return the path of keep.csv, which contains "old" and is in the working directory."""
    monkeypatch.chdir(tmp_path)
    return write_file("old", "keep.csv")


@pytest.mark.parametrize(
    ("command_line", "code"),
    [
        ("count --frequencies keep.csv --plot x.nonsense", "unsupported_output_suffix"),
        ("count --frequencies keep.csv --csv x.nonsense", "unsupported_output_suffix"),
        ("count --frequencies keep.csv --save x.npz.gz", "unsupported_output_suffix"),
        ("count --frequencies keep.csv --spectrum absent/x.spc", "output_directory_not_found"),
        ("count --frequencies keep.csv --csv ./keep.csv", "duplicate_output"),
        ("fit --save keep.csv --plot x.png --dpi 0", "invalid_dpi"),
        ("backtest --csv keep.csv --plot x.png --plot-size 50x50in --dpi 2400", "invalid_dpi"),
        ("compare --csv keep.csv --plot x.png --plot-size 1x1cm", "plot_size_out_of_range"),
        ("backtest keep.csv --csv keep.csv", "output_is_input"),
        ("describe --metadata keep.csv --csv keep.csv", "output_is_input"),
        ("report --output keep.csv", "unsupported_output_suffix"),
    ],
)
def test_invalid_output_is_rejected_before_reading(cli, existing_path, command_line, code):
    # The input does not exist, so reading it would raise another error.
    assert get_error_code(cli(*shlex.split(command_line), "absent.txt", status=2)) == code
    assert existing_path.read_text() == "old"


@pytest.mark.parametrize("command_line", ["count --frequencies keep.csv", "fit --model heaps --save keep.csv"])
def test_failed_plot_leaves_other_outputs_unchanged(cli, book, existing_path, monkeypatch, command_line):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", Mock(side_effect=OSError("disk full")))
    result = cli(*command_line.split(), book, "--csv", "new.csv", "--plot", "new.png", status=2)
    assert get_error_code(result) == "write_failed"
    assert existing_path.read_text() == "old"
    assert set(book.parent.iterdir()) == {book, existing_path}


def test_failed_last_write_leaves_earlier_outputs_unchanged(cli, write_file, existing_path):
    path = write_file('word,count\n"line\nbreak",2\nother,1\n', "words.csv")  # a .tfl file cannot hold a line break
    cli("count", path, "--csv", existing_path, "--spectrum", "new.spc", "--frequencies", "new.tfl", status=2)
    assert existing_path.read_text() == "old"
    assert set(path.parent.iterdir()) == {path, existing_path}


def test_fit_rejects_output_in_input_directory_before_fitting(cli, book, write_file, monkeypatch):
    monkeypatch.setattr(vc, "fit_several", Mock(side_effect=AssertionError))
    table_path = write_file("file,year\nbook.txt,1900\n", "meta.csv")
    assert get_error_code(cli("fit", book.parent, "--csv", table_path, status=2)) == "output_is_input"
