"""What a pattern leaves: orbits that never meet again, and the generation from which it is them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifebatch.analysis.orbits import Orbit
from lifebatch.analysis.paths import STILL, Sides, Velocity, encounters
from lifebatch.core.box import Box, bounds_of
from lifebatch.core.grid import Grid
from lifebatch.core.store import Ints
from lifebatch.engines.islands import cell_array, cell_set
from lifebatch.engines.run import Run

Piece = tuple[Orbit, int, int]  # an orbit, and how far it is moved


@dataclass
class Ash:
    """At ``generation``, the pattern is these pieces."""

    generation: int
    pieces: Sequence[Piece]

    def paths(self) -> dict[Velocity, list[Sides]]:
        groups: dict[Velocity, list[Sides]] = {}
        for orbit, x, y in self.pieces:
            left, top, right, bottom = orbit.hull
            groups.setdefault(orbit.velocity, []).append((left + x, top + y, right + x, bottom + y))
        return groups

    def at(self, generation: int) -> Grid:
        """Every piece, run forwards or backwards on its own."""
        elapsed = generation - self.generation
        if len(self.pieces) == 1:  # it may be too vast to list
            orbit, x, y = self.pieces[0]
            return orbit.at(elapsed).moved(x, y)
        cells = [
            cell_array(orbit.at(elapsed)) + corners[:, None]
            for orbit, corners in self._corners.items()
        ]
        return Grid.from_cells(
            np.concatenate([each.reshape(-1, 2) for each in cells]) if cells else []
        )

    def bounds_without_spaceships(self, grid: Grid, generation: int) -> Box:
        """Of an earlier generation's cells, less those spaceships that are already on their way."""
        cells = cell_set(grid)
        for orbit, x, y in self.pieces:
            if orbit.velocity != STILL:
                ship = cell_set(orbit.at(generation - self.generation).moved(x, y))
                cells -= ship if ship <= cells else set()
        return bounds_of(cells)

    @cached_property
    def _corners(self) -> dict[Orbit, Ints]:
        corners: dict[Orbit, list[tuple[int, int]]] = {}
        for orbit, x, y in self.pieces:
            corners.setdefault(orbit, []).append((x, y))
        return {orbit: np.array(places) for orbit, places in corners.items()}

    def lifespan(self, run: Run, start: Grid, first: int) -> int:
        """The first generation from which the pattern is always its pieces. Leaves the run there.

        Counts rule out most generations cheaply. Cells that are right then stay right, for as long
        as no two pieces are within reach, so only those generations need to be compared.
        """
        run.restart(start, first)
        earliest = self._after_last_miscount(run)
        run.restart(start, first)
        now = self.generation
        spans = list(encounters(self.paths(), earliest - now))
        generation = earliest
        while generation < now:
            if run.grid_at(generation) != self.at(generation):
                earliest = generation = generation + 1
            else:
                later = (
                    max(generation, now + begin) + 1
                    for begin, end in spans
                    if now + end >= generation
                )
                generation = int(min(later, default=now))
        run.restart(self.at(earliest), earliest)
        return earliest

    def _after_last_miscount(self, run: Run) -> int:
        """A miscounted birth shows that its generation or the one before is wrong."""
        earliest = run.generation
        for tally in run.tallies(1, self.generation - run.generation):
            generations = np.arange(-len(tally.populations), 0) + (run.generation - self.generation)
            counts = np.array([tally.populations, tally.births])
            for orbit, corners in self._corners.items():
                own = np.array([orbit.tally.populations, orbit.tally.births])
                counts -= len(corners) * own[:, generations % orbit.period]
            if (rows := np.flatnonzero(counts.any(axis=0))).size:
                wrong = run.generation - (len(generations) - 1 - int(rows[-1]))
                earliest = wrong + bool(counts[0, rows[-1]])
        return earliest
