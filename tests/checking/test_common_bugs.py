"""Naming a program's bug. Each buggy program here is written plainly, with no code of ours."""

import re
import subprocess
import sys
from itertools import permutations, product

import numpy as np
import pytest

import lifebatch
from lifebatch.checking import common_bugs, miscounts
from lifebatch.checking.case import LEAST_CELLS, Case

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


def clamping(board):
    return program()(np.pad(board, 1, "edge"))[1:-1, 1:-1]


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
    "lower row of neighbours, as range(y": program(around=[at for at in AROUND if at[1] < 1]),
    "right column of neighbours, as range(x": program(around=[at for at in AROUND if at[0] < 1]),
    "lower row and the right column": program(around=[at for at in AROUND if max(at) < 1]),
    "upper left neighbour twice, and leaves out the lower right": program(
        around=[*AROUND[:-1], AROUND[0]]
    ),
    "as > 0 for >= 0": program(lambda x, y, width, height: 0 < x < width and 0 < y < height),
    "clamps": clamping,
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


@pytest.mark.parametrize("step", [program(), program(dead_edges)], ids=["wrap", "dead"])
def test_every_corner_of_the_card_is_both_alive_and_dead(step):
    corners = np.array(boards_of(step)[1:])[:, [0, 0, -1, -1], [0, -1, 0, -1]]
    assert corners.min(axis=0).tolist() == [0] * 4
    assert corners.max(axis=0).tolist() == [1] * 4


def test_the_tall_card_is_the_transpose():
    assert np.array_equal(lifebatch.read(":tall-test-card").to_numpy(), CARD.T)


def test_the_search_finds_the_cards():
    found = subprocess.check_output([sys.executable, ROOT / "tools" / "find_test_card.py"])
    cards = [lifebatch.read(b"#CXRLE" + text) for text in found.split(b"#CXRLE")[1:]]
    assert cards == [lifebatch.read(":test-card"), lifebatch.read(":tall-test-card")]


@pytest.mark.parametrize("sees", [lambda x, y, width, height: True, dead_edges])
def test_the_card_tells_which_neighbour_is_typed_twice(sees):
    names = dict(zip(sorted(AROUND, key=lambda at: at[::-1]), miscounts.NEIGHBOURS, strict=True))
    for twice, lost in permutations(AROUND, 2):
        step = program(sees, [twice if at == lost else at for at in AROUND])
        said = with_open_edges(boards_of(step, 2))
        assert f"the {names[twice]} neighbour twice, and leaves out the {names[lost]} one" in said


@pytest.mark.parametrize("words", BUGS)
def test_the_card_tells_each_slip_from_the_others(cause, words):
    assert words in cause(boards_of(BUGS[words]))


def test_slips_on_dead_edges_and_between_exported_generations(cause):
    assert "wraps round" in cause(RIGHT[:4], "--edges", "dead")
    in_place = boards_of(program(dead_edges, in_place=True))
    assert "in place" in cause(in_place[1::2], "--edges", "dead", "--from", 1, "--every", 2)


@pytest.mark.parametrize(
    ("words", "slip"),
    [
        ("in place", {"in_place": True}),
        ("counts itself", {"around": [*AROUND, (0, 0)]}),
        ("upper left neighbour", {"around": AROUND[1:]}),
        ("B36/S23", {"born": (3, 6)}),
    ],
)
def test_a_slip_is_named_with_the_other_edges(cause, words, slip):
    wrapped = boards_of(program(**slip))
    dead = boards_of(program(dead_edges, **slip))
    assert re.search(f"{words}.*Also, it does not wrap.*--edges dead", cause(dead))
    assert re.search(f"{words}.*Also, it wraps round", cause(wrapped, "--edges", "dead"))
    assert re.search(rf"{words}[^-]*\(with dead edges\)$", with_open_edges(dead))
    assert re.search(rf"{words}[^-]*\(with wrapped edges\)$", with_open_edges(wrapped))


def with_open_edges(boards):
    patterns = [lifebatch.Pattern.from_numpy(board) for board in boards[1:]]
    seed = lifebatch.read(":test-card")
    case = Case(seed, range(1, len(boards)), patterns, edges_are_open=True)
    return common_bugs.likely_cause(case)


def test_open_edges_are_no_bug_and_get_no_advice():
    assert with_open_edges(boards_of(program(dead_edges))) is None
    assert with_open_edges([CARD, *RIGHT[2:]]).endswith("generation 1 (with wrapped edges)")
    assert with_open_edges([CARD] * 3) == "the board never changes"


def test_a_program_that_draws_in_colour_alone_is_not_read_as_blank(cli):
    marks = np.array(["  ", "\x1b[47m  \x1b[49m"])
    boards = boards_of(program(around=AROUND[1:]), 7)[4:]
    text = "".join(f"{''.join(row)}\n" for board in boards for row in marks[board])
    done = cli("run", ":test-card", "-n", 6, "--from", 4, "--expect-each", "-", stdin=text)
    assert "likely cause: it leaves out the upper left neighbour" in done.err


def test_a_shared_buffer(cause):
    boards = [CARD, *boards_of(program(in_place=True), 3, RIGHT[1])]
    assert "in place after the first step, as" in cause(boards)
    assert "in place after the first step, as" in cause(boards[2:], "--from", 2)


def test_in_place_by_columns(cause):
    boards = boards_of(lambda board: program(in_place=True)(board.T).T)
    assert "in place, a column at a time" in cause(boards)


def test_an_index_with_the_wrong_side(cause):
    def stored(board):
        height, width = board.shape
        memory = {x * width + y: board[y, x] for y in range(height) for x in range(width)}
        return np.array([[memory[x * width + y] for x in range(width)] for y in range(height)])

    boards = boards_of(lambda board: stored(program()(board)), start=stored(CARD.T))
    assert "x * width + y" in cause(boards, seed=":tall-test-card")


@pytest.mark.parametrize("state", [0, 1])
def test_blank_boards_are_no_evidence_of_a_rule(cause, state):
    assert cause([CARD, *[np.full_like(CARD, state)] * 3]) == ""


@pytest.mark.parametrize(("x", "y", "last"), [(0, 2, "is on the border"), (3, 3, "    ...")])
def test_a_closer_look_where_there_is_no_cause(x, y, last):
    start = np.zeros((7, 8), int)
    start[1:4, 7] = start[2, 2] = 1
    wrong = program()(start)
    wrong[y, x] ^= 1
    wrong[5, 7 if x == 0 else 3] = 1
    with pytest.raises(AssertionError) as failure:
        lifebatch.assert_evolves(start, [wrong])
    looks = {
        0: "cell 0,2 should be alive: in generation 0 it was dead, with 3 alive round it\n"
        "    O..\n    O..\n    O..",
        3: "cell 3,3 should be dead: in generation 0 it was dead, with 1 alive round it\n"
        "    O..\n    ...\n    ...",
    }
    assert looks[x] in str(failure.value)
    assert str(failure.value).endswith(last)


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
    monkeypatch.setattr("lifebatch.checking.case.MOST_WORK", 3 * LEAST_CELLS)
    assert cause(boards_of(program(dead_edges))) == ""
    monkeypatch.delattr(common_bugs, "diagnosis")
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
