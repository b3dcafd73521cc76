"""What the checks, the analysis and the pictures make of more states and wider ranges."""

import numpy as np
import pytest

import lifebatch
from lifebatch import Grid, Pattern, World

import oracle
from helpers import BLACK_ON_WHITE, frames, needs_speed, parse, save, states

SHIP = "x = 2, y = 2, rule = /2/3\nBA$BA!"
BRAIN = {"born": [2], "stay": [], "count": 3}


def test_a_mismatch_counts_and_shows_cells_in_another_state(cli):
    save("a.rle", "x = 3, y = 1, rule = 345/2/6\nBAC!")
    done = cli("run", "a.rle", "-n", 0, "--expect", save("b.rle", "x=3,y=1,rule=345/2/6\nCAB!"))
    assert done.status == 1
    assert "0 cells live only in the run, 0 only in " in done.err
    assert ", 2 in another state" in done.err
    assert ".~O~." in done.err


def test_a_shape_is_found_across_the_edges_with_its_states(cli):
    run = ("run", save("a.rle", SHIP), "--size", 8, "-n", 4, "--expect")
    cli.ok(*run, "a.rle")
    assert cli(*run, save("b.rle", SHIP.replace("BA", "AB"))).status == 1


def test_a_spaceship_is_classified_and_loops(cli):
    found = lifebatch.classify(parse(SHIP))
    assert (found.kind, found.period, found.displacement, found.since) == (
        "spaceship",
        1,
        (1, 0),
        0,
    )
    assert (found.heat, found.apgcode) == (6, None)
    cli.ok("run", save("a.rle", SHIP), "--loop", "--gif", "a.gif")
    assert len(frames("a.gif")) == 1


@pytest.mark.parametrize(
    ("seed", "kind", "since"),
    [
        ("x = 1, y = 1, rule = /2/9\nA!", "dies", 8),
        ("x = 9, y = 2, rule = /2/3\nA6.BA$7.BA!", "spaceship", 2),
        ("x = 5, y = 2, rule = /2/3\nAB.BA$AB.BA!", "unknown", None),
        ("x = 3, y = 3, rule = R2,C0,S3,B\n2o$2o!", "still life", 0),
        pytest.param("x = 1, y = 1, rule = R90,C0,S,B1\no!", "unknown", None, marks=needs_speed),
    ],
)
def test_a_pattern_is_known_if_the_whole_of_it_comes_again(seed, kind, since):
    found = lifebatch.classify(parse(seed), generations=500)
    assert (found.kind, found.since) == (kind, since)


@pytest.mark.parametrize("rule", ["/2/3", "Bosco"])
def test_what_needs_objects_says_so(cli, rule):
    for flags in ("--until-settled", "--census -"):
        assert "two states" in cli.refused("run", ":block", "--rule", rule, *flags.split())
    with pytest.raises(lifebatch.LifebatchError, match="two states"):
        lifebatch.census(World(lifebatch.read(":block"), rule=rule).snapshot())


def test_an_unknown_kind_is_explained(cli):
    seed = save("a.rle", "x = 5, y = 2, rule = /2/3\nAB.BA$AB.BA!")
    assert "whole" in cli("info", "--classify", seed, "-n", 50).err
    assert "whole" in cli.refused("run", seed, "--loop", "-n", 50)


def test_ships_that_would_meet_across_the_edges_get_a_larger_grid(cli):
    seed = save("a.rle", "x = 5, y = 2, rule = /2/3\nAB.BA$AB.BA!")
    start = states(World(lifebatch.read(seed)).snapshot())

    def differs(n):
        free = oracle.evolve_states(start, n, **BRAIN)
        folded = {(x % 37, y): state for (x, y), state in free.items()}
        return folded != oracle.evolve_states(start, n, **BRAIN, size=(37, 34))

    meeting = next(filter(differs, range(99)))
    assert ":T37,34" in cli.ok("run", seed, "-n", meeting - 1)
    assert f":T{37 + 2 * meeting},34" in cli.ok("run", seed, "-n", meeting)
    assert cli("run", save("b.rle", SHIP)).err == ""


@pytest.mark.parametrize("count", [3, 21, 200, 256])
def test_shades_go_from_the_live_colour_and_never_reach_the_dead_one(cli, count):
    row = np.roll(np.arange(count), -1)[None]
    lifebatch.write(Pattern.from_numpy(row, rule=f"//{count}"), "a.rle")
    cli.ok(
        "run", "a.rle", "-n", 0, "--scale", 1, "--png", "a.png", "--gif", "a.gif", *BLACK_ON_WHITE
    )
    greys = frames("a.png")[0][0][0, :, 0].astype(int)
    assert (greys[0], greys[-1]) == (0, 255)
    assert greys[-2] < 255
    assert np.diff(greys).min() >= (count < 256)
    assert np.array_equal(frames("a.gif")[0][0], frames("a.png")[0][0])


def test_a_trail_goes_on_from_the_last_state(cli):
    lifebatch.write(Pattern.from_numpy([[1]], rule="//4"), "a.rle")
    cli.ok("run", "a.rle", "-n", 5, "--trail", 2, "--gif", "a.gif", *BLACK_ON_WHITE)
    greys = [int(pixels[0, 0, 0]) for pixels, _ in frames("a.gif")]
    assert (len(greys), greys[0], greys[-1]) == (6, 0, 255)
    assert greys == sorted(greys)


def test_a_dying_cell_adds_less_to_a_shared_pixel_than_a_live_one():
    grid = Grid.from_states([[2, 1, 0, 2]]) | Grid.from_cells([(4095, 0)])
    lifebatch.export(
        World(Pattern(grid=grid, rule="/2/3"), edges="none"), "png", "a.png", generations=0
    )
    both, dying, dead, *_, live = frames("a.png")[0][0][0].sum(axis=1)
    assert both > live > dying > dead
