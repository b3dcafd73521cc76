"""When to give up on a pattern, to judge by its population alone.

No search can tell in general whether a pattern will settle. But what never does, and is dear to
run, nearly always grows, while what settles late is nearly always small or steady. So only growth
is held against a pattern: a glider may fly for as long as it likes towards a block.
Steady growth is given more room than erratic growth, since it is cheap to run, and it does
sometimes end: a switch engine may run into something after half a million generations.

The population is sampled at ages that are fixed in advance, and nothing else is counted. So the
search ends at the same generation on every machine and with every engine.
"""

from collections.abc import Iterator
from typing import NamedTuple

MOST_GROWTH = 1 << 18  # cells that a pattern may gain, beyond four times what it began with
WORK_PER_GENERATION = 4000  # cell-generations that erratic growth may cost, times the limit
USUAL_LIMIT = 1_000_000  # A lower limit does not lower the bound on work.
FURTHER = 4  # times the limit, as advice on how to look further
LEAST_STRIDE = 1024  # generations between samples
MOST_SAMPLES = 16  # between two checkpoints
CHEAP_LOOK = 1 << 24  # cell-generations, within which no look is worth sparing
CHEAP_WATCH = 1 << 29  # cell-generations, within which an engine may watch what is growing
YOUTH = 1 << 16  # Past this age a look is dear, however few the cells.
RISE = 1.25  # A pattern is growing if its peak is this many times that of half its age ago.
FALL = 0.6  # It is erratic if it also falls to this share of a peak.


class Bound(NamedTuple):
    """What stopped a search, and how a user gets past it."""

    why: str
    further: str


def sampled_ages(after: int, checkpoint: int) -> Iterator[int]:
    """The ages at which to count the cells on the way to a checkpoint, which is the last of them.

    The others are each one short of a round number. A replicator is at its largest there, and at
    a power of two it is only a few copies of its seed.
    """
    stride = max(LEAST_STRIDE, (checkpoint - after) // MOST_SAMPLES)
    yield from range(after + stride - 1, checkpoint - 1, stride)
    if checkpoint - 1 > after:
        yield checkpoint - 1
    yield checkpoint


class Trend:
    """The populations that have been sampled so far, and what follows from them."""

    def __init__(self, population: int, limit: int) -> None:
        self._first = population
        self._limit = max(limit, USUAL_LIMIT)
        self._most_work = WORK_PER_GENERATION * self._limit
        self._age = 0
        self._populations = {0: population}

    def record(self, age: int, population: int) -> None:
        self._age = age
        self._populations[age] = population

    @property
    def population(self) -> int:
        return self._populations[self._age]

    @property
    def usual_population(self) -> int:
        """The population, or half its recent peak if it has just fallen far below that."""
        return max(self.population, max(self._recent()) // 2)

    @property
    def bound_passed(self) -> Bound | None:
        most_cells = MOST_GROWTH + 4 * self._first
        if self.population > most_cells:
            return Bound(
                f"it has grown past {most_cells:,} cells", "a plain -n runs it with no such bound"
            )
        is_at_its_peak = self.population == max(self._recent())
        if self._is_past_its_work() and is_at_its_peak and self._is_erratic():
            return Bound(
                "it grows erratically, and its new cells times its age have passed "
                f"{self._most_work:,}",
                f"-n {FURTHER * self._limit} looks further",
            )
        return None

    @property
    def is_worth_watching(self) -> bool:
        """Whether the engine should look for ash as it runs, which keeps it from leaping."""
        return self.population * self._age <= CHEAP_WATCH or not self._is_growing()

    @property
    def may_be_ash(self) -> bool:
        """Whether a long look for ash is worth its cost. If not, a later checkpoint has one."""
        if self._age > YOUTH:
            return not self._has_set_a_record()
        return self._is_cheap() or not self._is_growing()

    @property
    def may_rise_steadily(self) -> bool:
        """Likewise for a gun or a puffer, which sets records and loses few of its cells."""
        if self._is_cheap():
            return True
        if self._is_growing():
            return not (self._has_fallen() or self._is_past_its_work())
        return self._age <= YOUTH or self._has_set_a_record()

    def _recent(self) -> list[int]:
        """The samples from the second half of its life."""
        return [count for age, count in self._populations.items() if age > self._age // 2]

    def _earlier_peak(self) -> int:
        return max(count for age, count in self._populations.items() if age <= self._age // 2)

    def _is_past_its_work(self) -> bool:
        return (self.population - self._first) * self._age > self._most_work

    def _is_erratic(self) -> bool:
        return self._is_growing() and self._has_fallen()

    def _is_cheap(self) -> bool:
        return self._age <= YOUTH and max(self._recent()) * self._age <= CHEAP_LOOK

    def _is_growing(self) -> bool:
        return max(self._recent()) > RISE * self._earlier_peak()

    def _has_set_a_record(self) -> bool:
        return max(self._recent()) > self._earlier_peak()

    def _has_fallen(self) -> bool:
        peak = 0
        for population in self._recent():
            if population < FALL * peak:
                return True
            peak = max(peak, population)
        return False
