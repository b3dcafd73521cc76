"""Cells as the small squares of the plane that are not empty, which NumPy moves all at once."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lifebatch.core import NOWHERE, Box
from lifebatch.core.cells import NO_CELLS, BitStore, Grid, Ints, Runs, RunStore, Words
from lifebatch.core.cells.bit_store import blank
from lifebatch.core.cells.quadtree import distinct_rows
from lifebatch.core.cells.run_store import cells_of

UNIT = 16  # cells in each number of a block's row, so a block's side is a multiple of this
TILE = 4  # blocks along the side of a tile
SMALL_AREA = 1 << 18  # So many bits are handled as quickly as any list.
AREA_PER_CELL = 256  # A box with a live cell in so many is quicker as bits than as a list.


def is_compact(box: Box, population: int) -> bool:
    return box.area <= SMALL_AREA + AREA_PER_CELL * population


class Blocks(NamedTuple):
    places: Ints  # the column and row of each block, counted in blocks
    bits: Words  # indexed [block, store, y, x // UNIT], where the stores are those of a Grid

    @property
    def side(self) -> int:
        return int(self.bits.shape[2])

    @property
    def box(self) -> Box:
        """The smallest that holds every block."""
        if not len(self.places):
            return NOWHERE
        left, top = self.places.min(axis=0).tolist()
        right, bottom = (self.places.max(axis=0) + 1).tolist()
        return Box(*(self.side * count for count in (left, top, right - left, bottom - top)))

    def grid(self) -> Grid:
        box = self.box
        if not box:
            return NO_CELLS
        as_store = self._as_bits if is_compact(box, len(self.places) * self.side) else self._as_runs
        cells, *ages = (as_store(bits, box) for bits in self.bits.swapaxes(0, 1))
        return Grid(cells, ages)

    def _as_bits(self, bits: Words, box: Box) -> BitStore:
        words = blank(box)
        columns, rows = (self.places - self.places.min(axis=0)).T
        blocks_in(words, box, self.side)[rows, columns] = bits
        return BitStore(words, box)

    def _as_runs(self, bits: Words, _: Box) -> RunStore:
        column = Box(0, 0, self.side, self.side * len(bits))
        words = blank(column)
        blocks_in(words, column, self.side)[:, 0] = bits
        parts = [(runs.x, runs.y, runs.length) for runs in BitStore(words, column).runs()]
        if not parts:
            return RunStore([])
        across, stacked_y, length = np.concatenate(parts, axis=1)
        block, down = np.divmod(stacked_y, self.side)
        x = self.places[block, 0] * self.side + across
        y = self.places[block, 1] * self.side + down
        order = np.lexsort((x, y))
        return RunStore([Runs(x[order], y[order], length[order])])


def blocks_in(words: Words, box: Box, side: int) -> Words:
    """A view of a box's packed rows, indexed ``[row, column, y, x // UNIT]``."""
    units = words.view(np.uint16)[:, : box.width // UNIT]
    return units.reshape(box.height // side, side, box.width // side, side // UNIT).swapaxes(1, 2)


def occupied(corners: Ints, stores: list[Words]) -> Blocks:
    """From rectangles of blocks. A store is indexed ``[rectangle, row, column, y, x // UNIT]``."""
    found = np.nonzero(np.bitwise_or.reduce(stores[0], axis=3).any(axis=3))
    rectangle, row, column = found
    places = corners[rectangle] + np.stack((column, row), axis=1)
    return Blocks(places, np.stack([store[found] for store in stores], axis=1))


def blocks_of(grid: Grid, side: int, check_tiles: Callable[[int], None] = lambda _: None) -> Blocks:
    """``check_tiles`` is told how many tiles are needed so far, and may raise."""
    if not isinstance(grid.store, BitStore):
        return _from_list(grid, side, check_tiles)
    bounds = grid.bounds
    column, across = divmod(bounds.x, side)
    row, down = divmod(bounds.y, side)
    rows, columns = Box(0, 0, across + bounds.width, down + bounds.height).shrunk_shape(side)
    box = Box(column * side, row * side, columns * side, rows * side)
    stores = [blocks_in(store.packed(box), box, side) for store in (grid.store, *grid.ages)]
    return occupied(np.array([(column, row)]), [store[np.newaxis] for store in stores])


def _from_list(grid: Grid, side: int, check_tiles: Callable[[int], None]) -> Blocks:
    numbers: dict[tuple[int, int], int] = {}

    def tiles_of(x: Ints, y: Ints) -> Ints:
        tiles, which = distinct_rows(np.stack((x, y), axis=1) // (TILE * side))
        found = [numbers.setdefault((column, row), len(numbers)) for column, row in tiles.tolist()]
        return np.array(found, np.int64)[which]

    for x, y in cells_of(grid.runs()):
        tiles_of(x, y)
        check_tiles(len(numbers))
    stores = []
    for store in (grid.store, *grid.ages):
        bits = np.zeros((len(numbers), TILE, TILE, side, side // UNIT), np.uint16)
        for x, y in cells_of(store.runs()):
            column, across = np.divmod(x % (TILE * side), side)
            row, down = np.divmod(y % (TILE * side), side)
            unit, bit = np.divmod(across, UNIT)
            where = (tiles_of(x, y), row, column, down, unit)
            np.bitwise_or.at(bits, where, (1 << bit).astype(np.uint16))
        stores.append(bits)
    return occupied(TILE * np.array(list(numbers)), stores)
