"""The lines of one section of a rule file, and errors that say which of them is at fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from lifebatch.core.rules.family import MAX_STATES
from lifebatch.errors import LifebatchError, brief
from lifebatch.limits import whole_number


class Line(NamedTuple):
    number: int
    text: str  # with no comment, and never blank


class LineError(Exception):
    """Carries an error to the caller that knows the file's name."""

    def __init__(self, number: int, error: LifebatchError) -> None:
        self.number = number
        self.error = error


class Lines:
    def __init__(self, heading: int, lines: list[Line]) -> None:
        self.all = lines
        self._number = heading

    @contextmanager
    def reading(self) -> Iterator[Iterator[str]]:
        """Gives the text of each line. An error is blamed on the last that was given."""
        try:
            yield self._texts()
        except LifebatchError as error:
            raise LineError(self._number, error) from None

    def _texts(self) -> Iterator[str]:
        for line in self.all:
            self._number = line.number
            yield line.text


def number_in(text: str, what: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise LifebatchError(f"{what} is a whole number, not {brief(text)!r}")
    return whole_number(text)


def count_of_states(text: str) -> int:
    count = number_in(text, "the number of states")
    if not 2 <= count <= MAX_STATES:
        raise LifebatchError(f"a rule has from 2 states to the limit of {MAX_STATES}, not {count}")
    return count
