"""zipfR's tab-separated files: spectra (.spc), type-frequency lists (.tfl) and growth curves (.vgc)."""

from pathlib import Path

from vocabcast._utils.output_files import open_compressed_text
from vocabcast._utils.paths import get_format_suffix
from vocabcast.core.data import Data, GrowthCurve, Spectrum
from vocabcast.core.invalid_records import InvalidRecordCollector
from vocabcast.core.options import TABLE_OPTIONS, TOTAL_OPTIONS, ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.exceptions import InputError
from vocabcast.io.formats.delimited import read_delimited
from vocabcast.io.sources import Source
from vocabcast.io.sources.limits import limit_chunks
from vocabcast.io.sources.source import align_to_lines
from vocabcast.io.tabular.counts import CURVE_COLUMNS, CountTable, convert_table
from vocabcast.io.tabular.csv_output import build_columns
from vocabcast.io.tabular.delimited_rows import describe_ragged_row
from vocabcast.text.chunks import Content

KINDS_BY_COLUMN = {"f": "frequency list", "m": "spectrum", "N": "growth curve"}
ZIPFR_COLUMNS = {"f", "type", "m", "Vm", "N", *CURVE_COLUMNS}


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> Content:
    """Return the frequency list, spectrum or growth curve in the zipfR file `source`."""
    # zipfR neither quotes nor escapes, so a type may be `"` or `NA`.
    text = b"".join(limit_chunks(source, source.iter_chunks(options.encoding)))
    lines = [line.decode() for chunk in align_to_lines([text]) for line in chunk.splitlines()]
    rows = [(number, line.split("\t")) for number, line in enumerate(lines, 1) if line.strip()]
    if len(rows) < 2:
        raise InputError("empty_table", t"{source.name} is empty: it needs a header and at least one row.")
    header = [name.strip() for name in rows.pop(0)[1]]
    while not header[-1]:
        header.pop()
    kind = next((kind for column, kind in KINDS_BY_COLUMN.items() if column in header), None)
    # A file that was edited in a spreadsheet may have other names, or a labelled total.
    if kind is None or len({*header}) < len(header) or not rows[-1][1][0].strip()[:1].isdigit():
        return read_delimited(source, [text], options, log)
    options.reject_options({*TABLE_OPTIONS} - {*TOTAL_OPTIONS}, t"{source.name} is in zipfR's format")
    width, invalid = len(header), InvalidRecordCollector(source, options, log)
    ragged = {
        line: row for line, row in rows if len(row) != width and (len(row) < width or "".join(row[width:]).strip())
    }
    for line, row in ragged.items():
        invalid.add("ragged_row", line, describe_ragged_row(len(row), width))
    rows = [(line, row) for line, row in rows if line not in ragged] if ragged else rows
    columns = {name: [row[index] for _, row in rows] for index, name in enumerate(header) if name in ZIPFR_COLUMNS}
    table = CountTable(source, columns, [line for line, _ in rows])
    if options.skip_invalid:
        for index in sorted(invalid_rows := table.find_invalid_rows()):
            invalid.add("invalid_count", table.lines[index], "a number is invalid")
        table = table.drop_rows(invalid_rows)
    data = convert_table(table, options, log, ReadNote("read_as_zipfr", t"read as zipfR's {kind}", source.name))
    invalid.log_note()
    return data


def write_data(data: Data, path: Path) -> None:
    """Write `data` to `path` as the kind of zipfR file that its suffix names."""
    columns = build_columns(convert_for_suffix(data, get_format_suffix(path)))
    with open_compressed_text(path) as stream:
        stream.write("\t".join(columns) + "\n")
        for row in zip(*columns.values(), strict=True):
            line = "\t".join(map(str, row))
            if line.count("\t") >= len(row) or "\n" in line or "\r" in line:
                message = t"zipfR's files cannot hold the tab or line break in {row[-1]!r}. Write a .csv file."
                raise InputError("unwritable_type", message)
            stream.write(line + "\n")


def convert_for_suffix(data: Data, suffix: str, step: int | None = None) -> Data:
    """Return the spectrum (.spc), growth curve (.vgc) or frequency list (.tfl) of `data`, according to `suffix`.

    The curve has a point every `step` tokens, and is interpolated if `data` have no token order.
    """
    if suffix == ".spc":
        return data.spectrum
    if suffix == ".vgc":
        if not data.has_spectrum:
            return data
        return data.growth_curve(step) if data.has_positions else data.spectrum.interpolated_curve(step)
    if isinstance(data, Spectrum | GrowthCurve):
        raise InputError("types_required", t"A frequency list needs the types, which a spectrum or growth curve lacks.")
    return data.frequencies
