"""The C engine for bounded grids. dense.h explains how it works."""

import os
from functools import lru_cache
from math import inf
from time import monotonic

import numpy as np

from lifebatch.core import Topology
from lifebatch.core.cells import BitStore, Bytes, Grid
from lifebatch.core.cells.bit_store import words_for
from lifebatch.engines import compiled
from lifebatch.engines.base import Engine, Tally, unpacked
from lifebatch.engines.bounded import vector_choice
from lifebatch.engines.bounded.twisted_edges import Skew, joined_cells, ring_around, skew_of
from lifebatch.engines.kernel.circuit import Circuit, Logic, compile_rule
from lifebatch.engines.native import OVERRIDE
from lifebatch.patterns import Rule

# Signals wait for a call to end, so each does about this many cell-ticks of B3/S23: 50 ms or so.
CELLS_PER_CALL = 1 << 32
SECONDS_BEFORE_CHOICE = 0.3  # Beside this, timing the vector sets costs little.
PASS = 30  # generations that the C takes at a time
GATES_PER_SLOWNESS = 5  # so many gates of a circuit take about as long as B3/S23
TWISTED_SLOWNESS = 4  # of a grid with a table of joins, which has one thread and skips nothing
SMALL_WORDS = 256  # a grid whose history the C keeps whole, in search of a cycle


@lru_cache(maxsize=64)  # a batch of soups asks the same for each
def _ticks_per_call(circuit: Circuit, width: int, height: int) -> int:
    if circuit.logic is Logic.LIFE:
        slowness = 1
    elif circuit.logic is Logic.GATES:
        slowness = 2 + circuit.cost // GATES_PER_SLOWNESS
    else:
        slowness = 2
    affordable = CELLS_PER_CALL // (max(width, 256) * max(height, 32) * slowness)
    if affordable >= PASS:
        return affordable // PASS * PASS
    # Whole passes let quiet tiles be skipped, and are worth a longer wait.
    return min(PASS, max(1, 8 * affordable))


def _joins_or_skew(topology: Topology, rule: Rule) -> tuple[bytes, Skew | None]:
    """The table of twisted.h, or the skew of skew.h. A plain grid needs neither."""
    if topology.is_plain:
        return b"", None
    if skew := skew_of(topology, rule):
        return b"", skew
    ring = ring_around(topology)
    joins = np.stack((*ring, *joined_cells(topology, *ring)), axis=1, dtype=np.int64)
    return joins.tobytes(), None


class DenseEngine(Engine):
    def __init__(self, rule: Rule, topology: Topology, *, vectors: str, threads: int) -> None:
        assert topology.box is not None
        circuit = compile_rule(rule)
        width = topology.width
        height = topology.height
        wrap = topology.edges != "dead"
        self._box = topology.box
        self._shape = (height, words_for(width))
        self._is_small = height * words_for(width) <= SMALL_WORDS
        joins, skew = _joins_or_skew(topology, rule)
        self._dense = compiled.dense_new(
            circuit, vectors, width, height, wrap, threads, joins, skew
        )
        # A grid with joins takes as long as a plain one that is several times as tall.
        plain_height = height * TWISTED_SLOWNESS if joins else height
        self._ticks_per_call = _ticks_per_call(circuit, width, plain_height)
        could_gain = not self._is_small and circuit.logic is not Logic.GATES
        will_choose = could_gain and not (joins or os.environ.get(OVERRIDE))
        self._choice_time = monotonic() + SECONDS_BEFORE_CHOICE if will_choose else inf

    @property
    def ticks(self) -> int:
        return compiled.dense_ticks(self._dense)

    def load(self, grid: Grid) -> None:
        compiled.dense_load(self._dense, grid.packed(self._box))

    def snapshot(self) -> Grid:
        rows = compiled.dense_save(self._dense)
        return Grid(BitStore(np.ndarray(self._shape, np.uint64, rows), self._box))

    def step(self, most: int) -> int:
        generations = min(most, self._ticks_per_call)
        compiled.dense_advance(self._dense, generations)
        self._choose_vectors_if_due()
        return generations

    def _choose_vectors_if_due(self) -> None:
        if monotonic() >= self._choice_time:
            self._choice_time = inf
            compiled.dense_use_bands_of(self._dense, vector_choice.fastest_vectors())

    def advance_inside(self, most: int) -> int:
        left = most
        while done := compiled.dense_advance_inside(self._dense, min(left, self._ticks_per_call)):
            left -= done
            self.progress(done)
        return most - left

    def advance_each(self, boards: Bytes, generations: int) -> None:
        """Advances boards, indexed ``[number, y, x]``, in place. It loses its cells."""
        while ticks := min(generations, self._ticks_per_call):
            per_call = self._ticks_per_call // ticks
            for first in range(0, len(boards), per_call):
                compiled.dense_advance_each(self._dense, boards[first : first + per_call], ticks)
            generations -= ticks

    def fingerprint(self) -> int:
        return int.from_bytes(compiled.dense_fingerprints(self._dense, 0, 1), "little")

    def fingerprints(self, stride: int, count: int) -> list[int]:
        fingerprints: list[int] = []
        # A stride too long for one call is run in parts, and its last part is fingerprinted.
        last_part = (stride - 1) % self._ticks_per_call + 1
        per_call = max(1, self._ticks_per_call // stride)
        while remaining := min(per_call, count - len(fingerprints)):
            self.advance(stride - last_part)
            hashes = compiled.dense_fingerprints(self._dense, last_part, remaining)
            fingerprints += memoryview(hashes).cast("Q")
            self.progress(last_part * remaining)
            self._choose_vectors_if_due()
        return fingerprints

    def tally(self, stride: int, most: int) -> Tally:
        if stride > self._ticks_per_call:
            return super().tally(stride, most)
        # Counting a generation, and copying it for its own pass, cost about as much as ten more.
        rows = max(1, min(most, self._ticks_per_call // (stride + 10)))
        counts = compiled.dense_tally(self._dense, stride, rows)
        self.progress(stride * rows)
        return unpacked(counts, self._box)

    def find_cycle(self, limit: int) -> tuple[int, int] | None:
        if not self._is_small:
            return None
        start, period = compiled.dense_find_cycle(self._dense, limit)
        if not period:
            return None
        self.progress(start + period)
        return start, period
