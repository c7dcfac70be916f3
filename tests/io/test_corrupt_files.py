"""In every format, a corrupt file is either read or rejected with an error: no other exception escapes."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.format_examples import (
    CHAT_TEXT,
    CONLLU_TEXT,
    DOCUMENT_TOKEN_COUNT,
    DOCUMENTS_BY_EXTENSION,
    FREQUENCY_LIST_FILES,
    HTML_TEXT,
    RECORD_FILES,
    TEI_TEXT,
    VERTICAL_TEXT,
)

import vocabcast as vc

FUZZ_SEEDS = {
    name: content for name, content in (RECORD_FILES | FREQUENCY_LIST_FILES).items() if isinstance(content, str)
} | {
    "a.conllu": CONLLU_TEXT,
    "a.vrt": VERTICAL_TEXT,
    "a.cha": CHAT_TEXT,
    "a.xml": TEI_TEXT,
    "a.html": HTML_TEXT,
    "a.spc": "m\tVm\n1\t5\n2\t3\n",
    "a.vgc": "N\tV\tV1\n5\t4\t3\n9\t6\t4\n",
    "a.tfl": "k\tf\ttype\n1\t2\ta\n",
}
# An edit is (relative position, number of characters deleted, text inserted).
EDIT_STRATEGY = st.tuples(st.floats(0, 1), st.integers(0, 30), st.text('\t\n\r ,;"<>#-.01eaé{}[]|', max_size=4))


def zero_content_bytes(content):
    """Return `content` with 20 bytes near the start of its data set to zero."""
    start = content.index(b"stream") + 60 if content.startswith(b"%PDF") else 150
    return content[:start] + bytes(20) + content[start + 20 :]


CORRUPTIONS = {
    "empty": lambda content: b"",
    "truncated": lambda content: content[:-40],
    "zeroed": zero_content_bytes,
    "plain-text": lambda content: b"a b c",
}


@pytest.mark.parametrize("extension", DOCUMENTS_BY_EXTENSION)
def test_intact_document_is_counted(write_file, extension):
    assert vc.count(write_file(DOCUMENTS_BY_EXTENSION[extension], f"a.{extension}")).n_tokens == DOCUMENT_TOKEN_COUNT


@pytest.mark.parametrize("extension", DOCUMENTS_BY_EXTENSION)
@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_corrupt_document_in_directory_prints_one_error_and_no_count(cli, write_file, extension, corruption):
    content = DOCUMENTS_BY_EXTENSION[extension]
    directory = write_file(content, f"in/a.{extension}").parent
    write_file(CORRUPTIONS[corruption](content), f"in/b.{extension}")
    result = cli("count", directory, status=2)
    assert not result.stdout
    assert result.stderr.count("\n") == 1
    assert f"b.{extension}" in result.stderr


@pytest.mark.parametrize("name", FUZZ_SEEDS)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(edits=st.lists(EDIT_STRATEGY, max_size=5))
def test_randomly_edited_file_is_read_or_raises_vocabcast_error(write_file, name, edits):
    text = FUZZ_SEEDS[name]
    for relative_position, deleted_count, inserted_text in edits:
        index = int(relative_position * len(text))
        text = text[:index] + inserted_text + text[index + deleted_count :]
    try:
        data = vc.read(write_file(text, name))
    except vc.VocabcastError as error:
        assert len(str(error)) > 20
    else:
        assert 0 <= data.n_types <= data.n_tokens
