"""Every result has a data frame, a repr, an HTML display, a table, a plot and a methods paragraph."""

import pytest
from support.citations import find_citations
from support.result_builders import RESULT_NAMES, build_result

import vocabcast as vc

pytestmark = pytest.mark.parametrize("name", RESULT_NAMES)


def test_frame_is_not_empty(name):
    assert len(build_result(name).to_frame())


def test_repr_has_summary(name):
    assert len(repr(build_result(name))) > 50


def test_html_display_escapes_markup(name):
    assert "<b>" not in build_result(name)._repr_html_()


def test_csv_has_header_and_one_line_per_row(name, tmp_path):
    result = build_result(name)
    vc.write(result, tmp_path / "table.csv")
    assert len((tmp_path / "table.csv").read_text().splitlines()) == len(result.to_frame()) + 1


def test_csv_has_no_nan_cell(name, tmp_path):
    vc.write(build_result(name), tmp_path / "table.csv")
    assert "nan" not in (tmp_path / "table.csv").read_text().replace("\n", ",").split(",")


def test_plot_draws_on_supplied_axes(name):
    (ax,) = vc.plots.new_axes()
    assert build_result(name).plot(ax) is ax
    assert ax.has_data()


@pytest.mark.slow
def test_legend_fits_below_axis_label_in_narrow_figure(name, tmp_path):
    (ax,) = vc.plots.new_axes()
    build_result(name).plot(ax)
    vc.plots.save(ax, tmp_path / "plot.svg", size="8.5x8cm")
    ax.figure.draw_without_rendering()
    if legend := ax.get_legend():
        extent = legend.get_window_extent()
        assert 0 <= extent.y0 < extent.y1 < ax.xaxis.label.get_window_extent().y0


def test_methods_contain_no_backtick(name):
    assert "`" not in build_result(name).methods().text


def test_methods_have_reference_for_each_citation(name):
    methods = build_result(name).methods()
    assert len(methods.references) == len(find_citations(methods.text))
