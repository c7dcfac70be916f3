"""Parse a stop list: one word on each line, a list of delimited words, or a column of a table."""

import csv
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from vocabcast._utils.formatting import format_count, format_list
from vocabcast._utils.paths import get_format_suffix
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import MAX_OMITTED_SHARE, NoteLogger, ReadNote, discard_note
from vocabcast.exceptions import InputError, make_ambiguity_error, require_choice
from vocabcast.io.sources import Source
from vocabcast.io.sources.discovery import find_single_file
from vocabcast.io.sources.limits import limit_chunks
from vocabcast.notes import Message, Option

COMMENT = re.compile(r"^\s*(?:#+|//)(?:\s|.*\w\s+\w).*|^\s*\|.+|\s\|(?:\s.*|\w.*|$)|\s#\s.*")
"""Snowball's lists start a comment with a bar. A hashtag is not a comment."""
HEADER = re.compile(r"(?:stop[ _-]?)?words?", re.IGNORECASE)
QUOTED = re.compile(r"""(["']).+\1""")
LETTER = re.compile(r"[^\W\d_]")
DELIMITERS = ("\t", ",", ";", "，", "、")
BAR_SEPARATED = re.compile(r"[^\s|]+(?:\s*\|\s*[^\s|]+){2,}\s*\|?")
JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')
FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
MAX_OFFERED_COLUMN_COUNT = 4

type Rows = Sequence[Sequence[str]]


def load_stop_words(options: ReadOptions, log: NoteLogger = discard_note) -> ReadOptions:
    """Return `options` with `stopwords` as a tuple of words, as the counting functions require."""
    if isinstance(options.stopwords, str):
        return replace(
            options,
            stopwords=_read_stop_list(find_single_file(options.stopwords, options.archive_encoding), options, log),
        )
    options.reject_options(["stopwords_column"], t"it is for a file that {Option('stopwords')} names")
    return replace(options, stopwords=options.stopwords and tuple(str(word).strip() for word in options.stopwords))


def _read_stop_list(source: Source, options: ReadOptions, log: NoteLogger) -> tuple[str, ...]:
    """Return the stop words in `source`, and log any part of the list that cannot take effect."""
    content, name = _read_content(source, options.encoding), PurePath(source.name).name
    if JSON_OBJECT.match(content):
        return _select_json_list(source.name, content, options.stopwords_column)
    lines = _split_lines(content)
    delimiter = _detect_delimiter(lines)
    rows = [_split_line(line, delimiter) for line in lines]
    column = options.stopwords_column or _detect_column(source.name, lines, rows, delimiter)
    if column == "all":
        return tuple(word for row in rows for cell in row for word in _split_words(cell))
    if column == "line":
        rows, column = [[_unquote(line)] for line in lines], "1"
    words, header = _select_column(source.name, rows, column)
    if header:
        log(ReadNote("stop_list_header", t"read as a stop list with the header {header!r}", name))
    phrases = [word for word in words if len(word.split()) > 1]
    if phrases and options.tokenizer in (None, "words", "ascii", "whitespace") and options.stopwords_column is None:
        phrase = t"read with each line as one token, so {format_list(map(repr, phrases), 3)} cannot match running text"
        log(ReadNote("stop_list_phrases", phrase, name))
    return tuple(words)


def _read_content(source: Source, fallback_encoding: str) -> str:
    """Return the text of `source`. Raise `InputError` if it is a workbook or another binary document."""
    try:
        content = b"".join(limit_chunks(source, source.iter_chunks("utf-8")))
    except InputError as error:
        if error.code == "not_plain_text":
            message = t"The stop list {source.name} is not plain text. Save it as text or CSV, one word on each line."
            raise InputError("invalid_stop_list", message) from error
        # A stop list is usually UTF-8 whatever the encoding of the corpus, but not always.
        content = b"".join(limit_chunks(source, source.iter_chunks(fallback_encoding)))
    return content.decode()


def _select_json_list(source_name: str, content: str, key: str | None) -> tuple[str, ...]:
    """Return the list at `key` of the JSON object `content`. Without `key`, the object must have only one list."""
    try:
        lists = {name: value for name, value in json.loads(content).items() if isinstance(value, list)}
    except ValueError, RecursionError:
        lists = {}
    if not lists or not all(isinstance(word, str) for words in lists.values() for word in words):
        message = t"The stop list {source_name} is not a JSON object with lists of words. Put one word on each line."
        raise InputError("invalid_stop_list", message)
    if key is None and len(lists) > 1:
        problem = t"The stop list {source_name} has {len(lists)} lists, each chosen by its key: {format_list(lists)}."
        readings = [(f"only the list {name!r} applies", name) for name in list(lists)[:MAX_OFFERED_COLUMN_COUNT]]
        raise _make_question(problem, [*readings, ("every list applies", "all")])
    if key is not None:
        require_choice(Option("stopwords_column"), key, [*lists, "all"])
    return tuple(word.strip() for name, words in lists.items() if key in (None, "all", name) for word in words)


def _make_question(problem: Message, readings: Sequence[tuple[str, str]]) -> InputError:
    """Return the error that offers `readings`, each a description and a value of `stopwords_column`."""
    choices = [(description, {"stopwords_column": value}) for description, value in readings]
    return make_ambiguity_error("ambiguous_stop_list", problem, choices)


def _split_lines(content: str) -> list[str]:
    """Return the lines of `content` that have more than comments and the brackets of a list."""
    lines = [line for line in re.split(r"[\r\n]", content) if line.strip()]
    if 2 * sum(bool(BAR_SEPARATED.fullmatch(line.strip())) for line in lines) >= len(lines):  # not Snowball's comments
        lines = [re.sub(r"\s*\|\s*", "\t", line) for line in lines]
    text = "\n".join(COMMENT.sub("", line) for line in lines).strip()
    if literal := re.fullmatch(r"""(?s)(?:[\w.]+\s*(?:=|<-)\s*)?\w*[\[{(]+\s*(["'].*["']),?\s*[\]})]+;?""", text):
        text = " ".join(literal[1].split())  # a list in JSON, Python or R
    return [line.strip() for line in text.split("\n") if line.strip()]


def _detect_delimiter(lines: Sequence[str]) -> str | None:
    """Return the one of `DELIMITERS` that divides most of `lines`, or None if they are divided by spaces if at all."""
    counts = {
        delimiter: sum(delimiter in line and bool(LETTER.search(line)) for line in lines) for delimiter in DELIMITERS
    }
    delimiter = "\t" if counts["\t"] else max(counts, key=counts.__getitem__)
    return delimiter if counts[delimiter] else None


def _split_line(line: str, delimiter: str | None) -> list[str]:
    """Return the cells of `line`, without their quotation marks and any empty cells at the end."""
    if delimiter is None:
        return list(map(_unquote, line.split()))
    if line.count('"') % 2:  # the quotation mark is itself a stop word
        return [cell.strip() for cell in line.rstrip(delimiter).split(delimiter)]
    cells = next(csv.reader([line.rstrip(delimiter) or '""'], delimiter=delimiter, skipinitialspace=True))
    return [_unquote(cell.strip()) for cell in cells]


def _split_words(cell: str) -> list[str]:
    """Return the words of `cell`, which are separated by white space, commas or semicolons."""
    return [_unquote(word.strip("[]{}") or word) for word in re.findall(r"[^\s,;，、]+", cell)] or [cell]


def _unquote(word: str) -> str:
    """Return `word` without a pair of quotation marks around it."""
    return word[1:-1] if QUOTED.fullmatch(word) else word


def _detect_column(source_name: str, lines: Sequence[str], rows: Rows, delimiter: str | None) -> str:
    """Return the value of `stopwords_column` if the list has only one reading. Otherwise raise `InputError`."""
    width = max(map(len, rows), default=1)
    if len(lines) == 1:
        return "all"
    body = rows[1:]  # the first row may be a header
    word_columns = [
        index for index in range(width) if any(LETTER.search("".join(row[index : index + 1])) for row in body)
    ]
    if flags := _find_flag_columns(rows):
        word_column, flag_column = flags
        readings = [
            (f"only the words marked as true in column {flag_column + 1} are stop words", str(flag_column + 1)),
            (f"every word in column {word_column + 1} is a stop word", str(word_column + 1)),
        ]
        raise _make_question(t"The stop list {source_name} marks its words as true or false.", readings)
    has_numbers = width > 1 and all(len(row) == width for row in body) and len(word_columns) < width
    if has_numbers and len(word_columns) == 1 and len(rows[0]) == width:
        return str(word_columns[0] + 1)
    multiple_count = sum(len(row) > 1 for row in rows)
    if delimiter is None and multiple_count <= MAX_OMITTED_SHARE * len(rows):
        return "line"
    if width == 1:
        return "1"
    if delimiter not in (None, "\t") and not has_numbers and _is_wrapped_list(lines, rows, delimiter):
        return "all"
    readings = [("every word is a stop word", "all")]
    for index in word_columns[:MAX_OFFERED_COLUMN_COUNT]:
        examples = format_list((row[index] for row in rows if index < len(row)), 3)
        readings.append((f"only column {index + 1} has stop words: {examples}", str(index + 1)))
    if delimiter is None:
        readings.append(("each line is one token", "line"))
    example = next(line for line, row in zip(lines, rows, strict=True) if len(row) > 1)[:60]
    problem = (
        t"The stop list {source_name} has {format_count(multiple_count, 'line')} with several items, such as "
        t"{example!r}. A column that has a header can also be chosen by its name."
    )
    raise _make_question(problem, readings)


def _find_flag_columns(rows: Rows) -> tuple[int, int] | None:
    """Return the indices of the first column of words and of the first of `FLAGS` with both values, if both exist."""
    columns = list(zip(*rows, strict=False))
    for index, cells in enumerate(columns):
        flags = [FLAGS.get(cell.lower()) for cell in cells]
        if None not in flags[1:] and {True, False} <= {*flags}:
            others = (other for other, words in enumerate(columns) if LETTER.search("".join(words[1:])))
            return next(((other, index) for other in others if other != index), None)
    return None


def _is_wrapped_list(lines: Sequence[str], rows: Rows, delimiter: str) -> bool:
    """Return whether `lines` are one list of words that continues across lines, and not the `rows` of a table."""
    if all(line.endswith(delimiter) for line in lines[:-1]):
        return True
    if any(len(cell.split()) > 1 for row in rows for cell in row) and len({*map(len, rows)}) == 1:
        return False
    widths = sorted(map(len, rows))
    return widths[len(widths) // 2] > 2 and (widths[0] < widths[-1] or f"{delimiter} " in lines[0] or widths[0] > 4)


def _select_column(source_name: str, rows: Rows, column: str) -> tuple[list[str], str | None]:
    """Return the words of `rows` in the `column` with this name or number, and its header if it has one."""
    first_row, width = rows[0] if rows else [], max(map(len, rows), default=1)
    is_number = column.isdecimal() and 1 <= int(column) <= width
    if not is_number and column not in first_row:
        raise InputError(
            "stopwords_column_not_found",
            t"The stop list {source_name} has no column {column!r}. {Option('stopwords_column')} takes all, line, a "
            t"number from 1 to {width}, or a name in its first row: {format_list(first_row)}.",
        )
    index = int(column) - 1 if is_number else first_row.index(column)
    if (flags := _find_flag_columns(rows)) and flags[1] == index:
        return [row[flags[0]] for row in rows if FLAGS.get(row[index].lower())], None
    words = ["".join(row[index : index + 1]) for row in rows]
    is_table = width > 1 or get_format_suffix(source_name) in (".csv", ".tsv")
    has_header = (
        not is_number or (bool(words) and is_table and bool(HEADER.fullmatch(words[0]))) or _has_named_numbers(rows)
    )
    return list(filter(None, words[has_header:])), words[0] if has_header else None


def _has_named_numbers(rows: Rows) -> bool:
    """Return whether a column has a word in the first of `rows` and only numbers below, which proves a header."""
    return len(rows) > 1 and any(
        LETTER.search(first) and all(cell[:1].isdigit() for cell in others)
        for first, *others in zip(*rows, strict=False)
    )
