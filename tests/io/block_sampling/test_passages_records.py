"""`estimate` treats the records that it samples as `count` does."""

import gzip

import pytest
from pytest import approx
from support.errors import get_note_codes, get_readings, raises_code
from support.record_files import build_warc_record, encode_records
from support.samples import make_word

import vocabcast as vc

TEXTS = [" ".join(make_word(index * step % 3001) for step in range(1, 21)) for index in range(10_000)]
TOKEN_COUNT = 200_000
pytestmark = pytest.mark.slow


def require_sampled_total(result, token_count):
    """Assert that `result` is from a sample, and is close to `token_count`."""
    assert not result.exact
    assert result.tokens.estimate == approx(token_count, rel=0.1)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json.gz", "a.parquet", "a.arrow"])
def test_paths_and_several_columns(write_file, name):
    records = [{"title": text, "messages": [{"role": "user", "content": text}]} for text in TEXTS]
    result = vc.estimate(
        write_file(encode_records(records, name), name), 0.2, text_column=["title", "messages.content"]
    )
    require_sampled_total(result, 2 * TOKEN_COUNT)


def test_web_archive(write_file):
    content = b"".join(build_warc_record("conversion", text.encode()) for text in TEXTS)
    require_sampled_total(vc.estimate(write_file(content, "a.wet"), 0.2), TOKEN_COUNT)


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_large_share_without_text_is_asked_about(write_file, name):
    records = [{"text" if index < 5000 else "content": text} for index, text in enumerate(TEXTS)]
    path = write_file(encode_records(records, name), name)
    require_sampled_total(vc.estimate(path, 0.2, **get_readings(vc.estimate, path, 0.2)[0]), TOKEN_COUNT)


def test_small_share_without_text_is_reported(write_file):
    records = [{"text" if index % 30 else "content": text} for index, text in enumerate(TEXTS)]
    result = vc.estimate(write_file(encode_records(records, "a.jsonl"), "a.jsonl"), 0.2)
    assert result.data.origin.note_records[0].params["omitted_count"] == approx(0.2 * 334, rel=0.4)


@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_file_cut_inside_its_last_record_is_an_error(write_file, suffix):
    content = encode_records([{"text": text} for text in TEXTS], "a.jsonl")[:-9]
    path = write_file(gzip.compress(content, 1) if suffix else content, f"a.jsonl{suffix}")
    with raises_code("invalid_json") as caught:
        vc.estimate(path, 0.1)
    assert caught.value.params["location"] == f"{path}, line 10000"


def test_malformed_records_are_skipped_and_reported(write_file):
    lines = encode_records([{"text": text} for text in TEXTS], "a.jsonl").splitlines()
    content = b"\n".join(line if index % 50 else line[:-1] for index, line in enumerate(lines))
    result = vc.estimate(write_file(content, "a.jsonl"), 0.2, skip_invalid=True)
    require_sampled_total(result, TOKEN_COUNT)
    assert "invalid_records_skipped" in get_note_codes(result.data)


def test_long_tokens_are_skipped_or_located_when_seeking(write_file):
    path = write_file("\n".join([*TEXTS[:5000], "é" * 400_000, *TEXTS[5000:]]).encode(), "a.txt")
    with raises_code("token_too_long") as error_info:
        vc.estimate(path, 0.3)
    assert error_info.value.params["location"].endswith("line 5001")
    require_sampled_total(vc.estimate(path, 0.3, skip_invalid=True), TOKEN_COUNT)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json.gz", "a.parquet", "a.arrow"])
@pytest.mark.parametrize("is_directory", [False, True])
def test_empty_shard_is_treated_as_by_count(write_file, name, is_directory):
    paths = [write_file(encode_records([{"text": text} for text in TEXTS], name), name), write_file(b"", f"b{name}")]
    codes = []
    for function in (vc.count, vc.estimate):
        try:
            codes.append(function(paths[0].parent if is_directory else paths) and None)
        except vc.InputError as error:
            codes.append(error.code)
    assert codes[0] == codes[1]
