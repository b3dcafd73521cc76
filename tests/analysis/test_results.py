"""The values that analysis gives to the code that runs a seed."""

import pytest

import lifebatch
from lifebatch import Box, Pattern, World
from lifebatch.analysis.loop import find_loop
from lifebatch.analysis.repeats.orbits import Orbits
from lifebatch.analysis.settles_or_grows import kind_within
from lifebatch.analysis.settling.search import can_settle
from lifebatch.analysis.settling.until_settled import census_of, ending_of, quick_census
from lifebatch.analysis.side_runs import Plane
from lifebatch.core.box import bounds_of
from lifebatch.engines import Resources

import oracle
from helpers import GLIDER, GLIDER_CELLS, cells, grid_of, needs_speed, parse, shifted

BLOCK = {(0, 0), (1, 0), (0, 1), (1, 1)}


def placed(seed):
    return World(seed, edges="none").snapshot()


def named(name):
    return placed(lifebatch.read(f":{name}"))


def of_cells(live):
    return placed(Pattern(grid=grid_of(live)))


def ending(start, limit=10_000):
    return ending_of(start, limit, Resources(), warn=pytest.fail)


def test_a_lifespan_may_be_the_limit_but_no_more():
    assert ending(named("diehard"), 130).generation == 130
    warnings = []
    late = ending_of(named("diehard"), 129, Resources(), warnings.append)
    assert (late.generation, late.ash, late.codes()) == (129, None, ["unsettled"])
    assert census_of(named("diehard"), 129, Resources(), warnings.append) == ["unsettled"]
    assert ["within 129" in warning for warning in warnings] == [True, True]


def test_only_a_whole_spaceship_is_left_out_of_the_bounds():
    block = shifted(BLOCK, 20, 0)
    start = of_cells(GLIDER_CELLS | block)
    ash = ending(start).ash
    assert ash.has_spaceships
    assert not ending(of_cells(block)).ash.has_spaceships
    assert ash.bounds_without_spaceships(start.grid, 0) == bounds_of(block)
    unfinished = GLIDER_CELLS - {min(GLIDER_CELLS)} | block
    assert ash.bounds_without_spaceships(grid_of(unfinished), 0) == bounds_of(unfinished)


@needs_speed
def test_a_quick_census_is_the_census_or_nothing():
    start = named("b-heptomino")
    codes_of = quick_census(start, Resources())
    assert sorted(codes_of(start.grid, 10_000)) == sorted(ending(start).codes())
    assert codes_of(start.grid, 100) is None


def test_a_remembered_orbit_is_still_held_to_the_window():
    start = named("pentadecathlon")
    plane = Plane.of(start, Resources())
    [(shape, _, _)] = plane.run(start.grid).islands(16)
    orbits = Orbits(plane)
    assert orbits.of_shape(shape, 15).period == 15
    assert orbits.of_shape(shape, 14) is None


def test_progress_is_told_of_the_main_run_and_not_of_a_side_run():
    told = []
    resources = Resources(progress=told.append)
    assert kind_within(placed(parse(GLIDER)), 100, resources) == "spaceship"
    assert told == []
    ending_of(named("diehard"), 1000, resources, pytest.fail)
    assert sum(told) >= 130


def test_a_whole_that_comes_again_by_the_limit_is_found():
    start = placed(parse("x = 9, y = 2, rule = /2/3\nA6.BA$7.BA!"))
    assert [kind_within(start, limit, Resources()) for limit in (1, 2)] == ["unknown", "spaceship"]
    assert not can_settle(start.rule)
    assert can_settle(named("block").rule)


def test_a_loop_starts_once_the_stream_has_passed_through_every_view():
    start = named("gosper-glider-gun")
    view = Box(90, 70, 40, 40)
    loop = find_loop(start, 1000, Resources(), 3, [view])
    world = World(start, edges="none")
    *_, first = lifebatch.simulate(world, loop.start.generation)
    *_, last = lifebatch.simulate(world, loop.period)
    assert loop.start == first
    assert first.grid.to_numpy(view).any()
    assert (first.grid.to_numpy(view) == last.grid.to_numpy(view)).all()


@needs_speed
@pytest.mark.parametrize(
    ("name", "place"), [("gosper-glider-gun", (1014, 1000)), ("space-rake", (1000, 3))]
)
def test_an_emitter_is_unknown_while_a_block_lies_in_the_way(monkeypatch, name, place):
    # The population is not counted for so long that it would show the crash.
    monkeypatch.setattr("lifebatch.analysis.growth.guns_and_puffers.MOST_COUNTED", 1 << 16)
    engine = cells(lifebatch.read(f":{name}"))
    x, y = place
    in_the_way = of_cells(engine | shifted(BLOCK, x, y))
    behind = of_cells(engine | shifted(BLOCK, -x, -y))
    assert kind_within(in_the_way, 300, Resources()) == "unknown"
    assert kind_within(behind, 300, Resources()) in ("gun", "puffer")


def test_cells_alone_show_a_brush_that_leaves_no_mark(monkeypatch):
    ship = lifebatch.read(":mwss").grid
    start = placed(Pattern(grid=ship | ship.turned("rot180").moved(-22, -5)))
    # Populations would give it away, and then the cells would not be put to the test.
    monkeypatch.setattr(
        "lifebatch.analysis.settling.lifespan._after_last_miscount", lambda ash, run: run.generation
    )
    found = ending(start)
    wrong = [n for n in range(40) if oracle.evolve(cells(start), n) != cells(found.ash.at(n))]
    assert 0 not in wrong
    assert found.generation == wrong[-1] + 1
