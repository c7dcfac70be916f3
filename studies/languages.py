"""Compare the tokens of `language=` and `lemma=True` with those of treebanks: `python studies/languages.py DIRECTORY`.

DIRECTORY is a directory of Universal Dependencies test files, such as `fr_gsd-ud-test.conllu`. vocabcast reads their
`# text` lines. The expected words are the treebank's tokens that contain a letter, lower-cased, because the word rule
counts neither numbers nor punctuation.
"""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

from tabulate import tabulate

import vocabcast as vc


def compare_counts(text: str, expected: Counter[str], **options: Any) -> str:
    """Read `text` with `options`, and return three table cells that compare its frequencies with `expected`.

    The cells are the relative difference in tokens, the relative difference in types, and the share of common tokens.
    """
    actual = Counter(map(str, vc.read_text(text, **options)))
    overlap = 2 * (actual & expected).total() / (actual.total() + expected.total())
    return f"{actual.total() / expected.total() - 1:+.1%} | {len(actual) / len(expected) - 1:+.1%} | {overlap:.1%}"


def evaluate_treebank(path: Path) -> dict[str, str | int]:
    """Return a table row that compares the treebank at `path` with the default, per-language and lemmatized tokens."""
    language, lines = path.name.partition("_")[0], path.read_text("utf-8").splitlines()
    text = "\n\n".join(line.partition("=")[2].strip() for line in lines if line.startswith("# text ="))
    rows = [line.split("\t") for line in lines]
    words = [row[1:3] for row in rows if row[0].isdigit() and any(map(str.isalpha, row[1]))]
    forms = Counter(form.lower().replace("’", "'") for form, _ in words)
    lemmas = Counter((form if lemma == "_" else lemma).lower().replace("’", "'") for form, lemma in words)
    try:
        default_cells = compare_counts(text, forms)
    except vc.InputError:
        default_cells = "refused | | "
    return {
        "treebank": path.name.partition("-")[0],
        "words": forms.total(),
        "without: tokens | types | shared": default_cells,
        "language: tokens | types | shared": compare_counts(text, forms, language=language),
        "lemma: tokens | types | shared": compare_counts(text, lemmas, language=language, lemma=True),
    }


if __name__ == "__main__":
    print(tabulate(list(map(evaluate_treebank, sorted(Path(sys.argv[1]).glob("*-test.conllu")))), "keys", "github"))
