"""Arrow IPC, read in batches: the file format, which is also Feather, and the streams of a Hugging Face dataset."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger
from vocabcast.exceptions import InputError, import_extra
from vocabcast.io.sources import Source
from vocabcast.io.sources.source import make_damage_error
from vocabcast.io.tabular.columnar import ColumnarTable, iter_rows, read_table
from vocabcast.text.chunks import Content

FILE_SIGNATURE, FEATHER_1_SIGNATURE = b"ARROW1", b"FEA1"
END_OF_STREAM = b"\xff\xff\xff\xff\0\0\0\0"


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> Content:
    """Return the text or the counts in the Arrow file or stream `source`."""
    return read_table(source.name, _open_table(source), options, log, "Arrow")


def iter_records(source: Source) -> Iterator[dict[str, Any]]:
    """Yield each row of `source`."""
    with _open_table(source) as table:
        yield from iter_rows(table, table.schema.names)


@contextmanager
def _open_table(source: Source) -> Iterator[ColumnarTable]:
    """Open `source` as a file or as a stream, according to its signature."""
    ipc = import_extra("pyarrow.ipc", "parquet")
    with source.open_seekable() as stream:
        signature = stream.read(len(FILE_SIGNATURE))
        if signature.startswith(FEATHER_1_SIGNATURE):
            remedy = "Save it again with a current version of pandas, or of R's package arrow."
            raise InputError("unsupported_feather_version", t"{source.name} is in Feather version 1. {remedy}")
        stream.seek(0)
        if signature == FILE_SIGNATURE:
            schema = ipc.open_file(stream).schema
            yield ColumnarTable(schema, partial(_iter_file_batches, stream, schema))
        else:
            schema = ipc.open_stream(stream).schema
            yield ColumnarTable(schema, partial(_iter_stream_batches, source.name, stream, schema))


def _iter_file_batches(stream: IO[bytes], schema: Any, names: list[str], _row_count: int) -> Iterator[Any]:
    """Yield the stored batches of the columns `names` of an IPC file. The other columns are not read."""
    from pyarrow import ipc

    options = ipc.IpcReadOptions(included_fields=list(map(schema.get_field_index, names)))
    reader = ipc.open_file(stream, options=options)
    return map(_validate_batch, map(reader.get_batch, range(reader.num_record_batches)))


def _iter_stream_batches(name: str, stream: IO[bytes], schema: Any, names: list[str], _row_count: int) -> Iterator[Any]:
    """Yield the stored batches of the columns `names` of one IPC stream, or of several that are concatenated."""
    from pyarrow import ipc

    size, position = stream.seek(0, io.SEEK_END), 0
    while position < size:
        stream.seek(position)
        reader = ipc.open_stream(stream)
        if not reader.schema.equals(schema):
            raise make_damage_error(name, "a second stream has other columns")
        position = stream.tell()
        for batch in reader:
            position = stream.tell()
            yield _validate_batch(batch.select(names))
        # pyarrow also stops without an error at the end of the bytes, and at four zero bytes.
        stream.seek(position)
        if stream.read(len(END_OF_STREAM)) != END_OF_STREAM:
            raise make_damage_error(name, "it has no end-of-stream marker")
        position += len(END_OF_STREAM)


def _validate_batch(batch: Any) -> Any:
    """Return `batch` after checking its offsets and its UTF-8, which the IPC reader does not do."""
    batch.validate(full=True)
    return batch
