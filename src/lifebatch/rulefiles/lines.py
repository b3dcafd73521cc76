"""The lines of one section of a rule file, and errors that say which is at fault."""

from collections.abc import Iterator
from typing import NamedTuple

from lifebatch.errors import LifebatchError

MAX_NODES = 250_000


class Line(NamedTuple):
    number: int
    text: str  # with no comment, and never blank


class LineError(Exception):
    """Carries an error to the caller that knows the file's name."""

    def __init__(self, number: int, error: LifebatchError) -> None:
        self.number = number
        self.error = error


class SectionLines:
    """Gives the text of each line. ``number`` is the last that was given, or else the heading."""

    def __init__(self, heading: int, lines: list[Line]) -> None:
        self.all = lines
        self.number = heading

    def __iter__(self) -> Iterator[str]:
        for line in self.all:
            self.number = line.number
            yield line.text
