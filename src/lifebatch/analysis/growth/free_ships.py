"""One generation of a growing pattern, sorted into its free spaceships and all the rest.

A free spaceship is an island that keeps clear of all else for a few generations, and that comes
again further on when it is run alone. Ships that fly too close for that, or that are made of
several islands, are known only once the cells round them have been taken away.
"""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from lifebatch.analysis.repeats.orbits import Orbits, orbit_of
from lifebatch.analysis.repeats.paths import Path
from lifebatch.core.cells import Grid
from lifebatch.engines.islands import box_of, pairs_in

Cells = set[tuple[int, int]]

SHIP_WINDOW = 4  # generations for which a free spaceship must keep clear of all else
LONGEST_SHIP = 24  # the longest period of a free spaceship
LONGEST_FLEET = 192  # the longest period of spaceships that are known only as a whole


class MovingIsland(NamedTuple):
    """An island. Unless it is a free spaceship, its path stands still."""

    cells: Cells
    path: Path


class Moment:
    """One generation, as a grid, as cells, and as islands."""

    def __init__(self, orbits: Orbits, grid: Grid, generation: int) -> None:
        self.orbits = orbits
        self.grid = grid
        self.generation = generation
        self.cells = grid.cell_set()
        self.parts = list(_parts_of(grid, orbits))
        self.ships = [part for part in self.parts if part.path.velocity.moves]
        self.in_ships: Cells = set().union(*(ship.cells for ship in self.ships))

    def after(self, age: int, grid: Grid) -> "Moment":
        """A later grid, sorted in the same way."""
        return Moment(self.orbits, grid, self.generation + age)

    def ahead(self, ages: Iterable[int]) -> Iterator[tuple[int, Grid]]:
        run = self.orbits.plane.run(self.grid)
        return ((age, run.grid_at(age)) for age in ages)

    def gone_from(self, later: Cells) -> Cells:
        """Its cells that are not there later, other than those of free spaceships."""
        return self.cells - later - self.in_ships


def _parts_of(grid: Grid, orbits: Orbits) -> Iterator[MovingIsland]:
    # This cache also remembers the shapes that have no orbit.
    known_orbit = cache(partial(orbits.of_shape, window=LONGEST_SHIP))
    for shape, x, y in orbits.plane.run(grid).islands(SHIP_WINDOW):
        cells = shifted(pairs_in(shape), x, y)
        orbit = known_orbit(shape)
        if orbit and orbit.motion.moves:
            yield MovingIsland(cells, orbit.path.moved(x, y))
        else:
            yield MovingIsland(cells, Path.of(box_of(shape)).moved(x, y))


def ships_besides(kept: Cells, moment: Moment, window: int) -> list[Path] | None:
    """The paths of all that a moment has besides some cells, if that is only spaceships."""
    new = moment.cells - kept
    crowded = _as_spaceships(new - moment.in_ships, moment.orbits, window)
    if crowded is None:
        return as_a_fleet(new, moment.orbits)
    return crowded + [ship.path for ship in moment.ships if not ship.cells <= kept]


def as_a_fleet(cells: Cells, orbits: Orbits) -> list[Path] | None:
    """Their one path, if they move as a whole. A Cordership does, though its islands do not."""
    orbit = orbit_of(grid_of(cells), LONGEST_FLEET, orbits.plane)
    return [orbit.path] if orbit and orbit.motion.moves else None


def _as_spaceships(cells: Cells, orbits: Orbits, window: int) -> list[Path] | None:
    """Their paths, if the cells are spaceships and nothing else."""
    paths = []
    for shape, x, y in orbits.plane.run(grid_of(cells)).islands(SHIP_WINDOW):
        orbit = orbits.of_shape(shape, window)
        if not (orbit and orbit.motion.moves):
            return None
        paths.append(orbit.path.moved(x, y))
    return paths


def grid_of(cells: Cells) -> Grid:
    return Grid.from_cells(list(cells))


def shifted(cells: Iterable[tuple[int, int]], dx: int, dy: int) -> Cells:
    return {(x + dx, y + dy) for x, y in cells}
