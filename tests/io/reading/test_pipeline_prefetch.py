"""Parsing of slow formats in worker processes."""

import pytest
from support.errors import raises_code
from support.file_builders import build_docx, build_docx_run, build_zip
from support.samples import make_word

import vocabcast as vc
from vocabcast.io.reading import pipeline

pytestmark = pytest.mark.slow

MEMBERS = {f"{index}.docx": build_docx(f"<w:p>{build_docx_run(make_word(index))}</w:p>") for index in range(40)}
MEMBERS["20b.txt"] = "plain"


def test_parallel_read_equals_serial_read(write_file, monkeypatch):
    path = write_file(build_zip(MEMBERS), "all.zip")
    serial_sample = vc.read(path)
    monkeypatch.setattr(pipeline, "MIN_PARALLEL_BYTES", 0)
    parallel_sample = vc.read(path)
    assert list(serial_sample)[21] == "plain"
    assert list(parallel_sample) == list(serial_sample)
    assert parallel_sample.origin.notes == serial_sample.origin.notes


def test_parallel_read_raises_on_first_corrupt_file(write_file, monkeypatch):
    monkeypatch.setattr(pipeline, "MIN_PARALLEL_BYTES", 0)
    with raises_code("damaged_file") as error_info:
        vc.read(write_file(build_zip(MEMBERS | {"7.docx": b"PK", "9.docx": b""}), "bad.zip"))
    assert any(name.endswith("/7.docx") for name in error_info.value.note.find_params(str))
