"""Vertical files, as used by CWB, Sketch Engine and TreeTagger: each line has one token or one XML tag."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import batched, chain

from vocabcast.core.invalid_records import InvalidRecordCollector
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger
from vocabcast.exceptions import InputError
from vocabcast.io.chunking import TokenEvent, chunk_tokens
from vocabcast.io.formats.annotation import OTHER_POS, PUNCTUATION, AnnotationStats, is_punctuation
from vocabcast.io.formats.vertical_columns import (
    COLUMNS_EXAMPLE,
    NULL_LEMMAS,
    Rows,
    infer_names,
    is_header,
    list_required_roles,
    make_columns_error,
    normalize_names,
)
from vocabcast.io.sources import Source
from vocabcast.notes import Option
from vocabcast.text.chunks import TextStream

XML_TAG = re.compile(r"""<(/?[A-Za-z_][\w.:-]*)(?:\s(?:"[^"]*"|[^<])*)?/?>|<[!?].*>""")
TAG_START = re.compile(r"<(?:/?[A-Za-z_][\w.:-]*(?:\s|/?>)|!--)")
ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
COLUMN_DECLARATION = re.compile(r"<!-- #vrt positional-attributes: (.*?) *-->")
DOCUMENT_ELEMENTS = ("doc", "text")
BATCH_LINE_COUNT = 5000
"""The layout is verified after each batch of this many lines."""
WINDOW_LINE_COUNT, VERIFICATION_STRIDE, MIN_VERIFIED_ROW_COUNT = 500, 29, 20
"""Inferred columns are verified in each window: on a sample of its rows and, if that disagrees, on all of them."""


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the word forms or lemmas of the vertical file `source`. A <doc> or <text> tag starts a document."""
    return TextStream(chunk_tokens(source, _VerticalReader(source, options, log).iter_events()), "annotated")


class _VerticalReader:
    """The state of reading one vertical file."""

    def __init__(self, source: Source, options: ReadOptions, log: NoteLogger) -> None:
        self._source, self._options, self._log = source, options, log
        self._invalid, self._stats = InvalidRecordCollector(source, options, log), AnnotationStats()
        self._names: list[str] = []
        self._separator: str | None = "\t"
        self._header = self._document_element = self._last_document_tag = ""
        self._is_inferred = self._has_end_tags = False
        self._column_count = self._token_count = self._number_count = self._phrase_count = 0

    def iter_events(self) -> Iterator[TokenEvent]:
        """Return an iterator of each selected token, and of the attributes of each document where it starts."""
        return chain.from_iterable(self._iter_event_lists())

    def _iter_event_lists(self) -> Iterator[list[TokenEvent]]:
        """Yield the events of each batch of lines, and log the note at the end."""
        batches = batched(self._source.iter_text_lines(self._options.encoding), BATCH_LINE_COUNT, strict=False)
        for batch_index, lines in enumerate(batches):
            if not self._column_count:
                self._detect_layout(lines)
            events = self._parse_lines(lines, batch_index * BATCH_LINE_COUNT + 1)
            self._verify_layout(lines)
            yield events
        self._invalid.log_note()
        format_name = f"a vertical file of {', '.join(self._names) or 'no rows'}"
        note = self._stats.make_note(self._source, format_name, self._token_count, self._options)
        is_truncated = self._has_end_tags and self._last_document_tag == self._document_element
        self._log(note.extend(advice=["The last document has no end tag, so it may be truncated."] * is_truncated))

    def _split_rows(self, lines: Sequence[str]) -> Rows:
        """Return the fields of those `lines` that are not tags, blank or the header."""
        rows = (line for line in map(str.strip, lines) if line and line != self._header and not XML_TAG.fullmatch(line))
        return [row.split(self._separator) for row in rows]

    def _detect_layout(self, lines: Sequence[str]) -> None:
        """Set the separator and the columns from the first `lines` that have rows. `_verify_layout` checks the rest."""
        if not (rows := self._split_rows(lines)):
            return
        # A token may contain a space. So rows are split at spaces only if the user names the columns.
        if all(len(row) == 1 for row in rows) and sum(" " in row[0] or "</" in row[0] for row in rows) > len(rows) / 2:
            if not self._options.columns:
                raise self._make_separator_error(lines)
            self._separator = None
            rows = self._split_rows(lines)
        declarations = (match[1].split() for line in lines if (match := COLUMN_DECLARATION.match(line.strip())))
        declared_names = self._names or next(declarations, [])
        if is_header(rows[0]):
            self._header = next(line.strip() for line in lines if line.strip().split(self._separator) == rows[0])
            declared_names = rows.pop(0)
        self._column_count = sorted(map(len, rows))[len(rows) // 2] if rows else len(declared_names)
        self._is_inferred = not (self._options.columns or declared_names)
        needs_annotation = self._options.lemma or self._options.pos
        inferred_names = infer_names(rows) if self._is_inferred and needs_annotation else ["word"]
        self._set_names(declared_names or inferred_names, lines)

    def _set_names(self, names: Sequence[str], lines: Sequence[str]) -> None:
        """Name the columns `names`, unless the options name them. Raise `InputError` if a required one is missing."""
        self._names = normalize_names(self._options.columns or names)
        if not {*list_required_roles(self._options)} <= {*self._names}:
            raise make_columns_error(self._source.name, self._split_rows(lines), self._options, "ambiguous_columns")

    def _verify_layout(self, lines: Sequence[str]) -> None:
        """Raise `InputError` if the tokens so far, or the batch `lines`, contradict the layout that was inferred."""
        name, options = self._source.name, self._options
        if not self._is_inferred:
            return
        if self._column_count == 1 and self._phrase_count > self._token_count / 2:
            raise self._make_separator_error(lines)
        if self._number_count > self._token_count / 2:
            problem = " Most rows start with a number."
            raise make_columns_error(name, self._split_rows(lines), options, "ambiguous_columns", problem)
        if len(self._names) == 1:
            return
        for start in range(0, len(lines), WINDOW_LINE_COUNT):
            window = lines[start : start + WINDOW_LINE_COUNT]
            if infer_names(self._split_rows(window[::VERIFICATION_STRIDE])) == self._names:
                continue
            rows = self._split_rows(window)  # the sample is too small to decide alone
            if len(rows) >= MIN_VERIFIED_ROW_COUNT and (names := infer_names(rows)) not in (self._names, ["word"]):
                problem = f" Some rows look like {', '.join(self._names)}, and others like {', '.join(names)}."
                raise make_columns_error(name, rows, options, "ambiguous_columns", problem)

    def _make_separator_error(self, lines: Sequence[str]) -> InputError:
        """Return the error for a file whose `lines` have spaces instead of tabs."""
        problem = "Most lines have several words and no tab."
        self._separator = None
        rows = self._split_rows(lines)
        if len(set(map(len, rows))) == 1 and not self._token_count:
            return make_columns_error(self._source.name, rows, self._options, "ambiguous_separator", f" {problem}")
        remedy = t"Name the columns, as in {COLUMNS_EXAMPLE}; or add {Option('format', 'html')} for text with tags."
        return InputError("ambiguous_separator", t"{self._source.name}: {problem} {remedy}")

    def _get_indices(self) -> list[int]:
        """Return the indices of the columns of the word, the lemma and the tag, and the fields that a row needs."""
        word, lemma, tag = (self._names.index(role) if role in self._names else 0 for role in ("word", "lemma", "pos"))
        return [word, lemma, tag, max(word, tag if self._options.pos else 0) + 1]

    def _parse_lines(self, lines: Sequence[str], first_line_number: int) -> list[TokenEvent]:
        """Return the selected tokens in `lines`, and the attributes of each document that starts in them."""
        options, stats, separator, header = self._options, self._stats, self._separator, self._header
        selected_tags, use_lemmas, drop_punctuation = set(options.pos), options.lemma, not options.keep_punctuation
        (word_index, lemma_index, tag_index, required_count), column_count = self._get_indices(), self._column_count
        events, document_count = list[TokenEvent](), 0
        for line_number, line in enumerate(map(str.strip, lines), first_line_number):
            if not line or line == header:
                continue
            if line[0] == "<" and ">\t" not in line and (xml_tags := _match_tags(line)):
                for xml_tag in xml_tags:
                    if xml_tag[1] is None and (declaration := COLUMN_DECLARATION.match(line)):
                        self._set_names(declaration[1].split(), lines)
                        word_index, lemma_index, tag_index, required_count = self._get_indices()
                        self._is_inferred = False
                    elif xml_tag[1] and xml_tag[1].lstrip("/") in DOCUMENT_ELEMENTS and self._starts_document(xml_tag):
                        attributes = ATTRIBUTE.findall(xml_tag[0])
                        events.append({name: html.unescape("".join(values)) for name, *values in attributes})
                        document_count += 1
                continue
            fields = line.split(separator)
            if (len(fields) != column_count or column_count < required_count or line[0] == "<") and (
                problem := self._find_problem(lines[line_number - first_line_number], fields, required_count)
            ):
                self._invalid.add(problem[0], line_number, problem[1])
                continue
            token = fields[word_index]
            if selected_tags and fields[tag_index] not in selected_tags:
                stats.omissions[OTHER_POS] += 1
                continue
            if not token.isalpha():
                if drop_punctuation and not selected_tags and is_punctuation(_unescape_token(token)):
                    stats.omissions[PUNCTUATION] += 1
                    continue
                self._number_count += len(fields) > 1 and token.isdigit()
                self._phrase_count += len(fields) == 1 and " " in token
            if selected_tags:
                stats.matched_tags.add(fields[tag_index])
            if use_lemmas and len(fields) > lemma_index and fields[lemma_index] not in NULL_LEMMAS:
                token = fields[lemma_index]
            elif use_lemmas:
                stats.missing_lemma_count += 1
            events.append(_unescape_token(token) if "&" in token else token)
        self._token_count += len(events) - document_count
        return events

    def _starts_document(self, xml_tag: re.Match[str]) -> bool:
        """Record `xml_tag`, a start or end tag in `DOCUMENT_ELEMENTS`, and return whether it starts a document."""
        element = xml_tag[1].lstrip("/")
        self._document_element = self._document_element or element
        if element == self._document_element:
            self._last_document_tag = xml_tag[1]
            self._has_end_tags |= xml_tag[1] != element
        return xml_tag[1] == self._document_element

    def _find_problem(self, line: str, fields: list[str], required_count: int) -> tuple[str, str] | None:
        """Return an error code and a description if `line`, whose stripped `fields` are given, is malformed."""
        if len(fields) < required_count:
            return "wrong_field_count", f"the row has only {len(fields)} of the {len(self._names)} columns"
        if fields[0][0] == "<" and "\t" not in line.strip() and TAG_START.match(line.strip()):
            return "invalid_tag", "a tag must be complete, and on a line without a token"
        if len(fields) == self._column_count:
            return None
        if self._separator is None:
            return "wrong_field_count", f"the row has {len(fields)} fields, but most have {self._column_count}"
        if len(fields) < self._column_count and line[0] == "\t":
            return "empty_word", "the first column is empty"
        if len(fields) == 1 and " " in fields[0] and "\t" not in line:
            return "wrong_field_count", f"the line has spaces, but not the tabs of {self._column_count} columns"
        return None


def _match_tags(line: str) -> list[re.Match[str]]:
    """Return the XML tags in `line`, or none if it has anything else."""
    if xml_tag := XML_TAG.fullmatch(line):
        return [xml_tag]
    xml_tags = [XML_TAG.fullmatch(part) for part in re.split(r"(?<=>)\s*(?=<)", line)]
    return list(filter(None, xml_tags)) if all(xml_tags) else []


def _unescape_token(token: str) -> str:
    """Return `token` with its character references expanded. A token without a semicolon, such as `R&D`, has none."""
    return html.unescape(token) if ";" in token else token
