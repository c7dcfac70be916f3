"""Formatting of counts, lists and untrusted text for output."""

import re
from collections.abc import Iterable

# Control codes, and the marks that reverse the direction of text. Line breaks are left to the caller.
_CONTROL_CHARACTER = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_IRREGULAR_SINGULARS = {"hapaxes": "hapax", "species": "species"}


def format_count(count: int, singular: str) -> str:
    """Return `count` followed by the noun `singular`, with an s unless `count` is 1: "1 file", "2,000 files"."""
    return f"{count:,} {singular}{'' if count == 1 else 's'}"


def format_amount(amount: int | str, plural: str) -> str:
    """Return `amount` followed by the noun phrase `plural`, made singular if `amount` is 1: "1 type seen 5+ times".

    A string `amount` is a number that is already formatted.
    """
    number = amount if isinstance(amount, str) else f"{amount:,}"
    if number != "1":
        return f"{number} {plural}"
    return "1 " + re.sub(r"\w+s\b", lambda noun: _IRREGULAR_SINGULARS.get(noun[0], noun[0][:-1]), plural, count=1)


def format_list(names: Iterable[str], max_count: int = 5) -> str:
    """Return the first `max_count` of `names` separated by commas, and the number of others: "a, b and 3 more"."""
    names = list(names)
    return ", ".join(names[:max_count]) + (f" and {len(names) - max_count:,} more" if len(names) > max_count else "")


def join_with_and(names: Iterable[str]) -> str:
    """Return `names`, of which there is at least one, as an English list: "a, b and c"."""
    *leading, last = names
    return f"{', '.join(leading)} and {last}" if leading else last


def escape_control_characters(text: str) -> str:
    """Return `text` with control characters as backslash escapes, so that a terminal does not interpret them."""
    return _CONTROL_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
