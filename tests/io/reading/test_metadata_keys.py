"""The choice of the metadata table's key, and columns or rows that make a join ambiguous."""

import random

import pandas as pd
import pytest
from support.errors import raises_code
from support.metadata_records import follow_readings, group_numbers, make_records, select_numbers

import vocabcast as vc
from vocabcast.io.reading import metadata_keys

RECORDS = make_records(id=[1, 2, 3, 4])


def test_two_matching_columns_raise_question():
    table = pd.DataFrame({"row": [1, 2, 3, 4], "person": [4, 3, 2, 1], "level": list("aabb")})
    assert follow_readings(select_numbers, RECORDS, metadata=table, where="level=a") == [[2, 3], [0, 1]]


def test_columns_that_agree_or_match_by_chance_need_no_option():
    table = pd.DataFrame({"key": [1, 2, 3, 4], "copy": [1, 2, 3, None], "group": [2, 2, 1, 1], "age": [3, 30, 40, 50]})
    assert select_numbers(RECORDS, metadata=table, where="group=1") == [2, 3]


def test_two_matching_ids_of_documents_raise_question():
    records, table = make_records(id=[1, 2], name=[2, 1]), [{"x": 1, "level": "a"}, {"x": 2, "level": "b"}]
    assert follow_readings(select_numbers, records, metadata=table, where="level=a") == [[0], [1]]


def test_table_about_another_column_is_offered():
    records, table = make_records(author=list("xyx")), [{"author": "x", "sex": "f"}, {"author": "y", "sex": "m"}]
    assert follow_readings(select_numbers, records, metadata=table, where="sex=f") == [[0, 2]]


def test_unknown_key_raises():
    with raises_code("invalid_choice"):
        vc.read(RECORDS, metadata=[{"id": 1}], metadata_key="person")


@pytest.mark.parametrize("is_frame", [False, True])
def test_repeated_column_name_raises_question_when_used(write_file, is_frame):
    rows = [[1, "a", "b"], [2, "a", "a"], [3, "b", "a"], [4, "b", "b"]]
    frame = pd.DataFrame(rows, columns=["id", "level", "level"])
    table = frame if is_frame else write_file(frame.to_csv(index=False), "table.csv")
    assert follow_readings(select_numbers, RECORDS, metadata=table, where="level=a") == [[0, 1], [1, 2]]
    assert [groups["a"] for groups in follow_readings(group_numbers, RECORDS, metadata=table, by="level")] == [
        [0, 1],
        [1, 2],
    ]


def test_column_that_contradicts_documents_raises_question():
    records, table = make_records(id=[1, 2], level=["a", "b"]), [{"id": 1, "level": "b"}, {"id": 2, "level": "a"}]
    assert follow_readings(select_numbers, records, metadata=table, where="level=a") == [[0], [1]]


def test_table_and_documents_fill_each_others_blanks():
    records, table = make_records(id=[1, 2], level=["a", None]), [{"id": 1, "level": ""}, {"id": 2, "level": "a"}]
    assert select_numbers(records, metadata=table, where="level=a") == [0, 1]


def test_many_documents_without_row_raise_question_only_if_table_is_used(tmp_path):
    sample = vc.read(RECORDS, metadata=[{"id": 1, "level": "a"}, {"id": 2, "level": "b"}])
    assert select_numbers(sample, where="id>1") == [1, 2, 3]
    assert follow_readings(select_numbers, sample, where="level=a") == [[0]]
    vc.write(sample, tmp_path / "corpus.npz")
    assert follow_readings(group_numbers, tmp_path / "corpus.npz", by="level") == [
        {"a": [0], "b": [1], "(none)": [2, 3]}
    ]


def test_few_documents_without_row_need_no_option():
    table = [{"id": index, "level": "ab"[index % 2]} for index in range(9)]
    assert select_numbers(make_records(id=range(10)), metadata=table, where="level=b") == [1, 3, 5, 7]


def test_nested_table_joins_by_nested_id():
    records = make_records(meta=[{"id": "x"}, {"id": "y"}])
    table = [{"ref": {"id": "y"}, "about": {"tags": ["p", "q"]}}, {"ref": {"id": "x"}, "about": {"tags": ["p"]}}]
    assert select_numbers(records, metadata=table, where="about.tags=q") == [1]


@pytest.mark.parametrize("seed", range(30))
def test_reordering_or_renaming_table_never_changes_result_silently(seed):
    rng = random.Random(seed)
    ids = rng.sample(range(1, 30), rng.randint(4, 24))
    levels = {key: "ab"[index % 2] for index, key in enumerate(ids)}
    records, expected = make_records(id=ids), list(range(0, len(ids), 2))
    for _ in range(5):
        keys = rng.sample(ids, len(ids))
        columns = [keys, [rng.randint(1, 5) for _ in keys], range(1, len(keys) + 1)][: rng.randint(1, 3)]
        *names, level_name = rng.sample(["id", "name", "file", "Nr", "参加者", "size", "x"], len(columns) + 1)
        if level_name in ("id", "file"):
            level_name = "level"
        table = pd.DataFrame(dict(zip([*names, level_name], [*columns, [levels[key] for key in keys]], strict=True)))
        keywords = {"metadata": table[rng.sample(list(table), table.shape[1])], "where": f"{level_name}=a"}
        try:
            results = [select_numbers(records, **keywords)]
        except vc.InputError:
            results = follow_readings(select_numbers, records, **keywords)
        assert expected in results


def test_file_aliases_are_computed_once_for_any_number_of_columns(write_file, tmp_path, monkeypatch):
    calls, list_aliases = [], metadata_keys._list_file_aliases
    monkeypatch.setattr(metadata_keys, "_list_file_aliases", lambda path: calls.append(path) or list_aliases(path))
    names = [write_file("word", f"texts/{name}.txt").name for name in "abc"]
    vc.read(tmp_path / "texts", metadata=[{"file": name} | dict.fromkeys(map(str, range(300)), "x") for name in names])
    assert len(calls) == len(names)


@pytest.mark.parametrize("template", ["[{}, {}]", "{}\n{}\n"], ids=["array", "lines"])
def test_json_table_can_be_array_or_lines(write_file, template):
    table_path = write_file(template.format('{"id": 1, "level": "a"}', '{"id": 2, "level": "b"}'), "table.json")
    assert select_numbers(RECORDS[:2], metadata=table_path, where="level=b") == [1]
