"""A pattern that comes again: a still life, an oscillator or a spaceship, or several in step."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from math import gcd

from lifebatch.analysis.bitboards import Bitboard, shape_of
from lifebatch.analysis.paths import Sides, Velocity, sides_of
from lifebatch.core.box import Box, grown, moved
from lifebatch.core.grid import NO_CELLS, Grid
from lifebatch.engines.base import LAP, Tally, joined_tally
from lifebatch.engines.islands import cells_in, pairs_in
from lifebatch.engines.run import Run

MOST_SUSPECTS = 1024  # generations with the first one's population, whose cells are compared
TINY_SHAPE, TINY_WINDOW = 800, 24  # bytes, which are 100 cells; generations
MOST_KEPT_PHASES, MOST_KEPT_SHAPES = 64, 1 << 14


@dataclass(eq=False)
class Orbit:
    """The cells come again after ``period`` generations, moved by ``dx``, ``dy``."""

    cells: Grid | bytes  # or an island's shape
    period: int
    dx: int
    dy: int
    swept: Box  # in a period
    orbits: Orbits
    _phases: dict[int, Grid] = field(default_factory=dict)

    @cached_property
    def grid(self) -> Grid:
        return self.cells if isinstance(self.cells, Grid) else Grid.from_cells(cells_in(self.cells))

    @cached_property
    def tally(self) -> Tally:
        """Of the generations from 1 to the period."""
        return self.orbits.run_of(self.grid).tally(self.period)

    @cached_property
    def velocity(self) -> Velocity:
        """In lowest terms."""
        common = gcd(self.dx, self.dy, self.period)
        return self.dx // common, self.dy // common, self.period // common

    @cached_property
    def hull(self) -> Sides:
        """A box that, moving steadily at its velocity, always holds it."""
        return sides_of(self.swept | moved(self.swept, -self.dx, -self.dy))

    def at(self, generation: int) -> Grid:
        """Before 0 too, as if it had always been there."""
        laps, phase = divmod(generation, self.period)
        if (grid := self._phases.get(phase) if phase else self.grid) is None:
            grid = self.orbits.run_of(self.grid).grid_at(phase)
            if len(self._phases) < MOST_KEPT_PHASES:
                self._phases[phase] = grid
        return grid.moved(laps * self.dx, laps * self.dy)

    def phases(self) -> Iterator[Grid]:
        run = self.orbits.run.branch(self.grid)
        return map(run.grid_at, range(self.period))


class Orbits:
    """Finds orbits by one rule, and remembers those of the shapes that it has met."""

    def __init__(self, like: Run) -> None:
        self.run = like.branch(NO_CELLS)
        self.known: dict[bytes, Orbit] = {}

    def run_of(self, grid: Grid) -> Run:
        self.run.restart(grid, 0)
        return self.run

    def of_shape(self, shape: bytes, window: int) -> Orbit | None:
        if not (orbit := self.known.get(shape)):
            is_tiny = len(shape) <= TINY_SHAPE
            orbit = self._of_tiny(shape, min(window, TINY_WINDOW)) if is_tiny else None
            if not (orbit or (is_tiny and window <= TINY_WINDOW)):
                orbit = self.of_grid(Grid.from_cells(cells_in(shape)), window)
            if len(self.known) >= MOST_KEPT_SHAPES:
                self.known.clear()
            if orbit:
                self.known[shape] = orbit
        return orbit if orbit and orbit.period <= window else None

    def of_repeating(self, shape: bytes) -> Orbit:
        """For a shape that is known to come again within a lap."""
        orbit = self.of_shape(shape, LAP)
        assert orbit
        return orbit

    def _of_tiny(self, shape: bytes, window: int) -> Orbit | None:
        pairs = list(pairs_in(shape))
        box = Box(0, 0, max(pairs)[0] + 1, pairs[-1][1] + 1)
        board = Bitboard(grown(box, window + 1), self.run.rule)
        swept = start = cells = board.of_cells(pairs)
        first = shape_of(cells)
        for period in range(1, window + 1):
            swept |= (cells := board.next(cells))
            if shape_of(cells) == first:
                corner = box if cells == start else board.bounds(cells)
                hull = box if swept == start else board.bounds(swept)
                return Orbit(shape, period, corner.x, corner.y, hull, self)
        return None

    def of_grid(self, grid: Grid, window: int) -> Orbit | None:
        """If its period is within the window. Populations say when to compare the cells."""
        counting, trailing = self.run_of(grid), cache(lambda: self.run.branch(grid))
        parts: list[Tally] = []
        suspects = 0
        while (before := counting.generation) < window and suspects < MOST_SUSPECTS:
            parts.append(counting.tally(min(max(1, before), window - before)))
            if not parts[-1].populations[-1]:
                break
            for period, population in enumerate(parts[-1].populations, before + 1):
                if population == grid.population:
                    suspects, is_here = suspects + 1, period == counting.generation
                    later = (counting if is_here else trailing()).grid_at(period)
                    dx, dy = later.bounds.x - grid.bounds.x, later.bounds.y - grid.bounds.y
                    if later == grid.moved(dx, dy):
                        tally = joined_tally(parts) if is_here else self.run_of(grid).tally(period)
                        return Orbit(grid, period, dx, dy, tally.bounds | grid.bounds, self)
        return None
