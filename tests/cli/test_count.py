"""The `count` command."""

import vocabcast as vc


def test_json_has_token_type_and_hapax_counts(cli_json, book, sample):
    result = cli_json("count", book)
    assert (result["tokens"], result["types"], result["hapaxes"]) == (sample.n_tokens, sample.n_types, sample.n_hapaxes)


def test_one_run_writes_every_requested_table(cli_json, book, sample, tmp_path):
    file_names = {"--frequencies": "a.tfl", "--spectrum": "a.spc", "--growth": "a.vgc"}
    cli_json("count", book, *(f"{flag}={tmp_path / name}" for flag, name in file_names.items()))
    assert [vc.read(tmp_path / name).n_hapaxes for name in file_names.values()] == [sample.n_hapaxes] * 3
