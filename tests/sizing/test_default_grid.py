"""A grid that lifebatch chooses never spoils the run."""

import json
from itertools import count

import numpy as np
import pytest

import lifebatch
from lifebatch import Grid, LimitError, Pattern, Topology, World
from lifebatch.engines import vector_sets
from lifebatch.sizing import margin, work_limit

import oracle
from helpers import GLIDER, GUN, cells, grid_of, lit, needs_speed, noise, parse, save, shifted

ACORN = "bo$3bo$2o2b3o!"
R_PENTOMINO = "b2o$2o$bo!"
PI = "3o$obo$obo!"


def final(cli, seed, *options):
    done = cli("run", "-", *options, "--to", "json", stdin=seed)
    assert (done.status, done.err) == (0, "")
    state = json.loads(done.out)
    return (state["width"], state["height"]), {tuple(cell) for cell in state["cells"]}


def by_the_oracle(seed, generations):
    """The size of the grid, and the last generation on it."""
    pattern = parse(seed) if isinstance(seed, str) else seed
    box = pattern.box
    size = (box.width + 32, box.height + 32)
    plane = torus = shifted(cells(pattern), 16 - box.x, 16 - box.y)
    seen = plane | {(16, 16), (15 + box.width, 15 + box.height)}
    has_met = False
    for _ in range(generations):
        plane = oracle.evolve(plane)
        torus = oracle.evolve(torus, size=size)
        has_met |= {(x % size[0], y % size[1]) for x, y in plane} != torus
        seen |= plane
    if not has_met:
        return size, torus
    left, top = np.min(list(seen), axis=0).tolist()
    right, bottom = np.max(list(seen), axis=0).tolist()
    return (right - left + 33, bottom - top + 33), shifted(plane, 16 - left, 16 - top)


@pytest.mark.parametrize("seed", [ACORN, R_PENTOMINO])
def test_the_margin_stays_until_the_very_generation_of_the_meeting(cli, seed):
    first_size, _ = final(cli, seed, "-n", 0)
    meeting = next(n for n in count(50) if final(cli, seed, "-n", n)[0] != first_size)
    for generations in (meeting - 1, meeting, meeting + 40):
        assert final(cli, seed, "-n", generations) == by_the_oracle(seed, generations)
        assert final(cli, seed, "-n", generations, "-q") == final(cli, seed, "-n", generations)


@pytest.mark.parametrize("vectors", [*vector_sets(), "numpy"])
@pytest.mark.parametrize("key", range(4))
def test_every_engine_chooses_as_the_oracle_does(monkeypatch, vectors, key):
    monkeypatch.setenv("LIFEBATCH_ENGINE", vectors)
    seed = Pattern(grid=grid_of(lit(noise(9, 7, key))), generation=7)
    *_, last = lifebatch.simulate(seed, 130, every=65)
    assert ((last.box.width, last.box.height), cells(last)) == by_the_oracle(seed, 130)


@pytest.mark.parametrize("rule", ["/2/3", "345/2/4", "R2,C0,S5-9,B6-8", "R3,C3,S9-20,B8-14"])
def test_other_families_get_the_planes_cells(rule):
    seed = Pattern(grid=Grid.from_numpy(noise(8, 8)), rule=rule)
    *_, last = lifebatch.simulate(seed, 90)
    *_, on_plane = lifebatch.simulate(World(seed, edges="none"), 90)
    assert last.box.width > 40
    assert np.array_equal(last.grid.to_states(), on_plane.grid.to_states())


@pytest.mark.parametrize(
    "seed", [GLIDER, "x = 0, y = 0, rule = /2/3\n2A$2B!", "bo2bo$o$o3bo$4o!", "3o!", "o!"]
)
def test_what_never_meets_itself_keeps_the_margin_for_ever(cli, seed):
    far = ("-n", 10**15 + 1)
    assert cli.ok("run", "-", *far, stdin=seed) == cli.ok(
        "run", "-", *far, "--edges", "wrap", stdin=seed
    )


def test_a_glider_that_passes_a_block_for_ever_keeps_the_margin(cli):
    cli.ok("compose", ":glider@0,0", ":block@18,0", ":block@0,18", "-o", "a.rle")
    far = ("-n", "1e12")
    assert cli.ok("run", "a.rle", *far) == cli.ok("run", "a.rle", *far, "--edges", "wrap")


@needs_speed
def test_a_late_meeting_is_seen(cli):
    cli.ok("compose", ":glider@20,20", ":block@0,0", ":block@900,0", ":block@0,900", "-o", "a.rle")
    assert cli.ok("run", "a.rle", "-n", 4000, "--to", "rle").splitlines()[1].endswith(",1055")
    cli.ok("run", "a.rle", "-n", 4000, "--expect-population", 17)


@pytest.mark.parametrize("rule", ["Life", "23/3/2"])
def test_what_spreads_and_then_repeats_reaches_any_generation(cli, rule):
    assert final(cli, PI, "--rule", rule, "-n", "1e15") == by_the_oracle(PI, 200)


def test_a_gun_whose_stream_wraps_and_hits_nothing_keeps_the_margin(cli):
    assert final(cli, GUN.read_text(), "-n", 300)[0] == (68, 41)


@pytest.mark.parametrize("options", ["--edges wrap", "--at 16,16", "--margin 16", "--size 39x35"])
def test_a_grid_that_was_asked_for_stays(cli, options):
    start = shifted(cells(parse(ACORN)), 16, 16)
    wreck = oracle.evolve(start, 100, size=(39, 35))
    assert final(cli, ACORN, *options.split()) == ((39, 35), wreck)


def test_a_rule_with_no_plane_keeps_the_margin(cli):
    assert final(cli, ACORN, "--rule", "B03/S23")[0] == (39, 35)


@needs_speed
def test_a_run_past_the_largest_grid_is_refused(cli):
    said = cli.refused("run", GUN, "-n", "1e9")
    assert all(words in said for words in ("2^32", "--edges none", "--size"))


def test_a_run_past_the_bound_on_work_is_refused(cli, monkeypatch):
    monkeypatch.setattr(work_limit, "MOST_WORK", 1 << 22)
    monkeypatch.setattr(work_limit, "MOST_WORK_FOR_A_REPEAT", 1 << 18)
    cli.ok("run", ":acorn", "-n", 500)
    said = cli.refused("run", ":acorn", "-n", 5000)
    assert all(words in said for words in ("work", "--edges none", "--size"))


@pytest.mark.parametrize("search", ["--until-stable", "--cycle"])
@pytest.mark.parametrize("limit", [400, pytest.param(10**6, marks=needs_speed)])
def test_a_search_with_no_cycle_on_the_plane_is_refused(cli, search, limit):
    said = cli.refused("run", ":acorn", search, "-n", limit)
    assert all(words in said for words in ("--until-settled", "--loop", "--edges none", "--size"))


def test_a_search_finds_the_planes_cycle(cli):
    report = cli.ok("run", "-", "--until-stable", "--report", "-", stdin=PI)
    assert report.splitlines()[1].startswith("stdin,ok,175,55,173,2,")
    assert final(cli, PI, "--until-stable") == by_the_oracle(PI, 175)
    assert final(cli, GLIDER, "--until-stable")[0] == (35, 35)


def test_too_many_frames_are_refused_before_any_is_run(cli):
    assert "frames" in cli.refused("run", ":acorn", "-n", "1e6", "--gif", "a.gif")


@pytest.mark.parametrize("step", [1, 7, 150])
@pytest.mark.parametrize("seed", [ACORN, GLIDER, GUN.read_text()])
def test_a_world_is_always_where_a_run_would_be(seed, step):
    told = []
    world = World(parse(seed), progress=told.append)
    while world.generation < 420:
        world.advance(step)
    *_, last = lifebatch.simulate(parse(seed), world.generation, every=100)
    assert world.snapshot() == last
    assert world.topology == last.topology
    assert sum(told) == world.generation


def test_a_world_goes_on_through_simulate_and_export():
    acorn = parse(ACORN)
    world = World(acorn)
    world.advance(20)
    snapshots = lifebatch.simulate(world, 280, every=100)
    assert next(snapshots).topology == next(snapshots).topology != world.topology
    assert world.generation == 120
    last = lifebatch.export(world, "stats", "a.csv", generations=30)
    assert world.snapshot() == last == lifebatch.export(acorn, "stats", "b.csv", generations=150)
    assert cells(last) == by_the_oracle(ACORN, 150)[1]


def test_a_worlds_search_is_the_commands():
    world = World(parse(PI))
    world.advance(100)
    assert world.advance_until_stable() == lifebatch.Cycle(173, 2)
    assert cells(world.snapshot()) == by_the_oracle(PI, 175)[1]
    world = World(parse(ACORN))
    with pytest.raises(LimitError, match="no cycle"):
        world.advance_until_stable(400)
    assert world.topology == Topology("wrap", 39, 35)


@pytest.mark.parametrize("grid", ["--edges wrap", "--size 50x44", "--size 20", "--size 300", ""])
@pytest.mark.parametrize("golden", ["g.rle", "g.cells", "g.json", "g.csv"])
def test_a_golden_file_brings_its_grid(cli, grid, golden):
    cli.ok("run", ":acorn", *grid.split(), "-n", 200, "--final", golden)
    cli.ok("run", ":acorn", "-n", 200, "--expect", golden)
    assert cli("run", ":acorn", "-n", 201, "--expect", golden).status == 1


def test_an_update_chooses_afresh(cli):
    cli.ok("run", ":acorn", "--edges", "wrap", "--final", "g.rle")
    cli.ok("run", ":acorn", "-n", "expected", "--expect", "g.rle", "--update")
    assert cells(lifebatch.read("g.rle")) == by_the_oracle(ACORN, 100)[1]


@pytest.mark.parametrize("grid", ["--edges wrap", "--size 50x44", ""])
@pytest.mark.parametrize("output", ["--text", "--jsonl"])
def test_a_file_of_every_generation_brings_its_grid(cli, grid, output):
    printed = cli.ok("run", ":acorn", *grid.split(), output, "-")
    cli.ok("run", ":acorn", "--expect-each", "-", stdin=printed)


@pytest.mark.parametrize("grid", ["--edges wrap", ""])
def test_bare_boards_are_held_to_whichever_default_grid_they_show(cli, grid):
    lines = cli.ok("run", ":acorn", *grid.split(), "--text", "-").splitlines()
    printed = "\n".join("" if line.startswith("!") else line for line in lines) + "\n"
    cli.ok("run", ":acorn", "--expect-each", save("printed", printed))
    wrong = save("wrong", printed[:-2] + "O\n")
    assert "generation 100" in cli("run", ":acorn", "--expect-each", wrong).err


@pytest.mark.parametrize("generations", [40, 66, 150, 420, 10**9])
@pytest.mark.parametrize("seed", [PI, GLIDER, "2o3bo$2o4bo$4b3o!"])
def test_a_vast_grid_is_chosen_as_a_small_one_is(cli, monkeypatch, seed, generations):
    small = cli("run", "-", "-n", generations, stdin=seed)
    monkeypatch.setattr(margin, "LEAST_SPARSE_AREA", 0)
    monkeypatch.setattr(margin, "AREA_PER_SPARSE_CELL", 0)
    assert cli("run", "-", "-n", generations, stdin=seed).out == small.out
