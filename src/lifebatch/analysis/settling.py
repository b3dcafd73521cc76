"""Runs a pattern on the plane until it can be shown what it has become.

A pattern has settled when each of its islands comes again on its own, and their paths never meet.
The native engine looks for that as it runs, among the common periods. Here it is looked for at
checkpoints that double, with a window that grows.
"""

from collections.abc import Iterator
from math import inf, lcm

from lifebatch.analysis.ash import Ash, Piece
from lifebatch.analysis.growth import growth_of
from lifebatch.analysis.orbits import Orbits
from lifebatch.analysis.paths import Velocity, encounters
from lifebatch.analysis.unsettled import Growth, Unsettled
from lifebatch.core.grid import Grid
from lifebatch.engines.base import LAP
from lifebatch.engines.islands import Island
from lifebatch.engines.run import Run
from lifebatch.errors import LimitError
from lifebatch.limits import in_bytes

FIRST_CHECKPOINT = 128
SOUP_LOOK = 1 << 14  # a soup that has not settled before this is nearly always still burning
GRACE = 256  # generations past the limit, in which what had settled by then may be shown to have
LONGEST_WATCH = 1 << 16  # generations in which the engine looks; after that it may leap
MOST_GROWTH, MOST_LISTED = 1 << 18, 1 << 21  # cells
MOST_SWEPT = 1 << 27  # cell-generations in a checkpoint's window


class Settler:
    """Settles one pattern after another by one rule, and learns their islands as it goes."""

    def __init__(
        self, like: Run, *, first_look: int = FIRST_CHECKPOINT, most_work: float = inf
    ) -> None:
        """Checkpoints before ``first_look`` only count the cells, which suits a soup. The search
        ends at a checkpoint past 1,000 whose population times its generation passes ``most_work``.
        """
        self.orbits, self._first_look, self._most_work = Orbits(like), first_look, most_work

    def settle(self, run: Run, start: Grid, limit: int) -> Ash | Unsettled:
        """Uses the run up. The ash may be from past the limit, and so may its lifespan."""
        try:
            return self._search(run, start, limit)
        except MemoryError:
            size = in_bytes(run.resources.max_memory)
            raise LimitError(
                f"the pattern does not fit in the memory limit of {size}; raise --max-memory"
            ) from None

    def _search(self, run: Run, start: Grid, limit: int) -> Ash | Unsettled:
        first, population = run.generation, start.population
        crowd, age = MOST_GROWTH + 4 * population, 0
        if population > MOST_LISTED and (ash := self._as_a_whole(start, first, LAP)):
            return ash
        for age in self._checkpoints(limit):
            is_watched = age <= LONGEST_WATCH and population <= MOST_LISTED
            if is_watched and (ash := self._watched(run, first + age)):
                return ash
            run.advance(first + age - run.generation)
            population, is_last = run.engine.population, age >= limit
            if population > crowd:
                return Unsettled(first + min(age, limit), f"it has grown past {crowd:,} cells")
            is_spent = age > 1000 and population * age > self._most_work
            if (age >= self._first_look or is_last) and (
                found := self._looked_at(run.engine.snapshot(), first + age, age)
            ):
                return (
                    found
                    if isinstance(found, Ash)
                    else Unsettled(first + min(age, limit), f"it is a {found.kind}", found)
                )
            if is_spent:
                break
        return Unsettled(first + min(age, limit))

    def _checkpoints(self, limit: int) -> Iterator[int]:
        age = min(self._first_look, 8 * FIRST_CHECKPOINT)
        while age < limit:
            yield age
            age *= 2
        yield limit + GRACE

    def _watched(self, run: Run, last: int) -> Ash | None:
        while True:
            done, islands = run.settle(last - run.generation)
            if islands is not None:
                known, found = self.orbits.known.get, self.orbits.of_repeating
                pieces = [(known(shape) or found(shape), x, y) for shape, x, y in islands]
                return Ash(run.generation - LAP, pieces)
            if not done or last - run.generation < 4 * LAP:
                return None

    def _looked_at(self, grid: Grid, generation: int, age: int) -> Ash | Growth | None:
        window = max(LAP, min(age // 2, MOST_SWEPT // max(1, grid.population))) // 4 * 4
        if grid.population > MOST_LISTED:
            return self._as_a_whole(grid, generation, window)
        return (
            self._as_islands(grid, generation, LAP)
            or growth_of(self.orbits, grid, generation, age)
            or self._as_islands(grid, generation, window)
        )

    def _as_islands(self, grid: Grid, generation: int, window: int) -> Ash | None:
        islands = self.orbits.run.branch(grid, generation).islands(window)
        ash = self._ash_of(islands, generation, window)
        return ash if ash and not any(encounters(ash.paths(), 0)) else None

    def _as_a_whole(self, grid: Grid, generation: int, window: int) -> Ash | None:
        orbit = self.orbits.of_grid(grid, window)
        return Ash(generation, [(orbit, 0, 0)]) if orbit else None

    def _ash_of(self, islands: list[Island], generation: int, window: int) -> Ash | None:
        """If each island comes again, and none can ever meet another of its own velocity."""
        pieces: list[Piece] = []
        periods: dict[Velocity, int] = {}
        for shape, x, y in islands:
            if not (orbit := self.orbits.of_shape(shape, window)):
                return None
            pieces.append((orbit, x, y))
            if orbit.dx or orbit.dy:
                periods[orbit.velocity] = lcm(periods.get(orbit.velocity, 1), orbit.period)
        # The window has shown that spaceships keep apart only if it saw every mix of their phases.
        return Ash(generation, pieces) if max(periods.values(), default=0) <= window else None
