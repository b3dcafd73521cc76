"""Cells of any state, a byte each, in small tiles that exist only where something has happened.

A tile is 32x32 bytes. It owns the 30x30 in the middle, and the rim round those repeats the nearest
cells of the eight tiles beside it. So every cell finds its neighbours at fixed distances from its
*address*, which is its index in one array of all the tiles:

    r r r r r      o  the tile's own cells
    r o o o r      r  its rim, to which a neighbour copies each change at its edge
    r o o o r
    r r r r r

On a bounded grid the last tiles are narrower or shorter, with their rims moved in to suit. On a
torus they lie beside the first, so wrapping needs no code of its own.
"""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifebatch.core import Box, Topology
from lifebatch.core.cells import NO_CELLS, BitStore, Bools, Bytes, Grid, Ints, RunStore
from lifebatch.core.cells.bit_store import pack
from lifebatch.core.cells.grid import layered
from lifebatch.core.cells.run_store import spread
from lifebatch.core.cells.states import plane_runs, state_runs
from lifebatch.core.cells.tree_store import TreeStore
from lifebatch.engines.base import MemoryLimitError
from lifebatch.limits import in_bytes

SPAN = 32
OWN = SPAN - 2
AREA = SPAN * SPAN
BYTES_PER_TILE = 8 * AREA  # with its share of the lists of cells, where all is busy
MOST_TILES = (1 << 32) // AREA - 2  # An address has 32 bits.
FEW_TILES = 64
MOST_LEAVES_MET = 5 * 5  # of a tree's 8x8 leaves, by one tile

DIRECTIONS = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
# What lies in a direction, if it is not the number of a tile. Tile 0 is only padding.
UNLINKED = 0
DEAD_EDGE = -1
# rule_table.h has the same record. The x and y are those of the first cell that a tile owns.
RECORD = np.dtype(
    [("x", "i8"), ("y", "i8"), ("width", "i4"), ("height", "i4"), ("beside", "i4", 9)], align=True
)


class Tiles:
    """Making a tile changes no cell, so an interruption cannot spoil them."""

    def __init__(self, topology: Topology, max_memory: int) -> None:
        self._box = topology.box
        self._wraps = topology.edges == "wrap"
        self._max_memory = max_memory
        self.room = min(MOST_TILES, max_memory // BYTES_PER_TILE)  # in tiles
        self._numbers: dict[tuple[int, int], int] = {}  # by column and row, counted in tiles
        self.cells: Bytes = np.zeros((FEW_TILES, SPAN, SPAN), np.uint8)
        self.records = np.zeros(FEW_TILES, RECORD)

    @property
    def count(self) -> int:
        """With tile 0."""
        return len(self._numbers) + 1

    def number_of(self, column: int, row: int) -> int:
        """Makes the tile if there is none."""
        if number := self._numbers.get((column, row)):
            return number
        number = self.count
        self._check_room(number)
        if number == len(self.cells):
            self.records = _doubled(self.records)
            self.cells = _doubled(self.cells)
        x = OWN * column
        y = OWN * row
        width = min(OWN, self._box.width - x) if self._box else OWN
        height = min(OWN, self._box.height - y) if self._box else OWN
        self.records[number] = (x, y, width, height, UNLINKED)
        self._numbers[column, row] = number
        return number

    def _check_room(self, count: int) -> None:
        if count > self.room:
            raise MemoryLimitError(
                f"the pattern needs over {self.room:,} tiles of {OWN}x{OWN} cells, past the limit "
                f"of --max-memory ({in_bytes(self._max_memory)}); raise it"
            )

    def link(self, number: int, direction: int) -> None:
        """Finds or makes what lies in one of the ``DIRECTIONS`` from a tile."""
        x, y, *_ = self.records.item(number)
        dx, dy = DIRECTIONS[direction]
        column = x // OWN + dx
        row = y // OWN + dy
        if not self._box:
            beside = self.number_of(column, row)
        else:
            columns, rows = _tiles_across(self._box)
            is_reached = self._wraps or (0 <= column < columns and 0 <= row < rows)
            beside = self.number_of(column % columns, row % rows) if is_reached else DEAD_EDGE
        self.records["beside"][number, direction] = beside

    def cover_the_grid(self) -> None:
        assert self._box
        columns, rows = _tiles_across(self._box)
        self._check_room(columns * rows)
        for row, column in np.ndindex(rows, columns):
            self.number_of(column, row)

    def add(self, grid: Grid) -> None:
        """Puts cells into tiles that have none."""
        if not grid.population:
            return
        self._check_room(grid.population // (OWN * OWN))
        store = grid.store
        if isinstance(store, TreeStore):
            self._check_room(store.busy_leaves // MOST_LEAVES_MET)
            # To find whole states would list all of its runs at once, and they may be billions.
            parts = plane_runs(grid)
        else:
            parts = state_runs(grid)
        for runs, states in parts:
            self._check_room(int(runs.length.max()) // OWN)
            addresses = self._addresses(spread(runs.x, runs.length), runs.y.repeat(runs.length))
            cell_states = states.astype(np.uint8).repeat(runs.length)
            addresses, copies = self.with_rims(addresses, cell_states)
            self.cells.reshape(-1)[addresses] += copies

    def _addresses(self, x: Ints, y: Ints) -> Ints:
        """Of cells in reading order, many of which lie in the same tile as the one before."""
        column, across = np.divmod(x, OWN)
        row, down = np.divmod(y, OWN)
        is_first = np.append(True, (column[1:] != column[:-1]) | (row[1:] != row[:-1]))
        numbers = list(map(self.number_of, column[is_first].tolist(), row[is_first].tolist()))
        return _address(np.take(numbers, np.cumsum(is_first) - 1), across + 1, down + 1)

    def with_rims(self, addresses: Ints, states: Bytes) -> tuple[Ints, Bytes]:
        """Some cells and their states, and then their copies in the rims of other tiles."""
        number, across, down = _parts_of(addresses)
        at_side = {-1: across == 1, 1: across == self.records["width"][number]}
        at_end = {-1: down == 1, 1: down == self.records["height"][number]}
        all_addresses = [addresses]
        all_states = [states]
        for direction, (dx, dy) in enumerate(DIRECTIONS):
            if not (dx or dy):
                continue
            chosen = np.flatnonzero(at_side.get(dx, True) & at_end.get(dy, True))
            if not chosen.size:
                continue
            beside = self._beside(number[chosen], direction)
            chosen = chosen[beside != DEAD_EDGE]
            beside = beside[beside != DEAD_EDGE]
            column = {-1: self.records["width"][beside] + 1, 0: across[chosen], 1: 0}[dx]
            row = {-1: self.records["height"][beside] + 1, 0: down[chosen], 1: 0}[dy]
            all_addresses.append(_address(beside, column, row))
            all_states.append(states[chosen])
        return np.concatenate(all_addresses), np.concatenate(all_states)

    def _beside(self, numbers: Ints, direction: int) -> Ints:
        is_unlinked = self.records["beside"][numbers, direction] == UNLINKED
        for number in set(numbers[is_unlinked].tolist()):
            self.link(number, direction)
        return np.array(self.records["beside"][numbers, direction], np.int64)

    def are_owned(self, addresses: Ints) -> Bools:
        """Whether each address is that of a cell, and not of a rim."""
        number, across, down = _parts_of(addresses)
        width = self.records["width"].take(number, mode="clip")
        height = self.records["height"].take(number, mode="clip")
        return (across >= 1) & (across <= width) & (down >= 1) & (down <= height)

    def in_use(self) -> Ints:
        """The tiles that have a live cell, in their rims or their own."""
        return np.flatnonzero(self.cells[: self.count].reshape(-1, AREA).max(axis=1))

    def fingerprint(self) -> int:
        corners = self.records[["x", "y"]]
        used = self.in_use().tolist()
        return sum(hash((corners.item(tile), zlib.crc32(self.cells[tile].data))) for tile in used)

    def grid(self) -> Grid:
        """As bits if the tiles fill much of their box, and otherwise as runs."""
        used = self.in_use()
        if not used.size:
            return NO_CELLS
        x = self.records["x"][used]
        y = self.records["y"][used]
        left = int(x.min())
        top = int(y.min())
        frame = Box(left, top, int(x.max()) - left + OWN, int(y.max()) - top + OWN)
        columns, rows = _tiles_across(frame)
        own = self.cells[used, 1:-1, 1:-1]
        if columns * rows > FEW_TILES + 8 * len(used):
            grid = self._listed(own, x, y)
        else:
            canvas = np.zeros((rows, OWN, columns, OWN), np.uint8)
            canvas[(y - top) // OWN, :, (x - left) // OWN] = own
            grid = self._packed(canvas.reshape(frame.height, frame.width), frame)
        if not self._box:
            grid.bounds.check_reach()
        return grid

    def _packed(self, states: Bytes, frame: Box) -> Grid:
        frame &= self._box or frame  # The rim of a narrow tile lies just past the grid.
        within = states[: frame.height, : frame.width]
        return layered(within, lambda chosen: BitStore(pack(chosen), frame))

    def _listed(self, own: Bytes, lefts: Ints, tops: Ints) -> Grid:
        tile, down, across = np.nonzero(own)
        x = lefts[tile] + across
        y = tops[tile] + down
        order = np.lexsort((x, y))
        if self._box:
            order = order[(x[order] < self._box.width) & (y[order] < self._box.height)]
        x = x[order]
        y = y[order]
        states = own[tile, down, across][order]
        return layered(states, lambda chosen: RunStore.of_cells(x[chosen], y[chosen]))


def _tiles_across(box: Box) -> tuple[int, int]:
    return -(-box.width // OWN), -(-box.height // OWN)


def _address(number: Ints, across: Ints | int, down: Ints | int) -> Ints:
    return number * AREA + down * SPAN + across


def _parts_of(addresses: Ints) -> tuple[Ints, Ints, Ints]:
    number, within = np.divmod(addresses, AREA)
    down, across = np.divmod(within, SPAN)
    return number, across, down


def _doubled(array: NDArray[Any]) -> NDArray[Any]:
    larger = np.zeros((2 * len(array), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
