"""Detect the delimiter and quoting of a text file, and split it into rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import Final, Literal

from vocabcast._utils.formatting import format_list
from vocabcast.core.invalid_records import InvalidRecordCollector
from vocabcast.core.options import ReadOptions
from vocabcast.exceptions import InputError
from vocabcast.io.sources.source import Source
from vocabcast.io.tabular.column_roles import NUMBER, TEXT_NAMES
from vocabcast.io.tabular.readings import make_table_question
from vocabcast.notes import Message, Option

type Rows = Iterator[tuple[int, list[str]]]
"""The line number and the cells of each non-empty row."""
type Dialect = tuple[str, Literal[0, 3]]
"""A delimiter and a quoting mode of `csv`."""

SAMPLE_LINE_COUNT = 300
MAX_TITLE_ROW_COUNT = 4
QUOTED: Final = csv.QUOTE_MINIMAL
BARE: Final = csv.QUOTE_NONE
DIALECTS: list[Dialect] = [("\t", QUOTED), ("\t", BARE), (";", QUOTED), (",", QUOTED), ("|", QUOTED), ("|", BARE)]
DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " ", "none": "\x1f"}
DELIMITER_NAMES = {delimiter: name for name, delimiter in DELIMITERS.items()}
MIN_TITLED_ROW_COUNT = 3
"""Fewer lines of text can all have the same number of delimiters by chance."""


def parse_delimited(
    source: Source, chunks: Iterable[bytes], options: ReadOptions, invalid: InvalidRecordCollector | None = None
) -> Rows:
    """Return the rows in the UTF-8 `chunks` of `source`, split by `options.delimiter` or by the one that fits.

    A row with invalid quoting is passed to `invalid`, or else raises `InputError`.
    """
    csv.field_size_limit(2**31 - 1)  # a cell may hold a whole book
    remaining = chain.from_iterable(io.StringIO(text, newline="") for text in source.decode_chunks(chunks))
    head = list(islice(remaining, SAMPLE_LINE_COUNT))
    name = options.delimiter
    if head and head[0].strip('"').lower().startswith("sep="):  # Excel's hint
        name, head[0] = name or DELIMITER_NAMES.get(head[0].strip('"')[4:5]), "\n"
    lines, sample = chain(head, remaining), [line.strip() for line in head if line.strip()]
    delimiter = DELIMITERS[name] if name else _detect_delimiter(source, head, sample, options)
    if delimiter == " " and not (_is_quoted(sample) if options.quoting is None else options.quoting):
        layouts = _count_spaced_layouts(sample).most_common(1)
        return _parse_space_separated(lines, *layouts[0][0]) if layouts else _split_at_spaces(lines)
    if options.quoting is None and (delimiter, BARE) in DIALECTS:
        return _parse_optionally_quoted(source, lines, delimiter, invalid)
    return _parse_csv(source, lines, (delimiter, BARE if options.quoting is False else QUOTED), invalid)


def _detect_delimiter(source: Source, head: list[str], sample: list[str], options: ReadOptions) -> str:
    """Return the delimiter of the lines `head`, of which `sample` are not empty. Raise `InputError` if several fit."""
    body = [line for line in head if line.strip() and line[0] != "#"]
    if options.format == "matrix" and body and all("\t" in line for line in body):
        return "\t"  # mothur's files are ragged, and may have commas in their cells
    scores: dict[str, int] = {}
    for dialect in [*DIALECTS, (" ", QUOTED)] if _is_quoted(sample) else DIALECTS:
        scores[dialect[0]] = max(_score_dialect(head, dialect), scores.get(dialect[0], 0))
    max_score = max(scores.values())
    best = [delimiter for delimiter, score in scores.items() if score == max_score]
    names = {name.lower() for name in (*TEXT_NAMES, *options.text_columns, options.type_column) if name}
    if any(line.strip('"').lower() in names for line in sample[:3]):  # a lone column name, or a title
        if max_score < max(len(sample) - 1, MIN_TITLED_ROW_COUNT) or _is_punctuation(best[0], sample):
            return DELIMITERS["none"]
        best = [DELIMITERS["none"], best[0]]
    elif _count_spaced_layouts(sample).total() > max(2 * max_score, len(sample) / 2 - 1):
        return " "
    elif max_score <= len(sample) / 3:
        return DELIMITERS["none"]
    elif best[0] == "\t":  # a tab is never punctuation
        return "\t"
    elif len(best) > 1:
        best = [delimiter for delimiter in best if not _is_punctuation(delimiter, sample)] or best
        best = [delimiter for delimiter in best if _separates_numbers(delimiter, sample)] or best
    if len(best) > 1:
        readings = [(_describe_split(sample[-1], mark), {"delimiter": DELIMITER_NAMES[mark]}) for mark in best]
        raise make_table_question("ambiguous_delimiter", t"What separates the columns of {source.name}?", readings)
    return best[0]


def _describe_split(line: str, delimiter: str) -> str:
    """Return the description of the reading that splits `line` at `delimiter`."""
    return f"a row has the cells {format_list((repr(cell[:20]) for cell in line.split(delimiter)), 4)}"


def _is_quoted(lines: list[str]) -> bool:
    """Return whether each of `lines` starts with a quotation mark, as in the output of R's `write.table`."""
    return all(line[0] == '"' for line in lines)


def _is_punctuation(delimiter: str, lines: list[str]) -> bool:
    """Return whether `delimiter` occurs in `lines` only as punctuation before a space, or as a decimal comma."""
    pattern = re.compile(r"(?<!\d),(?! )|,(?![ \d])" if delimiter == "," else rf"{re.escape(delimiter)}(?! )")
    return delimiter in ",;" and not any(map(pattern.search, lines))


def _separates_numbers(delimiter: str, lines: list[str]) -> bool:
    """Return whether splitting at `delimiter` gives most of `lines` a cell that is a number."""
    return sum(any(map(NUMBER.fullmatch, line.split(delimiter))) for line in lines) > len(lines) / 2


def _count_spaced_layouts(lines: list[str]) -> Counter[tuple[int, int]]:
    """Count the `lines` that have space-separated numbers, by the number of those at their start and at their end."""
    split_lines = [fields for fields in map(str.split, lines) if len(fields) > 1]
    return Counter(filter(any, ((_count_leading_numbers(f), _count_leading_numbers(f[::-1])) for f in split_lines)))


def skip_title_rows(rows: Rows) -> Rows:
    """Return `rows` without the leading rows that fill only their first cell, if a later row fills more."""
    head = list(islice(rows, MAX_TITLE_ROW_COUNT + 1))
    start = next((index for index, (_, row) in enumerate(head) if any(map(str.strip, row[1:]))), 0)
    return chain(head[start:], rows)


def make_ragged_row_error(source: Source, line: int, field_count: int, expected_count: int) -> InputError:
    """Return the error for the row at `line`, which has the wrong number of fields."""
    return source.make_line_error("ragged_row", line, describe_ragged_row(field_count, expected_count))


def describe_ragged_row(field_count: int, expected_count: int) -> Message:
    """Return the problem of a row that has the wrong number of fields."""
    return t"there are {field_count} fields, not {expected_count}. Check the delimiters and quotation marks"


def fit_row_width(source: Source, line: int, row: list[str], width: int, min_width: int = 0) -> list[str]:
    """Pad or trim `row` to `width`. Raise `InputError` if it is shorter than `min_width`, or a value would be lost."""
    if len(row) < min_width or any(map(str.strip, row[width:])):
        raise make_ragged_row_error(source, line, len(row), width)
    return [*row, *[""] * width][:width]


def _score_dialect(lines: list[str], dialect: Dialect) -> int:
    """Return how many `lines` belong to rows of the commonest width above 1, when parsed with `dialect`."""
    delimiter, quoting = dialect
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True)
    line_counts, parsed_count = Counter[int](), 0
    try:
        for row in reader:
            spans_rows = delimiter == "\t" and _contains_rows(row)
            line_counts[len(row)] += 0 if spans_rows else reader.line_num - parsed_count
            parsed_count = reader.line_num
    except csv.Error:
        if (delimiter, BARE) in DIALECTS and reader.line_num < SAMPLE_LINE_COUNT:
            return -1
        # Either the sample ends inside a cell, or `_parse_csv` will report the error.
        line_counts[max(line_counts, key=line_counts.__getitem__, default=0)] += len(lines) - parsed_count
    return max((count for width, count in line_counts.items() if width > 1), default=0)


def _contains_rows(row: list[str]) -> bool:
    """Return whether a cell of the tab-separated `row` holds other rows, as when a word `"` seems to open a cell."""
    return any(cell.count("\t") >= cell.count("\n") > 0 for cell in row)


def _parse_optionally_quoted(
    source: Source, lines: Iterator[str], delimiter: str, invalid: InvalidRecordCollector | None
) -> Rows:
    """Yield the rows of `lines`. The lines from the first cell that starts with `"` show whether cells are quoted."""
    opening, ignored = f'{delimiter}"', "-: " if delimiter == "|" else None
    for line_number, line in enumerate(lines, 1):
        if '"' in line and (line[0] == '"' or opening in line):
            window = [line, *islice(lines, SAMPLE_LINE_COUNT - 1)]
            dialects: list[Dialect] = [(delimiter, QUOTED), (delimiter, BARE)]
            dialect = max(dialects, key=lambda dialect: _score_dialect(window, dialect))
            yield from _parse_csv(source, chain(window, lines), dialect, invalid, line_number, is_inferred=True)
            return
        row = line.rstrip("\r\n").split(delimiter)
        if row[0].strip() or "".join(row).strip(ignored):
            yield line_number, row


def _parse_csv(
    source: Source,
    lines: Iterable[str],
    dialect: Dialect,
    invalid: InvalidRecordCollector | None,
    first_line: int = 1,
    is_inferred: bool = False,
) -> Rows:
    """Yield the non-empty rows of `lines` in `dialect`, without the rule below the header of a Markdown table.

    If the quoting `is_inferred`, each cell that spans lines is checked for rows that it may have absorbed.
    """
    delimiter, quoting = dialect
    reader, line = csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True), first_line
    while True:
        try:
            for row in reader:
                row_line, line = line, reader.line_num + first_line
                if is_inferred and line > row_line + 1 and _contains_rows(row):
                    raise _make_quoting_question(source, row_line)
                if row and (row[0].strip() or "".join(row).strip("-: " if delimiter == "|" else None)):
                    yield row_line, row
        except csv.Error as error:
            remedy = t"If quotation marks are ordinary characters here, add {Option('quoting', False)}"
            problem = t"a quotation mark is not closed or not doubled ({error}). {remedy}"
            # After an unclosed mark, the reader has consumed later rows, so skipping would lose an unknown number.
            if invalid is None or reader.line_num + first_line > line + 1:
                raise source.make_line_error("invalid_quoting", line, problem) from error
            invalid.add("invalid_quoting", line, problem)
            line += 1
        else:
            return


def _make_quoting_question(source: Source, line: int) -> InputError:
    """Return the error for the quoted cell at `line`, which may be several rows between two literal `"`."""
    location = source.format_location(line)
    problem = t"{location}: a cell in quotation marks holds what look like further rows."
    readings = [("they are one cell", {"quoting": True}), ("the marks are ordinary characters", {"quoting": False})]
    return make_table_question("ambiguous_quoting", problem, readings, location=location)


def _split_at_spaces(lines: Iterable[str]) -> Rows:
    """Return the non-empty `lines`, split at each run of white space."""
    return ((number, fields) for number, fields in enumerate(map(str.split, lines), 1) if fields)


def _count_leading_numbers(fields: list[str]) -> int:
    """Return how many of the first `fields` are numbers."""
    return len(list(takewhile(NUMBER.fullmatch, fields)))


def _parse_space_separated(lines: Iterable[str], leading_count: int, trailing_count: int) -> Rows:
    """Yield each line as `leading_count` numbers, one word or phrase, and `trailing_count` numbers, as in `uniq -c`."""
    for line_number, line in enumerate(lines, 1):
        if fields := line.split():
            stop = max(len(fields) - trailing_count, leading_count)
            phrase = [] if len(fields) == leading_count == trailing_count else [" ".join(fields[leading_count:stop])]
            yield line_number, [*fields[:leading_count], *phrase, *fields[stop:]]
