"""Extract plain-text documents from a repository's files, with one reader for each source format."""

import html
import io
import json
import re
import string
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

import regex

from calibration.manifest import ManifestEntry
from calibration.repositories import read_pinned_files
from vocabcast import InputError
from vocabcast.core.options import ReadOptions
from vocabcast.io.formats import tei, xml_tree
from vocabcast.io.formats.tei_text import extract_running_text
from vocabcast.io.sources import Source
from vocabcast.text.chunks import DOCUMENT_SEPARATOR

type Files = Iterable[tuple[str, bytes]]
type Reader = Callable[[Files], Iterator[str]]


def extract_documents(entry: ManifestEntry, clone_directory: Path) -> Iterator[str]:
    """Yield the text of each document of `entry`."""
    return READERS[entry.reader](read_pinned_files(entry, clone_directory))


def _make_reader(parse_file: Callable[[bytes], Iterable[str]]) -> Reader:
    """Return a reader that applies `parse_file` to the content of each file."""
    return lambda files: (text for _, content in files for text in parse_file(content))


def _decode_text(content: bytes) -> str:
    """Decode `content` as UTF-8, replacing invalid bytes."""
    return content.decode(errors="replace")


def _make_source(content: bytes) -> Source:
    """Wrap `content` in an in-memory source."""
    return Source("a file", partial(io.BytesIO, content))


def _parse_tei(content: bytes) -> list[str]:
    """Return the text of a TEI file as one document, or no document if the file is malformed, as a few are."""
    try:
        options = ReadOptions(drop_elements=("note", "front", "back"))
        chunks = tei.read_source(_make_source(content), options, lambda _: None).chunks
        return [b"".join(chunk.text for chunk in chunks).replace(DOCUMENT_SEPARATOR, b"\n").decode()]
    except InputError:
        return []


def _parse_transcription(content: bytes) -> list[str]:
    """Return the transcription divisions of an XML file as one document."""
    divisions = xml_tree.parse_xml(_make_source(content), ReadOptions()).iterfind(".//{*}div[@type='transcription']")
    return [b"\n".join(map(extract_running_text, divisions)).decode()]


def _read_openiti(files: Files) -> Iterator[str]:
    """Yield the last edition in each directory (one book), without its header or Latin letters, which are markup."""
    for _, editions in groupby(files, lambda file: file[0].rpartition("/")[0]):
        *_, (_, content) = editions
        yield _decode_text(content.rpartition(b"#META#Header#End#")[2].translate(None, string.ascii_letters.encode()))


def _parse_column(column_index: int, separator: str, row_pattern: re.Pattern[str], content: bytes) -> list[str]:
    """Return field `column_index` of every row that matches `row_pattern`, joined as one document."""
    rows = filter(row_pattern.match, _decode_text(content).split("\n"))
    return [" ".join(row.split(separator)[column_index] for row in rows)]


def _parse_poems(content: bytes) -> Iterator[str]:
    """Yield each poem of a JSON file, with one Han character per token."""
    return (" ".join(regex.findall(r"\p{Han}", "".join(poem["paragraphs"]))) for poem in json.loads(content))


def _parse_dialogues(content: bytes) -> Iterator[str]:
    """Yield each dialogue of a JSON file, with one utterance per line."""
    return ("\n".join(turn["utterance"] for turn in dialogue["turns"]) for dialogue in json.loads(content))


_read_git_log = _make_reader(lambda log: _decode_text(log).split("\0"))
READERS: dict[str, Reader] = {
    "files": _make_reader(lambda content: [_decode_text(content)]),
    "lines": _make_reader(lambda content: _decode_text(content).split("\n")),
    "tei": _make_reader(_parse_tei),
    "transcriptions": _make_reader(_parse_transcription),
    "without tags": _make_reader(lambda xml: [re.sub(r"<[^>]*>|&[\w.-]+;", " ", html.unescape(_decode_text(xml)))]),
    "conllu": _make_reader(partial(_parse_column, 1, "\t", re.compile(r"\d+\t"))),
    "knp": _make_reader(partial(_parse_column, 0, " ", re.compile(r"[^#*+]\S* "))),
    "poems": _make_reader(_parse_poems),
    "dialogues": _make_reader(_parse_dialogues),
    "openiti": _read_openiti,
    "commit messages": _read_git_log,
    "changed paths": _read_git_log,
}
