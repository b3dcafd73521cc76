import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifebatch import Cycle, Pattern, Rule, Topology, World
from lifebatch.core.cells.grid import Grid
from lifebatch.engines import cycles
from lifebatch.engines.base import Engine

import oracle
from helpers import GLIDER, cells, lit, noise, parse


class Counter(Engine):
    """Runs through ``start`` states and then round ``period`` more, with a hash of any quality."""

    ticks = 0

    def __init__(self, start, period, hashes):
        self.start, self.period, self.hashes, self.state, self.ticks = start, period, hashes, 0, 0

    def after(self, ticks):
        return min(ticks, self.start + (ticks - self.start) % self.period)

    def load(self, grid):
        self.state = grid

    def snapshot(self):
        return self.state

    def step(self, most):
        self.state, self.ticks = self.after(self.state + most), self.ticks + most
        return most

    def fingerprint(self):
        return self.state % self.hashes


@pytest.fixture
def small_table(monkeypatch):
    monkeypatch.setattr(cycles, "FEWEST_ENTRIES", 4)
    monkeypatch.setattr(cycles, "MOST_ENTRIES", 4)


counters = st.builds(
    Counter, st.integers(0, 3000), st.integers(1, 3000), st.sampled_from([7, 10**9])
)


@pytest.mark.usefixtures("small_table")
@given(counters, st.sampled_from([-1000, -2, -1, 0, 1, 61, 5000]))
def test_a_cycle_is_found_exactly_when_it_closes_within_the_limit(engine, slack):
    limit = max(0, engine.start + engine.period + slack)
    found = cycles.advance_to_cycle(engine, limit)
    assert found == (Cycle(engine.start, engine.period) if slack >= 0 else None)
    assert engine.state == (engine.start if found else engine.after(limit))


@pytest.mark.usefixtures("small_table")
@given(counters, st.integers(0, 20_000) | st.just(10**15 + 7))
def test_skipping_lands_where_stepping_would(engine, generations):
    cycles.advance_skipping(engine, generations)
    assert engine.state == engine.after(generations)
    assert engine.ticks < 10**8


def test_a_search_that_finds_nothing_adds_few_ticks_and_little_memory():
    engine = Counter(10**9, 1, 10**9)
    tracemalloc.start()
    found = cycles.advance_to_cycle(engine, 10**6)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found is None
    assert peak < 10**6  # Keeping every fingerprint would take more than twice this.
    assert engine.ticks < 1.002 * 10**6


@pytest.mark.parametrize("key", range(6))
@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_soups_match_the_oracle(key, edges):
    soup = noise(9, 7, key)
    world = World(Pattern(grid=Grid.from_numpy(soup), generation=5, topology=Topology(edges, 9, 7)))
    start, period = oracle.first_repeat(lit(soup), size=(9, 7), wrap=edges == "wrap")
    assert world.advance_until_stable() == Cycle(5 + start, period)
    assert world.generation == 5 + start + period
    assert cells(world.snapshot()) == oracle.evolve(
        lit(soup), start, size=(9, 7), wrap=edges == "wrap"
    )


@pytest.mark.parametrize(("size", "period"), [((8, 8), 32), ((8, 6), 96), ((67, 13), 3484)])
def test_a_glider_comes_home(size, period):
    assert World(parse(GLIDER), size=size).advance_until_stable(period) == Cycle(0, period)
    assert World(parse(GLIDER), size=size).advance_until_stable(period - 1) is None


def test_a_vast_number_of_generations_ends_at_once():
    far, near = (World(parse(GLIDER), size=8) for _ in range(2))
    for leap in (10**15 + 7, 2**62):
        far.advance(leap)
        near.advance(leap % 32)
        assert far.snapshot().grid == near.snapshot().grid


def test_on_the_plane_a_cycle_stays_in_place():
    assert World(parse("3o$bo!"), edges="none").advance_until_stable() == Cycle(9, 2)
    assert World(parse("o!"), edges="none", rule=Rule("B3/S23")).advance_until_stable() == Cycle(
        1, 1
    )
    assert World(parse(GLIDER), edges="none").advance_until_stable(2000) is None
