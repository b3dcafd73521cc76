"""``lifebatch.step`` on arrays of boards, by the processor's time."""

import time

import numpy as np

import lifebatch
from benchmarks.harness import best, faster, row

CALLS = 2000


def four_rolls(boards):
    """The 3x3 total takes only four rolls, when the rows are summed first."""
    rows = boards + np.roll(boards, 1, -1) + np.roll(boards, -1, -1)
    total = rows + np.roll(rows, 1, -2) + np.roll(rows, -1, -2)
    return ((total == 3) | ((total == 4) & (boards == 1))).view(np.uint8)


def eight_rolls(boards):
    offsets = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
    near = sum(np.roll(boards, offset, (-2, -1)) for offset in offsets)
    return ((near == 3) | ((near == 2) & (boards == 1))).view(np.uint8)


def processor_time(work, *arguments, calls=1, **keywords):
    def timer():
        started = time.process_time()
        for _ in range(calls):
            work(*arguments, **keywords)
        return (time.process_time() - started) / calls

    return timer


def measure(peers):
    boards = np.random.default_rng(1).integers(0, 2, (100_000, 32, 32), np.uint8)
    for name, plain in ("eight", eight_rolls), ("four", four_rolls):
        assert np.array_equal(lifebatch.step(boards), plain(boards))
        mine, theirs = best(processor_time(lifebatch.step, boards), processor_time(plain, boards))
        yield faster("100,000 boards of 32x32", mine, f"{name} `np.roll`s on `uint8`", theirs)

    board = boards[0, :8, :8].copy()
    timers = (processor_time(work, board, calls=CALLS) for work in (lifebatch.step, four_rolls))
    mine, theirs = best(*timers)
    against = f"four `np.roll`s on `uint8`, {theirs * 1e6:.0f} µs"
    yield row("one board of 8x8", f"{mine * 1e6:.0f} µs", against, theirs / mine, "x as fast")
