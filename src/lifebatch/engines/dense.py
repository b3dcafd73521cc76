"""The C engine for wrapped and dead-edged grids. native/dense.h explains how it works."""

import numpy as np

from lifebatch.core.bits import BitStore, words_for
from lifebatch.core.box import Box
from lifebatch.core.grid import Grid, packed
from lifebatch.core.rules.rule import Rule
from lifebatch.core.topology import Topology
from lifebatch.engines import compiled
from lifebatch.engines.base import Engine
from lifebatch.engines.circuit import Logic, compile_rule
from lifebatch.engines.tally import Tally, unpacked

# Signals wait for a call to end, so each does about this many cell-ticks of B3/S23: 50 ms or so.
CELLS_PER_CALL = 1 << 32
PASS = 30  # generations that the C takes at a time
SMALL_WORDS = 256  # a grid whose history the C keeps whole, in search of a cycle


class DenseEngine(Engine):
    def __init__(self, rule: Rule, topology: Topology, *, vectors: str, threads: int) -> None:
        circuit, width, height = compile_rule(rule), topology.width, topology.height
        self._box, self._shape = Box(0, 0, width, height), (height, words_for(width))
        wrap = topology.edges == "wrap"
        self._dense = compiled.dense_new(circuit, vectors, width, height, wrap, threads)
        slowness = {Logic.LIFE: 1, Logic.GATES: 2 + len(circuit.gates) // 16}.get(circuit.logic, 2)
        cost = max(width, 256) * max(height, 32) * slowness
        affordable = CELLS_PER_CALL // cost
        # Whole passes let quiet tiles be skipped, and are worth a longer wait.
        self._ticks_per_call = affordable // PASS * PASS or min(PASS, max(1, 8 * affordable))

    @property
    def ticks(self) -> int:
        return compiled.dense_ticks(self._dense)

    def load(self, grid: Grid) -> None:
        compiled.dense_load(self._dense, packed(grid, self._box))

    def snapshot(self) -> Grid:
        rows = compiled.dense_save(self._dense)
        return Grid(BitStore(np.ndarray(self._shape, np.uint64, rows), self._box))

    def step(self, most: int) -> int:
        generations = min(most, self._ticks_per_call)
        compiled.dense_advance(self._dense, generations)
        return generations

    def fingerprint(self) -> int:
        return int.from_bytes(compiled.dense_trace(self._dense, 0, 1), "little")

    def trace(self, stride: int, count: int) -> list[int]:
        fingerprints: list[int] = []
        # A stride too long for one call is run in parts, and its last part is traced.
        last_part = (stride - 1) % self._ticks_per_call + 1
        per_call = max(1, self._ticks_per_call // stride)
        while remaining := min(per_call, count - len(fingerprints)):
            self.advance(stride - last_part)
            hashes = compiled.dense_trace(self._dense, last_part, remaining)
            fingerprints += memoryview(hashes).cast("Q")
            self.progress(last_part * remaining)
        return fingerprints

    def tally(self, stride: int, most: int) -> Tally:
        # Counting a generation, and copying it for its own pass, cost about as much as ten more.
        rows = min(most, self._ticks_per_call // (stride + 10))
        if stride > self._ticks_per_call:
            return super().tally(stride, most)
        counts = compiled.dense_tally(self._dense, stride, rows or 1)
        self.progress(stride * (rows or 1))
        return unpacked(counts, self._box)

    def find_cycle(self, limit: int) -> tuple[int, int] | None:
        if self._shape[0] * self._shape[1] > SMALL_WORDS:
            return None
        start, period = compiled.dense_find_cycle(self._dense, limit)
        if period:
            self.progress(start + period)
        return (start, period) if period else None
