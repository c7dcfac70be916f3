"""An output never overwrites an input, and a failed write changes nothing."""

import pytest
from support.errors import get_error_code, raises_code

import vocabcast as vc


@pytest.mark.parametrize(
    "command",
    [
        "count",
        "forecast",
        "describe",
        pytest.param("compare", marks=pytest.mark.slow),
        pytest.param("backtest", marks=pytest.mark.slow),
        "plan",
        "fit",
    ],
)
def test_stop_list_is_not_overwritten(cli, book, write_file, command):
    stop_list_path = write_file("b\n", "stop.csv")
    output_flag = "--frequencies" if command == "count" else "--csv"
    inputs = [book, book] if command == "compare" else [book]
    result = cli(command, *inputs, "--stopwords", stop_list_path, output_flag, stop_list_path, status=2)
    assert get_error_code(result) == "output_is_input"
    assert stop_list_path.read_text() == "b\n"


@pytest.mark.parametrize(("command", "output_flag"), [("count", "--frequencies"), ("describe", "--csv")])
def test_skipped_table_in_input_directory_is_not_overwritten(cli, book, write_file, command, output_flag):
    table_path = write_file("file,year\nbook.txt,1900\n", "meta.csv")
    assert get_error_code(cli(command, book.parent, output_flag, table_path, status=2)) == "output_is_input"
    assert "1900" in table_path.read_text()


def test_metadata_table_is_not_overwritten(cli, write_file):
    write_file("one two two", "x/01.txt")
    input_directory = write_file("three four", "x/3.txt").parent
    table_path = write_file("file,level\n01.txt,B1\n", "learners.csv")
    cli("describe", input_directory, "--metadata", table_path, "--csv", table_path, status=2)
    assert table_path.read_text().startswith("file,level")


def test_write_raises_on_symbolic_link_to_input(write_file, tmp_path):
    path = write_file("m\tVm\n1\t5\n", "a.spc")
    (tmp_path / "link.spc").symlink_to(path)
    with raises_code("output_is_input"):
        vc.write(vc.read(path), tmp_path / "link.spc")


def test_failed_write_keeps_existing_file_and_leaves_no_temporary_file(write_file, tmp_path):
    path = write_file("old", "list.tfl")
    with pytest.raises(vc.InputError):
        vc.write(vc.FrequencyList.from_mapping({"a": 2, "b\nc": 1}), path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]
