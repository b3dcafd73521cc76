"""The search for when cells come again, in place or moved.

Later generations are compared with the first, in order, so the first match gives the least period.
A caller chooses three things: how cells are held (a grid or a bitboard), which generations are
worth comparing, and whether it offers the whole of each or only the part that it is following.
"""

from collections.abc import Callable, Iterable
from typing import TypeVar

from lifebatch.analysis.repeats.paths import Velocity
from lifebatch.core.cells import Grid

Cells = TypeVar("Cells")
Shift = tuple[int, int]


def first_return(
    start: Cells,
    later: Iterable[tuple[int, Cells]],
    shift_between: Callable[[Cells, Cells], Shift | None],
) -> Velocity | None:
    """The period and the move with which ``start`` first comes again, if it does.

    ``later`` gives ages in rising order, each with its cells. It is read no further than the match.
    """
    for age, cells in later:
        shift = shift_between(start, cells)
        if shift is not None:
            dx, dy = shift
            return Velocity(dx, dy, period=age)
    return None


def in_place(grid: Grid, later: Grid) -> Shift | None:
    """Matches only the same cells in the same places."""
    return (0, 0) if grid == later else None


def anywhere(grid: Grid, later: Grid) -> Shift | None:
    """Matches the same cells, however far they have moved."""
    if grid.population != later.population:
        return None
    dx = later.bounds.x - grid.bounds.x
    dy = later.bounds.y - grid.bounds.y
    return (dx, dy) if later == grid.moved(dx, dy) else None
