"""A check passes, and a report says ok, only if the result is the one that was asked for."""

import csv
from pathlib import Path
from xml.etree import ElementTree

import pytest

from helpers import GLIDER, save


@pytest.mark.parametrize("grid", ["--size 20", "--edges none", ""])
def test_coordinates_are_compared_in_place(cli, grid):
    check = ("run", ":glider", *grid.split(), "--expect", "g.lif")
    cli.ok(*check, "-n", 0, "--update")
    cli.ok(*check, "-n", 0)
    done = cli(*check, "-n", 8)
    assert (done.status, "moved by 2,2" in done.err) == (1, True)


@pytest.mark.parametrize("grid", ["--size 20", "--edges none", "--edges dead", "--at 33,33", ""])
def test_a_position_counts_if_the_seed_has_one_too(cli, grid):
    def status(seed, position):
        golden = save("g.rle", f"#CXRLE Pos={position}\n{GLIDER}")
        return cli("run", "-", "-n", 8, *grid.split(), "--expect", golden, stdin=seed).status

    placed = f"#CXRLE Pos=100,-7\n{GLIDER}"
    assert [status(placed, "102,-5"), status(placed, "100,-7"), status(GLIDER, "5,5")] == [0, 1, 0]


def test_a_position_is_followed_onto_an_enlarged_grid(cli):
    seed = save("a.rle", "#CXRLE Pos=5,9\nx = 7, y = 3\nbo$3bo$2o2b3o!\n")
    golden = cli.ok("run", seed, "--edges", "none", "--to", "rle").replace(" Edges=none", "")
    cli.ok("run", seed, "--expect", save("g.rle", golden))


def test_a_search_that_gave_up_is_unsettled(cli):
    search = ("run", ":acorn", ":diehard", "--until-settled", "-n", 1000)
    rows = csv.DictReader(cli.ok(*search, "--report", "-", "--report", "a.xml").splitlines())
    assert [row["status"] for row in rows] == ["unsettled", "ok"]
    suite = ElementTree.parse("a.xml").find("testsuite")
    assert (suite.get("skipped"), suite.get("failures")) == ("1", "0")
    assert [case.find("skipped") is not None for case in suite] == [True, False]


def test_one_warning_counts_the_files_that_a_folder_passed_over(cli):
    for name in ("d/a.rle", "d/b.csv", "d/deep/c.mcl", "d/e.PNG", "d/notes.md"):
        save(name, GLIDER)
    for command in ("run", "info"):
        [warning] = cli(command, "d").err.splitlines()
        assert "3 files" in warning
        assert "d/b.csv" in warning


def test_a_runs_own_files_are_not_counted(cli):
    save("d/a.rle", GLIDER)
    outputs = ("--report", "d/r.csv", "--gif", "d/{stem}.gif", "--png", "d/{stem}/{gen}.png")
    for update in (["--update"], []):
        cli.ok("run", "d", "-n", 2, "--strict", *outputs, "--expect", "d/{stem}.csv", *update)
    assert Path("d/a/2.png").exists()


def test_pad_bears_on_a_loop_whatever_the_output(cli):
    loop = ("run", ":gosper-glider-gun", "--loop", "--strict", "--stats", "-")
    assert cli.ok(*loop, "--pad", 40) != cli.ok(*loop)
