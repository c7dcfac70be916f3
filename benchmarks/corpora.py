"""Large benchmark inputs, built from real texts or generated. All texts are UTF-8 bytes."""

import gzip
import json
import math
from itertools import pairwise

import numpy as np
from common import get_data_directory

NON_LATIN_CORPORA = ("europarl-greek", "fortunes-ru", "testament-gujarati", "testament-cherokee")
DOCUMENT_BYTE_COUNT = 3000  # about 500 words
CHUNK_TOKEN_COUNT = 10**6


def find_novels():
    """Return the sorted paths of the gzipped novels. The name of each parent directory is a language code."""
    return sorted((get_data_directory() / "data/novels").glob("*/*.gz"))


def read_novels(paths=None):
    """Return the concatenated text of the novels at `paths`, by default of all novels (14.5 million tokens)."""
    return b"\n".join(gzip.decompress(path.read_bytes()) for path in (find_novels() if paths is None else paths))


def read_non_latin_corpora():
    """Return the concatenated text of `NON_LATIN_CORPORA` (1.1 million tokens)."""
    documents = []
    for name in NON_LATIN_CORPORA:
        with gzip.open(get_data_directory() / f"data/corpora/{name}.jsonl.gz") as file:
            documents += [json.loads(line)["text"] for line in file]
    return "\n".join(documents).encode()


def repeat_text(text, min_token_count):
    """Return `text` repeated until it has at least `min_token_count` whitespace-separated tokens."""
    return text * math.ceil(min_token_count / len(text.split()))


def split_text(text, part_count):
    """Split `text` at spaces into `part_count` parts of about equal length."""
    offsets = [text.index(b" ", len(text) * index // part_count) for index in range(1, part_count)]
    return [text[start:stop] for start, stop in pairwise([0, *offsets, len(text)])]


def split_into_documents(text):
    """Split `text` into decoded strings of about `DOCUMENT_BYTE_COUNT` bytes."""
    return [part.decode() for part in split_text(text, len(text) // DOCUMENT_BYTE_COUNT)]


def write_text_files(directory, texts):
    """Create `directory`, write each of `texts` to a numbered file in it, and return `directory`."""
    directory.mkdir()
    for index, text in enumerate(texts):
        (directory / f"{index:05}.txt").write_bytes(text)
    return directory


def generate_zipf_chunks(token_count):
    """Yield `token_count` Zipf-distributed words, in chunks of `CHUNK_TOKEN_COUNT` words without line breaks.

    Each word spells its rank in base 26. The seed is fixed, and a billion tokens have about 5 million types.
    """
    rng = np.random.default_rng(0)
    for _ in range(token_count // CHUNK_TOKEN_COUNT):
        ranks = np.minimum(30 * ((1 - rng.random(CHUNK_TOKEN_COUNT)) ** (-1 / 0.485) - 1), 26.0**11).astype(np.int64)
        letters = np.full((len(ranks), 13), ord(" "), np.uint8)
        lengths, unfinished = np.zeros(len(ranks), int), np.arange(len(ranks))
        ranks += 26**2  # so that words are about as long as English words
        while len(unfinished):
            ranks, digits = np.divmod(ranks, 26)
            letters[unfinished, lengths[unfinished]] = ord("a") + digits
            lengths[unfinished] += 1
            unfinished, ranks = unfinished[ranks > 0], ranks[ranks > 0]
        yield letters[np.arange(13) <= lengths[:, None] + 1].tobytes()


def write_zipf_text(path, token_count):
    """Write `token_count` Zipf-distributed words to `path`, and return `path`."""
    with path.open("wb") as file:
        file.writelines(generate_zipf_chunks(token_count))
    return path
