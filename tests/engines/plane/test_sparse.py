"""The map of patches, and its handover to HashLife, against the oracle."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifebatch
from lifebatch import Grid, Pattern, Rule, World, engines
from lifebatch.engines.base import Engine, joined_tally, tally_of
from lifebatch.engines.islands import pairs_in
from lifebatch.world import run_of

import oracle
from helpers import GLIDER_CELLS, GUN, cells, grid_of, in_a_tree, noise, shifted
from strategies import cell_sets, rules

plane = pytest.importorskip("lifebatch.engines.plane.switching", exc_type=ImportError)
engine_costs = pytest.importorskip("lifebatch.engines.plane.engine_costs", exc_type=ImportError)
SparseEngine = plane.SparseEngine

LIFE = Rule("Life")
each_vector_set = pytest.mark.parametrize("vectors", engines.vector_sets())
quiet_rules = rules.filter(lambda rule: not rule.table[0])
BLINKER = {(0, 0), (1, 0), (2, 0)}


def loaded(live, rule=LIFE, vectors=None, kind=SparseEngine, max_memory=1 << 30):
    engine = kind(rule, vectors=vectors or engines.vector_sets()[0], max_memory=max_memory)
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


@pytest.mark.parametrize("is_tree", [False, True])
@pytest.mark.parametrize("turn_cost", [0.01, 4, 1000])
def test_handing_over_and_back_changes_nothing(monkeypatch, turn_cost, is_tree):
    for name, value in {
        "TURN_COST": turn_cost,
        "LEAF_COST": 0,
        "MOVE_COST_PER_PATCH": 0,
        "MOVE_COST": 10,
        "LEARNING_TURNS_PER_PATCH": 0,
        "COOLING": 0,
    }.items():
        monkeypatch.setattr(engine_costs, name, value)
    soup = Grid.from_numpy(noise(200, 200))
    engine, steady = (
        loaded(in_a_tree(soup) if is_tree else soup, kind=plane.SwitchingEngine),
        loaded(soup),
    )
    for step in (1500, 1, 1, 3000, 7):
        engine.advance(step), steady.advance(step)
        assert (engine.snapshot(), engine.ticks) == (steady.snapshot(), steady.ticks)


@pytest.mark.parametrize(("plenty", "is_kept"), [(engine_costs.PLENTY, True), (1 << 40, False)])
def test_hashlife_keeps_its_table_between_turns_if_there_is_room(monkeypatch, plenty, is_kept):
    from lifebatch.engines.plane.hashlife import HashLifeEngine

    turns = []
    load = HashLifeEngine.load

    def watched_load(engine, grid):
        turns.append(engine)
        load(engine, grid)

    monkeypatch.setattr(HashLifeEngine, "load", watched_load)
    monkeypatch.setattr(engine_costs, "PLENTY", plenty)
    monkeypatch.setattr(engine_costs, "COOLING", 0)
    monkeypatch.setattr(engine_costs, "TURN_COST", 20)
    monkeypatch.setattr(engine_costs, "MOVE_COST_PER_PATCH", 0)
    monkeypatch.setattr(engine_costs, "MOVE_COST", 10)
    monkeypatch.setattr(engine_costs, "LEARNING_TURNS_PER_PATCH", 0)
    soup = Grid.from_numpy(noise(200, 200))
    engine, steady = loaded(soup, kind=plane.SwitchingEngine), loaded(soup)
    for step in (500, 20_000):
        engine.advance(step)
        steady.advance(step)
    assert (engine.snapshot(), engine.ticks) == (steady.snapshot(), steady.ticks)
    assert (turns[0] is turns[1]) == is_kept


def test_when_patches_fill_the_memory_hashlife_goes_on():
    gun = lifebatch.read(GUN).grid
    engine, cramped = (
        loaded(gun, kind=plane.SwitchingEngine, max_memory=200_000),
        loaded(gun, max_memory=200_000),
    )
    with pytest.raises(MemoryError):
        cramped.advance(30_000)
    for _ in range(300):
        engine.advance(100)
    assert engine.snapshot().population == 36 + 5000


@pytest.mark.parametrize("key", range(12))
def test_looking_for_the_end_changes_no_cell(key):
    """Though it sets escaping gliders aside, and puts them back."""
    soup = Grid.from_numpy(noise(40, 40, key))
    looking, plain = loaded(soup), loaded(soup)
    for most in (301, 700, 20_000):
        done, islands = looking.settle(most)
        before = plain.advance(max(0, done - 12)) or plain.snapshot()
        plain.advance(min(done, 12))
        assert (looking.snapshot(), done <= most) == (plain.snapshot(), True)
        if islands is not None:
            assert set().union(
                *(shifted(pairs_in(shape), x, y) for shape, x, y in islands)
            ) == cells(before)
    assert islands is not None


@given(live=cell_sets(-30, 30, most=25))
@settings(max_examples=15)
def test_islands_are_as_numpy_finds_them(live):
    engine = loaded(live)
    assert sorted(engine.islands(8)) == sorted(Engine.islands(loaded(live), 8))
