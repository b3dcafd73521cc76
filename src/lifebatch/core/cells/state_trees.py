"""A grid of many states as one quadtree, whose leaves hold a byte for each of their 8x8 cells."""

import numpy as np

from lifebatch.core.cells.bit_store import unpack
from lifebatch.core.cells.grid import Grid, layered
from lifebatch.core.cells.quadtree import Quadtree, zipped
from lifebatch.core.cells.store import Bools, Bytes, Ints, Words
from lifebatch.core.cells.tree_store import TreeStore, canonical_tree


def tree_of_states(grid: Grid, lowest_level: int) -> Quadtree:
    """The smallest centred tree that holds the cells."""

    def states(live: Words, *ages: Words) -> Bytes:
        cells = unpack(live[:, None], 64)
        for bit, plane in enumerate(ages):
            cells += unpack(plane[:, None], 64) << bit
        return cells

    planes = (grid.store, *grid.ages)
    return zipped([canonical_tree(plane, lowest_level, grid.bounds) for plane in planes], states)


def grid_of_states(leaves: Bytes, branches: list[Ints]) -> Grid:
    """From a centred tree with a row of 64 states for each leaf. The planes share its branches."""

    def plane_of(chosen: Bools) -> TreeStore:
        words = np.packbits(chosen.reshape(-1), bitorder="little").view(np.uint64)
        return TreeStore.centred(Quadtree(words, branches))

    return layered(leaves, plane_of)
