"""Reading of competing variants in one run."""


def test_each_variant_is_described_in_separate_row(cli_json, write_file):
    path = write_file("kindness goodness goodness ability one two two three")
    rows = cli_json("describe", path, "--measures", "P*", "--variant", "a=ness$", "--variant", "b=ity$|one")["texts"]
    assert [(row["variant"], row["tokens"], row["P*"]) for row in rows] == [("a", 3, 1 / 4), ("b", 2, 2 / 4)]
