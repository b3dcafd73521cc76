"""Larger than Life on a wrapped or dead-edged grid, a tile at a time, in C or in NumPy.

Both count from running totals along each row, so a row of the neighbourhood costs one subtraction
however wide it is. Where the rows are all alike, a running total down the columns does the rest.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from lifebatch.core import Box, Topology
from lifebatch.core.cells import BitStore, Bytes, Ints, Words
from lifebatch.core.cells.bit_store import blank, pack, unpack, words_for
from lifebatch.core.rules.larger_than_life import LargerThanLife
from lifebatch.engines.bounded.numpy_grid import WordsEngine
from lifebatch.patterns import Rule

TILE_WIDTH = 4096
TILE_HEIGHT = 1024
MOST_ROW_SUMS = 1 << 16  # for a tile, so that signals do not wait long

# From a tile with its surroundings, its width, the neighbourhood's widths and the outcomes.
Stepper = Callable[[Words, int, Ints, Bytes], Words]


class LargerThanLifeEngine(WordsEngine):
    natural_stride = 4

    def __init__(self, rule: Rule, topology: Topology, *, vectors: str | None) -> None:
        super().__init__(topology)
        assert isinstance(rule.family, LargerThanLife)
        counting = rule.family.counting
        self._wraps = topology.edges == "wrap"
        self._range = counting.range
        self._stepper: Stepper = partial(_in_c, vectors) if vectors else _in_numpy
        self._widths = np.array(counting.widths, np.int64)
        # The index is twice the total of the neighbourhood with its middle cell, plus that cell.
        self._outcomes = np.zeros(2 * counting.neighbours + 4, np.uint8)
        for middle, spans in enumerate((counting.born, counting.stay)):
            by_total = self._outcomes[middle::2]
            for low, high in spans:
                by_total[low + middle : high + middle + 1] = 1
        row_sums = 1 if min(counting.widths) == self._range else len(counting.widths)
        self._tile_height = min(TILE_HEIGHT, MOST_ROW_SUMS // row_sums)

    def following(self, cells: Words) -> Words:
        whole = self.box
        following = blank(self.box)
        for y in range(0, whole.height, self._tile_height):
            for x in range(0, whole.width, TILE_WIDTH):
                tile = Box(x, y, TILE_WIDTH, self._tile_height) & whole
                around = self._seen(cells, tile.grown(self._range))
                if self._outcomes[0] or around.any():
                    stepped = self._stepper(around, tile.width, self._widths, self._outcomes)
                    following[y : tile.bottom, x // 64 : words_for(tile.right)] = stepped
        return following

    def _seen(self, cells: Words, box: Box) -> Words:
        """The cells of a box that may reach past the edges, where a torus repeats itself."""
        whole = self.box
        if not self._wraps:
            return BitStore(cells, whole).packed(box)
        rows = cells.take(np.arange(box.y, box.bottom), axis=0, mode="wrap")
        seen = blank(box)
        for x in range(box.x // whole.width * whole.width, box.right, whole.width):
            copy = Box(x, box.y, whole.width, box.height)
            # The part starts on a whole word of the result, so it is added with no shift.
            skipped = max(0, x - box.x) // 64
            left = box.x + 64 * skipped
            part = Box(left, box.y, copy.right - left, box.height) & box
            seen[:, skipped : skipped + words_for(part.width)] |= BitStore(rows, copy).packed(part)
        return seen


def _in_c(vectors: str, around: Words, width: int, widths: Ints, outcomes: Bytes) -> Words:
    from lifebatch.engines import compiled  # This module must also load without the C.

    rows = compiled.larger_than_life_step(vectors, around, width, widths, outcomes)
    return np.frombuffer(rows, np.uint64).reshape(-1, words_for(width))


def _in_numpy(around: Words, width: int, widths: Ints, outcomes: Bytes) -> Words:
    reach = len(widths) // 2
    cells = unpack(around, width + 2 * reach)
    height = len(around) - 2 * reach
    totals = np.zeros((len(cells) + 1, cells.shape[1] + 1), np.int32)
    np.cumsum(cells, axis=1, dtype=np.int32, out=totals[1:, 1:])

    def row_sums(rows: slice, half: int) -> Ints:
        to_the_right_end = totals[rows, reach + half + 1 :][:, :width]
        before_the_left_end = totals[rows, reach - half :][:, :width]
        sums: Ints = to_the_right_end - before_the_left_end
        return sums

    if widths.min() == reach:
        columns = np.cumsum(row_sums(slice(None), reach), axis=0, dtype=np.int32)
        counts = columns[len(widths) :] - columns[:height]
    else:
        counts = np.zeros((height, width), np.int32)
        for y, half in enumerate(widths.tolist(), 1):
            counts += row_sums(slice(y, y + height), half)
    return pack(outcomes.take(2 * counts + cells[reach:-reach, reach:-reach]))
