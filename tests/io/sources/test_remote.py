"""Files on HTTP and S3 servers, which these tests start on the loopback interface."""

import gzip
import io
import json
import traceback

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.errors import raises_code
from support.example_files import make_prose
from support.file_builders import build_tar, build_zip
from support.servers import start_file_server

import vocabcast as vc
from vocabcast.io.sources.remote import find_remote_sources

SECRET = "c0nfidential"
TEXT = make_prose(3000, 0).encode()
CONTENTS = {
    "a.txt": TEXT,
    "a.txt.gz": gzip.compress(TEXT),
    "a.jsonl": json.dumps({"text": TEXT.decode()}).encode(),
    "a.zip": build_zip({"a.txt": TEXT}),
    "a.tar.gz": build_tar({"a.txt": TEXT}),
}


@pytest.fixture
def server():
    """A running HTTP server with no files."""
    with start_file_server() as server:
        yield server


@pytest.fixture(scope="module")
def corpus_files():
    """One corpus of about 14 MB, as plain text, as JSON Lines, and as Parquet with 3,000 row groups."""
    lines = make_prose(2_400_000, 1).splitlines()
    texts = ["\n".join(lines[start : start + 10]) for start in range(0, len(lines), 10)]
    parquet = io.BytesIO()
    pq.write_table(pa.table({"text": texts}), parquet, row_group_size=7, write_statistics=False)
    records = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    return {"c.txt": "\n".join(texts).encode(), "c.jsonl": records.encode(), "c.parquet": parquet.getvalue()}


@pytest.fixture(scope="module")
def s3_options():
    """The storage options for an S3 server with the empty bucket `corpus`. The endpoint and dummy keys are explicit."""
    import s3fs
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    options = {"endpoint_url": f"http://127.0.0.1:{server.get_host_and_port()[1]}", "key": "dummy", "secret": SECRET}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        s3fs.S3FileSystem(**options).mkdir("corpus")
        yield options
    server.stop()


def upload_objects(options, contents):
    """Store the bytes in `contents` in the bucket `corpus`, by key."""
    import s3fs

    s3fs.S3FileSystem(**options).pipe({f"corpus/{key}": content for key, content in contents.items()})


@pytest.mark.parametrize("supports_ranges", [True, False])
@pytest.mark.parametrize("name", CONTENTS)
def test_url_gives_counts_of_local_file(server, name, supports_ranges):
    server.supports_ranges = supports_ranges
    assert vc.count(server.add_file(name, CONTENTS[name])).spectrum == vc.read_text(TEXT.decode()).spectrum


def test_list_of_urls_is_joined(server):
    urls = [server.add_file("a.txt", b"one two"), server.add_file("b.txt", b"two three")]
    assert list(vc.read(urls)) == ["one", "two", "two", "three"]


def test_command_takes_url(server, cli_json):
    assert cli_json("count", server.add_file("a//b.txt", b"one two two"))["tokens"] == 3


def test_any_seeks_and_reads_give_bytes_of_file(server):
    (source,), _ = find_remote_sources(server.add_file("a.txt", TEXT), {})
    offsets = st.integers(0, len(TEXT) + 10)

    @given(st.lists(offsets, max_size=3), st.lists(st.tuples(st.none() | offsets, st.integers(0, 5000)), max_size=4))
    def check_reads(prefetched_offsets, reads):
        expected = io.BytesIO(TEXT)
        with source.open() as stream:
            stream.prefetch_ranges((offset - 99, offset + 900) for offset in sorted(prefetched_offsets))
            for offset, length in reads:
                if offset is not None:
                    assert stream.seek(offset) == expected.seek(offset)
                assert stream.read(length) == expected.read(length)

    check_reads()


def test_missing_url_raises(server):
    with raises_code("file_not_found"):
        vc.count(f"http://{server.address}/missing.txt")


@pytest.mark.parametrize("supports_ranges", [True, False])
def test_dropped_connection_raises(server, supports_ranges):
    server.supports_ranges, server.max_body_bytes = supports_ranges, len(TEXT) // 2
    with raises_code("remote_read_failed"):
        vc.count(server.add_file("a.txt", TEXT))


def test_file_that_changes_on_server_raises(server):
    (source,), _ = find_remote_sources(server.add_file("a.txt", TEXT), {})
    server.add_file("a.txt", TEXT + b" more")
    with raises_code("file_changed"):
        list(source.iter_raw_chunks())


@pytest.mark.slow
@pytest.mark.parametrize("command", ["count --save a.npz", "describe --csv a.csv", "fit --save a.json", "report"])
def test_credentials_reach_no_output(server, cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    server.credentials = f"user:{SECRET}"
    server.add_file("a.jsonl", CONTENTS["a.jsonl"])
    url = f"http://user:{SECRET}@{server.address}/a.jsonl?signature={SECRET}"
    result = cli(*command.split(), url, "--json", "--storage-option", "allow_redirects=false")
    (output_path,) = tmp_path.iterdir()
    assert SECRET not in result.output
    assert SECRET.encode() not in output_path.read_bytes()
    assert b"allow_redirects" not in output_path.read_bytes()


@pytest.mark.parametrize("name", ["a.txt", "missing.txt"])
def test_credentials_reach_no_error(server, name):
    server.credentials = "user:other" if name == "a.txt" else None
    server.add_file("a.txt", TEXT)
    with pytest.raises(vc.InputError) as caught:
        vc.count(f"http://user:{SECRET}@{server.address}/{name}?signature={SECRET}")
    assert SECRET not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("option", ["stopwords", "metadata", "tokenizer"])
def test_url_as_option_value_raises(book, option):
    with raises_code("url_not_supported"):
        vc.count(book, **{option: f"http://user:{SECRET}@127.0.0.1/a.txt"})


@pytest.mark.parametrize("flag", ["--save", "--csv", "--plot", "--include"])
def test_url_as_flag_value_is_rejected_without_credentials(cli, book, flag):
    assert SECRET not in cli("count", book, flag, f"s3://user:{SECRET}@corpus/a", status=2).output


def test_url_as_saved_fit_or_output_raises(book):
    with raises_code("url_not_supported"):
        vc.load_fit("s3://corpus/a.json")
    with raises_code("url_not_supported"):
        vc.write(vc.count(book), "s3://corpus/a.npz")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["c.txt", "c.jsonl", "c.parquet"])
def test_estimate_fetches_small_share_and_equals_local_estimate(server, corpus_files, write_file, name):
    content = corpus_files[name]
    result = vc.estimate(server.add_file(name, content), "1%")
    assert result.types == vc.estimate(write_file(content, name), "1%").types
    # Beside the blocks or row groups that were drawn, only a footer or the ends of lines are fetched.
    assert sum(server.body_sizes) < 2 * result.effort.bytes_read < len(content) / 3


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["texts", "texts/", "texts/*.txt"])
def test_s3_prefix_and_glob_give_files_in_natural_order(s3_options, pattern):
    upload_objects(s3_options, {"texts/10.txt": b"three", "texts/2.txt": b"one two", "other/3.txt": b"four"})
    sample = vc.read(f"s3://corpus/{pattern}", storage_options=s3_options)
    assert list(sample) == ["one", "two", "three"]
    assert [record["file"] for record in sample.metadata] == ["s3://corpus/texts/2.txt", "s3://corpus/texts/10.txt"]


@pytest.mark.slow
def test_s3_keys_reach_no_output(s3_options, cli, tmp_path):
    upload_objects(s3_options, {"a.txt": TEXT})
    flags = [argument for key, value in s3_options.items() for argument in ("--storage-option", f"{key}={value}")]
    result = cli("count", "s3://corpus/a.txt", *flags, "--json", "--methods", "--save", tmp_path / "a.npz")
    assert json.loads(result.stdout)["tokens"] == 3000
    assert SECRET not in result.output
    assert SECRET.encode() not in (tmp_path / "a.npz").read_bytes()


@pytest.mark.slow
def test_estimate_on_s3_equals_local_estimate(s3_options, corpus_files, write_file):
    upload_objects(s3_options, {"c.txt": corpus_files["c.txt"]})
    result = vc.estimate("s3://corpus/c.txt", "0.5%", storage_options=s3_options)
    assert result.types == vc.estimate(write_file(corpus_files["c.txt"]), "0.5%").types


def test_unknown_scheme_raises():
    with raises_code("unknown_scheme"):
        vc.count("htp://corpus/a.txt")
