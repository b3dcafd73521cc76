"""Guns and puffers: an engine that comes again, while the population rises steadily.

The population gives a lap: a number of generations after which both the engine and what it leaves
come again. Of the cells now, set aside those that are in the same place a lap on, and the free
spaceships. If none is left, and all that is new is spaceships, it is a gun. If what is left comes
again further on, that is a puffer's engine. Either way, nothing must lie in its path.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import permutations
from math import gcd, inf

import numpy as np
from numpy.typing import ArrayLike

from lifebatch.analysis.orbits import Orbit, Orbits
from lifebatch.analysis.paths import STILL, encounter, sides_of
from lifebatch.analysis.unsettled import Growth, Mover
from lifebatch.core.box import Box, bounds_of, grown, moved
from lifebatch.core.grid import Grid, packed
from lifebatch.core.store import Ints
from lifebatch.engines.islands import cell_set, cells_in, pairs_in
from lifebatch.engines.run import Run

Cells = set[tuple[int, int]]

LAPS = (4, 12)  # in periods of the population, which a symmetry may have made shorter
SHIP_WINDOW, LONGEST_SHIP = 4, 24
CROSSING = 8  # generations for each cell of its size, for which the rise must go on
MOST_COUNTED = 1 << 28  # cell-generations
FRINGE = 8  # round a puffer's engine, for its escorts


def growth_of(orbits: Orbits, grid: Grid, generation: int, window: int) -> Growth | None:
    counting, most = orbits.run.branch(grid), MOST_COUNTED // max(1, grid.population)
    populations = _populations(counting, min(window, most))
    if not (period := period_of_rise(populations)):
        return None
    now = _Moment(orbits, grid)
    for laps in LAPS:
        run, lap = orbits.run.branch(grid, generation), laps * period
        later = _Moment(orbits, run.grid_at(generation + lap))
        if engine := now.cells - later.cells - now.in_ships:
            last = cell_set(run.grid_at(generation + 2 * lap))
            found = _puffer(now, later, engine, later.cells - last - later.in_ships, lap)
        else:
            found = _gun(now, later, lap)
        if found:
            # A loose glider may yet cross the pattern and set its trail alight.
            crossing = CROSSING * (grid.bounds.width + grid.bounds.height)
            more = _populations(counting, min(crossing, most))
            holds = period_of_rise(np.append(populations, more)) == period
            return replace(found, generation=generation + lap) if holds else None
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
    for at in range(min(8, len(periods))):
        periods = periods[counts[at + 2 * periods] + counts[at] == 2 * counts[at + periods]]
    for period in periods.tolist():
        gains = counts[period:] - counts[:-period]
        if np.array_equal(gains[period:], gains[:-period]):
            return int(period) if gains.min() > 0 else None
    return None


class _Moment:
    """One generation, as cells, and as islands that are free spaceships or are not."""

    def __init__(self, orbits: Orbits, grid: Grid) -> None:
        self.orbits, self.grid, self.cells = orbits, grid, cell_set(grid)
        self.parts: list[tuple[Cells, Mover]] = []
        self.in_ships: Cells = set()
        orbit_of = cache(partial(orbits.of_shape, window=LONGEST_SHIP))
        for shape, x, y in orbits.run.branch(grid).islands(SHIP_WINDOW):
            cells = _moved(pairs_in(shape), x, y)
            if (orbit := orbit_of(shape)) and orbit.velocity != STILL:
                self.in_ships |= cells
                self.parts.append((cells, _mover(orbit, x, y)))
            else:
                box = Box(x, y, *(cells_in(shape).max(axis=0) + 1).tolist())
                self.parts.append((cells, (sides_of(box), STILL)))

    def ahead(self, lap: int, divides: int = 0) -> Iterator[tuple[int, Grid]]:
        """At each number of generations that could be a period."""
        run = self.orbits.run.branch(self.grid)
        periods = (n for n in range(1, lap + 1) if not (lap % n or divides * n % lap))
        return ((period, run.grid_at(period)) for period in periods)


def _gun(now: _Moment, later: _Moment, lap: int) -> Growth | None:
    kept, new = now.cells & later.cells, Grid.from_cells(list(later.cells - now.cells))
    leaders = []
    for shape, x, y in now.orbits.run.branch(new).islands(SHIP_WINDOW):
        if not (orbit := now.orbits.of_shape(shape, lap)) or orbit.velocity == STILL:
            return None
        leaders.append(_mover(orbit, x, y))
    body = later.cells - later.in_ships - cell_set(new)
    fixed = [sides for cells, (sides, _) in later.parts if cells <= kept]
    if not (leaders and body) or any(
        _will_meet(ship, (box, STILL)) for ship in leaders for box in fixed
    ):
        return None
    gun = bounds_of(body)
    if any(_lanes_cross(*pair, gun) for pair in permutations(leaders, 2)):
        return None
    steady = Grid.from_cells(list(kept))
    period = next(period for period, grid in now.ahead(lap) if not (steady - grid).population)
    return Growth(period, 0, 0, 0, later.grid, gun, leaders)


def _puffer(
    now: _Moment, later: _Moment, engine: Cells, engine_later: Cells, lap: int
) -> Growth | None:
    if len(engine) != len(engine_later):
        return None
    box, box_later = bounds_of(engine), bounds_of(engine_later)
    dx, dy = box_later.x - box.x, box_later.y - box.y
    if not (dx or dy) or _moved(engine, dx, dy) != engine_later:
        return None
    # What does not move with it: the start of its trail, and anything that it has yet to meet.
    unshared = later.cells - _moved(now.cells, dx, dy)
    passing = [
        (sides_of(bounds_of(cells & unshared)), STILL) if mover[1] == STILL else mover
        for cells, mover in later.parts
        if cells & unshared
    ]
    whole = sides_of(grown(box_later, FRINGE)), (dx, dy, lap)
    if any((span := encounter(*whole, *mover)) and 0 <= span[1] < inf for mover in passing):
        return None
    near = grown(box, FRINGE)
    for period, grid in now.ahead(lap, gcd(dx, dy)):
        step = dx * period // lap, dy * period // lap
        if np.array_equal(packed(grid, moved(near, *step)), packed(now.grid, near)):
            return Growth(period, *step, 0, later.grid, box_later, passing)
    return None


def _will_meet(mover: Mover, other: Mover) -> bool:
    span = encounter(*mover, *other)
    return span is not None and span[0] > 0


def _lanes_cross(ship: Mover, other: Mover, gun: Box) -> bool:
    """Whether a ship has yet to catch another, or to cross the stream that the other may lead."""
    (x, y, *_), (vx, vy, _) = ship
    (other_x, other_y, *_), (wx, wy, _) = other
    if not (turn := vx * wy - vy * wx):
        return _will_meet(ship, other)
    ahead = ((other_x - x) * wy - (other_y - y) * wx) / turn
    past_the_gun = (x + ahead * vx - gun.x) * wx + (y + ahead * vy - gun.y) * wy
    return ahead > 0 and past_the_gun > -(gun.width + gun.height) * (abs(wx) + abs(wy))


def _mover(orbit: Orbit, x: int, y: int) -> Mover:
    left, top, right, bottom = orbit.hull
    return (left + x, top + y, right + x, bottom + y), orbit.velocity


def _moved(cells: Iterable[tuple[int, ...]], dx: int, dy: int) -> Cells:
    return {(x + dx, y + dy) for x, y in cells}
