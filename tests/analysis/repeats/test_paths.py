"""When moving things meet, and what follows from that for ash and for guns."""

from itertools import product

import pytest

import lifebatch
from lifebatch import Box, Pattern
from lifebatch.analysis.repeats.orbits import Orbits
from lifebatch.analysis.repeats.paths import Path, Velocity, encounter
from lifebatch.analysis.settling.search import as_islands
from lifebatch.analysis.side_runs import Plane
from lifebatch.engines import Resources

from helpers import needs_speed

CELL = Path.of(Box(0, 0, 1, 1))


def test_cells_are_within_reach_if_they_share_a_neighbour():
    for x, y in product(range(-4, 5), repeat=2):
        share_a_neighbour = max(abs(x), abs(y)) <= 2
        assert (encounter(CELL, CELL.moved(x, y)) is not None) == share_a_neighbour


@pytest.mark.parametrize("direction", [1, -1])
def test_a_span_is_rounded_outwards(direction):
    mover = Path.of(Box(-9 * direction, 0, 1, 1), Velocity(2 * direction, 0, 5))
    # It is within reach after a move of from 7 to 11 cells, at 17.5 to 27.5 generations.
    assert encounter(mover, CELL) == (17, 28)


def test_spaceships_that_keep_pace_must_be_seen_in_every_mix_of_phases():
    period_12 = lifebatch.read(":xq12_fh1i0i1hfzw8sms8zxfjf")
    period_16 = lifebatch.read(":xq16_gcbgzvgg826frc")
    fleet = period_12.grid | period_16.grid.turned("flip-y").moved(40, 0)
    orbits = Orbits(Plane.of(period_12, Resources()))
    assert as_islands(orbits, fleet, 0, window=44) is None
    assert as_islands(orbits, fleet, 0, window=48).motion == (0, -24, 48)


@needs_speed
@pytest.mark.parametrize(("dx", "kind"), [(-1000, "gun"), (1000, "unknown")])
def test_guns_whose_streams_will_cross_are_not_a_gun(monkeypatch, dx, kind):
    # The population is not counted for so long that it would show the crash.
    monkeypatch.setattr("lifebatch.analysis.growth.guns_and_puffers.MOST_COUNTED", 1 << 16)
    fires_right = lifebatch.read(":gosper-glider-gun").grid
    fires_left = fires_right.turned("flip-x")
    # The second is so much lower that the leading gliders miss each other.
    pair = Pattern(grid=fires_right | fires_left.moved(dx, 100))
    assert lifebatch.classify(pair, generations=300).kind == kind
