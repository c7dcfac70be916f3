"""The recognition and redaction of URLs."""

import pytest

from vocabcast._utils.urls import Url, is_url, redact_url


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://example.org/a.txt", "https://example.org/a.txt"),
        ("https://example.org:8080/a@2.txt", "https://example.org:8080/a@2.txt"),
        ("https://token@example.org/a.txt", "https://example.org/a.txt"),
        ("https://user:secret@example.org:8080/a.txt", "https://example.org:8080/a.txt"),
        ("https://user:12345@example.org/a.txt", "https://example.org/a.txt"),
        ("s3://key:se/c?r@et@bucket/a.txt", "s3://bucket/a.txt"),
        ("https://example.org/a.txt?X-Amz-Signature=secret#secret", "https://example.org/a.txt"),
        ("simplecache::https://user:secret@example.org/a.txt", "simplecache::https://example.org/a.txt"),
        ("http://[::1]:80/a@2.txt", "http://[::1]:80/a@2.txt"),
    ],
)
def test_redact_url_removes_credentials_and_keeps_location(url, expected):
    assert redact_url(url) == str(Url(url)) == expected


@pytest.mark.parametrize("name", ["C://corpus/a.txt", "corpus/http://a", "see http://example.org", "", 3])
def test_local_name_is_no_url(name):
    assert not is_url(name)
