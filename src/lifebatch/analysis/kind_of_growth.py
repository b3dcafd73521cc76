"""Follows the population of a pattern from checkpoint to checkpoint, to say how it grows.

A census needs to know only that a pattern is a gun or a puffer. To classify one takes more:

- A parabola is neither, so it ends the search as soon as it has passed its test far ahead.
- So does a line, once the pattern is old enough for any emitter to have been found.
- A gun whose streams seem about to cross is a gun after all, if its line passes that test.
"""

from lifebatch.analysis.growth.guns_and_puffers import (
    Growth,
    Rise,
    Sample,
    crossing_time,
    emitter_of,
    proven,
)
from lifebatch.analysis.growth.population_curves import (
    LINEAR,
    QUADRATIC,
    Curve,
    curve_of,
    try_far_ahead,
)
from lifebatch.analysis.repeats.orbits import Orbits
from lifebatch.analysis.settling.search import LEAST_LOOK
from lifebatch.core.cells import Grid

LONG_COUNT = 4096  # generations that are counted of a swelling pattern, for a parabola's period
SWELLING = 1.5  # the factor by which such a pattern's population rises while its age doubles
MATURE_AGE = 4096  # from which a line with no emitter is taken to have none
MATURE_POPULATION = 1 << 15  # likewise, since each look for an emitter is dear by then
LEAST_TESTED = 1 << 17  # generations ahead, to which a curve must hold
MOST_TESTED = 1 << 22  # generations ahead, to which it is tested if that is little work


class GrowthWatch:
    def __init__(self) -> None:
        # This is the latest line that was seen, with any emitter, unless it was tested.
        self._line: tuple[Sample, Curve, Growth | None] | None = None
        self._tested_to = -1  # No curve that was seen before this generation is tested again.

    def look(self, orbits: Orbits, grid: Grid, generation: int, age: int) -> Growth | Rise | None:
        """As ``growth_of``, but it also finds a parabola, or a line that has no emitter."""
        sample = Sample(orbits, grid, generation)
        curve = curve_of(sample.populations(age), LINEAR)
        if not curve:
            return self._as_a_parabola(sample, age)
        emitter = emitter_of(sample, curve)
        if growth := proven(emitter, sample, curve):
            return growth
        self._line = sample, curve, emitter
        is_mature = age >= MATURE_AGE or grid.population >= MATURE_POPULATION
        if is_mature and not emitter:
            return self.conclusion()
        return None

    def conclusion(self) -> Growth | Rise | None:
        """What can be said of the latest line, for which no gun or puffer was proven."""
        if not self._line:
            return None
        sample, curve, emitter = self._line
        self._line = None
        seen_to = self._holds_to(sample, curve)
        if seen_to is None:
            return None
        if not emitter:
            return Rise(LINEAR, seen_to)
        if emitter.motion.moves and not emitter.is_clear:
            return None  # A puffer's least period is not known until its way is clear.
        return emitter._replace(seen_to=seen_to)

    def _as_a_parabola(self, sample: Sample, age: int) -> Rise | None:
        if sample.populations(age).max(initial=0) < SWELLING * sample.grid.population:
            return None
        window = max(age, LONG_COUNT) if age >= LEAST_LOOK else age
        parabola = curve_of(sample.populations(window), QUADRATIC)
        seen_to = self._holds_to(sample, parabola) if parabola else None
        return None if seen_to is None else Rise(QUADRATIC, seen_to)

    def _holds_to(self, sample: Sample, curve: Curve) -> int | None:
        """The generation to which it was tested, if it passed and that is far enough."""
        if sample.generation < self._tested_to:
            return None
        needed = max(LEAST_TESTED, crossing_time(sample.grid))
        trial = try_far_ahead(curve, sample.grid, sample.orbits.plane, max(needed, MOST_TESTED))
        self._tested_to = sample.generation + trial.age // 2
        if trial.has_failed or trial.age < needed:
            return None
        return sample.generation + trial.age
