"""Generations and Larger than Life on a 1024x1024 torus, file to file."""

import numpy as np

import lifebatch
from benchmarks.harness import best, faster, ours, soup_of, timed, within

CASES = (
    ("Generations", "/2/3", 200),
    ("Generations", "345/2/4", 200),
    ("Larger than Life", "Bosco", 1000),
)


def measure(peers):
    for algorithm, rule, generations in CASES if peers.bgolly5 else ():
        lifebatch.write(soup_of(1024, rule=rule), "soup.rle")
        golly = (peers.bgolly5, "-q", "-q", "-a", algorithm, "-m", generations)
        mine, theirs = best(
            ours(f"run soup.rle -n {generations} --final ours.rle"),
            timed(*golly, "-o", "golly.rle", "soup.rle"),
            rounds=3,
        )
        ends = (lifebatch.read(path).grid.to_states() for path in ("ours.rle", "golly.rle"))
        assert np.array_equal(*ends)
        yield faster(f"{rule}, {generations:,} generations", mine, "bgolly 5.1", theirs)
    wide, narrow = best(unchanging(100), unchanging(2), rounds=3)
    yield within("range 100, 500 generations", wide, "range 2", narrow)


def unchanging(reach):
    """A still life that fills the grid, so that no part of it is skipped as empty."""
    rule = f"R{reach},C0,S0-{4 * reach * (reach + 1)},B"
    return ours(
        f"run --soup 1 --size 1024 -n 500 --rule {rule} --expect-population 0", statuses=(1,)
    )
