"""Validation of confidence levels."""

from support.errors import get_error_code


def test_level_above_one_is_rejected(cli, book):
    result = cli("forecast", book, "--level", "90", status=2)
    assert get_error_code(result) == "invalid_level"
    assert not result.stdout
