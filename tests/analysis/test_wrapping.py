"""The warning that a pattern met itself across the edges of a grid that the user did not choose."""

import pytest

from lifebatch import Pattern, Topology, World
from lifebatch.analysis.wrapping import first_meeting
from lifebatch.engines import Resources, vector_sets

import oracle
from helpers import GLIDER, cells, grid_of, lit, noise, parse, shifted

ACORN, R_PENTOMINO = "bo$3bo$2o2b3o!", "b2o$2o$bo!"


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


@pytest.mark.parametrize(("width", "meeting"), [(4, 1), (5, None)])
def test_a_gap_of_one_cell_is_not_enough(width, meeting):
    boat = Pattern(grid=parse("2o$obo$bo!").grid, topology=Topology("wrap", width, 9))
    assert first_meeting(boat, 10, Resources()) == meeting
