"""Combine successive ambiguity errors into one, so that each reading that is offered settles all of them."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from vocabcast.core.options import READ_OPTION_SPECS, ReadOptions
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.notes import Message, join_messages

type Keywords = Mapping[str, Any]
type Reading = tuple[Message, Keywords]

MAX_TRIAL_COUNT = 30
"""The most readings that are tried before an error is raised. Any others are offered untried."""


def make_question(code: str, problem: Message, readings: Iterable[Reading], **params: Any) -> InputError:
    """Return `make_ambiguity_error`, with the parameters from which `combine_questions` can rebuild it."""
    readings = list(readings)
    descriptions = [description for description, _ in readings]
    return make_ambiguity_error(code, problem, readings, question=problem, descriptions=descriptions, **params)


def combine_questions[Result](function: Callable[[Keywords], Result]) -> Result:
    """Return `function({})`. If that raises a question, try each reading by calling `function` with its keywords.

    The error that is raised offers the combinations of readings that succeed. If none does, it is the first failure.
    """
    try:
        return function({})
    except InputError as error:
        if "question" not in error.params:
            raise
        first = error
    pending, problems = deque(_list_readings(first)), {first.code: first.params["question"]}
    accepted, failures = list[Reading](), list[InputError]()
    for _ in range(MAX_TRIAL_COUNT):
        if not pending:
            break
        description, keywords = pending.popleft()
        try:
            function(keywords)
            accepted.append((description, keywords))
        except InputError as error:
            if "question" not in error.params:
                failures.append(error)
                continue
            problems.setdefault(error.code, error.params["question"])
            pending += ((t"{description}, and {more}", {**keywords, **added}) for more, added in _list_readings(error))
    if not accepted and not pending:
        raise failures[0]
    params = {name: first.params[name] for name in first.params.keys() & {"column", "invalid"}}
    raise make_question(first.code, join_messages(problems.values()), [*accepted, *pending], **params)


def override_options(options: ReadOptions, keywords: Keywords) -> ReadOptions:
    """Return `options` with the values of those `keywords` that are reading options."""
    names = keywords.keys() & READ_OPTION_SPECS.keys()
    values = {name: keywords[name] for name in names}
    normalized = {name: (READ_OPTION_SPECS[name].normalize or _keep_value)(value) for name, value in values.items()}
    if "variant_column" in keywords:  # it is a keyword of `compare` and `trend`, and has no specification
        normalized["variant_column"] = keywords["variant_column"]
    return replace(options, **normalized) if normalized else options


def _keep_value(value: Any) -> Any:
    """Return `value`, for an option that needs no normalization."""
    return value


def to_keyword_value(values: Iterable[str]) -> str | list[str]:
    """Return the value of a repeatable option as a user would write it: one string, or a list of several."""
    values = list(values)
    return values[0] if len(values) == 1 else values


def _list_readings(question: InputError) -> list[Reading]:
    """Return the description and the keywords of each reading of `question`."""
    return list(zip(question.params["descriptions"], question.readings, strict=True))
