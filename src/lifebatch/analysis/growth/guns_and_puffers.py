"""Guns and puffers: an emitter that comes again, while the population rises steadily.

The population gives a lap: a number of generations after which both the emitter and what it leaves
come again. Of the cells now, set aside those that are in the same place a lap on, and the free
spaceships. If none is left, and all that is new is spaceships, it is a gun. If what is left comes
again further on, that is a puffer's emitter. Either way, nothing must lie in its path.

The period is the least divisor of the lap in which all comes again. An emitter may seem to repeat
sooner than that, as when each shot makes or takes away a boat beside it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from lifebatch.analysis.growth.free_ships import (
    Cells,
    Moment,
    as_a_fleet,
    grid_of,
    shifted,
    ships_besides,
)
from lifebatch.analysis.growth.population_curves import LINEAR, Curve, curve_of, try_far_ahead
from lifebatch.analysis.repeats.orbits import Orbits
from lifebatch.analysis.repeats.paths import STILL, Path, Velocity, encounter
from lifebatch.analysis.repeats.recurrence import anywhere, first_return, in_place
from lifebatch.core import NOWHERE, Box
from lifebatch.core.box import bounds_of
from lifebatch.core.cells import BitStore, Grid, Ints
from lifebatch.engines.run import Run

LAPS = (4, 12)  # in periods of the population, which a symmetry may have made shorter
CROSSING = 8  # generations for each cell of its size, for which the rise must go on
MOST_COUNTED = 1 << 28  # cell-generations
GAP_LAPS = 4  # laps for which gaps in a stream may keep passing one place
FRINGE = 8  # cells round a puffer's emitter, for its escorts


class Growth(NamedTuple):
    """A gun or a puffer, as it was at one generation."""

    motion: Velocity  # of its emitter
    generation: int
    grid: Grid
    emitter: Box
    passing: Sequence[Path]  # the ends of its streams and trails, and anything else that is loose
    is_clear: bool  # whether no part of it is on course to meet another
    seen_to: int  # the last generation that was looked at

    @property
    def kind(self) -> str:
        return "puffer" if self.motion.moves else "gun"


class Rise(NamedTuple):
    """Growth that is steady, but is not that of one gun or puffer."""

    degree: int
    seen_to: int

    @property
    def kind(self) -> str:
        return "pattern that grows"


class Sample:
    """A pattern at one generation, and the populations of those after it."""

    def __init__(self, orbits: Orbits, grid: Grid, generation: int) -> None:
        self.orbits = orbits
        self.grid = grid
        self.generation = generation
        self._run = orbits.plane.run(grid)
        self._counts: Ints = np.empty(0, np.int64)

    def populations(self, generations: int) -> Ints:
        """Of so many generations, or of fewer if they would add up past the bound."""
        parts = [self._counts]
        total = int(self._counts.sum())
        tallies = self._run.tallies(1, max(0, generations - len(self._counts)))
        while total < MOST_COUNTED and (tally := next(tallies, None)):
            parts.append(np.array(tally.populations, np.int64))
            total += sum(tally.populations)
        self._counts = np.concatenate(parts)
        # The cut is made here, since the length of a tally differs between machines.
        affordable = int(np.searchsorted(self._counts.cumsum(), MOST_COUNTED))
        return self._counts[: min(generations, affordable)]


def growth_of(orbits: Orbits, grid: Grid, generation: int, window: int) -> Growth | None:
    """If its population rises steadily for the window, and an emitter is found that explains it."""
    sample = Sample(orbits, grid, generation)
    line = curve_of(sample.populations(window), LINEAR)
    return proven(emitter_of(sample, line), sample, line) if line else None


def proven(growth: Growth | None, sample: Sample, line: Curve) -> Growth | None:
    """If it has nothing in its way, and the rise goes on for a crossing time."""
    if not (growth and growth.is_clear):
        return None
    # A loose glider may yet cross the pattern and set its trail alight.
    horizon = len(line.populations) + crossing_time(sample.grid)
    longer = curve_of(sample.populations(horizon), LINEAR)
    if not longer or longer.period != line.period:
        return None
    age = len(longer.populations)
    if age < horizon:
        age, has_failed = try_far_ahead(longer, sample.grid, sample.orbits.plane, horizon)
        if has_failed or age < horizon:
            return None
    return growth._replace(seen_to=max(growth.seen_to, sample.generation + age))


def crossing_time(grid: Grid) -> int:
    """Generations in which a glider could cross it twice."""
    return CROSSING * (grid.bounds.width + grid.bounds.height)


def emitter_of(sample: Sample, line: Curve) -> Growth | None:
    """The gun or the puffer that explains a rise, whether or not its way is clear."""
    now = Moment(sample.orbits, sample.grid, sample.generation)
    growths = (_gun_or_puffer(now, lap=laps * line.period) for laps in LAPS)
    return next(filter(None, growths), None)


def _gun_or_puffer(now: Moment, lap: int) -> Growth | None:
    run = now.orbits.plane.run(now.grid, now.generation)
    later = now.after(lap, run.grid_at(now.generation + lap))
    emitter = now.gone_from(later.cells)
    if not emitter and (gun := _gun(now, later, lap)):
        return gun
    last = run.grid_at(later.generation + lap).cell_set()
    emitter_later = later.gone_from(last)
    shift = None
    if emitter and len(emitter) == len(emitter_later):
        shift = anywhere(grid_of(emitter), grid_of(emitter_later))
    # Failing that, it may keep pace with some escorts.
    shifts = [shift] if shift else [each.shift_in(lap) for each in _steady_fleets(now, later)]
    for dx, dy in shifts:
        # What does not move with a puffer is only the start of its trail, so it stays the same
        # size. If it grows, then there is another emitter, such as a gun.
        unshared = later.cells - shifted(now.cells, dx, dy)
        if (dx, dy) == (0, 0) or len(last - shifted(later.cells, dx, dy)) > len(unshared):
            continue
        if shift or not emitter:
            return _puffer(later, bounds_of(emitter_later), unshared, Velocity(dx, dy, lap))
        if as_a_fleet(unshared, now.orbits):
            return _puffer(later, NOWHERE, unshared, Velocity(dx, dy, lap))
    return None


def _steady_fleets(now: Moment, later: Moment) -> list[Velocity]:
    """The velocities at which as many ships fly later as now, so that they are not a stream."""
    before = Counter(ship.path.velocity for ship in now.ships)
    after = Counter(ship.path.velocity for ship in later.ships)
    return sorted(velocity for velocity, count in before.items() if after[velocity] == count)


def _gun(now: Moment, later: Moment, lap: int) -> Growth | None:
    """If all that is new after a lap is spaceships."""
    kept = now.cells & later.cells
    leaders = ships_besides(kept, later, lap)
    body = kept - later.in_ships
    if not (leaders and body):
        return None
    gun = bounds_of(body)
    standing = [part.path for part in later.parts if part.cells <= kept]
    is_clear = not (
        any(_will_hit(ship, obstacle) for ship, obstacle in product(leaders, standing))
        or any(_lanes_cross(ship, other, gun) for ship, other in permutations(leaders, 2))
    )
    # A stream may have gaps, so the last ships before each must pass too.
    stragglers = [
        ship.path.moved(*ship.path.velocity.shift_in(lap))
        for ship in now.ships
        if not ship.cells <= kept
    ]
    motion = Velocity(0, 0, _least_period(now, kept, lap, has_gaps=bool(stragglers)))
    passing = leaders + stragglers
    return Growth(motion, later.generation, later.grid, gun, passing, is_clear, later.generation)


def _least_period(now: Moment, kept: Cells, lap: int, *, has_gaps: bool) -> int:
    """How soon a gun and its streams are there again, with nothing besides but spaceships."""
    steady = grid_of(kept)
    for age, grid in now.ahead(_divisors(lap)):
        if age == lap:
            break
        missing = steady - grid
        if has_gaps:
            missing = _still_missing(missing, now.orbits.plane.run(grid), lap)
        if missing.population == 0 and ships_besides(kept, now.after(age, grid), lap) is not None:
            return age
    return lap


def _still_missing(missing: Grid, run: Run, lap: int) -> Grid:
    """Leaves out the cells that were missing only while a gap in a stream passed."""
    for laps in range(1, GAP_LAPS + 1):
        remaining = missing - run.grid_at(laps * lap)
        if remaining == missing:
            break
        missing = remaining
    return missing


def _will_meet(path: Path, other: Path) -> bool:
    span = encounter(path, other)
    return span is not None and span.first > 0


def _will_hit(ship: Path, obstacle: Path) -> bool:
    """An obstacle that moves is part of a stream, which always has another ship in that place."""
    return ship.velocity != obstacle.velocity and _will_meet(
        ship, obstacle._replace(velocity=STILL)
    )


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


def _puffer(moment: Moment, emitter: Box, unshared: Cells, per_lap: Velocity) -> Growth:
    """For an emitter that comes again, moved, after a lap."""
    is_only_escorts = not emitter
    for ship in moment.ships:
        if ship.path.velocity == per_lap.in_lowest_terms():  # It is an escort.
            emitter |= bounds_of(ship.cells)
    view = emitter.grown(FRINGE)
    if is_only_escorts:
        # They come again every few generations, so the period is told by the trail behind them.
        view |= view.moved(*per_lap.shift_in(-per_lap.period // LAPS[0]))
    passing = list(_left_behind(moment, unshared))
    spans = (encounter(Path.of(view, per_lap), path) for path in passing)
    is_blocked = any(span and span.has_yet_to_end for span in spans)
    # While anything loose is in the view, the view does not come again.
    motion = None if is_blocked else _least_motion(moment, view, per_lap)
    return Growth(
        motion=motion or per_lap,
        generation=moment.generation,
        grid=moment.grid,
        emitter=emitter,
        passing=passing,
        is_clear=motion is not None,
        seen_to=moment.generation + per_lap.period,
    )


def _left_behind(moment: Moment, unshared: Cells) -> Iterator[Path]:
    """What does not move with a puffer: the start of its trail, and all that it has yet to meet."""
    for part in moment.parts:
        if cells := part.cells & unshared:
            yield part.path if part.path.velocity.moves else Path.of(bounds_of(cells))


def _least_motion(now: Moment, view: Box, per_lap: Velocity) -> Velocity | None:
    """How soon the cells in a view come again, if the view moves with a puffer's emitter."""

    def in_view(grid: Grid, age: int) -> Grid:
        words = grid.packed(view.moved(*per_lap.shift_in(age)))
        return Grid(BitStore(words, view))

    # Only after a multiple of this has the emitter moved by whole cells.
    step = per_lap.in_lowest_terms().period
    ages = (age for age in _divisors(per_lap.period) if age % step == 0)
    views = ((age, in_view(grid, age)) for age, grid in now.ahead(ages))
    repeat = first_return(in_view(now.grid, 0), views, in_place)
    if not repeat:
        return None
    return Velocity(*per_lap.shift_in(repeat.period), repeat.period)


def _divisors(number: int) -> Iterator[int]:
    return (divisor for divisor in range(1, number + 1) if number % divisor == 0)
