"""When things that move steadily come near enough to affect each other.

Each thing is a box with a velocity. Two boxes are within reach when they are so both across and
down. On each axis that lasts for one span of time, so they meet where the two spans overlap. Spans
are rounded outwards: a meeting may be foretold that does not happen, but none is missed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import gcd, inf
from typing import NamedTuple

from lifebatch.core import Box

REACH = 2  # Two cells further apart than this have no neighbour in common.


class Velocity(NamedTuple):
    """A move of ``dx``, ``dy`` in each ``period`` generations."""

    dx: int
    dy: int
    period: int

    @property
    def moves(self) -> bool:
        return self.dx != 0 or self.dy != 0

    def in_lowest_terms(self) -> Velocity:
        common = gcd(self.dx, self.dy, self.period)
        return Velocity(self.dx // common, self.dy // common, self.period // common)

    def shift_in(self, generations: int) -> tuple[int, int]:
        return self.dx * generations // self.period, self.dy * generations // self.period


STILL = Velocity(0, 0, 1)


class Path(NamedTuple):
    """Where a box is now, and how it moves. ``right`` and ``bottom`` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int
    velocity: Velocity

    @staticmethod
    def of(box: Box, velocity: Velocity = STILL) -> Path:
        return Path(box.x, box.y, box.right, box.bottom, velocity)

    def moved(self, dx: int, dy: int) -> Path:
        return Path(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy, self.velocity)


class Span(NamedTuple):
    """Generations, counted from now. Either end may be infinite."""

    first: float
    last: float

    @property
    def has_yet_to_end(self) -> bool:
        """Whether it will end, but has not."""
        return 0 <= self.last < inf


ALWAYS = Span(-inf, inf)


def encounter(one: Path, other: Path) -> Span | None:
    """When two boxes are within reach, if they ever are or were."""
    # The other is thought of as still, so that only the difference of the velocities counts.
    mine = one.velocity
    theirs = other.velocity
    period = mine.period * theirs.period
    dx = mine.dx * theirs.period - theirs.dx * mine.period
    dy = mine.dy * theirs.period - theirs.dy * mine.period
    across = _span_on_axis(other.left - one.right, other.right - one.left, dx, period)
    if across is None:
        return None
    down = _span_on_axis(other.top - one.bottom, other.bottom - one.top, dy, period)
    if down is None:
        return None
    first = max(across.first, down.first)
    last = min(across.last, down.last)
    return Span(first, last) if first <= last else None


def _span_on_axis(to_touch: int, to_pass: int, step: int, period: int) -> Span | None:
    """When a box that moves ``step`` a period is within reach.

    A move of ``to_touch`` would put it just before the other box, and ``to_pass`` just after it.
    """
    widest_gap = REACH - 1
    least = to_touch - widest_gap
    most = to_pass + widest_gap
    if step == 0:
        return ALWAYS if least <= 0 <= most else None
    arrival = least if step > 0 else most
    departure = most if step > 0 else least
    rounded_down = arrival * period // step
    rounded_up = -(-departure * period // step)
    return Span(rounded_down, rounded_up)


def encounters(paths: Iterable[Path], since: float) -> Iterator[Span]:
    """Those between paths of different velocities that have not ended before ``since``."""
    fleets: dict[Velocity, list[Path]] = defaultdict(list)
    for path in paths:
        fleets[path.velocity].append(path)
    hulls = {velocity: _hull(fleet) for velocity, fleet in fleets.items()}
    for pair in combinations(fleets, 2):
        few, many = sorted(pair, key=lambda velocity: len(fleets[velocity]))
        for path in fleets[few]:
            # Most paths miss a whole fleet, which spares a look at each of its members.
            if any(_encounters_with(path, [hulls[many]], since)):
                yield from _encounters_with(path, fleets[many], since)


def _encounters_with(path: Path, others: Iterable[Path], since: float) -> Iterator[Span]:
    for other in others:
        span = encounter(path, other)
        if span and span.last >= since:
            yield span


def _hull(fleet: Sequence[Path]) -> Path:
    lefts, tops, rights, bottoms, velocities = zip(*fleet, strict=True)
    return Path(min(lefts), min(tops), max(rights), max(bottoms), velocities[0])
