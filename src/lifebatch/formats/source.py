"""A file being read: its text, and where in it an error lies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lifebatch.core.rules import Rule
from lifebatch.errors import LifebatchError, LimitError, Warn

MARKS = ".O23456789abcdefghijklmnopqrstuvwxyz"  # of text, by state
MAX_NOTES = 200_000
SEVERAL = "several generations in one file; keep one, as --final writes"


@dataclass(frozen=True)
class Purpose:
    """What the reader's caller knows or will do, where that changes the reading."""

    replaces_rule: bool = False
    replaces_grid: bool = False
    is_golden: bool = False
    live_mark: str | None = None
    rule: Rule | None = None  # the one that is to run, if it is known


class Source:
    def __init__(self, name: str, data: bytes, warn: Warn, purpose: Purpose) -> None:
        self.name, self.data, self.purpose, self._warn = name, data, purpose, warn
        self.line: int | None = None  # where the reader is, for any error raised there
        self._notes = 0
        # Before each format has looked through them all for something that it knows.
        if re.match(rb"(?:\s*+(?:!|# ?[^\W\dOoXx_]).*+){%d}+" % (MAX_NOTES + 1), data):
            self.count_note(MAX_NOTES + 1)

    def go_to(self, offset: int) -> None:
        self.line = self.data.count(b"\n", 0, offset) + 1

    def error(self, message: str, offset: int) -> LifebatchError:
        self.go_to(offset)
        return LifebatchError(message)

    def warn(self, message: str) -> None:
        self._warn(f"{self.name}: {message}")

    def count_note(self, count: int = 1) -> None:
        if (notes := self._notes + count) > MAX_NOTES:
            raise LimitError(f"the file is past the limit of {MAX_NOTES:,} comment lines")
        self._notes = notes

    def matches(self, pattern: bytes) -> Iterator[re.Match[bytes]]:
        """Keeps ``line`` in step, for as long as the caller reads."""
        start, number = 0, 1
        for found in re.finditer(pattern, self.data):
            number = self.line = number + self.data.count(b"\n", start, found.start())
            start = found.start()
            yield found

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line that is not blank, from its first mark, and its offset."""
        return ((found.start(), found[0].rstrip()) for found in self.matches(rb"\S.*"))


def unexpected(data: bytes, offset: int) -> str:
    return f"unexpected {data[offset : offset + 4].decode(errors='ignore')[:1]!r}"


def lacking(state: int, states: int) -> str:
    return f"state {state} is one that the rule lacks, since its last is {states - 1}"
