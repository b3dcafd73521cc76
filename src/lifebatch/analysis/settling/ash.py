"""What a pattern leaves: orbits that never meet again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import lcm
from typing import NamedTuple

import numpy as np

from lifebatch.analysis.repeats.orbits import Orbit
from lifebatch.analysis.repeats.paths import Path, Span, Velocity, encounters
from lifebatch.core import Box
from lifebatch.core.box import bounds_of
from lifebatch.core.cells import NO_CELLS, Grid, Ints


class Piece(NamedTuple):
    """An orbit, and how far it is moved."""

    orbit: Orbit
    x: int = 0
    y: int = 0

    @property
    def path(self) -> Path:
        return self.orbit.path.moved(self.x, self.y)

    def at(self, elapsed: int) -> Grid:
        return self.orbit.at(elapsed).moved(self.x, self.y)


@dataclass(frozen=True)
class Ash:
    """At ``generation``, the pattern is these pieces, and from then on each runs as if alone."""

    generation: int
    pieces: Sequence[Piece]

    @property
    def has_spaceships(self) -> bool:
        return any(piece.orbit.motion.moves for piece in self.pieces)

    @property
    def motion(self) -> Velocity | None:
        """The period of the whole and its move in that time, if all its pieces keep pace."""
        velocities = {orbit.velocity for orbit in self._places}
        if len(velocities) != 1:
            return None
        period = lcm(*(orbit.period for orbit in self._places))
        dx, dy = velocities.pop().shift_in(period)
        return Velocity(dx, dy, period)

    def at(self, generation: int) -> Grid:
        """Every piece, run forwards or backwards on its own."""
        elapsed = generation - self.generation
        if not self.pieces:
            return NO_CELLS
        if len(self.pieces) == 1:  # A lone piece may have too many cells to list.
            return self.pieces[0].at(elapsed)
        cells = []
        for orbit, places in self._places.items():
            copies = orbit.cells_at(elapsed) + places[:, np.newaxis]
            cells.append(copies.reshape(-1, 2))
        return Grid.from_cells(np.concatenate(cells))

    def bounds_without_spaceships(self, grid: Grid, generation: int) -> Box:
        """Of an earlier generation's cells, less those spaceships that are already on their way."""
        cells = grid.cell_set()
        for piece in self.pieces:
            if piece.orbit.motion.moves:
                ship = piece.at(generation - self.generation).cell_set()
                if ship <= cells:
                    cells -= ship
        return bounds_of(cells)

    def encounters(self, since: int) -> Iterator[Span]:
        """When pieces of different velocities are within reach, from the generation ``since`` on.

        The spans are counted from the ash's own generation.
        """
        return encounters((piece.path for piece in self.pieces), since - self.generation)

    def counts(self, elapsed: Ints) -> tuple[Ints, Ints]:
        """The pieces' population and births at each of some times, counted from the ash's own."""
        populations = np.zeros_like(elapsed)
        births = np.zeros_like(elapsed)
        for orbit, places in self._places.items():
            rows = (elapsed - 1) % orbit.period  # An orbit's tally begins at its generation 1.
            populations += len(places) * np.array(orbit.tally.populations)[rows]
            births += len(places) * np.array(orbit.tally.births)[rows]
        return populations, births

    @cached_property
    def _places(self) -> dict[Orbit, Ints]:
        """For each orbit, a row of x and y for each copy of it."""
        places = defaultdict(list)
        for orbit, x, y in self.pieces:
            places[orbit].append((x, y))
        return {orbit: np.array(rows) for orbit, rows in places.items()}
