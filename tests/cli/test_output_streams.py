"""Write failures and control characters on standard output."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.slow
def test_full_disk_prints_error(book):
    command = [sys.executable, "-m", "vocabcast", "count", book]
    with Path("/dev/full").open("w") as full_device:
        process = subprocess.run(command, stdout=full_device, stderr=subprocess.PIPE)
    assert process.returncode == 2
    assert process.stderr == b"Error: Cannot write the output: No space left on device.\n"


def test_control_characters_are_escaped(cli, write_file):
    path = write_file('{"text": "a b", "who": "\\u001b[31mred"}\n{"text": "c", "who": "x\\ny"}\n', "a.jsonl")
    output = cli("describe", path, "--by", "who", "--measures", "V", "--size", "own").output
    assert r"\x1b[31mred" in output
    assert r"x\ny" in output
    assert "\x1b" not in output


def test_group_name_that_resembles_keyword_is_unchanged(cli, cli_json, write_file):
    path = write_file('{"text": "a b", "who": "`rng=1`"}\n{"text": "c", "who": "x"}\n', "a.jsonl")
    arguments = ("describe", path, "--by", "who", "--measures", "V", "--size", "own")
    assert "`rng=1`" in cli(*arguments).stdout
    assert {row["text"] for row in cli_json(*arguments)["texts"]} == {"`rng=1`", "x"}
