"""Other lines round a board are skipped, a spoilt row never is, and advice can be followed."""

import pytest

from lifebatch import Box, LifebatchError, Rule, World, formats
from lifebatch.formats.source import ReadOptions

from helpers import cells, encoded, parse, save

BLINKER = {(1, 0), (1, 1), (1, 2)}
ROWS = [
    ".#..",
    "0100",
    "0 1 0 0",
    "0,1,0,0",
    '"0","1","0","0"',
    "-@--",
    " X  ",
    "false TRUE False false",
    "0.0,1.0,0.0,0.0",
]
ROUND = [
    ("Starting position:\n", "", ["Starting position:"]),
    ("rows=3, columns=4, bounded=1\n", "", ["rows=3"]),
    ("rows 3 columns 4\n", "", ["rows 3 columns 4"]),
    ("25\n3 4\n", "", ["25"]),
    ("10\n3\n4\n", "", ["10"]),
    ("4 3\n25\n", "", ["25"]),
    ("3 4\n", "75\n0\n", ["75", "0"]),
    ("3 4\n", "10\n", ["10"]),
    (">12\n", "quit\n", [">12", "quit"]),
    ("Mine\nby me\n\nGeneration 0:\n", "\nThe end\n", ["Mine", "by me", "The end"]),
]


def read(content, **options):
    said = []
    pattern, _ = formats.decode("seed", content.encode, said.append, ReadOptions(**options))
    return pattern, " ".join(said)


def refusal(content, **options):
    with pytest.raises(LifebatchError) as refused:
        read(content, **options)
    return str(refused.value)


@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize(("above", "below", "skipped"), ROUND)
def test_other_lines_are_skipped_and_quoted(row, above, below, skipped):
    pattern, said = read(above + f"{row}\n" * 3 + below)
    assert (cells(pattern), pattern.box) == (BLINKER, Box(0, 0, 4, 3))
    assert all(f"'{line}" in said for line in skipped)


@pytest.mark.parametrize(
    ("row", "slip"),
    [
        *((".O..", slip) for slip in [".Q..", "QQQ.", "QQQQ", ".Q", ".O.Q.", ".O.. the last row"]),
        *(("0,1,0,0", slip) for slip in ["0,l,0,0", "0,2,2,2", "0,1,00", "0,one,one,one"]),
        *((" X  ", slip) for slip in [" Q", " QR "]),
        *(("0100", slip) for slip in ["0200", "01200", "020", "0l00"]),
        *(("true false false", slip) for slip in ["ture false false", "true flase", "ture false"]),
    ],
)
def test_a_row_with_a_slip_is_refused(row, slip):
    assert refusal(f"Title\n{row}\n{row}\n{row}\n{slip}\nquit\n")
    assert refusal(f"Title\n{slip}\n{row}\n{row}\n{row}\n")


def test_a_generation_counts_only_above_the_board():
    assert read("Mine\nby me\nGeneration 3:\n" + ".O..\n" * 3)[0].generation == 3
    assert read(".O..\n" * 3 + "Generation 3:\n")[0].generation == 0


def test_a_slip_is_named_by_its_line():
    assert ":6: unexpected 'Q'" in refusal("Title\n\n.O..\n.O..\n.O..\n.Q..\nquit\n")


@pytest.mark.parametrize(
    "content",
    [
        "Title\n.O\n.O\n",
        "Title\n.O\n.O\n.O\n\n..\n",
        "Title\n.O\n.O\n.O\nO\n",
        "Title\n5 5\n.O\n.O\n.O\n",
    ],
)
def test_nothing_is_skipped_round_a_doubtful_board(content):
    assert refusal(content)


def test_a_short_line_of_marks_is_still_a_row():
    assert cells(read("0100\n" * 3 + "1\n")[0]) == BLINKER | {(0, 3)}
    assert "read as a row" in read(".#..\n" * 3 + "10\n")[1]
    assert cells(read("....\n" * 3 + "@\n")[0]) == {(0, 3)}


@pytest.mark.parametrize(
    "content",
    [
        "[(0, 1), (1, 1)]",
        "{(0, 1),\n (1, 1),\n}",
        "grid = {(0,1),(1,1)}",
        "[[False, False], [True, True]]",
    ],
)
def test_as_python_prints_them(content):
    assert cells(read(content)[0]) == {(0, 1), (1, 1)}


@pytest.mark.parametrize("round_it", ["{}", "Starting position:\n{}quit\n", "edges,wall\n{}"])
@pytest.mark.parametrize("row", ["oxoo", "o,x,o,o", ".0..", ".a..", "~ + ~ ~", ".2.."])
def test_the_advice_of_a_live_mark_works(round_it, row):
    content = round_it.format(f"{row}\n" * 3)
    assert "--live-mark" in refusal(content)
    assert cells(read(content, live_mark=row.strip(row[0] + ", "))[0]) == BLINKER


@pytest.mark.parametrize("options", [{}, {"live_mark": "a"}])
def test_a_live_mark_is_not_advised_where_it_would_fail(options):
    said = refusal(".,a,.\n.,ab,.\n", **options)
    assert ":2: 'ab' is not one cell" in said
    assert "--live-mark" not in said


@pytest.mark.parametrize(
    ("content", "advice", "followed", "options"),
    [
        ("Hello there\n.O\n", "comments with '!'", "!Hello there\n.O\n", {}),
        ("1 1\n1 1\n", "use commas", "1,1\n1,1\n", {}),
        (".2\n", "--rule that has", ".2\n", {"rule": Rule("/2/3")}),
        ("0,2,1\n", "--rule has more", "0,2,1\n", {"rule": Rule("/2/3")}),
        ("1 5 7\n2 6 8\n", "names x and y", "id x y\n1 5 7\n2 6 8\n", {}),
        ("x,y,a\n1,2,0\n2,2,1\n", "name it 'alive'", "x,y,alive\n1,2,0\n2,2,1\n", {}),
        ("[[0,1],[1,0]]", "under 'grid'", '{"grid": [[0,1],[1,0]]}', {}),
        ("[[0,1],[1,0]]", "under 'cells'", '{"cells": [[0,1],[1,0]]}', {}),
        ('{"alive": [[0,1,1]]}', "under 'grid'", '{"grid": [[0,1,1]]}', {}),
        ("[[0,1,2]]", "--rule has more", "[[0,1,2]]", {"rule": Rule("/2/3")}),
        ('["ox"]', "--live-mark", '["ox"]', {"live_mark": "x"}),
        ('{"a": [[1,2]], "b": [[3,4]]}', "keep only one", '{"a": [[1,2]]}', {}),
        (
            '{"rule": "/2/3", "cells": [[0,1,2]]}',
            '"version": 2',
            '{"version": 2, "rule": "/2/3", "cells": [[0,1,2]]}',
            {},
        ),
    ],
)
def test_other_advice_works(content, advice, followed, options):
    assert advice in refusal(content)
    assert read(followed, **options)[0].grid.population


@pytest.mark.parametrize("content", ["0,1\n1,1\n", "2 2\n0 1\n1 1\n"])
def test_a_heading_makes_a_list_as_advised(content):
    assert "put 'x,y' above" in read(content)[1]
    assert {(0, 1), (1, 1)} <= cells(read("x,y\n" + content)[0])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Old.table", "n_states:2\nneighborhood:vonNeumann\nsymmetries:none\n010001\n"),
        (
            "Old.tree",
            "num_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n",
        ),
    ],
)
def test_the_path_of_an_older_rule_file_serves_as_advised(name, text):
    save(name, text)
    assert name[3:] in refusal("x = 1, y = 1, rule = Old\no!")
    written = encoded(World(parse("o!"), rule=name, edges="wrap").snapshot(), "rle")
    assert str(parse(written).rule) == "Old"
    with pytest.raises(LifebatchError, match=f"{name}:2: "):
        Rule(save(name, text.replace("\n", "\nwhat\n", 1)))
