"""A file being read: its data, and where in it an error lies."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lifebatch.core.rules import Rule
from lifebatch.errors import LifebatchError, LimitError, Warn

MARKS = ".O23456789abcdefghijklmnopqrstuvwxyz"  # Text's mark for each state.
MAX_NOTES = 200_000
RULE_HEADING = rb"(?m)^[ \t]*+@RULE[ \t]++(\S++)"
SEVERAL = "several generations in one file; keep one, as --final writes"

WORD_LETTER = rb"[^\W\dOoXx_]"  # A regex for a letter that is no cell's mark.
_SURE_NOTE = rb"\s*+(?:!|# ?%s).*+" % WORD_LETTER


class Purpose(NamedTuple):
    """What the reader's caller knows or will do, where that changes the reading."""

    replaces_rule: bool = False
    replaces_grid: bool = False
    size: tuple[int, int] | None = None  # The grid's, if an option gives it.
    is_golden: bool = False
    live_mark: str | None = None
    is_row_first: bool = False  # The order of pairs, where the file does not name one.
    is_checked: bool = False  # It is the seed of a check, so a live mark may be for another file.
    rule: Rule | None = None  # The rule that is to run, if it is known.
    rule_name: str = ""  # The name that it was given, which may mean a table to this file.
    # The rule files by their paths, if they were read ahead for a worker that cannot reach them.
    rule_files: Mapping[str, bytes | LifebatchError] | None = None


class Source:
    """What a codec reads. ``data`` is UTF-8 with LF line ends, unless the format is binary."""

    def __init__(self, name: str, data: bytes, warn: Warn, purpose: Purpose) -> None:
        self.name = name
        self.data = data
        self.purpose = purpose
        self.line: int | None = None  # An error that is raised now will name this line.
        self.left_out: list[str] = []  # What the file holds besides the pattern that is read.
        self._warn = warn
        self._notes = 0

    def check_opening_notes(self) -> None:
        """Refuses a flood of comments early, since each format would search through them all."""
        too_many = MAX_NOTES + 1
        flood = b"(?:%s){%d}+" % (_SURE_NOTE, too_many)
        if len(self.data) >= too_many and re.match(flood, self.data):
            self.count_note(too_many)

    def go_to(self, offset: int) -> None:
        self.line = self.data.count(b"\n", 0, offset) + 1

    def error(self, message: str, offset: int) -> LifebatchError:
        self.go_to(offset)
        return LifebatchError(message)

    def warn(self, message: str) -> None:
        self._warn(f"{self.name}: {message}")

    def count_note(self, count: int = 1) -> None:
        if self._notes + count > MAX_NOTES:
            raise LimitError(f"the file is past the limit of {MAX_NOTES:,} comment lines")
        self._notes += count

    def matches(self, pattern: bytes) -> Iterator[re.Match[bytes]]:
        """Each match in the data, with ``line`` set to the line on which it starts."""
        start = 0
        number = 1
        for found in re.finditer(pattern, self.data):
            number += self.data.count(b"\n", start, found.start())
            self.line = number
            start = found.start()
            yield found

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line that is not blank, from its first mark, and its offset."""
        return ((found.start(), found[0].rstrip()) for found in self.matches(rb"\S.*"))


def may_hold_a_rule(data: bytes) -> bool:
    # A single byte is ruled out first, which is many times faster than a word.
    return b"@" in data and b"@RULE" in data


def unexpected(data: bytes, offset: int) -> str:
    return f"unexpected {data[offset : offset + 4].decode(errors='ignore')[:1]!r}"


def lacking(state: int, states: int) -> str:
    return f"state {state} is one that the rule lacks, since its last is {states - 1}"


def check_mark(mark: str) -> None:
    if len(mark) != 1 or not mark.isprintable():
        raise LifebatchError(f"a cell's mark is one printable character, not {mark!r}")
