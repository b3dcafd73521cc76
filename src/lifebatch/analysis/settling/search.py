"""Runs a pattern on the plane until it can be shown what it has become.

A pattern has settled when each of its islands comes again on its own, and their paths never meet.
The native engine looks for that as it runs, among the common periods. Here it is looked for at
checkpoints that double, with a window that grows. Guns and puffers are looked for there too.
``giving_up`` says when to give up, and which of those looks to spare.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import inf, lcm
from typing import NamedTuple

from lifebatch.analysis.growth.guns_and_puffers import Growth, Rise, growth_of
from lifebatch.analysis.repeats.orbits import Orbits, orbit_of
from lifebatch.analysis.repeats.paths import Velocity
from lifebatch.analysis.settling.ash import Ash, Piece
from lifebatch.analysis.settling.giving_up import Bound, Trend, sampled_ages
from lifebatch.core.cells import Grid
from lifebatch.engines import Resources
from lifebatch.engines.base import LAP, MemoryLimitError
from lifebatch.engines.run import Run
from lifebatch.limits import in_bytes
from lifebatch.patterns import Pattern, Rule

FIRST_LOOK = 128
LATEST_FIRST_CHECKPOINT = 1024  # However late the first look, an explosion is noticed from here on.
LEAST_LOOK = 1000  # generations that are run, however much work they are
GRACE = 256  # generations past the limit, in which what had settled by then may be shown to have
LONGEST_WATCH = 1 << 16  # generations in which the engine looks; after that it may leap
MOST_LISTED = 1 << 21  # cells that may be sorted into islands
MOST_SWEPT = 1 << 27  # cell-generations in a checkpoint's window
MOST_SWEPT_AT_LAST = 1 << 30  # cell-generations in the last window


class Unsettled(NamedTuple):
    """Where a search ended that did not show a pattern to settle."""

    generation: int
    why: str = ""  # This is empty if it simply went as far as it was allowed.
    growth: Growth | Rise | None = None
    further: str = ""  # This says how ``run`` gets past the bound, if one stopped it.


class Effort(NamedTuple):
    """How hard to search."""

    limit: int  # generations
    first_look: int = FIRST_LOOK  # No gun or puffer is looked for before this age.
    most_work: float = inf  # The search ends once the population times the age passes this.
    last_window: int = 0  # At its end, the whole is tried for a period up to this.
    growth_of: Callable[[Orbits, Grid, int, int], Growth | Rise | None] = growth_of


def can_settle(rule: Rule) -> bool:
    """Whether islands and objects can be told apart under a rule."""
    return rule.family.has_objects


def settle(start: Pattern, effort: Effort, resources: Resources, orbits: Orbits) -> Ash | Unsettled:
    """The ash may be from past the limit, and so may its lifespan."""
    search = _SettlingSearch(Run(start, resources), start, effort, orbits)
    try:
        return search.fate()
    except (MemoryError, MemoryLimitError):
        why = f"it does not fit in the memory limit of {in_bytes(resources.max_memory)}"
        return search.stopped_by(Bound(why, "raise --max-memory to look further"))


class _SettlingSearch:
    def __init__(self, run: Run, start: Pattern, effort: Effort, orbits: Orbits) -> None:
        self._run = run
        self._start = start
        self._effort = effort
        self._orbits = orbits
        self._trend = Trend(start.grid.population, effort.limit)
        self._age = 0  # at the last sample

    def fate(self) -> Ash | Unsettled:
        if self._trend.population > MOST_LISTED:
            ash = _as_a_whole(self._orbits, self._start.grid, self._start.generation, LAP)
            if ash:
                return ash
        for age in _checkpoints(self._effort):
            found = self._run_to(age) or self._look()
            if found:
                return found
            if age > LEAST_LOOK and self._trend.usual_population * age > self._effort.most_work:
                break
        return self._last_look() or Unsettled(self._reached)

    def stopped_by(self, bound: Bound) -> Unsettled:
        return Unsettled(self._reached, bound.why, further=bound.further)

    @property
    def _reached(self) -> int:
        return self._start.generation + min(self._age, self._effort.limit)

    def _run_to(self, checkpoint: int) -> Ash | Unsettled | None:
        """Gives something only if the search ends on the way."""
        run = self._run
        for age in sampled_ages(self._age, checkpoint):
            generation = self._start.generation + age
            can_watch = checkpoint <= LONGEST_WATCH and self._trend.population <= MOST_LISTED
            if can_watch and self._trend.is_worth_watching:
                ash = _watch(run, generation, self._orbits)
                if ash:
                    return ash
            run.advance(generation - run.generation)
            self._trend.record(age, run.engine.population)
            self._age = age
            bound = self._trend.bound_passed
            if bound:
                return self._as_common_ash() or self.stopped_by(bound)
        return None

    def _as_common_ash(self) -> Ash | None:
        """What one engine may just have seen for itself, so that no other gives up on it."""
        if self._trend.population > MOST_LISTED:
            return None
        grid = self._run.engine.snapshot()
        generation = self._run.generation
        self._run.advance(LAP)
        if self._run.engine.population != grid.population:
            return None
        return as_islands(self._orbits, grid, generation, LAP)

    def _look(self) -> Ash | Unsettled | None:
        """Tries the cheapest explanation first."""
        is_last = self._age >= self._effort.limit
        is_early = self._age < self._effort.first_look and not is_last
        if is_early and self._run.engine.can_settle:
            return None  # The engine has been watching for nearly all that would be found.
        orbits = self._orbits
        grid = self._run.engine.snapshot()
        generation = self._run.generation
        window = _window_for(grid, self._age)
        if grid.population > MOST_LISTED:
            return _as_a_whole(orbits, grid, generation, window)
        common = _repeating_islands(orbits, grid, generation, LAP)
        if common and _stays_apart(common):
            return common
        if not is_early and (is_last or self._trend.may_rise_steadily):
            growth = self._effort.growth_of(orbits, grid, generation, self._age)
            if growth:
                return Unsettled(self._reached, f"it is a {growth.kind}", growth)
        # If every island has come again already, a longer window would only show them meet too.
        if not common and (is_last or self._trend.may_be_ash):
            return as_islands(orbits, grid, generation, window)
        return None

    def _last_look(self) -> Ash | None:
        """One long period may not have fitted in a checkpoint's window."""
        window = self._effort.last_window
        if not window or self._trend.population * window > MOST_SWEPT_AT_LAST:
            return None
        return _as_a_whole(self._orbits, self._run.engine.snapshot(), self._run.generation, window)


def _checkpoints(effort: Effort) -> Iterator[int]:
    age = min(effort.first_look, LATEST_FIRST_CHECKPOINT)
    while age < effort.limit:
        yield age
        age *= 2
    yield effort.limit + GRACE


def _watch(run: Run, checkpoint: int, orbits: Orbits) -> Ash | None:
    """Lets the engine run towards a checkpoint, for as long as it can look for ash on the way."""
    while True:
        done, islands = run.settle(checkpoint - run.generation)
        if islands is not None:
            pieces = [Piece(orbits.of_repeating(shape), x, y) for shape, x, y in islands]
            return Ash(run.generation, pieces)
        if not done or checkpoint - run.generation < 4 * LAP:
            return None


def _window_for(grid: Grid, age: int) -> int:
    """The longest period that is looked for at a checkpoint."""
    affordable = MOST_SWEPT // max(1, grid.population)
    window = max(LAP, min(age // 2, affordable))
    return window - window % 4  # An engine finds islands only in a multiple of four generations.


def _as_a_whole(orbits: Orbits, grid: Grid, generation: int, window: int) -> Ash | None:
    orbit = orbit_of(grid, window, orbits.plane)
    return Ash(generation, [Piece(orbit)]) if orbit else None


def as_islands(orbits: Orbits, grid: Grid, generation: int, window: int) -> Ash | None:
    """If each island comes again within the window, and none can ever meet another."""
    ash = _repeating_islands(orbits, grid, generation, window)
    return ash if ash and _stays_apart(ash) else None


def _stays_apart(ash: Ash) -> bool:
    return not any(ash.encounters(since=ash.generation))


def _repeating_islands(orbits: Orbits, grid: Grid, generation: int, window: int) -> Ash | None:
    """If each island comes again within the window. They may yet meet."""
    pieces = []
    for shape, x, y in orbits.plane.run(grid, generation).islands(window):
        orbit = orbits.of_shape(shape, window)
        if not orbit:
            return None
        pieces.append(Piece(orbit, x, y))
    # Spaceships that keep pace are known to stay apart only if every mix of their phases was seen.
    if _longest_fleet_period(pieces) > window:
        return None
    return Ash(generation, pieces)


def _longest_fleet_period(pieces: Sequence[Piece]) -> int:
    """A fleet is all the spaceships of one velocity."""
    fleets: dict[Velocity, set[int]] = defaultdict(set)
    for piece in pieces:
        if piece.orbit.motion.moves:
            fleets[piece.orbit.velocity].add(piece.orbit.period)
    return max((lcm(*periods) for periods in fleets.values()), default=0)
