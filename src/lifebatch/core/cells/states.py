"""What formats, checks and pictures need to know of a grid's states."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.cells import quadtree, set_operations
from lifebatch.core.cells.bit_store import BitStore
from lifebatch.core.cells.grid import Grid, layered
from lifebatch.core.cells.run_store import CHUNK, RunStore
from lifebatch.core.cells.store import Bools, Bytes, Ints, Runs, Store
from lifebatch.core.cells.tree_store import TreeStore
from lifebatch.errors import LifebatchError

BAND_CELLS = 1 << 17


def highest_state(grid: Grid) -> int:
    """1 if no cell is dying, even if none lives."""
    return next((state for state, _ in each_state(grid)), 1)


def in_state_one(grid: Grid) -> Grid:
    return Grid(reduce(set_operations.difference, grid.ages, grid.store))


def each_state(grid: Grid) -> Iterator[tuple[int, Grid]]:
    """The states that the cells have, highest first, each with its cells."""
    ages = grid.ages

    def split(cells: Store, age: int, bits_left: int) -> Iterator[tuple[int, Grid]]:
        if not cells.population:
            return
        if not bits_left:
            yield age + 1, Grid(cells)
            return
        bit = bits_left - 1
        younger = set_operations.difference(cells, ages[bit])
        if younger.population < cells.population:
            yield from split(set_operations.difference(cells, younger), age + (1 << bit), bit)
        yield from split(younger, age, bit)

    return split(grid.store, 0, len(ages))


def changed(grid: Grid, other: Grid) -> Grid:
    """The cells whose states differ."""
    differences = []
    for mine, theirs in grid.paired_stores(other):
        differences += [
            set_operations.difference(mine, theirs),
            set_operations.difference(theirs, mine),
        ]
    return Grid(reduce(set_operations.union, differences))


def of_cells(pairs: Ints, states: Bytes) -> Grid:
    """From cells in any order, each with its state."""
    order = np.lexsort(pairs.T)
    pairs = pairs[order]
    states = states[order]
    del order
    is_repeated = (pairs[1:] == pairs[:-1]).all(axis=1)
    if (is_repeated & (states[1:] != states[:-1])).any():
        raise LifebatchError("a cell is given twice, in different states")
    return layered(states, lambda chosen: Grid.from_cells(pairs[chosen]).store)


def of_runs(chunks: list[Runs], states: Bytes) -> Grid:
    """From runs in reading order, each with its state."""
    cuts = np.cumsum([len(runs.x) for runs in chunks])[:-1]

    def plane_of(chosen: Bools) -> RunStore:
        parts = zip(chunks, map(np.flatnonzero, np.split(chosen, cuts)), strict=False)
        return RunStore(Runs(runs.x[at], runs.y[at], runs.length[at]) for runs, at in parts)

    return layered(states, plane_of)


def state_runs(grid: Grid) -> Iterator[tuple[Runs, Ints]]:
    """The runs of equal states in reading order, some thousands at a time, with those states."""
    box = grid.bounds
    store = grid.store
    if not set_operations.suits_bits(
        box, 0 if isinstance(store, TreeStore) else grid.population // 64
    ):
        yield from _sparse_runs(grid)
        return
    top = box.y
    stride = box.width + 1
    for band in state_bands(grid, box):
        states = band.reshape(-1)
        edges = np.flatnonzero(states != np.append(np.uint8(0), states[:-1]))
        live = np.flatnonzero(states.take(edges))
        if live.size:
            starts = edges.take(live)
            y = starts // stride
            runs = Runs(starts - y * stride + box.x, y + top, edges.take(live + 1) - starts)
            yield runs, states.take(starts).astype(np.int64)
        top += len(band)


def packed_within(grid: Grid, box: Box) -> Grid:
    """The cells of a box, held as bits."""
    return grid.map_stores(lambda plane: BitStore(plane.packed(box), box))


def state_bands(grid: Grid, box: Box) -> Iterator[Bytes]:
    """Some rows of a box at a time, each with a 0 more at its end."""
    # Packed once, since each band of another store would cost a search.
    grid = packed_within(grid, box)
    rows = max(1, BAND_CELLS // (box.width + 1))
    for top in range(box.y, box.bottom, rows):
        yield grid.to_states(Box(box.x, top, box.width + 1, min(rows, box.bottom - top)))


def plane_runs(grid: Grid) -> Iterator[tuple[Runs, Ints]]:
    """The runs of one plane of bits after another, each with what it adds to its cells' states."""
    worths = [1, *(1 << bit for bit in range(len(grid.ages)))]
    for plane, worth in zip((grid.store, *grid.ages), worths, strict=True):
        for runs in plane.runs():
            yield runs, np.full_like(runs.x, worth)


def _sparse_runs(grid: Grid) -> Iterator[tuple[Runs, Ints]]:
    layers = [(runs.x, runs.y, runs.length, worths) for runs, worths in plane_runs(grid)]
    x, y, length, worth = np.concatenate(layers, axis=1)
    runs, states = quadtree.overlaid(Runs(x, y, length), worth[:, None])
    for part in (slice(start, start + CHUNK) for start in range(0, len(states), CHUNK)):
        yield Runs(runs.x[part], runs.y[part], runs.length[part]), states[part, 0]
