"""Dictionary lemmatization of unannotated text."""

import pytest
from support.errors import raises_code

import vocabcast as vc
from vocabcast.text.tokenization import lemmatization, word_rule

# The German and Russian dictionaries each take over a second to load.
LEMMA_CASES = [
    pytest.param("en", "The children were running", "the child be run", id="en"),
    pytest.param("en", "It's Ann's, we won't", "it be ann we will not", id="en-contractions"),
    pytest.param("de", "Die Häuser standen", "der haus stehen", id="de", marks=pytest.mark.slow),
    pytest.param("fr", "l'eau et les chevaux", "le eau et le cheval", id="fr"),
    pytest.param("ru", "книги лежали", "книга лежать", id="ru", marks=pytest.mark.slow),
    pytest.param("ja", "寿司を三つ食べました Apple", "寿司 を 三 つ 食べる ます た apple", id="ja"),
]


@pytest.mark.parametrize(("language", "text", "expected"), LEMMA_CASES)
def test_plain_text_is_lemmatized(language, text, expected):
    assert " ".join(vc.read_text(text, language=language, lemma=True)) == expected


@pytest.mark.parametrize(("language", "text", "expected"), LEMMA_CASES)
def test_unannotated_tei_is_lemmatized(language, text, expected, write_file):
    path = write_file(f"<TEI><text><p>{text}</p></text></TEI>", "a.xml")
    assert " ".join(vc.read(path, language=language, lemma=True)) == expected


def test_each_word_form_is_looked_up_once(monkeypatch):
    looked_up_words = []

    def record_lookup(lemmatizer, word, language):
        """Append `word` to `looked_up_words`, and return it as its lemma."""
        looked_up_words.append(word)
        return word

    monkeypatch.setattr("simplemma.Lemmatizer.lemmatize", record_lookup)
    # Bypass the cache of lemmatizers, which other tests have filled.
    monkeypatch.setattr(word_rule, "load_lemmatizer", lemmatization.load_lemmatizer.__wrapped__)
    assert vc.read_text("cats, “cats” dogs cats " * 99, language="en", lemma=True).n_tokens == 396
    assert looked_up_words == ["cats", "dogs"]


def test_read_text_raises_on_language_without_dictionary():
    with raises_code("no_lemma_dictionary"):
        vc.read_text("word", language="yo", lemma=True)
