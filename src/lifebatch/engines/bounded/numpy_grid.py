"""The NumPy engine: any 3x3 table on any bounded grid, 64 cells to a word."""

import zlib
from abc import abstractmethod
from functools import partial

import numpy as np

from lifebatch.core import Box, Topology
from lifebatch.core.cells import BitStore, Grid, Words
from lifebatch.core.cells.bit_store import bands, blank, clear_spare_bits, pack
from lifebatch.engines.base import Engine
from lifebatch.engines.bounded.twisted_edges import joined_cells, ring_around
from lifebatch.engines.kernel.circuit import compile_rule, next_cells
from lifebatch.patterns import Rule


class WordsEngine(Engine):
    """Keeps a bounded grid as packed rows, and makes new ones for each generation."""

    def __init__(self, topology: Topology) -> None:
        self.box = Box(0, 0, topology.width, topology.height)
        self._cells = blank(self.box)

    @abstractmethod
    def following(self, cells: Words) -> Words: ...

    def load(self, grid: Grid) -> None:
        self._cells = grid.packed(self.box)

    def snapshot(self) -> Grid:
        return Grid(BitStore(self._cells, self.box))

    def fingerprint(self) -> int:
        return zlib.crc32(self._cells.data)

    def step(self, most: int) -> int:
        # This is one assignment so that an interruption cannot part the cells from their count.
        self._cells, self._ticks = self.following(self._cells), self._ticks + 1
        return 1


class NumpyGridEngine(WordsEngine):
    def __init__(self, rule: Rule, topology: Topology) -> None:
        super().__init__(topology)
        self._circuit = compile_rule(rule)
        self._around = (
            partial(_plain_border, topology) if topology.is_plain else _Border(topology).around
        )

    def following(self, cells: Words) -> Words:
        last_column = (self.box.width - 1) % 64
        above, below, left, right = self._around(cells)
        following = np.empty_like(cells)
        for band in bands(cells):
            top = band.start
            bottom = band.stop
            before = cells[top - 1 : top] if top else above
            after = cells[bottom : bottom + 1] if bottom < len(cells) else below
            centre = np.concatenate((before, cells[band], after))
            west = centre << 1
            east = centre >> 1
            west[:, 1:] |= centre[:, :-1] >> 63
            east[:, :-1] |= centre[:, 1:] << 63
            west[:, 0] |= left[top : bottom + 2]
            east[:, -1] |= right[top : bottom + 2] << last_column
            following[band] = next_cells(self._circuit, west, centre, east, _thirds)
        clear_spare_bits(following, self.box.width)
        return following


def _plain_border(topology: Topology, cells: Words) -> tuple[Words, Words, Words, Words]:
    """As ``_Border.around``, with no table, which a very long grid could not afford."""
    seen = np.uint64(1 if topology.edges == "wrap" else 0)  # a dead edge hides the far side
    last_column = (cells[:, -1] >> ((topology.width - 1) % 64)) & seen
    first_column = cells[:, 0] & seen
    return cells[-1:] * seen, cells[:1] * seen, _with_ends(last_column), _with_ends(first_column)


def _with_ends(column: Words) -> Words:
    return np.concatenate((column[-1:], column, column[:1]))


class _Border:
    """The ring of cells that a twisted or shifted grid sees just past its edges."""

    def __init__(self, topology: Topology) -> None:
        self._width = topology.width
        x, self._row = joined_cells(topology, *ring_around(topology))
        self._word = x >> 6
        self._bit = (x & 63).astype(np.uint8)

    def around(self, cells: Words) -> tuple[Words, Words, Words, Words]:
        """The packed rows above and below, and the columns to each side, corners included."""
        ring = cells[self._row, self._word] >> self._bit & 1
        rows = pack(ring[: 2 * self._width].astype(np.uint8).reshape(2, -1))
        left, right = ring[2 * self._width :].reshape(2, -1)
        return rows[:1], rows[1:], left, right


def _thirds(rows: Words) -> tuple[Words, Words, Words]:
    return rows[:-2], rows[1:-1], rows[2:]
