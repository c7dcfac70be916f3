"""WARC and WET web archives."""

import gzip
import hashlib
import zlib
from compression import zstd

import brotli
import pytest
from support.errors import get_readings, raises_code
from support.record_files import build_http_response, build_warc_record

import vocabcast as vc
from vocabcast.io.formats import http_payload

PAGE = b"<html><script>var x</script><p>Grey heron</p></html>"
CONVERSION = build_warc_record(
    "conversion", b"The ferry left", WARC_Target_URI="https://ferry.example/", WARC_Identified_Content_Language="eng"
)
COMPRESSORS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "DEFLATE": lambda body: zlib.compress(body, wbits=-15),
    "br": brotli.compress,
    "zstd": zstd.compress,
}


def build_response(*arguments, **keywords):
    """Return a response record with the result of `build_http_response`."""
    return build_warc_record("response", build_http_response(*arguments, **keywords))


def encode_chunks(body):
    """Return `body` in the chunked transfer coding, with a trailer."""
    chunks = (body[start : start + 11] for start in range(0, len(body), 11))
    return b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks) + b"0\r\nExpires: 0\r\n\r\n"


def test_pages_are_documents_and_other_records_are_reported(write_file):
    others = [build_warc_record("request", b"GET / HTTP/1.1\r\n\r\n"), build_response(b"x", "image/png")]
    records = [CONVERSION, *others, build_response(PAGE, status="404 Not Found"), build_response(PAGE)]
    sample = vc.read(write_file(b"".join(map(gzip.compress, records)), "a.warc.gz"))
    assert (" ".join(sample), sample.boundaries.tolist()) == ("the ferry left grey heron", [0, 3, 5])
    assert sample.origin.note_records[0].params["omitted_count"] == 3


def test_url_date_and_language_are_metadata(write_file):
    (record,) = vc.read(write_file(CONVERSION, "a.wet")).metadata
    assert (record["url"], record["date"][:10], record["language"]) == ("https://ferry.example/", "2020-01-02", "eng")


@pytest.mark.parametrize("coding", COMPRESSORS)
def test_chunked_and_compressed_payload_is_decoded(read_words, coding):
    body = encode_chunks(COMPRESSORS[coding](PAGE))
    assert (
        read_words(build_response(body, Transfer_Encoding="Chunked", Content_Encoding=coding), "a.warc") == "grey heron"
    )


def test_payload_that_was_stored_decoded_is_read(read_words):
    assert (
        read_words(build_response(PAGE, Transfer_Encoding="chunked", Content_Encoding="gzip"), "a.warc") == "grey heron"
    )


@pytest.mark.parametrize("media_type", ["text/html", "text/plain"])
def test_declared_charset_is_applied(read_words, media_type):
    assert (
        read_words(build_response("серая цапля".encode("koi8-r"), f"{media_type}; charset=KOI8-R"), "a.warc")
        == "серая цапля"
    )


@pytest.mark.parametrize(
    ("code", "record"),
    [
        ("invalid_payload", build_response(gzip.compress(PAGE, mtime=0)[:-9], Content_Encoding="gzip")),
        ("invalid_payload", build_response(encode_chunks(PAGE)[:40], Transfer_Encoding="chunked")),
        ("invalid_encoding", build_warc_record("conversion", b"caf\xe9")),
        (
            "digest_mismatch",
            build_warc_record("conversion", b"b", WARC_Block_Digest=f"sha1:{hashlib.sha1(b'a').hexdigest()}"),
        ),
    ],
    ids=["gzip", "chunked", "encoding", "digest"],
)
def test_malformed_record_is_an_error_unless_skipped(write_file, code, record):
    path = write_file(CONVERSION + record + CONVERSION, "a.warc")
    with raises_code(code) as caught:
        vc.count(path)
    assert (caught.value.params["location"], vc.count(path, skip_invalid=True).n_tokens) == (f"{path}, record 2", 6)


def test_page_that_the_crawler_cut_short_is_read(read_words):
    assert (
        read_words(build_warc_record("conversion", "un café".encode()[:-1], WARC_Truncated="length"), "a.warc")
        == "un caf"
    )


@pytest.mark.parametrize("coding", ["gzip", "br"])
def test_payload_past_the_limit_is_refused(write_file, monkeypatch, coding):
    monkeypatch.setattr(http_payload, "MAX_PAYLOAD_BYTES", 1000)
    with raises_code("payload_too_large"):
        vc.count(write_file(build_response(COMPRESSORS[coding](PAGE * 1000), Content_Encoding=coding), "a.warc"))


@pytest.mark.parametrize("encode", [bytes, gzip.compress])
def test_truncated_file_is_an_error(write_file, encode):
    first, second = encode(CONVERSION), encode(build_response(PAGE))
    for length in range(1, len(second) - 2, 3):
        with raises_code("damaged_file"):
            vc.count(write_file(first + second[:length], "a.warc"), skip_invalid=True)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("headers", [{}, {"WARC_Target_URI": "https://other.example/", "WARC_Refers_To": "<urn:a>"}])
def test_page_with_its_conversion_raises_question(write_file, step, headers):
    response = build_warc_record("response", build_http_response(PAGE), WARC_Record_ID="<urn:a>")
    path = write_file(
        b"".join([response, build_warc_record("conversion", b"A grey heron", **headers)][::step]), "a.warc"
    )
    texts = [" ".join(vc.read(path, **reading)) for reading in get_readings(vc.read, path)]
    assert texts == ["grey heron", "a grey heron"]


def test_text_resources_are_counted_without_crawler_logs(read_words):
    records = [
        build_warc_record("resource", PAGE, Content_Type="text/html"),
        build_warc_record("resource", b"The ferry left"),
        build_warc_record("resource", b"pixels", Content_Type="image/png"),
        build_warc_record("resource", b"saved", WARC_Target_URI="<metadata://crawler.example/wget.log>"),
    ]
    assert read_words(b"".join(records), "a.warc") == "grey heron the ferry left"


def test_several_languages_are_a_list(write_file):
    record = build_warc_record("conversion", b"grey heron", WARC_Identified_Content_Language="eng,deu")
    assert vc.count(write_file(record + CONVERSION, "a.wet"), where="language=eng").n_tokens == 5


def test_robots_file_is_omitted(read_words):
    response = build_http_response(b"Disallow: /", "text/plain")
    record = build_warc_record("response", response, WARC_Target_URI="https://island.example/robots.txt")
    assert read_words(record + CONVERSION, "a.warc") == "the ferry left"


def test_conversion_in_another_file_raises_question(write_file):
    paths = [write_file(build_response(PAGE), "a.warc"), write_file(build_warc_record("conversion", b"Heron"), "a.wet")]
    assert [vc.count(paths, **reading).n_tokens for reading in get_readings(vc.count, paths)] == [2, 1]


def test_encoding_applies_only_to_pages_without_declaration(write_file):
    late_declaration = b"<!--" + b" " * 2000 + b'--><meta charset="iso-8859-1"><p>caf\xe9'
    records = [build_response(late_declaration), build_response("<p>île".encode(), "text/html; charset=utf-8")]
    records.append(build_response("<p>цапля".encode("cp1251")))
    assert list(vc.read(write_file(b"".join(records), "a.warc"), encoding="cp1251")) == ["café", "île", "цапля"]


def test_gb2312_label_includes_gbk_characters(write_file):
    record = build_response("<p>請使用".encode("gbk"), "text/html; charset=gb2312")
    assert list(vc.read(write_file(record, "a.warc"), tokenizer="words")) == ["請使用"]
