"""Several fits to the same data."""

import pytest
from support.errors import get_note_codes

import vocabcast as vc


@pytest.fixture(scope="module")
def partly_refused_fits():
    """Fits to an incomplete spectrum without documents, to which only zm can be fitted."""
    return vc.fit_several(["zm", "zm+echo", "pitman-yor", "gigp+echo"], vc.example("shakespeare"))


def test_summary_has_row_for_target_size(cli, book):
    assert "V at 90,000" in cli("fit", book, "--model", "heaps", "--to", "3x").stdout


def test_refusals_are_recorded_by_model(partly_refused_fits):
    assert [(label, reason.code) for label, reason in partly_refused_fits.refusal_records] == [
        ("zm+echo", "echo_needs_documents"),
        ("pitman-yor", "likelihood_needs_complete_spectrum"),
        ("gigp+echo", "echo_needs_documents"),
    ]


def test_refusals_render_as_text(partly_refused_fits):
    assert partly_refused_fits.refusals == tuple(str(reason) for _, reason in partly_refused_fits.refusal_records)


def test_refusals_with_same_cause_share_one_note(partly_refused_fits):
    assert get_note_codes(partly_refused_fits).count("echo_needs_documents") == 1


def test_rejection_note_names_rejected_models():
    fits = vc.fit_several(["zm", "heaps", "gigp"], vc.example("shakespeare"))
    (note,) = (note for note in fits.note_records if note.code == "model_rejected")
    assert note.params["labels"] == ("zm", "gigp")
