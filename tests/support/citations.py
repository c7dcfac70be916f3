"""Citations in docstrings and methods paragraphs."""

import re

from vocabcast.results.methods import load_references


def find_citations(text):
    """Return the set of (last author's surname, year) pairs that `text` cites."""
    return set(re.findall(r"([A-Z]\w+)(?:'s?)? \(?((?:19|20)\d\d)[);,]", " ".join(text.split())))


def find_references(text):
    """Return the entries of the reference list that `text` cites, as `Good (1953)` or as `(Good 1953)`."""
    normalized = re.sub(r"(?:'s?)? \((?=\d{4}\))", " ", " ".join(text.split()))
    return [entry for key, entry in load_references().items() if re.search(rf"(?<!& ){key}", normalized)]
