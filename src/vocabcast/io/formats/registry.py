"""The table of file formats. To add a format:

1. Write a module in this package with one function, `read_source(source, options, log)`. It extracts the text from a
   `Source`, and returns `chunking.stream_text(source, text, options, log)`. `toolbox.py` is a short example.
2. Add an entry such as `Format("rtf", suffixes=".rtf", options=DECODING_OPTIONS)` to `_FORMAT_LIST`.
"""

from dataclasses import KW_ONLY, dataclass, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from vocabcast._utils.paths import get_format_suffix
from vocabcast.core.options import (
    ANNOTATION_OPTIONS,
    COLUMN_OPTIONS,
    DECODING_OPTIONS,
    DISCOVERY_OPTIONS,
    ELEMENT_OPTIONS,
    FILE_OPTIONS,
    PER_FORMAT_OPTIONS,
    TABLE_OPTIONS,
    TOKEN_DEFINITION_OPTIONS,
    ReadOptions,
)
from vocabcast.exceptions import require_choice
from vocabcast.notes import Option

if TYPE_CHECKING:  # `--help` lists the formats, and must not load NumPy
    from vocabcast.core.data import Data
    from vocabcast.core.read_notes import NoteLogger
    from vocabcast.io.sources import Source
    from vocabcast.text.chunks import Content


@dataclass(frozen=True)
class Format:
    """A file format: how it is recognised, which options it takes, and which module reads it."""

    name: str
    """The value of the `format` option that selects it."""
    _: KW_ONLY
    module: str = ""
    """The module in this package that has its `read_source`, if that is not `name`. It is imported on first use."""
    suffixes: str = ""
    """Its file suffixes, separated by spaces."""
    options: tuple[str, ...] = ()
    """The `FILE_OPTIONS` that it supports. The others are rejected."""
    signature: bytes = b""
    """A regular expression for the start of a file, which detects this format in a file named as plain text."""
    split_bytes: bytes = b""
    """The bytes after which a large file can be split into ranges that are read independently."""
    is_writable: bool = False
    """Whether its module has `write_data(data, path)`."""
    has_row_groups: bool = False
    """Whether its module has `list_row_groups(source)`."""
    may_be_index: bool = False
    """Whether such a file in a directory of texts is assumed to describe them, and is skipped."""
    may_be_export: bool = False
    """Whether such a file is often stored beside the same text in another format."""
    is_slow: bool = False
    """Whether parsing is so much slower than counting that many files are parsed in parallel."""

    def read(self, source: Source, options: ReadOptions, log: NoteLogger) -> Content:
        """Return the text or counts in `source`. Raise `InputError` for an option that this format does not support."""
        for option in (options.non_defaults.keys() & FILE_OPTIONS) - {*self.options, *_FORMAT_INDEPENDENT_OPTIONS}:
            self.reject_option(option, source, options)
        if self.name == "matrix":  # as its suffix may imply
            options = replace(options, format="matrix")
        content: Content = self._import_module().read_source(source, options, log)
        return content

    def reject_option(self, option: str, source: Source, options: ReadOptions) -> None:
        """Raise `InputError` if `option`, which this format does not support, is set in `options`."""
        format_names = ", ".join(other.name for other in FORMATS.values() if option in other.options)
        options.reject_options([option], t"{source.name} is read as {self.name}, and it is for {format_names}")

    def list_row_groups(self, source: Source) -> list[Source]:
        """Return the parts of `source` that can each be read alone: its row groups, or else `source` itself."""
        return list(self._import_module().list_row_groups(source)) if self.has_row_groups else [source]

    def write(self, data: Data, path: Path) -> None:
        """Write `data` to `path` in this format."""
        self._import_module().write_data(data, path)

    def _import_module(self) -> ModuleType:
        """Import the module that implements this format."""
        return import_module(f"{__package__}.{self.module or self.name}")


_FORMAT_INDEPENDENT_OPTIONS = (*PER_FORMAT_OPTIONS, *DISCOVERY_OPTIONS, "format")
_TAGGED_OPTIONS = ("encoding", *ANNOTATION_OPTIONS)
_TABLE_OPTIONS, _RECORD_OPTIONS = (*DECODING_OPTIONS, *TABLE_OPTIONS), (*DECODING_OPTIONS, *COLUMN_OPTIONS)
_JSON_KEY = rb'\{\s*"[^"\n]+"\s*:'

# Signatures are tried in this order.
# fmt: off
_FORMAT_LIST = (
    Format("text", module="plain_text", options=_TABLE_OPTIONS, split_bytes=b"\n "),
    Format("jsonl", module="json_lines", suffixes=".jsonl .ndjson", options=_RECORD_OPTIONS, split_bytes=b"\n",
           signature=rb"\s*%s.*\}\s" % _JSON_KEY),
    Format("json", module="json_records", suffixes=".json", options=_RECORD_OPTIONS, may_be_index=True,
           signature=rb"[\s\[]*" + _JSON_KEY),
    Format("parquet", suffixes=".parquet", options=("keep_gutenberg", *COLUMN_OPTIONS), has_row_groups=True),
    Format("arrow", suffixes=".arrow .feather .ipc", options=("keep_gutenberg", *COLUMN_OPTIONS)),
    Format("warc", suffixes=".warc .wet", options=(*DECODING_OPTIONS, *ELEMENT_OPTIONS),
           signature=rb"WARC/\d\.\d+\r?\n"),
    Format("vrt", module="vertical", suffixes=".vrt .vert .vertical", options=(*_TAGGED_OPTIONS, "columns"),
           is_slow=True, signature=rb"(?:\s*+<[^<\n]*>[ \t\r]*\n)++\s*+[^\t\n<]+\t\S"),  # tags, then columns
    Format("html", suffixes=".html .htm .xhtml", options=(*DECODING_OPTIONS, *ELEMENT_OPTIONS), is_slow=True,
           signature=rb"\s*(?:<(?:\?xml|!--)[^>]*>\s*)*"
                     rb"<(?i:!doctype html|html|head|body|meta|(?:div|h\d|p)\b(?s:.*?</){3})"),
    Format("elan", suffixes=".eaf", options=("encoding", "tier", "speaker"), is_slow=True, may_be_export=True,
           signature=rb"\s*(?:<\?xml[^>]*>\s*)?<ANNOTATION_DOCUMENT"),
    Format("tei", suffixes=".xml .tei", options=(*_TAGGED_OPTIONS, *ELEMENT_OPTIONS), is_slow=True,
           signature=rb"\s*<(?:\?xml|!DOCTYPE TEI|TEI|teiCorpus|bncDoc)\b"),
    Format("conllu", suffixes=".conllu .conllup", options=_TAGGED_OPTIONS, is_slow=True,
           signature=rb"# global\.columns|(?:#.*\n|\s)*+1(?:-\d+)?(?:\t[^\t\n]+){9}(?:\n|$)"),  # or ten columns
    Format("chat", suffixes=".cha", options=(*_TAGGED_OPTIONS, "speaker"), is_slow=True,
           signature=rb"@(?:UTF8|Begin)\b"),
    Format("toolbox", options=("encoding", "text_column"), signature=rb"\s*\\(?:_sh|ref|id|tx) .*\n\s*\\\w"),
    Format("aozora", options=("encoding",)),
    Format("subtitles", suffixes=".srt .vtt .ass .ssa", options=("encoding", *ELEMENT_OPTIONS), is_slow=True,
           may_be_export=True, signature=rb"WEBVTT\b|\[Script Info\]|"
           rb"\s*\d+\s*\n\s*\d+:\d\d:\d\d[,.]\d+ *--> [^<]*</?[a-z]"),  # or SRT with markup
    Format("epub", suffixes=".epub", options=("keep_gutenberg", *ELEMENT_OPTIONS), is_slow=True, may_be_export=True),
    Format("docx", suffixes=".docx .docm", options=("keep_gutenberg", *ELEMENT_OPTIONS), is_slow=True,
           may_be_export=True),
    Format("odt", module="open_document", suffixes=".odt", options=("keep_gutenberg", *ELEMENT_OPTIONS), is_slow=True,
           may_be_export=True),
    Format("pdf", suffixes=".pdf", options=("keep_gutenberg", *ELEMENT_OPTIONS), is_slow=True, may_be_export=True),
    Format("table", module="delimited", suffixes=".csv .tsv .tab", options=_TABLE_OPTIONS, is_writable=True,
           may_be_index=True),
    Format("spreadsheet", suffixes=".xlsx .xlsm .xls .ods", options=(*TABLE_OPTIONS, "sheet"), may_be_index=True),
    Format("frequencies", module="delimited", options=_TABLE_OPTIONS),
    Format("spectrum", module="delimited", options=_TABLE_OPTIONS),
    Format("matrix", module="delimited", suffixes=".shared .count_table", options=_TABLE_OPTIONS),
    Format("zipfr", suffixes=".tfl .spc .vgc", options=("encoding", *TABLE_OPTIONS), is_writable=True,
           may_be_index=True),
    Format("saved", module="saved_corpus", suffixes=".npz", options=TOKEN_DEFINITION_OPTIONS, is_writable=True,
           may_be_index=True),
)
# fmt: on
FORMATS = {file_format.name: file_format for file_format in _FORMAT_LIST}
_FORMATS_BY_SUFFIX = {suffix: file_format for file_format in _FORMAT_LIST for suffix in file_format.suffixes.split()}
WRITERS = {suffix: file_format for suffix, file_format in _FORMATS_BY_SUFFIX.items() if file_format.is_writable}


def get_format_by_suffix(name: str) -> Format:
    """Return the format that the suffix of the file `name` implies, or plain text for an unknown suffix."""
    return _FORMATS_BY_SUFFIX.get(get_format_suffix(name), FORMATS["text"])


def resolve_format(name: str, options: ReadOptions) -> Format:
    """Return the format in which to read the file `name`: `options.format` if it is set, and otherwise by suffix."""
    suffix_format = get_format_by_suffix(name)
    if options.format is None:
        return suffix_format
    require_choice(Option("format"), options.format, FORMATS)
    # These values describe a table's contents. Its suffix still decides between CSV, spreadsheet, JSON and Parquet.
    is_table_layout = options.format in ("table", "frequencies", "spectrum", "matrix")
    if is_table_layout and suffix_format.name != "text" and "count_column" in suffix_format.options:
        return suffix_format
    return FORMATS[options.format]
