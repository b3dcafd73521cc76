"""-o a.npy: every exported generation in one array."""

import gzip
import io
import json

import numpy as np
import pytest

import lifebatch

from helpers import GLIDER, GLIDER_CELLS, files, lit, save, shifted


def test_a_bounded_grid(cli):
    run = ("run", save("a.rle", GLIDER), "--size", "9x7", "--at", "0,0", "-n", 12, "--every", 4)
    cli.ok(*run, "-o", "a.npy", "-o", "b.npy.gz", "-o", "each/{gen}.npy", "--strict")
    array = np.load("a.npy")
    assert (array.shape, array.dtype) == ((4, 7, 9), np.uint8)
    assert list(map(lit, array)) == [shifted(GLIDER_CELLS, step, step) for step in range(4)]
    with gzip.open("b.npy.gz") as file:
        assert np.array_equal(np.load(io.BytesIO(file.read())), array)
    assert np.array_equal(np.load("each/08.npy"), array[2])
    cli.ok(*run, "--expect-each", "a.npy")
    cli.ok(*run, "--expect-each", "c.npy", "--update", "--strict")
    assert np.array_equal(np.load("c.npy"), array)


@pytest.mark.parametrize(
    "typed",
    [
        ":glider --edges none -n 30 --from 5",
        ":diehard --edges none -n 140 --every 7",
        ":r-pentomino --until-settled --every 500",
        ":gosper-glider-gun --loop --every 10",
        "--soup 1 --edges none --rule BriansBrain -n 9",
    ],
)
def test_on_the_plane_the_box_is_the_least_that_holds_them_all(cli, typed):
    lines = cli.ok("run", *typed.split(), "-o", "a.npy", "--jsonl", "-").splitlines()
    generations = [json.loads(line)["cells"] for line in lines]
    corner = np.min([cell[:2] for cells in generations for cell in cells], axis=0)
    array = np.load("a.npy")
    wanted = np.zeros_like(array)
    for board, cells in zip(wanted, generations, strict=True):
        for x, y, *state in cells:
            board[y - corner[1], x - corner[0]] = state[0] if state else 1
    assert np.array_equal(array, wanted)
    assert array[:, -1].any()
    assert array[:, :, -1].any()


def test_an_empty_plane():
    empty = lifebatch.World(lifebatch.read(io.BytesIO(b"x = 0, y = 0\n!")), edges="none")
    lifebatch.export(empty, "npy", "a.npy", generations=2)
    assert np.load("a.npy").shape == (3, 0, 0)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("--soup 1 --size 1000 -n 1e6", "limit of 16 GiB; raise --every"),
        (":glider --edges none -n 1e7", "limit of 16 GiB; raise --every"),
        (":glider --edges none -n 1e6 --every 1e6", "limit of 512 MiB"),
    ],
)
def test_limits(cli, typed, words):
    assert words in cli.refused("run", *typed.split(), "-o", "a.npy")
    assert not files()
