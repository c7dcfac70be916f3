"""An over-long token is an error with its position, or is skipped and reported with `skip_invalid`."""

import gzip
import json

import pytest
from support.errors import get_error, get_readings, raises_code

import vocabcast as vc

pytestmark = pytest.mark.usefixtures("counting_engine")

LINES = ["one two", "three " + "x" * 70_000 + " four", "five", "é" * 200_000]
TEXT = "\n".join(LINES)
CONTENTS = {
    "a.txt": TEXT,
    "a.txt.gz": gzip.compress(TEXT.encode()),
    "a.jsonl": "".join(json.dumps({"text": line}) + "\n" for line in LINES),
}


@pytest.mark.parametrize("name", CONTENTS)
def test_error_names_file_line_and_option(write_file, name):
    with raises_code("token_too_long") as error_info:
        vc.count(write_file(CONTENTS[name], name))
    assert error_info.value.params["location"].endswith(f"{name}, line 2")
    assert error_info.value.options == ("skip_invalid",)


@pytest.mark.parametrize("name", CONTENTS)
@pytest.mark.parametrize("options", [{}, {"tokenizer": "whitespace"}])
def test_skipped_tokens_are_reported(write_file, name, options):
    sample = vc.read(write_file(CONTENTS[name], name), skip_invalid=True, **options)
    (note,) = (note for note in sample.origin.note_records if note.code == "invalid_records_skipped")
    assert list(sample) == ["one", "two", "three", "four", "five"]
    assert (note.params["omitted_count"], note.params["lines"]) == (2, (2, 4))


def test_error_on_standard_input_names_line(cli):
    assert get_error(cli("count", stdin=TEXT, status=2)).params["location"] == "standard input, line 2"


def test_long_unspaced_line_is_offered_segmentation(write_file):
    path = write_file("我们喜欢北京。" * 4000)
    (reading,) = get_readings(vc.count, path)
    assert vc.count(path, **reading, skip_invalid=True).n_tokens == 12_000
