"""Saving of figures."""

import matplotlib
import pytest
from support.errors import get_error, get_error_code

import vocabcast as vc


def assert_pdf_embeds_truetype_fonts(path):
    """Assert that the PDF at `path` embeds TrueType fonts and no Type 3 font."""
    content = path.read_bytes()
    assert b"/Type3" not in content
    assert b"/FontFile2" in content


def test_unsupported_suffix_is_rejected(cli, book, tmp_path):
    result = cli("forecast", book, "--plot", tmp_path / "plot.docx", status=2)
    assert get_error_code(result) == "unsupported_output_suffix"
    assert not result.stdout


def test_size_without_unit_is_rejected(cli, book, tmp_path):
    result = cli("forecast", book, "--plot", tmp_path / "b.png", "--plot-size", "4x3", status=2)
    assert get_error_code(result) == "invalid_plot_size"


@pytest.mark.slow
def test_narrow_figure_too_short_for_panels_is_rejected(cli, book, tmp_path):
    result = cli("fit", book, "--plot", tmp_path / "a.png", "--plot-size", "8.5x8cm", status=2)
    error = get_error(result)
    assert (error.code, error.params["min_height_cm"]) == ("plot_too_short", 12)


@pytest.mark.slow
def test_narrow_figure_tall_enough_for_panels_is_saved(cli, book, tmp_path):
    cli("fit", book, "--plot", tmp_path / "a.png", "--plot-size", "8.5x16cm")
    assert (tmp_path / "a.png").exists()


def test_pdf_from_command_line_has_truetype_fonts(cli, book, tmp_path):
    cli("forecast", book, "--plot", tmp_path / "a.pdf")
    assert_pdf_embeds_truetype_fonts(tmp_path / "a.pdf")
    assert matplotlib.rcParams["pdf.fonttype"] == 3  # The global default is unchanged.


def test_pdf_from_savefig_has_truetype_fonts(book, tmp_path):
    vc.forecast(book).plot().figure.savefig(tmp_path / "a.pdf")
    assert_pdf_embeds_truetype_fonts(tmp_path / "a.pdf")
    assert matplotlib.rcParams["pdf.fonttype"] == 3  # The global default is unchanged.
