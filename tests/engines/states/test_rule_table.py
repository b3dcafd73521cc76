"""Rule tables against their oracle, on every grid and both engines."""

import pickle
import random
from itertools import pairwise
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from table_oracle import KINDS, NEIGHBOURS, Table, ant, random_table, tree_text

import lifebatch
from lifebatch import Box, Grid, LifebatchError, LimitError, Pattern, Rule, Topology, World
from lifebatch.core.rules import transitions
from lifebatch.engines import chosen_vectors, vector_sets
from lifebatch.engines.base import tally_of
from lifebatch.engines.states import rule_table_numpy
from lifebatch.rulefiles import sections
from lifebatch.world import run_of

from helpers import mottled, needs_speed, states, table_rule

ANT = {(0, 0): 2}
# One cell, in state 1, that moves east and leaves nothing.
RUNNER = Table(3, "oneDimensional", "none", {}, [[0, 1, 0, 1], [1, 0, 0, 0]])


@pytest.fixture(autouse=True, params=[*vector_sets()[:1], "numpy"])
def engine(request, monkeypatch):
    monkeypatch.setenv("LIFEBATCH_ENGINE", request.param)


def world_of(text, cells, edges="none", size=(), **keywords):
    grid = Grid.from_cells([])
    for state in set(cells.values()):
        one = Grid.from_states([[state]])
        for x, y in (cell for cell in cells if cells[cell] == state):
            grid |= one.moved(x, y)
    seed = Pattern(grid=grid, rule=table_rule(text), topology=Topology(edges, *size))
    return World(seed, **keywords)


def check(table, array, edges, generations, text=None):
    size = () if edges == "none" else array.shape[::-1]
    rule = table_rule(text or table.text())
    seed = Pattern(grid=Grid.from_states(array), rule=rule, topology=Topology(edges, *size))
    world = World(seed)
    world.advance(generations)
    assert states(world.snapshot()) == table.evolve(
        states(seed), generations, size, edges == "wrap"
    )


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
@pytest.mark.parametrize("count", [2, 4])
def test_every_neighbourhood_and_symmetry(kind, count):
    table = random_table(random.Random(str(kind)), *kind, states=count)
    is_dear = kind == ("Moore", "permute")
    array = np.random.default_rng(1).integers(count, size=(2, 3) if is_dear else (9, 12))
    check(table, array, "wrap", 2)


@given(
    chance=st.randoms(use_true_random=True),
    neighbourhood=st.sampled_from(list(NEIGHBOURS)),
    edges=st.sampled_from(["wrap", "dead", "none"]),
    size=st.sampled_from([(1, 1), (2, 31), (30, 2), (29, 3), (31, 31), (61, 1), (1, 60)]),
)
def test_every_grid_and_the_borders_of_tiles(chance, neighbourhood, edges, size):
    fills_space = edges != "none" and chance.random() < 0.3
    table = random_table(chance, neighbourhood, "none", fills_space=fills_space)
    check(table, mottled(*size, 3, chance.randrange(99)), edges, 4)


@pytest.mark.parametrize("neighbourhood", ["vonNeumann", "Moore"])
@pytest.mark.parametrize("count", [2, 3])
def test_a_tree(neighbourhood, count):
    table = random_table(random.Random(5), neighbourhood, "none", states=count)
    del table.lines[4:]
    steps = NEIGHBOURS[neighbourhood]
    text = tree_text(lambda at: table.outcome(at[0, 0], map(at.get, steps)), count, len(steps))
    check(table, mottled(33, 8, count), "wrap", 3, text)


def adding_tree(count, extra):
    """A cell becomes the sum of its 3x3 block and ``extra``, modulo the count of states."""
    nodes = []
    for level in range(1, 10):
        first_below = max(level - 2, 0) * count
        for total in range(count) if level < 9 else [extra]:
            links = [first_below + (total + state) % count for state in range(count)]
            nodes.append(" ".join(map(str, [level, *links])))
    settings = [f"num_states={count}", "num_neighbors=8", f"num_nodes={len(nodes)}"]
    return "\n".join(["@RULE Mine", "@TREE", *settings, *nodes, ""])


@pytest.mark.parametrize("count", [3, 256])
@pytest.mark.parametrize("extra", [0, 1])
def test_more_neighbourhoods_than_can_be_remembered(count, extra):
    array = np.random.default_rng(count).integers(count, size=(120, 150))
    array[:20] = 0
    world = World(Pattern.from_numpy(array, rule=table_rule(adding_tree(count, extra))))
    world.advance(3)
    for _ in range(3):
        block = [np.roll(array, (dy, dx), (0, 1)) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
        array = (sum(block) + extra) % count
    assert states(world.snapshot()) == {(x, y): s for (y, x), s in np.ndenumerate(array) if s}


@pytest.mark.parametrize(("listed", "outcome"), [([1, 2], 1), ([2, 1], 2)])
def test_the_first_state_of_a_variable_wins_where_two_would_match(listed, outcome):
    variables = {"a": listed, "b": [0, 1, 2]}
    table = Table(3, "oneDimensional", "reflect", variables, [[0, "a", "b", "a"]])
    world = world_of(table.text(), {(0, 0): 2, (2, 0): 1})
    world.advance()
    assert states(world.snapshot())[1, 0] == outcome


def test_256_states_with_bound_variables_in_any_order_are_not_spelled_out():
    variables = {word: list(range(1, 256)) for word in "abcde"}
    table = Table(256, "Moore", "permute", variables, [[*"eaabbccdd", "d"]])
    pairs = [[255, 7, 90], [31, 200, 255], [7, 90, 31]]
    world = World(Pattern.from_numpy(pairs, rule=table_rule(table.text())), edges="dead")
    world.advance()
    assert world.snapshot().grid.to_states().tolist() == [[255, 7, 90], [31, 7, 255], [7, 90, 31]]


@pytest.mark.parametrize("limit", ["MOST_LINKS", "MOST_CANDIDATES"])
def test_a_diagram_with_no_room_to_grow_is_still_right(monkeypatch, limit):
    monkeypatch.setattr(transitions, limit, 40)
    transitions.diagram_of.cache_clear()
    sections.read.cache_clear()
    table = random_table(random.Random(limit), "vonNeumann", "rotate4", states=5)
    check(table, mottled(20, 9, 5), "wrap", 3)


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
@pytest.mark.parametrize("most", [0, 1])
def test_lists_that_are_put_off_give_the_same_cells(monkeypatch, kind, most):
    monkeypatch.setattr(transitions, "MOST_LISTED", most)
    transitions.diagram_of.cache_clear()
    sections.read.cache_clear()
    table = random_table(random.Random(str(kind)), *kind)
    is_dear = kind == ("Moore", "permute")
    check(table, mottled(*((3, 2) if is_dear else (12, 9)), 3), "wrap", 2)


@pytest.mark.parametrize("symmetry", ["rotate4reflect", "permute"])
def test_a_new_neighbourhood_costs_few_lines_of_a_long_table(monkeypatch, symmetry):
    lines = np.random.default_rng(1).integers(8, size=(8000, 6)).tolist()
    table = Table(8, "vonNeumann", symmetry, {}, lines)
    seed = Pattern.from_numpy(mottled(3, 2, 8), rule=table_rule(table.text()))
    diagram = seed.rule.family.diagram
    matcher = Mock(wraps=diagram._without)
    monkeypatch.setattr(diagram, "_without", matcher)
    world = World(seed)
    world.advance()
    assert matcher.call_count < len(lines)
    assert states(world.snapshot()) == table.evolve(states(seed), 1, (3, 2))


def test_the_ant_builds_its_highway():
    world = world_of(ant().text(), ANT)
    world.advance(200)
    assert states(world.snapshot()) == ant().evolve(ANT, 200)
    world.advance(10_000)
    before = world.snapshot().grid
    world.advance(104)
    assert world.snapshot().grid.population == before.population + 12


@needs_speed
def test_an_ant_costs_what_it_touches(monkeypatch):
    monkeypatch.delenv("LIFEBATCH_ENGINE")
    world = world_of(ant().text(), ANT, max_memory=16 << 20)
    world.advance(10_000 + 104 * 4000)
    grid = world.snapshot().grid
    assert grid.bounds.width > 8000
    assert 0 < grid.population - 12 * 4000 < 1000


def test_cells_that_are_far_apart():
    corners = [(-(2**61), 5), (2**61, -(2**61)), (-1, -1)]
    world = world_of(RUNNER.text(), dict.fromkeys(corners, 1))
    world.advance(40)
    assert world.snapshot().grid == Grid.from_cells([(x + 40, y) for x, y in corners])


def test_a_few_cells_on_a_large_torus():
    cells = {(4000, 4000): 1, (3, 0): 1, (0, 2000): 2}
    world = world_of(RUNNER.text(), cells, "wrap", (4001, 4001))
    world.advance(1)
    assert states(world.snapshot()) == {(0, 4000): 1, (4, 0): 1, (0, 2000): 2}


def test_a_spaceship_leaves_no_tiles_behind(monkeypatch):
    monkeypatch.setattr(rule_table_numpy, "LEAST_TIDIED", 4)
    world = world_of(RUNNER.text(), {(5, 5): 1}, max_memory=20 * 8192)
    for _ in range(20):
        world.advance(60)
    assert states(world.snapshot()) == {(1205, 5): 1}


def test_at_the_limit_of_memory_the_last_generation_is_whole():
    line = Table(3, "oneDimensional", "none", {}, [[0, 1, 0, 1]])
    world = world_of(line.text(), {(5, 5): 1}, "dead", (2000, 9), max_memory=1 << 15)
    with pytest.raises(LimitError, match="--max-memory"):
        world.advance(1000)
    assert states(world.snapshot()) == {(5 + x, 5): 1 for x in range(world.generation + 1)}


def diagonal(level):
    """A macrocell file of WireWorld: tails and wire by turns, down a line of 2^level cells."""
    nodes = "".join(f"{n + 1} {n} 0 0 {n}\n" for n in range(1, level))
    return lifebatch.read(f"[M2]\n#R WireWorld\n1 2 0 0 3\n{nodes}".encode())


def test_a_macrocell_is_loaded_with_its_states():
    seed = diagonal(13)
    world = World(seed, edges="none")
    world.advance()
    assert states(world.snapshot()) == dict.fromkeys(states(seed), 3)


@pytest.mark.parametrize("level", [14, 27])
def test_a_macrocell_past_the_limit_is_never_listed(monkeypatch, level):
    seed = diagonal(level)
    monkeypatch.delattr("lifebatch.core.cells.quadtree.overlaid")
    max_memory = 1 << 20 if level < 20 else 1 << 31
    if chosen_vectors():
        world = World(seed, edges="none", max_memory=max_memory)
        world.advance()
        assert world.snapshot().grid.population == 2**level
    else:
        with pytest.raises(LimitError, match="--max-memory"):
            World(seed, edges="none", max_memory=max_memory).advance()


def test_an_interruption_while_learning_leaves_a_whole_generation(monkeypatch):
    transitions.diagram_of.cache_clear()
    sections.read.cache_clear()
    table = random_table(random.Random(3), "vonNeumann", "none")
    seed = Pattern.from_numpy(mottled(40, 9, 3), rule=table_rule(table.text()))
    diagram = seed.rule.family.diagram
    world = World(seed)
    with monkeypatch.context() as patch:
        patch.setattr(diagram, "outcome", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            world.advance(5)
    world.advance(3 - world.generation)
    assert states(world.snapshot()) == table.evolve(states(seed), 3, (40, 9))


@pytest.mark.parametrize("stride", [1, 2, 7])
@pytest.mark.parametrize("edges", ["none", "wrap"])
def test_the_counts_are_those_of_the_snapshots(stride, edges):
    cells = {(28, 28): 2, (3, 3): 7}
    size = () if edges == "none" else (33, 31)
    counted, shown = (run_of(world_of(ant().text(), cells, edges, size)) for _ in range(2))
    for count in (1, 30, 5):
        for tally in counted.tallies(stride, count):
            before = shown.engine.snapshot()
            grids = [shown.grid_at(shown.generation + stride) for _ in tally.populations]
            assert tally == tally_of(before, grids)
        counted.advance(3)
        shown.advance(3)


def test_the_bounds_of_a_tally_leave_out_the_generation_before():
    run = run_of(world_of(RUNNER.text(), {(0, 0): 1}))
    assert run.tally(40).bounds == Box(1, 0, 40, 1)


def test_a_fingerprint_follows_the_cells_and_not_their_history():
    run = run_of(world_of(ant().text(), ANT))
    prints = [run.engine.fingerprint(), *run.engine.fingerprints(7, 30)]
    assert all(one != other for one, other in pairwise(prints))
    assert run_of(World(run.snapshot())).engine.fingerprint() == prints[-1]


def test_cycles_are_found_and_skipped():
    world = world_of(RUNNER.text(), {(0, 0): 1}, "wrap", (67, 2))
    assert world.advance_until_stable() == lifebatch.Cycle(0, 67)
    world.advance(67 * 10**15 + 3)
    assert states(world.snapshot()) == {(3, 0): 1}


def test_cells_that_never_change_cost_nothing_on_the_plane():
    world = world_of(RUNNER.text(), {(0, 0): 2})
    world.advance(10**18)
    assert states(world.snapshot()) == {(0, 0): 2}


def test_a_rule_travels_without_its_diagram():
    rule = table_rule(ant().text())
    packed = pickle.dumps(rule)
    assert len(packed) < 10_000
    assert (pickle.loads(packed), str(pickle.loads(packed))) == (rule, "Mine")


def test_two_states_make_a_life_like_rule():
    def life(at):
        return int(sum(at.values()) in ((3, 4) if at[0, 0] else (3,)))

    rule = table_rule(tree_text(life, 2, 8))
    assert (rule, str(rule)) == (Rule("B3/S23"), "Mine")
    glider = Pattern(grid=lifebatch.read(":glider").grid, rule=rule)
    assert lifebatch.census(glider) == {"xq4_153": 1}


def test_what_cannot_run_says_so():
    filling = Table(3, "oneDimensional", "none", {}, [[0, 0, 0, 2]])
    with pytest.raises(LifebatchError, match="empty space comes alive"):
        world_of(filling.text(), ANT)
    with pytest.raises(LifebatchError, match="wrapped or dead"):
        world_of(ant().text(), ANT, "klein", (8, 8))


def nine_variables(chance, outcome, words="abcdefghi"):
    variables = {word: chance.sample(range(15), 8) for word in "abcdefghi"}
    return Table(15, "Moore", "permute", variables, [[*words, outcome]])


def test_many_different_variables_in_any_order_are_not_listed(monkeypatch):
    table = nine_variables(random.Random(1), "e")
    array = np.random.default_rng(1).integers(15, size=(12, 12))
    seed = Pattern.from_numpy(array, rule=table_rule(table.text()))
    diagram = seed.rule.family.diagram
    matcher = Mock(wraps=diagram._without)
    monkeypatch.setattr(diagram, "_without", matcher)
    world = World(seed)
    world.advance()
    assert world.snapshot().grid != seed.grid
    assert matcher.call_count < array.size


@pytest.mark.parametrize("words", ["abcdefghi", "aabcdefgh", "abbccdefg", "hgfedcabb"])
@pytest.mark.parametrize("outcome", [3, "a", "b", "c"])
def test_tangled_transitions_give_what_their_lists_would(monkeypatch, words, outcome):
    table = nine_variables(random.Random(words), outcome, words)
    table.lines.append([*"ihgfedcba", 7])
    array = np.random.default_rng(2).choice(15, (8, 8), p=[0.15] * 4 + [0.4 / 11] * 11)
    results = []
    for tangled in (transitions.TANGLED, 9):
        monkeypatch.setattr(transitions, "TANGLED", tangled)
        transitions.diagram_of.cache_clear()
        sections.read.cache_clear()
        world = World(Pattern.from_numpy(array, rule=table_rule(table.text())))
        world.advance()
        results.append(world.snapshot().grid.to_states(Box(0, 0, 8, 8)).tolist())
    assert results[0] == results[1] != array.tolist()


@pytest.mark.parametrize("neighbourhood", ["vonNeumann", "hexagonal"])
@pytest.mark.parametrize("key", range(4))
def test_any_transition_may_be_matched_as_a_tangled_one(monkeypatch, neighbourhood, key):
    monkeypatch.setattr(transitions, "TANGLED", 1)
    transitions.diagram_of.cache_clear()
    sections.read.cache_clear()
    check(random_table(random.Random(key), neighbourhood, "permute"), mottled(6, 5, 3), "wrap", 2)
