"""A few cells in a vast box, stepped as a list in NumPy, so that empty space costs nothing.

Gliders that escape make a pattern's box grow with the square of its age, while its population
stays the same. Here each live cell gives its own bit to the neighbourhood of each of the nine cells
that can see it. Sorting brings the bits of a neighbourhood together, and their sum is its place in
the rule's table. A cell that gets no bit stays dead, since the plane allows no B0.
"""

import zlib

import numpy as np

from lifebatch.core import NOWHERE, Box
from lifebatch.core.cells import Grid, Ints
from lifebatch.engines.base import Engine, Tally
from lifebatch.patterns import Rule

BITS = 9  # in a neighbourhood, which is numbered in reading order from the highest bit


class CellListEngine(Engine):
    """For two states on the 3x3 neighbourhood. No cell may reach the edge of its grid."""

    def __init__(self, rule: Rule, width: int) -> None:
        self._width = width
        self._table = np.array(list(rule.table), bool)
        steps = np.array([dy * width + dx for dy in (-1, 0, 1) for dx in (-1, 0, 1)])
        bits = 1 << np.arange(BITS)[::-1]
        # A gift holds the way to the cell that gets it, and below that the bit that it gets.
        self._gifts = ((-steps << BITS) + bits)[:, np.newaxis]
        self._places: Ints = np.empty(0, np.int64)  # of the live cells, in reading order

    def load(self, grid: Grid) -> None:
        x, y = grid.cell_array().T
        self._places = y * self._width + x

    def snapshot(self) -> Grid:
        y, x = np.divmod(self._places, self._width)
        return Grid.from_cells(np.stack((x, y), axis=1))

    def fingerprint(self) -> int:
        return zlib.crc32(self._places.data)

    def step(self, most: int) -> int:
        gifts = np.sort((self._places << BITS) + self._gifts, axis=None)
        places, bits = np.divmod(gifts, 1 << BITS)
        firsts = np.flatnonzero(np.diff(places, prepend=-1))
        lives = self._table[np.add.reduceat(bits, firsts)]
        # This is one assignment so that an interruption cannot part the cells from their count.
        self._places, self._ticks = places[firsts[lives]], self._ticks + 1
        return 1

    def tally(self, stride: int, most: int) -> Tally:
        populations = []
        births = []
        bounds = NOWHERE
        for _ in range(most):
            before = self._places
            self.advance(stride)
            survivors = np.intersect1d(before, self._places, assume_unique=True)
            populations.append(len(self._places))
            births.append(len(self._places) - len(survivors))
            bounds |= self._bounds()
        return Tally(populations, births, bounds)

    def _bounds(self) -> Box:
        if not len(self._places):
            return NOWHERE
        y, x = np.divmod(self._places, self._width)
        left = int(x.min())
        top = int(y[0])
        return Box(left, top, int(x.max()) - left + 1, int(y[-1]) - top + 1)
