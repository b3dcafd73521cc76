"""``known_as``: the name that a pattern has."""

from dataclasses import replace

import pytest

import lifebatch
from lifebatch import Grid, Pattern, World

from helpers import cells, needs_speed, save


def later(name, generations):
    world = World(lifebatch.read(f":{name}"), edges="none")
    world.advance(generations)
    return world.snapshot()


def known_as(pattern, **options):
    return lifebatch.classify(pattern, **options).known_as


@pytest.mark.parametrize("turn", ["rot90", "flip-y", "antitranspose"])
@pytest.mark.parametrize(
    ("name", "generations"),
    [
        ("boat", 0),
        ("pulsar", 2),
        ("loafer", 3),
        ("queen-bee-shuttle", 17),
        ("wireworld-clock", 5),
        ("gosper-glider-gun", 7),
        ("gosper-glider-gun", 400),
        pytest.param("simkin-glider-gun", 333, marks=needs_speed),
        pytest.param("puffer-1", 300, marks=needs_speed),
        pytest.param("space-rake", 111, marks=needs_speed),
        ("diehard", 0),
    ],
)
def test_any_orientation_and_phase(name, generations, turn):
    pattern = later(name, generations)
    assert known_as(replace(pattern, grid=pattern.grid.turned(turn).moved(-70, 9))) == name


def test_a_gun_with_its_gliders_rubbed_out():
    gun = [(x, y) for x, y in cells(later("gosper-glider-gun", 89)) if y < 9]
    assert known_as(Pattern(grid=Grid.from_cells(gun))) == "gosper-glider-gun"


@pytest.mark.parametrize("name", ["block", "gosper-glider-gun", "thunderbird"])
@pytest.mark.parametrize("more", [[(0, -9)], [(0, -9), (1, -9), (2, -9)]])
def test_nothing_else_may_be_there(name, more):
    grid = lifebatch.read(f":{name}").grid | Grid.from_cells(more)
    assert known_as(Pattern(grid=grid)) is None


def test_a_forerunner_and_a_methuselahs_later_generation_have_no_name():
    assert known_as(lifebatch.read(b"2o$o!")) is None
    assert known_as(later("thunderbird", 5)) is None
    assert known_as(later("diehard", 130)) is None


@pytest.mark.parametrize("name", ["block", "glider", "pi-heptomino"])
@pytest.mark.parametrize("rule", ["HighLife", "23/3/4"])
def test_a_name_belongs_to_its_rule(name, rule):
    assert known_as(replace(lifebatch.read(f":{name}"), rule=rule), generations=50) is None


def test_a_rule_file_nearby_does_not_bear_on_life(cli):
    save("WireWorld.rule", "@RULE WireWorld\n@TABLE\nnonsense\n")
    assert "known_as:     thunderbird" in cli.ok("info", "--classify", ":thunderbird")
