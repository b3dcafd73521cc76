"""The public set of cells, whichever store holds it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import starmap, zip_longest
from operator import index

import numpy as np
from numpy.typing import ArrayLike

from lifebatch.core.box import Box
from lifebatch.core.cells import set_operations
from lifebatch.core.cells.bit_store import BitStore, pack, unpack
from lifebatch.core.cells.run_store import RunStore, cells_of
from lifebatch.core.cells.store import Bools, Bytes, Ints, Runs, Store, Words
from lifebatch.core.cells.turns import turn_named
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.limits import MAX_CELLS, MAX_COORDINATE, TOO_FAR


class Grid:
    """A set of live cells that never changes. ``a - b`` and ``a | b`` are as for sets.

    With more than two states, every cell that is not 0 counts as live, and keeps its state.
    """

    def __init__(self, _store: Store, _ages: Sequence[Store] = ()) -> None:
        # A cell's age is its state less 1. Each store of `ages` has one bit of it, lowest first.
        self.store = _store
        self.ages = _ages

    @staticmethod
    def from_numpy(array: ArrayLike) -> Grid:
        """The cells of a two-dimensional array of 0 and 1, indexed ``[y, x]``."""
        cells = np.asarray(array)
        if cells.ndim != 2 or not (cells.dtype == bool or ((cells == 0) | (cells == 1)).all()):
            raise LifebatchError(
                "a grid is made from a two-dimensional array of 0 and 1, like a > 0"
            )
        height, width = cells.shape
        return Grid(BitStore(pack(cells.astype(bool, copy=False)), Box(0, 0, width, height)))

    @staticmethod
    def from_states(array: ArrayLike) -> Grid:
        """The cells of a two-dimensional array of states, indexed ``[y, x]``."""
        given = np.asarray(array)
        is_in_range = given.dtype.kind in "biuf" and ((given >= 0) & (given < 256)).all()
        states = given.astype(np.uint8) if is_in_range else None
        if given.ndim != 2 or states is None or (given != states).any():
            raise LifebatchError("states are a two-dimensional array of whole numbers, 0 to 255")
        height, width = states.shape
        box = Box(0, 0, width, height)
        return layered(states, lambda chosen: BitStore(pack(chosen), box))

    @staticmethod
    def from_cells(cells: ArrayLike) -> Grid:
        """The cells of a list or an array of ``[x, y]`` pairs."""
        pairs = np.asarray(cells)
        if pairs.size == 0:
            return NO_CELLS
        if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iu":
            raise LifebatchError("cells are [x, y] pairs of whole numbers")
        if max(int(pairs.max()), -int(pairs.min())) > MAX_COORDINATE:
            raise LimitError(TOO_FAR)
        return Grid(RunStore.of_cells(pairs[:, 0], pairs[:, 1]))

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self.store.population

    @property
    def bounds(self) -> Box:
        """The smallest box that holds every live cell; 0x0 if there is none."""
        return self.store.bounds

    def runs(self) -> Iterator[Runs]:
        """The runs of live cells in reading order, some thousands at a time."""
        return self.store.runs()

    def moved(self, dx: int, dy: int) -> Grid:
        """The same cells, further right and further down."""
        return self.map_stores(lambda plane: plane.moved(index(dx), index(dy)))

    def turned(self, name: str) -> Grid:
        """By ``rot90`` (clockwise), ``rot180``, ``rot270``, ``flip-x``, ``flip-y``, ``transpose``
        or ``antitranspose``. The top left corner of ``bounds`` stays where it is.
        """
        return self.map_stores(partial(turn_named(name).of_store, within=self.bounds))

    def to_numpy(self, box: Box | None = None, *, shrink: int = 1) -> Bools:
        """The cells of a box (by default ``bounds``), indexed ``[y, x]``.

        With ``shrink``, an element stands for a square of that side, and is true if any of its
        cells lives.
        """
        box = self.bounds if box is None else box
        if shrink < 1:
            raise LifebatchError(f"shrink is at least 1, not {shrink}")
        rows, columns = box.shrunk_shape(shrink)
        if rows * columns > MAX_CELLS:
            raise LimitError(f"an array of {box.size_text} is past the limit of 2^32 cells")
        if shrink > 1:
            return set_operations.shrunk(self.store, box, shrink)
        return unpack(self.store.packed(box), box.width).view(np.bool_)

    def to_states(self, box: Box | None = None) -> Bytes:
        """The state of each cell of a box (by default ``bounds``), indexed ``[y, x]``."""
        box = self.bounds if box is None else box
        states = self.to_numpy(box).view(np.uint8)
        for bit, plane in enumerate(self.ages):
            states += unpack(plane.packed(box), box.width) * np.uint8(1 << bit)
        return states

    def packed(self, box: Box) -> Words:
        return self.store.packed(box)

    def cell_array(self) -> Ints:
        """A row of x and y for each cell, in reading order."""
        parts = [np.stack(cells, axis=1) for cells in cells_of(self.runs())]
        return np.concatenate(parts) if parts else np.empty((0, 2), np.int64)

    def cell_set(self) -> set[tuple[int, int]]:
        return {
            cell
            for x, y in cells_of(self.runs())
            for cell in zip(x.tolist(), y.tolist(), strict=True)
        }

    def map_stores(self, change: Callable[[Store], Store]) -> Grid:
        return Grid(change(self.store), self.ages and list(map(change, self.ages)))

    def paired_stores(self, other: Grid) -> Iterable[tuple[Store, Store]]:
        """Their planes side by side."""
        ages = zip_longest(self.ages, other.ages, fillvalue=NO_CELLS.store)
        return [(self.store, other.store), *ages]

    def __sub__(self, other: Grid) -> Grid:
        if not isinstance(other, Grid):
            return NotImplemented
        return self.map_stores(lambda plane: set_operations.difference(plane, other.store))

    def __or__(self, other: Grid) -> Grid:
        if not isinstance(other, Grid):
            return NotImplemented
        # Where both have a cell, it keeps the state that it has here.
        added = other - self if other.ages else other
        cells, *ages = starmap(set_operations.union, self.paired_stores(added))
        return Grid(cells, ages)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Grid):
            return NotImplemented
        return all(starmap(set_operations.equal, self.paired_stores(other)))

    def __repr__(self) -> str:
        return f"<Grid of {self.population} live cells within {self.bounds}>"


NO_CELLS = Grid(RunStore([]))


def layered(states: Bytes, plane_of: Callable[[Bools], Store]) -> Grid:
    """``plane_of`` stores the cells that a mask, shaped like ``states``, picks."""
    occupied = states > 0
    ages = states - occupied.view(np.uint8)
    bits = range(int(ages.max(initial=0)).bit_length())
    return Grid(plane_of(occupied), [plane_of(ages & (1 << bit) > 0) for bit in bits])
