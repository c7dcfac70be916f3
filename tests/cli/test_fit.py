"""The `fit` command."""


def test_json_lists_fits_in_requested_order(cli_json, book):
    assert [fit["model"] for fit in cli_json("fit", book, "--model", "heaps,cvzb")["fits"]] == ["heaps", "cvzb"]
