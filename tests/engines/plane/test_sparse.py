"""The map of patches, against the oracle."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifebatch import Grid, Pattern, Rule, World, engines
from lifebatch.engines.base import Engine, joined_tally, tally_of
from lifebatch.engines.islands import pairs_in
from lifebatch.world import run_of

import oracle
from helpers import GLIDER_CELLS, cells, grid_of, noise, shifted
from strategies import cell_sets, rules

SparseEngine = pytest.importorskip(
    "lifebatch.engines.plane.sparse", exc_type=ImportError
).SparseEngine

LIFE = Rule("Life")
each_vector_set = pytest.mark.parametrize("vectors", engines.vector_sets())
quiet_rules = rules.filter(lambda rule: not rule.table[0])
BLINKER = {(0, 0), (1, 0), (2, 0)}


def loaded(live, rule=LIFE, vectors=None, max_memory=1 << 30):
    engine = SparseEngine(rule, vectors=vectors or engines.vector_sets()[0], max_memory=max_memory)
    engine.load(live if isinstance(live, Grid) else grid_of(live))
    return engine


@each_vector_set
@given(
    live=cell_sets(-30, 30, most=25),
    rule=quiet_rules,
    steps=st.lists(st.integers(0, 6), max_size=3),
)
def test_across_the_borders_of_patches(vectors, live, rule, steps):
    engine = loaded(live, rule, vectors)
    for step in steps:
        engine.advance(step)
        live = oracle.evolve(live, step, rule.table)
        assert cells(engine.snapshot()) == live


@given(
    x=st.integers(-26, 26),
    y=st.integers(-26, 26),
    flip=st.sampled_from([(1, 1), (1, -1), (-1, 1), (-1, -1)]),
)
@settings(max_examples=15)
def test_a_glider_wakes_what_sleeps_in_its_way(x, y, flip):
    live = {
        (flip[0] * i, flip[1] * j)
        for i, j in shifted(GLIDER_CELLS | shifted(BLINKER, 30, 31), x, y)
    }
    engine = loaded(live)
    engine.advance(141)
    assert cells(engine.snapshot()) == oracle.evolve(live, 141)


def test_sleepers_cost_nothing_and_outlive_a_collection():
    blinkers = set().union(*(shifted(BLINKER, 24 * n + 10, -48) for n in range(50)))  # on a border
    engine = loaded(blinkers | GLIDER_CELLS)
    engine.advance(40_001)
    glider = oracle.evolve(shifted(GLIDER_CELLS, 10_000, 10_000))
    assert cells(engine.snapshot()) == oracle.evolve(blinkers) | glider
    assert (engine.busyness.work < 50_000, engine.busyness.patches < 400) == (True, True)


@each_vector_set
@settings(max_examples=20)
@given(
    live=cell_sets(-30, 30, most=12),
    rule=st.sampled_from([LIFE, Rule("B2n3/S23-q")]),
    skip=st.integers(0, 40),
    stride=st.integers(1, 5),
    rows=st.integers(1, 12),
)
def test_a_tally_is_what_snapshots_would_give(vectors, live, rule, skip, stride, rows):
    live |= shifted(BLINKER, 70, 72)
    engine, watched = loaded(live, rule, vectors), loaded(live, rule, vectors)
    engine.advance(skip), watched.advance(skip)
    before = watched.snapshot()
    assert engine.tally(stride, rows) == tally_of(
        before, (watched.advance(stride) or watched.snapshot() for _ in range(rows))
    )
    assert engine.snapshot() == watched.snapshot()


@pytest.mark.parametrize("stride", [1, 7, 500])
def test_a_long_tally(stride):
    seed = Pattern(grid=Grid.from_numpy(noise(60, 60)))
    worlds = World(seed, edges="none"), World(seed, size=2200)
    free, bounded = (
        joined_tally(run_of(world).tallies(stride, 2000 // stride)) for world in worlds
    )
    assert (free.populations, free.births) == (bounded.populations, bounded.births)


def test_far_corners_and_long_runs():
    live = {(x - 2**62 + 9, 2**62 - 9) for x in range(200)} | shifted(BLINKER, 2**62 - 9, 9 - 2**62)
    engine = loaded(live)
    engine.advance(5)
    assert cells(engine.snapshot()) == oracle.evolve(live, 5)


@pytest.mark.parametrize("key", range(12))
def test_looking_for_the_end_changes_no_cell(key):
    """Though it sets escaping gliders aside, and puts them back."""
    soup = Grid.from_numpy(noise(40, 40, key))
    looking, plain = loaded(soup), loaded(soup)
    for most in (301, 700, 20_000):
        done, islands = looking.settle(most)
        plain.advance(done)
        assert (looking.snapshot(), done <= most) == (plain.snapshot(), True)
        if islands is not None:
            assert set().union(
                *(shifted(pairs_in(shape), x, y) for shape, x, y in islands)
            ) == cells(plain.snapshot())
    assert islands is not None


@given(live=cell_sets(-30, 30, most=25))
@settings(max_examples=15)
def test_islands_are_as_numpy_finds_them(live):
    engine = loaded(live)
    assert sorted(engine.islands(8)) == sorted(Engine.islands(loaded(live), 8))
