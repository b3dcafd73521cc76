"""Cells to the cell data of RLE. Each run takes three tokens: rows skipped, a gap, and itself.

In a soup the runs are so many that merely listing them is slow. But no token is longer than the
cells that it stands for, so there it is written over the last of them, and the rest are dropped:

    cells    o o o . o . . o o o o o o o o o o o o . . .
    tokens     3 o b o 2 b                   1 2 o
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import repeat

import numpy as np

from lifebatch.core import Box
from lifebatch.core.cells import BitStore, Bools, Bytes, Grid, Ints, Words
from lifebatch.core.cells.bit_store import bands, unpack
from lifebatch.core.cells.states import state_runs
from lifebatch.formats import number_arrays
from lifebatch.formats.rle.cells import TAGS

# Up to 70 characters that end with a whole tag, so that no token is split.
_LINE = re.compile(rb"(?s).{0,69}[^\dp-y]")

SHORT = 64  # After at most one end of row, a gap and a run below this take under eight characters.
MANY_RUNS = 1 << 12  # So many repay the making of a table.
SOUP = 5  # With a run in so many cells, work on each cell is quicker than work on each run.
SPELLED_CELLS = 1 << 18  # So many of a soup are spelled at a time, and they must hold a row.
OLDEST = 8  # A cell's age is counted no further, and longer runs are few.


def cell_data(grid: Grid, box: Box, *, has_states: bool) -> Iterator[bytes]:
    if not has_states and _is_large_soup(grid, box):
        parts = _spelled_over_cells(grid.packed(box), box.width)
    else:
        parts = _spelled_from_runs(grid, box, has_states)
    unfinished = b""
    for tokens in parts:
        *lines, unfinished = _LINE.findall(unfinished + tokens)
        yield b"\n".join([*lines, b""])
    yield b"\n".join([*_LINE.findall(unfinished + b"!"), b""])


def _is_large_soup(grid: Grid, box: Box) -> bool:
    store = grid.store
    if not isinstance(store, BitStore) or box.width > SPELLED_CELLS:
        return False
    needed = max(box.area // SOUP, 2 * MANY_RUNS)
    return store.population >= needed and store.fewest_runs() >= needed


def _spelled_from_runs(grid: Grid, box: Box, has_states: bool) -> Iterator[bytes]:
    x = box.x
    y = box.y
    for runs, states in state_runs(grid) if has_states else zip(grid.runs(), repeat(None)):
        skips = _differences(runs.y, runs.y, y)
        ends = runs.x + runs.length
        gaps = _differences(runs.x, ends, x)
        new_rows = np.flatnonzero(skips > 0)
        gaps[new_rows] = runs.x[new_rows] - box.x
        x = int(ends[-1])
        y = int(runs.y[-1])
        if states is None:
            yield _two_state_tokens(skips, gaps, runs.length)
        else:
            cells = [_tokens(gaps, "."), _tokens(runs.length, "\0"), TAGS.take(states, 0)]
            yield number_arrays.records(_tokens(skips, "$"), *cells)


def _two_state_tokens(skips: Ints, gaps: Ints, lengths: Ints) -> bytes:
    if len(gaps) < MANY_RUNS or skips.max() > 1 or max(gaps.max(), lengths.max()) >= SHORT:
        return number_arrays.records(_tokens(skips, "$"), _tokens(gaps, "b"), _tokens(lengths, "o"))
    spellings, widths = _short_runs()
    kinds = skips * SHORT
    kinds += gaps
    kinds *= SHORT
    kinds += lengths
    return _end_to_end(spellings.take(kinds), widths.take(kinds))


def _end_to_end(pieces: Words, widths: Words) -> bytes:
    """Joins pieces of text, each held in a word and so many bits wide.

    A piece lands in one word of the result, and what does not fit there goes into the next.
    """
    starts = np.cumsum(widths)
    bits = int(starts[-1])
    starts -= widths
    holders = (starts >> 6).view(np.int64)
    starts &= 63
    words = np.zeros(bits // 64 + 2, np.uint64)
    np.add.at(words, holders, pieces << starts)
    pieces >>= 64 - starts
    np.add.at(words[1:], holders, pieces)
    return words.view(np.uint8)[: bits // 8].tobytes()


@cache
def _short_runs() -> tuple[Words, Words]:
    """The tokens of each skip, gap and length, in a word, and how many of its bits they take."""
    counts = np.arange(SHORT)
    gaps, lengths = (
        [number_arrays.records(row[None]) for row in _tokens(counts, tag)] for tag in "bo"
    )
    texts = [skip + gap + length for skip in (b"", b"$") for gap in gaps for length in lengths]
    spellings = np.array(texts, "S8")
    return spellings.view(np.uint64), 8 * np.array([*map(len, texts)], np.uint64)


def _spelled_over_cells(words: Words, width: int) -> Iterator[bytes]:
    last_row = 0
    for band in bands(words, SPELLED_CELLS // 64):
        busy = band.start + np.flatnonzero(words[band].any(axis=1))
        if not len(busy):
            continue
        row_ends = _tokens(_differences(busy, busy, last_row), "$")
        last_row = int(busy[-1])
        margin = row_ends.shape[1]
        # The margin will hold the end of the row before. Until then it keeps the rows' runs apart.
        cells = np.full((len(busy), margin + width), 2, np.uint8)
        cells[:, margin:] = unpack(words[busy], width)
        text = _overwritten(cells, margin)
        text[:, :margin] = row_ends
        yield np.compress(text.reshape(-1) != 0, text).tobytes()


def _overwritten(rows: Bytes, margin: int) -> Bytes:
    """Each run's token at its end, and zero bytes elsewhere. A row's last gap has no token.

    Multiplying bytes by a truth is many times faster than ``np.where``.
    """
    cells = rows.reshape(-1)
    goes_on = np.append(cells[:-1] == cells[1:], False)
    ages = _ages(goes_on)
    has_tag = ~goes_on
    has_tag.reshape(rows.shape)[:, -1] = rows[:, -1]
    has_tag.reshape(rows.shape)[:, :margin] = False

    text = cells * np.uint8(ord("o") - ord("b")) + np.uint8(ord("b"))
    text *= has_tag.view(np.uint8)
    has_count = has_tag & (ages > 0)
    text[:-1] += (ages[1:] + np.uint8(ord("1"))) * has_count[1:].view(np.uint8)

    # Each long run has one cell of the last exact age, and is measured from there.
    last_exact = np.flatnonzero(ages == OLDEST - 1)
    long_ends = np.flatnonzero((ages >= OLDEST - 1) & ~goes_on)
    is_spelled = has_tag[long_ends]
    counts = number_arrays.digits((long_ends - last_exact + OLDEST)[is_spelled])
    # No row is so wide that a count's padding could reach out of its run.
    for place, digits in enumerate(counts.T[::-1], start=1):
        text[long_ends[is_spelled] - place] = digits
    return text.reshape(rows.shape)


def _ages(goes_on: Bools) -> Bytes:
    """How many cells of its own run come before each cell, counted up to ``OLDEST``.

    A cell that has counted as far back as it has looked adds the count of the cell there.
    """
    ages = np.append(False, goes_on[:-1]).view(np.uint8)
    for reach in (1, 2, 4):
        ages[reach:] += ages[:-reach] * (ages[reach:] == reach).view(np.uint8)
    return ages


def _differences(starts: Ints, ends: Ints, earlier_end: int) -> Ints:
    """How far each start is from the end before it."""
    differences = np.empty_like(starts)
    differences[:1] = starts[:1] - earlier_end
    np.subtract(starts[1:], ends[:-1], out=differences[1:])
    return differences


def _tokens(counts: Ints, tag: str) -> Bytes:
    """A row of characters for each count, padded with zero bytes.

    A count of 1 is the tag alone, and a count of 0 is nothing but padding.
    """
    most = int(counts.max())
    if most < len(counts) // 2:
        # Counts repeat, so it is quicker to spell each value once and look them up.
        return np.take(_tokens(np.arange(most + 1), tag), counts, axis=0)
    number = number_arrays.digits(counts) * (counts > 1)[:, None]
    return np.column_stack((number, (counts > 0) * np.uint8(ord(tag))))
