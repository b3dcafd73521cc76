"""Turning and placing patterns."""

import re

import numpy as np
import pytest
from hypothesis import given

import lifebatch
from lifebatch import LifebatchError

import oracle
from helpers import (
    GLIDER,
    GLIDER_CELLS,
    cells,
    grid_of,
    in_a_tree,
    lit,
    needs_speed,
    parse,
    save,
    shifted,
    states,
)
from strategies import cell_sets

TURNS = {
    "rot90": lambda cells: np.rot90(cells, -1),
    "rot180": lambda cells: np.rot90(cells, 2),
    "rot270": np.rot90,
    "flip-x": np.fliplr,
    "flip-y": np.flipud,
    "transpose": np.transpose,
    "antitranspose": lambda cells: np.rot90(cells, 2).T,
}


@pytest.mark.parametrize("name", TURNS)
@given(live=cell_sets(most=12))
def test_a_turn_keeps_the_corner_of_the_bounds(name, live):
    grid = grid_of(live)
    want = shifted(lit(TURNS[name](grid.to_numpy())), grid.bounds.x, grid.bounds.y)
    assert cells(grid.turned(name)) == cells(in_a_tree(grid).turned(name)) == want


def test_a_vast_grid_turns_at_once():
    far = 2**61
    assert cells(grid_of({(0, 0), (1, 0), (far, 5)}).turned("rot90")) == {(5, 0), (5, 1), (0, far)}
    with pytest.raises(LifebatchError, match="did you mean 'rot90'"):
        grid_of({(0, 0)}).turned("rot9")


@pytest.mark.parametrize("to", ["rle", "json", "macrocell", "life106"])
def test_the_parts_keep_their_places(cli, to):
    save("far.rle", f"#CXRLE Pos=70,-9 Gen=5\n{GLIDER}")
    done = cli("compose", "far.rle", ":glider@-20,7,flip-x", "--to", to)
    mirrored = {(2 - x, y) for x, y in GLIDER_CELLS}
    assert cells(parse(done.out)) == GLIDER_CELLS | shifted(mirrored, -20, 7)
    assert (parse(done.out).topology, parse(done.out).generation, done.err) == (None, 0, "")


def test_the_output_is_rle_unless_its_extension_says_otherwise(cli):
    assert cli.ok("compose", ":blinker@1,2") == (
        "#CXRLE Pos=1,2 Gen=0\nx = 3, y = 1, rule = B3/S23\n3o!\n"
    )
    assert "position" in cli("compose", ":blinker@1,2", "-o", "a.cells").err
    assert cells(lifebatch.read("a.cells")) == {(0, 0), (1, 0), (2, 0)}


def test_a_file_with_an_at_sign_and_standard_input_are_parts(cli):
    save("a@1,2", "o!")
    both = cli.ok("compose", "--", "a@1,2", "a@1,2@4,0", "-@0,2", "-@0,4", stdin="o!")
    assert cells(parse(both)) == {(0, 0), (4, 0), (0, 2), (0, 4)}


def test_an_overlap_gets_a_warning(cli):
    assert ":block@1,1: 1 of its cells" in cli("compose", ":block", ":block@1,1").err
    assert cli("compose", ":block", ":block@2,1").err == ""


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("a.rle@9,9", "B36/S23"),
        (":glider@1", "SEED@X,Y"),
        (":glider@1,x", "SEED@X,Y"),
        ("@1,1", "SEED@X,Y"),
        (":glider@1,2,rot45", "rot90"),
        (f":glider@{2**62},0", "2^62"),
        ("a.rle -o a.rle", "would be lost"),
    ],
)
def test_refusals(cli, arguments, words):
    save("a.rle", GLIDER.replace("B3", "B36"))
    assert words in cli.refused("compose", ":glider", *arguments.split())


def test_a_place_may_have_an_exponent(cli):
    far = parse(cli.ok("compose", ":glider@1e15,-2.5e3"))
    assert cells(far) == shifted(GLIDER_CELLS, 10**15, -2500)


@pytest.mark.parametrize("most_listed", [1, 12, 1000])
def test_the_earliest_part_keeps_a_cell_however_they_are_batched(cli, monkeypatch, most_listed):
    monkeypatch.setattr("lifebatch.composing.MOST_LISTED_CELLS", most_listed)
    seeds = {"a": "ABC$C.A!", "b": "3A!", "c": "!"}
    for name, body in seeds.items():
        save(name, f"x = 3, y = 2, rule = 345/2/4\n{body}")
    chance = np.random.default_rng(1)
    parts = []
    want = {}
    overlaps = []
    for name in "abc" * 8:
        x, y = chance.integers(-3, 3, 2).tolist()
        parts.append(f"{name}@{x},{y}")
        own = {(x + dx, y + dy): state for (dx, dy), state in states(lifebatch.read(name)).items()}
        if shared := len(own.keys() & want.keys()):
            overlaps.append(f"warning: {parts[-1]}: {shared} of its cells overlap an earlier part")
        want = own | want
    done = cli("compose", *parts)
    assert states(parse(done.out)) == want
    assert done.err.splitlines() == overlaps


def at_the_origin(live):
    return shifted(live, -min(x for x, _ in live), -min(y for _, y in live))


@pytest.mark.parametrize("phase", [0, 1, 2, 3, 6])
def test_a_part_is_run_and_then_turned_and_placed(cli, phase):
    later = at_the_origin(oracle.evolve(GLIDER_CELLS, phase))
    assert cells(parse(cli.ok("compose", f":glider@7,-2,+{phase}"))) == shifted(later, 7, -2)
    turned = parse(cli.ok("compose", f":glider@0,0,transpose,+{phase}"))
    assert cells(turned) == {(y, x) for x, y in later}
    assert turned.generation == 0


def test_a_phase_is_run_on_the_plane_under_the_rule_of_the_part(cli):
    save("seeds.rle", "x = 2, y = 1, rule = B2/S:T2,1\n2o!")
    both = cli.ok("compose", "seeds.rle@0,0,+1", "seeds.rle@9,0")
    assert cells(parse(both)) == {(0, 0), (1, 0), (0, 2), (1, 2), (9, 0), (10, 0)}


def test_a_part_has_room_to_grow(cli):
    later = oracle.evolve(cells(lifebatch.read(":r-pentomino")), 200)
    assert cells(parse(cli.ok("compose", ":r-pentomino@0,0,+200"))) == at_the_origin(later)


@needs_speed
def test_a_far_phase_is_no_harder(cli):
    assert cli.ok("compose", ":glider@0,0,+1e12") == cli.ok("compose", ":glider")


def test_a_part_that_dies_out_gets_a_warning(cli):
    done = cli("compose", ":block", ":diehard@9,9,+130")
    assert ":diehard@9,9,+130: no cell is left" in done.err
    assert parse(done.out).grid.population == 4


@pytest.mark.parametrize("fields", ["+", "+-1", "+1.5", "+1e30", "+2,flip-x", "+1,+1", "flip-x,2"])
def test_a_phase_is_one_whole_number_and_comes_last(cli, fields):
    done = cli("compose", f":glider@0,0,{fields}")
    assert "a phase is" in done.err
    assert not done.out


def test_the_first_example_makes_something(cli):
    example = re.search(r"lifebatch (compose .*) \| lifebatch (.*)", cli.ok("compose", "--help"))
    census = cli.ok(*example[2].split(), stdin=cli.ok(*example[1].split()))
    assert census.splitlines()[1:] == ["xs8_6996,pond,1,stdin"]
