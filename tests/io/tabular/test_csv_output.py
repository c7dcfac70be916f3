"""Writing of frequency lists, spectra and growth curves as CSV."""

import pytest

import vocabcast as vc


def test_formula_prefixes_are_escaped(tmp_path):
    vc.write(vc.FrequencyList.from_mapping({"=1+1": 2, "@a": 1}), tmp_path / "list.csv")
    assert (tmp_path / "list.csv").read_text("utf-8-sig").split() == ["k,f,type", "1,2,'=1+1", "2,1,'@a"]


def test_quotation_marks_and_formulas_round_trip(tmp_path):
    counts = {'"': 9, "=1+1": 8, "'=2": 7, "-": 3, "a,b": 2, "'tis": 1}
    vc.write(vc.FrequencyList.from_mapping(counts), tmp_path / "list.csv")
    assert vc.read(tmp_path / "list.csv").to_mapping() == counts


@pytest.mark.parametrize(
    "make_data",
    [
        pytest.param(lambda sample: sample.spectrum, id="spectrum"),
        pytest.param(lambda sample: vc.example("butterflies"), id="truncated-spectrum"),
        pytest.param(lambda sample: sample.growth_curve(), id="observed-curve"),
        pytest.param(lambda sample: sample.spectrum.interpolated_curve(), id="interpolated-curve"),
    ],
)
def test_spectra_and_curves_round_trip(tmp_path, sample, make_data):
    data = make_data(sample)
    vc.write(data, tmp_path / "a.csv")
    assert repr(vc.read(tmp_path / "a.csv")) == repr(data)
