"""A check that a malformed line is an error by default, and is reported under `skip_invalid`."""

import vocabcast as vc
from support.errors import raises_code


def read_skipping_line(path, code, line_number, **keywords):
    """Return the tokens of `path` under `skip_invalid`, and assert that the error and the note give `line_number`."""
    with raises_code(code) as error_info:
        vc.read(path, **keywords)
    assert error_info.value.params["location"].endswith(f" {line_number}")
    sample = vc.read(path, skip_invalid=True, **keywords)
    [note] = (note for note in sample.origin.note_records if note.code == "invalid_records_skipped")
    assert list(note.params["lines"]) == [line_number]
    return list(sample)
