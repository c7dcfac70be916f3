"""The entry point: start-up, usage errors and interruption."""

import os
import signal
import subprocess
import sys
from functools import partial
from unittest.mock import Mock

import pytest
from support.errors import get_error_code

import vocabcast as vc


@pytest.mark.parametrize(
    "code",
    ["import vocabcast", "from vocabcast.cli import app; app(['--help'], standalone_mode=False)"],
    ids=["import", "help"],
)
def test_startup_imports_no_heavy_library(code):
    check = "import sys; sys.exit(len({'numpy', 'scipy', 'pandas', 'matplotlib', 'numba'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", f"{code}; {check}"], capture_output=True).returncode == 0


def test_misspelt_option_suggests_nearest_flag(cli, book):
    result = cli("forecast", book, "--modle", "heaps", status=2)
    assert "--model" in result.stderr
    assert not result.stdout


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_sigint_exits_130_without_traceback_or_partial_output(tmp_path):
    command = [sys.executable, "-m", "vocabcast", "count", "--spectrum", tmp_path / "out.spc"]
    restore_handler = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=restore_handler
    ) as process:
        for _ in range(40):
            process.stdin.write(b"some more words " * 65_536)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert b"Traceback" not in process.stderr.read()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["forecast", "backtest"])
def test_memory_error_prints_message(cli, book, monkeypatch, name):
    monkeypatch.setattr(vc, name, Mock(side_effect=MemoryError))
    assert get_error_code(cli(name, book, status=2)) == "out_of_memory"


def test_error_spells_option_as_flag(cli, book):
    assert "--ngram" in cli("count", book, "--ngram", 0, status=2).stderr
