"""A saved corpus holds none of the user's directories, and its relative names still identify the files."""

import os
import shutil
from pathlib import Path

import pytest
from support.errors import get_note_codes, raises_code
from support.file_builders import build_zip
from support.format_examples import DOCUMENTS_BY_EXTENSION
from support.paths import STORED_DIRECTORY
from support.saved_corpora import copy_with_json
from support.wordpiece import write_wordpiece_tokenizer

import vocabcast as vc

TEXTS = {"x/a.txt": "one two", "x/b.txt": "two three three", "y/a.txt": "four"}
PRIVATE_WORDS = ("alice", "secret", "thesis", "pytest")


@pytest.fixture
def project(tmp_path, write_file, monkeypatch):
    """A directory below the home directory with `TEXTS`, also zipped, and a README, a stop list and metadata."""
    directory = tmp_path / "alice" / "secret, St. thesis"
    for name, text in TEXTS.items():
        write_file(text, directory / "corpus" / name)
    write_file("About", directory / "corpus/README.md")
    write_file(build_zip({**TEXTS, "README": "About"}), directory / "corpus.zip")
    write_file("two\n", directory / "stop.txt")
    rows = [
        f'"{directory}/corpus/{name}",{level}' for name, level in [("x/a.txt", "B1"), ("y/a.txt", "B2"), ("z", "C")]
    ]
    write_file("\n".join(["path,level", *rows]), directory / "levels.csv")
    working_directory = tmp_path / "work" / "here"
    working_directory.mkdir(parents=True)
    monkeypatch.setenv("HOME", str(directory.parent))
    monkeypatch.chdir(working_directory)
    return directory


def save_corpus(data, name="saved.npz", **reading):
    """Save `data` as `name`, assert that the file's bytes have no `PRIVATE_WORDS`, and return the loaded corpus."""
    vc.write(data, name, **reading)
    content = Path(name).read_bytes()
    assert [word for word in PRIVATE_WORDS if word.encode() in content] == []
    return vc.read(name)


def list_files(sample):
    """Return the file name of each document of `sample`."""
    return [record["file"] for record in sample.metadata]


@pytest.mark.parametrize("inputs", ["corpus", "corpus.zip", "corpus/*/*.txt", "corpus.zip/*/*.txt"])
@pytest.mark.parametrize("spelling", ["absolute", "home", "parent"])
def test_directories_are_removed(project, inputs, spelling):
    directory = {"absolute": project, "home": f"~/{project.name}", "parent": os.path.relpath(project)}[spelling]
    assert list_files(save_corpus(f"{directory}/{inputs}", stopwords=f"{directory}/stop.txt")) == list(TEXTS)


def test_save_flag_removes_directories(project, cli):
    cli("count", project / "corpus", "--save", "saved.npz")
    assert b"alice" not in Path("saved.npz").read_bytes()


@pytest.mark.parametrize("extension", DOCUMENTS_BY_EXTENSION)
def test_directories_are_removed_for_each_format(project, write_file, extension):
    path = write_file(DOCUMENTS_BY_EXTENSION[extension], project / f"a.{extension}")
    assert set(list_files(save_corpus(path))) == {path.name}


@pytest.mark.parametrize("inputs", [["corpus"], ["corpus.zip"], ["corpus/*/*.txt", "corpus/x/a.txt"]])
def test_tally_notes_lose_directories(project, inputs):
    tally = vc.count([project / name for name in inputs])
    assert get_note_codes(save_corpus(tally)) == get_note_codes(tally) != []


def test_metadata_table_and_its_path_column_lose_directories(project):
    sample = save_corpus(project / "corpus", metadata=project / "levels.csv")
    assert sample.origin.options.metadata == "levels.csv"
    assert [record.get("path") for record in sample.metadata] == ["x/a.txt", None, "y/a.txt"]


@pytest.mark.parametrize(("column", "values"), [("folder", ["x"]), ("file", ["x/a.txt", "y/a.txt"])])
def test_conditions_lose_directories(write_file, tmp_path, monkeypatch, column, values):
    paths = [write_file(text, f"secret/{name}") for name, text in TEXTS.items()]
    monkeypatch.chdir(tmp_path)
    where = f"{column}={','.join(str(tmp_path / 'secret' / value) for value in values)}"
    assert save_corpus(paths, where=where).n_documents == 2


def test_name_of_home_directory_is_not_stored(project, write_file):
    paths = [write_file("one", "alice/a.txt"), write_file("two", "other/a.txt")]
    assert "home/a.txt" in list_files(save_corpus(paths))


def test_values_that_resemble_paths_are_unchanged(project):
    records = [{"text": "one two", "link": link} for link in ("/wiki/Cat", "../cat.png", "/s", "~ish")]
    sample = save_corpus(records, match="/|o")
    assert [record["link"] for record in sample.metadata] == [record["link"] for record in records]
    assert sample.origin.options.match == "/|o"


def test_relative_paths_are_unchanged(project):
    shutil.copytree(project, "data")
    original = vc.read("data/corpus", stopwords="data/stop.txt")
    loaded = save_corpus(original)
    assert list_files(loaded) == [f"data/corpus/{name}" for name in TEXTS]
    assert (loaded.origin.settings, loaded.origin.notes) == (original.origin.settings, original.origin.notes)


def test_shortened_name_differs_from_relative_name(project):
    Path("a.txt").write_text("five")
    assert list_files(save_corpus(["a.txt", project / "corpus/x/a.txt"])) == ["a.txt", "external/a.txt"]


@pytest.mark.parametrize("name", ["corpus-v2.npz", "tally-v2.npz"])
@pytest.mark.parametrize(
    "directory", ["/Users/alice/secret thesis/", "C:\\Users\\alice\\secret thesis\\", "../../alice/"]
)
def test_saving_old_version_again_removes_directories(project, name, directory):
    old_path = copy_with_json(
        STORED_DIRECTORY / name,
        Path("old.npz"),
        metadata=[{"file": f"{directory}a.txt"}, {"file": f"{directory}b.txt"}],
        settings={"stopwords": f"{directory}stop.txt", "tokenizer": f"{directory}tokenizer.json"},
        notes=[
            f"{directory}a.txt and 1 more: joined to {directory}t.csv by 'id'. No row: {directory}b.txt, {directory}c."
        ],
    )
    loaded = save_corpus(old_path)
    assert loaded.origin.notes[0] == "a.txt and 1 more: joined to t.csv by 'id'. No row: b.txt, c."


@pytest.mark.parametrize(("column", "groups"), [("file", list(TEXTS)), ("folder", ["x", "y"])])
def test_saved_corpus_can_be_grouped(project, column, groups):
    assert list(vc.group_documents(save_corpus(project / "corpus"), column)) == groups


def test_table_of_absolute_paths_joins_to_saved_corpus(project):
    save_corpus(project / "corpus")
    sample = vc.read("saved.npz", metadata=project / "levels.csv")
    assert [record.get("level") for record in sample.metadata] == ["B1", None, "B2"]


def test_table_of_longer_paths_does_not_join_to_unsaved_files(project, monkeypatch):
    monkeypatch.chdir(project / "corpus/x")
    with raises_code("metadata_not_matched"):
        vc.read("b.txt", metadata=[{"path": "y/b.txt"}])


def test_merged_corpora_keep_files_and_directories_apart(project):
    for name in "xy":
        save_corpus(project / "corpus" / name, f"{name}.npz")
    merged = save_corpus([Path("x.npz").absolute(), Path("y.npz").absolute()])
    assert list_files(merged) == ["x.npz/a.txt", "x.npz/b.txt", "y.npz/a.txt"]


def test_added_text_differs_from_saved_file_of_same_name(project):
    save_corpus(project / "corpus/x")
    assert list_files(save_corpus(["saved.npz", project / "corpus/y"], "more.npz")) == [
        "a.txt",
        "b.txt",
        "external/a.txt",
    ]


def test_text_is_added_with_same_stop_list(project):
    reading = {"stopwords": project / "stop.txt", "ngram": 2}
    save_corpus(project / "corpus/x", **reading)
    Path("c.txt").write_text("five six")
    assert list(vc.read(["saved.npz", "c.txt"], **reading)) == list(vc.read([project / "corpus/x", "c.txt"], **reading))


def test_other_stop_list_of_same_name_is_applied(project):
    save_corpus(project / "corpus/x", stopwords=project / "stop.txt")
    Path("stop.txt").write_text("three\n")
    assert list(vc.read("saved.npz", stopwords="stop.txt")) == ["one"]


def test_text_is_added_with_same_tokenizer(project):
    tokenizer_path = write_wordpiece_tokenizer(project)
    saved = save_corpus(project / "corpus/x", tokenizer=tokenizer_path)
    assert vc.count(["saved.npz", project / "corpus/y"], tokenizer=tokenizer_path).n_tokens == saved.n_tokens + 1


def test_other_tokenizer_of_same_name_is_rejected(project):
    tokenizer_path = write_wordpiece_tokenizer(project)
    save_corpus(project / "corpus/x", tokenizer=tokenizer_path)
    Path("tokenizer.json").write_text(tokenizer_path.read_text().replace('"z"', '"y"'))
    with raises_code("option_not_applicable"):
        vc.count(["saved.npz", project / "corpus/y"], tokenizer="tokenizer.json")


@pytest.mark.parametrize("step", [1, -1])
def test_saved_corpus_joins_text_read_with_same_tokenizer(project, step):
    tokenizer_path = write_wordpiece_tokenizer(project)
    samples = [save_corpus(project / "corpus/x", tokenizer=tokenizer_path), vc.read_text("a", tokenizer=tokenizer_path)]
    assert vc.join(samples[::step]).n_tokens == samples[0].n_tokens + 1


def test_saved_corpus_does_not_join_text_read_with_other_tokenizer(project):
    tokenizer_path = write_wordpiece_tokenizer(project)
    saved = save_corpus(project / "corpus/x", tokenizer=tokenizer_path)
    Path("tokenizer.json").write_text(tokenizer_path.read_text().replace('"z"', '"y"'))
    with raises_code("incompatible_tokens"):
        vc.join([saved, vc.read_text("a", tokenizer=Path("tokenizer.json").absolute())])


def test_unmatched_row_loses_directory_with_colon(project):
    table = [{"path": "x/a.txt"}, {"path": "/data/secret: thesis/z.txt"}]
    save_corpus(vc.read(project / "corpus", metadata=table))
    assert b"z.txt" in Path("saved.npz").read_bytes()
