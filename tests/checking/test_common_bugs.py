"""Naming a program's bug. Each buggy program here is written plainly, with no code of ours."""

import subprocess
import sys
from itertools import product

import numpy as np
import pytest

import lifebatch
from lifebatch.checking import common_bugs

from helpers import ROOT, lit, noise, save

CARD = lifebatch.read(":test-card").to_numpy().astype(int)
AROUND = [step for step in product((-1, 0, 1), repeat=2) if any(step)]


def program(sees=lambda x, y, width, height: True, around=AROUND, born=(3,), stay=(2, 3), **slip):
    def step(board):
        height, width = board.shape
        old = board.tolist()
        new = old if slip.get("in_place") else board.tolist()
        rim = 1 if "rim" in slip else 0
        for y, x in product(range(rim, height - rim), range(rim, width - rim)):
            near = [(x + dx, y + dy) for dx, dy in around]
            count = sum(old[j % height][i % width] for i, j in near if sees(i, j, width, height))
            new[y][x] = int(count in (stay if old[y][x] else born))
        if slip.get("rim") == "dead":
            return np.pad(np.array(new)[1:-1, 1:-1], 1)
        return np.array(new)

    return step


def dead_edges(x, y, width, height):
    return 0 <= x < width and 0 <= y < height


def boards_of(step, count=4, start=CARD):
    boards = [start]
    while len(boards) < count:
        boards.append(step(boards[-1]))
    return boards


RIGHT = boards_of(program(), 5)
BUGS = {
    "does not wrap at the edges; if that is meant, give --edges dead": program(dead_edges),
    "wraps only from left to right": program(lambda x, y, width, height: 0 <= y < height),
    "wraps only from top to bottom": program(lambda x, y, width, height: 0 <= x < width),
    "wraps only at the top and the left": program(lambda x, y, w, h: x < w and y < h),
    "wraps only at the bottom": program(lambda x, y, width, height: min(x, y) >= 0),
    "in place, while": program(in_place=True),
    "counts itself": program(around=[*AROUND, (0, 0)]),
    "the upper right neighbour": program(around=[step for step in AROUND if step != (1, -1)]),
    "the left neighbour": program(around=[step for step in AROUND if step != (-1, 0)]),
    "border never change": program(rim="frozen"),
    "border are always dead": program(rim="dead"),
    "B36/S23, and not B3/S23": program(born=(3, 6)),
    "B3/S238, and": program(stay=(2, 3, 8)),
    "never changes": lambda board: board,
}


@pytest.fixture
def cause(cli):
    def run(boards, *options, seed=":test-card"):
        text = "\n".join("".join(f"{row}\n" for row in board.tolist()) for board in boards)
        done = cli("run", seed, "-n", 3, "--expect-each", "-", *options, stdin=text)
        assert done.status == 1
        return done.err.splitlines()[-1].partition("likely cause: ")[2]

    return run


def test_the_card_has_every_neighbourhood():
    blocks = np.lib.stride_tricks.sliding_window_view(np.pad(CARD, 1, "wrap"), (3, 3))
    assert len({block.tobytes() for row in blocks for block in row}) == 512
    assert CARD.shape == (29, 30)


def test_the_search_finds_the_card():
    found = subprocess.check_output([sys.executable, ROOT / "tools" / "find_test_card.py"])
    assert lifebatch.read(found) == lifebatch.read(":test-card")


@pytest.mark.parametrize("words", BUGS)
def test_the_card_tells_each_slip_from_the_others(cause, words):
    assert words in cause(boards_of(BUGS[words]))


def test_slips_on_dead_edges_and_between_exported_generations(cause):
    assert "wraps round" in cause(RIGHT[:4], "--edges", "dead")
    in_place = boards_of(program(dead_edges, in_place=True))
    assert "in place" in cause(in_place[1::2], "--edges", "dead", "--from", 1, "--every", 2)


def test_slips_of_printing(cause):
    assert "swapped" in cause([board.T for board in RIGHT[:4]])
    assert cause(RIGHT[1:4]).endswith("give --from 1 -n 3")
    assert cause(RIGHT[1:5]).endswith("give --from 1 -n 4")
    assert "behind" in cause([CARD, *RIGHT[:3]])
    assert "behind" in cause([CARD, *RIGHT[:4]])


def test_counts_that_never_occurred_keep_the_runs_rule(cause):
    start = np.pad([[0, 1, 1], [1, 1, 0], [0, 1, 0]], ((5, 5), (5, 6)))
    seed = save("a.txt", "".join(f"{''.join(map(str, row))}\n" for row in start))
    said = cause(boards_of(program(stay=(2, 3, 4)), start=start), seed=seed)
    assert "B3/S234," in said
    assert "never occurred" in said


def test_nothing_is_guessed(cause):
    boards = boards_of(program(dead_edges))
    boards[3][9, 9] ^= 1
    assert cause(boards) == ""
    assert cause(RIGHT[:3]) == ""
    assert cause([*boards[:3], CARD[:5]]) == ""


def test_the_search_has_a_bound_and_a_passing_check_makes_none(cause, cli, monkeypatch):
    monkeypatch.setattr(common_bugs, "MOST_WORK", 3 * common_bugs.LEAST_CELLS)
    assert cause(boards_of(program(dead_edges))) == ""
    monkeypatch.delattr(common_bugs, "likely_cause")
    text = cli.ok("run", ":test-card", "-n", 1, "--text", "-")
    cli.ok("run", ":test-card", "-n", 1, "--expect-each", "-", stdin=text)


@pytest.mark.parametrize(
    "form", [np.array, np.ndarray.tolist, lit, lambda board: np.array([".", "#"])[board].tolist()]
)
def test_assert_evolves_takes_boards_in_any_form(form):
    lifebatch.assert_evolves(":test-card", map(form, RIGHT[1:]))
    with pytest.raises(AssertionError, match=r"(?s)generation 1 differs.*cause: it does not wrap"):
        lifebatch.assert_evolves(CARD.tolist(), map(form, boards_of(program(dead_edges))[1:]))


def test_assert_evolves_copies_each_board_and_stops_at_the_first_wrong_one():
    start = np.pad(noise(5, 5), ((3, 3), (3, 0))).astype(int)
    asked = []

    def boards():
        board = start.copy()
        while True:
            asked.append(None)
            board[:] = program(lambda x, y, width, height: x >= 0)(board)
            yield board

    with pytest.raises(AssertionError, match=r"generation (\d+) differs") as failure:
        lifebatch.assert_evolves(start, boards())
    assert f"generation {len(asked)} " in str(failure.value)


def test_assert_evolves_takes_the_edges_and_the_rule():
    boards = boards_of(program(dead_edges, born=(3, 6)))
    lifebatch.assert_evolves(CARD, boards[1:], edges="dead", rule="HighLife")


@pytest.mark.parametrize("boards", [[], [None], [[[0, 1], [1]]], [RIGHT[1][1:]], [2 * RIGHT[1]]])
def test_assert_evolves_fails_on_what_is_no_board(boards):
    with pytest.raises(AssertionError):
        lifebatch.assert_evolves(CARD, boards)
