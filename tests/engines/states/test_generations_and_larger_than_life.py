"""Generations and Larger than Life against the oracle, on every grid and engine."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifebatch import Grid, LifebatchError, LifebatchWarning, LimitError, Pattern, Topology, World
from lifebatch.engines import chosen_vectors, vector_sets
from lifebatch.engines.states import larger_than_life

import oracle
from helpers import mottled, states

pytestmark = pytest.mark.filterwarnings("ignore:Golly would enlarge")
each_engine = pytest.mark.parametrize("engine", [*vector_sets(), "numpy"])


@st.composite
def rules(draw, least_birth=0):
    """A spelling, and the oracle's terms for it."""
    reach, shape = draw(st.integers(1, 4)), draw(st.sampled_from("MNC"))
    count = draw(st.sampled_from([2, 3, 4, 5, 6, 9, 256]))
    random = draw(st.randoms(use_true_random=True))
    most = 2 * reach * (reach + 1)
    born, stay = (
        {n for n in range(low, most + 1) if random.random() < 0.4} for low in (least_birth, 0)
    )
    lists = (",".join(map(str, sorted(counts))) for counts in (stay, born))
    text = "R{},C{},S{},B{},N{}".format(reach, count, *lists, shape)
    return text, {"born": born, "stay": stay, "count": count, "reach": reach, "shape": shape}


def check(text, terms, array, edges, generations):
    size = None if edges == "none" else array.shape[::-1]
    seed = Pattern(grid=Grid.from_states(array), rule=text, topology=Topology(edges, *size or ()))
    world = World(seed)
    world.advance(generations)
    want = oracle.evolve_states(states(seed), generations, **terms, size=size, wrap=edges == "wrap")
    assert states(world.snapshot()) == want


@each_engine
@pytest.mark.parametrize("edges", ["wrap", "dead"])
@given(rule=rules(), width=st.sampled_from([1, 2, 7, 63, 64, 65, 130]), height=st.integers(1, 9))
def test_a_bounded_grid(monkeypatch, engine, edges, rule, width, height):
    monkeypatch.setenv("LIFEBATCH_ENGINE", engine)
    check(*rule, mottled(width, height, rule[1]["count"]), edges, 4)


@pytest.mark.parametrize("engine", [*vector_sets()[:1], "numpy"])
@given(rule=rules(least_birth=1))
def test_the_plane(monkeypatch, engine, rule):
    monkeypatch.setenv("LIFEBATCH_ENGINE", engine)
    monkeypatch.setattr("lifebatch.engines.plane.growing_grid.LEAST_MARGIN", 2)
    check(*rule, mottled(7, 6, rule[1]["count"]), "none", 5)


@each_engine
@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("shape", "MN")
def test_across_the_borders_of_tiles(monkeypatch, engine, edges, shape):
    monkeypatch.setenv("LIFEBATCH_ENGINE", engine)
    monkeypatch.setattr(larger_than_life, "TILE_WIDTH", 64)
    monkeypatch.setattr(larger_than_life, "TILE_HEIGHT", 5)
    array = mottled(200, 17, 2)
    array[:, 50:150] = 0
    terms = {"born": range(6, 12), "stay": range(5, 16), "reach": 3, "shape": shape}
    check(f"R3,C0,S5-15,B6-11,N{shape}", terms, array, edges, 3)


@each_engine
def test_the_widest_range_counts_past_16_bits(monkeypatch, engine):
    monkeypatch.setenv("LIFEBATCH_ENGINE", engine)
    full = Pattern.from_numpy(np.ones((1001, 1001)))
    world = World(full, edges="dead", rule=f"R500,C0,S{1000 * 1001 - 1}-{1001**2 - 1},B")
    world.advance()
    middle = {(500, 500), (499, 500), (501, 500), (500, 499), (500, 501)}
    assert set(states(world.snapshot())) == middle


def test_a_cell_passes_through_every_state_and_a_cycle_tells_them_apart():
    world = World(Pattern.from_numpy([[1, 0, 0]], rule="//256"))
    world.advance(254)
    assert states(world.snapshot()) == {(0, 0): 255}
    assert World(Pattern.from_numpy([[1, 0, 0]], rule="//256")).advance_until_stable().start == 255


def test_a_grid_that_repeats_is_skipped_ahead():
    seed = Pattern.from_numpy(
        [[0] * 7, [0, 2, 1, 0, 0, 0, 0], [0, 2, 1, 0, 0, 0, 0], *[[0] * 7] * 3], rule="/2/3"
    )
    world = World(seed)
    world.advance(7 * 10**15)
    assert world.snapshot().grid == seed.grid


def test_the_default_margin_follows_the_range():
    seed = Pattern(grid=Grid.from_cells([(0, 0)]))
    assert [World(seed, rule=f"R{n},C0,S,B").topology.width for n in (4, 5)] == [33, 41]


def test_what_cannot_run_says_so():
    seed = Pattern(grid=Grid.from_cells([(0, 0)]))
    with pytest.raises(LifebatchError, match="B0"):
        World(seed, rule="R2,C0,S1,B0-3", edges="none")
    with pytest.raises(LifebatchError, match="wrapped or dead"):
        World(seed, rule="R2,C0,S1,B3:K20*,20")
    with pytest.raises(LimitError, match="counting as 9"):
        World(seed, rule="//256", size=30_000)
    with pytest.raises(LimitError, match="--max-memory") as caught:
        World(seed, rule="/1/3", edges="none", max_memory=1 << 16).advance(1000)
    assert ("compiler" in str(caught.value)) == (not chosen_vectors())
    with pytest.warns(LifebatchWarning, match="Golly"):
        World(seed, rule="Bosco", size=9)
