"""``lifebatch check``: a verdict on any program's output, with nothing told."""

import csv
import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from checking.test_any_program import history, is_readable, printed, styles
from hypothesis import assume, given
from hypothesis import strategies as st

from helpers import COMMAND, lit, needs_devices, noise, save
from strategies import slow_examples

START = noise(13, 9, 3)
RIGHT = history(START, 7)
DEAD_EDGED = history(START, 7, wrap=False)
BLINKER = np.pad(np.ones((1, 3), int), ((2, 3), (2, 4)))


def spaced(boards, **style):
    return printed(boards, **{"footer": "\n", **style})


@pytest.fixture
def check(cli):
    return lambda text, *options: cli("check", save("out", text), *options)


@slow_examples
@given(
    style=styles,
    width=st.integers(8, 20),
    height=st.integers(7, 14),
    count=st.integers(4, 9),
    wrap=st.booleans(),
    chance=st.randoms(),
)
def test_only_the_right_output_passes(check, style, width, height, count, wrap, chance):
    right = history(noise(width, height, chance.randrange(1000)), count, wrap=wrap)
    assume(is_readable(style))
    assume(all((right[n] != right[n + 1]).sum() > 1 for n in range(count - 1)))
    done = check(printed(right, **style))
    assert done.status == 0, done.out
    assert f"{count} boards of {width}x{height}" in done.out

    at = chance.randrange(1, count)
    changed = right[at].copy()
    changed[chance.randrange(1, height - 1), chance.randrange(1, width - 1)] ^= 1
    assert check(printed([*right[:at], changed, *right[at + 1 :]], **style)).status != 0
    for middle in ([], [right[1]] * 2):
        assert check(printed([right[0], *middle, *right[2:]], **style)).status != 0


@pytest.mark.parametrize("sides", ["[]", "||", "║║"])
@pytest.mark.parametrize("key", [0, 2, 5])
def test_a_frame_round_coloured_cells_is_no_column(check, sides, key):
    right = history(noise(10, 12, key), 9, wrap=False)
    marks = ("\x1b[31m●\x1b[39m", "\x1b[32m●\x1b[39m")
    title = "Press Enter to continue..."
    text = printed(right, marks, numbers="{y}: ", title=title, frame=(*sides, "", ""))
    assert "9 boards of 10x12" in check(text).out


def test_the_verdict_says_what_it_rests_on(check):
    assert check(spaced(RIGHT)).out == "out: 7 boards of 13x9 follow Life, with wrapped edges\n"
    assert "with dead edges" in check(spaced(DEAD_EDGED)).out
    assert check(spaced(history(BLINKER, 3))).out == (
        "out: 3 boards of 9x6 follow Life; the edges never came into it\n"
        "untested, since it never occurred: crowding\n"
    )


def test_the_edges_must_be_the_same_throughout(check):
    mixed = [*RIGHT[:3], *history(RIGHT[2], 3, wrap=False)[1:]]
    assert check(spaced(mixed)).status == 1


@pytest.mark.parametrize("footer", ["\n", ""])
def test_quirks_of_printing_are_passed_over_and_named(check, footer):
    for boards, quirk in [
        ([START * 1, *RIGHT], "first board is printed twice"),
        ([*RIGHT, RIGHT[-1]], "last board is printed twice"),
        ([*RIGHT[:-1], RIGHT[-1][:4]], "last board is cut off"),
    ]:
        done = check(spaced(boards, footer=footer))
        assert (done.status, quirk in done.out) == (0, True)


@pytest.mark.parametrize(
    "boards",
    [
        [*RIGHT[:3], *RIGHT[2:]],
        [RIGHT[0]] * 2 + RIGHT,
        [*RIGHT, RIGHT[-1], RIGHT[-1]],
        [*RIGHT[:3], RIGHT[3][:4], *RIGHT[4:]],
        [*RIGHT[:-1], np.pad(RIGHT[-1], ((0, 1), (0, 0)))],
        [*RIGHT[:-1], np.pad(RIGHT[-1], ((0, 0), (0, 1)))],
        [1 - board for board in RIGHT],
        [RIGHT[0]] * 3,
        [RIGHT[0], *[RIGHT[0] * 0] * 3],
    ],
)
def test_anything_more_than_a_quirk_is_a_mismatch(check, boards):
    assert check(spaced(boards)).status == 1


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "no board"),
        ("Segmentation fault\n", "no board"),
        (spaced(RIGHT[:1]), "only one"),
        (spaced([noise(60, 60) * 1]), "only one"),
        (spaced([np.pad(np.ones((2, 2), int), 2)] * 4), "nothing should change"),
        (spaced([START * 0] * 4), "nothing should change"),
        (f"{noise(40, 40) * 1}\n" * 3, "NumPy"),
    ],
    ids=range(7),
)
def test_there_is_no_verdict_without_evidence(check, text, why):
    done = check(text)
    assert (done.status, "no verdict" in done.out, why in done.out) == (2, True, True)


@pytest.mark.parametrize("marks", [".O", ("  ", "██"), ("  ", "# "), "# "])
@pytest.mark.parametrize("footer", ["\n", ""])
def test_a_wrong_programs_boards_are_found_as_well_as_a_right_ones(check, marks, footer):
    done = check(printed(history(noise(24, 19), 5, rule="B3/S234"), marks, footer=footer))
    assert (done.status, "24x19" in done.out, "B3/S234" in done.out) == (1, True, True)


def test_stripped_spaces(check):
    text = printed(RIGHT, " *", title="Generation {n}\n")
    stripped = "".join(line.rstrip() + "\n" for line in text.splitlines())
    assert "7 boards of 13x9" in check(stripped).out


def test_lists_of_cells(check, cli):
    assert check("".join(f"{lit(board)}\n" for board in RIGHT)).status == 0
    assert check("".join(f"{lit(board)}\n" for board in RIGHT[::2])).status == 1
    assert "of 35x35" in check(cli.ok("run", ":glider", "-n", 9, "--jsonl", "-")).out
    assert check(cli.ok("run", ":glider", "-n", 9, "--text", "-")).status == 0


def test_options_narrow_what_is_accepted(check):
    assert check(spaced(DEAD_EDGED), "--edges", "wrap").status == 1
    assert [check(spaced(RIGHT), "--size", size).status for size in ("13x9", "9x13")] == [0, 1]
    highlife = spaced(history(noise(24, 19), 5, rule="B36/S23"))
    assert [check(highlife).status, check(highlife, "--rule", "HighLife").status] == [1, 0]
    assert [check(spaced(RIGHT, marks="ox"), "--live-mark", m).status for m in "xo"] == [0, 1]
    late_fault = spaced([*RIGHT[:5], RIGHT[6]])
    assert [check(late_fault, "-n", n).status for n in (4, 5)] == [0, 1]


def test_the_first_board_is_the_seed_or_its_next_generation(check):
    seed = ("--seed", save("seed.txt", spaced(RIGHT[:1])))
    assert [check(spaced(DEAD_EDGED[n:]), *seed).status for n in range(3)] == [0, 0, 1]
    assert check(spaced(history(RIGHT[1], 4, wrap=False)), *seed).status == 1
    blinkers = spaced(history(BLINKER, 3))
    assert [check(blinkers, "--seed", name).status for name in (":blinker", ":toad")] == [0, 1]


def test_a_file_is_read_whole(check):
    boards = history(noise(20, 20), 60)
    boards[57][3, 3] ^= 1
    assert "board 58" in check(spaced(boards)).out


@needs_devices
@pytest.mark.parametrize("footer", ["\n", ""])
def test_a_program_that_never_stops_is_checked_after_ten_generations(footer):
    save("boards", spaced(history(noise(20, 20), 12), footer=footer))
    slow = "import time\nfor r in open('boards'): print(r, end='', flush=True); time.sleep(1e-3)"
    command = [sys.executable, "-c", f"{slow}\ninput()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        said = subprocess.check_output([*COMMAND, "check", "-"], stdin=program.stdout, timeout=60)
        program.kill()
    assert said == b"stdin: 11 boards of 20x20 follow Life, with wrapped edges\n"


def test_a_class_has_a_row_for_each_file(cli):
    save("class/=a", printed(RIGHT, " #", frame=("|", "|", "+", "-")))
    save("class/b/log", spaced(history(noise(24, 19), 5, rule="B3/S234")))
    save("class/c", b"\x7fELF\0\0")
    save("class/.hidden", "")
    reports = ("--report", "class/r.jsonl", "--report", "r.xml", "--report", "-")
    for _ in range(2):
        done = cli("check", "class", *reports)
    rows = list(csv.reader(done.out.splitlines()))
    assert [row[:5] for row in rows] == [
        ["file", "status", "boards", "size", "edges"],
        ["class/=a", "ok", "7", "13x9", "wrapped"],
        ["class/b/log", "mismatch", "5", "24x19", ""],
        ["class/c", "error", "", "", ""],
    ]
    assert (done.status, "B3/S234" in rows[2][5]) == (2, True)
    with open("class/r.jsonl") as lines:
        assert [json.loads(line)["boards"] for line in lines] == [7, 5, None]
    assert ElementTree.parse("r.xml").getroot().get("failures") == "1"
    assert cli("check", "class/=a", "class/b/log").status == 1


def test_a_report_cannot_replace_an_output(cli):
    assert "would be lost" in cli.refused(
        "check", save("a.csv", spaced(RIGHT)), "--report", "a.csv"
    )
