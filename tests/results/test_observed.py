"""The summary of the observed data."""

import vocabcast as vc


def test_summary_states_what_is_counted(book):
    assert "Counted: words" in vc.forecast(book).summary()


def test_summary_of_hits_states_pattern_and_running_words(cli, book):
    assert "that match 'a$', from 30,000 running words" in cli("plan", book, "--match", "a$", "--types", "2x").stdout
