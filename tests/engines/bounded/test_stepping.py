"""Each engine and vector width against the oracle."""

import os
from base64 import b64encode
from functools import cache, partial
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifebatch import Box, Cycle, Grid, Rule, Topology, engines
from lifebatch.core.topology import parse_suffix
from lifebatch.engines.bounded.numpy_grid import NumpyGridEngine
from lifebatch.engines.bounded.twisted_edges import joined_cells
from lifebatch.engines.cycles import advance_to_cycle

import oracle
from helpers import GLIDER_CELLS, cells, drawn, grid_of, lit, noise, shifted
from strategies import rules

LIFE = Rule("Life")
# A table of noise, which no turn or mirror image leaves the same.
LOPSIDED = Rule("MAP" + b64encode(b"\0" + Random(1).randbytes(63)).decode())
ENGINES = {"numpy": NumpyGridEngine}
if engines.vector_sets():
    from lifebatch.engines.bounded.dense import DenseEngine

    for name in engines.vector_sets():
        ENGINES[name] = partial(DenseEngine, vectors=name, threads=1)
NATIVE = {name: engine for name, engine in ENGINES.items() if name != "numpy"}
each_engine = pytest.mark.parametrize("engine", ENGINES.values(), ids=ENGINES)
each_native = pytest.mark.parametrize("engine", NATIVE.values(), ids=NATIVE)
needs_native = pytest.mark.skipif(not NATIVE, reason="needs the native engine")


def joined_cell(topology, x, y):
    return tuple(map(int, joined_cells(topology, np.array(x), np.array(y))))


def after(engine, grid, generations, topology, rule=LIFE, **keywords):
    world = engine(rule, topology, **keywords)
    world.load(grid)
    for count in np.atleast_1d(generations).tolist():
        world.advance(count)
    return world.snapshot()


def assert_native_matches_numpy(*run):
    want = after(NumpyGridEngine, *run)
    assert [name for name, engine in NATIVE.items() if after(engine, *run) != want] == []


@pytest.mark.skipif(not os.environ.get("LIFEBATCH_REQUIRE_NATIVE"), reason="it is optional")
def test_the_native_engine_was_built():
    assert NATIVE


@each_engine
@pytest.mark.parametrize(
    ("before", "later"),
    [
        pytest.param("..... .OO.. ..... .....", "..... ..... ..... .....", id="underpopulation"),
        pytest.param("..... .OO.. .OO.. .....", "..... .OO.. .OO.. .....", id="survival"),
        pytest.param("..... .OO.. .O... .....", "..... .OO.. .OO.. .....", id="birth"),
        pytest.param(
            "..... ..O.. .OOO. ..O.. .....", "..... .OOO. .O.O. .OOO. .....", id="overcrowding"
        ),
        pytest.param("..... O.... O.... O.... .....", "..... ..... OO..O ..... .....", id="across"),
        pytest.param(".OOO. ..... ..... ..... .....", "..O.. ..O.. ..... ..... ..O..", id="down"),
        pytest.param("O...O ..... ..... O....", "O...O ..... ..... O...O", id="corners"),
    ],
)
def test_the_rules_of_life(engine, before, later):
    torus = Topology("wrap", 5, len(before.split()))
    assert cells(after(engine, grid_of(drawn(before)), 1, torus)) == drawn(later)


@each_engine
@pytest.mark.parametrize("width", [1, 2, 63, 64, 65, 96, 97, 128, 200])
@settings(max_examples=12)
@given(rule=rules, height=st.integers(1, 6), ticks=st.integers(0, 5), wrap=st.booleans())
def test_soups_match_the_oracle(engine, width, rule, height, ticks, wrap):
    soup = noise(width, height)
    topology = Topology("wrap" if wrap else "dead", width, height)
    want = oracle.evolve(lit(soup), ticks, rule.table, (width, height), wrap)
    assert cells(after(engine, Grid.from_numpy(soup), ticks, topology, rule)) == want


@needs_native
@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("size", [(40, 300), (65, 1), (130, 1500), (2241, 33), (2400, 1100)])
@pytest.mark.parametrize("rule", ["B3/S23", "B34/S34", "B0138/S02", "B2n3/S23-q"])
def test_tiles_and_long_passes_match_numpy(edges, size, rule):
    run = (Grid.from_numpy(noise(*size)), 67, Topology(edges, *size), Rule(rule))
    assert_native_matches_numpy(*run)


@needs_native
@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("rule", ["B3/S23", "B2/S", "B3/S2-i34q"])
def test_skipping_quiet_tiles_changes_nothing(edges, rule):
    size = (4600, 1600)
    corners = [(x, y) for x in (5, 1670, 3390, 4590) for y in (3, 385, 790, 1590)]
    seed = set().union(*(shifted(GLIDER_CELLS, *corner) for corner in corners[::3]))
    seed |= shifted(lit(noise(9, 9)), 4588, 520) | shifted(drawn("OOO"), 2600, 1000)
    run = (grid_of(seed), [90, 1, 1, 1, 2, 2, 67], Topology(edges, *size), Rule(rule))
    assert_native_matches_numpy(*run)


@each_native
@pytest.mark.parametrize("flip", [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_a_glider_wakes_each_tile_that_it_enters(engine, flip):
    width, height, steps = 2305, 2100, 1300
    for start in ((0, 0), (1100, 0), (25, 1030)):

        def glider(step, start=start):
            path = shifted(GLIDER_CELLS, start[0] + step, start[1] + step)
            return {(flip[0] * x % width, flip[1] * y % height) for x, y in path}

        final = after(engine, grid_of(glider(0)), 4 * steps, Topology("wrap", width, height))
        assert cells(final) == glider(steps)


@each_native
@pytest.mark.parametrize("threads", [2, 3, 16])
def test_threads_change_nothing(engine, threads):
    run = (Grid.from_numpy(noise(3000, 2000)), 95, Topology("wrap", 3000, 2000))
    assert after(engine, *run, threads=threads) == after(engine, *run)


@each_engine
@pytest.mark.parametrize("size", [(8, 8), (80, 80)])
def test_fingerprints_follow_the_cells(engine, size):
    world = engine(LIFE, Topology("wrap", *size))
    world.load(grid_of(GLIDER_CELLS))
    first, lap = world.fingerprint(), 4 * size[0]
    seen = world.fingerprints(1, lap)
    assert (len(set(seen)), seen[-1]) == (lap, first)
    assert world.fingerprints(lap // 2, 2) == [seen[lap // 2 - 1], first]


@each_native
@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("rule", ["B3/S23", "B0138/S02"])
@pytest.mark.parametrize("size", [(97, 5), (2400, 700)])
def test_a_fingerprint_is_the_same_however_the_cells_were_reached(engine, edges, rule, size):
    width, height = size
    seed = shifted(lit(noise(9, 5)), width - 9, height - 5) | shifted(drawn("OOO"), 40, 2)
    tracer, stepper = (engine(Rule(rule), Topology(edges, *size)) for _ in range(2))
    tracer.load(grid_of(seed))
    stepper.load(grid_of(seed))
    for stride, count in ((30, 3), (1, 63), (60, 2), (7, 3)):
        for fingerprint in tracer.fingerprints(stride, count):
            stepper.advance(stride)
            stepper.load(stepper.snapshot())
            assert stepper.fingerprint() == fingerprint


@each_native
@pytest.mark.parametrize("size", [(65, 3), (96, 2), (129, 2), (2400, 1), (70, 130)])
def test_each_cell_counts_in_a_fingerprint(engine, size):
    world, seen = engine(LIFE, Topology("wrap", *size)), set()
    places = [(x, y) for x in range(size[0]) for y in range(size[1]) if y < 3 or x == 5]
    for live in ([], *([place] for place in places)):
        world.load(grid_of(set(live)))
        seen.add(world.fingerprint())
    assert len(seen) == 1 + len(places)


@each_native
def test_a_cycle_across_tiles_is_found_at_its_exact_limit(engine):
    lap = 4 * 2308  # not a multiple of a pass, so only the last sweep can see it
    for limit, want in ((lap, Cycle(0, lap)), (lap - 1, None)):
        world = engine(LIFE, Topology("wrap", 2308, 577))
        world.load(grid_of(GLIDER_CELLS | shifted(drawn("OOO"), 1500, 100)))
        assert advance_to_cycle(world, limit) == want


def evolve_joined(live, topology, table):
    ring = [(x, y) for x in range(-1, topology.width + 1) for y in range(-1, topology.height + 1)]
    ring = [cell for cell in ring if not Box(*cell, 1, 1) & topology.box]
    seen = live | {cell for cell in ring if joined_cell(topology, *cell) in live}
    return {cell for cell in oracle.evolve(seen, rule=table) if Box(*cell, 1, 1) & topology.box}


TWISTED = (
    "T70+3,5 T6,5-2 K70*,4 K6*+1,5 K5,4* K5,4*+1 C66,5 S7 S1 K62*,3 K63,2* C124,1 C1,9 K128*,3"
)


@pytest.mark.parametrize("suffix", TWISTED.split())
@pytest.mark.parametrize("rule", [LIFE, Rule("B36/S238"), Rule("B2n3/S23-q"), LOPSIDED], ids=str)
def test_twisted_grids_see_what_their_joins_say(suffix, rule):
    topology = parse_suffix(suffix)
    start = lit(noise(topology.width, topology.height))
    want = start
    for _ in range(3):
        want = evolve_joined(want, topology, rule.table)
    for name, engine in ENGINES.items():
        assert cells(after(engine, grid_of(start), [1, 2], topology, rule)) == want, name


@needs_native
@pytest.mark.parametrize("suffix", ["K2100*+1,37", "C1984,20", "S130", "T33,700-9"])
@pytest.mark.parametrize("rule", [LIFE, Rule("B03/S23"), LOPSIDED], ids=str)
def test_large_twisted_grids_match_numpy(suffix, rule):
    topology = parse_suffix(suffix)
    soup = Grid.from_numpy(noise(topology.width, topology.height))
    assert_native_matches_numpy(soup, [1, 45, 2], topology, rule)


@each_native
@pytest.mark.parametrize("suffix", ["K8*,8", "C16,12", "S9", "K70*,6", "K70*,150"])
def test_a_twisted_grid_has_the_counts_and_the_cycle_that_numpy_finds(engine, suffix):
    topology = parse_suffix(suffix)
    found = []
    for world in (engine(LIFE, topology), NumpyGridEngine(LIFE, topology)):
        world.load(Grid.from_numpy(noise(topology.width, min(topology.height, 8))))
        tally = world.tally(3, 1)
        cycle = advance_to_cycle(world, 3000)
        found.append((tally.populations, tally.births, cycle, world.snapshot()))
    assert found[0] == found[1]


@each_native
@pytest.mark.parametrize("size", [(20, 90), (90, 20), (128, 140), (150, 140)])
@pytest.mark.parametrize("flips", [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_a_torus_stops_when_a_cell_is_on_its_border(engine, size, flips):
    width, height = size
    inside = Box(1, 1, width - 2, height - 2)
    live = {(width // 2 + flips[0] * x, height // 2 + flips[1] * y) for x, y in GLIDER_CELLS}
    world = engine(LIFE, Topology("wrap", *size))
    world.load(grid_of(live))
    age = 0
    while all(Box(*cell, 1, 1) & inside for cell in live):
        live = oracle.evolve(live)
        age += 1
    assert [world.advance_inside(most) for most in (5, 1000, 1000)] == [5, age - 5, 0]
    assert cells(world.snapshot()) == live


@pytest.mark.parametrize(
    ("suffix", "above", "left"),
    [
        ("T4,3", [(3, 2), (0, 2), (1, 2)], (3, 0)),
        ("T4+1,3", [(2, 2), (3, 2), (0, 2)], (3, 0)),
        ("T4,3+1", [(3, 1), (0, 2), (1, 2)], (3, 2)),
        ("K4*,3", [(0, 2), (3, 2), (2, 2)], (3, 0)),
        ("K4*+1,3", [(3, 2), (2, 2), (1, 2)], (3, 0)),
        ("K4,3*", [(3, 0), (0, 2), (1, 2)], (3, 2)),
        ("C4,3", [(0, 0), (3, 2), (2, 2)], (3, 2)),
        ("S3", [(0, 0), (0, 0), (0, 1)], (0, 0)),
    ],
)
def test_what_the_top_left_cell_sees(suffix, above, left):
    topology = parse_suffix(suffix)
    assert [joined_cell(topology, x, -1) for x in (-1, 0, 1)] == above
    assert joined_cell(topology, -1, 0) == left


@each_native
@pytest.mark.parametrize("size", [(9, 7), (130, 20)])
@pytest.mark.parametrize("stride", [1, 3, 31])
def test_a_tally_matches_the_oracle(engine, size, stride):
    world, states = engine(LIFE, Topology("wrap", *size)), [lit(noise(*size))]
    world.load(grid_of(states[0]))
    for _ in range(2):
        states.append(oracle.evolve(states[-1], stride, size=size))
    tally = world.tally(stride, 2)
    assert list(zip(tally.populations, tally.births, strict=True)) == [
        (len(now), len(now - was)) for was, now in pairwise(states)
    ]


@cache
def by_the_search(size, key):
    plain = NumpyGridEngine(LIFE, Topology("wrap", *size))
    plain.load(Grid.from_numpy(noise(*size, key)))
    return advance_to_cycle(plain, 10**6), plain.snapshot()


@each_native
@pytest.mark.parametrize("size", [(8, 8), (16, 16), (64, 9), (70, 6)])
@pytest.mark.parametrize("key", range(4))
def test_the_short_cut_to_a_small_cycle_agrees_with_the_search(engine, size, key):
    quick = engine(LIFE, Topology("wrap", *size))
    soup = Grid.from_numpy(noise(*size, key))
    quick.load(soup)
    assert (quick.find_cycle(15), quick.snapshot()) == (None, soup)
    assert (Cycle(*quick.find_cycle(10**6)), quick.snapshot()) == by_the_search(size, key)
