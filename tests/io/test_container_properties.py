"""Seeded properties: damage gives the whole count or an error, and names and order never change a total silently."""

import bz2
import gzip
import io
import json
import lzma
import random
from compression import zstd
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.example_files import make_prose
from support.file_builders import build_csv, build_tar, build_xlsx, build_zip
from support.format_examples import DOCUMENTS_BY_EXTENSION

import vocabcast as vc

TEXTS = {f"{index}.txt": make_prose(60, index).encode() for index in range(3)}
RECORDS = [{"id": name, "text": text.decode()} for name, text in TEXTS.items()]
COMPRESSORS = {
    "gz": partial(gzip.compress, mtime=0),
    "bz2": bz2.compress,
    "xz": partial(lzma.compress, preset=0),
    "zst": partial(zstd.compress, options={zstd.CompressionParameter.checksum_flag: 1}),
}
PLAIN_TAR = build_tar(TEXTS, "w")
SAMPLE_COUNT = 150
EDGE_BYTES = 12
"""Every position this near an end of a file is tested, because signatures and checksums are there."""


def build_arrow(open_writer):
    """Return `RECORDS` as the file that `open_writer(stream, schema)` writes, with one batch for each record."""
    table, buffer = pa.Table.from_pylist(RECORDS), io.BytesIO()
    with open_writer(buffer, table.schema) as writer:
        for batch in table.to_batches(1):
            writer.write_batch(batch)
    return buffer.getvalue()


CHECKSUMMED_FILES = {
    **{f"a.txt.{suffix}": compress(TEXTS["0.txt"]) for suffix, compress in COMPRESSORS.items()},
    **{f"a.tar.{suffix}": compress(PLAIN_TAR) for suffix, compress in COMPRESSORS.items()},
    **{f"a.{suffix}": DOCUMENTS_BY_EXTENSION[suffix] for suffix in ("docx", "odt", "epub")},
    "a.jsonl.gz": gzip.compress("\n".join(map(json.dumps, RECORDS)).encode(), mtime=0),
    "a.csv.zst": COMPRESSORS["zst"](build_csv([("id", "text"), *map(dict.values, RECORDS)]).encode()),
    "a.zip": build_zip(TEXTS),
    "zip.zip": build_zip({"inner.zip": build_zip(TEXTS), "b.docx": DOCUMENTS_BY_EXTENSION["docx"]}),
    "tar.zip": build_zip({"inner.tar": PLAIN_TAR}),
    "zip.tar": build_tar({"inner.zip": build_zip(TEXTS)}, "w"),
    "gzip.tar": build_tar({f"{name}.gz": gzip.compress(text, mtime=0) for name, text in TEXTS.items()}, "w"),
    "a.xlsx": build_xlsx([("id", "text"), *(list(record.values()) for record in RECORDS)]),
    "a.npz": None,
}
# These have no checksum of their contents, so only truncation is detectable.
UNCHECKSUMMED_FILES = {
    "a.tar": PLAIN_TAR,
    "a.parquet": build_arrow(pq.ParquetWriter),
    "a.arrow": build_arrow(pa.ipc.new_file),
    "stream.arrow": build_arrow(pa.ipc.new_stream),
}
ALL_FILES = CHECKSUMMED_FILES | UNCHECKSUMMED_FILES


@pytest.fixture
def content(name, tmp_path):
    """The intact bytes of the file `name`."""
    if name == "a.npz":
        vc.write(vc.read_text(TEXTS["0.txt"].decode()), tmp_path / name)
        return (tmp_path / name).read_bytes()
    return ALL_FILES[name]


def count_or_reject(path):
    """Return the frequencies of `path`, or None if it is rejected."""
    try:
        return vc.count(path).frequencies.to_mapping()
    except vc.InputError:
        return None


def sample_positions(length, seed):
    """Return positions below `length`: those near both ends, and a random sample of all."""
    positions = random.Random(seed).sample(range(length), min(SAMPLE_COUNT, length))
    return sorted({*positions, *range(EDGE_BYTES), *range(length - EDGE_BYTES, length)})


@pytest.mark.slow
@pytest.mark.parametrize("name", ALL_FILES)
def test_truncation_gives_whole_count_or_error(write_file, name, content):
    expected = vc.count(write_file(content, name)).frequencies.to_mapping()
    for length in sample_positions(len(content), name):
        assert count_or_reject(write_file(content[:length], name)) in (expected, None), length


@pytest.mark.slow
@pytest.mark.parametrize("name", CHECKSUMMED_FILES)
def test_bit_flip_gives_whole_count_or_error(write_file, name, content):
    expected, rng = vc.count(write_file(content, name)).frequencies.to_mapping(), random.Random(name)
    for position in sample_positions(len(content), name):
        damaged, bit = bytearray(content), rng.randrange(8)
        damaged[position] ^= 1 << bit
        assert count_or_reject(write_file(bytes(damaged), name)) in (expected, None), (position, bit)


@pytest.mark.slow
def test_bit_flip_in_central_directory_never_loses_member_silently(write_file):
    content = CHECKSUMMED_FILES["a.zip"]
    for bit in range(8 * content.index(b"PK\1\2"), 8 * len(content)):
        damaged = bytearray(content)
        damaged[bit // 8] ^= 1 << bit % 8
        try:
            tally = vc.count(write_file(bytes(damaged), "a.zip"))
        except vc.InputError:
            continue
        # No checksum covers the attribute that marks a link, but links are reported.
        assert tally.n_tokens == 180 or tally.origin.note_records[0].params["omitted_count"] == 1, bit


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("length", range(10))
def test_shard_truncated_near_start_is_rejected(write_file, suffix, length):
    content = CHECKSUMMED_FILES[f"a.txt.{suffix}"]
    write_file(COMPRESSORS[suffix](TEXTS["1.txt"]), f"in/1.txt.{suffix}")
    assert count_or_reject(write_file(content[:length], f"in/2.txt.{suffix}").parent) is None


STEMS = [
    "a",
    "z",
    "10",
    "README",
    "licence",
    "Licence_to_Kill",
    ".hidden",
    "~$lock",
    "x/a",
    "x/README",
    "日記",
    "state",
]


@pytest.mark.parametrize("container", ["directory", "zip", "tgz"])
@pytest.mark.parametrize("seed", range(15))
def test_renaming_and_reordering_never_changes_total_silently(write_file, tmp_path, container, seed):
    rng = random.Random(seed)
    token_counts = [rng.choice([5, 50, 500]) for _ in range(6)]
    files = {}
    for index, stem in enumerate(rng.sample(STEMS, len(token_counts))):
        text = make_prose(token_counts[index], index).encode()
        files |= rng.choice([{f"{stem}.txt": text}, {f"{stem}.md": text}, {f"{stem}.txt.gz": gzip.compress(text)}])
    if container == "directory":
        for name, file_content in files.items():
            write_file(file_content, name)
        path = tmp_path
    else:
        path = write_file((build_zip if container == "zip" else build_tar)(files), f"a.{container}")
    try:
        tally = vc.count(path)
    except vc.InputError as error:
        assert max(vc.count(path, **reading).n_tokens for reading in error.readings) > 0.5 * sum(token_counts)
    else:
        notes = [note for note in tally.origin.note_records if note.code == "files_skipped"]
        assert (tally.n_tokens == sum(token_counts)) != bool(notes)


@pytest.mark.parametrize("seed", range(5))
def test_order_of_inputs_and_members_does_not_change_counts(write_file, seed):
    files = TEXTS | {"0.txt.gz": gzip.compress(TEXTS["0.txt"]), "b.docx": DOCUMENTS_BY_EXTENSION["docx"]}
    shuffled = dict(random.Random(seed).sample(list(files.items()), len(files)))
    expected = vc.count(write_file(build_zip(files), "sorted.zip")).frequencies.to_mapping()
    paths = [write_file(file_content, f"in/{name}") for name, file_content in shuffled.items()]
    for inputs in (paths, write_file(build_zip(shuffled), "a.zip"), write_file(build_tar(shuffled), "a.tgz")):
        assert vc.count(inputs).frequencies.to_mapping() == expected


def build_random_files(rng, *, has_archives):
    """Return up to four files in random forms, whose names and texts often coincide."""
    files = {}
    for _ in range(rng.randint(1, 4)):
        text = make_prose(rng.choice([60, 200]), rng.randrange(2)) + rng.choice(["", " more"])
        contents = {
            **dict.fromkeys(["txt", "bak", "png"], text),
            "txt.gz": gzip.compress(text.encode()),
            "csv": build_csv([("id", "text"), ("x", text), ("y", text)]),
            "html": f"<html><p>{text}</p></html>",
        }
        if has_archives:
            contents["zip"] = build_zip(build_random_files(rng, has_archives=False))
        suffix = rng.choice(list(contents))
        files[f"{rng.choice(['', '', 'sub/', '.old/'])}{rng.choice(['a', 'README', 'c[1]'])}.{suffix}"] = contents[
            suffix
        ]
    return files


@pytest.mark.parametrize("seed", range(60))
def test_every_reading_of_random_directories_succeeds(write_file, tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    for root in ("p", "q"):
        for name, file_content in ({"a.txt": make_prose(60, 0)} | build_random_files(rng, has_archives=True)).items():
            write_file(file_content, f"{root}/{name}")
    monkeypatch.chdir(tmp_path)
    inputs = rng.choice([".", "p", "*", ["p/", "q/"], [Path("p/a.txt"), Path("q")]])
    try:
        readings = [{}] if vc.count(inputs).n_tokens else []
    except vc.InputError as error:
        readings = error.readings
    assert readings
    assert all(vc.count(inputs, **reading).n_tokens for reading in readings)
