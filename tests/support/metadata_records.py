"""Records of one sentence each, with metadata, and a way to follow the readings of an ambiguity error."""

import vocabcast as vc
from support.errors import get_readings

TEXT = "the ferry left before the baker woke"
TOKEN_COUNT = len(TEXT.split())


def make_records(**columns):
    """Return one record for each index of the lists in `columns`. Its `number` is that index."""
    rows = (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))
    return [{"text": TEXT, "number": index, **row} for index, row in enumerate(rows)]


def select_numbers(records, **keywords):
    """Return the `number` of each of `records` that reading with `keywords` keeps."""
    return [record["number"] for record in vc.read(records, **keywords).metadata]


def group_numbers(records, **keywords):
    """Return the `number`s of the documents in each group of `records`."""
    groups = vc.group_documents(records, **keywords)
    return {name: [record["number"] for record in group.metadata] for name, group in groups.items()}


def follow_readings(function, *arguments, **keywords):
    """Call `function`, which must raise an ambiguity error, and return its result under each reading."""
    readings = get_readings(function, *arguments, **keywords)
    return [function(*arguments, **keywords | reading) for reading in readings]
