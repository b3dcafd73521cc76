"""The share of cells that live in each part of a box, for pictures with fewer pixels than cells."""

import numpy as np
from numpy.typing import NDArray

from lifebatch.core.box import Box
from lifebatch.core.cells.bit_store import BAND_WORDS, BitStore, bands, unpack
from lifebatch.core.cells.set_operations import suits_bits
from lifebatch.core.cells.store import Bytes, Ints, Store, Words
from lifebatch.core.cells.tree_store import TreeStore, as_tree

Shares = NDArray[np.float32]

SMALL_PART = 8  # cells a side, up to which adding cells one by one beats counting bits


def live_shares(store: Store, box: Box, rows: int, columns: int) -> Shares:
    """The box is cut between cells, as evenly as can be. Each part must get at least one."""
    xs = _cuts(box.width, columns)
    ys = _cuts(box.height, rows)
    shares = np.zeros((rows, columns), np.float32)
    is_bits = isinstance(store, BitStore)
    shared = box & (store.frame if isinstance(store, BitStore) else store.bounds)
    if not shared:
        return shares
    if is_bits or (not isinstance(store, TreeStore) and suits_bits(shared, store.population)):
        across, shared_xs = _clipped(xs, shared.x - box.x, shared.width)
        down, shared_ys = _clipped(ys, shared.y - box.y, shared.height)
        _count_bits(store.packed(shared), shared_xs, shared_ys, shares[down, across])
    else:
        shares[:] = as_tree(store).counts(box, xs, ys)
    shares /= _lengths(xs)
    shares /= _lengths(ys)[:, None]
    return shares


def _cuts(cells: int, parts: int) -> list[int]:
    return [part * cells // parts for part in range(parts + 1)]


def _lengths(cuts: list[int]) -> Shares:
    return np.diff(np.array(cuts, object)).astype(np.float32)


def _clipped(cuts: list[int], start: int, length: int) -> tuple[slice, Ints]:
    """The parts that a span of cells touches, and their cuts counted from its start."""
    within = np.array([min(max(cut - start, 0), length) for cut in cuts])
    touched = np.flatnonzero(np.diff(within))
    first = int(touched[0])
    end = int(touched[-1]) + 1
    return slice(first, end), within[first : end + 1]


def _count_bits(words: Words, xs: Ints, ys: Ints, counts: Shares) -> None:
    are_small = max(np.diff(xs).max(), np.diff(ys).max()) <= SMALL_PART
    for band in bands(words, BAND_WORDS):
        if not words[band].any():
            continue
        first = np.searchsorted(ys, band.start, side="right") - 1
        end = np.searchsorted(ys, band.stop)
        band_ys = np.clip(ys[first : end + 1], band.start, band.stop) - band.start
        if are_small:
            cells = unpack(words[band], int(xs[-1]))
            counts[first:end] += _sums(_sums(cells, band_ys, axis=0), xs, axis=1)
        else:
            before = np.add.reduceat(_cells_before(words[band], xs), band_ys[:-1], axis=0)
            counts[first:end] += np.diff(before, axis=1)


def _sums(values: Bytes, cuts: Ints, axis: int) -> Bytes:
    """As ``np.add.reduceat``, which is several times slower for short groups."""
    lengths = np.diff(cuts)
    sums: Bytes = values.take(cuts[:-1], axis)
    for step in range(1, lengths.max()):
        in_group = np.expand_dims(lengths > step, 1 - axis)
        sums += values.take(cuts[:-1] + step, axis, mode="clip") * in_group
    return sums


def _cells_before(words: Words, xs: Ints) -> Ints:
    """For each row, the live cells to the left of each x."""
    word, bit = np.divmod(np.maximum(xs - 1, 0), 64)
    beyond = np.where(xs > 0, ~np.uint64(1) << bit.astype(np.uint64), ~np.uint64(0))
    through_word = np.cumsum(np.bitwise_count(words), axis=1, dtype=np.int64).take(word, axis=1)
    before: Ints = through_word - np.bitwise_count(words.take(word, axis=1) & beyond)
    return before
