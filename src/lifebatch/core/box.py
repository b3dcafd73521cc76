"""Rectangles of cells."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from operator import index

from lifebatch.errors import LimitError
from lifebatch.limits import MAX_COORDINATE, TOO_FAR


def as_python_integers(frozen: object, *names: str) -> None:
    """A caller's NumPy integers would overflow, and floats would be silently cut."""
    for name in names:
        object.__setattr__(frozen, name, index(getattr(frozen, name)))


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle of cells, from its top left one. ``right`` and ``bottom`` lie just outside."""

    x: int
    y: int
    width: int
    height: int

    def __post_init__(self) -> None:
        if not type(self.x) is type(self.y) is type(self.width) is type(self.height) is int:
            as_python_integers(self, "x", "y", "width", "height")

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def moved(self, dx: int, dy: int) -> Box:
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, margin: int) -> Box:
        return Box(
            self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin
        )

    @property
    def area(self) -> int:
        return self.width * self.height

    def holds(self, other: Box) -> bool:
        """Whether every cell of the other is in the box."""
        return other | self == self

    @property
    def size_text(self) -> str:
        return f"{self.width}x{self.height}"

    def shrunk_shape(self, factor: int) -> tuple[int, int]:
        """The rows and columns of the squares, ``factor`` cells a side, that cover a box."""
        return -(-self.height // factor), -(-self.width // factor)

    def check_reach(self) -> None:
        if max(-self.x, -self.y, self.right - 1, self.bottom - 1) > MAX_COORDINATE:
            raise LimitError(TOO_FAR)

    def __bool__(self) -> bool:
        return bool(self.width > 0 and self.height > 0)

    def __and__(self, other: Box) -> Box:
        """The cells that both hold."""
        x = max(self.x, other.x)
        y = max(self.y, other.y)
        shared = Box(x, y, min(self.right, other.right) - x, min(self.bottom, other.bottom) - y)
        return shared or NOWHERE

    def __or__(self, other: Box) -> Box:
        """The smallest box that holds both."""
        if not (self and other):
            return self or other
        x = min(self.x, other.x)
        y = min(self.y, other.y)
        return Box(x, y, max(self.right, other.right) - x, max(self.bottom, other.bottom) - y)


NOWHERE = Box(0, 0, 0, 0)


def bounds_of(cells: Collection[tuple[int, int]]) -> Box:
    if not cells:
        return NOWHERE
    xs, ys = zip(*cells, strict=True)
    return Box(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
