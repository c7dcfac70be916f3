"""`include`, `exclude`, and the files that are left out by default: each is reported, and none is much of the text."""

import json
import os
from pathlib import Path

import pytest
from support.errors import get_note_codes, get_readings, raises_code
from support.example_files import make_prose
from support.file_builders import build_csv, build_docx, build_docx_run, build_tar, build_xlsx, build_zip

import vocabcast as vc
from vocabcast.core.options import parse_read_options
from vocabcast.io.reading.input_files import find_input_files
from vocabcast.io.sources.listing import SkipReason

TEXTS = {name: make_prose(100, seed) for seed, name in enumerate(["a.txt", "b.md", "old/c.txt", "old/sub/d[1].txt"])}
STORIES = build_csv([("id", "text"), *((index, make_prose(100, 10 + index)) for index in range(6))])


@pytest.fixture(params=["directory", "zip", "tgz"])
def write_corpus(request, write_file, tmp_path):
    """A function that writes a mapping of files as a directory or an archive, and returns its path."""

    def write_files(files, name="corpus"):
        """Write `files` under `name`."""
        if request.param != "directory":
            return write_file((build_zip if request.param == "zip" else build_tar)(files), f"{name}.{request.param}")
        for path, content in files.items():
            write_file(content, f"{name}/{path}")
        return tmp_path / name

    return write_files


def list_selected(root, **keywords):
    """Return the paths below `root` of the files that are read."""
    sources = find_input_files([root], parse_read_options(keywords)).sources
    return [Path(source.name).relative_to(root).as_posix() for source in sources]


def list_skipped(root, **keywords):
    """Return the reason for each path below `root` that is left out."""
    skipped = find_input_files([root], parse_read_options(keywords)).skipped
    return {Path(file.name).relative_to(root).as_posix(): file.reason for file in skipped}


def count_readings(path, **keywords):
    """Return the sorted numbers of tokens that the offered readings of `path` give."""
    readings = get_readings(vc.count, path, **keywords)
    return sorted(vc.count(path, **keywords | reading).n_tokens for reading in readings)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.txt", ["a.txt", "old/c.txt", "old/sub/d[1].txt"]),
        ("./*.txt", ["a.txt"]),
        ("old/*.txt", ["old/c.txt"]),
        ("old/**/*.txt", ["old/c.txt", "old/sub/d[1].txt"]),
        ("old/", ["old/c.txt", "old/sub/d[1].txt"]),
        ("sub", ["old/sub/d[1].txt"]),
        ("d[1].txt", ["old/sub/d[1].txt"]),
        ("[ab].*", ["a.txt", "b.md"]),
    ],
)
def test_pattern_matches_name_or_path(write_corpus, pattern, expected):
    root = write_corpus(TEXTS)
    assert list_selected(root, include=pattern) == expected
    assert list_selected(root, exclude=pattern) == [name for name in TEXTS if name not in expected]


def test_pattern_may_start_with_input(write_corpus):
    root = write_corpus(TEXTS)
    assert list_selected(root, exclude=f"{root}/old") == ["a.txt", "b.md"]


def test_exclude_overrides_include(write_corpus):
    assert list_selected(write_corpus(TEXTS), include="*.txt", exclude="old") == ["a.txt"]


def test_pattern_matches_decomposed_name(write_corpus):
    assert list_selected(write_corpus({"e\u0301.txt": "one", "b.txt": "two"}), exclude="\xe9.txt") == ["b.txt"]


@pytest.mark.parametrize("option", ["include", "exclude"])
def test_pattern_without_match_is_rejected(write_corpus, option):
    with raises_code("pattern_not_matched"):
        vc.count(write_corpus(TEXTS), **{option: ["*.txt", "*.tx"]})


def test_excluding_every_file_is_rejected(write_corpus):
    with raises_code("directory_without_texts"):
        vc.count(write_corpus(TEXTS), exclude="*")


def test_excluded_archive_is_not_opened(write_corpus):
    assert list_selected(write_corpus({"a.txt": "one", "b.zip": b"damaged"}), exclude="b.zip") == ["a.txt"]


def test_patterns_apply_to_named_files(write_file):
    paths = [write_file(text, name) for name, text in TEXTS.items()]
    assert vc.count(paths, exclude="*.md").n_tokens == 300
    assert len(vc.describe(paths, "V", include="*.md").rows()) == 1


@pytest.mark.parametrize("keywords", [{"archive_encoding": "cp932"}, {"storage_options": {"anon": True}}])
def test_option_for_another_kind_of_input_is_rejected(write_file, keywords):
    with raises_code("option_not_applicable"):
        vc.count(write_file("one"), **keywords)


EXTRA_FILES = {
    "cover.png": SkipReason.MEDIA,
    "README.md": SkipReason.DOCUMENTATION,
    "a.txt~": SkipReason.COMPANION,
    "index.csv": SkipReason.TABLE,
    ".notes.txt": SkipReason.HIDDEN,
    ".drafts/e.txt": SkipReason.HIDDEN,
    "Thumbs.db": SkipReason.SYSTEM,
}


def test_every_file_is_read_or_reported(write_corpus):
    root = write_corpus(TEXTS | dict.fromkeys(EXTRA_FILES, "extra"))
    assert (list_selected(root), list_skipped(root)) == (list(TEXTS), EXTRA_FILES)
    assert vc.count(root).origin.note_records[0].params["omitted_count"] == len(EXTRA_FILES)


@pytest.mark.parametrize("name", EXTRA_FILES)
def test_include_overrides_default_exclusion(write_corpus, name):
    assert list_selected(write_corpus(TEXTS | dict.fromkeys(EXTRA_FILES, "extra")), include=name) == [name]


def test_leading_wildcard_does_not_match_hidden_files(write_corpus):
    root = write_corpus(
        {"a.txt": "one", "._a.txt": b"\0", ".ipynb_checkpoints/a-checkpoint.txt": "one", "~$a.txt": "x"}
    )
    assert list_selected(root, include="*.txt") == ["a.txt"]


def test_including_directory_keeps_defaults_inside_it(write_corpus):
    assert list_selected(write_corpus({"a/1.txt": "one", "a/1.png": b"\0", "b/2.txt": "two"}), include="a") == [
        "a/1.txt"
    ]


def test_included_stop_list_is_reported(write_file, tmp_path):
    write_file("one two", "a.txt")
    tally = vc.count(tmp_path, include="*.txt", stopwords=write_file("two", "stop.txt"))
    assert "default_exclusion_overridden" in get_note_codes(tally)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_pipe_and_tool_directory_are_reported(write_file, tmp_path):
    write_file("one", "a.txt")
    write_file("two", ".git/objects/b.txt")
    os.mkfifo(tmp_path / "pipe")
    assert list_skipped(tmp_path) == {".git": SkipReason.SYSTEM, "pipe": SkipReason.SPECIAL}


@pytest.mark.parametrize("name", ["Licence_to_Kill.txt", "LICENCE_TO_KILL.txt", "Read_me_a_story.txt", "ゼミ~/a.txt"])
def test_title_that_resembles_other_file_is_read(write_corpus, name):
    assert name in list_selected(write_corpus(TEXTS | {name: "one"}))


@pytest.mark.parametrize(
    "name", ["README.txt", "licence.txt", ".story.txt", ".drafts/story.txt", "story.bak", "story~"]
)
def test_large_share_of_text_is_asked_about(write_corpus, name):
    assert count_readings(write_corpus(TEXTS | {name: make_prose(600, 9), "a.png": b"\0"})) == [400, 1000]


def test_standard_licence_may_be_large(write_corpus):
    assert vc.count(write_corpus(TEXTS | {"LICENSE": make_prose(200, 9)})).n_tokens == 400


def test_table_of_texts_beside_texts_is_asked_about(write_corpus):
    assert count_readings(write_corpus(TEXTS | {"stories.csv": STORIES, "README": "about"})) == [400, 600, 1000]


def test_share_is_of_text_and_not_of_markup(write_corpus):
    document = build_docx(f"<w:p>{build_docx_run('one two')}</w:p>", styles=f"<!--{make_prose(20_000, 0)}-->")
    assert count_readings(write_corpus({"a.docx": document, "stories.csv": STORIES})) == [2, 600, 602]


def test_reading_that_would_fail_is_not_offered(write_corpus):
    frequencies = build_csv([("word", "count"), *((f"w{'x' * index}", 1 + 40 // index) for index in range(1, 60))])
    assert len(count_readings(write_corpus(TEXTS | {"list.csv": frequencies}))) == 2


@pytest.mark.parametrize("name", ["about.csv", "about.xlsx", "about.json"])
def test_table_that_names_texts_is_left_out(write_corpus, name):
    rows = [("tiedosto", "kuvaus"), *((Path(path).stem, "a label " * 9) for path in TEXTS)]
    contents = {
        "about.csv": build_csv(rows),
        "about.xlsx": build_xlsx(rows),
        "about.json": json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]),
    }
    assert list_skipped(write_corpus(TEXTS | {name: contents[name]})) == {name: SkipReason.TABLE}


def test_one_reading_settles_several_questions(write_corpus):
    root = write_corpus(TEXTS | {"stories.csv": STORIES, ".story.txt": make_prose(300, 9)})
    assert {400, 700, 1000, 1300} <= set(count_readings(root))


def test_one_reading_settles_several_inputs(write_corpus):
    roots = [write_corpus(TEXTS | {f"{name}.csv": STORIES}, name) for name in ("first", "second")]
    for reading in get_readings(vc.describe, {root.name: root for root in roots}, "V"):
        assert len(vc.describe({root.name: root for root in roots}, "V", **reading).rows()) == 2


def build_dataset(prefix="", shards=("data-0.jsonl", "data-1.jsonl")):
    """Return the files of a saved dataset. Its manifest names its shards, so their format does not matter."""
    files = {name: json.dumps({"text": prefix + name}) for name in (*shards, "cache-1f.jsonl")}
    files |= {"state.json": json.dumps({"_data_files": [{"filename": name} for name in shards]})}
    return {prefix + name: content for name, content in (files | {"dataset_info.json": "{}"}).items()}


DATASET_DICT = {
    "dataset_dict.json": '{"splits": ["train", "test"]}',
    **build_dataset("train/"),
    **build_dataset("test/"),
}


def test_saved_dataset_gives_only_listed_shards(write_corpus):
    root = write_corpus(build_dataset())
    assert list_selected(root) == ["data-0.jsonl", "data-1.jsonl"]
    assert list(list_skipped(root).values()) == [SkipReason.DATASET_FILE] * 3


def test_dataset_dict_gives_only_listed_splits(write_corpus):
    root = write_corpus(DATASET_DICT | build_dataset("stale/"))
    assert list_selected(root) == [f"{split}/data-{index}.jsonl" for split in ("test", "train") for index in (0, 1)]


@pytest.mark.parametrize("keywords", [{"include": "train"}, {"exclude": "test"}])
def test_pattern_selects_split(write_corpus, keywords):
    assert list_selected(write_corpus(DATASET_DICT), **keywords) == ["train/data-0.jsonl", "train/data-1.jsonl"]


@pytest.mark.parametrize("missing", ["train/data-1.jsonl", "test/"])
def test_missing_shard_or_split_is_rejected(write_corpus, missing):
    with raises_code("missing_shard"):
        vc.count(
            write_corpus({name: content for name, content in DATASET_DICT.items() if not name.startswith(missing)})
        )
