"""Guns and puffers: an engine that comes again, while the population rises steadily.

The population gives a lap: a number of generations after which both the engine and what it leaves
come again. Of the cells now, set aside those that are in the same place a lap on, and the free
spaceships. If none is left, and all that is new is spaceships, it is a gun. If what is left comes
again further on, that is a puffer's engine. Either way, nothing must lie in its path.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lifebatch.analysis.orbits import Orbits
from lifebatch.analysis.paths import Path, Velocity, encounter
from lifebatch.analysis.recurrence import anywhere, first_return, in_place
from lifebatch.core.bits import BitStore
from lifebatch.core.box import Box, bounds_of, grown, moved
from lifebatch.core.grid import Grid, packed
from lifebatch.core.store import Ints
from lifebatch.engines.islands import cell_set, cells_in, pairs_in
from lifebatch.engines.run import Run

Cells = set[tuple[int, int]]

LAPS = (4, 12)  # in periods of the population, which a symmetry may have made shorter
SHIP_WINDOW = 4  # generations for which a free spaceship must keep clear of all else
LONGEST_SHIP = 24  # the longest period of a free spaceship
CROSSING = 8  # generations for each cell of its size, for which the rise must go on
MOST_COUNTED = 1 << 28  # cell-generations
FRINGE = 8  # cells round a puffer's engine, for its escorts
SIFTED_PHASES = 8  # phases in which every period is tried at once, before any is tried in full


@dataclass(frozen=True)
class Growth:
    """A gun or a puffer, as it was at one generation."""

    motion: Velocity  # of its engine
    generation: int
    grid: Grid
    engine: Box
    passing: Sequence[Path]  # the ends of its streams and trails, and anything else that is loose

    @property
    def kind(self) -> str:
        return "puffer" if self.motion.moves else "gun"


def growth_of(orbits: Orbits, grid: Grid, generation: int, window: int) -> Growth | None:
    """If its population rises steadily for the window, and an engine is found that explains it."""
    affordable = MOST_COUNTED // max(1, grid.population)
    counting = orbits.plane.run(grid)
    populations = _populations(counting, min(window, affordable))
    period = period_of_rise(populations)
    if not period:
        return None
    now = _Moment(orbits, grid, generation)
    for laps in LAPS:
        if growth := _gun_or_puffer(now, lap=laps * period):
            # A loose glider may yet cross the pattern and set its trail alight.
            crossing = CROSSING * (grid.bounds.width + grid.bounds.height)
            more = _populations(counting, min(crossing, affordable))
            keeps_rising = period_of_rise(np.append(populations, more)) == period
            return growth if keeps_rising else None
    return None


def _populations(run: Run, generations: int) -> Ints:
    """As an array, since a whole tally of a long run takes ten times the memory."""
    counts = (count for tally in run.tallies(1, generations) for count in tally.populations)
    return np.fromiter(counts, np.int64)


def period_of_rise(populations: ArrayLike) -> int | None:
    """The least period, seen three times, in which each phase gains as much as it did before.

    Phases may gain unequally, since a stream of ships that pulse together swings ever wider.
    """
    counts = np.asarray(populations)
    periods = np.arange(1, len(counts) // 3 + 1)
    for phase in range(min(SIFTED_PHASES, len(periods))):
        first_gains = counts[phase + periods] - counts[phase]
        second_gains = counts[phase + 2 * periods] - counts[phase + periods]
        periods = periods[first_gains == second_gains]
    for period in periods.tolist():
        gains = counts[period:] - counts[:-period]
        if np.array_equal(gains[period:], gains[:-period]):
            return int(period) if gains.min() > 0 else None
    return None


class _Part(NamedTuple):
    """An island. Unless it is a free spaceship, its path stands still."""

    cells: Cells
    path: Path


class _Moment:
    """One generation, as a grid, as cells, and as islands."""

    def __init__(self, orbits: Orbits, grid: Grid, generation: int) -> None:
        self.orbits = orbits
        self.grid = grid
        self.generation = generation
        self.cells = cell_set(grid)
        self.parts = list(_parts_of(grid, orbits))
        ships = (part.cells for part in self.parts if part.path.velocity.moves)
        self.in_ships: Cells = set().union(*ships)

    def ahead(self, ages: Iterable[int]) -> Iterator[tuple[int, Grid]]:
        run = self.orbits.plane.run(self.grid)
        return ((age, run.grid_at(age)) for age in ages)

    def gone_from(self, later: Cells) -> Cells:
        """Its cells that are not there later, other than those of free spaceships."""
        return self.cells - later - self.in_ships


def _parts_of(grid: Grid, orbits: Orbits) -> Iterator[_Part]:
    # This cache also remembers the shapes that have no orbit.
    orbit_of = cache(partial(orbits.of_shape, window=LONGEST_SHIP))
    for shape, x, y in orbits.plane.run(grid).islands(SHIP_WINDOW):
        cells = _moved(pairs_in(shape), x, y)
        orbit = orbit_of(shape)
        if orbit and orbit.motion.moves:
            yield _Part(cells, orbit.path.moved(x, y))
        else:
            width, height = (cells_in(shape).max(axis=0) + 1).tolist()
            yield _Part(cells, Path.of(Box(x, y, width, height)))


def _gun_or_puffer(now: _Moment, lap: int) -> Growth | None:
    run = now.orbits.plane.run(now.grid, now.generation)
    later = _Moment(now.orbits, run.grid_at(now.generation + lap), now.generation + lap)
    engine = now.gone_from(later.cells)
    if not engine:
        return _gun(now, later, lap)
    engine_later = later.gone_from(cell_set(run.grid_at(later.generation + lap)))
    if len(engine) != len(engine_later):
        return None
    shift = anywhere(_grid_of(engine), _grid_of(engine_later))
    if shift is None or shift == (0, 0):
        return None
    return _puffer(now, later, bounds_of(engine), Velocity(*shift, lap))


def _gun(now: _Moment, later: _Moment, lap: int) -> Growth | None:
    """If all that is new after a lap is spaceships, which lead streams into empty space."""
    kept = now.cells & later.cells
    new = later.cells - now.cells
    leaders = _as_spaceships(new, now.orbits, lap)
    body = kept - later.in_ships
    if not (leaders and body):
        return None
    obstacles = [part.path.standing() for part in later.parts if part.cells <= kept]
    if any(_will_meet(ship, obstacle) for ship, obstacle in product(leaders, obstacles)):
        return None
    gun = bounds_of(body)
    if any(_lanes_cross(ship, other, gun) for ship, other in permutations(leaders, 2)):
        return None
    steady = _grid_of(kept)
    steady_later = ((age, steady - (steady - grid)) for age, grid in now.ahead(_divisors(lap)))
    motion = first_return(steady, steady_later, in_place)
    assert motion, "the kept cells are all there after a lap, if not sooner"
    return Growth(motion, later.generation, later.grid, gun, leaders)


def _as_spaceships(cells: Cells, orbits: Orbits, window: int) -> list[Path] | None:
    """Their paths, if the cells are spaceships and nothing else."""
    paths = []
    for shape, x, y in orbits.plane.run(_grid_of(cells)).islands(SHIP_WINDOW):
        orbit = orbits.of_shape(shape, window)
        if not (orbit and orbit.motion.moves):
            return None
        paths.append(orbit.path.moved(x, y))
    return paths


def _will_meet(path: Path, other: Path) -> bool:
    span = encounter(path, other)
    return span is not None and span.first > 0


def _lanes_cross(ship: Path, other: Path, gun: Box) -> bool:
    """Whether a ship has yet to catch another, or to cross the stream that the other may lead.

    The other's stream lies along its line of flight, and reaches back no further than the gun.
    """
    heading = ship.velocity
    lane = other.velocity
    # Cross products say how fast the ship nears that line, and how far from it the ship is.
    approach = heading.dx * lane.dy - heading.dy * lane.dx
    distance = (other.left - ship.left) * lane.dy - (other.top - ship.top) * lane.dx
    if approach == 0:  # They fly in parallel.
        return _will_meet(ship, other)
    steps = distance / approach
    crossing_x = ship.left + steps * heading.dx
    crossing_y = ship.top + steps * heading.dy
    # A dot product says how far down the lane the crossing is from the gun's corner.
    downstream = (crossing_x - gun.x) * lane.dx + (crossing_y - gun.y) * lane.dy
    gun_length = (gun.width + gun.height) * (abs(lane.dx) + abs(lane.dy))
    return steps > 0 and downstream > -gun_length


def _puffer(now: _Moment, later: _Moment, engine: Box, per_lap: Velocity) -> Growth | None:
    """If nothing lies in the path of an engine that comes again, moved, after a lap."""
    engine_later = moved(engine, per_lap.dx, per_lap.dy)
    passing = list(_left_behind(now, later, per_lap))
    with_escorts = Path.of(grown(engine_later, FRINGE), per_lap)
    spans = (encounter(with_escorts, path) for path in passing)
    if any(span and span.has_yet_to_end for span in spans):
        return None
    motion = _least_motion(now, grown(engine, FRINGE), per_lap)
    if not motion:
        return None
    return Growth(motion, later.generation, later.grid, engine_later, passing)


def _left_behind(now: _Moment, later: _Moment, per_lap: Velocity) -> Iterator[Path]:
    """What does not move with a puffer: the start of its trail, and all that it has yet to meet."""
    unshared = later.cells - _moved(now.cells, per_lap.dx, per_lap.dy)
    for part in later.parts:
        if cells := part.cells & unshared:
            yield part.path if part.path.velocity.moves else Path.of(bounds_of(cells))


def _least_motion(now: _Moment, view: Box, per_lap: Velocity) -> Velocity | None:
    """How soon the cells in a view come again, if the view moves with a puffer's engine."""

    def in_view(grid: Grid, age: int) -> Grid:
        words = packed(grid, moved(view, *per_lap.shift_in(age)))
        return Grid(BitStore(words, view))

    # Only after a multiple of this has the engine moved by whole cells.
    step = per_lap.in_lowest_terms().period
    ages = (age for age in _divisors(per_lap.period) if age % step == 0)
    views = ((age, in_view(grid, age)) for age, grid in now.ahead(ages))
    repeat = first_return(in_view(now.grid, 0), views, in_place)
    if not repeat:
        return None
    return Velocity(*per_lap.shift_in(repeat.period), repeat.period)


def _divisors(number: int) -> Iterator[int]:
    return (divisor for divisor in range(1, number + 1) if number % divisor == 0)


def _grid_of(cells: Cells) -> Grid:
    return Grid.from_cells(list(cells))


def _moved(cells: Iterable[tuple[int, int]], dx: int, dy: int) -> Cells:
    return {(x + dx, y + dy) for x, y in cells}
