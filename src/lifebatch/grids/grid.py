"""The public set of cells, whichever store holds it."""

from __future__ import annotations

from collections.abc import Iterator
from operator import index

import numpy as np
from numpy.typing import ArrayLike

from lifebatch.errors import LifebatchError, LimitError
from lifebatch.grids import algebra
from lifebatch.grids.bits import BitStore, pack, unpack
from lifebatch.grids.box import Box, size_of
from lifebatch.grids.runs import RunStore
from lifebatch.grids.store import Bools, Runs, Store, Words
from lifebatch.grids.turns import turn_named
from lifebatch.limits import MAX_CELLS, MAX_COORDINATE, TOO_FAR


class Grid:
    """A set of live cells that never changes. ``a - b`` and ``a | b`` are as for sets."""

    def __init__(self, _store: Store) -> None:
        self._store = _store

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
    def from_cells(cells: ArrayLike) -> Grid:
        """The cells of a list or an array of ``[x, y]`` pairs."""
        pairs = np.asarray(cells)
        if pairs.size == 0:
            return NO_CELLS
        if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iu":
            raise LifebatchError("cells are [x, y] pairs of whole numbers")
        if max(int(pairs.max()), -int(pairs.min())) > MAX_COORDINATE:
            raise LimitError(TOO_FAR)
        return Grid(RunStore.of_cells(pairs[:, 0].astype(np.int64), pairs[:, 1].astype(np.int64)))

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._store.population

    @property
    def bounds(self) -> Box:
        """The smallest box that holds every live cell; 0x0 if there is none."""
        return self._store.bounds

    def runs(self) -> Iterator[Runs]:
        """The runs of live cells in reading order, some thousands at a time."""
        return self._store.runs()

    def moved(self, dx: int, dy: int) -> Grid:
        """The same cells, further right and further down."""
        return Grid(self._store.moved(index(dx), index(dy)))

    def turned(self, name: str) -> Grid:
        """By ``rot90`` (clockwise), ``rot180``, ``rot270``, ``flip-x``, ``flip-y``, ``transpose``
        or ``antitranspose``. The top left corner of ``bounds`` stays where it is.
        """
        return Grid(turn_named(name).of_store(self._store, self.bounds))

    def to_numpy(self, box: Box | None = None, *, shrink: int = 1) -> Bools:
        """The cells of a box (by default ``bounds``), indexed ``[y, x]``.

        With ``shrink``, an element stands for a square of that side, and is true if any of its
        cells lives.
        """
        box = self.bounds if box is None else box
        if shrink < 1:
            raise LifebatchError(f"shrink is at least 1, not {shrink}")
        if -(-box.height // shrink) * -(-box.width // shrink) > MAX_CELLS:
            raise LimitError(f"an array of {size_of(box)} is past the limit of 2^32 cells")
        if shrink > 1:
            return algebra.shrunk(self._store, box, shrink)
        return unpack(self._store.packed(box), box.width).view(np.bool_)

    def __sub__(self, other: Grid) -> Grid:
        if not isinstance(other, Grid):
            return NotImplemented
        return Grid(algebra.difference(self._store, other._store))

    def __or__(self, other: Grid) -> Grid:
        if not isinstance(other, Grid):
            return NotImplemented
        return Grid(algebra.union(self._store, other._store))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Grid):
            return NotImplemented
        return algebra.equal(self._store, other._store)

    def __repr__(self) -> str:
        return f"<Grid of {self.population} live cells within {self.bounds}>"


NO_CELLS = Grid(RunStore([]))


def store_of(grid: Grid) -> Store:
    return grid._store


def packed(grid: Grid, box: Box) -> Words:
    return grid._store.packed(box)
