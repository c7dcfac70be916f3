"""The limit on the number of pairs in a comparison."""

from support.errors import raises_code
from support.metadata_records import make_records

import vocabcast as vc


def test_too_many_pairs_raise_before_files_are_read(write_file):
    paths = [write_file("...", f"{index}.txt") for index in range(31)]
    with raises_code("too_many_pairs"):
        vc.compare(paths, against="each")


def test_documents_without_group_do_not_count_towards_limit():
    with raises_code("too_many_pairs") as raised:
        vc.compare(make_records(group=[*range(100), None]), by="group", against="each")
    assert raised.value.params["group_count"] == 100
