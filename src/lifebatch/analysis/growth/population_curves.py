"""Whether a population follows a line or a parabola, period after period, and keeps to it.

Take the population once in each period. On a line, the differences between those counts are all
the same. On a parabola, the differences between the differences are. Each phase has a line or a
parabola of its own, since a stream of ships that pulse together swings ever wider.

A population may rise in a perfect line for 24,000 generations and then do something else, as when
a stream catches up with a slower ship. So a curve is put to the test: it foretells the population
far ahead, and HashLife leaps there. That costs little for just those patterns that are regular.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lifebatch.analysis.side_runs import Plane
from lifebatch.core.cells import Grid, Ints
from lifebatch.engines import chosen_vectors

LINEAR = 1
QUADRATIC = 2
SIFTED_PHASES = 8  # phases in which every period is tried at once, before any is tried in full
MOST_TURNS = 1 << 24  # of HashLife's loops, in testing one curve


class Curve(NamedTuple):
    degree: int
    period: int
    populations: Ints  # These are of the ages from 1 on, counted from the grid that was run.

    def at(self, age: int) -> int:
        """The population that it foretells, by Newton's forward differences."""
        laps, phase = divmod(age - 1, self.period)
        counts = self.populations[phase :: self.period]
        orders = range(self.degree + 1)
        return sum(comb(laps, order) * int(np.diff(counts, order)[0]) for order in orders)


def curve_of(populations: ArrayLike, degree: int) -> Curve | None:
    """With the least period in which every phase rises, and is seen to do so twice alike."""
    counts = np.asarray(populations)
    samples = degree + 2
    periods = np.arange(1, len(counts) // samples + 1)
    for phase in range(min(SIFTED_PHASES, len(periods))):
        sampled = counts[phase + np.outer(periods, np.arange(samples))]
        periods = periods[np.diff(sampled, degree + 1)[:, 0] == 0]
    for period in periods.tolist():
        gains = counts
        for _ in range(degree):
            gains = gains[period:] - gains[:-period]
        if np.array_equal(gains[period:], gains[:-period]):
            return Curve(degree, period, counts) if gains.min() > 0 else None
    return None


class Trial(NamedTuple):
    """How far a curve was tested, and whether it failed there."""

    age: int
    has_failed: bool = False


def try_far_ahead(curve: Curve, grid: Grid, plane: Plane, horizon: int) -> Trial:
    """Tests it at ages that double, up to the horizon or to a bound on the work.

    HashLife is in C, so with NumPy alone nothing is tested.
    """
    vectors = chosen_vectors()
    if not vectors:
        return Trial(0)
    from lifebatch.engines.plane.hashlife import HashLifeEngine  # It needs the C to load.

    engine = HashLifeEngine(plane.rule, vectors=vectors, max_memory=plane.resources.max_memory)
    engine.load(grid)
    age = 0
    turns_left = MOST_TURNS
    # The first leap is the least power of two that passes what has been counted.
    leap = 1 << len(curve.populations).bit_length()
    while age < horizon and turns_left > 0:
        done, turns = engine.leap_within(leap, turns_left)
        if not done:
            break
        age += done
        if engine.population != curve.at(age):
            return Trial(age, has_failed=True)
        turns_left -= turns
        leap = age
    return Trial(age)
