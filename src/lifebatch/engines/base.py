"""The one interface behind which every engine works, and the counts that engines give."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from lifebatch.core import NOWHERE, Box
from lifebatch.core.cells import Grid
from lifebatch.core.cells.set_operations import difference
from lifebatch.engines.islands import FilmOf, Island, islands_of
from lifebatch.errors import LimitError

TALLY_SECONDS = 0.05
LARGEST = 1 << 62  # of the numbers that the C is given
PATCH_SIDE = 24
PASS = 4  # generations that a patch is stepped at a time
LAP = 12  # a multiple of the period of nearly all that Life leaves


class MemoryLimitError(LimitError):
    """The cells do not fit. A run fails with this, where a search only gives up."""


class Tally(NamedTuple):
    """A row of counts for each of many generations, which needs no snapshot of each.

    Births are the cells that the row before lacked. ``bounds`` holds the cells of every row.
    """

    populations: Sequence[int]
    births: Sequence[int]
    bounds: Box


def tally_of(before: Grid, grids: Iterable[Grid]) -> Tally:
    populations = []
    births = []
    bounds = NOWHERE
    for grid in grids:
        populations.append(grid.population)
        births.append(difference(grid.store, before.store).population)
        bounds |= grid.bounds
        before = grid
    return Tally(populations, births, bounds)


def unpacked(counts: bytes, bounds: Box) -> Tally:
    """From the C's pairs of population and births."""
    numbers = memoryview(counts).cast("q").tolist()
    return Tally(numbers[::2], numbers[1::2], bounds)


def joined_tally(parts: Iterable[Tally]) -> Tally:
    populations: list[int] = []
    births: list[int] = []
    bounds = NOWHERE
    for part in parts:
        populations += part.populations
        births += part.births
        bounds |= part.bounds
    return Tally(populations, births, bounds)


class Engine(ABC):
    """Owns the cells between calls, in whatever layout is fastest."""

    # A number of generations that the engine covers at its best speed.
    natural_stride = 30
    # Whether ``settle`` looks for anything.
    can_settle = False
    # Whether it reaches far generations by itself, as HashLife does.
    can_leap = False
    # Told of generations as they are run.
    progress: Callable[[int], None] = staticmethod(lambda _: None)
    _ticks = 0  # for an engine that counts them in Python

    @property
    def ticks(self) -> int:
        """How many generations it has run, modulo 2^64. It changes in one stroke with the cells."""
        return self._ticks

    @abstractmethod
    def load(self, grid: Grid) -> None: ...

    @abstractmethod
    def snapshot(self) -> Grid: ...

    @abstractmethod
    def step(self, most: int) -> int:
        """Runs from 1 to ``most`` generations, few enough to stay responsive; says how many."""

    @abstractmethod
    def fingerprint(self) -> int:
        """Equal for equal cells. Unequal cells may collide, so it proves nothing."""

    def advance(self, generations: int) -> None:
        while generations:
            done = self.step(generations)
            assert done <= generations
            self.progress(done)
            generations -= done

    def fingerprints(self, stride: int, count: int) -> list[int]:
        """The fingerprint after each of ``count`` strides."""
        fingerprints = []
        for _ in range(count):
            self.advance(stride)
            fingerprints.append(self.fingerprint())
        return fingerprints

    def tally(self, stride: int, most: int) -> Tally:
        """A row after each stride: from 1 to ``most`` rows, few enough to stay responsive."""
        before = self.snapshot()
        deadline = time.monotonic() + TALLY_SECONDS

        def grids() -> Iterator[Grid]:
            for _ in range(most):
                self.advance(stride)
                yield self.snapshot()
                if time.monotonic() > deadline:
                    break

        return tally_of(before, grids())

    def advance_inside(self, most: int) -> int:
        """A short cut, where there is one, for a bounded grid whose empty space stays empty.

        Runs up to ``most`` generations, while no cell is on the border, and says how many.
        """
        return 0

    def find_cycle(self, limit: int) -> tuple[int, int] | None:
        """A short cut, where there is one: the start and the period, with the cells at that start.

        None leaves the cells as they were, and does not mean that there is no cycle.
        """
        return None

    @property
    def population(self) -> int:
        return self.snapshot().population

    def settle(self, most: int) -> tuple[int, list[Island] | None]:
        """A short cut, where there is one. Runs up to ``most`` generations, and says how many.

        If it has settled into islands that come again in some laps, gives those too.
        """
        return 0, None

    def run_to_lifespan(self, most: int, film_of: FilmOf) -> tuple[int, list[Island] | None]:
        """As ``settle``, for cells that were just loaded.

        If it gives islands, the cells are left at their lifespan, which is the number that it says.
        """
        return 0, None

    def islands(self, window: int) -> list[Island]:
        """Runs at least ``window`` generations, a multiple of 4, and gives the islands of the last
        ``window`` as they were at their start.
        """
        start = self.snapshot()
        swept = start
        for _ in range(window):
            self.advance(1)
            swept |= self.snapshot()
        return islands_of(start, swept)


class Activity(NamedTuple):
    """How much of the plane an engine holds, and how much it steps, both as an area in patches."""

    patches: float
    awake: float


class DirectEngine(Engine):
    """One that runs the plane a generation at a time, and so can say what that costs.

    If it runs out of memory, its cells and its ticks still agree.
    """

    @property
    @abstractmethod
    def activity(self) -> Activity: ...

    def can_tally(self, stride: int) -> bool:
        """Whether a stride is sure to fit in memory, and likely to be brief."""
        return False
