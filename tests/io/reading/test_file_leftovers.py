"""Second copies, leftovers of tools and files of other kinds do not change a count silently."""

import gzip
import json

import pytest
from support.errors import get_note_codes, get_readings, raises_code
from support.example_files import make_prose

import vocabcast as vc

TEXTS = [make_prose(100, seed) for seed in range(6)]
RECORDS = [json.dumps({"text": text}) + "\n" for text in TEXTS]


@pytest.fixture
def write_files(write_file, tmp_path):
    """A function that writes a mapping of files, and returns their directory."""

    def write_directory(files):
        """Write `files` into one directory."""
        for name, content in files.items():
            write_file(content, f"in/{name}")
        return tmp_path / "in"

    return write_directory


def make_tree(directory, texts):
    """Return a mapping of numbered files in `directory` to `texts`."""
    return {f"{directory}/{index}.txt": text for index, text in enumerate(texts)}


def count_readings(path):
    """Return the sorted numbers of tokens that the offered readings of `path` give."""
    return sorted(vc.count(path, **reading).n_tokens for reading in get_readings(vc.count, path))


@pytest.mark.parametrize("convert", [str, str.upper, lambda text: text + "\r\n"])
def test_repeated_tree_is_asked_about(write_files, convert):
    files = make_tree("a/x", TEXTS[:3]) | make_tree("b/x", TEXTS[3:]) | make_tree("c/x", map(convert, TEXTS[:3]))
    assert count_readings(write_files(files)) == [600, 600, 900]


def test_parallel_trees_are_counted(write_files):
    tally = vc.count(write_files(make_tree("en", TEXTS[:3]) | make_tree("de", TEXTS[3:])))
    assert (tally.n_tokens, get_note_codes(tally)) == (600, [])


def test_identical_file_is_reported(write_files):
    tally = vc.count(write_files(make_tree("a", TEXTS) | {"a/0 (1).txt": TEXTS[0]}))
    assert (tally.n_tokens, get_note_codes(tally)) == (700, ["identical_files_counted"])


def test_file_that_merges_splits_is_asked_about(write_files):
    splits = {"train.jsonl": "".join(RECORDS[:4]), "test.jsonl": "".join(RECORDS[4:])}
    assert count_readings(write_files(splits | {"all.jsonl": "".join(reversed(RECORDS))})) == [600, 600, 1200]


def test_spark_leftovers_are_not_counted(write_files):
    files = {"a.json.gz": gzip.compress(RECORDS[0].encode()), "_SUCCESS": "", "_temporary/0/a.json": RECORDS[1]}
    assert vc.count(write_files(files)).n_tokens == 100


def test_dataset_cache_is_not_counted(write_files):
    pyarrow = pytest.importorskip("pyarrow")
    directory, table = write_files({"dataset_info.json": "{}"}), pyarrow.table({"text": TEXTS})
    for name in ("train.arrow", "cache-0a1b.arrow"):
        with pyarrow.ipc.new_stream(str(directory / name), table.schema) as writer:
            writer.write_table(table)
    assert vc.count(directory).n_tokens == vc.count(sorted(directory.iterdir())).n_tokens == 600


def test_delta_table_is_read_at_latest_version(write_files):
    commits = ['{"add": {"path": "a.jsonl"}}', '{"remove": {"path": "a.jsonl"}}\n{"add": {"path": "b%20c.jsonl"}}']
    files = {f"_delta_log/{version:020}.json": commit for version, commit in enumerate(commits)}
    directory = write_files(files | {"a.jsonl": "".join(RECORDS), "b c.jsonl": RECORDS[0]})
    assert vc.count(directory).n_tokens == 100
    (directory / next(iter(files))).unlink()
    with raises_code("unsupported_delta_log"):
        vc.count(directory)
    assert vc.count(directory, exclude="_delta_log").n_tokens == 700


def test_code_is_left_out_only_beside_texts(write_files):
    assert vc.count(write_files({"clean.py": "import re", "Makefile": "all"})).n_tokens == 3
    assert vc.count(write_files(make_tree("a", TEXTS))).n_tokens == 600


@pytest.mark.parametrize(("name", "expected"), [("a.js", [100, 600, 700]), ("a.txt.orig", [100, 700])])
def test_large_skipped_file_is_asked_about(write_files, name, expected):
    assert count_readings(write_files({"a.txt": make_prose(100, 9), name: "\n".join(TEXTS)})) == expected


def test_json_with_records_of_json_lines_is_read(write_files):
    files = {"train.jsonl": "".join(RECORDS[1:]), "dev.json": f"[{RECORDS[0]}]", "info.json": '{"version": 1}'}
    assert vc.count(write_files(files)).n_tokens == 600


def test_reading_includes_one_format_if_others_are_unreadable(write_files):
    rows = (f"{index}\t{word}" + "\t_" * 8 for index, word in enumerate(TEXTS[0].split(), 1))
    files = {"a.conllu": "\n".join(rows) + "\n\n", "a.txt": TEXTS[0], "stats.xml": "<size>3</size>", "eval.log": "ok"}
    assert {"include": ("*.conllu",)} in get_readings(vc.count, write_files(files))


def test_reading_excludes_file_without_text_column(write_files):
    directory = write_files({"a.jsonl": "".join(RECORDS), "b.jsonl": '{"id": 1, "error": "It timed out again"}\n' * 3})
    assert vc.count(directory, **get_readings(vc.count, directory)[-1]).n_tokens == 600


def test_unpacked_document_is_rejected(write_files):
    with raises_code("unpacked_document"):
        vc.count(write_files({"mimetype": "application/epub+zip", "META-INF/container.xml": "<container/>"}))


def test_condition_on_partition_directory_advises_include(write_files):
    directory = write_files({"lang=en/a.jsonl": RECORDS[0], "lang=de/a.jsonl": RECORDS[1]})
    with raises_code("invalid_choice") as caught:
        vc.count(directory, where="lang=en")
    assert caught.value.options == ("include",)


def test_reading_includes_main_kind_of_text(write_files):
    rows = (f"{index}\t{word}" + "\t_" * 8 for index, word in enumerate(TEXTS[0].split(), 1))
    assert count_readings(write_files({"b.conllu": "\n".join(rows) + "\n\n", "a.md": "Some advice"})) == [100]
