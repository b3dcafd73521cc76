"""Operations on stores of any kinds, each done in the store that suits it."""

from lifebatch.grids.bits import BitStore
from lifebatch.grids.box import Box
from lifebatch.grids.store import Bools, Store
from lifebatch.grids.tree import as_tree, tree_difference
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
    """Whether a bit for each cell of its bounds is a fair price for its live cells."""
    width, height = store.bounds.width, store.bounds.height
    return fits_in_memory(width, height) and width * height <= (1 << 24) + 4096 * store.population
