"""Runs a pattern on the plane until it can be shown what it has become.

A pattern has settled when each of its islands comes again on its own, and their paths never meet.
The native engine looks for that as it runs, among the common periods. Here it is looked for at
checkpoints that double, with a window that grows. Guns and puffers are looked for there too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf, lcm
from typing import NamedTuple

from lifebatch.analysis.ash import Ash, Piece
from lifebatch.analysis.growth import Growth, growth_of
from lifebatch.analysis.orbits import Orbits, orbit_of
from lifebatch.analysis.paths import Velocity
from lifebatch.core.grid import Grid
from lifebatch.core.pattern import Pattern
from lifebatch.core.rules import Rule, family_of
from lifebatch.engines import Resources
from lifebatch.engines.base import LAP
from lifebatch.engines.run import Run
from lifebatch.errors import LimitError
from lifebatch.limits import in_bytes

FIRST_LOOK = 128
LATEST_FIRST_CHECKPOINT = 1024  # However late the first look, an explosion is noticed from here on.
LEAST_LOOK = 1000  # generations that are run, however much work they are
GRACE = 256  # generations past the limit, in which what had settled by then may be shown to have
LONGEST_WATCH = 1 << 16  # generations in which the engine looks; after that it may leap
MOST_GROWTH = 1 << 18  # cells that a pattern may gain, beyond four times what it began with
MOST_LISTED = 1 << 21  # cells that may be sorted into islands
MOST_SWEPT = 1 << 27  # cell-generations in a checkpoint's window
MOST_SWEPT_AT_LAST = 1 << 30  # cell-generations in the last window


class Unsettled(NamedTuple):
    """Where a search ended that did not show a pattern to settle."""

    generation: int
    why: str = ""  # This is empty if it simply went as far as it was allowed.
    growth: Growth | None = None


class Effort(NamedTuple):
    """How hard to search."""

    limit: int  # generations
    first_look: int = FIRST_LOOK  # Checkpoints before this age only count the cells.
    most_work: float = inf  # The search ends once the population times the age passes this.
    last_window: int = 0  # At its end, the whole is tried for a period up to this.


def can_settle(rule: Rule) -> bool:
    """Whether islands and objects can be told apart under a rule."""
    return family_of(rule).has_objects


def settle(start: Pattern, effort: Effort, resources: Resources, orbits: Orbits) -> Ash | Unsettled:
    """The ash may be from past the limit, and so may its lifespan."""
    run = Run(start, resources)
    try:
        fate = _search(run, start, effort, orbits)
    except MemoryError:
        size = in_bytes(resources.max_memory)
        raise LimitError(
            f"the pattern does not fit in the memory limit of {size}; raise --max-memory"
        ) from None
    if effort.last_window and isinstance(fate, Unsettled) and not fate.why:
        # One long period may not have fitted in a checkpoint's window.
        grid = run.engine.snapshot()
        if grid.population * effort.last_window <= MOST_SWEPT_AT_LAST:
            return _as_a_whole(orbits, grid, run.generation, effort.last_window) or fate
    return fate


def _search(run: Run, start: Pattern, effort: Effort, orbits: Orbits) -> Ash | Unsettled:
    population = start.grid.population
    most_cells = MOST_GROWTH + 4 * population
    if population > MOST_LISTED:
        ash = _as_a_whole(orbits, start.grid, start.generation, LAP)
        if ash:
            return ash
    for age in _checkpoints(effort):
        checkpoint = start.generation + age
        reached = start.generation + min(age, effort.limit)
        if age <= LONGEST_WATCH and population <= MOST_LISTED:
            ash = _watch(run, checkpoint, orbits)
            if ash:
                return ash
        run.advance(checkpoint - run.generation)
        population = run.engine.population
        if population > most_cells:
            return Unsettled(reached, f"it has grown past {most_cells:,} cells")
        if age >= min(effort.first_look, effort.limit):
            found = _look(orbits, run.engine.snapshot(), checkpoint, age)
            if isinstance(found, Ash):
                return found
            if found:
                return Unsettled(reached, f"it is a {found.kind}", found)
        if age > LEAST_LOOK and population * age > effort.most_work:
            break
    return Unsettled(reached)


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
            return Ash(run.generation - LAP, pieces)
        if not done or checkpoint - run.generation < 4 * LAP:
            return None


def _look(orbits: Orbits, grid: Grid, generation: int, age: int) -> Ash | Growth | None:
    """Tries the cheapest explanation first."""
    affordable = MOST_SWEPT // max(1, grid.population)
    window = max(LAP, min(age // 2, affordable))
    window -= window % 4  # An engine finds islands only in a multiple of four generations.
    if grid.population > MOST_LISTED:
        return _as_a_whole(orbits, grid, generation, window)
    return (
        as_islands(orbits, grid, generation, LAP)
        or growth_of(orbits, grid, generation, age)
        or as_islands(orbits, grid, generation, window)
    )


def _as_a_whole(orbits: Orbits, grid: Grid, generation: int, window: int) -> Ash | None:
    orbit = orbit_of(grid, window, orbits.plane)
    return Ash(generation, [Piece(orbit)]) if orbit else None


def as_islands(orbits: Orbits, grid: Grid, generation: int, window: int) -> Ash | None:
    """If each island comes again within the window, and none can ever meet another."""
    pieces = []
    for shape, x, y in orbits.plane.run(grid, generation).islands(window):
        orbit = orbits.of_shape(shape, window)
        if not orbit:
            return None
        pieces.append(Piece(orbit, x, y))
    # Spaceships that keep pace are known to stay apart only if every mix of their phases was seen.
    if _longest_fleet_period(pieces) > window:
        return None
    ash = Ash(generation, pieces)
    return None if any(ash.encounters(since=generation)) else ash


def _longest_fleet_period(pieces: Sequence[Piece]) -> int:
    """A fleet is all the spaceships of one velocity."""
    fleets: dict[Velocity, set[int]] = defaultdict(set)
    for piece in pieces:
        if piece.orbit.motion.moves:
            fleets[piece.orbit.velocity].add(piece.orbit.period)
    return max((lcm(*periods) for periods in fleets.values()), default=0)
