"""What the `fit` command reports and writes."""

import vocabcast as vc


def test_fit_json_has_degrees_of_freedom_of_each_model(cli_json, book):
    fits = cli_json("fit", book, "--model", "zm,gigp")["fits"]
    assert [fit["goodness_of_fit"]["df"] for fit in fits] == [14, 13]


def test_fit_json_has_bootstrap_intervals_of_each_model(cli_json, book):
    zm_fit, gigp_fit = cli_json("fit", book, "--model", "zm,gigp", "--bootstrap", "20")["fits"]
    assert len(zm_fit["bootstrap"]["intervals"]) > 2
    assert len(gigp_fit["bootstrap"]["intervals"]) > 2


def test_fit_writes_plot(cli_json, book, tmp_path):
    cli_json("fit", book, "--model", "zm,gigp", "--bootstrap", "20", "--plot", tmp_path / "fit.png")
    assert (tmp_path / "fit.png").stat().st_size > 10_000


def test_fit_saves_model_with_fixed_parameter(cli, book, tmp_path):
    cli("fit", book, "--model", "zm", "--fix", "alpha=0.5", "--save", tmp_path / "zm.json")
    assert vc.load_fit(tmp_path / "zm.json").model.alpha == 0.5


def test_fit_prints_other_models_if_one_fails(cli):
    result = cli("fit", "--example", "shakespeare", "--model", "gigp,pitman-yor", status=1)
    assert "gigp" in result.stdout
    assert "incomplete" in result.stderr
