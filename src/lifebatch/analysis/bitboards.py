"""A pattern as one Python integer, which for a tiny one is far quicker than an array."""

from collections.abc import Iterable, Iterator

import numpy as np

from lifebatch.core.bits import unpack, words_for
from lifebatch.core.box import Box
from lifebatch.core.grid import Grid, packed
from lifebatch.core.rules import Rule
from lifebatch.core.store import Bools, Words
from lifebatch.engines.circuit import compile_rule, next_cells


def lowest_bit(cells: int) -> int:
    return (cells & -cells).bit_length() - 1


def shape_of(cells: int) -> int:
    """The same wherever they lie."""
    return cells and cells >> lowest_bit(cells)


class Bitboard:
    """Its integers have a bit for each cell of a box, which the cells must not leave."""

    def __init__(self, box: Box, rule: Rule) -> None:
        self.box, self.stride = box, 64 * words_for(box.width)
        self._circuit = compile_rule(rule)

    def of_cells(self, cells: Iterable[tuple[int, int]]) -> int:
        origin = -self.box.y * self.stride - self.box.x
        stride = self.stride
        return sum([1 << origin + y * stride + x for x, y in cells])

    def of_grid(self, grid: Grid) -> int:
        return int.from_bytes(packed(grid, self.box).tobytes(), "little")

    def bounds(self, cells: int) -> Box:
        top, bottom = lowest_bit(cells) // self.stride, (cells.bit_length() - 1) // self.stride
        columns, rows = cells >> top * self.stride, bottom + 1 - top
        while rows > 1:  # folded in half, since a row at a time would be quadratic
            rows = (rows + 1) // 2
            columns = columns >> rows * self.stride | columns & (1 << rows * self.stride) - 1
        left = lowest_bit(columns)
        return Box(
            self.box.x + left, self.box.y + top, columns.bit_length() - left, bottom + 1 - top
        )

    def next(self, cells: int) -> int:
        return next_cells(self._circuit, cells << 1, cells, cells >> 1, self._rows)

    def halo(self, cells: int) -> int:
        """The cells and their neighbours."""
        cells |= cells << 1 | cells >> 1
        return cells | cells << self.stride | cells >> self.stride

    def connected(self, cells: int) -> Iterator[int]:
        while cells:
            part, before = cells & -cells, 0
            while part != before:
                part, before = self.halo(part) & cells, part
            cells ^= part
            yield part

    def moved(self, cells: int, dx: int, dy: int) -> int:
        shift = dy * self.stride + dx
        return cells << shift if shift > 0 else cells >> -shift

    def words(self, cells: int) -> Words:
        data = cells.to_bytes(self.box.height * self.stride // 8, "little")
        return np.frombuffer(data, np.uint64).reshape(self.box.height, -1)

    def cropped(self, cells: int) -> Bools:
        rows = unpack(self.words(cells), self.box.width).view(np.bool_)
        ys, xs = np.flatnonzero(rows.any(axis=1)), np.flatnonzero(rows.any(axis=0))
        return rows[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1]

    def _rows(self, cells: int) -> tuple[int, int, int]:
        return cells << self.stride, cells, cells >> self.stride
