"""What a golden file says besides its cells."""

import csv
import json
from pathlib import Path

import pytest

import lifebatch

from helpers import GLIDER, GLIDER_CELLS, save


@pytest.fixture
def suite(cli):
    for name, generations in ("a", 7), ("deep/b", 120):
        save(f"cases/{name}.rle", GLIDER)
        Path("golden/deep").mkdir(parents=True, exist_ok=True)
        cli.ok("run", f"cases/{name}.rle", "-n", generations, "--final", f"golden/{name}.rle")
    return ("run", "cases", "-n", "expected", "--expect", "golden/{stem}.rle", "--report", "-")


def test_each_case_runs_as_far_as_its_golden_file(cli, suite):
    done = cli(*suite, "--png", "{stem}{gen}.png", "--every", 100)
    assert [row["generation"] for row in csv.DictReader(done.out.splitlines())] == ["7", "120"]
    assert (done.status, done.err) == (0, "")
    assert Path("deep/b120.png").exists()


def test_updating_keeps_each_length(cli, suite):
    save("cases/a.rle", "3o!")
    assert cli(*suite).status == 1
    cli.ok(*suite, "--update")
    golden = lifebatch.read("golden/a.rle")
    assert (golden.generation, golden.grid.population) == (7, 3)


def test_a_golden_file_with_no_seed_gets_a_warning(cli, suite):
    for name in "gone.rle", "deep/lost.rle", "notes.md", ".hidden.rle":
        save(f"golden/{name}", GLIDER)
    assert [line.split()[1] for line in cli(*suite).err.splitlines()] == [
        "golden/deep/lost.rle:",
        "golden/gone.rle:",
    ]
    assert cli("run", "cases/a.rle", *suite[2:]).err == ""


def test_seeds_and_outputs_beside_golden_files_are_not_orphans(cli):
    save("cases/a.txt", "OO..\nOO..\n....\n....\n")
    save("a.txt", "OO..\nOO..\n....\n....\n")
    save("a.out.txt", "")
    assert cli("run", "cases", "--expect", "{stem}.txt", "--final", "{stem}.out.txt").err == ""


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("a.rle", "needs --expect"),
        ("a.rle --expect :glider", "states no generation"),
        ("9.rle --expect 5.rle", "before the seed's, 9"),
        ("a.rle --expect 5.rle --expect 9.rle", "5 and 9"),
        ("a.rle --expect new.rle --update", "give -n"),
    ],
)
def test_a_length_that_cannot_be_had_is_an_error(cli, arguments, words):
    for generations in (5, 9):
        cli.ok("run", save("a.rle", GLIDER), "-n", generations, "--final", f"{generations}.rle")
    assert words in cli.refused("run", "-n", "expected", *arguments.split())


@pytest.mark.parametrize("form", ["rle", "json", "txt", "mc"])
def test_a_mismatch_says_what_else_differs(cli, form):
    run = ("run", ":r-pentomino", "--size", 9)
    cli.ok(*run, "-n", 12, "--edges", "dead", "--rule", "B36/S23", "--final", f"g.{form}")
    first_line = cli(*run, "-n", 3, "--expect", f"g.{form}").err.splitlines()[0]
    assert first_line.endswith("it states generation 12, the rule B36/S23 and dead edges")


def test_a_mismatch_says_nothing_of_what_a_file_leaves_out(cli):
    done = cli("run", ":glider", "--rule", "B36/S23", "--expect", save("g.cells", "OO\nOO\n"))
    assert done.status == 1
    assert "states" not in done.err


@pytest.mark.parametrize(
    "listed",
    [
        json.dumps({"cells": sorted(GLIDER_CELLS)}),
        "".join(f"{x},{y}\n" for x, y in sorted(GLIDER_CELLS)),
        "#Life 1.06\n" + "".join(f"{x} {y}\n" for x, y in sorted(GLIDER_CELLS)),
    ],
)
def test_coordinates_that_match_only_when_moved_are_a_mismatch(cli, listed):
    run = ("run", ":glider", "--size", 6, "--at", "0,0", "--expect", save("g.txt", listed))
    assert cli(*run, "-n", 0).err == ""
    done = cli(*run, "-n", 4)
    assert done.status == 1
    assert "moved by 1,1" in done.err


def test_a_table_is_a_golden_file_only_for_a_bounded_grid(cli):
    for update in (["--update"], []):
        cli.ok("run", ":glider", "--expect", "a.csv", *update)
    assert ".rle" in cli.refused("run", ":glider", "--edges=none", "--expect", "a.csv", "--update")
