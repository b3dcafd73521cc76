"""A pattern that comes again: a still life, an oscillator or a spaceship, or several in step."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import count
from math import inf

import numpy as np

from lifebatch.analysis.repeats.bitboards import Bitboard
from lifebatch.analysis.repeats.paths import STILL, Path, Velocity
from lifebatch.analysis.repeats.recurrence import anywhere, first_return
from lifebatch.analysis.side_runs import Plane
from lifebatch.core import Box
from lifebatch.core.cells import Grid, Ints
from lifebatch.engines.base import LAP, Tally
from lifebatch.engines.islands import box_of, cells_in, pairs_in

MOST_SUSPECTS = 1024  # generations with the first one's population, whose cells are compared
TINY_SHAPE = 800  # bytes, which are 100 cells
TINY_WINDOW = 24  # generations for which a tiny shape is run on a bitboard
MOST_KEPT_PHASES = 64
MOST_KEPT_SHAPES = 1 << 14
MOST_KEPT_RULES = 64


@dataclass(frozen=True, eq=False)
class Orbit:
    """Cells that come again. Whatever takes a run to know is worked out when first asked for."""

    cells: Grid | bytes  # Bytes are an island's shape, which a census never needs as a grid.
    motion: Velocity  # This has the least period, and the move in that time.
    swept: Box  # This holds every generation from 0 to the period.
    plane: Plane
    _phases: dict[int, Grid] = field(default_factory=dict)
    _arrays: dict[int, Ints] = field(default_factory=dict)

    @property
    def period(self) -> int:
        return self.motion.period

    @cached_property
    def grid(self) -> Grid:
        return self.cells if isinstance(self.cells, Grid) else Grid.from_cells(cells_in(self.cells))

    @cached_property
    def tally(self) -> Tally:
        """Of the generations from 1 to the period."""
        return self.plane.run(self.grid).tally(self.period)

    @cached_property
    def velocity(self) -> Velocity:
        """Equal for orbits that keep pace with each other, whatever their periods."""
        return self.motion.in_lowest_terms()

    @cached_property
    def path(self) -> Path:
        """A box that, moving steadily, always holds it."""
        a_period_back = self.swept.moved(-self.motion.dx, -self.motion.dy)
        return Path.of(self.swept | a_period_back, self.velocity)

    def at(self, generation: int) -> Grid:
        """Before generation 0 too, as if it had always been there."""
        laps, phase = divmod(generation, self.period)
        return self._phase(phase).moved(laps * self.motion.dx, laps * self.motion.dy)

    def cells_at(self, generation: int) -> Ints:
        """As ``at``, but gives a row of x and y for each cell."""
        laps, phase = divmod(generation, self.period)
        cells = self._arrays.get(phase)
        if cells is None:
            cells = self._phase(phase).cell_array()
            if len(self._arrays) < MOST_KEPT_PHASES:
                self._arrays[phase] = cells
        shift: Ints = np.array([laps * self.motion.dx, laps * self.motion.dy])
        return cells + shift

    def phases(self) -> Iterator[Grid]:
        return map(self.plane.run(self.grid).grid_at, range(self.period))

    def _phase(self, phase: int) -> Grid:
        if phase == 0:
            return self.grid
        if phase in self._phases:
            return self._phases[phase]
        grid = self.plane.run(self.grid).grid_at(phase)
        if len(self._phases) < MOST_KEPT_PHASES:
            self._phases[phase] = grid
        return grid


def orbit_with(motion: Velocity, grid: Grid, plane: Plane) -> Orbit:
    """For cells whose motion is already known."""
    later = plane.run(grid).tally(motion.period)
    return Orbit(grid, motion, grid.bounds | later.bounds, plane)


def orbit_of(grid: Grid, window: int, plane: Plane) -> Orbit | None:
    """If its period is within the window."""
    motion = motion_of(grid, window, plane)
    return orbit_with(motion, grid, plane) if motion else None


def motion_of(grid: Grid, window: int, plane: Plane, most_cells: float = inf) -> Velocity | None:
    """If its period is within the window. It is given up on once it has more than so many cells."""
    return first_return(grid, _equally_populous(grid, window, plane, most_cells), anywhere)


def _equally_populous(
    grid: Grid, window: int, plane: Plane, most_cells: float
) -> Iterator[tuple[int, Grid]]:
    """The later generations that have the grid's population, with their ages.

    Counts are far cheaper than cells. So one run counts ahead, in batches that double, and another
    follows it only as far as cells are wanted.
    """
    counting = plane.run(grid)
    following = None
    suspects = 0
    while counting.generation < window and suspects < MOST_SUSPECTS:
        counted = counting.generation
        batch = min(max(1, counted), window - counted)
        populations = counting.tally(batch).populations
        if not 0 < populations[-1] <= most_cells:
            return
        for age, population in enumerate(populations, counted + 1):
            if population != grid.population:
                continue
            suspects += 1
            if age == counting.generation:
                yield age, counting.grid_at(age)
            else:
                following = following or plane.run(grid)
                yield age, following.grid_at(age)


class Orbits:
    """Finds the orbits of islands, and remembers them, since the same few shapes keep coming."""

    def __init__(self, plane: Plane) -> None:
        self.plane = plane
        self._known: dict[bytes, Orbit] = {}

    def of_shape(self, shape: bytes, window: int) -> Orbit | None:
        """If its period is within the window."""
        if known := self._known.get(shape):
            return known if known.period <= window else None
        orbit = self._search(shape, window)
        return orbit and self._remembered(shape, orbit)

    def of_repeating(self, shape: bytes) -> Orbit:
        """For a shape that an engine has shown to come again."""
        if orbit := self._known.get(shape) or self.of_shape(shape, LAP):
            return orbit
        grid = Grid.from_cells(cells_in(shape))
        run = self.plane.run(grid)
        motion = first_return(grid, ((age, run.grid_at(age)) for age in count(1)), anywhere)
        assert motion
        return self._remembered(shape, orbit_with(motion, grid, self.plane))

    def _remembered(self, shape: bytes, orbit: Orbit) -> Orbit:
        if len(self._known) >= MOST_KEPT_SHAPES:
            self._known.clear()
        self._known[shape] = orbit
        return orbit

    def _search(self, shape: bytes, window: int) -> Orbit | None:
        if len(shape) <= TINY_SHAPE:
            orbit = self._on_a_bitboard(shape, min(window, TINY_WINDOW))
            if orbit or window <= TINY_WINDOW:
                return orbit
        return orbit_of(Grid.from_cells(cells_in(shape)), window, self.plane)

    def _on_a_bitboard(self, shape: bytes, window: int) -> Orbit | None:
        box = box_of(shape)
        board = Bitboard.with_room(box, window, self.plane.rule)
        cells = board.of_cells(pairs_in(shape))
        motion = board.motion(cells, window)
        if not motion:
            return None
        if motion == STILL:
            return Orbit(shape, motion, box, self.plane)
        swept = board.swept(cells, motion.period + 1)
        return Orbit(shape, motion, board.bounds(swept), self.plane)


orbits_on = lru_cache(MOST_KEPT_RULES)(Orbits)
