"""Fixtures for the tests of `vocabcast.io`."""

import pytest

import vocabcast as vc


@pytest.fixture
def read_words(write_file):
    """A function that writes `content` to the file `name`, reads it, and returns its tokens joined by spaces."""

    def read_joined_tokens(content, name, **options):
        """Return the space-separated tokens of `content`, read from a file called `name` with `options`."""
        return " ".join(vc.read(write_file(content, name), **options))

    return read_joined_tokens
