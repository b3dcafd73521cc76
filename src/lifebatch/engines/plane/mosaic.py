"""The tiles of the plane that have cells in or near them, side by side in one bounded grid.

Each tile lies in a *slot*, with a rim one block wide that copies the cells round it. The rims go
wrong from the outside in, by the rule's range in each generation, and the tiles are right until
that reaches them. So empty space costs nothing, and any number of tiles take one call to step.
"""

import time
from collections.abc import Callable, Iterator

import numpy as np

from lifebatch.core import Box, Topology
from lifebatch.core.cells import BitStore, Grid, Words
from lifebatch.core.cells.bit_store import blank
from lifebatch.core.cells.quadtree import distinct_rows
from lifebatch.engines.base import TALLY_SECONDS, Engine, Tally, tally_of
from lifebatch.engines.plane.blocks import TILE, Blocks, blocks_in, occupied

SLOT = TILE + 2  # blocks along its side
# A block is in the slot of any tile that has one of its diagonal neighbours.
DIAGONALS = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])


def box_of_slots(count: int, side: int) -> Box:
    return Box(0, 0, count * SLOT * side, SLOT * side)


class Mosaic:
    """Where each tile lies in the bounded grid."""

    def __init__(self, blocks: Blocks) -> None:
        self._side = blocks.side
        near = (blocks.places + DIAGONALS[:, np.newaxis]) // TILE
        tiles, slots = distinct_rows(near.reshape(-1, 2))
        self._corners = TILE * tiles
        self._slots = slots.reshape(len(DIAGONALS), -1)
        self.box = box_of_slots(len(tiles), self._side)

    def engine(self, blocks: Blocks, bounded: Callable[[Topology], Engine]) -> Engine:
        """A bounded engine, loaded with the blocks for which this was laid out."""
        stores = []
        for bits in blocks.bits.swapaxes(0, 1):
            words = blank(self.box)
            for slots in self._slots:
                columns, rows = (blocks.places - self._corners[slots] + 1).T
                self._in_slots(words)[slots, rows, columns] = bits
            stores.append(BitStore(words, self.box))
        engine = bounded(Topology("dead", self.box.width, self.box.height))
        engine.load(Grid(stores[0], stores[1:]))
        return engine

    def blocks(self, stepped: Grid) -> Blocks:
        """The bounded grid's cells, back on the plane."""
        stores = (stepped.store, *stepped.ages)
        return occupied(self._corners, [self._in_tiles(store.packed(self.box)) for store in stores])

    def tally(self, engine: Engine, stride: int, most: int) -> Tally:
        """The cells are counted where they lie, since it is dear to put them back on the plane."""
        tiles = blank(self.box)
        self._in_tiles(tiles)[:] = np.iinfo(np.uint16).max
        swept = blank(self.box)
        deadline = time.monotonic() + TALLY_SECONDS

        def without_rims() -> BitStore:
            return BitStore(engine.snapshot().packed(self.box) & tiles, self.box)

        def grids() -> Iterator[Grid]:
            for _ in range(most):
                engine.advance(stride)
                cells = without_rims()
                swept[:] |= cells.words
                yield Grid(cells)
                if time.monotonic() > deadline:
                    break

        tally = tally_of(Grid(without_rims()), grids())
        return tally._replace(bounds=self.blocks(Grid(BitStore(swept, self.box))).grid().bounds)

    def _in_slots(self, words: Words) -> Words:
        """A view, indexed ``[slot, row, column, y, x // UNIT]``."""
        blocks = blocks_in(words, self.box, self._side)
        return blocks.reshape(SLOT, -1, SLOT, *blocks.shape[2:]).swapaxes(0, 1)

    def _in_tiles(self, words: Words) -> Words:
        return self._in_slots(words)[:, 1:-1, 1:-1]
