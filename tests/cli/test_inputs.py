"""Standard input and built-in examples as the input of a command."""

import gzip
import subprocess
import sys

import pytest
from support.errors import get_error_code


def test_dash_reads_stdin(cli_json):
    assert cli_json("count", "-", stdin=b"a b a")["types"] == 2


@pytest.mark.slow
def test_compressed_stdin_is_read_without_argument():
    command = [sys.executable, "-m", "vocabcast", "count"]
    process = subprocess.run(command, input=gzip.compress(b"a b a"), capture_output=True)
    assert process.stdout.split()[-3:] == [b"3", b"2", b"1"]


@pytest.mark.slow
def test_stdin_is_read_with_multiple_jobs(cli_json, book):
    result = cli_json("backtest", "-", book, "--jobs", "2", "--model", "default", stdin=book.read_bytes())
    assert result["scores"][0]["texts"] == 2


@pytest.mark.parametrize(("name", "type_count"), [("shakespeare", 31_534), ("butterflies", 620)])
def test_example_needs_no_input_file(cli_json, name, type_count):
    assert cli_json("forecast", "--example", name)["observed"]["types"] == type_count


def test_example_with_input_file_is_rejected(cli, book):
    result = cli("forecast", book, "--example", "shakespeare", status=2)
    assert get_error_code(result) == "input_with_example"
    assert not result.stdout
