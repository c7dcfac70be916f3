"""Loading of saved corpora and tallies of every format version."""

import numpy as np
import pytest
from support.errors import get_note_codes, raises_code
from support.paths import STORED_DIRECTORY
from support.saved_corpora import copy_with_json
from support.tallies import assert_tallies_equal

import vocabcast as vc
from vocabcast.io.chunking import GUTENBERG_SENTENCE
from vocabcast.notes import Option

GUTENBERG_NOTE_V2 = "a.txt: from Project Gutenberg. Left out: 9 words. To count them, add `keep_gutenberg=True`."


def test_version_1_corpus_loads():
    sample = vc.read(STORED_DIRECTORY / "corpus-v1.npz")
    assert (list(sample), sample.boundaries.tolist(), sample.n_running_words) == (["one", "one", "zwölf"], [0, 2, 3], 5)
    assert sample.metadata[1]["genre"] == "verse"
    assert sample.origin.options.match == "one|zw"


def test_version_1_corpus_has_document_spectrum():
    assert vc.count(STORED_DIRECTORY / "corpus-v1.npz").document_spectrum.to_mapping() == {1: 2}


def test_version_1_tally_loads_without_documents():
    tally = vc.read(STORED_DIRECTORY / "tally-v1.npz")
    assert (tally.frequencies.to_mapping(), tally.n_documents) == ({"one": 2, "two": 2, "three": 1}, None)


def test_version_1_tally_can_be_forecast():
    assert vc.forecast(vc.read(STORED_DIRECTORY / "tally-v1.npz")).types.estimate > 3


@pytest.mark.parametrize("version", [1, 2, 3])
def test_stored_tally_equals_tally_of_stored_tokens(version):
    path = STORED_DIRECTORY / f"corpus-v{version}.npz"
    assert_tallies_equal(vc.count(path), vc.read(path).tally)


@pytest.mark.parametrize("version", [2, 3])
def test_corpus_loads_with_tokens_and_metadata(version):
    sample = vc.read(STORED_DIRECTORY / f"corpus-v{version}.npz")
    assert list(sample) == ["one", "one", "two", "two", "three"]
    assert list(sample.metadata) == [{"file": "shard.jsonl"}] * 2


@pytest.mark.parametrize("name", ["corpus-v2.npz", "tally-v2.npz", "corpus-v3.npz", "tally-v3.npz"])
def test_tally_loads_with_documents_settings_and_notes(name):
    tally = vc.count(STORED_DIRECTORY / name)
    assert (tally.documents.tolist(), tally.document_lengths.tolist()) == ([1, 2, 1], [3, 2])
    assert tally.origin.settings == {"tokenizer": "words", "lowercase": True, "encoding": "utf-8"}
    assert tally.origin.notes == ("shard.jsonl: read as JSON Lines, with documents from 'text'.",)


def test_version_3_keeps_note_codes():
    assert get_note_codes(vc.count(STORED_DIRECTORY / "tally-v3.npz")) == ["read_as_table"]


def test_version_2_gutenberg_note_regains_option_and_methods_sentence(tmp_path):
    path = copy_with_json(STORED_DIRECTORY / "tally-v2.npz", tmp_path / "a.npz", notes=[GUTENBERG_NOTE_V2])
    (note,) = vc.read(path).origin.note_records
    assert list(note.find_params(Option)) == [Option("keep_gutenberg", True)]
    assert note.params["methods_sentence"] == GUTENBERG_SENTENCE


def test_read_raises_on_later_version(tmp_path):
    with raises_code("unsupported_version"):
        vc.read(copy_with_json(STORED_DIRECTORY / "tally-v3.npz", tmp_path / "a.npz", version=4))


def test_read_raises_on_npz_of_other_program(tmp_path):
    np.savez(tmp_path / "other.npz", values=np.arange(3))
    with raises_code("not_saved_corpus"):
        vc.read(tmp_path / "other.npz")
