"""The table of file formats."""

from importlib import import_module

import pytest
from support.errors import raises_code

import vocabcast as vc
from vocabcast.io.formats.registry import FORMATS


@pytest.mark.parametrize("name", FORMATS)
def test_module_has_entry_points_that_its_entry_declares(name):
    file_format = FORMATS[name]
    module = import_module(f"vocabcast.io.formats.{file_format.module or name}")
    assert callable(module.read_source)
    assert not file_format.is_writable or callable(module.write_data)
    assert not file_format.has_row_groups or callable(module.list_row_groups)


def test_no_suffix_belongs_to_two_formats():
    suffixes = [suffix for file_format in FORMATS.values() for suffix in file_format.suffixes.split()]
    assert len(suffixes) == len(set(suffixes))


def test_read_raises_on_option_of_another_format(write_file):
    with raises_code("option_not_applicable") as error_info:
        vc.read(write_file("<p>word", "a.html"), tier="tx")
    assert error_info.value.options == ("tier",)
