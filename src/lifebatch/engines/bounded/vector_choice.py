"""Which vector set steps a large grid fastest on this processor.

The widest is not always the fastest, and no list of processors stays true, so each is timed. All
give the same cells, so the clock decides only how soon a result comes. The timing takes about a
fiftieth of a second, and is done once, by a run that has already worked far longer.
"""

from collections.abc import Callable, Mapping
from functools import cache, partial
from math import inf
from time import perf_counter

import numpy as np

from lifebatch.engines import compiled
from lifebatch.engines.kernel.circuit import compile_rule
from lifebatch.engines.native import vector_sets
from lifebatch.patterns import LIFE

SIDE = 1024
GENERATIONS = 30
ROUNDS = 2
# A core must wake its widest vectors, so the first run after another set's is a quarter slower.
RUNS_IN_A_TURN = 3


def quickest(jobs: Mapping[str, Callable[[], None]], clock: Callable[[], float]) -> str:
    """They take turns, and each one's best time counts, so that other work sways it little."""
    best = dict.fromkeys(jobs, inf)
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            for _ in range(RUNS_IN_A_TURN):
                started = clock()
                job()
                best[name] = min(best[name], clock() - started)
    return min(best, key=best.__getitem__)


@cache
def fastest_vectors() -> str:
    dense = compiled.dense_new(compile_rule(LIFE), vector_sets()[0], SIDE, SIDE, True, 1)
    # Any cells take the same time, so long as no part of the grid is empty.
    cells = np.ones((SIDE, SIDE // 64), np.uint64)

    def run(vectors: str) -> None:
        compiled.dense_use_bands_of(dense, vectors)
        compiled.dense_load(dense, cells)
        compiled.dense_advance(dense, GENERATIONS)

    return quickest({name: partial(run, name) for name in vector_sets()}, perf_counter)
