"""Tests of the download and the checksums of the books in Tunnicliffe & Hunter's Table 1."""

import gzip
import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import books
import pytest

BOOK_BYTES = "Caf\xe9 society, caf\xe9 life".encode("latin-1")
ROW = {
    "repository": "owner/book",
    "commit": "abc123",
    "path": "1 8.txt",
    "encoding": "latin-1",
    "sha256": hashlib.sha256(BOOK_BYTES).hexdigest(),
}


@pytest.fixture
def served_path(tmp_path):
    """The file that the local mirror serves for `ROW`."""
    path = tmp_path / "site/owner/book/abc123/1 8.txt"
    path.parent.mkdir(parents=True)
    path.write_bytes(BOOK_BYTES)
    return path


@pytest.fixture
def download_options(tmp_path, served_path, monkeypatch):
    """Keyword arguments of `read_book` for a running local mirror and an empty cache."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield {"mirror_url": f"http://127.0.0.1:{server.server_port}", "cache_directory": tmp_path / "cache"}
        server.shutdown()


@pytest.fixture(scope="module")
def public_domain_rows():
    """The rows of Table 1 that name a file."""
    return [row for row in books.read_paper_table() if row["file"]]


def test_read_book_tokenizes_download_by_ascii_rule(download_options):
    assert list(books.read_book(ROW, **download_options)) == ["caf", "society", "caf", "life"]


def test_read_book_raises_on_checksum_mismatch(download_options):
    with pytest.raises(ValueError, match="SHA256"):
        books.read_book({**ROW, "sha256": "0" * 64}, **download_options)


def test_read_book_reuses_cached_download(download_options, served_path):
    books.read_book(ROW, **download_options)
    served_path.unlink()
    assert books.read_book(ROW, **download_options).n_tokens == 4


def test_paper_table_lists_41_public_domain_books(public_domain_rows):
    assert len(public_domain_rows) == 41


def test_checksums_match_books_in_original_encodings(shared, public_domain_rows):
    for row in public_domain_rows:
        text = gzip.decompress((shared / "data/table1" / row["file"]).read_bytes()).decode()
        assert hashlib.sha256(text.encode(row["encoding"])).hexdigest() == row["sha256"]
