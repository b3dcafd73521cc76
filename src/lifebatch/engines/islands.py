"""The parts of a pattern that leave each other alone for a while."""

import struct
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from lifebatch.core import Box
from lifebatch.core.cells import Grid, Ints

# Its shape, which is its cells from its corner as pairs of int32 in reading order, and that corner.
Island = tuple[bytes, int, int]
# From a shape to its cells in each generation of its period, as such pairs from that same corner.
FilmOf = Callable[[bytes], tuple[bytes, ...]]


def pairs_in(shape: bytes) -> Iterator[tuple[int, int]]:
    return struct.iter_unpack("ii", shape)


def as_shape(cells: Ints) -> bytes:
    return cells.astype(np.int32).tobytes()


def cells_in(shape: bytes) -> Ints:
    return np.frombuffer(shape, np.int32).reshape(-1, 2).astype(np.int64)


def box_of(shape: bytes) -> Box:
    """The bounds of a shape, whose corner is 0,0 and whose last cell is in its last row."""
    numbers = memoryview(shape).cast("i")
    last_column = max(numbers[::2])
    last_row = numbers[-1]
    return Box(0, 0, last_column + 1, last_row + 1)


def _reading_order(cell: tuple[int, int]) -> tuple[int, int]:
    x, y = cell
    return y, x


def islands_of(start: Grid, swept: Grid) -> list[Island]:
    """The cells of ``start``, grouped by the cells of ``swept`` that lie within 2 of each other."""
    live = start.cell_set()
    unvisited = swept.cell_set()
    islands = []
    steps = list(product(range(-2, 3), repeat=2))
    while unvisited:
        flood = [unvisited.pop()]
        for x, y in flood:
            near = unvisited.intersection((x + dx, y + dy) for dx, dy in steps)
            unvisited -= near
            flood += near
        cells = np.array(sorted(live.intersection(flood), key=_reading_order))
        left, top = cells.min(axis=0).tolist()
        islands.append((as_shape(cells - (left, top)), left, top))
    return islands
