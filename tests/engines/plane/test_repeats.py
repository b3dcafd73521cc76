"""Leaps on the plane without HashLife, against the same runs a step at a time."""

import random

import pytest
from table_oracle import Table

from lifebatch import Box, Grid, LimitError, Pattern, Rule, World
from lifebatch.core import PLANE, Schedule
from lifebatch.engines import Resources, new_engine
from lifebatch.engines.plane import repeats
from lifebatch.engines.run import Run

from helpers import drawn, grid_of, table_rule

BLOCK = Grid.from_numpy([[1, 1], [1, 1]])
BLINKER = Grid.from_numpy([[1, 1, 1]])
GLIDER = grid_of(drawn(".O. ..O OOO"))  # It flies south-east.
SHIP = Grid.from_states([[1, 2], [1, 2]])  # It flies west under Brian's Brain.
# Kellie Evans's bug, which flies 5 cells west in 6 generations under Bosco's rule.
BUG = grid_of(
    drawn(
        """....OOOO... ..OOOOOOO.. OOOOOOOOOO. OOOOO....OO OOOOO.....O
        OOOOO.....O OOOOO....OO OOOOOOOOOO. ..OOOOOOO.. ....OOOO..."""
    )
)


@pytest.fixture
def without_hashlife(monkeypatch):
    monkeypatch.setenv("LIFEBATCH_ENGINE", "numpy")


def run_of(rule, grid):
    return Run(Pattern(grid=grid, rule=rule, topology=PLANE), Resources())


def stepped(rule, grid, generations):
    engine = new_engine(Rule(rule), PLANE, Resources())
    engine.load(grid)
    engine.advance(generations)
    return engine.snapshot()


def test_a_still_life():
    assert run_of("R2,C0,M1,S4..4,B20..20,NM", BLOCK).grid_at(10**15) == BLOCK


def test_a_bug_in_any_phase():
    run = run_of("Bosco", BUG)
    for laps, phase in [(10**12, 0), (2 * 10**12, 5), (3 * 10**12, 2)]:
        assert run.grid_at(6 * laps + phase) == stepped("Bosco", BUG, phase).moved(-5 * laps, 0)


def test_bugs_that_fly_apart():
    north = BUG.turned("transpose").moved(40, -40)
    far = run_of("Bosco", BUG | north).grid_at(6 * 10**12)
    assert far == BUG.moved(-5 * 10**12, 0) | north.moved(0, -5 * 10**12)


@pytest.mark.usefixtures("without_hashlife")
def test_pieces_of_different_periods_and_states():
    far = run_of("Life", BLINKER | GLIDER.moved(9, 9)).grid_at(4 * 10**12 + 1)
    assert far == stepped("Life", BLINKER | GLIDER.moved(10**12 + 9, 10**12 + 9), 1)
    east = SHIP.turned("flip-x").moved(9, 0)
    far = run_of("/2/3", SHIP | east).grid_at(10**12)
    assert far == SHIP.moved(-(10**12), 0) | east.moved(10**12, 0)


@pytest.mark.usefixtures("without_hashlife")
def test_a_rule_table():
    runner = Table(3, "oneDimensional", "none", {}, [[0, 1, 0, 1], [1, 0, 0, 0]])
    start = Grid.from_states([[2, 0, 1]])
    far = run_of(table_rule(runner.text()), start).grid_at(10**12)
    assert far == Grid.from_states([[2]]) | grid_of({(2 + 10**12, 0)})


@pytest.mark.usefixtures("without_hashlife")
@pytest.mark.parametrize("lane", [-7, -2, 0, 3, 6])
def test_a_far_collision_is_not_leapt_over(lane):
    near = stepped("Life", GLIDER | BLOCK.moved(20 + lane, 20), 1000)
    far = run_of("Life", GLIDER | BLOCK.moved(10**9 + 20 + lane, 10**9 + 20))
    assert far.grid_at(4 * 10**9 + 1000) == near.moved(10**9, 10**9)


def test_pieces_are_apart_for_as_long_as_is_said():
    draw = random.Random(1)

    def piece():
        hull = Box(draw.randint(-30, 30), draw.randint(-30, 30), draw.randint(1, 9), 4)
        return repeats.Piece(BLOCK, draw.randint(1, 3), *draw.choices((-1, 0, 1), k=2), hull)

    def can_meet(one, other, time):
        """At a multiple of both periods."""
        here, there = (
            each.hull.moved(each.dx * time // each.period, each.dy * time // each.period).grown(2)
            for each in (one, other)
        )
        return bool(here & there)

    for _ in range(500):
        pair = piece(), piece()
        meeting = next((time for time in range(0, 600, 6) if can_meet(*pair, time)), None)
        assert meeting is None or repeats._time_apart(*pair, 2) <= meeting


def test_a_shape_that_comes_again_in_other_states_has_not_repeated():
    run = run_of("R2,C256,S,B", Grid.from_states([[1]]))
    engine = run.engine
    assert repeats._repeating(engine.snapshot(), engine, deadline=float("inf")) is None


def test_rows_of_counts():
    run = run_of("Bosco", BUG)
    tallies = [tally for _, tally in run.counts(Schedule(0, 6 * 10**12, 6 * 10**11))]
    assert [tally.populations for tally in tallies] == [[BUG.population]] * 11
    assert [tally.births for tally in tallies[1:]] == [[BUG.population]] * 10
    assert tallies[-1].bounds == BUG.bounds.moved(-5 * 10**12, 0)


def test_the_limit_on_coordinates():
    world = World(Pattern(grid=BUG, rule="Bosco"), edges="none")
    with pytest.raises(LimitError, match=r"2\^62"):
        world.advance(2**63 - 1)
    reached = world.generation
    world.advance(-reached % 6)
    assert world.snapshot().grid == BUG.moved(-5 * world.generation // 6, 0)


def test_a_restart_forgets_the_future():
    run = run_of("Bosco", BUG)
    run.advance(10**9)
    east = BUG.turned("flip-x")
    run.restart(east, 0)
    assert run.grid_at(6 * 10**9) == east.moved(5 * 10**9, 0)
