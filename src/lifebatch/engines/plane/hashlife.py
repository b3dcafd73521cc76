"""HashLife on the plane. hashlife.h explains it, and the layers in which trees cross."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from lifebatch.core.cells import Grid
from lifebatch.core.cells.quadtree import Quadtree
from lifebatch.core.cells.tree_store import TreeStore, canonical_tree
from lifebatch.engines import compiled
from lifebatch.engines.base import LARGEST, Engine, MemoryLimitError
from lifebatch.engines.kernel.circuit import compile_rule
from lifebatch.limits import MAX_COORDINATE, in_bytes
from lifebatch.patterns import Rule

LOWEST_ROOT = 5
NO_BUDGET = 0


class HashLifeEngine(Engine):
    def __init__(self, rule: Rule, *, vectors: str, max_memory: int) -> None:
        self._max_memory = max_memory
        self._hashlife = compiled.hashlife_new(
            compile_rule(rule), vectors, min(max_memory, LARGEST)
        )

    @property
    def ticks(self) -> int:
        return compiled.hashlife_ticks(self._hashlife)

    @property
    def memory(self) -> int:
        """The bytes that its table takes."""
        return compiled.hashlife_bytes(self._hashlife)

    def load(self, grid: Grid) -> None:
        tree = canonical_tree(grid.store, LOWEST_ROOT)
        # The C's leaves are 16x16: the rows of four of ours, interleaved.
        quarters = tree.leaves[tree.branches[0][1:]].view(np.uint8).reshape(-1, 2, 2, 8)
        branches = (level[1:].astype(np.uint32).tobytes() for level in tree.branches[1:])
        with self.within_memory():
            compiled.hashlife_load(self._hashlife, (quarters.swapaxes(2, 3).tobytes(), *branches))

    def snapshot(self) -> Grid:
        squares, *layers = compiled.hashlife_save(self._hashlife)
        quarters = np.frombuffer(squares, np.uint8).reshape(-1, 2, 8, 2).swapaxes(2, 3)
        leaves = np.frombuffer(bytes(8) + quarters.tobytes(), np.uint64)
        # Each square has four leaves of its own, but an empty leaf must be node 0.
        lowest = np.append([0, 0, 0, 0], np.arange(1, len(leaves)) * (leaves[1:] != 0))
        above = (np.frombuffer(bytes(16) + layer, np.uint32).astype(np.int64) for layer in layers)
        tree = Quadtree(leaves, [level.reshape(-1, 4) for level in (lowest, *above)])
        return Grid(TreeStore.centred(tree))

    def step(self, most: int) -> int:
        with self.within_memory():
            done, _ = self._leap(most, NO_BUDGET)
        return done

    def leap_within(self, most: int, budget: int) -> tuple[int, int]:
        """As ``step``, but does nothing if that passes a budget. Gives the ticks and the work."""
        return self._leap(most, max(1, min(budget, LARGEST)))

    def _leap(self, most: int, budget: int) -> tuple[int, int]:
        lowest_bit = most & -most  # A leap is a power of two.
        ticks, work, level = compiled.hashlife_advance(self._hashlife, lowest_bit, budget)
        if 1 << level > MAX_COORDINATE:
            self.snapshot().bounds.check_reach()
        return ticks, work

    def fingerprint(self) -> int:
        return hash(compiled.hashlife_save(self._hashlife))

    @contextmanager
    def within_memory(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise MemoryLimitError(
                f"the pattern does not fit in the memory limit of {in_bytes(self._max_memory)}; "
                "raise --max-memory"
            ) from None
