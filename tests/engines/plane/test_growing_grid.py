"""The plane as a box or a mosaic, against the oracle."""

import random
import shutil
import subprocess
from functools import reduce
from operator import or_

import pytest

from lifebatch import Grid, LimitError, Pattern, Rule, World, read, write
from lifebatch.core.cells.states import each_state
from lifebatch.engines import Resources, new_engine, vector_sets
from lifebatch.engines.base import MemoryLimitError, joined_tally, tally_of
from lifebatch.engines.plane import growing_grid

import oracle
from helpers import grid_of, in_a_tree, lit, mottled, noise, save, shifted

# This rule is unlike all its turns and reflections, so it shows any bit that is out of place.
LOPSIDED = (
    "MAPARYXfhZofogWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)
STILL = "R2,C0,M1,S4..4,B20..20,NM"
BLOCK = Grid.from_numpy([[1, 1], [1, 1]])
SHIP = Grid.from_states([[1, 2], [1, 2]])  # It flies west under Brian's Brain.


@pytest.fixture(autouse=True, params=[*vector_sets()[:1], "numpy"])
def each_engine(request, monkeypatch):
    monkeypatch.setenv("LIFEBATCH_ENGINE", request.param)


def loaded(rule, grid, max_memory=1 << 30):
    rule = Rule(rule)

    def bounded(topology):
        return new_engine(rule, topology, Resources())

    engine = growing_grid.GrowingGridEngine(rule, bounded, max_memory)
    engine.load(grid)
    return engine


def states_of(grid):
    return {cell: state for state, cells in each_state(grid) for cell in cells.cell_set()}


def tallied(engine, stride, count):
    parts = []
    while count:
        parts.append(engine.tally(stride, count))
        count -= len(parts[-1].populations)
    return joined_tally(parts)


@pytest.mark.parametrize("rule", ["Life", "B2/S34H", LOPSIDED])
@pytest.mark.parametrize("stride", [1, 5])
def test_cells_far_apart_are_stepped_and_counted(rule, stride):
    live = shifted(lit(noise(9, 7)), -700, 5) | shifted(lit(noise(7, 9, 1)), 900, 2000)
    start = grid_of(live)
    grids = []
    for _ in range(70):
        live = oracle.evolve(live, rule=Rule(rule).table)
        grids.append(grid_of(live))
    engine = loaded(rule, start)
    assert tallied(engine, stride, 70 // stride) == tally_of(start, grids[stride - 1 :: stride])
    assert (engine.snapshot(), engine.ticks) == (grids[-1], 70)


@pytest.mark.parametrize(
    ("rule", "generations", "terms"),
    [
        ("/2/3", 35, {"born": {2}, "stay": (), "count": 3}),
        ("345/2/6", 20, {"born": {2}, "stay": {3, 4, 5}, "count": 6}),
        ("R2,C4,S2-4,B3,NN", 10, {"born": {3}, "stay": {2, 3, 4}, "count": 4, "shape": "N"}),
        ("R8,C0,S,B1", 5, {"born": {1}, "stay": ()}),
    ],
)
def test_soups_across_the_borders_of_tiles(rule, generations, terms):
    draw = random.Random(rule)
    places = [
        (far + draw.randint(-9, 3), draw.randint(-9, 3) - far) for far in (-(2**62) + 128, 0, 2**40)
    ]
    soup = Grid.from_states(mottled(4, 4, Rule(rule).states))
    start = reduce(or_, (soup.moved(*place) for place in places))
    engine = loaded(rule, start)
    engine.advance(generations)
    alone = oracle.evolve_states(states_of(soup), generations, **terms, reach=Rule(rule).range)
    assert alone
    assert states_of(engine.snapshot()) == {
        (x + dx, y + dy): state for (x, y), state in alone.items() for dx, dy in places
    }


@pytest.mark.parametrize("reach", [16, 33, 100])
def test_a_wide_range_reaches_into_the_next_tile(reach):
    most = 4 * reach * (reach + 1)
    engine = loaded(f"R{reach},C0,S0-{most},B1-{most}", grid_of({(-1, 0), (10**9, -1)}))
    engine.advance(3)
    square = Grid.from_numpy([[1] * (6 * reach + 1)] * (6 * reach + 1))
    square = square.moved(-3 * reach, -3 * reach)
    assert engine.snapshot() == square.moved(-1, 0) | square.moved(10**9, -1)


def test_ships_that_meet_pass_from_a_mosaic_to_a_box():
    start = SHIP.moved(600, 0) | SHIP.turned("transpose").moved(0, 601)
    engine = loaded("/2/3", start)
    engine.advance(630)
    whole = World(Pattern(grid=start, rule="/2/3"), edges="dead", margin=70)
    corner = whole.snapshot().grid.bounds
    whole.advance(630)
    assert engine.snapshot() == whole.snapshot().grid.moved(-corner.x, -corner.y)


def test_the_area_that_is_stepped_does_not_follow_the_distance():
    engine = loaded("/2/3", SHIP | SHIP.turned("antitranspose").moved(10, 10))
    engine.advance(2000)
    assert (engine.population, engine.snapshot().bounds.area > 2000**2) == (8, True)
    assert 0 < engine.stepped_area < 300**2
    engine = loaded(STILL, in_a_tree(BLOCK | BLOCK.moved(10**9, 10**9)))
    assert 0 < engine.stepped_area < 600**2
    engine.advance(100)
    assert engine.snapshot() == BLOCK | BLOCK.moved(10**9, 10**9)
    assert 0 < engine.stepped_area < 600**2


def test_a_fingerprint_follows_the_cells_alone():
    start = BLOCK | BLOCK.moved(10**9, 10**9)
    engine = loaded(STILL, start)
    first = engine.fingerprint()
    engine.advance(20)
    assert engine.fingerprint() == first != loaded(STILL, start | BLOCK.moved(9, 9)).fingerprint()


def test_cells_far_apart_may_all_die():
    engine = loaded(STILL, grid_of({(0, 0), (10**9, 10**9)}))
    engine.advance(10**15)
    assert (engine.population, engine.ticks) == (0, 10**15)


def test_running_out_of_room_leaves_the_cells_and_their_count_whole():
    start = grid_of({(0, 0), (10**6, 10**6)})
    engine = loaded("/1/3", start, max_memory=1 << 18)
    with pytest.raises(MemoryLimitError, match="--max-memory"):
        engine.advance(1000)
    roomy = loaded("/1/3", start)
    roomy.advance(engine.ticks)
    assert engine.ticks
    assert engine.snapshot() == roomy.snapshot()


@pytest.mark.parametrize("spacing", [3, 10])
def test_a_vast_tree_is_refused_and_not_listed(spacing):
    nodes = [
        f"{n} {n - 3} 0 0 0" if n <= spacing else f"{n}{f' {n - 3}' * 4}" for n in range(4, 41)
    ]
    grid = read(save("blocks.mc", "[M2]\n$.**$.**$\n" + "\n".join(nodes))).grid
    with pytest.raises(MemoryLimitError):
        loaded(STILL, grid).advance(1)


def test_a_ship_in_a_mosaic_stops_at_the_limit_on_coordinates():
    engine = loaded("/2/3", SHIP | SHIP.moved(10 - 2**62, 0))
    engine.advance(11)
    with pytest.raises(LimitError, match=r"2\^62"):
        engine.snapshot()


@pytest.mark.skipif(not shutil.which("bgolly"), reason="needs bgolly")
def test_golly_runs_scattered_soups_alike():
    draw = random.Random(1)
    soups = (Grid.from_numpy(noise(20, 20, key, density=0.5)) for key in range(8))
    start = reduce(or_, (soup.moved(*draw.choices(range(1500), k=2)) for soup in soups))
    rule = "R5,C0,M1,S34..58,B34..45,NM"
    write(Pattern(grid=start, rule=rule), "ours.rle")
    command = ["bgolly", "-a", "Larger than Life", "-m", "37", "-o", "golly.rle", "ours.rle"]
    subprocess.run(command, check=True, capture_output=True)
    engine = loaded(rule, start)
    engine.advance(37)
    ours, theirs = engine.snapshot(), read("golly.rle").grid
    assert ours.bounds.area > engine.stepped_area
    assert theirs.moved(ours.bounds.x - theirs.bounds.x, ours.bounds.y - theirs.bounds.y) == ours


def test_a_tally_is_promised_only_where_it_fits():
    assert loaded("/2/3", SHIP).can_tally(1)
    assert not loaded("/2/3", SHIP).can_tally(1000)
    assert not loaded("/2/3", SHIP, max_memory=1 << 10).can_tally(1)
