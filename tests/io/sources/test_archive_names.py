"""The names of archive members: undeclared encodings, repeated names and links."""

import io
import stat
import tarfile
import zipfile

import pytest
from support.errors import get_note_codes, get_readings, raises_code
from support.example_files import make_prose

import vocabcast as vc
from vocabcast.core.options import ReadOptions
from vocabcast.io.reading.input_files import find_input_files
from vocabcast.io.sources.listing import SkipReason

# In the first three encodings, some second bytes are a backslash or a tilde.
NAMES = {
    "cp932": ["ゼミ/発表.txt", "日記.txt"],
    "cp950": ["成功.txt", "日記.txt"],
    "gbk": ["乗.txt", "日记.txt"],
    "cp866": ["письмо.txt", "дневник.txt"],
}


def build_legacy_zip(members):
    """Return a zip archive of `members`, pairs of a name in bytes and a text, without the flag for UTF-8."""
    buffer = io.BytesIO()
    placeholders = [chr(ord("A") + index) * len(name) for index, (name, _) in enumerate(members)]
    with zipfile.ZipFile(buffer, "w") as archive:
        for placeholder, (_, text) in zip(placeholders, members, strict=True):
            archive.writestr(placeholder, text)
    content = buffer.getvalue()
    for placeholder, (name, _) in zip(placeholders, members, strict=True):
        content = content.replace(placeholder.encode(), name)
    return content


def build_legacy_tar(members):
    """Return a tar archive of `members`, pairs of a name in bytes and a text."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT, encoding="latin-1") as archive:
        for name, text in members:
            entry = tarfile.TarInfo(name.decode("latin-1"))
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return buffer.getvalue()


@pytest.fixture(params=["zip", "tar"])
def write_archive(request, write_file):
    """A function that writes pairs of a name in bytes and a text as an archive, and returns its path."""
    build_archive = build_legacy_zip if request.param == "zip" else build_legacy_tar
    return lambda members: write_file(build_archive(members), f"a.{request.param}")


@pytest.fixture(params=NAMES)
def encoding(request):
    """The encoding of the names in `legacy_archive`."""
    return request.param


@pytest.fixture
def legacy_archive(write_archive, encoding):
    """The path of an archive of texts of one and two tokens, with `NAMES` in `encoding`."""
    return write_archive(
        list(zip([name.encode(encoding) for name in NAMES[encoding]], ["one", "two six"], strict=True))
    )


def test_undeclared_names_lose_no_file(legacy_archive):
    tally = vc.count(legacy_archive)
    assert (tally.n_tokens, get_note_codes(tally)) == (3, ["archive_encoding_undeclared"])


def test_archive_encoding_decodes_names(legacy_archive, encoding):
    names = {record["file"] for record in vc.read(legacy_archive, archive_encoding=encoding).metadata}
    assert names == {f"{legacy_archive}/{name}" for name in NAMES[encoding]}


def test_metadata_about_undeclared_names_offers_encoding(legacy_archive, encoding):
    metadata = [{"file": name, "level": level} for name, level in zip(NAMES[encoding], "AB", strict=True)]
    (reading,) = get_readings(vc.read, legacy_archive, metadata=metadata, where="level=B")
    assert list(vc.read(legacy_archive, metadata=metadata, where="level=B", **reading)) == ["two", "six"]


def test_pattern_for_undeclared_name_offers_encoding(legacy_archive, encoding):
    (reading,) = get_readings(vc.read, legacy_archive, exclude=NAMES[encoding][1])
    assert list(vc.read(legacy_archive, exclude=NAMES[encoding][1], **reading)) == ["one"]


def test_wrong_archive_encoding_is_rejected(legacy_archive):
    with raises_code("invalid_archive_encoding"):
        vc.read(legacy_archive, archive_encoding="utf-8")


def test_undeclared_utf8_needs_no_option(write_archive):
    sample = vc.read(write_archive([("dir\\日記.txt".encode(), "one")]))
    assert sample.metadata[0]["file"].endswith("/dir/日記.txt")
    assert not get_note_codes(sample)


def list_reasons(path):
    """Return the reason for each file of `path` that is left out."""
    return [file.reason for file in find_input_files([path], ReadOptions()).skipped]


@pytest.mark.parametrize("first_text", ["draft", make_prose(100, 0)], ids=["small", "identical"])
def test_replaced_member_is_reported(write_archive, first_text):
    path = write_archive([(b"a.txt", first_text), (b"./a.txt", make_prose(100, 0))])
    assert (vc.count(path).n_tokens, list_reasons(path)) == (100, [SkipReason.REPEATED_NAME])


def test_large_replaced_member_is_asked_about(write_archive):
    path = write_archive([(b"a.txt", "one two"), (b"a.txt", "six"), (b"a.txt", "ten")])
    assert [vc.count(path, **reading).n_tokens for reading in get_readings(vc.count, path)] == [1, 4]


def test_link_in_zip_is_reported(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.txt", "one")
        link = zipfile.ZipInfo("b.txt")
        link.external_attr = stat.S_IFLNK << 16
        archive.writestr(link, "a.txt")
    assert list_reasons(tmp_path / "a.zip") == [SkipReason.LINK]


@pytest.mark.parametrize("link_type", [tarfile.SYMTYPE, tarfile.LNKTYPE], ids=["symbolic", "hard"])
def test_link_in_tar_is_reported(write_file, tmp_path, link_type):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(write_file("one"), "a.txt")
        link = tarfile.TarInfo("b.txt")
        link.type, link.linkname = link_type, "a.txt"
        archive.addfile(link)
    assert list_reasons(tmp_path / "a.tar") == [SkipReason.LINK]
