"""HashLife on the plane, for every rule on the 3x3 neighbourhood. hashlife.h explains it."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from lifebatch.core.cells import Grid
from lifebatch.core.rules.table import RuleTable
from lifebatch.engines import compiled
from lifebatch.engines.base import LARGEST, Engine, MemoryLimitError
from lifebatch.engines.kernel.circuit import compile_rule
from lifebatch.engines.plane import layers
from lifebatch.limits import MAX_COORDINATE, in_bytes
from lifebatch.patterns import Rule

NO_BUDGET = 0


class HashLifeEngine(Engine):
    def __init__(self, rule: Rule, *, vectors: str, max_memory: int) -> None:
        self._max_memory = max_memory
        self._has_states = rule.states > 2
        self._diagram = rule.family.diagram if isinstance(rule.family, RuleTable) else None
        max_bytes = min(max_memory, LARGEST)
        if self._diagram:
            offsets = np.array(self._diagram.places, np.int8).tobytes()
            self._hashlife = compiled.hashlife_of_diagram(offsets, self._diagram.root, max_bytes)
        elif self._has_states:
            self._hashlife = compiled.hashlife_of_generations(rule.table, rule.states, max_bytes)
        else:
            self._hashlife = compiled.hashlife_of_circuit(compile_rule(rule), vectors, max_bytes)

    @property
    def ticks(self) -> int:
        return compiled.hashlife_ticks(self._hashlife)

    @property
    def memory(self) -> int:
        """The bytes that its table takes."""
        return compiled.hashlife_bytes(self._hashlife)

    def load(self, grid: Grid) -> None:
        tree = layers.state_layers(grid) if self._has_states else layers.bit_layers(grid)
        with self.within_memory():
            compiled.hashlife_load(self._hashlife, tree)

    def snapshot(self) -> Grid:
        tree = compiled.hashlife_save(self._hashlife)
        if self._has_states:
            return layers.grid_of_state_layers(tree)
        return layers.grid_of_bit_layers(tree)

    def step(self, most: int) -> int:
        with self.within_memory():
            done, _ = self._leap(most, NO_BUDGET)
        return done

    def leap_within(self, most: int, budget: int) -> tuple[int, int]:
        """As ``step``, but does nothing if that passes a budget. Gives the ticks and the work."""
        return self._leap(most, max(1, min(budget, LARGEST)))

    def _leap(self, most: int, budget: int) -> tuple[int, int]:
        lowest_bit = most & -most  # A leap is a power of two.
        ticks, work, level = compiled.hashlife_advance(
            self._hashlife, lowest_bit, budget, self._diagram
        )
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
