"""A saved corpus must not be read together with its source text."""

import json
from itertools import batched

from support.errors import get_error_code
from support.samples import make_word


def test_count_rejects_saved_corpus_with_its_source(cli, write_file, clustered):
    documents = batched(map(make_word, clustered.prefix(12_000)), 300, strict=True)
    source_path = write_file("".join(json.dumps({"text": " ".join(words)}) + "\n" for words in documents), "a.jsonl")
    saved_path = source_path.with_suffix(".npz")
    cli("count", source_path, "--save", saved_path)
    assert get_error_code(cli("count", saved_path, source_path, status=2)) == "duplicate_text"
