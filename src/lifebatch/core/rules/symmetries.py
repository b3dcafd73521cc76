"""The ways to turn or mirror a pattern that leave what it does under a rule unchanged.

Life has all eight of the square's, but a MAP rule may have any number of them. A hexagonal rule
ignores two corners of the neighbourhood, and the other six cells stand for a ring of hexagons:

    a b .        a b
    f O c       f O c
    . e d        e d

A sixth of a turn of that ring is a shear of the square grid, so such a rule has up to twelve.

An orientation moves the neighbours round among themselves. It is one of the rule's if that leaves
the rule's table as it was, since then to turn and step is the same as to step and turn.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import product, starmap
from typing import NamedTuple

import numpy as np

from lifebatch.core.cells import Bools, Bytes

Offset = tuple[int, int]
READING_ORDER = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)]
# The cells that a tiling leaves out of the 3x3 neighbourhood. Golly's hexagons are the second.
SQUARES: tuple[Offset, ...] = ()
HEXAGONS = ((1, -1), (-1, 1))
MIRRORED_HEXAGONS = ((-1, -1), (1, 1))


class Orientation(NamedTuple):
    """It takes the cell ``x, y`` to ``xx * x + xy * y, yx * x + yy * y``."""

    xx: int
    xy: int
    yx: int
    yy: int

    def of_offset(self, offset: Offset) -> Offset:
        x, y = offset
        return self.xx * x + self.xy * y, self.yx * x + self.yy * y

    def of_array(self, cells: Bools) -> Bools:
        """The array is cropped to its live cells, and so is the result."""
        if self.xy == self.yx == 0:
            return cells[:: self.yy, :: self.xx]
        if self.xx == self.yy == 0:
            return cells.T[:: self.yx, :: self.xy]
        ys, xs = np.nonzero(cells)
        columns = self.xx * xs + self.xy * ys
        rows = self.yx * xs + self.yy * ys
        sheared = np.zeros((np.ptp(rows) + 1, np.ptp(columns) + 1), np.bool_)
        sheared[rows - rows.min(), columns - columns.min()] = True
        return sheared

    def mirrored(self) -> Orientation:
        """This one, and then a flip from left to right."""
        return Orientation(-self.xx, -self.xy, self.yx, self.yy)


class Symmetries(NamedTuple):
    neighbourhood: tuple[Offset, ...]  # the cells that touch in the tiling, and the centre
    orientations: tuple[Orientation, ...]


@lru_cache(maxsize=64)
def symmetries_of(table: bytes) -> Symmetries:
    """Of a rule's table, on the tiling that gives it the most.

    Orientations of two tilings are never mixed: one after the other need not be among them, and
    then an object's name would depend on how it lay.
    """
    on_squares = _all_of(SQUARES)
    if not table:
        return on_squares  # Every neighbourhood of a wider range has the square's symmetry.
    outcomes = np.frombuffer(table, np.uint8).reshape([2] * 9)  # It has an axis for each cell.
    best = _kept_by(outcomes, on_squares)
    if best == on_squares:
        return best
    for corners in (HEXAGONS, MIRRORED_HEXAGONS):
        if all(_ignores(outcomes, corner) for corner in corners):
            on_hexagons = _kept_by(outcomes, _all_of(corners))
            if len(on_hexagons.orientations) > len(best.orientations):
                best = on_hexagons
    return best


def _all_of(left_out: tuple[Offset, ...]) -> Symmetries:
    """A tiling's own orientations are those that take its neighbourhood onto itself."""
    cells = [cell for cell in READING_ORDER if cell not in left_out]
    candidates = starmap(Orientation, product((1, 0, -1), repeat=4))
    orientations = [each for each in candidates if set(map(each.of_offset, cells)) == set(cells)]
    return Symmetries(tuple(cells), tuple(orientations))


def _ignores(outcomes: Bytes, cell: Offset) -> bool:
    return np.array_equal(outcomes, np.flip(outcomes, READING_ORDER.index(cell)))


def _kept_by(outcomes: Bytes, tiling: Symmetries) -> Symmetries:
    def is_kept(orientation: Orientation) -> bool:
        moved = {cell: orientation.of_offset(cell) for cell in tiling.neighbourhood}
        axes = [READING_ORDER.index(moved.get(cell, cell)) for cell in READING_ORDER]
        return np.array_equal(outcomes, outcomes.transpose(axes))

    return tiling._replace(orientations=tuple(filter(is_kept, tiling.orientations)))
