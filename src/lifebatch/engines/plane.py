"""The plane in C: a map of patches, handing over to HashLife and back when that will be faster.

Patches cost in proportion to how many are awake, so their cost can be forecast. HashLife may be a
million times faster on a regular pattern and many times slower on a chaotic one, and only trying
it tells which. So it is tried on a budget: it may lose a share of what patches would take, and
what it saves is added to that. A bad trial thus costs a bounded share of the run, and a good one
pays for itself. While patches take their turn HashLife keeps its table, if memory is plentiful, so
its next turn goes on from what it has learnt.

                the run ahead is long, the population has stopped
                  falling, and the budget covers a fair trial
      patches  -------------------------------------------------->  HashLife
               <--------------------------------------------------
                              the budget is spent

Cells that arrive as a tree may start on HashLife, and it is kept past its budget if the pattern has
outgrown the forecast.

``Account`` keeps the costs and makes these decisions, and ``PlaneEngine`` carries them out. There
is no choice when the patches do not fit in memory, or when fingerprints are wanted: then it is
HashLife. Costs are counted in patches stepped, not in seconds, so a run chooses alike anywhere.
"""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, TypeVar

from lifebatch.core.grid import NO_CELLS, Grid, store_of
from lifebatch.core.rules import Rule
from lifebatch.core.topology import Topology
from lifebatch.engines import Resources
from lifebatch.engines.base import Engine, Tally
from lifebatch.engines.circuit import Logic, compile_rule
from lifebatch.engines.sparse import PASS, SparseEngine

if TYPE_CHECKING:
    from lifebatch.core.tree import TreeStore
    from lifebatch.engines.hashlife import HashLifeEngine
    from lifebatch.engines.islands import FilmOf, Island

# These three are costs under Life. They take the same time under any rule, which is fewer patches
# if each is dearer.
TURN_COST = 3.5  # of the lookups in one turn of HashLife's loops
MOVE_COST = 20_000  # of taking any cells into or out of a tree
MOVE_COST_PER_PATCH = 120

LEAF_COST = 1  # of the cells that an average turn steps, under any rule
LEARNING_TURNS_PER_PATCH = 24  # HashLife seldom takes fewer before it begins to gain
LONG_RUN = 4  # moves, which a run must outweigh before HashLife is tried on it
SHARE_OF_FORECAST = 0.75
SHARE_OF_PAST = 0.25
RENEWAL = 0.5  # a new budget must be at least this share of what has been lost
HOPELESS = 1 << 34  # a forecast of some twenty minutes
FIRST_SAMPLE = 32  # the age at which the population is first looked at
COOLING = 0.97  # a population that falls below this share of its last sample is cooling
GATE_BYTES_PER_PATCH = 12  # so much of a circuit costs what a patch of Life does
LEAVES_PER_PATCH = 3
BYTES_PER_PATCH = 1024  # with room to grow
PLENTY = 8  # both engines are kept only while memory would hold this many of each

E = TypeVar("E", SparseEngine, "HashLifeEngine")


class Account:
    """What a pattern has cost since it was loaded, and so which engine should run it next."""

    def __init__(self, dearness: float, room: int) -> None:
        self._dearness = dearness  # of a patch, over a patch of Life
        self._move_cost = MOVE_COST / dearness
        self.turn_cost = TURN_COST / dearness + LEAF_COST
        self._room = room  # how many patches fit in memory
        self._patches = 0.0
        self._awake = 0.0
        self._spent = 0.0  # by patches
        self._lost = 0.0  # by HashLife, over what patches would have taken
        self._age = 0  # generations run by patches
        self._next_sample = FIRST_SAMPLE
        self._sampled_population = 0
        # A falling population is a soup burning out: it will soon cost less, and is not regular.
        self.is_cooling = True

    def should_start_on_hashlife(self, generations: int, distinct_leaves: int) -> bool:
        """For cells that are already a tree, of which HashLife must learn each distinct leaf."""
        trial = self._trial(distinct_leaves)
        return self.is_too_big_for_patches or self.budget(generations) > trial

    def should_try_hashlife(self, generations: int) -> bool:
        is_long = self._forecast(generations) > LONG_RUN * self._move_cost
        # Part of what earlier trials lost counts again, so that trials which fail grow rarer.
        trial = self._cost_of_moving_patches + self._trial(self._patches) + RENEWAL * self._lost
        return is_long and not self.is_cooling and self._share(generations) - self._lost > trial

    def should_stay_on_hashlife(self, generations: int) -> bool:
        return self.budget(generations) > RENEWAL * self._lost

    def budget(self, generations: int) -> float:
        """What HashLife may yet lose. Staying on it also saves the move to patches."""
        return self._share(generations) + self._cost_of_moving_patches - self._lost

    @property
    def is_too_big_for_patches(self) -> bool:
        return self._patches > self._room

    def has_room_for_both(self, table_bytes: int) -> bool:
        return PLENTY * max(self._patches, table_bytes / BYTES_PER_PATCH) < self._room

    def can_fall_back_on_patches(self, generations: int) -> bool:
        return not self.is_too_big_for_patches and self._forecast(generations) <= HOPELESS

    @property
    def until_sample(self) -> int:
        """How many generations patches may run before the choice is made again."""
        return self._next_sample - self._age

    def record_patches(self, generations: int, work: int, patches: int, awake: int) -> None:
        self._age += generations
        self._spent += work
        self._patches = patches
        self._awake = awake + 1 if awake else 0  # a pass itself costs about as much as a patch

    def record_sample(self, population: int) -> None:
        """The population matters only while it is cooling. Samples come as the age doubles."""
        self._next_sample = 2 * self._age
        if self.is_cooling and self._sampled_population:
            self.is_cooling = population < COOLING * self._sampled_population
        self._sampled_population = population

    def record_new_tree(self, busy_leaves: int) -> None:
        """Nothing is known of the cells yet, so all are taken to be awake."""
        self._patches = busy_leaves / LEAVES_PER_PATCH
        self._awake = self._patches

    def record_grown_tree(self, busy_leaves: int) -> None:
        """What is awake is taken to have grown as the whole has."""
        patches = busy_leaves / LEAVES_PER_PATCH
        self._awake *= max(1, patches / max(1, self._patches))
        self._patches = patches

    def record_leap(self, generations: int, turns: int) -> None:
        self._lost = max(0, self._lost + self.turn_cost * turns - self._forecast(generations))

    def record_snapshot_of_tree(self) -> None:
        self._lost += self._move_cost

    def give_up_hashlife(self) -> None:
        self._lost = inf

    @property
    def _cost_of_moving_patches(self) -> float:
        return MOVE_COST_PER_PATCH * self._patches / self._dearness

    def _trial(self, patches: float) -> float:
        """The least budget that is fair to HashLife."""
        return self._move_cost + patches * LEARNING_TURNS_PER_PATCH * self.turn_cost

    def _forecast(self, generations: int) -> float:
        """What patches would cost."""
        return self._awake * generations / PASS

    def _share(self, generations: int) -> float:
        return SHARE_OF_FORECAST * self._forecast(generations) + SHARE_OF_PAST * self._spent


def build(rule: Rule, topology: Topology, resources: Resources, vectors: str | None) -> Engine:
    assert vectors
    return PlaneEngine(rule, vectors=vectors, max_memory=resources.max_memory)


class PlaneEngine(Engine):
    natural_stride = 32
    can_settle = True

    def __init__(self, rule: Rule, *, vectors: str, max_memory: int) -> None:
        self._rule = rule
        self._vectors = vectors
        self._max_memory = max_memory
        self._dearness = _dearness(rule)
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
        self._account = Account(self._dearness, self._max_memory // BYTES_PER_PATCH)

    def snapshot(self) -> Grid:
        if self._waiting is not None:
            return self._waiting
        assert self._engine
        if not isinstance(self._engine, SparseEngine):
            self._account.record_snapshot_of_tree()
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
            if self._account.should_try_hashlife(generations):
                return self._on_hashlife()
        elif self._account.budget(generations) <= 0:
            return self._reconsidered(generations)
        return self._engine

    def _first_choice(self, grid: Grid, generations: int) -> SparseEngine | HashLifeEngine:
        if store_of(grid).is_tree:
            store = _tree_store_of(grid)
            self._account.record_new_tree(store.busy_leaves)
            if self._account.should_start_on_hashlife(generations, len(store.tree.leaves)):
                return self._on_hashlife()
        return self._on_patches_if_they_fit(grid)

    def _reconsidered(self, generations: int) -> SparseEngine | HashLifeEngine:
        """HashLife has spent its budget, but the pattern may have outgrown the forecast."""
        grid = self.snapshot()
        self._account.record_grown_tree(_tree_store_of(grid).busy_leaves)
        self._needs_hashlife = self._account.is_too_big_for_patches
        if self._needs_hashlife or self._account.should_stay_on_hashlife(generations):
            return self._on_hashlife()
        self._resting = self._on_hashlife()
        self._make_room()
        return self._on_patches_if_they_fit(grid)

    def _step_patches(self, engine: SparseEngine, most: int) -> int:
        work_before = engine.busyness.work
        try:
            done = engine.step(min(most, self._account.until_sample))
        except MemoryError:
            self._needs_hashlife = True
            return 0
        self._record(engine, work_before, done)
        return done

    def _record(self, engine: SparseEngine, work_before: int, generations: int) -> None:
        account = self._account
        busy = engine.busyness
        account.record_patches(generations, busy.work - work_before, busy.patches, busy.awake)
        self._make_room()
        if account.until_sample <= 0:
            # Counting takes a pass over every patch, so it is spared when it cannot matter.
            account.record_sample(engine.population if account.is_cooling else 0)

    def _make_room(self) -> None:
        if self._resting and not self._account.has_room_for_both(self._resting.memory):
            self._resting = None

    def _step_hashlife(self, engine: HashLifeEngine, most: int) -> int:
        if self._needs_hashlife:
            return engine.step(most)
        most_turns = int(self._account.budget(most) / self._account.turn_cost)
        with engine.within_memory():
            try:
                done, turns = engine.leap_within(most, most_turns)
            except MemoryError:
                if not self._account.can_fall_back_on_patches(most):
                    raise
                self._account.give_up_hashlife()
                return 0
        self._account.record_leap(done, turns)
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
        """For searches, which keep no account, and so must have all the memory."""
        self._resting = None
        if isinstance(self._engine, SparseEngine) and self._waiting is None:
            return self._engine
        return self._handed(self.snapshot(), SparseEngine)

    def _on_hashlife(self) -> HashLifeEngine:
        from lifebatch.engines.hashlife import HashLifeEngine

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


def _dearness(rule: Rule) -> float:
    """What a patch costs under a rule, in patches of Life."""
    circuit = compile_rule(rule)
    if circuit.logic is Logic.GATES:
        return 1 + len(circuit.gates) / GATE_BYTES_PER_PATCH
    return 1


def _tree_store_of(grid: Grid) -> TreeStore:
    from lifebatch.core.tree import as_tree

    return as_tree(store_of(grid))
