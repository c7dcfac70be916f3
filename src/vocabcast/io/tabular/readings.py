"""Ask about an ambiguous table, and offer only readings that settle every question about it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from vocabcast.core.options import ReadOptions
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.notes import Message, Note

type Reading = tuple[str, dict[str, Any]]
"""A description, and the options that select the reading. The values must be in their canonical form."""

MAX_READING_COUNT = 16


def make_table_question(code: str, problem: Message, readings: Iterable[Reading], **params: Any) -> InputError:
    """Return the error of `make_ambiguity_error`, with the parameters that `complete_readings` needs."""
    offered = list(readings)
    params |= {"question": Note("", t"{problem}"), "descriptions": [description for description, _ in offered]}
    return make_ambiguity_error(code, problem, offered, **params)


def complete_readings[Result](
    read: Callable[[], Result], validate: Callable[[ReadOptions], object], options: ReadOptions
) -> Result:
    """Return `read()`. If it raises a question about a table, test each reading by calling `validate` with its options.

    A reading that fails is dropped, and one that leads to a further question is combined with each answer to that.
    """
    try:
        return read()
    except InputError as error:
        if "question" not in error.params or not (readings := _expand_readings(error, validate, options)):
            raise
        params = {name: error.params[name] for name in ("role", "location", "sheet_names") if name in error.params}
        raise make_table_question(error.code, error.params["question"], readings, **params) from None


def _expand_readings(
    error: InputError, validate: Callable[[ReadOptions], object], options: ReadOptions
) -> list[Reading]:
    """Return the readings of `error` that pass `validate`, each with the further options that it needs."""
    expanded: list[Reading] = []
    descriptions = error.params.get("descriptions", [""] * len(error.readings))
    for description, keywords in zip(descriptions, error.readings, strict=True):
        if (trial_options := replace(options, **keywords)) == options:
            continue
        try:
            validate(trial_options)
            expanded.append((description, keywords))
        except InputError as next_error:
            next_readings = _expand_readings(next_error, validate, trial_options)
            next_readings = [reading for reading in next_readings if "format" not in keywords.keys() & reading[1]]
            for next_description, next_keywords in next_readings[: max(MAX_READING_COUNT // len(descriptions), 2)]:
                expanded.append(
                    (", and ".join(filter(None, [description, next_description])), keywords | next_keywords)
                )
    return expanded
