"""The warning that a pattern met itself across the edges of a grid that the user did not choose."""

import numpy as np
import pytest

from lifebatch import Box, Grid, Pattern, Rule, Topology, World
from lifebatch.analysis import wrapping
from lifebatch.analysis.wrapping import wrapping_of
from lifebatch.core.topology import PLANE
from lifebatch.engines import Resources, vector_sets

import oracle
from helpers import GLIDER, cells, grid_of, lit, noise, parse, shifted

ACORN, R_PENTOMINO = "bo$3bo$2o2b3o!", "b2o$2o$bo!"


def first_meeting(start, generations, resources):
    return wrapping_of(start, generations, resources).meeting


def first_difference(seed):
    start = World(parse(seed)).snapshot()
    size, plane, torus, generation = (
        (start.box.width, start.box.height),
        cells(start),
        cells(start),
        0,
    )
    while {(x % size[0], y % size[1]) for x, y in plane} == torus:
        plane, torus, generation = (
            oracle.evolve(plane),
            oracle.evolve(torus, size=size),
            generation + 1,
        )
    return generation


@pytest.mark.parametrize("seed", [ACORN, R_PENTOMINO])
def test_it_names_the_first_generation_that_differs(cli, seed):
    first = first_difference(seed)
    said = cli("run", "-", "-n", first, stdin=seed).err
    assert (f"generation {first}" in said, "--edges none" in said, "--size" in said) == (True,) * 3
    assert f"generation {first}" in cli("run", "-", "--until-stable", stdin=seed).err
    assert cli("run", "-", "-n", first - 1, stdin=seed).err == ""


@pytest.mark.parametrize(
    ("seed", "options"),
    [
        (GLIDER, "-n 1e9"),
        (ACORN, "--size 39"),
        (ACORN, "--margin 16"),
        (ACORN, "--edges dead"),
        (ACORN, "-q"),
        (ACORN, "--rule B03/S23"),
    ],
)
def test_it_needs_a_cause(cli, seed, options):
    assert cli("run", "-", *options.split(), stdin=seed).err == ""


@pytest.mark.parametrize("vectors", [*vector_sets(), "numpy"])
@pytest.mark.parametrize("key", range(6))
def test_every_engine_finds_the_meeting_of_a_soup(monkeypatch, vectors, key):
    monkeypatch.setenv("LIFEBATCH_ENGINE", vectors)
    size = (70, 12) if key % 2 else (13, 15)
    plane = torus = shifted(lit(noise(6, 6, key)), size[0] - 9, 3)
    start = Pattern(grid=grid_of(plane), generation=7, topology=Topology("wrap", *size))
    meeting = None
    for generation in range(8, 48):
        plane = oracle.evolve(plane)
        torus = oracle.evolve(torus, size=size)
        if {(x % size[0], y % size[1]) for x, y in plane} != torus:
            meeting = generation
            break
    assert first_meeting(start, 40, Resources()) == meeting


def meeting_of_states(start, generations):
    """By folding every generation. Where cells overlap, the bits of their ages are joined."""
    box = start.box
    torus = World(start)
    plane = World(Pattern(grid=start.grid, rule=start.rule, topology=PLANE))
    copies = 2 * generations * start.rule.range // min(box.width, box.height) + 1
    view = Box(
        -copies * box.width, -copies * box.height, 3 * copies * box.width, 3 * copies * box.height
    )
    for generation in range(1, generations + 1):
        torus.advance(1)
        plane.advance(1)
        tiles = plane.snapshot().grid.to_states(view).reshape(3 * copies, box.height, -1, box.width)
        ages = np.bitwise_or.reduce(tiles - (tiles > 0), axis=(0, 2))
        if (ages + tiles.any(axis=(0, 2)) != torus.snapshot().grid.to_states(box)).any():
            return generation
    return None


@pytest.mark.parametrize("rule", ["/2/3", "345/2/4", "R2,C0,S5-9,B6-8", "R3,C3,S9-20,B8-14"])
@pytest.mark.parametrize("size", [(41, 70), (70, 36)])
def test_other_families_meet_themselves_when_folding_says_so(rule, size):
    soup = Grid.from_numpy(noise(8, 8)).moved(size[0] - 8, 2)
    start = Pattern(grid=soup, rule=Rule(rule), topology=Topology("wrap", *size))
    meeting = meeting_of_states(start, 60)
    assert meeting
    assert first_meeting(start, 60, Resources()) == meeting
    assert first_meeting(start, meeting - 1, Resources()) is None


@pytest.mark.parametrize(("rule", "ship"), [("Life", "bo$2bo$3o!"), ("/2/3", "2A$2B!")])
def test_a_spaceship_goes_round_and_round_with_no_run_on_the_plane(monkeypatch, rule, ship):
    grid = parse(f"x = 0, y = 0, rule = {rule}\n{ship}").grid
    start = Pattern(grid=grid, rule=Rule(rule), topology=Topology("wrap", 12, 9))
    monkeypatch.delattr(wrapping, "PLANE")
    meeting, end = wrapping_of(start, 203, Resources())
    torus = World(start)
    torus.advance(203)
    assert (meeting, end.generation, end.grid) == (None, 203, torus.snapshot().grid)


def test_a_search_that_stops_short_gives_no_end():
    start = World(parse(GLIDER)).snapshot()
    assert wrapping_of(start, wrapping.MOST_GENERATIONS + 1, Resources()).end is None


@pytest.mark.parametrize(("width", "meeting"), [(4, 1), (5, None)])
def test_a_gap_of_one_cell_is_not_enough(width, meeting):
    boat = Pattern(grid=parse("2o$obo$bo!").grid, topology=Topology("wrap", width, 9))
    assert first_meeting(boat, 10, Resources()) == meeting
