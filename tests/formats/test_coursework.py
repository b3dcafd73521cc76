"""Seeds as exercises and homework give them, and the corners where Golly is the judge."""

import json

import pytest

from lifebatch import Box, LifebatchError, LimitError, Topology, World, formats
from lifebatch.formats import source
from lifebatch.formats.source import ReadOptions

from helpers import GLIDER, GLIDER_CELLS, cells, grid_of

ROWS = [".O....", "..O...", "OOO...", "......"]
SQUARE = [row + "...." for row in ROWS] + ["." * 10] * 6
MATRIX = [[int(mark == "O") for mark in row] for row in ROWS]


def typed(alive="O", dead=".", between="", rows=ROWS):
    return "".join(between.join(alive if m == "O" else dead for m in row) + "\n" for row in rows)


def read(content, **purpose):
    data, said = content.encode() if isinstance(content, str) else content, []
    pattern, _ = formats.decode("seed", lambda: data, said.append, ReadOptions(**purpose))
    return pattern, " ".join(said)


BOARDS = [
    ("4 6\n" + typed(), ""),
    ("6x4\n\n" + typed("1", "0", " "), ""),
    ("6,4,,,,\n" + typed("1", "0", ","), ""),
    ("6\n4\n" + typed("*"), ""),
    ("# mine\n4\n6\n" + typed("#"), ""),
    ("6 4\n X\n  X\nXXX\n\n", ""),
    ("4 6 20\n" + typed(), "third number"),
    ("A glider\n4 6\n" + typed(), "'A glider'"),
    ("Generation 0:\n" + typed(), ""),
    (typed("@", "-"), ""),
    (typed("+", " "), ""),
    (typed("\N{BLACK SQUARE}"), ""),
    (typed("1E+00", "0E+00", ","), ""),
    ("P1\n# made by hand\n6 4\n" + "".join(typed("1", "0").split()), ""),
    (b"P4 6 4\n\x40\x20\xe0\x00", ""),
    ("6,4\n1,0\n2,1\n0,2\n1,2\n2,2\n", "is taken as the size"),
    ("row col\n4 6\n0 1\n1 2\n2 0\n2 1\n2 2\n", "is taken as the size"),
    (json.dumps({"comments": ["a"], "world": MATRIX}), ""),
    (json.dumps([list(map(str, row)) for row in MATRIX]), ""),
    (json.dumps([[" #"[cell] for cell in row] for row in MATRIX]), ""),
    (f"const board = {MATRIX};\n", ""),
    (json.dumps({"grid": MATRIX, "steps": 4}), "'steps' is not used"),
]
SHAPES = [
    ("1 0\n2 1\n0 2\n1 2\n2 2", ""),
    ("(1, 0),\n(2, 1),\n\n(0, 2),\n(1, 2),\n(2, 2)\n", ""),
    ('"Row";"Col"\n0;1\n1;2\n2;0\n2;1\n2;2\n', ""),
    ("# y,x\n0,1\n1,2\n2,0\n2,1\n2,2\n", ""),
    ("x = 3, y = 3, r = 23/3\nbo$2bo$3o!", ""),
    ("x = 3, y = 3, rule = B3/S23 (Life)\nbo$2bo$3o!", ""),
    (f"[CODE]{GLIDER}[/CODE]\n", ""),
    ("#Life\n1 0\n2 1\n0 2\n1 2\n2 2\n", ""),
    (GLIDER + "x = 3, y = 1\n3o!", "second pattern"),
    (GLIDER + "@RULE Other\n", ""),
]
REFUSALS = {
    "7 9\n" + typed(): ":1: the size is 7 by 9, but the drawing below it is 6x4",
    "10\n" + typed("*"): "the size is 10 by 10",
    "4 6\n.O....\n..?...\nOOO...\n......\n": ":3: unexpected '?'",
    "Generation 1:\nOO\nGeneration 2:\n..\n": "several generations",
    "1,2\n3,4\n5\n": ":3: '5' is not a pair",
    typed("x", "o"): "--live-mark",
    typed("X", "O", " "): "--live-mark",
    "oxox\noxxo\n": "--live-mark",
    typed("0"): "--live-mark",
    typed("0", " "): "--live-mark",
    typed("\N{BLACK SQUARE}", "\N{WHITE SQUARE}"): "--live-mark",
    "#@@@\n.@..\n": "unexpected '@'",
    "0,1,1\n#DIV/0!,0,0\n": ":2: the spreadsheet error #DIV/0!",
    "0;1;#WERT!\n": ":1: the spreadsheet error",
    "!name\n10.O\n": "dblife",
    "10.O\n3.2O\n": "dblife",
    "Open the box\n1. Take it out\n": "prose",
    "<!DOCTYPE html>\n<title>Glider</title>\n": "a web page or a vector picture",
    '<?xml version="1.0"?>\n<svg width="3"/>\n': "a web page or a vector picture",
    '<svg width="3"/>\n': "a web page or a vector picture",
    "P1\n3 2\n0 1 0 1\n": "6 cells",
    '{"a": [[1, 2]], "b": [[3, 4]]}': "'a' or 'b'",
    "#r 23/36\n#r 23/3\nx = 3, y = 1\n3o!": ":2: a second rule",
    "x = 3, y = 1, rule = Maze\n3o!\n@RULE Maze\n@TABLE\n": ":4: a table starts with n_states",
}


@pytest.mark.parametrize(("content", "warning"), BOARDS)
def test_a_board(content, warning):
    pattern, said = read(content)
    assert (cells(pattern), pattern.box) == (GLIDER_CELLS, Box(0, 0, 6, 4))
    assert World(pattern).topology == Topology("wrap", 6, 4)
    assert warning in said if warning else not said


@pytest.mark.parametrize(("content", "warning"), SHAPES)
def test_a_shape(content, warning):
    pattern, said = read(content)
    assert (cells(pattern), World(pattern).topology.width) == (GLIDER_CELLS, 35)
    assert warning in said if warning else not said


@pytest.mark.parametrize(("content", "cause"), REFUSALS.items())
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(LifebatchError) as refusal:
        read(content)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("size", ["10", "10 10", "10\n10"])
def test_ten_is_a_size_where_the_drawing_has_it(size):
    assert read(f"{size}\n{typed('1', '0', rows=SQUARE)}")[0].grid == grid_of(GLIDER_CELLS)


def test_digits_that_are_shaped_like_rows_are_cells():
    assert cells(read("10\n01\n11\n")[0]) == {(0, 0), (1, 1), (0, 2), (1, 2)}
    assert read("000\n000\n")[0].box == Box(0, 0, 3, 2)
    pattern, said = read("0,0\n1,0\n0,1\n")
    assert (cells(pattern), "list of cells" in said) == ({(0, 1), (1, 2)}, True)
    assert "could be a size" in read("10\n0100\n0010\n")[1]


def test_one_number_is_a_square():
    assert cells(read("4\n1000\n0100\n0000\n0000\n")[0]) == {(0, 0), (1, 1)}


def test_the_generation_of_a_kata():
    assert read("Generation 7:\n4 6\n" + typed("*"))[0].generation == 7


@pytest.mark.parametrize("between", ["", ",", " "])
@pytest.mark.parametrize(
    ("alive", "dead"),
    ["xo", "ox", "ob", "0.", "01", "@#", "#~", "\N{BLACK SQUARE}\N{WHITE SQUARE}"],
)
def test_a_live_mark_settles_it(alive, dead, between):
    pattern, said = read("# a note\n" + typed(alive, dead, between), live_mark=alive)
    assert (cells(pattern), pattern.box, said) == (GLIDER_CELLS, Box(0, 0, 6, 4), "")


def test_a_live_mark_that_is_not_there():
    assert "no cell is marked 'x'" in read("oo\noo\n", live_mark="x")[1]
    assert cells(read(typed(), live_mark="x")[0]) == GLIDER_CELLS
    saved = "! generation 0, rule B3/S23:T6,4\n" + typed()
    assert cells(read(saved, live_mark="x")[0]) == GLIDER_CELLS


@pytest.mark.parametrize(
    "content",
    [
        "[M2]\n#RB36/S23\n#G7\n*$\n",
        "[M2]\n#RHighLife\n#G 7\n*$\n",
        "#CXRLE Gen=7\n#r 23/36\n#r B36/S23\nx = 1, y = 1\no!",
    ],
)
def test_a_rule_and_a_generation_with_no_space(content):
    pattern, _ = read(content)
    assert (str(pattern.rule), pattern.generation) == ("B36/S23", 7)


@pytest.mark.parametrize(
    "content", ["#rMAPARYXfg\nx = 1, y = 1\no!", "#Life 1.02\n#R MAPARYXfg\n*\n"]
)
def test_other_places_for_a_rule(content):
    assert str(read(content)[0].rule) == "MAPARYXfg"


@pytest.mark.parametrize("body", ["O\n", GLIDER, "#Life 1.06\n0 0\n", "#P 0 0\n*\n"])
def test_comments_have_a_limit(monkeypatch, body):
    monkeypatch.setattr(source, "MAX_NOTES", 5)
    with pytest.raises(LimitError, match="comment lines"):
        read("#C a\n" * 6 + body)


def test_empty_lines_are_rows_that_cost_nothing():
    assert cells(read("O\n" + "\n" * 10**7 + "O\n")[0]) == {(0, 0), (0, 10**7 + 1)}


def test_large_json_of_objects_or_marks_is_parsed_in_blocks():
    points = [{"x": x, "y": y, "alive": x != y} for x in range(200) for y in range(200)]
    assert cells(read(json.dumps(points))[0]) == {(p["x"], p["y"]) for p in points if p["alive"]}
    marks = [[".", "O", "."]] * 50_000
    assert cells(read(json.dumps(marks))[0]) == {(1, y) for y in range(50_000)}
