"""Guns, puffers and other growth: their periods, their loops, and what is said when unsure."""

import numpy as np
import pytest

import lifebatch
from lifebatch import Grid, LifebatchError, Pattern, World
from lifebatch.analysis.growth.population_curves import LINEAR, QUADRATIC, curve_of, try_far_ahead
from lifebatch.analysis.loop import find_loop
from lifebatch.analysis.side_runs import Plane
from lifebatch.engines import Resources
from lifebatch.formats.named_patterns import CLASSICS

from helpers import GLIDER, needs_speed, parse

FAMOUS = {
    # David Buckingham, 1995
    "period-256-gun": (
        "31b2o$31b2o5b2o$38b2o3$7b2o8b2o17b2o$7b2o9bo17b2o$18bobo21b2o$19b2o21b2o$b2o$b2o$5b2o$5b"
        "2o15bo$22bobo$22b3o$24bo$2o$2o41b2o$43bo$41bobo$41b2o11$6b2o39b2o$6bo40b2o$7bo$6b2o$22bo"
        "bo$23b2o17b2o$23bo18b2o$46b2o$46b2o$5b2o$5b2o$11b2o27b2o$11b2o27b2o3$9b2o$9b2o5b2o$16b2o"
        "!"
    ),
    # Jason Summers, 2004
    "period-36-gun": (
        "48bo$46b3o$45bo$45b2o4$41bo$40bo3$35bo$30b4o3bo$33bo3bo$37bo$34bo7b2o$35b2o4bobo$41bo2bo"
        "$42b2o$38bo4bo$38b2o$37bo2bo$26bo11bobo4b2o$26bo11b2o7bo$26bo17bo$2o23b2o17bo3bo$bo21bo2"
        "0bo3b4o$bobo18bo4bo18bo$2b2o18bo$13b3o8b3o$13bo$13bobo19bo$14b2o20b2o$23b2o10b2o$23bobo$"
        "25bo$12b3o8b3o$16bo$11bo4bo$15bo$12b2o17b2o$12bo11bo3bo5bob2o$12bo10bobo11bo$12bo10bobo9"
        "b2o$20b2obobob8o2b3o$20b2obo12bo2bo$23bo13b2o$23bobo4b2o$24b2o4b2o!"
    ),
    # A predecessor of Charles Corderman's engine
    "glider-producing-switch-engine": ("bobo24b$o27b$bo2bo23b$3b3o22b$26b2o$26b2o!"),
    # Bill Gosper
    "puffer-2": ("b3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo!"),
    # Matthias Merzenich, 2010
    "c5-diagonal-puffer": (
        "82bo2b$81b2o2b$80bo4b$78b3ob2ob$77b2obo3bo$76bob3o4b$75b2obobob2ob$76bob2obo3b$76bo8b2$5"
        "3bo21bo5bo3b$52b2o21bo4bo4b$51bo22bo2bo7b$49b3ob2o18bo11b$48b2obo3bo11bo3b2o12b$47bob3o1"
        "4b4o15b$46b2obobob2o10bo7bo11b$47bob2obo11b5o16b$47bo16bobobo16b$30b2o31b5o4bo12b$30b2o1"
        "4bo5bo9bo5bo2bo13b$29bo2bo13bo4bo9b2obo2bo17b$26b2obo2bo12bo2bo15bo2bo17b$32bo11bo20bo19"
        "b$24b2o3bo2bo5bo3b2o41b$24b2o5bo5b4o44b$25bob5o4bo7bo40b$26bo8b5o45b$35bobobo45b$34b5o4b"
        "o41b$23b3o7bo5bo2bo42b$23bo8b2obo2bo46b$21b2o12bo2bo46b$15b2o4bo14bo48b$15b3o3bo63b$13bo"
        "4bo66b$13bo3bo67b$17bo67b$12b2obobo67b$10b2o5bo67b$10b2o4b2o67b$12b4o69b2$25b2o58b$24b2o"
        "59b$26bo58b3$20b2o63b$20b2o63b$19bo2bo62b$16b2obo2bo62b$22bo62b$14b2o3bo2bo62b$14b2o5bo6"
        "3b$15bob5o63b$16bo68b3$13b3o69b$13bo71b$11b2o72b$5b2o4bo73b$5b3o3bo73b$3bo4bo76b$3bo3bo7"
        "7b$7bo77b$2b2obobo77b$2o5bo77b$2o4b2o77b$2b4o!"
    ),
    # Tim Coe
    "max": (
        "18bo8b$17b3o7b$12b3o4b2o6b$11bo2b3o2bob2o4b$10bo3bobo2bobo5b$10bo4bobobobob2o2b$12bo4bob"
        "o3b2o2b$4o5bobo4bo3bob3o2b$o3b2obob3ob2o9b2ob$o5b2o5bo13b$bo2b2obo2bo2bob2o10b$7bobobobo"
        "bobo5b4o$bo2b2obo2bo2bo2b2obob2o3bo$o5b2o3bobobo3b2o5bo$o3b2obob2o2bo2bo2bob2o2bob$4o5bo"
        "bobobobobo7b$10b2obo2bo2bob2o2bob$13bo5b2o5bo$b2o9b2ob3obob2o3bo$2b3obo3bo4bobo5b4o$2b2o"
        "3bobo4bo12b$2b2obobobobo4bo10b$5bobo2bobo3bo10b$4b2obo2b3o2bo11b$6b2o4b3o12b$7b3o17b$8bo"
        "!"
    ),
}
EMITTERS = [classic.name for classic in CLASSICS if classic.kind in ("gun", "puffer")]


def named(name):
    return parse(FAMOUS[name]) if name in FAMOUS else lifebatch.read(f":{name}")


def together(*grids):
    whole = Grid.from_cells([])
    for grid in grids:
        whole |= grid
    return Pattern(grid=whole, rule="Life")


def at(name, x, y):
    return named(name).grid.moved(x, y)


def ploughing_gun():
    return together(at("gosper-glider-gun", 0, 0), at("eater-1", 323, 309))


def loop_of(seed):
    return find_loop(World(seed, edges="none").snapshot(), 10**6, Resources(), pad=3, views=[])


def views_of(loop, generations):
    return [
        each.grid.to_numpy(loop.camera.view(each.generation))
        for each in lifebatch.simulate(loop.start, generations - 1)
    ]


def test_a_stream_that_pulses_together_is_seen_to_rise():
    swings = [n * (9 + 3 * (t % 2)) for t in range(400) for n in [1 + t // 46]]
    assert curve_of(swings, LINEAR).period == 46
    assert curve_of([t * t for t in range(400)], LINEAR) is None
    assert curve_of([t % 7 for t in range(400)], LINEAR) is None


def test_a_parabola_foretells_each_phase():
    def population(age):
        return age * age // 7 + age * (age % 3)

    curve = curve_of([population(age) for age in range(1, 100)], QUADRATIC)
    far = range(10**9, 10**9 + 21)
    assert curve.period == 21
    assert [curve.at(age) for age in far] == [population(age) for age in far]


@needs_speed
def test_a_line_that_ends_far_ahead_fails_its_test():
    gun = at("gosper-glider-gun", 0, 0)
    plane = Plane(named("gosper-glider-gun").rule, Resources())
    trials = []
    for grid in (gun, gun | at("block", 10_023, 10_009)):
        line = curve_of(plane.run(grid).tally(200).populations, LINEAR)
        trials.append(try_far_ahead(line, grid, plane, 1 << 20))
    assert trials == [(1 << 20, False), (1 << 16, True)]


@needs_speed
@pytest.mark.parametrize(
    ("name", "kind", "period"),
    [
        ("period-256-gun", "gun", 512),
        ("period-36-gun", "gun", 36),
        ("glider-producing-switch-engine", "puffer", 384),
        ("puffer-2", "puffer", 140),
        ("c5-diagonal-puffer", "puffer", 1450),
    ],
)
def test_the_least_true_period(name, kind, period):
    found = lifebatch.classify(named(name))
    assert (found.kind, found.period, found.growth, found.reason) == (kind, period, "linear", None)
    assert found.seen_to > 3 * period


@needs_speed
def test_a_stream_that_ploughs_through_debris_and_runs_clear():
    found = lifebatch.classify(ploughing_gun())
    assert (found.kind, found.period) == ("gun", 30)


@needs_speed
@pytest.mark.parametrize("other", ["gosper-glider-gun", "space-rake"])
def test_emitters_that_part_are_not_one_puffer(other):
    seed = together(at("puffer-1", 0, 0), at(other, 300, 300))
    found = lifebatch.classify(seed)
    assert (found.kind, found.growth, found.period) == ("grows", "linear", None)
    with pytest.raises(LifebatchError, match="grows for ever"):
        loop_of(seed)


@needs_speed
def test_a_spacefiller_follows_a_parabola():
    found = lifebatch.classify(named("max"))
    assert (found.kind, found.growth) == ("grows", "quadratic")
    assert found.seen_to > 100_000


def test_unknown_says_how_far_it_looked_and_what_looks_further():
    found = lifebatch.classify(named("r-pentomino"), generations=200)
    assert (found.kind, found.growth) == ("unknown", None)
    assert "generation 200" in found.reason
    assert "a larger -n" in found.reason


def test_an_explosion_is_unknown_and_no_error():
    found = lifebatch.classify(parse(GLIDER.replace("B3/S23", "B1357/S1357")))
    assert found.kind == "unknown"
    assert "grown past" in found.reason


@needs_speed
@pytest.mark.parametrize("name", [*EMITTERS, *sorted(FAMOUS.keys() - {"max"}), "ploughing"])
def test_a_loop_run_on_past_its_end_has_no_seam(name):
    seed = ploughing_gun() if name == "ploughing" else named(name)
    loop = loop_of(seed)
    views = views_of(loop, 3 * loop.period)
    assert all(map(np.array_equal, views[loop.period :], views))
    assert min(view.sum() for view in views) > seed.grid.population / 2


@needs_speed
def test_only_the_front_of_a_long_burning_trail_is_shown():
    view = loop_of(named("puffer-2")).camera.box
    assert view.height < 3 * view.width
