"""Encode the manifest's corpora with subword tokenizers, to obtain corpora with closed vocabularies."""

import hashlib
import math
import re
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, models, pre_tokenizers

from calibration.corpora import Corpus
from calibration.extraction import extract_documents
from calibration.manifest import ManifestEntry
from calibration.transforms import Rng, draw_log_uniform

TOKENIZER_CHECKSUMS = {
    "openai-community/gpt2": "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6",
    "google-bert/bert-base-multilingual-cased": "f4a4d5bf7301717e261fafbe26e1eb967f6ba4cb3ae0ab7a29f4642ec229f386",
    "google-t5/t5-small": "d2acde0d8d71dd30a711834b07781b9c89feaac33fd332f60507699282740066",
    "google-bert/bert-base-cased": "5b3360be30cdf39081153cf9d30bfb0503c011462fc9f77f097127c83ef0f4d9",
}
"""The SHA-256 of each Hugging Face model's `tokenizer.json`."""
N_MULTILINGUAL_TOKENIZERS = 2
"""This many leading tokenizers can encode any language. The others are used only for English and code."""
N_CUSTOM_TOKENIZERS, CUSTOM_VOCABULARY_SIZE_RANGE = 2, (4000, 60_000)
MAX_CHARACTERS = 30_000_000
"""A larger corpus is reduced to every n-th document."""


def download_pinned_tokenizers() -> dict[str, Path]:
    """Return the path of each pretrained tokenizer's file. Raise `ValueError` if a checksum does not match."""
    paths = {name: Path(hf_hub_download(name, "tokenizer.json")) for name in TOKENIZER_CHECKSUMS}
    checksums = {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in paths.items()}
    if changed := [name for name in paths if checksums[name] != TOKENIZER_CHECKSUMS[name]]:
        raise ValueError(f"tokenizer.json does not match TOKENIZER_CHECKSUMS for: {', '.join(changed)}.")
    return paths


def load_subword_corpora(
    entries: Sequence[ManifestEntry],
    tokenizer_paths: Mapping[str, Path],
    clones_directory: Path,
    cache_directory: Path,
    n_custom_tokenizers: int = 0,
) -> list[Corpus]:
    """Return the first entry of each corpus as encoded by each suitable pretrained tokenizer and each custom one."""
    first_entries = {entry.name.rstrip("0123456789"): entry for entry in reversed(entries)}
    corpora = []
    for entry in first_entries.values():
        texts: list[str] = []
        names = list(tokenizer_paths)[: None if entry.language in ("eng", "code") else N_MULTILINGUAL_TOKENIZERS]
        # A custom tokenizer is seeded from its cache file's name, so changing the name changes the calibration.
        for name in (*names, *(f"home-made-{index}" for index in range(n_custom_tokenizers))):
            path = cache_directory / f"{entry.cache_key}-{name.rpartition('/')[2]}.npz"
            if not path.exists():
                texts = texts or _read_texts(entry, clones_directory / entry.repository)
                if name in tokenizer_paths:
                    _write_token_ids(texts, Tokenizer.from_file(tokenizer_paths[name]), path)
                else:
                    rng = np.random.default_rng(zlib.crc32(path.name.encode()))
                    _write_token_ids(*_train_custom_tokenizer(texts, rng), path)
            with np.load(path) as arrays:
                max_types = int(arrays["ceiling"])
                corpora.append(Corpus(arrays["ids"], arrays["boundaries"], (), entry.name, entry.fold, max_types))
    return corpora


def _train_custom_tokenizer(texts: list[str], rng: Rng) -> tuple[list[str], Tokenizer]:
    """Return the texts to encode, and a WordPiece tokenizer of the commonest words and affixes in the first `texts`.

    With pretrained tokenizers, only English text uses nearly all of the vocabulary.
    """
    n_training_texts = math.ceil(len(texts) * rng.uniform(0.1, 0.5))
    counts = Counter(re.findall(r"\w+|\S", "\n".join(texts[:n_training_texts])))
    for word in list(counts):
        counts.update(affix for n in range(2, min(len(word), 7)) for affix in (word[:n], f"##{word[-n:]}"))
    letters = sorted(set("".join(counts)))
    frequent = [subword for subword, _ in counts.most_common(int(draw_log_uniform(rng, *CUSTOM_VOCABULARY_SIZE_RANGE)))]
    subwords = dict.fromkeys(["[UNK]", *letters, *(f"##{letter}" for letter in letters), *frequent])
    vocabulary = {subword: index for index, subword in enumerate(subwords)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return texts[n_training_texts if rng.random() < 0.7 else 0 :], tokenizer


def _read_texts(entry: ManifestEntry, clone_directory: Path) -> list[str]:
    """Return evenly spaced documents of `entry`, with at most about `MAX_CHARACTERS` characters in total."""
    texts = list(extract_documents(entry, clone_directory))
    return texts[:: math.ceil(sum(map(len, texts)) / MAX_CHARACTERS)]


def _write_token_ids(texts: list[str], tokenizer: Tokenizer, output_path: Path) -> None:
    """Encode `texts`, and write the ids, document boundaries and vocabulary size to `output_path`."""
    encoder = tokenizer.compile()
    encodings = encoder.encode_batch(texts, add_special_tokens=False, padding=None, truncation=None)
    ids = np.concatenate([np.from_dlpack(encoding.ids_dlpack).astype(np.int32) for encoding in encodings])
    boundaries = np.unique(np.cumsum([0, *map(len, encodings)]))
    np.savez(output_path, ids=ids, boundaries=boundaries, ceiling=encoder.get_vocab_size())
