from dataclasses import replace

import pytest

from lifebatch import LifebatchError, LimitError, Pattern, World

from helpers import GLIDER, GLIDER_CELLS, cells, parse, shifted

PADDED = "x = 5, y = 4\nbo$2bo$3o!"
STATED = "x = 3, y = 3, rule = B3/S23:P9,8\nbo$2bo$3o!"
BOARD = ".O...\n..O..\nOOO..\n.....\n"
LISTED = "[[5, 2], [6, 3], [4, 4], [5, 4], [6, 4]]"
NEGATIVE = "[[0, -1], [1, 0], [-1, 1], [0, 1], [1, 1]]"
ON_PLANE = "#CXRLE Pos=-7,90 Gen=0 Edges=none\n" + GLIDER


@pytest.mark.parametrize(
    ("seed", "options", "grid", "corner"),
    [
        (GLIDER, {}, ":T35,35", (16, 16)),
        (GLIDER, {"size": (8, 7)}, ":T8,7", (3, 2)),
        (GLIDER, {"size": 3}, ":T3,3", (0, 0)),
        (GLIDER, {"margin": 2, "edges": "dead"}, ":P7,7", (2, 2)),
        (GLIDER, {"at": (1, 2)}, ":T35,35", (1, 2)),
        (GLIDER, {"rule": "B3/S23:K8*,8"}, ":K8*,8", (3, 3)),
        (GLIDER, {"edges": "none"}, "", (0, 0)),
        (GLIDER, {"edges": "none", "at": (-5, 2**40)}, "", (-5, 2**40)),
        (PADDED, {}, ":T37,36", (16, 16)),
        ("#CXRLE Pos=4,-9\n" + GLIDER, {}, ":T35,35", (16, 16)),
        ("#CXRLE Pos=4,-9\n" + GLIDER, {"edges": "none"}, "", (4, -9)),
        (STATED, {}, ":P9,8", (3, 3)),
        (STATED, {"rule": "HighLife"}, ":P9,8", (3, 3)),
        (STATED, {"edges": "wrap"}, ":T9,8", (3, 3)),
        (STATED, {"at": (0, 0)}, ":P9,8", (0, 0)),
        (STATED, {"margin": 1}, ":P11,10", (4, 4)),
        (STATED, {"size": 20, "at": (0, 0)}, ":P20,20", (3, 3)),
        (STATED, {"size": 4}, ":P4,4", (1, 1)),
        (STATED, {"edges": "none"}, "", (3, 3)),
        (BOARD, {}, ":T5,4", (0, 0)),
        ("!Name: not cropped\n" + BOARD, {}, ":T5,4", (0, 0)),
        (BOARD, {"size": 9}, ":T9,9", (2, 2)),
        (BOARD, {"edges": "none"}, "", (0, 0)),
        (LISTED, {}, ":T35,35", (16, 16)),
        (LISTED, {"size": 20}, ":T20,20", (4, 2)),
        (LISTED, {"margin": 1}, ":T5,5", (1, 1)),
        (f'{{"edges": "dead", "cells": {LISTED}}}', {}, ":P35,35", (16, 16)),
        (NEGATIVE, {"size": 20}, ":T20,20", (9, 9)),
        (NEGATIVE, {"edges": "none"}, "", (-1, -1)),
        (ON_PLANE, {}, "", (-7, 90)),
        (ON_PLANE, {"size": 9}, ":T9,9", (3, 3)),
        (ON_PLANE, {"edges": "wrap"}, ":T35,35", (16, 16)),
    ],
)
def test_the_grid_and_the_place(seed, options, grid, corner):
    start = World(parse(seed), **options).snapshot()
    assert (start.topology.suffix, cells(start)) == (grid, shifted(GLIDER_CELLS, *corner))


@pytest.mark.parametrize("at", [(7, 6), (-1, -2)])
def test_a_box_may_cross_wrapped_edges(at):
    start = World(parse(GLIDER), size=8, at=at).snapshot()
    assert cells(start) == {((x + 7) % 8, (y + 6) % 8) for x, y in GLIDER_CELLS}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": (2, 9)}, "3x3 pattern .* 2x9 grid"),
        ({"size": 2, "at": (0, 0)}, "3x3 pattern .* 2x2 grid"),
        ({"size": 8, "at": (7, 0), "edges": "dead"}, "outside"),
        ({"size": 8, "margin": 1}, "only one"),
        ({"size": 8, "rule": "B3/S23:T9"}, "disagrees"),
        ({"size": 8, "edges": "none"}, "no --size"),
        ({"size": 0}, "at least 1x1"),
        ({"edges": "none", "rule": "B03/S23"}, "B0"),
        ({"edges": "warp"}, "did you mean 'wrap'"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(LifebatchError, match=cause):
        World(parse(GLIDER), **options)


def test_an_oversized_grid_points_to_the_plane():
    with pytest.raises(LimitError, match=r"2\^32.*--edges none"):
        World(parse("x = 17000000, y = 17000000\no!"))


def test_the_hint_is_why_equal_patterns_get_different_grids():
    board = parse(BOARD)
    bare = replace(board, hint=None)
    assert (type(board), board, repr(board.hint)) == (
        Pattern,
        bare,
        "<read as a board, drawn 5x4, edges wrap>",
    )
    assert (World(board).topology.width, World(bare).topology.width) == (5, 35)
