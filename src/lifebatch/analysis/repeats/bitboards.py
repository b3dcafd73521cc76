"""A pattern as one Python integer, which for a tiny one is far quicker than an array.

The rows of a box lie end to end, ``stride`` bits apart, with its top left cell in the lowest bit.
So a shift by 1 moves every cell one to the right, and a shift by ``stride`` one down.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import islice
from operator import or_

import numpy as np

from lifebatch.analysis.repeats.paths import Velocity
from lifebatch.analysis.repeats.recurrence import Shift, first_return
from lifebatch.core import Box
from lifebatch.core.cells import Bools, Grid, Ints
from lifebatch.core.cells.bit_store import unpack, words_for
from lifebatch.core.rules.symmetries import symmetries_of
from lifebatch.engines.kernel.circuit import Circuit, Logic, compile_rule, next_cells
from lifebatch.patterns import Rule

MOST_KEPT_STEPS = 1 << 12
MOST_KEPT_BITS = 1 << 12


def first_cell(cells: int) -> int:
    """Only the lowest bit that is set."""
    return cells & -cells


def shape_of(cells: int) -> int:
    """A number that is the same wherever on a board the cells lie. There must be some."""
    return cells >> _first_index(cells)


def _first_index(cells: int) -> int:
    return first_cell(cells).bit_length() - 1


def _next(circuit: Circuit, stride: int, cells: int) -> int:
    def rows(bits: int) -> tuple[int, int, int]:
        """For each cell, the one above it, itself, and the one below."""
        return bits << stride, bits, bits >> stride

    return next_cells(circuit, cells << 1, cells, cells >> 1, rows)


_remembered_next = lru_cache(MOST_KEPT_STEPS)(_next)


class Bitboard:
    """Its integers have a bit for each cell of a box, which the cells must not leave."""

    def __init__(self, box: Box, rule: Rule) -> None:
        self.box = box
        self.rule = rule
        self.stride = 64 * words_for(box.width)
        self._circuit = compile_rule(rule)

    @staticmethod
    def with_room(box: Box, generations: int, rule: Rule) -> "Bitboard":
        """For cells that start in a box. Nothing spreads faster than a cell a generation."""
        return Bitboard(box.grown(generations + 1), rule)

    def of_cells(self, cells: Iterable[tuple[int, int]]) -> int:
        stride = self.stride
        origin = -self.box.y * stride - self.box.x
        return sum([1 << (origin + y * stride + x) for x, y in cells])

    def of_grid(self, grid: Grid) -> int:
        return int.from_bytes(grid.packed(self.box).tobytes(), "little")

    def of_array(self, cells: Ints) -> int:
        """From a row of x and y for each cell. For many cells this is quicker than ``of_cells``."""
        x, y = cells.T
        bits = np.zeros((self.box.height, self.stride), np.bool_)
        bits[y - self.box.y, x - self.box.x] = True
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def to_array(self, cells: int) -> Ints:
        """A row of x and y for each cell, in reading order."""
        y, x = np.divmod(np.flatnonzero(self._unpacked(cells)), self.box.width)
        return np.column_stack((x + self.box.x, y + self.box.y))

    def next(self, cells: int) -> int:
        if self._circuit.logic is Logic.LIFE or not cells:
            return _next(self._circuit, self.stride, cells)
        # Other rules take many gates, so what follows a small shape is remembered, wherever it lay.
        shape = shape_of(cells)
        step = _remembered_next if shape.bit_length() <= MOST_KEPT_BITS else _next
        room = self.stride + 1
        later = step(self._circuit, self.stride, shape << room)
        return later << _first_index(cells) >> room

    def phases(self, cells: int, count: int) -> Iterator[int]:
        """So many generations, of which these cells are the first."""
        yield cells
        for _ in range(count - 1):
            cells = self.next(cells)
            yield cells

    def swept(self, cells: int, count: int) -> int:
        """Every cell that lives in any of those generations."""
        return reduce(or_, self.phases(cells, count))

    def motion(self, cells: int, window: int) -> Velocity | None:
        """How the cells come again, if they do within the window."""
        later = islice(enumerate(self.phases(cells, window + 1)), 1, None)
        return first_return(cells, later, self._shift_between)

    def bounds(self, cells: int) -> Box:
        top = _first_index(cells) // self.stride
        bottom = (cells.bit_length() - 1) // self.stride
        height = bottom + 1 - top
        columns = self._as_one_row(cells >> (top * self.stride), height)
        left = _first_index(columns)
        return Box(self.box.x + left, self.box.y + top, columns.bit_length() - left, height)

    def halo(self, cells: int) -> int:
        """The cells and their neighbours, of which a hexagon has six."""
        neighbourhood = symmetries_of(self.rule.table).neighbourhood
        if len(neighbourhood) < 9:
            return reduce(or_, (self.moved(cells, dx, dy) for dx, dy in neighbourhood))
        cells |= (cells << 1) | (cells >> 1)
        return cells | (cells << self.stride) | (cells >> self.stride)

    def connected(self, cells: int) -> Iterator[int]:
        """The parts whose cells touch, by a side or a corner."""
        while cells:
            part = first_cell(cells)
            while (larger := self.halo(part) & cells) != part:
                part = larger
            cells ^= part
            yield part

    def moved(self, cells: int, dx: int, dy: int) -> int:
        shift = dy * self.stride + dx
        return cells << shift if shift > 0 else cells >> -shift

    def cropped(self, cells: int) -> Bools:
        """An array of the smallest box that holds the cells."""
        array = self._unpacked(cells)
        ys = np.flatnonzero(array.any(axis=1))
        xs = np.flatnonzero(array.any(axis=0))
        return array[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1]

    def _unpacked(self, cells: int) -> Bools:
        data = cells.to_bytes(self.box.height * self.stride // 8, "little")
        words = np.frombuffer(data, np.uint64).reshape(self.box.height, -1)
        return unpack(words, self.box.width).view(np.bool_)

    def _shift_between(self, cells: int, later: int) -> Shift | None:
        if later == cells:
            return 0, 0
        if later.bit_count() != cells.bit_count() or shape_of(later) != shape_of(cells):
            return None
        y, x = divmod(_first_index(cells), self.stride)
        later_y, later_x = divmod(_first_index(later), self.stride)
        return later_x - x, later_y - y

    def _as_one_row(self, cells: int, height: int) -> int:
        """Lays the rows over each other by halves, since one at a time would be quadratic."""
        while height > 1:
            height = (height + 1) // 2
            bits = height * self.stride
            upper_half = cells & ((1 << bits) - 1)
            cells = upper_half | (cells >> bits)
        return cells
