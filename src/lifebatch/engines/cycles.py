"""Finds where a run begins to repeat: exactly, in bounded memory, and at almost no cost.

The run is fingerprinted once a stride, and the fingerprints are kept. When there are too many, the
stride doubles and every other one is dropped. A cycle whose period suits the stride shows up as two
equal entries. Any other is caught by a *sweep*, which looks up every generation for one stride:
one of those is a whole number of periods after an entry. There is a sweep at each doubling, and
one at the limit.

A fingerprint only ever suggests a cycle. It is then proved, and measured, by comparing cells.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isqrt
from typing import NamedTuple

from lifebatch.core.cells import Grid
from lifebatch.engines.base import Engine

FEWEST_ENTRIES = 1 << 10
MOST_ENTRIES = 1 << 14
LONG_RUN = 1 << 13
SWEEP_BATCH = 1 << 12


@dataclass(frozen=True)
class Cycle:
    """Generation ``start`` is the first that comes again, which it does ``period`` later."""

    start: int
    period: int


class _Repeat(NamedTuple):
    """The engine stands ``elapsed`` generations on, in a cycle whose period divides ``length``."""

    elapsed: int
    length: int
    likely_start: tuple[int, int]  # the cycle probably starts after the first, and by the second


class _CycleSearch:
    def __init__(self, engine: Engine, limit: int) -> None:
        self.engine = engine
        self.limit = limit
        self.elapsed = 0
        # A longer stride takes fewer fingerprints, but makes the last sweep longer.
        natural = engine.natural_stride * (2 if limit >= LONG_RUN else 1)
        self.stride = max(1, min(natural, limit // 8))
        self.capacity = max(FEWEST_ENTRIES, min(isqrt(limit) // 2 * 2, MOST_ENTRIES))
        self.entries = {engine.fingerprint(): [0]}

    def run_to_limit(self, *, may_overshoot: bool) -> _Repeat | None:
        while self.elapsed < self.limit:
            remaining = self.limit - self.elapsed
            if self.elapsed >= self.capacity * self.stride:
                self._thin()
                stride = 1
                count = min(self.stride, remaining)
            elif remaining < self.stride:
                stride = remaining
                count = 1
            else:
                # Looking ahead in batches is cheap, but overshoots a repeat by up to a batch.
                strides_run = self.elapsed // self.stride
                count = min(8 + strides_run // 4, self.capacity - strides_run)
                stride = self.stride
                count = max(1, min(count, remaining // self.stride))
            if repeat := self.look(stride, count, may_overshoot):
                return repeat
        return None

    def look(self, stride: int, count: int, may_overshoot: bool) -> _Repeat | None:
        for first in range(0, count, SWEEP_BATCH):
            fingerprints = self.engine.fingerprints(stride, min(SWEEP_BATCH, count - first))
            generation = self.elapsed
            self.elapsed += stride * len(fingerprints)
            for fingerprint in fingerprints:
                generation += stride
                for earlier in self.entries.get(fingerprint, ()):
                    length = generation - earlier
                    can_prove = may_overshoot or self.elapsed + length <= self.limit
                    if can_prove and self._proves(length):
                        bracket = (earlier - self.stride, earlier)
                        return _Repeat(self.elapsed + length, length, bracket)
                if generation % self.stride == 0 or generation == self.limit:
                    self.entries.setdefault(fingerprint, []).append(generation)
        return None

    def _proves(self, length: int) -> bool:
        before = self.engine.snapshot()
        self.engine.advance(length)
        if self.engine.snapshot() == before:
            return True
        self.engine.load(before)
        return False

    def _thin(self) -> None:
        self.stride *= 2
        kept = {
            fingerprint: [generation for generation in generations if generation % self.stride == 0]
            for fingerprint, generations in self.entries.items()
        }
        self.entries = {fingerprint: found for fingerprint, found in kept.items() if found}


def advance_skipping(engine: Engine, generations: int) -> int | None:
    """Advances, leaping whole cycles. Returns a multiple of the period if it found one."""
    repeat = _CycleSearch(engine, generations).run_to_limit(may_overshoot=False)
    if repeat:
        engine.advance((generations - repeat.elapsed) % repeat.length)
    return repeat.length if repeat else None


def advance_to_cycle(engine: Engine, limit: int) -> Cycle | None:
    """Advances to the first generation that equals an earlier one, or else by ``limit``.

    The cycle's start is counted from the engine's present state.
    """
    if found := engine.find_cycle(limit):
        return Cycle(*found)
    first = engine.snapshot()
    search = _CycleSearch(engine, limit)
    repeat = search.run_to_limit(may_overshoot=True)
    if not repeat:
        last = engine.snapshot()
        repeat = search.look(1, search.stride, may_overshoot=True)
        if not repeat:
            engine.load(last)
            return None
    period = _least_period(engine, repeat.length)
    start = _least_start(engine, first, period, repeat)
    if start + period <= limit:
        return Cycle(start, period)
    engine.load(first)
    engine.advance(limit)
    return None


def _least_period(engine: Engine, length: int) -> int:
    now = engine.snapshot()
    for prime in _primes_of(length):
        while length % prime == 0:
            engine.advance(length // prime)
            before = now
            now = engine.snapshot()
            if now != before:
                break
            length //= prime
    return length


def _primes_of(number: int) -> Iterator[int]:
    prime = 2
    while prime * prime <= number:
        if number % prime == 0:
            yield prime
            while number % prime == 0:
                number //= prime
        prime += 1
    if number > 1:
        yield number


def _least_start(engine: Engine, first: Grid, period: int, repeat: _Repeat) -> int:
    """Bisects for the first generation that comes again, and leaves the engine there."""
    outside = -1  # the last generation known to lie before the cycle
    inside = repeat.elapsed  # the first known to lie in it
    base = first
    base_generation = 0
    guesses = iter((*repeat.likely_start, 0))
    while inside - outside > 1:
        middle = (outside + inside) // 2
        probe = next((guess for guess in guesses if outside < guess < inside), middle)
        engine.load(base)
        engine.advance(probe - base_generation)
        grid = engine.snapshot()
        engine.advance(period)
        if engine.snapshot() == grid:
            inside = probe
        else:
            outside = probe
            base = grid
            base_generation = probe
    engine.load(base)
    engine.advance(inside - base_generation)
    return inside
