"""Operations on stores of any kinds, each done in the store that suits it."""

from collections.abc import Sequence

import numpy as np

from lifebatch.grids.bits import BitStore
from lifebatch.grids.box import Box
from lifebatch.grids.store import Bools, Store
from lifebatch.grids.tree import TreeStore, as_tree, tree_difference
from lifebatch.limits import fits_in_memory


def difference(store: Store, other: Store) -> Store:
    if isinstance(store, BitStore):
        return store.without(other)
    if is_compact(store):
        return BitStore(store.packed(store.bounds), store.bounds).without(other)
    return tree_difference(store, other)


def equal(store: Store, other: Store) -> bool:
    if isinstance(store, BitStore) and isinstance(other, BitStore) and store.frame == other.frame:
        return store.has_words(other.words)
    alike = store.population == other.population and store.bounds == other.bounds
    return alike and not difference(store, other).population


def shrunk(store: Store, box: Box, factor: int) -> Bools:
    return (store if isinstance(store, BitStore) else as_tree(store)).shrunk(box, factor)


def lies_within(store: Store, box: Box) -> bool:
    return (isinstance(store, BitStore) and store.frame == box) or store.bounds | box == box


def is_compact(store: Store) -> bool:
    """Whether a bit for each cell of its bounds is a fair price for what it holds."""
    width, height = store.bounds.width, store.bounds.height
    allowance = 0 if isinstance(store, TreeStore) else 4096 * store.population
    return fits_in_memory(width, height) and width * height <= (1 << 24) + allowance


def count_before(store: Store, axis: int, limits: Sequence[int]) -> list[int]:
    """For each limit, the cells whose x (axis 0) or y is less."""
    if isinstance(store, TreeStore):
        return [store.count_before(axis, limit) for limit in limits]
    counts = [0] * len(limits)
    for runs in store.runs():
        for place, limit in enumerate(limits):
            before = (
                np.clip(limit - runs.x, 0, runs.length)
                if axis == 0
                else runs.length[runs.y < limit]
            )
            counts[place] += int(before.sum())
    return counts
