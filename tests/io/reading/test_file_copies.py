"""One text in two forms is counted once, or asked about. Different texts with one name are both counted."""

import bz2
import gzip

import pytest
from support.errors import get_note_codes, get_readings
from support.example_files import make_prose
from support.file_builders import build_docx, build_docx_run, build_tar, build_zip

import vocabcast as vc

TEXTS = {f"{index}.txt": make_prose(100, index).encode() for index in range(4)}
EDITED = {name: text + b" more" for name, text in TEXTS.items()}
OTHERS = {name: make_prose(100, 10 + index).encode() for index, name in enumerate(TEXTS)}


def convert_texts(texts, template, convert):
    """Return `texts` with `convert` applied to each, and its stem put into the name `template`."""
    return {template.format(name.removesuffix(".txt")): convert(text) for name, text in texts.items()}


def build_document(text):
    """Return a Word file of `text`."""
    return build_docx(f"<w:p>{build_docx_run(text.decode())}</w:p>")


COPIES = {
    "gzip": convert_texts(TEXTS, "{}.txt.gz", gzip.compress),
    "renamed bzip2": convert_texts(TEXTS, "packed/copy{}.txt.bz2", bz2.compress),
    "zip": {"all.zip": build_zip(TEXTS)},
    "renamed tar": {"all.tgz": build_tar(convert_texts(TEXTS, "x/copy{}.txt", bytes))},
    "gzip in zip": {"all.zip": build_zip(convert_texts(TEXTS, "{}.txt.gz", gzip.compress))},
    "one zip each": convert_texts(TEXTS, "{}.zip", lambda text: build_zip({"book.txt": text})),
}
VERSIONS = {
    "gzip": convert_texts(EDITED, "{}.txt.gz", gzip.compress),
    "zip": {"all.zip": build_zip(EDITED)},
    "tar": {"old/all.tgz": build_tar(convert_texts(EDITED, "x/{}.txt", bytes))},
    "html": convert_texts(EDITED, "{}.html", lambda text: b"<html><p>%s</p></html>" % text),
    "word": convert_texts(EDITED, "word/{}.docx", build_document),
}


@pytest.fixture
def write_files(write_file, tmp_path):
    """A function that writes a mapping of files, and returns their directory."""

    def write_directory(files):
        """Write `files` into one directory."""
        for name, content in files.items():
            write_file(content, f"in/{name}")
        return tmp_path / "in"

    return write_directory


def count_readings(path, **keywords):
    """Return the sorted numbers of tokens that the offered readings of `path` give."""
    return sorted(vc.count(path, **keywords | item).n_tokens for item in get_readings(vc.count, path, **keywords))


@pytest.mark.parametrize("kind", COPIES)
def test_identical_copies_are_counted_once_with_note(write_files, kind):
    tally = vc.count(write_files(TEXTS | COPIES[kind]))
    assert (tally.n_tokens, get_note_codes(tally)) == (400, ["files_skipped"])


@pytest.mark.parametrize("kind", COPIES)
def test_copies_among_named_files_are_counted_once(write_files, kind):
    assert vc.count(sorted(write_files(TEXTS | COPIES[kind]).iterdir())).n_tokens == 400


@pytest.mark.parametrize("kind", COPIES)
def test_including_all_files_counts_copies(write_files, kind):
    assert vc.count(write_files(TEXTS | COPIES[kind]), include="*").n_tokens == 800


def test_pattern_for_each_form_counts_both(write_files):
    assert vc.count(write_files(TEXTS | COPIES["gzip"]), include=["*.txt", "*.gz"]).n_tokens == 800


def test_one_pattern_for_both_forms_is_asked_about(write_files):
    assert count_readings(write_files(TEXTS | COPIES["zip"]), include="*.txt") == [400, 400, 800]


@pytest.mark.parametrize("kind", VERSIONS)
def test_versions_are_asked_about(write_files, kind):
    assert count_readings(write_files(TEXTS | VERSIONS[kind] | {"cover.png": b"\0"})) == [400, 404, 804]


def test_versions_in_two_inputs_are_asked_about(write_files, write_file):
    assert count_readings([write_files(TEXTS), write_file(build_zip(EDITED), "all.zip")]) == [400, 404, 804]


def test_unedited_file_stays_single_in_every_reading(write_files):
    directory = write_files(TEXTS | {"all.zip": build_zip(EDITED | {"0.txt": TEXTS["0.txt"]})})
    assert count_readings(directory) == [400, 403, 803]


def test_three_forms_are_settled_by_one_reading(write_files):
    assert 400 in count_readings(write_files(TEXTS | VERSIONS["html"] | VERSIONS["word"]))


def test_different_texts_with_same_names_are_all_counted(write_files):
    files = TEXTS | {"other.zip": build_zip(OTHERS)}
    assert vc.count(write_files(files)).n_tokens == 800


def test_repeated_documents_stay_repeated(write_files):
    texts = TEXTS | {"again.txt": TEXTS["0.txt"]}
    assert vc.count(write_files(texts | {"all.zip": build_zip(texts)})).n_tokens == 500


def test_shards_may_share_document(write_files):
    shards = {"a.zip": build_zip(TEXTS), "b.zip": build_zip(OTHERS | {"reprint.txt": TEXTS["0.txt"]})}
    assert vc.count(write_files(shards)).n_tokens == 900
