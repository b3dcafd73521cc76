"""The native engine's lifespans, against the general search and the definition."""

from itertools import product

import pytest

import lifebatch
from lifebatch import Box, Rule
from lifebatch.analysis.settling.lifespan import QuickLifespans
from lifebatch.analysis.settling.until_settled import ending_of, quick_census
from lifebatch.analysis.side_runs import Plane
from lifebatch.engines import Resources
from lifebatch.engines.plane.sparse import SparseEngine
from lifebatch.patterns.soup import soups

import oracle
from helpers import GLIDER_CELLS, cells, grid_of, needs_speed, shifted

pytestmark = needs_speed

LIFE = Plane(Rule("Life"), Resources())
LIMIT = 6000


def named(name):
    return lifebatch.read(f":{name}").grid


def ending(plane, grid):
    return ending_of(plane.pattern(grid), LIMIT, plane.resources, warn=pytest.fail)


def lifespan_by_definition(live, ash):
    lifespan = 0
    for generation in range(ash.generation):
        if live != cells(ash.at(generation)):
            lifespan = generation + 1
        live = oracle.evolve(live)
    return lifespan


@pytest.mark.parametrize(
    ("name", "lifespan", "population"),
    [("r-pentomino", 1103, 116), ("acorn", 5206, 633), ("diehard", 130, 0), ("glider", 0, 5)],
)
def test_published_lifespans(name, lifespan, population):
    last = QuickLifespans(LIFE).remains_of(named(name), LIMIT).last
    assert (last.generation, last.grid.population) == (lifespan, population)


def test_nothing_is_said_of_what_has_not_settled():
    quick = QuickLifespans(LIFE)
    assert quick.remains_of(named("r-pentomino"), 1102) is None
    assert quick.remains_of(named("pentadecathlon"), LIMIT) is None


@pytest.mark.parametrize("rule", ["Life", "HighLife", "B3/S2-i34q", "B2-ak3ai/S12a", "B2/S34H"])
def test_soups_end_as_the_general_search_finds(rule):
    plane = Plane(Rule(rule), Resources())
    quick = QuickLifespans(plane)
    compared = 0
    for soup in soups(range(60), Box(0, 0, 10, 10), 0.5):
        remains = quick.remains_of(soup, LIMIT)
        if remains:
            expected = ending(plane, soup)
            assert remains.last.generation == expected.generation
            assert remains.last.grid == expected.ash.at(expected.generation)
            compared += 1
    assert compared > 45


@pytest.mark.parametrize("target", ["block", "blinker", "beehive", "toad"])
def test_a_glider_that_hits_or_grazes_something(target):
    quick = QuickLifespans(LIFE)
    lifespans = []
    for x, y in product([14, 15], range(4, 24)):
        live = GLIDER_CELLS | shifted(cells(named(target)), x, y)
        remains = quick.remains_of(grid_of(live), LIMIT)
        ash = ending(LIFE, grid_of(live)).ash
        if remains and ash.generation < 200:
            assert remains.last.generation == lifespan_by_definition(live, ash)
            lifespans.append(remains.last.generation)
    assert len(lifespans) > 25
    assert min(lifespans) == 0 < max(lifespans)


@pytest.mark.parametrize("gap", range(22, 46, 4))
def test_a_brush_that_leaves_no_mark_still_counts(gap):
    ship = named("mwss")
    both = ship | ship.turned("rot180").moved(-gap, -5)
    lifespan = QuickLifespans(LIFE).remains_of(both, LIMIT).last.generation
    ash = ending(LIFE, both).ash
    assert both == ash.at(0)
    assert lifespan == lifespan_by_definition(cells(both), ash) > 0


@pytest.mark.parametrize(
    ("rule", "long_lived"), [("B2-ak3ai/S12a", {"xq22_255", "xp38_50s"}), ("B3/S2-i34q", set())]
)
def test_the_engine_alone_settles_periods_that_life_lacks(monkeypatch, rule, long_lived):
    plane = Plane(Rule(rule), Resources())
    seeds = list(soups(range(160, 190), Box(0, 0, 16, 16), 0.5))
    codes_of = quick_census(plane.pattern(seeds[0]), plane.resources)
    censuses = [sorted(codes_of(soup, LIMIT)) for soup in seeds]
    lifespans = [QuickLifespans(plane).remains_of(soup, LIMIT).last.generation for soup in seeds]
    assert long_lived <= set().union(*censuses)

    monkeypatch.setattr(SparseEngine, "settle", lambda self, most: (0, None))
    endings = [ending(plane, soup) for soup in seeds]
    assert censuses == [sorted(each.codes()) for each in endings]
    assert lifespans == [each.generation for each in endings]
