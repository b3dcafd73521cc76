"""The numbers in a table or a tree, read as Golly reads them."""

import re
from collections.abc import Container

from lifebatch.core.rules.family import MAX_STATES
from lifebatch.errors import LifebatchError, brief
from lifebatch.limits import whole_number

NUMBER = re.compile(r"(?:\+|-(?=0+(?![0-9])))?([0-9]+)(?:\.0+(?![0-9]))?")
# What is joined to a number, as in 0-3, 1|a or 2e2, unless it is marked as a remark.
_JOINED = re.compile(r"(?!//|/\*|--|[(\[])(?:[eEx](?=[0-9])|[^\w\s]*)(\w+)")


def number_in(text: str, what: str, variables: Container[str] = ()) -> int:
    """As in Golly, what follows the digits is skipped; but not if it is part of the value."""
    number = NUMBER.match(text)
    if not number:
        raise LifebatchError(f"{what} is a whole number, not {brief(text)!r}")
    joined = _JOINED.match(text, number.end())
    if joined and (joined[1].isdigit() or joined[1] in variables):
        raise LifebatchError(
            f"{what} is one whole number; Golly would read {brief(text)!r} as {brief(number[1])}"
        )
    return whole_number(number[1])


def setting_in(text: str, what: str) -> int:
    return number_in(text.partition(";")[0], what)


def count_of_states(text: str) -> int:
    count = setting_in(text, "the number of states")
    if not 2 <= count <= MAX_STATES:
        raise LifebatchError(f"a rule has from 2 states to the limit of {MAX_STATES}, not {count}")
    return count
