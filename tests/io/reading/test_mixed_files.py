"""A file that is not prose raises the same question wherever it is among the texts."""

import pytest
from support.errors import get_readings, raises_code

import vocabcast as vc

CONTENTS = {
    "counts": "the\t22\nand\t5\nferry\t1\nleft\t1\n",
    "figures": "Wheat 413,021\nBarley 98,200\nOats 1,200\nRye 300\n",
    "html": "<!doctype html><p>one two</p>",
    "markup": '<u who="a">\n<s>hello there</s>\n</u>\n' * 5,
}


@pytest.mark.parametrize("kind", CONTENTS)
@pytest.mark.parametrize("name", ["a.txt", "m5a.txt", "z.txt"])
def test_question_does_not_depend_on_position(write_file, tmp_path, kind, name):
    for index in range(12):
        write_file("Prices rose again this week.", f"m{index}.txt")
    paths = [write_file(CONTENTS[kind], name), write_file(CONTENTS["counts"], "n.txt")]
    with raises_code("mixed_file_contents") as error_info:
        vc.count(tmp_path)
    assert error_info.value.params["source_names"] == tuple(sorted(map(str, paths)))
    for sources in (tmp_path, sorted(tmp_path.iterdir())):
        as_text, without_files = (vc.count(sources, **reading) for reading in get_readings(vc.count, sources))
        assert (as_text.n_documents, without_files.n_tokens) == (14, 60)


def test_other_xml_among_texts_can_be_excluded(write_file):
    write_file("<treebank><size>large</size></treebank>", "corpus/stats.xml")
    directory = write_file("one two three", "corpus/a.txt").parent
    assert vc.count(directory, **get_readings(vc.count, directory)[-1]).n_tokens == 3
