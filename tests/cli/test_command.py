"""The help text of every command."""

import re
import shlex

import pytest
from support.example_files import write_example_files

from vocabcast.cli import app

pytestmark = pytest.mark.parametrize("command", app.commands)


def test_help_groups_options(command, cli):
    help_text = cli(command, "--help").stdout
    assert "What to count:" in help_text
    assert "Tables:" in help_text
    assert "Options:" not in help_text


def test_main_help_has_untruncated_summary(command, cli):
    help_text = cli("--help").stdout
    assert re.search(rf"(?ms)^  {command} .*?[?.]\n(  \w|\Z)", help_text)
    assert "...\n" not in help_text[50:]  # The usage line ends in "[ARGS]...".


@pytest.mark.slow
def test_help_examples_run(command, cli, tmp_path, monkeypatch):
    examples = re.findall(r"(?m)^  vocabcast (.*)", cli(command, "--help").stdout)
    assert examples
    write_example_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    for example in examples:
        assert cli(*shlex.split(example)).stdout
