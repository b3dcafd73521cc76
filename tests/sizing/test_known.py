"""A known thing that is typed with no room round it is a pattern, and not a board."""

import json

import pytest

import lifebatch

import oracle
from helpers import cells, drawn, lit, noise, parse, save, shifted

GLIDER = ".O.\n..O\nOOO\n"
CORNERS = "O..O\n....\n....\nO..O\n"


@pytest.mark.parametrize(
    "typed",
    [GLIDER, "OOO\n", "OO\nOO\n", "OO.\n.OO\n.O.\n", "OOO..OO\n...O...\n.....O.\n"],
)
def test_it_runs_as_the_pattern_would(cli, typed):
    done = cli("run", save("a.txt", typed))
    assert (done.out, done.err) == (cli.ok("run", save("a.cells", typed)), "")


def test_the_runs_rule_says_what_comes_again(cli):
    ship = ".OO.\nO..O\n"
    assert ":T36,34" in cli.ok("run", "-", "-n", 4, "--rule", "B2/S", stdin=ship)
    assert ":T4,2" in cli.ok("run", "-", "-n", 4, stdin=ship)


def test_every_way_in_agrees(cli):
    save("a.txt", GLIDER)
    assert json.loads(cli.ok("info", "--json", "a.txt"))["grid"] == "35x35"
    assert ":T" not in cli.ok("convert", "a.txt", "-", "--to", "rle")
    assert b":T" not in b"".join(lifebatch.encode(parse(GLIDER), "rle"))
    *_, last = lifebatch.simulate(parse("[[0,1,0],[0,0,1],[1,1,1]]"), 4)
    assert cells(last) == shifted(drawn(GLIDER), 17, 17)


def test_a_golden_file_that_is_typed_so_is_a_shape(cli):
    cli.ok("run", ":glider", "-n", 8, "--expect", save("g.txt", GLIDER))
    assert cli("run", ":glider", "-n", 9, "--expect", "g.txt").status == 1


@pytest.mark.parametrize(
    ("seed", "options"),
    [
        (GLIDER, "--edges wrap"),
        (GLIDER, "--edges dead"),
        ("3 3\n" + GLIDER, ""),
        ('{"edges": "wrap", "grid": [[0,1,0],[0,0,1],[1,1,1]]}', ""),
    ],
)
def test_it_is_a_board_if_anything_says_so(cli, seed, options):
    done = cli("run", "-", "-n", 0, *options.split(), stdin=seed)
    assert (done.out.splitlines()[1:], done.err) == (GLIDER.split(), "")


def test_it_is_a_board_when_a_program_is_checked(cli):
    printed = cli.ok("run", save("a.txt", GLIDER), "--edges", "wrap", "-n", 2, "--text", "-")
    cli.ok("run", "a.txt", "-n", 2, "--strict", "--expect-each", "-", stdin=printed)
    lifebatch.assert_evolves("a.txt", [oracle.evolve(drawn(GLIDER), size=(3, 3))])


def test_only_a_small_board_gets_a_warning(cli):
    said = cli("run", "-", stdin=CORNERS).err
    assert all(words in said for words in ("4x4 board", "pattern", "--margin", "--edges"))
    board = noise(12, 9)
    typed = json.dumps(board.astype(int).tolist())
    out = cli.ok("run", "-", "-n", 5, "--strict", stdin=typed)
    assert drawn(out) == oracle.evolve(lit(board), 5, size=(12, 9))


def test_a_board_that_explodes_on_the_plane_is_not_followed_there(cli):
    rule = "R100,C0,M0,S1..40000,B1..40000,NM"
    assert ":T4,4" in cli.ok("run", "-", "-n", 1, "--rule", rule, stdin=CORNERS)
