"""The plane in C: a map of patches, handing over to HashLife and back when that will be faster.

``EngineCosts`` makes the decisions, and ``SwitchingEngine`` carries them out. There is no choice
when the patches do not fit in memory, or when fingerprints are wanted: then it is HashLife.
"""

from typing import TypeVar

from lifebatch.core.cells import NO_CELLS, Grid
from lifebatch.core.cells.tree_store import TreeStore, as_tree
from lifebatch.engines.base import Engine, Tally
from lifebatch.engines.islands import FilmOf, Island
from lifebatch.engines.plane.engine_costs import BYTES_PER_PATCH, EngineCosts, dearness_of
from lifebatch.engines.plane.hashlife import HashLifeEngine
from lifebatch.engines.plane.sparse import SparseEngine
from lifebatch.patterns import Rule

E = TypeVar("E", SparseEngine, HashLifeEngine)


class SwitchingEngine(Engine):
    natural_stride = 32
    can_settle = True

    def __init__(self, rule: Rule, *, vectors: str, max_memory: int) -> None:
        self._rule = rule
        self._vectors = vectors
        self._max_memory = max_memory
        self._dearness = dearness_of(rule)
        self._engine: SparseEngine | HashLifeEngine | None = None
        self._waiting: Grid | None = None  # loaded, but not yet given to an engine
        self._ticks_before = 0  # run by other engines than this one
        self._is_fingerprinted = False
        self.load(NO_CELLS)

    @property
    def ticks(self) -> int:
        return self._ticks_before + (self._engine.ticks if self._engine else 0)

    @property
    def population(self) -> int:
        return (self._waiting or self._engine or NO_CELLS).population

    def load(self, grid: Grid) -> None:
        self._waiting = grid
        self._needs_hashlife = self._is_fingerprinted
        self._resting: HashLifeEngine | None = None  # kept for its table while patches run
        self._costs = EngineCosts(self._dearness, self._max_memory // BYTES_PER_PATCH)

    def snapshot(self) -> Grid:
        if self._waiting is not None:
            return self._waiting
        assert self._engine
        if not isinstance(self._engine, SparseEngine):
            self._costs.record_snapshot_of_tree()
        return self._engine.snapshot()

    def fingerprint(self) -> int:
        # Fingerprints are compared across a whole run, so they must all come from one engine.
        self._is_fingerprinted = True
        self._needs_hashlife = True
        return self._on_hashlife().fingerprint()

    def step(self, most: int) -> int:
        done = 0
        while not done:  # an engine does nothing if it runs out of budget or memory
            engine = self._chosen(most)
            if isinstance(engine, SparseEngine):
                done = self._step_patches(engine, most)
            else:
                done = self._step_hashlife(engine, most)
        return done

    def tally(self, stride: int, most: int) -> Tally:
        engine = self._chosen(stride)
        if not (isinstance(engine, SparseEngine) and engine.can_tally(stride)):
            return super().tally(stride, most)
        work_before = engine.busyness.work
        tally = engine.tally(stride, most)
        generations = stride * len(tally.populations)
        self._record(engine, work_before, generations)
        self.progress(generations)
        return tally

    def settle(self, most: int) -> tuple[int, list[Island] | None]:
        done, islands = self._on_patches().settle(most)
        self.progress(done)
        return done, islands

    def run_to_lifespan(self, most: int, film_of: FilmOf) -> tuple[int, list[Island] | None]:
        return self._on_patches().run_to_lifespan(most, film_of)

    def islands(self, window: int) -> list[Island]:
        return self._on_patches().islands(window)

    def _chosen(self, generations: int) -> SparseEngine | HashLifeEngine:
        """The engine that should run the next generations, holding the cells."""
        if self._needs_hashlife:
            return self._on_hashlife()
        if self._waiting is not None:
            return self._first_choice(self._waiting, generations)
        assert self._engine
        if isinstance(self._engine, SparseEngine):
            if self._costs.should_try_hashlife(generations):
                return self._on_hashlife()
        elif self._costs.budget(generations) <= 0:
            return self._reconsidered(generations)
        return self._engine

    def _first_choice(self, grid: Grid, generations: int) -> SparseEngine | HashLifeEngine:
        if isinstance(grid.store, TreeStore):
            store = grid.store
            self._costs.record_new_tree(store.busy_leaves)
            if self._costs.should_start_on_hashlife(generations, len(store.tree.leaves)):
                return self._on_hashlife()
        return self._on_patches_if_they_fit(grid)

    def _reconsidered(self, generations: int) -> SparseEngine | HashLifeEngine:
        """HashLife has spent its budget, but the pattern may have outgrown the forecast."""
        grid = self.snapshot()
        self._costs.record_grown_tree(as_tree(grid.store).busy_leaves)
        self._needs_hashlife = self._costs.is_too_big_for_patches
        if self._needs_hashlife or self._costs.should_stay_on_hashlife(generations):
            return self._on_hashlife()
        self._resting = self._on_hashlife()
        self._make_room()
        return self._on_patches_if_they_fit(grid)

    def _step_patches(self, engine: SparseEngine, most: int) -> int:
        work_before = engine.busyness.work
        try:
            done = engine.step(min(most, self._costs.until_sample))
        except MemoryError:
            self._needs_hashlife = True
            return 0
        self._record(engine, work_before, done)
        return done

    def _record(self, engine: SparseEngine, work_before: int, generations: int) -> None:
        costs = self._costs
        busy = engine.busyness
        costs.record_patches(generations, busy.work - work_before, busy.patches, busy.awake)
        self._make_room()
        if costs.until_sample <= 0:
            # Counting takes a pass over every patch, so it is spared when it cannot matter.
            costs.record_sample(engine.population if costs.is_cooling else 0)

    def _make_room(self) -> None:
        if self._resting and not self._costs.has_room_for_both(self._resting.memory):
            self._resting = None

    def _step_hashlife(self, engine: HashLifeEngine, most: int) -> int:
        if self._needs_hashlife:
            return engine.step(most)
        most_turns = int(self._costs.budget(most) / self._costs.turn_cost)
        with engine.within_memory():
            try:
                done, turns = engine.leap_within(most, most_turns)
            except MemoryError:
                if not self._costs.can_fall_back_on_patches(most):
                    raise
                self._costs.give_up_hashlife()
                return 0
        self._costs.record_leap(done, turns)
        return done

    def _on_patches_if_they_fit(self, grid: Grid) -> SparseEngine | HashLifeEngine:
        try:
            engine = self._handed(grid, SparseEngine)
        except MemoryError:
            self._needs_hashlife = True
            return self._on_hashlife()
        self._record(engine, engine.busyness.work, 0)
        return engine

    def _on_patches(self) -> SparseEngine:
        """For searches, which record no costs, and so must have all the memory."""
        self._resting = None
        if isinstance(self._engine, SparseEngine) and self._waiting is None:
            return self._engine
        return self._handed(self.snapshot(), SparseEngine)

    def _on_hashlife(self) -> HashLifeEngine:
        if isinstance(self._engine, HashLifeEngine) and self._waiting is None:
            return self._engine
        engine = self._handed(self.snapshot(), HashLifeEngine, self._resting)
        self._resting = None
        return engine

    def _handed(self, grid: Grid, kind: type[E], kept: E | None = None) -> E:
        """An engine of a kind, holding the cells. They wait here until then, in case it fails."""
        self._waiting = grid
        if not isinstance(self._engine, kind):
            # The old engine goes first, so that the new may have all the memory. Each pair is
            # one assignment so that an interruption cannot come between them and lose the count.
            self._engine, self._ticks_before = None, self.ticks
            engine = kept or kind(self._rule, vectors=self._vectors, max_memory=self._max_memory)
            self._engine, self._ticks_before = engine, self._ticks_before - engine.ticks
        self._engine.load(grid)
        self._waiting = None
        return self._engine
