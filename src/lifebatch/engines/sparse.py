"""The plane as a map of small patches. native/sparse.h explains how it works."""

from dataclasses import dataclass

import numpy as np

from lifebatch.core.bits import BitStore
from lifebatch.core.box import Box, check_reach
from lifebatch.core.grid import Grid, store_of
from lifebatch.core.rules.rule import Rule
from lifebatch.core.runs import CHUNK, RunStore
from lifebatch.core.store import Runs
from lifebatch.engines import compiled
from lifebatch.engines.base import Engine
from lifebatch.engines.circuit import compile_rule
from lifebatch.engines.islands import Island
from lifebatch.engines.tally import Tally, unpacked

PATCH_SIDE, PASS = 24, 4
WORK_PER_CALL = 1 << 18  # patches stepped, so that a signal waits 20 ms or so


@dataclass(frozen=True)
class Busyness:
    """How busy the map is."""

    work: int  # patches stepped so far
    patches: int
    awake: int
    room: int  # for so many patches


class SparseEngine(Engine):
    """Raises ``MemoryError`` when its patches would pass ``max_memory``."""

    def __init__(self, rule: Rule, *, vectors: str, max_memory: int) -> None:
        self._map = compiled.sparse_new(compile_rule(rule), vectors, min(max_memory, 1 << 62))

    @property
    def ticks(self) -> int:
        return compiled.sparse_state(self._map)[0]

    @property
    def busyness(self) -> Busyness:
        return Busyness(*compiled.sparse_state(self._map)[1:])

    @property
    def population(self) -> int:
        return compiled.sparse_population(self._map)

    def load(self, grid: Grid) -> None:
        if isinstance(store := store_of(grid), BitStore) and store.words.size:
            words, frame = store.words, store.frame
            compiled.sparse_load_rows(self._map, words, frame.x, frame.y, words.shape[1])
        else:
            tables = (np.stack((r.x, r.y, r.length), axis=1).astype(np.int64) for r in store.runs())
            compiled.sparse_load_runs(self._map, (table.tobytes() for table in tables))

    def snapshot(self) -> Grid:
        cells, is_packed, sides = compiled.sparse_save(self._map)
        check_reach(box := Box(*sides))
        if is_packed:
            return Grid(BitStore(np.frombuffer(cells, np.uint64).reshape(box.height, -1), box))
        table = np.frombuffer(cells, np.int64).reshape(-1, 3)
        return Grid(
            RunStore(Runs(*table[start : start + CHUNK].T) for start in range(0, len(table), CHUNK))
        )

    def step(self, most: int) -> int:
        if not (done := compiled.sparse_advance(self._map, most, WORK_PER_CALL)):
            raise MemoryError
        return done

    def fingerprint(self) -> int:
        return hash(compiled.sparse_save(self._map))

    def settle(self, most: int) -> tuple[int, list[Island] | None]:
        return compiled.sparse_settle(self._map, most, WORK_PER_CALL)

    def islands(self, window: int) -> list[Island]:
        passes = left = window // PASS
        while left:
            left -= compiled.sparse_sweep(self._map, left == passes, left, WORK_PER_CALL)
        return compiled.sparse_islands(self._map)

    def can_tally(self, stride: int) -> bool:
        """Whether a stride is sure to fit in memory, and likely to be brief."""
        busy = self.busyness
        return (
            busy.patches < self._crowded(stride) and busy.awake * stride <= 4 * PASS * WORK_PER_CALL
        )

    def tally(self, stride: int, most: int) -> Tally:
        counts, sides = compiled.sparse_tally(
            self._map, stride, most, WORK_PER_CALL, self._crowded(stride)
        )
        check_reach(bounds := Box(*sides))
        return unpacked(counts, bounds)

    def _crowded(self, stride: int) -> int:
        return self.busyness.room // (3 + 2 * stride // PATCH_SIDE) ** 2
