"""Checking a program in whatever style it prints: the right one passes, and a wrong one never."""

import csv
from pathlib import Path
from pprint import pformat
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import oracle
from helpers import GLIDER, files, lit, noise, save
from strategies import slow_examples

MARKS = [
    (".", "O"), (" ", "#"), ("0", "1"), ("-", "X"), ("□", "■"), ("  ", "██"), ("  ", "[]"),
    ("⬜\ufe0f", "🟥"), ("  ", "🦠"), ("·", "o"), ("False", "True"), ("o", "x"), ("_", "@"),
    (".", "\x1b[1;32m*\x1b[0m"), ("\x1b[40m \x1b[0m", "\x1b[48;5;15m \x1b[0m"),
    ("\x1b[31m●\x1b[39m", "\x1b[32m●\x1b[39m"), ("0.0", "1.0"), ("#", " "),
]  # fmt: skip
FRAMES = [None, None, ("|", "|", "+", "="), ("║ ", " ║", "╬", "═"), ("[", "]", "", "")]
TITLES = ["", "t={n}\n", "\x1b[2J\x1b[H", "\f", "=== Round {n} ===\n\n", "\x1b[HGeneration {n}:\n"]
TITLES += ["Press Enter to continue...", "Next? ", "Hit any key", "\x1b[2J\x1b[E"]
FOOTERS = ["", "\n", "\n\n", "=" * 40 + "\n", "Alive: 12\n"]
styles = st.fixed_dictionaries(
    {
        "marks": st.sampled_from(MARKS),
        "separator": st.sampled_from(["", "", " ", ",", "|", ", ", "\t"]),
        "frame": st.sampled_from(FRAMES),
        "numbers": st.sampled_from(["", "", "{y:2} ", "{y}: "]),
        "indent": st.sampled_from(["", "", "   "]),
        "title": st.sampled_from(TITLES),
        "footer": st.sampled_from(FOOTERS),
        "banner": st.sampled_from(["", "Welcome to Life!\nRounds? 5\n"]),
    }
)


def is_readable(style):
    """A row's number, or a word for a cell, cannot be told from a prompt that runs into it."""
    frame_marks = set("".join(style["frame"] or "")) - {" "}
    has_words = style["numbers"] or "True" in style["marks"] or "0.0" in style["marks"]
    runs_together = style["title"] == "Hit any key" and has_words
    marks = "".join(style["marks"]).replace("\x1b[", "")
    return frame_marks.isdisjoint(marks) and not runs_together


def printed(boards, marks=".O", separator="", frame=None, numbers="", indent="", **around):
    text = around.get("banner", "")
    left, right, corner, flat = frame or ("", "", "", "")
    for n, board in enumerate(boards):
        rim = f"{corner}{flat * board.shape[1]}{corner}\n" if flat else ""
        text += around.get("title", "").format(n=n) + rim
        for y, row in enumerate(board.tolist()):
            cells = separator.join(marks[cell] for cell in row)
            text += f"{indent}{numbers.format(y=y)}{left}{cells}{right}\n"
        text += rim + around.get("footer", "")
    return text


def history(start, count, **world):
    height, width = start.shape
    boards = []
    live = lit(start)
    for _ in range(count):
        board = np.zeros(start.shape, int)
        board[tuple(np.array(sorted(live), int).reshape(-1, 2).T[::-1])] = 1
        boards.append(board)
        live = oracle.evolve(live, size=(width, height), **world)
    return boards


@pytest.fixture
def check(cli):
    def run(boards, text, *options):
        seed = save("seed.txt", printed(boards[:1]))
        arguments = "-q", "-n", len(boards) - 1, "--expect-each", "-"
        return cli("run", seed, *arguments, *options, stdin=text)

    return run


@slow_examples
@given(
    style=styles,
    width=st.integers(4, 12),
    height=st.integers(4, 11),
    count=st.integers(2, 7),
    density=st.sampled_from([0.15, 0.4]),
    chance=st.randoms(),
)
def test_only_the_right_output_passes(check, style, width, height, count, density, chance):
    right = history(noise(width, height, chance.randrange(1000), density), count)
    assume(right[0].sum() > 1)
    assume(is_readable(style))
    done = check(right, printed(right, **style))
    assert done.status == 0, done.err
    # A further row of dashes is the very same text as a ruled line.
    assume(not (style["marks"][0] in "-_" and not (style["separator"] or style["frame"])))

    at = chance.randrange(count)
    changed = right[at].copy()
    changed[chance.randrange(height), chance.randrange(width)] ^= 1
    taller = np.pad(right[at], ((0, 1), (0, 0)))
    wider = np.pad(right[at], ((0, 0), (0, 1)))
    stand_ins = [[changed], [], [right[at]] * 2, [taller], [wider], [right[at][:-1]]]
    for boards in stand_ins:
        wrong = [*right[:at], *boards, *right[at + 1 :]]
        assert check(right, printed(wrong, **style)).status == 1
    for padding in ((0, 1), (0, 0)), ((0, 0), (0, 1)):
        all_wrong = [np.pad(board, padding) for board in right]
        assert check(right, printed(all_wrong, **style)).status == 1


@pytest.mark.parametrize("frame", [("[", "]", "", ""), ("| ", " |", "", ""), None])
def test_an_extra_row_does_not_hide_behind_a_longer_number(check, frame):
    right = history(noise(9, 10), 3)
    taller = [np.pad(board, ((0, 1), (0, 0))) for board in right]
    style = {"marks": "01", "frame": frame, "numbers": "{y}: ", "footer": "Alive: 12\n"}
    assert check(right, printed(right, **style)).status == 0
    assert check(right, printed(taller, **style)).status == 1


RIGHT = history(noise(40, 5), 6)
DYING = history(np.pad([[1, 1]], ((1, 2), (2, 3))), 9)


def stripped(text):
    return "".join(line.rstrip() + "\n" for line in text.splitlines())


def with_the_dying(boards, dead, live, dying):
    before = [boards[0], *boards]
    states = [new + 2 * (old > new) for old, new in zip(before, boards, strict=False)]
    return printed(states, (dead, live, dying), footer="\n")


def cells_of(board):
    return [(x, y) for y, x in np.argwhere(board).tolist()]


OTHER_STYLES = {
    "next line": lambda boards: printed(boards, title="\x1b[H").replace("\n", "\x1b[E"),
    "a prompt of dots": lambda boards: printed(boards, ".#", title="Press Enter to continue..."),
    "a prompt with no stop": lambda boards: printed(boards, " #", " ", title="Press a key"),
    "a third background": lambda boards: with_the_dying(
        boards, *(f"\x1b[{colour}m  \x1b[0m" for colour in (40, 42, 41))
    ),
    "the dying in red": lambda boards: with_the_dying(boards, ".", "O", "\x1b[31mO\x1b[0m"),
    "live cells blank": lambda boards: printed(boards, "# ", footer="\n"),
    "a rule below": lambda boards: printed(boards, "-X", footer="-" * boards[0].shape[1] + "\n"),
    "a rule above": lambda boards: printed(
        boards, "_#", title="t={n}\n" + "_" * boards[0].shape[1] + "\n"
    ),
    "a rule between": lambda boards: ("-" * boards[0].shape[1] + "\n").join(
        printed([b], "-X") for b in boards
    ),
    "sets": lambda boards: "".join(f"{set(cells_of(board))}\n" for board in boards),
    "sets after titles": lambda boards: (
        "Life\n\n"
        + "".join(f"t={n}: {frozenset(cells_of(board))}\n" for n, board in enumerate(boards))
    ),
    "lists of pairs": lambda boards: "".join(
        f"Step {n}\n{pformat(cells_of(board))}\n" for n, board in enumerate(boards)
    ),
    "numpy, wrapped": lambda boards: "".join(f"{board.astype(float)}\n" for board in boards),
    "numpy, booleans": lambda boards: "".join(f"{board > 0!r}\n" for board in boards),
    "lists of marks": lambda boards: "".join(
        f"Step: {np.array([' ', '#'])[board].tolist()}\n" for board in boards
    ),
    "lists of strings": lambda boards: "".join(f"{printed([b]).split()}\n" for b in boards),
    "stripped, titled": lambda boards: stripped(
        printed(boards, " *", title="t={n}\n", footer="\n")
    ),
    "stripped, indented": lambda boards: stripped(printed(boards, " *", indent="  ", footer="\n")),
    "brackets for cells": lambda boards: printed(boards, ("  ", "[]"), title="t={n}\n"),
    "brackets round cells": lambda boards: printed(boards, ("[ ]", "[X]"), footer="\n"),
    "double spaced": lambda boards: printed(boards).replace("\n", "\n\n"),
    "a wall of the live mark": lambda boards: printed(
        [np.pad(board, 1, constant_values=1) for board in boards], " #", footer="\n"
    ),
    "a prompt with no line end": lambda boards: printed(boards, title="Press Enter: "),
    "a prompt before colours": lambda boards: printed(
        boards, ("\x1b[40m  \x1b[0m", "\x1b[42m  \x1b[0m"), title="Press Enter: "
    ),
    "a long log first": lambda boards: "Compiling life v0.1\n" * 3000 + printed(boards),
}


@pytest.mark.parametrize("right", [RIGHT, DYING], ids=["soup", "dying"])
@pytest.mark.parametrize("style", OTHER_STYLES)
def test_other_styles(check, style, right):
    draw = OTHER_STYLES[style]
    done = check(right, draw(right))
    assert done.status == 0, done.err
    wrong = [board.copy() for board in right]
    wrong[5][2, 3] ^= 1
    done = check(right, draw(wrong))
    assert done.status == 1
    # Among lines that are all alike, which generation a lone cell is in cannot be told.
    is_all_alike = right is DYING and ("stripped" in style or "rule" in style)
    assert "generation 5 differs" in done.err or is_all_alike


@slow_examples
@given(style=st.sampled_from(sorted(OTHER_STYLES)), chance=st.randoms())
def test_no_other_style_hides_a_fault(check, style, chance):
    draw = OTHER_STYLES[style]
    right = history(noise(9, 7, chance.randrange(1000), 0.4), 5)
    assume(right[-1].any())
    at = chance.randrange(5)
    changed = right[at].copy()
    changed[chance.randrange(7), chance.randrange(9)] ^= 1
    taller = np.pad(right[at], ((0, 1), (0, 0)), constant_values=1)
    for boards in (
        [changed],
        [],
        [right[at]] * 2,
        *([] if "third" in style or "red" in style else [[taller]]),
    ):
        assert check(right, draw([*right[:at], *boards, *right[at + 1 :]])).status != 0


def test_an_extra_dead_row_is_seen_where_live_cells_are_blank(check):
    right = history(np.pad(np.ones((2, 2), int), 2), 3)
    taller = [np.pad(board, ((0, 1), (0, 0))) for board in right]
    assert check(right, printed(right, "# ", title="t={n}\n")).status == 0
    assert check(right, printed(taller, "# ", title="t={n}\n")).status == 1


def test_right_sets_do_not_excuse_a_wrong_drawing(check):
    text = "".join(f"{set(cells_of(board))}\n{printed(RIGHT[:1])}" for board in RIGHT)
    assert check(RIGHT, text).status == 1


def test_a_full_board_is_not_an_empty_one_with_blanks_for_live_cells(check):
    full = printed([np.ones_like(DYING[0])] * 8, " #", footer="\n")
    assert check(DYING, full, "--from", 1).status == 1


@pytest.mark.parametrize("start", ["", printed(RIGHT)], ids=["alone", "after the boards"])
def test_blank_lines_are_not_read_for_ever(check, start):
    assert check(RIGHT, start + "\n" * 200_000).status == 2


def test_a_mark_that_has_a_meaning_keeps_it(check):
    assert check(RIGHT, printed(RIGHT, "O.")).status == 1
    assert check(RIGHT, printed(RIGHT, "■□")).status == 0
    assert check(RIGHT, printed(RIGHT, "■□"), "--live-mark", "■").status == 1


def test_a_live_mark_meant_for_the_output_leaves_the_seed_alone(check):
    assert check(RIGHT, printed(RIGHT, "ox"), "--live-mark", "x").status == 0
    nothing = [0 * board for board in RIGHT]
    assert check(RIGHT, printed(nothing, "ox", footer="\n"), "--live-mark", "x").status == 1


@pytest.mark.parametrize(
    ("drawing", "population"), [("oo\noo", 0), (".O\nOO", 3), ("O O\n OO", 4), ("x.\nOO", 1)]
)
def test_a_live_mark_that_a_drawing_lacks(cli, drawing, population):
    arguments = "run", "-", "-n", 0, "--live-mark", "x", "--report", "-"
    assert f",ok,0,{population}," in cli.ok(*arguments, stdin=drawing)


def test_an_extra_board_is_seen_in_a_mark_that_the_right_ones_lack(check):
    empty = [np.zeros((4, 5), int)] * 6
    assert check(empty, printed([*empty, noise(7, 3)], footer="\n")).status == 1


@pytest.mark.parametrize("line", ["y\n", "It was a dark and stormy night.\n", "O"])
def test_what_is_no_trace_is_not_read_to_its_end(check, line):
    text = (line * (30_000_000 // len(line))).encode()
    done = check(RIGHT, text)
    assert done.status == 2
    assert "40x5" in done.err or "limit" in done.err


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_of_outputs(cli, jobs):
    right = history(noise(9, 7, density=0.5), 5)
    save("class/=a{stem}", printed(right, " #", frame=FRAMES[2]))
    save("class/b/run.log", printed(history(right[0], 5, wrap=False)))
    save("class/c.txt", b"\x7fELF\0\0")
    save("class/.hidden", "")
    run = "run", "-", "-n", 4, "--expect-each", "class", "--jobs", jobs
    done = cli(*run, stdin=printed(right[:1]))
    rows = list(csv.DictReader(done.out.splitlines()))
    assert [(row["checked"], row["status"]) for row in rows] == [
        ("class/=a{stem}", "ok"),
        ("class/b/run.log", "mismatch"),
        ("class/c.txt", "error"),
    ]
    assert (done.status, done.err.count("warning")) == (2, 0)
    assert "likely cause: it does not wrap" in rows[1]["error"]
    cli(*run, "--report", "r.xml", stdin=printed(right[:1]))
    names = [case.get("name") for case in ElementTree.parse("r.xml").iter("testcase")]
    assert names == [row["checked"] for row in rows]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (":glider :block --expect-each class", "one seed"),
        (":glider --expect-each class --gif a.gif", "no other output"),
        (":glider --expect-each class --report class/a.csv", "would be lost"),
        ("absent --expect-each class", "absent: No such file"),
    ],
)
def test_what_a_folder_of_outputs_refuses(cli, arguments, words):
    save("class/a.csv", "")
    assert words in cli.refused("run", *arguments.split())


@pytest.mark.parametrize(
    "line",
    [
        "run a.rle -q --final b.rle",
        "run a.rle",
        "run :acorn -q --pad 3 --gif b.gif",
        "run :glider --scale 3 --final b.rle",
        "run :glider --final b.rle --text b.json",
        "convert a.rle b.rle",
        "compose :block :block -o b.rle",
        "info a.rle",
    ],
)
def test_strict_makes_a_warning_an_error(cli, line):
    save("a.rle", GLIDER.replace("!", ""))
    assert "--strict" in cli.refused(*line.split(), "--strict")
    assert files() == ["a.rle"]
    cli.ok(*line.split())


def test_strict_spares_the_seeds_that_did_not_warn(cli):
    save("in/a.rle", GLIDER.replace("!", ""))
    save("in/b.rle", GLIDER)
    assert cli("run", "in", "--strict", "--final", "out/{stem}.rle").status == 2
    assert [path.name for path in Path("out").iterdir()] == ["b.rle"]


def test_rows_alone(cli):
    options = "-n", 0, "--to", "rows", "--alive", "#", "--dead", " "
    assert cli.ok("run", ":blinker", "--margin", 1, *options) == "     \n ### \n     \n"
    assert "where they lie" in cli("run", ":blinker", "--edges", "none", *options).err


@pytest.mark.parametrize(
    ("style", "padding"),
    [
        ({"numbers": "{y}: "}, ((0, 1), (0, 0))),
        ({"marks": " #", "separator": "|"}, ((0, 0), (0, 1))),
        ({"marks": " #", "separator": "|", "frame": FRAMES[4]}, ((0, 0), (0, 1))),
    ],
    ids=["a row with a longer number", "a blank column", "a blank column in a frame"],
)
def test_dead_cells_past_the_board_are_seen(check, style, padding):
    right = history(noise(6, 10), 3)
    assert check(right, printed(right, footer="\n", **style)).status == 0
    larger = [np.pad(board, padding) for board in right]
    assert check(right, printed(larger, footer="\n", **style)).status == 1


@pytest.mark.parametrize("marks", [("  ", "[]"), ("[ ]", "[X]")])
def test_cells_in_brackets_are_not_lists(check, marks):
    right = history(noise(13, 9), 5)
    wrong = [board.copy() for board in right]
    wrong[2][0, 0] ^= 1
    assert "generation 2 differs" in check(right, printed(wrong, marks, title="t={n}\n")).err
