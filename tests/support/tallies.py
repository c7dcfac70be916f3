"""Comparison of tallies."""

from numpy.testing import assert_array_equal


def assert_tallies_equal(actual, expected):
    """Assert that the tallies `actual` and `expected` have the same types, counts, positions and documents."""
    assert actual.types == expected.types
    for column in ("counts", "first", "second", "last", "documents", "document_ends"):
        assert_array_equal(getattr(actual, column), getattr(expected, column), err_msg=column)
