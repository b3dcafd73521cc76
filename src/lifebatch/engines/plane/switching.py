"""The plane in C: a direct engine, handing over to HashLife and back when that will be faster.

``EngineCosts`` makes the decisions, and ``SwitchingEngine`` carries them out. There is no choice
when the cells fit in memory only as a tree, or once fingerprints are wanted.
"""

from collections.abc import Callable
from typing import TypeVar

from lifebatch.core.cells import NO_CELLS, Grid
from lifebatch.core.cells.tree_store import TreeStore, as_tree
from lifebatch.engines.base import DirectEngine, Engine, MemoryLimitError, Tally
from lifebatch.engines.islands import FilmOf, Island
from lifebatch.engines.plane.engine_costs import EngineCosts
from lifebatch.engines.plane.hashlife import HashLifeEngine
from lifebatch.engines.plane.prices import prices_of
from lifebatch.patterns import Rule

E = TypeVar("E", DirectEngine, HashLifeEngine)

OUT_OF_ROOM = (MemoryError, MemoryLimitError)


class SwitchingEngine(Engine):
    natural_stride = 32
    can_leap = True

    def __init__(
        self, rule: Rule, new_direct: Callable[[], DirectEngine], *, vectors: str, max_memory: int
    ) -> None:
        self._rule = rule
        self._new_direct = new_direct
        self._vectors = vectors
        self._max_memory = max_memory
        self._prices = prices_of(rule)
        self.can_settle = rule.family.has_objects
        self._engine: DirectEngine | HashLifeEngine | None = None
        self._waiting: Grid | None = None  # loaded, but not yet given to an engine
        self._ticks_before = 0  # run by other engines than this one
        self._on_fingerprinter: Callable[[], DirectEngine | HashLifeEngine] | None = None
        self.load(NO_CELLS)

    @property
    def ticks(self) -> int:
        return self._ticks_before + (self._engine.ticks if self._engine else 0)

    @property
    def population(self) -> int:
        return (self._waiting or self._engine or NO_CELLS).population

    def load(self, grid: Grid) -> None:
        self._waiting = grid
        self._needs_hashlife = False
        self._resting: HashLifeEngine | None = None  # kept for its table between its turns
        self._costs = EngineCosts(self._prices, self._max_memory)

    def snapshot(self) -> Grid:
        if self._waiting is not None:
            return self._waiting
        assert self._engine
        if isinstance(self._engine, HashLifeEngine):
            self._costs.record_snapshot_of_tree()
        return self._engine.snapshot()

    def fingerprint(self) -> int:
        """Fingerprints are compared across a run, so from now on one engine does everything.

        With more than two states the direct engine's are quicker, if it can hold the cells.
        """
        if not self._on_fingerprinter:
            is_direct = not self._rule.family.has_objects and self._fits_direct()
            self._on_fingerprinter = self._on_direct if is_direct else self._on_hashlife
        return self._on_fingerprinter().fingerprint()

    def step(self, most: int) -> int:
        if self._on_fingerprinter:
            return self._on_fingerprinter().step(most)
        done = 0
        while not done:  # an engine does nothing if it runs out of budget or memory
            engine = self._chosen(most)
            if isinstance(engine, HashLifeEngine):
                done = self._step_hashlife(engine, most)
            else:
                done = self._step_direct(engine, most)
        return done

    def tally(self, stride: int, most: int) -> Tally:
        engine = self._on_fingerprinter() if self._on_fingerprinter else self._chosen(stride, most)
        if isinstance(engine, HashLifeEngine) or not engine.can_tally(stride):
            return super().tally(stride, most)
        tally = engine.tally(stride, most)
        generations = stride * len(tally.populations)
        self._record(engine, generations)
        self.progress(generations)
        return tally

    def settle(self, most: int) -> tuple[int, list[Island] | None]:
        done, islands = self._on_direct().settle(most)
        self.progress(done)
        return done, islands

    def run_to_lifespan(self, most: int, film_of: FilmOf) -> tuple[int, list[Island] | None]:
        return self._on_direct().run_to_lifespan(most, film_of)

    def islands(self, window: int) -> list[Island]:
        return self._on_direct().islands(window)

    def _fits_direct(self) -> bool:
        grid = self.snapshot()
        if isinstance(grid.store, TreeStore):
            self._costs.record_new_tree(grid.store.busy_leaves)
        return not self._costs.needs_a_tree

    def _chosen(self, generations: int, rows: int = 1) -> DirectEngine | HashLifeEngine:
        """The engine that should run the next generations, so many times, holding the cells."""
        if self._needs_hashlife:
            return self._on_hashlife()
        if self._waiting is not None:
            return self._first_choice(self._waiting, generations, rows)
        assert self._engine
        if isinstance(self._engine, DirectEngine):
            if self._costs.should_try_hashlife(generations):
                return self._on_hashlife()
        elif self._costs.turns_left(generations) <= 0:
            return self._reconsidered(generations)
        return self._engine

    def _first_choice(
        self, grid: Grid, generations: int, rows: int
    ) -> DirectEngine | HashLifeEngine:
        if isinstance(grid.store, TreeStore):
            store = grid.store
            self._costs.record_new_tree(store.busy_leaves)
            if self._costs.should_start_on_hashlife(generations, len(store.tree.leaves), rows):
                return self._on_hashlife()
        return self._on_direct_if_it_fits(grid)

    def _reconsidered(self, generations: int) -> DirectEngine | HashLifeEngine:
        """HashLife has spent its budget, but the pattern may have outgrown the forecast."""
        grid = self.snapshot()
        self._costs.record_grown_tree(as_tree(grid.store).busy_leaves)
        self._needs_hashlife = self._costs.needs_a_tree
        if self._needs_hashlife or self._costs.should_stay_on_hashlife(generations):
            return self._on_hashlife()
        self._resting = self._on_hashlife()
        self._make_room()
        return self._on_direct_if_it_fits(grid)

    def _step_direct(self, engine: DirectEngine, most: int) -> int:
        ticks = engine.ticks
        try:
            done = engine.step(min(most, self._costs.until_sample))
        except OUT_OF_ROOM:
            self._needs_hashlife = True
            return engine.ticks - ticks
        self._record(engine, done)
        return done

    def _record(self, engine: DirectEngine, generations: int) -> None:
        costs = self._costs
        costs.record_direct(generations, engine.activity)
        self._make_room()
        if costs.until_sample <= 0:
            # Counting takes a pass over every cell, so it is spared when it cannot matter.
            costs.record_sample(engine.population if costs.is_cooling else 0)

    def _make_room(self) -> None:
        if self._resting and not self._costs.has_room_for_both(self._resting.memory):
            self._resting = None

    def _step_hashlife(self, engine: HashLifeEngine, most: int) -> int:
        if self._needs_hashlife:
            return engine.step(most)
        with engine.within_memory():
            try:
                done, turns = engine.leap_within(most, int(self._costs.turns_left(most)))
            except MemoryError:
                if not self._costs.can_do_without_hashlife(most):
                    raise
                self._costs.give_up_hashlife()
                return 0
        self._costs.record_leap(done, turns)
        return done

    def _on_direct_if_it_fits(self, grid: Grid) -> DirectEngine | HashLifeEngine:
        try:
            engine = self._to_direct(grid)
        except OUT_OF_ROOM:
            self._needs_hashlife = True
            return self._on_hashlife()
        self._record(engine, 0)
        return engine

    def _on_direct(self) -> DirectEngine:
        """For searches, which record no costs, and so must have all the memory."""
        self._resting = None
        if isinstance(self._engine, DirectEngine) and self._waiting is None:
            return self._engine
        return self._to_direct(self.snapshot())

    def _to_direct(self, grid: Grid) -> DirectEngine:
        present = self._engine if isinstance(self._engine, DirectEngine) else None
        return self._handed(grid, present, self._new_direct)

    def _on_hashlife(self) -> HashLifeEngine:
        present = self._engine if isinstance(self._engine, HashLifeEngine) else None
        if present and self._waiting is None:
            return present
        engine = self._handed(self.snapshot(), present or self._resting, self._new_hashlife)
        self._resting = None
        return engine

    def _new_hashlife(self) -> HashLifeEngine:
        return HashLifeEngine(self._rule, vectors=self._vectors, max_memory=self._max_memory)

    def _handed(self, grid: Grid, kept: E | None, new: Callable[[], E]) -> E:
        """An engine that holds the cells. They wait here until then, in case it fails."""
        self._waiting = grid
        # The old engine goes first, so that the new may have all the memory. Each pair is one
        # assignment so that an interruption cannot come between them and lose the count.
        self._engine, self._ticks_before = None, self.ticks
        engine = kept or new()
        self._engine, self._ticks_before = engine, self._ticks_before - engine.ticks
        engine.load(grid)
        self._waiting = None
        return engine
