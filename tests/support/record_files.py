"""Builders of files of records: JSON, Parquet, Arrow and WARC."""

import gzip
import io
import json

FILE_NAMES = ["a.jsonl", "a.json", "a.json.gz", "a.parquet", "a.feather", "a.arrow"]


def encode_records(records, name):
    """Return `records` in the format that `name` implies. .json.gz is JSON Lines, and .arrow is an IPC stream."""
    if name.endswith(".json"):
        return json.dumps(records, indent=1).encode()
    if ".json" in name:
        lines = "".join(json.dumps(record) + "\n" for record in records).encode()
        return gzip.compress(lines, 1) if name.endswith(".gz") else lines
    import pyarrow as pa
    import pyarrow.parquet

    table, sink = pa.Table.from_struct_array(pa.array(records)), io.BytesIO()
    if name.endswith(".parquet"):
        pyarrow.parquet.write_table(table, sink, row_group_size=300)
    else:
        with (pa.ipc.new_stream if name.endswith(".arrow") else pa.ipc.new_file)(sink, table.schema) as writer:
            writer.write_table(table, max_chunksize=300)
    return sink.getvalue()


def build_warc_record(record_type, block, **headers):
    """Return one WARC record. An underscore in the name of one of `headers` stands for a hyphen."""
    content_type = "application/http; msgtype=response" if record_type == "response" else "text/plain"
    fields = {
        "WARC_Type": record_type,
        "WARC_Target_URI": "https://island.example/",
        "WARC_Date": "2020-01-02T00:00:00Z",
    }
    fields |= {"Content_Type": content_type, "Content_Length": len(block), **headers}
    return b"WARC/1.0\r\n" + _encode_headers(fields) + block + b"\r\n\r\n"


def build_http_response(body, content_type="text/html", status="200 OK", **headers):
    """Return an HTTP response with `body`, and `headers` as for `build_warc_record`."""
    return f"HTTP/1.1 {status}\r\n".encode() + _encode_headers({"Content_Type": content_type, **headers}) + body


def _encode_headers(fields):
    """Return the header lines for `fields`, and the blank line after them."""
    return "".join([*(f"{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items()), "\r\n"]).encode()
