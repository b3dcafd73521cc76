"""What every grid can answer, however it is stored."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifebatch.errors import LifebatchError, LimitError
from lifebatch.grids.box import Box, size_of
from lifebatch.limits import MAX_CELLS, MAX_COORDINATE, TOO_FAR, fits_in_memory

Ints = NDArray[np.int64]
Words = NDArray[Any]  # of uint64, which NumPy's stubs lose track of after a shift
Bytes = NDArray[np.uint8]
Bools = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Runs:
    """Horizontal runs of live cells, as three arrays: where each starts, and its length."""

    x: Ints
    y: Ints
    length: Ints


class Grid(ABC):
    """A set of live cells that never changes. ``a - b`` is the cells of one that the other lacks.

    The stores import this module, so it imports them only as it uses them.
    """

    @staticmethod
    def from_numpy(array: ArrayLike) -> Grid:
        """The cells of a two-dimensional array of 0 and 1, indexed ``[y, x]``."""
        from lifebatch.grids.bits import BitGrid, pack

        cells = np.asarray(array)
        if cells.ndim != 2 or not (cells.dtype == bool or ((cells == 0) | (cells == 1)).all()):
            raise LifebatchError(
                "a grid is made from a two-dimensional array of 0 and 1, like a > 0"
            )
        height, width = cells.shape
        return BitGrid(pack(cells.astype(bool, copy=False)), Box(0, 0, width, height))

    @staticmethod
    def from_cells(cells: ArrayLike) -> Grid:
        """The cells of a list or an array of ``[x, y]`` pairs."""
        from lifebatch.grids.runs import RunGrid

        pairs = np.asarray(cells)
        if pairs.size == 0:
            return RunGrid([])
        if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iu":
            raise LifebatchError("cells are [x, y] pairs of whole numbers")
        if max(int(pairs.max()), -int(pairs.min())) > MAX_COORDINATE:
            raise LimitError(TOO_FAR)
        return RunGrid.of_cells(pairs[:, 0].astype(np.int64), pairs[:, 1].astype(np.int64))

    @property
    @abstractmethod
    def population(self) -> int:
        """The number of live cells."""

    @property
    @abstractmethod
    def bounds(self) -> Box:
        """The smallest box that holds every live cell; 0x0 if there is none."""

    @abstractmethod
    def runs(self) -> Iterator[Runs]:
        """The runs of live cells in reading order, some thousands at a time."""

    @abstractmethod
    def moved(self, dx: int, dy: int) -> Grid:
        """The same cells, further right and further down."""

    @abstractmethod
    def _packed(self, box: Box) -> Words:
        """A box's rows: bit ``b`` of word ``i`` is column ``64 * i + b``. Spare bits are 0."""

    def _shrunk(self, box: Box, factor: int) -> Bools:
        from lifebatch.grids.tree import as_tree

        return as_tree(self)._shrunk(box, factor)

    def _lies_within(self, box: Box) -> bool:
        return self.bounds | box == box

    def _fewest_runs(self) -> int:
        """A quick lower bound, by which a hopeless output is refused before it starts."""
        return 0

    def to_numpy(self, box: Box | None = None, *, shrink: int = 1) -> Bools:
        """The cells of a box (by default ``bounds``), indexed ``[y, x]``.

        With ``shrink``, an element stands for a square of that side, and is true if any of its
        cells lives.
        """
        from lifebatch.grids.bits import unpack

        box = self.bounds if box is None else box
        if shrink < 1:
            raise LifebatchError(f"shrink is at least 1, not {shrink}")
        shape = -(-box.height // shrink), -(-box.width // shrink)
        if shape[0] * shape[1] > MAX_CELLS:
            raise LimitError(f"an array of {size_of(box)} is past the limit of 2^32 cells")
        if shrink > 1:
            return self._shrunk(box, shrink)
        return unpack(self._packed(box), box.width).view(np.bool_)

    def __sub__(self, other: Grid) -> Grid:
        from lifebatch.grids.bits import BitGrid

        box = self.bounds
        if fits_in_memory(box.width, box.height) and not _sparse(self):
            return BitGrid(self._packed(box) & ~other._packed(box), box)
        from lifebatch.grids.tree import tree_difference

        return tree_difference(self, other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Grid):
            return NotImplemented
        alike = self.population == other.population and self.bounds == other.bounds
        return alike and not (self - other).population

    def __repr__(self) -> str:
        return f"<Grid of {self.population} live cells within {self.bounds}>"


def _sparse(grid: Grid) -> bool:
    return grid.bounds.width * grid.bounds.height > (1 << 24) + 4096 * grid.population


def check_reach(box: Box) -> None:
    if max(-box.x, -box.y, box.right - 1, box.bottom - 1) > MAX_COORDINATE:
        raise LimitError(TOO_FAR)
