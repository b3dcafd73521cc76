"""Operations on stores of any kinds, each done in the store that suits it."""

from collections.abc import Sequence

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.cells.bit_store import BitStore
from lifebatch.core.cells.store import Bools, Store
from lifebatch.core.cells.tree_store import TreeStore, as_tree, combined
from lifebatch.limits import fits_in_memory

CHEAP_AREA = 1 << 24  # cells, whose bits are affordable however few of them live
AREA_PER_LISTED_CELL = 4096


def difference(store: Store, other: Store) -> Store:
    if isinstance(store, BitStore):
        return store.without(other)
    is_tree = isinstance(store, TreeStore)
    are_trees = is_tree and isinstance(other, TreeStore)
    if not are_trees and suits_bits(store.bounds, 0 if is_tree else store.population):
        return BitStore(store.packed(store.bounds), store.bounds).without(other)
    return combined(store, other, lambda mine, theirs: mine & ~theirs, store.bounds)


def equal(store: Store, other: Store) -> bool:
    if isinstance(store, BitStore) and isinstance(other, BitStore) and store.frame == other.frame:
        return store.has_words(other.words)
    alike = store.population == other.population and store.bounds == other.bounds
    return alike and not difference(store, other).population


def shrunk(store: Store, box: Box, factor: int) -> Bools:
    if isinstance(store, BitStore):
        return store.shrunk(box, factor)
    return as_tree(store).shrunk(box, factor)


def lies_within(store: Store, box: Box) -> bool:
    if isinstance(store, BitStore) and (store.frame is box or store.frame == box):
        return True
    return box.holds(store.bounds)


def suits_bits(box: Box, listed_cells: int) -> bool:
    """Whether a bit for each cell of a box is a fair price, beside the cells already paid for."""
    fair_area = CHEAP_AREA + AREA_PER_LISTED_CELL * listed_cells
    return fits_in_memory(box.width, box.height) and box.area <= fair_area


def count_before(store: Store, axis: int, limits: Sequence[int]) -> list[int]:
    """For each limit, the cells whose x (axis 0) or y is less."""
    if isinstance(store, TreeStore):
        return [store.count_before(axis, limit) for limit in limits]
    counts = [0] * len(limits)
    for runs in store.runs():
        for place, limit in enumerate(limits):
            if axis == 0:
                before = np.clip(limit - runs.x, 0, runs.length)
            else:
                before = runs.length[runs.y < limit]
            counts[place] += int(before.sum())
    return counts


def union(store: Store, other: Store) -> Store:
    box = store.bounds | other.bounds
    are_trees = isinstance(store, TreeStore) or isinstance(other, TreeStore)
    if suits_bits(box, 0 if are_trees else store.population + other.population):
        return BitStore(store.packed(box) | other.packed(box), box)
    return combined(store, other, np.bitwise_or, box)
