"""The parsing of options, and the consistency of flags with the library's keywords."""

import re
from pathlib import Path

import pytest
from support.errors import get_error_code

import vocabcast as vc
from vocabcast.cli import app
from vocabcast.core.options import READ_OPTION_SPECS
from vocabcast.notes import Option

PYTHON_ONLY_KEYWORDS = {"calibration", "estimator", "kind", "names", "quantity", "score", "shuffles", "tokens", "top"}


@pytest.fixture(scope="module")
def sources():
    """Return the source code of each module, by path."""
    return {path: path.read_text("utf-8") for path in Path(vc.__file__).parent.rglob("*.py")}


@pytest.mark.parametrize("command", app.commands)
def test_command_has_flag_for_every_read_option(command):
    assert READ_OPTION_SPECS.keys() <= {parameter.name for parameter in app.commands[command].params}


def test_default_flags_set_no_read_option(cli_json, book):
    assert cli_json("count", book)["settings"] == dict(vc.count(book).origin.settings)


def test_library_contains_no_literal_flag(sources):
    """The exceptions are flags of other programs, which messages recommend, and commands that docstrings quote."""
    for path, source in sources.items():
        if path.parent.name != "cli" and path.name != "notes.py":
            code = re.sub(r"`vocabcast [^`]*`", "", source)
            assert not re.search(r"(?<![\w`!-])--(?!noent|xinclude|extract|ignore-zeros|force-ocr)[a-z]{2}", code), path


def test_every_option_named_in_source_has_flag(sources):
    flags = {flag for command in app.commands.values() for parameter in command.params for flag in parameter.opts}
    keywords = re.findall(r"""\bOption\(["'](\w+)["']""", "".join(sources.values()))
    assert keywords
    assert {Option(keyword).format_flag() for keyword in set(keywords) - PYTHON_ONLY_KEYWORDS} <= flags


@pytest.mark.parametrize(
    ("command_line", "code"),
    [
        ("count --match a --match b", "repeated_option"),
        ("describe --variant a=x --variant a=y", "duplicate_variant"),
        ("describe --ranks 1-10,20", "invalid_range_syntax"),
        ("describe --classes 1-2-3", "invalid_range_syntax"),
        ("backtest --first 50,half", "invalid_percentage"),
        ("fit --fix alpha", "invalid_assignment"),
        ("fit --model zm,gigp --save a.json", "save_needs_one_model"),
    ],
)
def test_invalid_value_is_rejected_before_reading(cli, command_line, code):
    assert get_error_code(cli(*command_line.split(), "absent.txt", status=2)) == code
