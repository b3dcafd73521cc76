"""The first generation from which a pattern is always the pieces of its ash.

Run backwards, each on its own, the pieces give a guess at every earlier generation. Call a
generation *right* if the pattern really was that guess. The lifespan is the generation after the
last wrong one. The first right one will not do, since pieces that are run backwards pass through
each other, where real ones may have met.

Comparing cells is dear, so two things spare nearly all of it. A first run only counts: a generation
whose population or births differ from the guess's shows a wrong one, so the second run compares
nothing before the last of those. And a right generation is followed by a right one, unless two
pieces are within reach of each other, so it skips to such times.

For soups by the thousand even those two runs are too dear. There the native engine finds the
lifespan as it settles each, as lifespan.c explains.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from lifebatch.analysis.repeats.bitboards import Bitboard
from lifebatch.analysis.repeats.orbits import MOST_KEPT_SHAPES, TINY_SHAPE, Orbits, orbits_on
from lifebatch.analysis.repeats.paths import Span
from lifebatch.analysis.settling.ash import Ash
from lifebatch.analysis.side_runs import Plane
from lifebatch.core.cells import NO_CELLS, Grid
from lifebatch.engines import Resources
from lifebatch.engines.islands import FilmOf, as_shape, cells_in
from lifebatch.engines.run import Run
from lifebatch.patterns import Pattern


def lifespan_of(ash: Ash, start: Pattern, resources: Resources) -> int:
    """For the pattern ``start``, which left the ash."""
    run = Run(start, resources)
    lifespan = _after_last_miscount(ash, run)
    meetings = list(ash.encounters(since=lifespan))
    run.restart(start.grid, start.generation)
    generation = lifespan
    while generation < ash.generation:
        if run.grid_at(generation) == ash.at(generation):
            generation = _next_in_doubt(ash, generation, meetings)
        else:
            generation += 1
            lifespan = generation
    return lifespan


def _after_last_miscount(ash: Ash, run: Run) -> int:
    """The least that the lifespan can be, to judge by populations and births alone."""
    least = run.generation
    for tally in run.tallies(1, ash.generation - run.generation):
        first = run.generation - len(tally.populations) + 1
        elapsed = np.arange(len(tally.populations)) + (first - ash.generation)
        populations, births = ash.counts(elapsed)
        if (rows := np.flatnonzero(populations != tally.populations)).size:
            least = first + int(rows[-1]) + 1
        # Wrong births may be the fault of the generation before, so their own is not ruled out.
        if (rows := np.flatnonzero(births != tally.births)).size:
            least = max(least, first + int(rows[-1]))
    return least


def _next_in_doubt(ash: Ash, right: int, meetings: Sequence[Span]) -> int:
    """The next generation that could be wrong, given a right one.

    It is the one after pieces next come within reach, or the ash's own if they never do.
    """
    elapsed = right - ash.generation
    in_reach = [max(elapsed, span.first) for span in meetings if span.last >= elapsed]
    if not in_reach:
        return ash.generation
    return ash.generation + int(min(in_reach)) + 1


class Remains(NamedTuple):
    last: Pattern  # at its lifespan
    shapes: list[bytes]  # of its islands


class QuickLifespans:
    """Takes soups to their lifespans. It has an engine of its own, so it serves one thread."""

    def __init__(self, plane: Plane) -> None:
        self._plane = plane
        self._engine = plane.run(NO_CELLS).engine
        self._film_of = _films_of(orbits_on(plane))

    def remains_of(self, soup: Grid, limit: int) -> Remains | None:
        """None unless the engine alone can settle the soup, as it can nearly all."""
        try:
            self._engine.load(soup)
            lifespan, islands = self._engine.run_to_lifespan(limit, self._film_of)
        except MemoryError:
            return None
        if islands is None:
            return None
        last = self._plane.pattern(self._engine.snapshot(), lifespan)
        return Remains(last, [shape for shape, _, _ in islands])


@lru_cache(maxsize=1)
def _films_of(orbits: Orbits) -> FilmOf:
    """The same small shapes keep coming, so their films are kept from one batch to the next."""
    remembered = lru_cache(MOST_KEPT_SHAPES)(partial(_film_of, orbits))

    def film_of(shape: bytes) -> tuple[bytes, ...]:
        return remembered(shape) if len(shape) <= TINY_SHAPE else _film_of(orbits, shape)

    return film_of


def _film_of(orbits: Orbits, shape: bytes) -> tuple[bytes, ...]:
    orbit = orbits.of_repeating(shape)
    if orbit.period == 1:
        return (shape,)
    board = Bitboard(orbit.swept.grown(2), orbits.plane.rule)
    phases = board.phases(board.of_array(cells_in(shape)), orbit.period)
    return tuple(as_shape(board.to_array(cells)) for cells in phases)
