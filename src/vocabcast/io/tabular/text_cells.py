"""Check the text cells of a delimited file for the null markers and the escapes that exporting programs write."""

from collections.abc import Sequence

from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.io.chunking import Records
from vocabcast.notes import Option

NULL_MARKERS = frozenset({"NA", "NULL", "NaN", "#N/A", "\\N"})


def check_text_cells(
    source_name: str, records: Records, fields: Sequence[str], options: ReadOptions, log: NoteLogger
) -> Records:
    """Yield `records`, with `missing_values` in `fields` made empty. Log other null markers and escaped line breaks."""
    declared = {*options.missing_values} - {"none"}
    markers = declared if "none" in options.missing_values else declared | NULL_MARKERS
    undeclared, missing_count, has_escapes, has_line_breaks = set[str](), 0, False, False
    for line, record in records:
        for field in fields:
            cell = record[field]
            if cell not in markers:
                has_line_breaks = has_line_breaks or "\n" in cell
                has_escapes = has_escapes or "\\n" in cell
            elif cell in declared:
                record[field] = ""
                missing_count += 1
            else:
                undeclared.add(cell)
        yield line, record
    if missing_count:
        omissions = {("cell", "marked as missing"): missing_count}
        log(ReadNote("missing_texts", t"read with {Option('missing_values')}", source_name, omissions))
    for marker in sorted(undeclared):
        advice = [t"If it marks a missing text, add {Option('missing_values', marker)}."]
        log(ReadNote("null_marker_in_text", t"the cell {marker} was counted as text", source_name, advice=advice))
    if has_escapes and not has_line_breaks:  # an export that escapes line breaks leaves none
        advice = [t"If it stands for a line break, replace it with a space: its n is counted in the next word."]
        log(ReadNote("escaped_line_breaks", t"the text has a literal \\n", source_name, advice=advice))
