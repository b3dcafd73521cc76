"""NumPy's files, as seeds, as results and as a program's generations."""

import gzip
import io
import os
from pathlib import Path

import numpy as np
import pytest

import lifebatch

from helpers import mottled, noise, save

BOARD = noise(11, 7)


def file_of(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def claiming(shape):
    file = io.BytesIO()
    facts = {"descr": "|u1", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, facts)
    return file.getvalue() + bytes(4)


def generations(count, board=BOARD):
    boards = [board]
    for _ in range(count):
        block = sum(np.roll(boards[-1], (y, x), (0, 1)) * 1 for y in (-1, 0, 1) for x in (-1, 0, 1))
        boards.append((block == 3) | ((block == 4) & boards[-1]))
    return np.array(boards)


@pytest.mark.parametrize("kind", ["?", "u1", "i1", ">i2", "<u8", "f2", ">f8"])
@pytest.mark.parametrize("order", "CF")
def test_an_array_is_a_board(cli, kind, order):
    cli.ok("run", "-", "-n", 2, "--final", "b.npy", stdin=file_of(BOARD.astype(kind, order)))
    assert Path("b.npy").read_bytes() == file_of(generations(2)[2].astype(np.uint8))


def test_states_come_back_under_their_rule(cli):
    states = mottled(9, 8, 5)
    np.save("a.npy", states)
    done = cli("run", "a.npy", "--rule", "/2/5", "-n", 0, "--final", "b.npy")
    assert "drops the rule" in done.err
    assert np.array_equal(np.load("b.npy"), states)


def test_converting_and_updating(cli):
    cli.ok("convert", ":glider", "a.npy.gz")
    assert lifebatch.read("a.npy.gz").grid == lifebatch.read(":glider").grid
    run = ("run", "--soup", 1, "--size", "9x8", "--expect", "b.npy")
    cli.ok(*run, "-n", 1, "--update")
    assert np.load("b.npy").shape == (8, 9)
    assert [cli(*run, "-n", count).status for count in (1, 2)] == [0, 1]


def test_an_empty_plane_comes_back(cli):
    cli.ok("run", "-", "--edges", "none", "--final", "a.npy", stdin="o!")
    assert np.load("a.npy").shape == (0, 0)
    assert lifebatch.read("a.npy").grid.population == 0


REFUSED = {
    "2 dimensions": file_of(np.zeros((2, 3, 4))),
    "1,0 is 0.5": file_of([[0, 0.5]]),
    "0,1 is nan": file_of([[0], [np.nan]]),
    "is -1": file_of([[-1]]),
    "is 256": file_of([[256]]),
    "holds complex": file_of([[1j]]),
    "several arrays": file_of(BOARD) * 2,
    "header is damaged": file_of(BOARD)[:40],
    "cut short: 76 bytes": file_of(BOARD)[:-1],
    "do not make (1, 2)": claiming((1, 2)),
    "do not make (99999, 99999)": claiming((99999, 99999)),
    "negative": claiming((-2, -2)),
    "limit": claiming((10**30, 0)),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals(cli, cause):
    assert cause in cli.refused("run", "-", stdin=REFUSED[cause])


def test_nothing_is_unpickled(cli):
    class Trap:
        def __reduce__(self):
            return os.mkdir, ("sprung",)

    assert "holds object" in cli.refused("run", save("a.npy", file_of([[Trap()]])))
    assert not Path("sprung").exists()


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_an_array_of_generations(cli, packed):
    np.save("seed.npy", BOARD)

    def check(boards):
        data = packed(file_of(boards))
        return cli("run", "seed.npy", "-n", 4, "--expect-each", "-", stdin=data)

    assert check(generations(4)).status == 0
    wrong = generations(4)
    wrong[3, 2, 2] ^= True
    for boards, status, cause in [
        (wrong, 1, "generation 3 differs"),
        (generations(3), 1, "ends before generation 4"),
        (generations(5), 1, "goes on after"),
        (generations(4)[:, 1:], 1, "generation 0 differs"),
        (np.array([BOARD] * 5), 1, "never changes"),
        (generations(4) * 255, 2, "is 255"),
        (np.zeros(5), 2, "(generations, height, width)"),
    ]:
        done = check(boards)
        assert done.status == status
        assert cause in done.err


def test_check_takes_an_array_of_generations(cli):
    boards = generations(4)
    np.save("a.npy", boards)
    cli.ok("check", "a.npy")
    cli.ok("check", "-", "--seed", save("seed", file_of(BOARD)), stdin=file_of(boards))
    assert cli("check", "a.npy", "--size", 9).status != 0
    boards[3, 2, 2] ^= True
    assert cli("check", "-", stdin=file_of(boards)).status == 1
