"""Every command applies an option or rejects it by name. None ignores it."""

import socket

import pytest

import vocabcast as vc


@pytest.mark.parametrize(
    "command_line",
    [
        "count BOOK --match a --match b",
        "count BOOK --step 10",
        "count BOOK --sheet 1",
        "count BOOK --keep-elements note",
        "count BOOK --format text --header",
        "forecast --example shakespeare --match a",
        "forecast --example shakespeare --encoding cp1252",
        "forecast BOOK --model gigp --sampling random",
        "fit BOOK --model heaps --cost bogus",
        "fit BOOK --model gigp --optimiser paper",
        "fit BOOK --resample documents",
        "describe BOOK --measures V --window 50",
        "compare LIST LIST --measure mtld --coverage 0.5",
        "compare LIST LIST --permutations 99",
        "count LIST --ngram 2",
        "count LIST --keep-gutenberg",
    ],
)
def test_inapplicable_option_is_rejected_by_name(cli, book, sample, tmp_path, command_line):
    paths = {"BOOK": book, "LIST": tmp_path / "list.tfl"}
    vc.write(sample, paths["LIST"])
    arguments = command_line.split()
    last_flag = [argument for argument in arguments if argument.startswith("--")][-1]
    assert last_flag in cli(*(paths.get(argument, argument) for argument in arguments), status=2).stderr


def test_scheduler_is_rejected_for_in_memory_data(cli):
    with socket.socket() as reserved_socket:  # Reserves a port, so that a faulty check cannot reach another service.
        reserved_socket.bind(("127.0.0.1", 0))
        host, port = reserved_socket.getsockname()
        result = cli("forecast", "--example", "shakespeare", "--scheduler", f"tcp://{host}:{port}", status=2)
    assert "--scheduler" in result.stderr
