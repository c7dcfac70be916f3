"""The options that write a plot."""

import pytest
from matplotlib.image import imread
from support.errors import get_error


@pytest.mark.parametrize(("name", "signature"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_plot_format_follows_suffix(cli, book, tmp_path, name, signature):
    path = book.rename(tmp_path / "$x^$.txt")  # The name is in the title, and is invalid as mathtext.
    assert cli("forecast", path, "--to", "4x", "--plot", tmp_path / name).stdout
    assert (tmp_path / name).read_bytes().startswith(signature)


def test_plot_size_and_dpi_set_pixel_dimensions(cli, book, tmp_path):
    cli("forecast", book, "--plot", tmp_path / "a.png", "--plot-size", "4x3in", "--dpi", 100)
    assert imread(tmp_path / "a.png").shape[:2] == (300, 400)


def test_title_replaces_default_title(cli, book, tmp_path):
    cli("forecast", book, "--plot", tmp_path / "a.svg", "--title", "Mine $x^$")
    svg = (tmp_path / "a.svg").read_text()
    assert "Mine $x^$" in svg
    assert "vocabulary growth" not in svg


def test_dpi_without_plot_is_rejected(cli, book):
    error = get_error(cli("forecast", book, "--dpi", 100, status=2))
    assert (error.code, error.options) == ("option_not_applicable", ("dpi", "plot"))
