"""HashLife under every family, and the handovers between it and the direct engines."""

import random
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from table_oracle import KINDS, ant, random_table

import lifebatch
from lifebatch import Grid, LimitError, Pattern, Rule, Topology, World
from lifebatch.core import PLANE
from lifebatch.core.cells.tree_store import TreeStore
from lifebatch.engines import Resources, chosen_vectors, new_engine
from lifebatch.engines.plane import engine_costs
from lifebatch.engines.plane.prices import LIFE
from lifebatch.world import run_of

import oracle
from helpers import GUN, in_a_tree, mottled, needs_speed, noise, states, table_rule

switching = pytest.importorskip("lifebatch.engines.plane.switching", exc_type=ImportError)
HashLifeEngine = switching.HashLifeEngine
pytestmark = needs_speed

FREE_TO_TRY = LIFE._replace(move=10, move_per_patch=0, learning_turns_per_patch=0)
TWO_SHIPS = "x = 12, y = 12, rule = /2/3\nAB$AB9$10.2B$10.2A!\n"
ANT = Grid.from_states([[2]])


def on_hashlife(rule, grid, max_memory=1 << 30):
    engine = HashLifeEngine(rule, vectors=chosen_vectors(), max_memory=max_memory)
    engine.load(grid)
    return engine


def on_the_plane(rule, grid, max_memory=1 << 30):
    engine = new_engine(rule, PLANE, Resources(max_memory=max_memory))
    engine.load(grid)
    return engine


def on_a_wide_grid(rule, grid, generations, margin):
    """By a bounded engine, which shares nothing with the plane's but the rule."""
    side = 2 * margin + max(grid.bounds.right, grid.bounds.bottom)
    engine = new_engine(rule, Topology("dead", side, side), Resources())
    engine.load(grid.moved(margin, margin))
    engine.advance(generations)
    return engine.snapshot().moved(-margin, -margin)


@given(
    survivals=st.sets(st.sampled_from("012345678")),
    births=st.sets(st.sampled_from("12345678")),
    count=st.sampled_from([3, 4, 25, 256]),
    generations=st.integers(0, 7),
    corner=st.integers(-40, 40),
)
def test_hashlife_runs_generations(survivals, births, count, generations, corner):
    survivals, births = "".join(sorted(survivals)), "".join(sorted(births))
    start = Grid.from_states(mottled(7, 6, count)).moved(corner, -corner)
    engine = on_hashlife(Rule(f"{survivals}/{births}/{count}"), start)
    engine.advance(generations)
    wanted = oracle.evolve_states(
        states(start), generations, set(map(int, births)), set(map(int, survivals)), count
    )
    assert states(engine.snapshot()) == wanted


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != ("Moore", "permute")], ids=str)
def test_hashlife_runs_tables(kind):
    table = random_table(random.Random(str(kind)), *kind, states=4)
    start = Grid.from_states(mottled(7, 6, 4))
    engine = on_hashlife(table_rule(table.text()), start)
    engine.advance(7)
    assert states(engine.snapshot()) == table.evolve(states(start), 7)


@pytest.mark.parametrize("rule", ["2-a3/2ci3/5", "13/24/30H", "12/2/256V"])
def test_hashlife_tells_the_neighbours_of_a_decaying_cell_apart(rule):
    start = Grid.from_states(mottled(20, 20, 3))
    engine = on_hashlife(Rule(rule), start)
    engine.advance(45)
    assert engine.snapshot() == on_a_wide_grid(Rule(rule), start, 45, margin=45)


def test_an_error_while_a_table_is_asked_leaves_the_cells_as_they_were(monkeypatch):
    rule = table_rule(ant().text())
    engine = on_hashlife(rule, ANT)
    with monkeypatch.context() as patched:
        patched.setattr(rule.family.diagram, "outcome", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            engine.advance(8)
    assert (engine.snapshot(), engine.ticks) == (ANT, 0)
    engine.advance(8)
    assert states(engine.snapshot()) == ant().evolve({(0, 0): 2}, 8)


def test_a_small_store_collects_its_garbage_and_gives_the_same_cells():
    rule = table_rule(ant().text())
    cramped = on_hashlife(rule, ANT, max_memory=100_000)
    cramped.advance(11_000)
    assert cramped.memory <= 100_000
    assert cramped.snapshot() == on_a_wide_grid(rule, ANT, 11_000, margin=100)


def test_chaos_past_the_memory_limit_is_refused():
    engine = on_the_plane(Rule("/2/3"), Grid.from_numpy(noise(40, 40)), max_memory=100_000)
    with pytest.raises(LimitError, match="raise --max-memory"):
        engine.advance(10**6)


def test_the_ant_builds_its_highway_for_ever_and_is_never_expanded():
    """Each 104 steps of the highway add 12 cells and move the ant 2 each way."""
    world = World(Pattern(grid=ANT, rule=table_rule(ant().text())), edges="none")
    world.advance(20_000)
    near = world.snapshot().grid
    laps = 10**12
    world.advance(104 * laps)
    far = world.snapshot()
    assert isinstance(far.grid.store, TreeStore)
    assert far.grid.population == near.population + 12 * laps
    assert far.grid.bounds.width == near.bounds.width + 2 * laps
    lifebatch.write(far, "far.mc")
    assert lifebatch.read("far.mc").grid == far.grid


def test_two_ships_fly_apart_for_nothing():
    world = World(lifebatch.read(TWO_SHIPS.encode()), edges="none")
    world.advance(10**12)
    grid = world.snapshot().grid
    assert (grid.population, grid.bounds.width, grid.bounds.height) == (8, 10**12 + 12, 10**12 + 12)


@pytest.mark.parametrize("is_tree", [False, True])
@pytest.mark.parametrize("turn", [0.01, 4, 1000])
@pytest.mark.parametrize("family", ["two states", "generations", "table"])
def test_handing_over_and_back_changes_nothing(monkeypatch, family, turn, is_tree):
    rule, start = {
        "two states": (Rule("Life"), Grid.from_numpy(noise(100, 100))),
        "generations": (Rule("StarWars"), Grid.from_states(mottled(40, 40, 4))),
        "table": (table_rule(ant().text()), Grid.from_states(mottled(9, 9, 4))),
    }[family]
    monkeypatch.setattr(switching, "prices_of", lambda _: FREE_TO_TRY._replace(turn=turn, patch=99))
    monkeypatch.setattr(engine_costs, "COOLING", 0)
    engine = on_the_plane(rule, Grid(in_a_tree(start).store, start.ages) if is_tree else start)
    for step in (150, 1, 1, 100, 7):
        engine.advance(step)
        assert engine.snapshot() == on_a_wide_grid(rule, start, engine.ticks, margin=260)
    assert engine.ticks == 259


@pytest.fixture
def turns(monkeypatch):
    """The HashLife engine of each of its turns."""
    engines = []
    load = HashLifeEngine.load

    def watched_load(engine, grid):
        engines.append(engine)
        load(engine, grid)

    monkeypatch.setattr(HashLifeEngine, "load", watched_load)
    return engines


@pytest.mark.parametrize(("plenty", "is_kept"), [(engine_costs.PLENTY, True), (1 << 40, False)])
def test_hashlife_keeps_its_table_between_turns_if_there_is_room(
    monkeypatch, turns, plenty, is_kept
):
    monkeypatch.setattr(switching, "prices_of", lambda _: FREE_TO_TRY._replace(turn=20))
    monkeypatch.setattr(engine_costs, "PLENTY", plenty)
    monkeypatch.setattr(engine_costs, "COOLING", 0)
    engine = on_the_plane(Rule("Life"), Grid.from_numpy(noise(200, 200)))
    engine.advance(500)
    engine.advance(20_000)
    assert (turns[0] is turns[1]) == is_kept


def test_a_short_chaotic_run_never_tries_hashlife(turns):
    on_the_plane(Rule("/2/3"), Grid.from_numpy(noise(200, 200))).advance(100)
    assert not turns


def test_when_the_direct_engine_fills_the_memory_hashlife_goes_on():
    engine = on_the_plane(Rule("Life"), lifebatch.read(GUN).grid, max_memory=200_000)
    for _ in range(300):
        engine.advance(100)
    assert engine.snapshot().population == 36 + 5000


def test_counts_go_on_when_a_table_outgrows_its_tiles():
    rule = table_rule(ant().text())
    cramped, roomy = (
        World(Pattern(grid=ANT, rule=rule), edges="none", max_memory=memory)
        for memory in (200_000, 1 << 30)
    )
    for world in (cramped, roomy):
        world.advance(10_000)
    mine, theirs = (
        np.concatenate([rows.populations for rows in run_of(world).tallies(100, 200)])
        for world in (cramped, roomy)
    )
    assert np.array_equal(mine, theirs)


def test_a_cycle_is_found_in_a_tree_too_large_to_expand():
    nodes = "".join(f"{n + 1} {n} 0 0 {n}\n" for n in range(1, 40))
    wire = lifebatch.read(f"[M2]\n#R WireWorld\n1 2 0 0 3\n{nodes}".encode())
    cycle = World(wire, edges="none").advance_until_stable(100)
    assert (cycle.start, cycle.period) == (1, 1)
