"""Parquet, read in batches of rows. Page checksums are verified where the file has them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate, compress, pairwise
from typing import IO, Any, NamedTuple
from weakref import WeakKeyDictionary

from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger
from vocabcast.exceptions import import_extra
from vocabcast.io.sources import Source
from vocabcast.io.sources.source import make_damage_error
from vocabcast.io.tabular.columnar import ColumnarTable, iter_rows, read_table
from vocabcast.text.chunks import Content

BUFFER_BYTES = 1 << 16
"""With a buffer, a column is read page by page, and not a whole row group at once."""


class Footer(NamedTuple):
    """The `metadata` of a file, and the number of rows in each row group."""

    metadata: Any
    offsets: list[int]
    """The cumulative sizes of the row groups. An empty group takes 1 byte, so offsets are distinct."""
    row_counts: list[int]


_FOOTERS = WeakKeyDictionary[object, Footer]()
"""By the `opener` of a source, which its row groups share, and which lives only as long as one read."""


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> Content:
    """Return the text or the counts in the Parquet file `source`, or in the row group that its byte range selects."""
    return read_table(source.name, _open_table(source), options, log, "Parquet")


def iter_records(source: Source) -> Iterator[dict[str, Any]]:
    """Yield each row of `source`."""
    with _open_table(source) as table:
        yield from iter_rows(table, table.schema.names)


def list_row_groups(source: Source) -> list[Source]:
    """Return a `Source` for each row group, with the byte range that it would have if the groups were contiguous."""
    with source.open_seekable() as stream:
        footer = _read_footer(source, stream)
    ranges = compress(pairwise(footer.offsets), footer.row_counts)
    return [replace(source, start=start, stop=stop) for start, stop in ranges] or [source]


def _read_footer(source: Source, stream: IO[bytes]) -> Footer:
    """Return the footer of `source`, which is open as `stream`. Its row groups share one, which is read only once."""
    if source.opener not in _FOOTERS:
        metadata = import_extra("pyarrow.parquet", "parquet").read_metadata(stream)
        groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
        sizes = (sum(group.column(i).total_compressed_size for i in range(group.num_columns)) for group in groups)
        offsets = [0, *accumulate(max(size, 1) for size in sizes)]
        _FOOTERS[source.opener] = Footer(metadata, offsets, [group.num_rows for group in groups])
    return _FOOTERS[source.opener]


@contextmanager
def _open_table(source: Source) -> Iterator[ColumnarTable]:
    """Open all the row groups of `source`, or the one that its byte range selects."""
    parquet = import_extra("pyarrow.parquet", "parquet")
    with source.open_seekable() as stream:
        footer = None if source.stop is None else _read_footer(source, stream)
        settings = {"buffer_size": BUFFER_BYTES, "pre_buffer": False, "page_checksum_verification": True}
        file = parquet.ParquetFile(stream, metadata=footer.metadata if footer else None, **settings)
        row_groups, first_row_number, expected_count = None, 1, file.metadata.num_rows
        if footer:
            index = footer.offsets.index(source.start)
            first_row_number += sum(footer.row_counts[:index])
            row_groups, expected_count = [index], footer.row_counts[index]

        def iter_batches(names: list[str], batch_row_count: int) -> Iterator[Any]:
            """Yield the batches of the columns `names`. Raise `InputError` unless they have all the rows."""
            row_count = 0
            for batch in file.iter_batches(batch_row_count, row_groups, names):
                row_count += len(batch)
                yield batch
            if row_count != expected_count:
                raise make_damage_error(source.name, f"it has {row_count:,} of {expected_count:,} rows")

        yield ColumnarTable(file.schema_arrow, iter_batches, first_row_number)
