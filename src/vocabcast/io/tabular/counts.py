"""Clean a table of counts, with zipfR's column names, and convert it to a frequency list, spectrum or growth curve."""

import re
import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from vocabcast._utils.arrays import MAX_COUNT, Floats
from vocabcast._utils.formatting import format_count, format_list
from vocabcast.core.data import Data, FrequencyList, GrowthCurve, Spectrum
from vocabcast.core.invalid_records import add_skip_advice
from vocabcast.core.options import TOTAL_OPTIONS, ReadOptions
from vocabcast.core.read_notes import MAX_OMITTED_SHARE, NoteLogger, ReadNote
from vocabcast.exceptions import InputError
from vocabcast.io.sources import Source
from vocabcast.io.tabular.csv_output import unescape_formula
from vocabcast.io.tabular.delimited_rows import Rows
from vocabcast.io.tabular.layout import Layout
from vocabcast.io.tabular.readings import make_table_question
from vocabcast.io.tabular.totals import find_total_rows
from vocabcast.notes import Note, Option

GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}(?:([.,'’ \u00a0\u202f])\d{3})(?:\1\d{3})*")
ZERO_DECIMALS = re.compile(r"[.,]0{1,2}$")
REMARK = re.compile(r"\(blank\)|\w+: \S")  # in a row without a count
THOUSANDS_SEPARATORS = {",": "comma", ".": "point"}
MAX_LISTED_LABEL_COUNT = 3
CURVE_COLUMNS = ("V", "V1", "EV", "EV1")
"""The columns of a growth curve, which may hold expected values."""


@dataclass(frozen=True)
class CountTable:
    """Named columns of unparsed cells, with the line number of each row in `source`."""

    source: Source
    columns: dict[str, list[str]]
    lines: Sequence[int]

    def parse_column(self, *names: str, is_integer: bool = True) -> Floats:
        """Return the non-negative numbers in the first of the columns `names` that exists."""
        cells = next((self.columns[name] for name in names if name in self.columns), None)
        if cells is None:
            message = t"{self.source.name} has no column {names[0]!r}. Its first line must name the columns."
            raise InputError("column_not_found", message)
        values = {cell: _parse_number(cell, is_integer) for cell in set(cells)}
        numbers = np.fromiter(map(values.__getitem__, cells), float, len(cells))
        for row in np.flatnonzero(np.isnan(numbers))[:1]:
            problem = t"{cells[row][:40]!r} must be {'a whole number' if is_integer else 'a number'}, 0 or more"
            if names == ("m",):  # to skip a class such as 5+ would lose its types
                totals = t"{Option('total_tokens')} and {Option('total_types')}"
                problem = t"{problem}. If it stands for all higher frequencies, delete the row and give {totals}"
            error = self.source.make_line_error("invalid_count", self.lines[row], problem)
            raise error if "m" in self.columns and "Vm" not in names else add_skip_advice(error)
        return numbers

    def find_invalid_rows(self) -> set[int]:
        """Return the indices of the rows in which a column of numbers has none."""
        rows: set[int] = set()
        for name, cells in self.columns.items():
            if name != "type":
                invalid = {cell for cell in set(cells) if np.isnan(_parse_number(cell, name not in CURVE_COLUMNS))}
                rows.update(row for row, cell in enumerate(cells) if cell in invalid)
        return rows

    def drop_rows(self, rows: set[int]) -> CountTable:
        """Return the table without the rows at these indices."""
        if not rows:
            return self
        mask = np.isin(np.arange(len(self.lines)), list(rows), invert=True).tolist()
        columns = {name: list(compress(cells, mask)) for name, cells in self.columns.items()}
        return CountTable(self.source, columns, list(compress(self.lines, mask)))


def _parse_number(cell: str, is_integer: bool) -> float:
    """Return the number in `cell`, or NaN if it is malformed, out of range, or fractional although `is_integer`."""
    try:
        number = float(cell)  # R writes 100000 as 1e+05
    except ValueError:
        return np.nan
    # "1.000" is a thousand in a German spreadsheet, and R never writes it for one.
    is_fractional = is_integer and (number % 1 or cell.strip().endswith(".000"))
    return number if 0 <= number <= MAX_COUNT and not is_fractional else np.nan


def convert_table(table: CountTable, options: ReadOptions, log: NoteLogger, note: ReadNote) -> Data:
    """Return the frequency list (column `f`), spectrum (column `m`) or growth curve in `table`, and log `note`."""
    if "f" in table.columns or "m" not in table.columns:
        options.reject_options(TOTAL_OPTIONS, t"{table.source.name} is not a spectrum")
    if "f" not in table.columns:
        log(note)
        return _build_spectrum(table, options) if "m" in table.columns else _build_growth_curve(table)
    counts = table.parse_column("f")
    types: Sequence[Hashable] = range(1, len(counts) + 1)
    if "type" in table.columns:
        types = list(map(partial(unicodedata.normalize, "NFC"), table.columns["type"]))
    distinct_types = tuple(dict.fromkeys(types))
    if repeat_count := len(types) - len(distinct_types):
        type_ids = dict(zip(distinct_types, range(len(distinct_types)), strict=True))
        counts = np.bincount(list(map(type_ids.__getitem__, types)), counts).astype(float)
        rows = format_count(repeat_count, "row")
        advice = Note("repeated_types_summed", t"The counts of {rows} that repeat a type were added.")
        note = note.extend(advice=[advice])
    log(note)
    return FrequencyList(distinct_types, counts.astype(np.int64))


def mark_as_species[Counts: Data](data: Counts) -> Counts:
    """Return `data` with the property that its types are species."""
    return replace(data, origin=data.origin.replace_properties(is_species=True))


def _build_spectrum(table: CountTable, options: ReadOptions) -> Spectrum:
    """Return the spectrum in the columns `m` and `Vm`, with totals from `options` or the columns `N` and `V`."""
    class_sizes: dict[int, int] = {}
    for frequency, size, line in zip(table.parse_column("m"), table.parse_column("Vm"), table.lines, strict=True):
        if frequency in class_sizes or (frequency == 0 and size):
            fault = "is listed twice" if frequency in class_sizes else "cannot be observed"
            raise table.source.make_line_error("invalid_frequency_class", line, t"frequency {frequency:.0f} {fault}")
        class_sizes[int(frequency)] = int(size)
    n_tokens, n_types = options.total_tokens, options.total_types
    if n_tokens is None and n_types is None and {"N", "V"} <= table.columns.keys():
        n_tokens, n_types = int(table.parse_column("N")[0]), int(table.parse_column("V")[0])
    spectrum = Spectrum.from_mapping(class_sizes, n_tokens=n_tokens, n_types=n_types)
    if n_tokens is None and not options.complete and _is_truncated(spectrum):
        problem = t"{table.source.name} stops abruptly at frequency {spectrum.max_frequency}"
        remedy = t"If they were, give {Option('total_tokens')} and {Option('total_types')}."
        problem = t"{problem}, as if commoner types were left out. {remedy}"
        raise make_table_question("spectrum_without_totals", problem, [("no type is missing", {"complete": True})])
    return spectrum


def _build_growth_curve(table: CountTable) -> GrowthCurve:
    """Return the growth curve in the columns `N`, `V` or `EV`, and optionally `V1` or `EV1`."""
    hapaxes = table.parse_column("V1", "EV1", is_integer=False) if {"V1", "EV1"} & table.columns.keys() else None
    tokens = table.parse_column("N").astype(np.int64)
    return GrowthCurve(tokens, table.parse_column("V", "EV", is_integer=False), hapaxes)


def _is_truncated(spectrum: Spectrum) -> bool:
    """Return whether `spectrum` ends in large, consecutive classes. A complete one ends in gaps and single types."""
    sizes = spectrum.class_sizes
    return len(sizes) == spectrum.max_frequency >= 10 and bool(sizes[-3:].min() >= 3 and sizes[0] > sizes[1])


def clean_table(source: Source, rows: Rows, layout: Layout, options: ReadOptions) -> tuple[CountTable, dict[str, int]]:
    """Return the columns of `rows` that have a role in `layout`, and the number of rows dropped for each reason."""
    lines, cells, width, remark_count = [], list[str](), len(layout.names), 0
    for line, row in rows:
        if row[-1] or not REMARK.match(row[0]) or any(row[1:]):
            lines.append(line)
            cells += row
        else:
            remark_count += 1
    columns = {role: [*map(str.strip, cells[column.position :: width])] for role, column in layout.roles.items()}
    if layout.header == ["k", "f", "type"]:  # the header that `write_data` writes
        columns["type"] = list(map(unescape_formula, cells[2::3]))
    elif "\n" in "".join(columns.get("type", ())):
        line = next(line for line, word in zip(lines, columns["type"], strict=True) if "\n" in word)
        raise source.make_line_error("line_break_in_type", line, "a type has a line break. Close its quotation mark")
    for role, column_cells in columns.items():
        if "EV" not in columns and role != "type" and not "".join(column_cells).isdigit():
            columns[role] = _remove_separators(source, column_cells, lines, options)
    table, dropped_counts = CountTable(source, columns, lines), {"of remarks": remark_count}
    if not columns.keys() & {"f", "Vm"}:
        options.reject_options(["total_row"], t"{source.name} is a growth curve")
        invalid_rows = table.find_invalid_rows() if options.skip_invalid else set()
        return table.drop_rows(invalid_rows), dropped_counts | {"with an invalid number": len(invalid_rows)}
    # The label of a total may be in the column of ranks, or in a spectrum's column of frequencies.
    labels = list(columns.get("type") or columns.get("m") or map(str, lines))
    if "" in labels:
        labels = [label or cells[row * width].strip("0123456789 ") for row, label in enumerate(labels)]
    if options.skip_invalid:
        count_columns = {role: columns[role] for role in columns.keys() & {"f", "Vm"}}
        invalid_rows = replace(table, columns=count_columns).find_invalid_rows()
        table, labels = table.drop_rows(invalid_rows), [x for row, x in enumerate(labels) if row not in invalid_rows]
        dropped_counts["with an invalid count"] = len(invalid_rows)
    totals = _select_total_rows(table, labels, options)
    blanks, token_count = _find_untyped_rows(table, totals, options)
    dropped_counts["of totals"] = len(totals)
    dropped_counts[f"without a type ({format_count(token_count, 'token')})"] = len(blanks)
    return table.drop_rows(totals | blanks), dropped_counts


def _remove_separators(source: Source, cells: list[str], lines: Sequence[int], options: ReadOptions) -> list[str]:
    """Return `cells` without thousands separators and zero decimals. `CountTable` rejects what remains invalid."""
    cleaned = {cell: ZERO_DECIMALS.sub("", cell) for cell in set(cells)}
    separators = {cell: match[1] for cell, text in cleaned.items() if (match := GROUPED_DIGITS.fullmatch(text))}
    if declared := options.thousands_separator:
        separators = {
            cell: mark for cell, mark in separators.items() if THOUSANDS_SEPARATORS.get(mark, declared) == declared
        }
    elif ambiguous := _find_ambiguous_numbers(list(map(cleaned.__getitem__, cells)), separators):
        row = next(row for row, cell in enumerate(cells) if cell in ambiguous)
        location, name = source.format_location(lines[row]), THOUSANDS_SEPARATORS[separators[cells[row]]]
        problem = t"{location}: {cells[row]!r} may be thousands, or a fraction, which cannot be a count."
        readings = [(f"the {name} separates thousands", {"thousands_separator": name})]
        raise make_table_question("ambiguous_thousands_separator", problem, readings, location=location)
    cleaned |= {cell: cleaned[cell].replace(mark, "") for cell, mark in separators.items()}
    return list(map(cleaned.__getitem__, cells))


def _find_ambiguous_numbers(cells: list[str], separators: dict[str, str]) -> set[str]:
    """Return the numbers such as 1.234 among the keys of `separators`, unless `cells` show that they are thousands."""
    marked = {cell: mark for cell, mark in separators.items() if mark in THOUSANDS_SEPARATORS}
    ambiguous = {cell for cell, mark in marked.items() if cell.count(",") + cell.count(".") == 1}
    digit_counts = [len(cell) for cell in cells if cell.isdigit()]
    if len({*marked.values()}) > 1 or max(digit_counts, default=0) > 3:  # some thousands are written otherwise
        return ambiguous
    if len(ambiguous) < len(marked):  # as in 1,234,567
        return set()
    # A format that writes 9 without decimals would not write the fraction 1.2 as 1.200.
    if digit_counts and any(cell.endswith("0") for cell in ambiguous):
        return set()
    # Otherwise most cells must be whole. A point is the usual decimal mark, so they must also lead up to a thousand.
    is_whole = len(digit_counts) >= len(ambiguous) and ("," in marked.values() or max(digit_counts, default=0) > 1)
    return set() if is_whole else ambiguous


def _select_total_rows(table: CountTable, labels: list[str], options: ReadOptions) -> set[int]:
    """Return the indices of the rows that are totals or subtotals. Raise `InputError` if a row is ambiguous."""
    counts = table.parse_column("f", "Vm")
    if options.total_row is False:
        return set()
    certain, suspected = find_total_rows(labels, counts)
    if "m" in table.columns:  # in a spectrum, a row with a frequency is a class
        suspected = [row for row in suspected if not labels[row].isdigit()]
    if suspected and options.total_row is None:
        location = table.source.format_location(table.lines[suspected[0]])
        names = format_list(dict.fromkeys(repr(labels[row][:40]) for row in suspected), MAX_LISTED_LABEL_COUNT)
        problem = t"{location}: {names} may be a total or a statistic of other rows."
        readings = [("it is a summary, not a type", {"total_row": True}), ("every row is a type", {"total_row": False})]
        raise make_table_question("ambiguous_total_row", problem, readings, location=location)
    if not (certain or suspected):
        options.reject_options(["total_row"], t"no row of {table.source.name} looks like a total")
    return {*certain, *suspected}


def _find_untyped_rows(table: CountTable, totals: set[int], options: ReadOptions) -> tuple[set[int], int]:
    """Return the rows other than `totals` that have a count but no type, and their number of tokens.

    Raise `InputError` if they are more than `MAX_OMITTED_SHARE` of the rows or of the tokens.
    """
    types = table.columns.get("type", [])
    if "" not in types or not (rows := {row for row, word in enumerate(types) if not word} - totals):
        return set(), 0
    counts = table.parse_column("f", "Vm")
    omitted_count, token_count = int(counts[list(rows)].sum()), int(np.delete(counts, list(totals)).sum())
    is_substantial = (
        len(rows) > max(MAX_OMITTED_SHARE * len(types), 1) or omitted_count > MAX_OMITTED_SHARE * token_count
    )
    if is_substantial and not options.skip_invalid:
        location = table.source.format_location(table.lines[min(rows)])
        amount = f"{len(rows):,} of the {len(types):,} rows, with {omitted_count:,} of the {token_count:,} tokens"
        problem = t"{location}: the type is missing in {amount}. If they are to be counted, fill in the type."
        readings = [("these rows are to be left out", {"skip_invalid": True})]
        raise make_table_question("missing_type", problem, readings, location=location)
    return rows, omitted_count
