"""The unbounded plane, by HashLife, by patches, and by the grid that grows."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import lifebatch
from lifebatch import Grid, LimitError, Pattern, Rule, World, engines
from lifebatch.core.topology import PLANE

import oracle
from helpers import GLIDER, GLIDER_CELLS, GUN, cells, grid_of, noise, parse, shifted
from strategies import cell_sets, rules

ACORN, R_PENTOMINO = "bo$3bo$2o2b3o!", "b2o$2o$bo!"
needs_hashlife = pytest.mark.skipif(not engines.chosen_vectors(), reason="needs the native engine")
each_vector_set = pytest.mark.parametrize("vectors", engines.vector_sets())
quiet_rules = rules.filter(lambda rule: not rule.table[0])


def hashlife(rule, vectors, max_memory=1 << 30):
    from lifebatch.engines.plane.hashlife import HashLifeEngine

    return HashLifeEngine(rule, vectors=vectors, max_memory=max_memory)


def after(seed, generations, **keywords):
    world = World(parse(seed) if isinstance(seed, str) else seed, edges="none", **keywords)
    world.advance(generations)
    return world.snapshot().grid


@each_vector_set
@given(live=cell_sets(-20, 20, most=20), rule=quiet_rules, generations=st.integers(0, 9))
def test_hashlife_matches_the_oracle(vectors, live, rule, generations):
    engine = hashlife(rule, vectors)
    engine.load(grid_of(live))
    engine.advance(generations)
    assert cells(engine.snapshot()) == oracle.evolve(live, generations, rule.table)


@pytest.mark.parametrize("engine", [engines.chosen_vectors() or "numpy", "numpy"])
@settings(max_examples=12)
@given(key=st.integers(0, 99), rule=quiet_rules, steps=st.lists(st.integers(0, 70), max_size=3))
def test_the_plane_equals_a_torus_too_large_to_wrap(engine, key, rule, steps):
    seed = Pattern(grid=Grid.from_numpy(noise(20, 20, key)), rule=rule)
    torus = World(seed, size=460, at=(220, 220))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LIFEBATCH_ENGINE", engine)
        unbounded = World(seed, edges="none", at=(220, 220))
        for step in steps:
            unbounded.advance(step)
            torus.advance(step)
            assert unbounded.snapshot().grid == torus.snapshot().grid


@needs_hashlife
@settings(max_examples=10)
@given(key=st.integers(0, 99), side=st.sampled_from([0, 16, 200]), most=st.integers(1, 40_000))
@example(key=1, side=200, most=3100)
@example(key=1, side=0, most=30_000)
def test_no_step_passes_what_was_asked_as_a_soup_cools(key, side, most):
    grid, vectors = Grid.from_numpy(noise(side, side, key)), engines.chosen_vectors()
    engine = engines.new_engine(Rule("Life"), PLANE, engines.Resources())
    engine.load(grid)
    while left := most - engine.ticks:
        assert 0 < engine.step(left) <= left
    judge = hashlife(Rule("Life"), vectors)
    judge.load(grid)
    judge.advance(most)
    assert engine.snapshot() == judge.snapshot()


@each_vector_set
@pytest.mark.parametrize("max_memory", [60_000, 150_000, 600_000, 1 << 30])
def test_collecting_garbage_changes_nothing(vectors, max_memory):
    engine = hashlife(Rule("Life"), vectors, max_memory)
    engine.load(parse(ACORN).grid)
    engine.advance(5206)
    assert engine.snapshot().population == 633


@needs_hashlife
def test_too_little_memory_names_the_option():
    with pytest.raises(LimitError, match=r"64 KiB.*--max-memory"):
        after(Pattern(grid=Grid.from_numpy(noise(600, 600))), 5000, max_memory=1 << 16)


def test_published_populations():
    assert after(R_PENTOMINO, 1103).population == 116
    assert after("6bo$2o$bo3b3o!", 130).population == 0


@needs_hashlife
def test_a_billion_generations_of_a_gun():
    assert after(lifebatch.read(GUN), 10**9).population == 166_666_713
    with pytest.raises(LimitError, match=r"\.mc"):
        lifebatch.encode(Pattern(grid=after(lifebatch.read(GUN), 10**9)), "rle")


@needs_hashlife
def test_the_ends_of_the_plane():
    assert cells(after(GLIDER, 2**62)) == shifted(GLIDER_CELLS, 2**60, 2**60)
    with pytest.raises(LimitError, match=r"2\^62"):
        after(GLIDER, 2**62, at=(2**62 - 9, 0))
    with pytest.raises(LimitError, match=r"2\^63"):
        after(GLIDER, 2**63)


def test_without_the_native_engine_the_cells_must_fit_in_a_dense_grid(monkeypatch):
    monkeypatch.setenv("LIFEBATCH_ENGINE", "numpy")
    assert cells(after(GLIDER, 400)) == shifted(GLIDER_CELLS, 100, 100)
    assert after("3o9999999$9999999b3o!", 1).population == 6
    with pytest.raises(LimitError, match="C compiler"):
        after("4000000000o!", 1)
