"""A file being read: its data, and where in it an error lies."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lifebatch.errors import LifebatchError, LimitError, Warn
from lifebatch.patterns import Rule

MARKS = ".O23456789abcdefghijklmnopqrstuvwxyz"  # Text's mark for each state.
TONES = ("dark", "light")  # As a live mark, these are for images.
MAX_NOTES = 200_000
SEVERAL = "several generations in one file; keep one, as --final writes"

WORD_LETTER = rb"[^\W\dOoXx_]"  # A regex for a letter that is no cell's mark.
_SURE_NOTE = rb"\s*+(?:!|# ?%s).*+" % WORD_LETTER


class ReadOptions(NamedTuple):
    """What the user has said that changes how a file is read."""

    rule: Rule | None = None  # It replaces the file's own, which then need not be known.
    size: tuple[int, int] | None = None  # The grid's, if an option gives it.
    replaces_grid: bool = False
    live_mark: str | None = None
    is_row_first: bool = False  # The order of pairs, where the file does not name one.
    is_golden: bool = False
    is_checked: bool = False  # It is the seed of a check, so a live mark may be for another file.
    columns: int | None = None  # How many cells wide an image is.

    def without_tone(self) -> "ReadOptions":
        return self._replace(live_mark=None) if self.live_mark in TONES else self


class Source:
    """What a codec reads. ``data`` is UTF-8 with LF line ends, unless the format is binary."""

    def __init__(
        self,
        name: str,
        data: bytes,
        warn: Warn,
        options: ReadOptions,
        find_rule: Callable[["Source", str], Rule],
    ) -> None:
        self.name = name
        self.data = data
        self.options = options.without_tone()
        self.live_tone = options.live_mark if options.live_mark in TONES else None
        self._find_rule = find_rule
        self.line: int | None = None  # An error that is raised now will name this line.
        self.left_out: list[str] = []  # What the file holds besides the pattern that is read.
        self._warn = warn
        self._notes = 0

    def rule_for(self, text: str) -> Rule:
        return self._find_rule(self, text)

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


def unexpected(data: bytes, offset: int) -> str:
    return f"unexpected {data[offset : offset + 4].decode(errors='ignore')[:1]!r}"


def check_mark(mark: str) -> None:
    if len(mark) != 1 or not mark.isprintable():
        raise LifebatchError(f"a cell's mark is one printable character, not {mark!r}")
