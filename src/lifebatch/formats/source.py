"""A file being read: its text, and where in it an error lies."""

from collections.abc import Iterator
from dataclasses import dataclass

from lifebatch.errors import LifebatchError, Warn

SEVERAL = "several generations in one file; keep one, as --final writes"


@dataclass(frozen=True)
class Purpose:
    """What the reader's caller will do, where that changes what counts as an error."""

    replaces_rule: bool = False
    replaces_grid: bool = False
    is_golden: bool = False


class Source:
    def __init__(self, name: str, data: bytes, warn: Warn, purpose: Purpose) -> None:
        self.name, self.data, self.purpose, self._warn = name, data, purpose, warn
        self.line: int | None = None  # where the reader is, for any error raised there

    def go_to(self, offset: int) -> None:
        self.line = self.data.count(b"\n", 0, offset) + 1

    def error(self, message: str, offset: int | None = None) -> LifebatchError:
        if offset is not None:
            self.go_to(offset)
        return LifebatchError(message)

    def warn(self, message: str) -> None:
        self._warn(f"{self.name}: {message}")

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line and its offset, keeping ``line`` in step, for as long as the caller reads."""
        start, number = 0, 0
        while start < len(self.data):
            end = self.data.find(b"\n", start)
            end = len(self.data) if end < 0 else end
            number = self.line = number + 1
            yield start, self.data[start:end]
            start = end + 1


def unexpected(data: bytes, offset: int) -> str:
    return f"unexpected {data[offset : offset + 4].decode(errors='ignore')[:1]!r}"
