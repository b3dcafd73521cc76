"""The plane as a map of small patches. sparse.h explains how it works."""

from typing import NamedTuple

import numpy as np

from lifebatch.core import Box
from lifebatch.core.cells import BitStore, Grid, Runs, RunStore
from lifebatch.core.cells.run_store import CHUNK
from lifebatch.engines import compiled
from lifebatch.engines.base import (
    LARGEST,
    PASS,
    PATCH_SIDE,
    Activity,
    DirectEngine,
    Tally,
    unpacked,
)
from lifebatch.engines.islands import FilmOf, Island
from lifebatch.engines.kernel.circuit import compile_rule
from lifebatch.patterns import Rule

WORK_PER_CALL = 1 << 18  # patches stepped, so that a signal waits 20 ms or so


class Busyness(NamedTuple):
    """How busy the map is."""

    ticks: int
    work: int  # patches stepped so far
    patches: int
    awake: int
    room: int  # for so many patches


class SparseEngine(DirectEngine):
    """Raises ``MemoryError`` when its patches would pass ``max_memory``."""

    def __init__(self, rule: Rule, *, vectors: str, max_memory: int) -> None:
        self._map = compiled.sparse_new(compile_rule(rule), vectors, min(max_memory, LARGEST))

    @property
    def ticks(self) -> int:
        return self.busyness.ticks

    @property
    def busyness(self) -> Busyness:
        return Busyness(*compiled.sparse_state(self._map))

    @property
    def activity(self) -> Activity:
        busy = self.busyness
        return Activity(busy.patches, busy.awake)

    @property
    def population(self) -> int:
        return compiled.sparse_population(self._map)

    def load(self, grid: Grid) -> None:
        store = grid.store
        if isinstance(store, BitStore) and store.words.size:
            _, across = store.words.shape
            compiled.sparse_load_rows(self._map, store.words, store.frame.x, store.frame.y, across)
        else:
            compiled.sparse_load_runs(self._map, map(_as_table, store.runs()))

    def snapshot(self) -> Grid:
        cells, is_packed, sides = compiled.sparse_save(self._map)
        box = Box(*sides)
        box.check_reach()
        if is_packed:
            store = BitStore(np.frombuffer(cells, np.uint64).reshape(box.height, -1), box)
            store.bounds = box  # The rows are already cropped, which spares a search for them.
            return Grid(store)
        table = np.frombuffer(cells, np.int64).reshape(-1, 3)
        return Grid(
            RunStore(Runs(*table[start : start + CHUNK].T) for start in range(0, len(table), CHUNK))
        )

    def step(self, most: int) -> int:
        done = compiled.sparse_advance(self._map, most, WORK_PER_CALL)
        if not done:
            raise MemoryError
        return done

    def fingerprint(self) -> int:
        return hash(compiled.sparse_save(self._map))

    def settle(self, most: int) -> tuple[int, list[Island] | None]:
        return compiled.sparse_settle(self._map, most, WORK_PER_CALL)

    def run_to_lifespan(self, most: int, film_of: FilmOf) -> tuple[int, list[Island] | None]:
        return compiled.sparse_lifespan(self._map, most, WORK_PER_CALL, film_of)

    def islands(self, window: int) -> list[Island]:
        passes = window // PASS
        left = passes
        while left:
            is_first = left == passes
            left -= compiled.sparse_sweep(self._map, is_first, left, WORK_PER_CALL)
        return compiled.sparse_islands(self._map)

    def can_tally(self, stride: int) -> bool:
        busy = self.busyness
        is_brief = busy.awake * stride <= 4 * PASS * WORK_PER_CALL
        return is_brief and busy.patches < self._crowded(stride)

    def tally(self, stride: int, most: int) -> Tally:
        counts, sides = compiled.sparse_tally(
            self._map, stride, most, WORK_PER_CALL, self._crowded(stride)
        )
        bounds = Box(*sides)
        bounds.check_reach()
        return unpacked(counts, bounds)

    def _crowded(self, stride: int) -> int:
        """The number of patches from which a stride, spreading every way, might fill the room."""
        return self.busyness.room // (3 + 2 * stride // PATCH_SIDE) ** 2


def _as_table(runs: Runs) -> bytes:
    """The x, y and length of each run in turn, as the C reads them."""
    return np.stack((runs.x, runs.y, runs.length), axis=1).astype(np.int64).tobytes()
