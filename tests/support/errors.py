"""Assertions on the codes of errors and notes, which do not depend on their wording."""

import pytest

import vocabcast as vc


def raises_code(code, exception_type=vc.InputError):
    """Return a `pytest.raises` context that expects an `exception_type` with this `code`."""
    return pytest.raises(exception_type, check=lambda error: error.code == code)


def get_error(cli_result):
    """Return the `VocabcastError` that ended a command, from the result of the `cli` fixture."""
    assert cli_result.error is not None, f"The command raised no VocabcastError: {cli_result.output}"
    return cli_result.error


def get_error_code(cli_result):
    """Return the code of the error that ended a command."""
    return get_error(cli_result).code


def get_note_codes(result):
    """Return the codes of the notes of a result, or of data from `read` or `count`."""
    return [note.code for note in getattr(result, "origin", result).note_records]


def get_readings(function, *arguments, **keywords):
    """Call `function`, which must reject an ambiguous input, and return the keywords of each reading that it offers."""
    with pytest.raises(vc.InputError) as caught:
        function(*arguments, **keywords)
    assert caught.value.readings, f"The error offers no reading: {caught.value}"
    return caught.value.readings
