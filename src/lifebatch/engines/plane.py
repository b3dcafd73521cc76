"""The plane in C: a map of patches, handing over to HashLife and back when that will be faster.

What patches will cost can be forecast, and what HashLife will cost cannot. So HashLife is tried on
a budget: it may lose a share of what patches would take, and what it saves is added to that.
Costs are counted in patches stepped, not in seconds, so a run makes the same choices anywhere.
"""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import TypeVar

from lifebatch.core.grid import NO_CELLS, Grid, store_of
from lifebatch.core.rules.rule import Rule
from lifebatch.core.tree import TreeStore
from lifebatch.engines.base import Engine
from lifebatch.engines.circuit import Logic, compile_rule
from lifebatch.engines.hashlife import HashLifeEngine
from lifebatch.engines.islands import Island
from lifebatch.engines.sparse import PASS, SparseEngine
from lifebatch.engines.tally import Tally

NODE_COST = 4  # of one turn of HashLife's loops
MOVE_COST, MOVE_COST_PER_PATCH = 20_000, 40  # of taking cells into or out of a tree
LEARNING_COST_PER_PATCH = 120  # HashLife seldom spends less before it begins to gain
SHARE_OF_FORECAST, SHARE_OF_PAST = 0.75, 0.25
FIRST_SAMPLE, COOLING = 32, 0.97
GATE_BYTES_PER_PATCH = 12  # so much of a circuit costs what a patch of Life does
LEAVES_PER_PATCH = 3
HOPELESS = 1 << 34  # a forecast of some twenty minutes

E = TypeVar("E", SparseEngine, HashLifeEngine)


class PlaneEngine(Engine):
    natural_stride = 32

    def __init__(self, rule: Rule, *, vectors: str, max_memory: int) -> None:
        self._new_sparse = partial(SparseEngine, rule, vectors=vectors, max_memory=max_memory)
        self._new_hashlife = partial(HashLifeEngine, rule, vectors=vectors, max_memory=max_memory)
        circuit = compile_rule(rule)
        dearness = 1 + (circuit.logic is Logic.GATES) * len(circuit.gates) / GATE_BYTES_PER_PATCH
        self._move_cost = MOVE_COST / dearness  # which alone does not depend on the rule
        self._room = max_memory // 1024  # patches that leave room to grow
        self._engine: SparseEngine | HashLifeEngine | None = None
        self._waiting: Grid | None = None  # loaded, but not yet given to an engine
        self._ticks_before = 0
        self._must_leap = self._is_fingerprinted = False

    @property
    def ticks(self) -> int:
        return self._ticks_before + (self._engine.ticks if self._engine else 0)

    def load(self, grid: Grid) -> None:
        self._waiting = grid
        self._must_leap = self._is_fingerprinted
        self._spent = self._lost = self._awake = self._patches = 0.0
        self._age, self._next_sample, self._population, self._is_cooling = 0, FIRST_SAMPLE, 0, True

    def snapshot(self) -> Grid:
        if self._waiting is not None:
            return self._waiting
        assert self._engine
        self._lost += self._move_cost * isinstance(self._engine, HashLifeEngine)
        return self._engine.snapshot()

    def fingerprint(self) -> int:
        # Fingerprints are compared across a whole run, so they must all come from one engine.
        self._must_leap = self._is_fingerprinted = True
        return self._on_hashlife().fingerprint()

    def step(self, most: int) -> int:
        while True:
            engine = self._chosen(most)
            done = (
                self._creep(engine, most)
                if isinstance(engine, SparseEngine)
                else self._leap(engine, most)
            )
            if done:
                return done

    def tally(self, stride: int, most: int) -> Tally:
        engine = self._chosen(stride)
        if not (isinstance(engine, SparseEngine) and engine.can_tally(stride)):
            return super().tally(stride, most)
        work = engine.busyness.work
        tally = engine.tally(stride, most)
        self._account(engine, work, stride * len(tally.populations))
        self.progress(stride * len(tally.populations))
        return tally

    @property
    def population(self) -> int:
        return (self._waiting or self._engine or NO_CELLS).population

    def settle(self, most: int) -> tuple[int, list[Island] | None]:
        done, islands = self._needing_patches().settle(most)
        self.progress(done)
        return done, islands

    def islands(self, window: int) -> list[Island]:
        return self._needing_patches().islands(window)

    def _needing_patches(self) -> SparseEngine:
        if self._waiting is not None or not isinstance(self._engine, SparseEngine):
            self._handed(self.snapshot(), SparseEngine, self._new_sparse)
        assert isinstance(self._engine, SparseEngine)
        return self._engine

    def _chosen(self, generations: int) -> SparseEngine | HashLifeEngine:
        if self._must_leap:
            return self._on_hashlife()
        if self._waiting is not None:
            return self._first(self._waiting, generations)
        if isinstance(self._engine, SparseEngine):
            least = self._move_cost + self._patches * LEARNING_COST_PER_PATCH + self._lost
            is_long = self._forecast(generations) > 4 * self._move_cost
            if is_long and not self._is_cooling and self._budget(generations) > least:
                return self._on_hashlife()
            return self._engine
        assert self._engine
        return self._engine if self._budget(generations) > 0 else self._reconsidered(generations)

    def _first(self, grid: Grid, generations: int) -> SparseEngine | HashLifeEngine:
        if isinstance(store := store_of(grid), TreeStore):
            self._awake = self._patches = store.busy_leaves / LEAVES_PER_PATCH
            learning = len(store.tree.leaves) * LEARNING_COST_PER_PATCH
            if self._patches > self._room or self._budget(generations) > self._move_cost + learning:
                return self._on_hashlife()
        return self._on_patches(grid)

    def _reconsidered(self, generations: int) -> SparseEngine | HashLifeEngine:
        """HashLife has spent its budget, but the pattern may have outgrown the forecast."""
        store = store_of(grid := self.snapshot())
        assert isinstance(store, TreeStore)
        patches = store.busy_leaves / LEAVES_PER_PATCH
        self._awake *= max(1, patches / max(1, self._patches))
        self._patches = patches
        self._must_leap = patches > self._room
        if self._must_leap or self._budget(generations) > self._lost / 2:
            return self._on_hashlife()
        return self._on_patches(grid)

    def _forecast(self, generations: int) -> float:
        return self._awake * generations / PASS

    def _budget(self, generations: int) -> float:
        is_in_patches = self._waiting is None and isinstance(self._engine, SparseEngine)
        moving = 0 if is_in_patches else MOVE_COST_PER_PATCH * self._patches
        share = SHARE_OF_FORECAST * self._forecast(generations) + SHARE_OF_PAST * self._spent
        return share + moving - self._lost

    def _creep(self, engine: SparseEngine, most: int) -> int:
        work = engine.busyness.work
        try:
            done = engine.step(min(most, self._next_sample - self._age))
        except MemoryError:
            self._must_leap = True
            return 0
        self._account(engine, work, done)
        return done

    def _account(self, engine: SparseEngine, work_before: int, generations: int) -> None:
        busy = engine.busyness
        self._spent += busy.work - work_before
        self._awake, self._patches = busy.awake + bool(busy.awake), busy.patches
        self._age += generations
        if self._age < self._next_sample:
            return
        self._next_sample = 2 * self._age  # the choice is made again as the pattern grows
        # A falling population is a soup burning out: it will soon cost less, and is not regular.
        if self._is_cooling:
            before, self._population = self._population, engine.population
            self._is_cooling = not before or self._population < COOLING * before

    def _leap(self, engine: HashLifeEngine, most: int) -> int:
        if self._must_leap:
            return engine.step(most)
        budget = min(int(self._budget(most) / NODE_COST), 1 << 62)
        with engine.within_memory():
            try:
                done, work = engine.leap(most & -most, max(1, budget))
            except MemoryError:
                if self._patches > self._room or self._forecast(most) > HOPELESS:
                    raise
                self._lost = inf
                return 0
        self._lost = max(0, self._lost + NODE_COST * work - self._forecast(done))
        return done

    def _on_patches(self, grid: Grid) -> SparseEngine | HashLifeEngine:
        try:
            engine = self._handed(grid, SparseEngine, self._new_sparse)
        except MemoryError:
            self._must_leap = True
            return self._on_hashlife()
        self._account(engine, engine.busyness.work, 0)
        return engine

    def _on_hashlife(self) -> HashLifeEngine:
        if isinstance(self._engine, HashLifeEngine) and self._waiting is None:
            return self._engine
        return self._handed(self.snapshot(), HashLifeEngine, self._new_hashlife)

    def _handed(self, grid: Grid, kind: type[E], new: Callable[[], E]) -> E:
        self._waiting = grid
        if not isinstance(self._engine, kind):
            # One engine at a time, so that each may have all the memory.
            self._engine, self._ticks_before = None, self.ticks
            self._engine = new()
        self._engine.load(grid)
        self._waiting = None
        return self._engine
