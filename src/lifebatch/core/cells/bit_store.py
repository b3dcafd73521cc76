"""Cells stored as a bit for each cell: the form that the dense engines step."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from lifebatch.core.box import NOWHERE, Box
from lifebatch.core.cells.store import Bools, Bytes, Ints, Runs, Store, Words, joined

BAND_WORDS = 1 << 14  # work on this much at a time: it stays in cache, and costs no memory
PART_EDGES = 1 << 15  # the ends of runs that are listed at a time, to stay in cache
FEW_WORDS = 128  # so few that a call to NumPy costs more than the work


def words_for(width: int) -> int:
    return -(-width // 64)


def blank(box: Box) -> Words:
    return np.zeros((box.height, words_for(box.width)), np.uint64)


def pack(cells: Bools | Bytes) -> Words:
    height, width = cells.shape
    words = blank(Box(0, 0, width, height))
    words.view(np.uint8)[:, : -(-width // 8)] = np.packbits(cells, axis=1, bitorder="little")
    return words


def unpack(words: Words, width: int) -> Bytes:
    return np.unpackbits(words.view(np.uint8), axis=1, count=width, bitorder="little")


def clear_spare_bits(words: Words, width: int) -> None:
    if width % 64:
        last = words[:, -1]
        last &= (1 << width % 64) - 1


def bands(words: Words, size: int = BAND_WORDS) -> Iterator[slice]:
    height, width = words.shape
    rows = max(1, size // max(1, width))
    return (slice(top, min(top + rows, height)) for top in range(0, height, rows))


def _run_edges(words: Words) -> Words:
    """A bit wherever a cell differs from its left neighbour, with a word more for the last."""
    edges = np.zeros((len(words), words.shape[1] + 1), np.uint64)
    edges[:, :-1] = words ^ (words << 1)
    edges[:, 1:] ^= words >> 63
    return edges


def _parts(edges: Words, row: Ints) -> list[slice]:
    """Cuts a list of words of edges, between rows, into parts of about ``PART_EDGES``."""
    if 64 * len(edges) <= PART_EDGES:
        return [slice(None)]
    so_far = np.cumsum(np.bitwise_count(edges), dtype=np.int64)
    fillers = np.searchsorted(so_far, np.arange(0, so_far[-1], PART_EDGES))
    cuts = {*np.searchsorted(row, row[fillers]).tolist(), len(row)}
    return [slice(first, last) for first, last in pairwise(sorted(cuts))]


class BitStore:
    def __init__(self, words: Words, frame: Box) -> None:
        """Takes over ``words``, the packed rows of ``frame``, which no one may change after."""
        self.words = words
        self.frame = frame

    @cached_property
    def population(self) -> int:
        if self.words.size <= FEW_WORDS:
            return int.from_bytes(self.words.tobytes(), "little").bit_count()
        return sum(_count(self.words[band]) for band in bands(self.words))

    @cached_property
    def bounds(self) -> Box:
        columns = int.from_bytes(np.bitwise_or.reduce(self.words, axis=0).tobytes(), "little")
        if not columns:
            return NOWHERE
        rows = np.flatnonzero(np.bitwise_or.reduce(self.words, axis=1))
        lowest_bit = columns & -columns
        left = lowest_bit.bit_length() - 1
        top = int(rows[0])
        width = columns.bit_length() - left
        height = int(rows[-1]) + 1 - top
        return Box(self.frame.x + left, self.frame.y + top, width, height)

    def runs(self) -> Iterator[Runs]:
        height, width = self.words.shape
        if width <= BAND_WORDS:
            parts = ((band, 0) for band in bands(self.words))
        else:
            parts = (
                (slice(y, y + 1), x) for y in range(height) for x in range(0, width, BAND_WORDS)
            )
        chunks = (runs for band, left in parts for runs in self._runs_in(band, left))
        return chunks if width <= BAND_WORDS else joined(chunks)

    def _runs_in(self, band: slice, left: int) -> Iterator[Runs]:
        words = self.words[band, left : left + BAND_WORDS]
        if not words.any():
            return
        edges = _run_edges(words)
        busy = np.flatnonzero(edges)
        busy_edges = edges.reshape(-1, 1)[busy]
        row, word = np.divmod(busy, edges.shape[1])
        word_x = (word + left) * 64 + self.frame.x
        word_y = row + (self.frame.y + band.start)
        for part in _parts(busy_edges, row):
            bits = np.flatnonzero(unpack(busy_edges[part], 64).view(np.bool_))
            holder = bits >> 6
            first_bits = np.arange(0, 64 * len(word_x[part]), 64)
            x = (word_x[part] - first_bits).take(holder)
            x += bits
            start = x[::2].copy()
            yield Runs(start, word_y[part][holder[::2]], x[1::2] - start)

    def moved(self, dx: int, dy: int) -> Store:
        return BitStore(self.words, self.frame.moved(dx, dy))

    def packed(self, box: Box) -> Words:
        if box is self.frame or box == self.frame:
            return self.words
        packed = blank(box)
        if shared := box & self.frame:
            source = self.words[shared.y - self.frame.y : shared.bottom - self.frame.y]
            target = packed[shared.y - box.y : shared.bottom - box.y]
            skip, shift = divmod(box.x - self.frame.x, 64)
            for band in bands(source, 8 * BAND_WORDS):
                low, high = _aligned(target[band], source[band], skip)
                low |= high >> shift
                if shift:
                    low, high = _aligned(target[band], source[band], skip + 1)
                    low |= high << (64 - shift)
            clear_spare_bits(packed, box.width)
        return packed

    def shrunk(self, box: Box, factor: int) -> Bools:
        lit = np.zeros(box.shrunk_shape(factor), np.bool_)
        if shared := box & self.frame:
            left, column_starts = _groups(shared.x - box.x, shared.width, factor)
            top, row_starts = _groups(shared.y - box.y, shared.height, factor)
            rows = np.bitwise_or.reduceat(self.packed(shared), row_starts, axis=0)
            target = lit[top : top + len(rows), left : left + len(column_starts)]
            for band in bands(rows):
                cells = unpack(rows[band], shared.width).view(np.bool_)
                target[band] = np.logical_or.reduceat(cells, column_starts, axis=1)
        return lit

    def fewest_runs(self) -> int:
        return sum(_count(_run_edges(self.words[band])) for band in bands(self.words)) // 2

    def without(self, other: Store) -> BitStore:
        if self.words.size <= BAND_WORDS:
            return BitStore(self.words & ~other.packed(self.frame), self.frame)
        return _Difference(self.words, other.packed(self.frame), self.frame)

    def has_words(self, words: Words) -> bool:
        return all(self.words[band].tobytes() == words[band].tobytes() for band in bands(words))


class _Difference(BitStore):
    """Usually only its population is wanted, and that needs no third grid's worth of memory."""

    def __init__(self, mine: Words, theirs: Words, frame: Box) -> None:
        self._mine = mine
        self._theirs = theirs
        self.frame = frame

    @cached_property
    def words(self) -> Words:  # type: ignore[override]
        return self._mine & ~self._theirs

    @cached_property
    def population(self) -> int:
        return sum(_count(self._mine[band] & ~self._theirs[band]) for band in bands(self._mine))


def _count(words: Words) -> int:
    return int(np.bitwise_count(words).sum())


def _aligned(target: Words, source: Words, skip: int) -> tuple[Words, Words]:
    """The columns of each that overlap when the target starts at the source's word ``skip``."""
    first = max(0, -skip)
    last = max(first, min(target.shape[1], source.shape[1] - skip))
    return target[:, first:last], source[:, first + skip : last + skip]


def _groups(offset: int, length: int, factor: int) -> tuple[int, list[int]]:
    """The first group that a span of cells touches, and where in the span each group starts."""
    return offset // factor, [0, *range(factor - offset % factor, length, factor)]
