"""Cells stored as their runs: the form that readers make, in memory that follows the live cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from itertools import chain
from operator import or_

import numpy as np

from lifebatch.core.box import NOWHERE, Box
from lifebatch.core.cells.bit_store import BitStore, blank, words_for
from lifebatch.core.cells.store import Ints, Runs, Store, Words, joined

CHUNK = 1 << 16
CLOSE_RUNS = 32  # Runs are close if there is one in so many cells.
CROWDED = 8  # Runs are crowded if there is one in so many cells.
MANY_RUNS = 1 << 12  # Fewer than this are quick to handle in any form.


class RunStore:
    def __init__(self, chunks: Iterable[Runs]) -> None:
        """The runs are in reading order. They may touch, but not overlap."""
        self._chunks = [_Chunk(runs) for runs in chunks if len(runs.x)]
        self._offset = (0, 0)

    @classmethod
    def of_cells(cls, x: Ints, y: Ints) -> RunStore:
        """From cells in any order, some perhaps given twice. The integers may be of any width."""
        if not ((y[1:] > y[:-1]) | ((y[1:] == y[:-1]) & (x[1:] > x[:-1]))).all():
            order = np.lexsort((x, y))
            x = x[order]
            y = y[order]
            fresh = np.append(True, (x[1:] != x[:-1]) | (y[1:] != y[:-1]))
            x = x[fresh]
            y = y[fresh]

        def runs_from(start: int) -> Runs:
            columns = x[start : start + CHUNK].astype(np.int64)
            rows = y[start : start + CHUNK].astype(np.int64)
            return Runs(columns, rows, np.ones_like(columns))

        return cls(joined(map(runs_from, range(0, len(x), CHUNK))))

    @cached_property
    def population(self) -> int:
        return sum(chunk.population for chunk in self._chunks)

    @cached_property
    def bounds(self) -> Box:
        bounds = reduce(or_, (chunk.bounds for chunk in self._chunks), NOWHERE)
        return bounds and bounds.moved(*self._offset)

    def runs(self) -> Iterator[Runs]:
        return joined(chunk.runs(*self._offset) for chunk in self._chunks)

    def moved(self, dx: int, dy: int) -> Store:
        store = RunStore([])
        x, y = self._offset
        store._chunks = self._chunks
        store._offset = (x + dx, y + dy)
        return store

    def fewest_runs(self) -> int:
        return 0

    def packed(self, box: Box) -> Words:
        near = (chunk for chunk in self._chunks if chunk.bounds.moved(*self._offset) & box)
        return paint((chunk.runs(*self._offset) for chunk in near), box)


class _Chunk:
    """Runs kept relative to their corner, in the narrowest integers that hold them."""

    def __init__(self, runs: Runs) -> None:
        self.bounds = _bounds_of(runs)
        self._columns = [
            values.astype(np.min_scalar_type(most))
            for values, most in (
                (runs.x - self.bounds.x, self.bounds.width),
                (runs.y - self.bounds.y, self.bounds.height),
                (runs.length, int(runs.length.max())),
            )
        ]

    @property
    def population(self) -> int:
        _, _, length = self._columns
        return int(length.sum(dtype=object if length.itemsize == 8 else np.int64))

    def runs(self, dx: int, dy: int) -> Runs:
        x, y, length = (column.astype(np.int64) for column in self._columns)
        x += self.bounds.x + dx
        y += self.bounds.y + dy
        return Runs(x, y, length)


def _bounds_of(runs: Runs) -> Box:
    left = int(runs.x.min())
    top = int(runs.y[0])
    right = int((runs.x + runs.length).max())
    return Box(left, top, right - left, int(runs.y[-1]) + 1 - top)


def stored(chunks: Iterable[Runs]) -> Store:
    """Runs in reading order, as bits if they are many and crowded, which takes far less memory.

    The bounds are known only at the end, so until then each chunk is painted on a tile of its own.
    """
    remaining = (runs for runs in chunks if len(runs.x))
    tiles: list[BitStore] = []
    whole = NOWHERE
    count = 0
    for runs in remaining:
        bounds = _bounds_of(runs)
        whole |= bounds
        count += len(runs.x)
        bits = 64 * words_for(whole.width) * whole.height
        if count < MANY_RUNS or bits > CROWDED * count:
            earlier = chain.from_iterable(tile.runs() for tile in tiles)
            return RunStore(chain(earlier, [runs], remaining))
        tiles.append(BitStore(blank(bounds), bounds))
        _fill(tiles[-1].words, runs, bounds)
    return _assembled(tiles, whole) if tiles else RunStore([])


def _assembled(tiles: list[BitStore], whole: Box) -> BitStore:
    words = blank(whole)
    for tile in tiles:
        rows = Box(whole.x, tile.frame.y, whole.width, tile.frame.height)
        words[rows.y - whole.y : rows.bottom - whole.y] |= tile.packed(rows)
    return BitStore(words, whole)


def spread(starts: Ints, counts: Ints) -> Ints:
    """``start, start + 1, ...``, so many from each start."""
    ends = np.cumsum(counts)
    firsts: Ints = np.repeat(starts - (ends - counts), counts)
    return firsts + np.arange(len(firsts))


def cells_of(chunks: Iterable[Runs]) -> Iterator[tuple[Ints, Ints]]:
    """The x and y of the live cells in reading order, some thousands at a time."""
    for runs in chunks:
        ends = np.cumsum(runs.length)
        for first in range(0, int(ends[-1]), CHUNK):
            last = min(first + CHUNK, int(ends[-1]))
            first_run, last_run = np.searchsorted(ends, (first, last - 1), side="right")
            part = slice(first_run, last_run + 1)
            starts = ends[part] - runs.length[part]
            begun = np.maximum(starts, first)
            counts = np.minimum(ends[part], last) - begun
            yield spread(runs.x[part] + (begun - starts), counts), np.repeat(runs.y[part], counts)


def paint(chunks: Iterable[Runs], box: Box) -> Words:
    """The packed rows of a box, with whatever parts of the runs lie in it."""
    packed = blank(box)
    if not packed.size:
        return packed
    for runs in chunks:
        _fill(packed, _clipped(runs, box), box)
    return packed


def _clipped(runs: Runs, box: Box) -> Runs:
    rows = slice(*np.searchsorted(runs.y, (box.y, box.bottom)))
    start = runs.x[rows]
    y = runs.y[rows]
    length = runs.length[rows]
    end = start + length
    if start.min(initial=box.x) >= box.x and end.max(initial=box.right) <= box.right:
        return Runs(start, y, length)
    inside = (start < box.right) & (end > box.x)
    start = np.maximum(start[inside], box.x)
    return Runs(start, y[inside], np.minimum(end[inside], box.right) - start)


def _fill(packed: Words, runs: Runs, box: Box) -> None:
    """Adds runs that lie within a box to its packed rows."""
    if not len(runs.x):
        return
    start = runs.y - box.y
    start *= 64 * packed.shape[1]
    start -= box.x
    start += runs.x
    end = start + runs.length
    is_close = end[-1] - start[0] < CLOSE_RUNS * len(start)
    fill = _fill_close if is_close else _fill_between
    fill(packed.reshape(-1), start, end)


def _fill_close(words: Words, start: Ints, end: Ints) -> None:
    """Sets the bits of each run. As a number a run is ``2**end - 2**start``, and runs add up."""
    first = int(start[0]) // 64
    touched = words[first : words_for(int(end[-1]))]

    def sum_of_powers(edges: Ints) -> int:
        marks = np.zeros(64 * len(touched) + 1, np.bool_)
        marks[edges - 64 * first] = True
        return int.from_bytes(np.packbits(marks, bitorder="little").tobytes(), "little")

    cells = sum_of_powers(end) - sum_of_powers(start)
    touched |= np.frombuffer(cells.to_bytes(touched.nbytes, "little"), np.uint64)


def _fill_between(words: Words, start: Ints, end: Ints) -> None:
    """Sets the bits of runs that are far apart: a bit is the parity of the edges up to it."""
    edges = np.column_stack((start, end)).reshape(-1)
    holder = edges >> 6
    firsts = np.flatnonzero(np.append(True, holder[1:] != holder[:-1]))
    touched = holder[firsts]
    from_edge_on = ~np.uint64(0) << (edges & 63).view(np.uint64)
    filled = np.bitwise_xor.reduceat(from_edge_on, firsts)
    starts_live = (firsts & 1).astype(np.bool_)
    filled[starts_live] ^= ~np.uint64(0)
    on_grid = touched < len(words)
    words[touched[on_grid]] |= filled[on_grid]
    gaps = np.diff(touched) - 1
    spanned = starts_live[1:] & (gaps > 0)
    words[spread(touched[:-1][spanned] + 1, gaps[spanned])] = ~np.uint64(0)
