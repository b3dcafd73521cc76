"""Generations for other programs: JSON Lines, and bare matrices."""

import json

import numpy as np
import pytest

import lifebatch

from helpers import GUN, cells, lit, noise, parse


@pytest.mark.parametrize("grid", ["", "--size 600", "--edges none", "--rule Life:K70*,40"])
def test_each_line_is_the_json_of_a_generation(cli, grid):
    run = ("run", GUN, *grid.split())
    lines = cli.ok(*run, "-n", 25, "--every", 10, "--jsonl", "-").splitlines(keepends=True)
    assert lines == [cli.ok(*run, "-n", n, "--to", "json") for n in (0, 10, 20, 25)]
    for line, n in zip(lines, (0, 10, 20, 25), strict=True):
        want = cells(parse(cli.ok(*run, "-n", n, "--to", "rle")))
        assert line == json.dumps(json.loads(line)) + "\n"
        assert json.loads(line)["cells"] == sorted(map(list, want), key=lambda cell: cell[::-1])


@pytest.mark.parametrize(
    ("path", "flag"), [("a.jsonl", "--jsonl"), ("a.RLE.gz", "--final"), ("a.gif", "--gif")]
)
def test_text_under_another_name_gets_a_warning(cli, path, flag):
    done = cli("run", ":block", "-n", 0, "--text", path)
    assert done.status == 0
    assert flag in done.err
    assert len(cells(lifebatch.read(path))) == 4


def test_text_under_its_own_name_gets_none(cli):
    assert cli("run", ":block", "--text", "a.txt", "--text", "a.log", "--final", "a.rle").err == ""
    assert ".jsonl" in cli.refused("run", ":block", "--jsonl", "a.rle")


@pytest.mark.parametrize("size", [(1, 1), (7, 5), (700, 500)])
def test_matrices_hold_nothing_else(cli, size):
    board = noise(*size)
    lifebatch.write(lifebatch.Pattern.from_numpy(board), "a.rle")
    rows = board.astype(int).tolist()
    assert cli.ok("convert", "a.rle", "-", "--to", "matrix") == json.dumps(rows) + "\n"
    assert cli("convert", "a.rle", "a.csv").err == ""
    assert np.loadtxt("a.csv", int, delimiter=",", ndmin=2).tolist() == rows
    assert cells(lifebatch.read("a.csv")) == lit(board)


def test_a_matrix_of_the_plane_is_its_live_cells(cli):
    run = ("run", "--edges", "none", "--to", "matrix")
    assert cli.ok(*run, ":blinker", "-n", 1) == "[[1], [1], [1]]\n"
    assert cli.ok(*run, ":diehard", "-n", 130) == "[]\n"
    assert "B36/S23" in cli(*run, ":blinker", "--rule", "HighLife").err
