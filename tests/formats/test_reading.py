"""Files as people really save them give the right cells, or say why not."""

import gzip
import json

import pytest

from lifebatch import Box, LifebatchError, LifebatchWarning, LimitError, Topology
from lifebatch.files import decoding
from lifebatch.formats.plaintext import marks
from lifebatch.formats.rle import cells as rle_cells
from lifebatch.patterns.pattern import Form

from helpers import GLIDER, GLIDER_CELLS, cells, parse, shifted

BOARD = [".O...", "..O..", "OOO..", "....."]
MATRIX = [[int(mark == "O") for mark in row] for row in BOARD]
PAIRS = sorted(map(list, GLIDER_CELLS))
MACROCELL = "[M2] (golly 2.0)\n#R B3/S23\n$$$.*$..*$***$\n4 0 0 0 1\n"


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(rle_cells, "CHUNK", 3)
    monkeypatch.setattr(marks, "CHUNK", 7)


def board(alive="O", dead=".", between="", row="{}\n"):
    marks = {"O": alive, ".": dead}
    return "".join(row.format(between.join(map(marks.get, line))) for line in BOARD)


GLIDERS = {
    "header with no spaces": "x=3,y=3,rule=b3/s23\nbo$2bo$3o!",
    "capitals": "X = 3, Y = 3, RULE = B3/S23\nBO$2BO$3O!",
    "y first": "y = 3, x = 3\nbo$2bo$3o!",
    "data on the header's line": "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
    "data after a size alone": "x = 3, y = 3 bo$2bo$3o!",
    "a count, broken, after the rule": "x = 3, y = 3, rule = B3/S23 bo$2bo$3\no!",
    "spaces in the rule": "x = 3, y = 3, rule = B3 / S23\nbo$2bo$3o!",
    "no header": "bo$2bo$3o!",
    "no header, and empty rows first": "2$3bo$4bo$2b3o!",
    "header too small": "x = 1, y = 1\nbo$2bo$3o!",
    "cells one by one": "x = 3, y = 3\nbob$bbo$ooo!",
    "a token broken by a line": "x = 3, y = 3\nbo$2\nbo$3\no!",
    "comments anywhere": "#C wow!\n\n x = 3, y = 3\nbo$\n  #C here!\n2bo $\n\n3o!\n",
    "plaintext's comments": "!Name: Glider\n" + GLIDER,
    "text after the end": GLIDER + "found in 1969!",
    "marked cells": "x = 3, y = 3\n.x$2by$zAo!",
    "history": "x = 3, y = 3, rule = LifeHistory\nBA$D.C$ACE!",
    "no-break spaces": GLIDER.replace(" ", "\u00a0"),
    "in a fence": f"```json\n{PAIRS}\n```\n",
    "crlf": GLIDER.replace("\n", "\r\n"),
    "cr": GLIDER.replace("\n", "\r"),
    "bom": GLIDER.encode("utf-8-sig"),
    "utf-16": GLIDER.encode("utf-16"),
    "utf-16, big-endian": ("\ufeff" + GLIDER).encode("utf-16-be"),
    "latin-1": ("#C caf\xe9\n" + GLIDER).encode("latin-1"),
    "utf-32": GLIDER.encode("utf-32"),
    "a bom before latin-1": b"\xef\xbb\xbf#C caf\xe9\n" + GLIDER.encode(),
    "gzip": gzip.compress(GLIDER.encode()),
    "lifewiki": "!Name: Glider\n\n.O\n..O\nOOO\n\n",
    "a comment like our header": "!Generation 3 of a rule OOO\n.O\n..O\nOOO",
    "life 1.06": "#Life 1.06\n0 -1\n1 0\n#D note\n-1 1\n\n0 1\n+1\t1\n0 1",
    "life 1.05": "#Life 1.05\n#N\n#P -1 1\n***\n#P -1 -1\n.*\n..*\n",
    "life 1.05, bare and overlapping": "#Life 1.05\n#P\n.*\n..*\n**\n#P 1 2\n**\n",
    "life 1.05 with no first line": "#P 5 7\n***\n#P 6 5\n*\n.*\n",
    "life 1.05 with a dollar": "#D $5\n#P 5 7\n***\n#P 6 5\n*\n.*\n",
    "pairs": json.dumps(PAIRS),
    "whole floats": json.dumps([[float(x), y] for x, y in PAIRS]),
    "points": json.dumps({"LiveCells": [{"X": x - 5, "Y": y} for x, y in PAIRS]}),
    "rows and columns": json.dumps([{"row": y, "column": x} for x, y in PAIRS]),
    "points with states": json.dumps(
        [{"x": x, "y": y, "alive": [x, y] in PAIRS} for x in range(4) for y in range(4)]
    ),
    "a name under a matrix's key": json.dumps({"pattern": "glider", "cells": PAIRS}),
    "macrocell": MACROCELL,
    "macrocell, one leaf": "[M2]\n.*$..*$***$\n",
    "macrocell of states": "[M2]\n#R LifeHistory\n"
    "1 2 1 0 0\n1 0 0 3 0\n1 1 1 0 0\n1 5 4 0 0\n2 1 2 3 4",
}
BOARDS = {
    "hashes": board("#"),
    "spaces for the dead": board("X", " "),
    "blocks": board("\N{FULL BLOCK}", "_"),
    "digits": board("1", "0"),
    "spaced": board("*", ".", " "),
    "spaced hashes": board("#", ".", " "),
    "aligned": board("1", "0", "  ", "  {}\n"),
    "commas": board("1", "0", ", "),
    "trailing commas": board("1", "0", ",", "{},\n"),
    "from pandas": board("1.0", "0.0", ","),
    "from savetxt": board(f"{1:.18e}", f"{0:.18e}", " "),
    "from excel": "sep=;\n" + board("1", "0", ";"),
    "quoted": board('"1"', '"0"', ";"),
    "blank for the dead": board("x", "", ","),
    "tabs, blank for the dead": board("1", "", "\t"),
    "tabs": board("1", "0", "\t"),
    "empty spreadsheet rows round it": ",,,,\n" + board("1", "0", ",") + ",,,,\n",
    "indented": board(row="\t{} \n"),
    "hash comments": "# my board\n#\n#####\n# 10x10\n" + board(),
    "a banner over hashes": "###\n# Glider\n###\n" + board("#"),
    "mixed marks": ".X...\n..*..\n#O#_.\n.....\n",
    "a short row of hashes": ".O...\n..O..\n###\n.....\n",
    "hash comment over hashes": "# 10x10\n" + board("#"),
    "ragged": ".O\n..O..\nOOO\n.\n",
    "a row of spaces is no row": "   \n" + board() + "  \n",
    "matrix": json.dumps(MATRIX),
    "booleans": json.dumps({"Grid": [[bool(cell) for cell in row] for row in MATRIX]}),
    "matrix under cells": json.dumps({"cells": MATRIX}),
    "row strings": json.dumps({"board": [".O", "..O..", "OOO", ""]}),
}
REFUSALS = {
    "": "empty",
    " \n\n": "empty",
    "#C only this\n": "no cells",
    "hello, world\n": ":1: unexpected 'h'",
    "\x89PNG\r\n\x1a\n\0\0": "binary",
    "#C a\nx = 3, y = 3\nbo$\n2bq$3o!": ":4: unexpected 'q' in the cell data",
    "x = 3, y = 3\nbo$2b": ":2: cut short",
    "x = 3, y = 3\nbo$2bo$": "2 of 3 rows",
    "x = 3, y = 1\no2": "a count has no cell",
    "x = 3, y = 1\n1 2o!": "splits a count",
    "x = 3, y = 1\n\no0bo!": ":3: a count of 0",
    "x = 3\n3o!": ":1: the header",
    "x = 2, y = 1\nAB!": "two-state rule lacks",
    "x = 2, y = 1, rule = LifeHistory\nAF!": "state 6",
    "#C a\nx = 1, y = 1, rule = LifeSuper\nA!": ":2: rule 'LifeSuper' is a Super",
    "x = 3, y = 1, rule = B3/S23:T0,20\n3o!": "--size",
    "x = 9, y = 1, rule = B3/S23:T5,5\n9o!": "9x1 pattern at -2,2 has live cells outside the 5x5",
    "#CXRLE Pos=1\no!": "position",
    "#CXRLE Gen=0\no!\n#CXRLE Gen=1\no!": ":3: several generations",
    "! generation 0, rule B3/S23:T1,1\nO\n! generation 1, rule B3/S23:T1,1\n.\n": ":3: several",
    "!Generation 0\nOO\n!Generation 1\n..\n": "several generations",
    "! generation 0, rule B3/S23:T2,2\nOO\n": "cut short",
    "! generation 0, rule B3/S23:T2,2\nOO\nO": "cut short",
    "! step 0 (pop 2)\nOO\n! step 1 (pop 0)\n..\n": ":3: several generations",
    "!Name: a\nOO\n\n!Name: b\nO.\n": ":4: several",
    ".#...\n###.. # last\n": ":2: unexpected 'l'",
    "OOO ! a blinker\n...\n": ":1: unexpected '!'",
    ".0.\n..0\n000\n": "--live-mark",
    "1 1\n1 1\n": "dead cells, or could separate",
    "..O\n  O\n": ":2: the spaces before this row could be dead cells, or indentation",
    "1,0,0\n10,0,0\n": ":2: '10' is not one cell",
    "1.0,0.5\n": "unexpected '5'",
    "#N/A,1,0,0\n0,0,1,0\n": ":1: the spreadsheet error #N/A",
    ".#..\n#.a.\n": ":2: unexpected 'a'",
    "0,1,0\n0;1;0\n": "both",
    "0,1,0\n0,2,0\n": ":2: unexpected '2'",
    "#Life 1.06\n#D a\n0 0\n1\n": ":4: '1' is not a cell's",
    "#Life 1.06\n0 0\n#Life 1.06\n0 0\n": ":3: several",
    "#Life 1.05\n#P 0\n*\n": ":2: a block starts",
    "#Life 1.05\n#P 0 0\n*?\n": ":3: unexpected '?'",
    "[[0,1],[1,0]]": "matrix of 0 and 1, or a list of [x, y] pairs",
    '{"pattern": [[0,1],[1,0]]}': "matrix of 0 and 1, or",
    '{\n"cells": [[1, 2],': ":2: not valid JSON",
    "[]\n[]": ":2: more than one",
    '{"cells": [[1.5, 2]]}': "1.5",
    '{"cells": [[NaN, 2]]}': "NaN",
    '{"cells": [["1", 2]]}': '"1"',
    '{"alive": [[true, 2]]}': "pairs of numbers",
    '{"cells": [[1, 2], [3]]}': "mixes",
    '{"cells": [1, 2]}': "rows or cells",
    '{"cells": [{"x": 1}]}': "every cell needs",
    '{"grid": [[0, 2, 0]]}': "not 2",
    '{"name": "x"}': "no cells",
    '{"grid": [[1]], "cells": []}': "'grid' or 'cells'",
    '{"cells": [], "Cells": [[2, 2]]}': "twice",
    '{"width": 3, "cells": []}': "not 'height'",
    '{"width": 3, "height": 3, "cells": [[3, 0]]}': "3x3",
    '{"width": 3, "height": 3, "grid": [[1]]}': "the matrix is 1x1",
    '{"width": 3, "height": 3, "rows": 3, "cols": 3, "cells": [[2, 1]]}': "[x, y] or [row, column]",
    '{"edges": "warp", "cells": []}': "did you mean 'wrap'",
    '{"edges": "dead", "rule": "B3/S23:T4", "cells": []}': "disagrees",
    '{"generation": -1, "cells": []}': "negative",
    "[M2]\n*$\n4 0 0 0 3\n*$\n": ":3: a child does not come before",
    "[M2]\n*$\n5 0 0 0 1\n": ":3: a child is not one level below",
    "[M2]\n*$\n4 0 0 1\n": ":3: '4 0 0 1' is neither",
    "[M2]\n.........*$\n": "neither",
    "[M2]\n*$\n**$\n": "cut short",
    "[M2]\n1 0 0 0 2\n": "state",
    "[M2]\n0 0 0 0 0\n": "level 0",
}
PAST_A_LIMIT = [
    "x = 1, y = 1\n" + "9" * 5000 + "o!",
    f"x = 1, y = 1\n{2**62}b{2**62}b{2**62}b{2**62}bo!",
    f"x = 1, y = 1\n{2**62}${2**62}${2**62}${2**62}$o!",
    f"x = {'9' * 5000}, y = 1\no!",
    f"#CXRLE Pos={2**62},0\n2o!",
    f"#CXRLE Gen={2**63}\no!",
    f"#Life 1.06\n{2**70} 0\n",
    f"[[{2**63}, 0]]",
    f"[[{'9' * 5000}, 0]]",
    "[" * 200_000,
    "[M2]\n99999 0 0 0 0\n",
    "[M2]\n*$\n" + "".join(f"{level} {level - 3} 0 0 0\n" for level in range(4, 100)),
]


@pytest.mark.parametrize("content", GLIDERS.values(), ids=GLIDERS)
def test_a_glider_however_it_is_saved(content):
    seed = parse(content)
    assert shifted(cells(seed), -seed.box.x, -seed.box.y) == GLIDER_CELLS
    assert (seed.box.width, seed.box.height, str(seed.rule)) == (3, 3, "B3/S23")
    assert (seed.hint.form is Form.BOARD, seed.topology) == (False, None)


@pytest.mark.parametrize("content", BOARDS.values(), ids=BOARDS)
def test_a_board_however_it_is_typed(content):
    seed = parse(content)
    assert (cells(seed), seed.box, seed.hint.form) == (GLIDER_CELLS, Box(0, 0, 5, 4), Form.BOARD)


@pytest.mark.parametrize(("content", "cause"), REFUSALS.items())
def test_refusals_name_the_line_and_the_cause(content, cause):
    with pytest.raises(LifebatchError, match=r"^stream:") as refusal:
        parse(content)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("content", PAST_A_LIMIT, ids=range(len(PAST_A_LIMIT)))
def test_absurd_numbers_are_past_a_limit(content):
    with pytest.raises(LimitError, match="limit"):
        parse(content)


def test_large_json_is_parsed_in_blocks_to_the_same_effect():
    pairs = [[x, y] for x in range(300) for y in range(200)]
    document = {"name": '"[1, 2], [3, 4]', "other": [[0.5], [1.5]], "cells": pairs}
    seed = parse(json.dumps(document))
    assert (cells(seed), seed.name) == (set(map(tuple, pairs)), document["name"])
    assert parse(json.dumps([[True] * 300] * 400)).grid.population == 120_000
    with pytest.raises(LifebatchError, match=r"not 2\.5"):
        parse(json.dumps([[1, 2.5], *pairs]))


def test_gzip_is_read_only_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_FILE_BYTES", 1000)
    with pytest.raises(LimitError):
        parse(gzip.compress(b"." * 1001))
    with pytest.raises(LifebatchError, match="cut short"):
        parse(gzip.compress(GLIDER.encode())[:-9])


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (GLIDER.replace("!", ""), "no final '!'"),
        ("Code: Select all\n" + GLIDER, "skipped line 1"),
    ],
)
def test_a_doubt_is_a_warning(content, warning):
    with pytest.warns(LifebatchWarning, match=warning):
        assert cells(parse(content)) == GLIDER_CELLS


@pytest.mark.parametrize(
    "content",
    [
        "#r 23/36\n#CXRLE Gen=7\nx = 1, y = 1\no!",
        "#CXRLE Gen = 7\n#r 23/3\nx = 1, y = 1, rule = HighLife\no!",
        "#CXRLE Gen=7\n#rB36/S23\nx = 1, y = 1\no!",
        "#CXRLE Gen=7\nx = 1, y = 1\n#r 23/36\no!",
        "#CXRLE Gen=7\nx = 1, y = 1, rule = B36/S23 3 o!",
        "! Generation 7, rule 23/36\nO\n",
        '{"Rule": "b36/s23", "generation": 7, "cells": [[4, 4]]}',
        "[M2]\n#R B36/S23\n#G 7\n*$\n",
    ],
)
def test_the_rule_and_the_generation(content):
    seed = parse(content)
    assert (str(seed.rule), seed.generation) == ("B36/S23", 7)


@pytest.mark.parametrize(
    ("content", "place"),
    [
        ("x = 3, y = 1, rule = B3/S23:T9,6\no!", (3, 3)),
        ("#C first\n#CXRLE Pos=-4,2\nx = 1, y = 1, rule = B3/S23:T9,6\no!", (0, 5)),
        ("[M2]\n#R B3/S23:T9,6\n*$\n4 0 0 0 1\n", (4, 4)),
        ('{"width": 9, "height": 6, "cells": [[7, 2]]}', (7, 2)),
        ('{"rows": 6, "cols": 9, "cells": [[2, 7]]}', (7, 2)),
        ("! generation 0, rule B3/S23:T9,6\n\n\n   X\n\n\n\n", (3, 2)),
    ],
)
def test_a_stated_grid_places_its_cells(content, place):
    seed = parse(content)
    assert (seed.topology, cells(seed)) == (Topology("wrap", 9, 6), {place})


def test_a_hash_that_starts_a_row_is_a_cell():
    assert cells(parse("#..\n.#.\n")) == cells(parse("#..\n.O.\n")) == {(0, 0), (1, 1)}
    assert cells(parse("# #\n###\n")) == {(0, 0), (2, 0), (0, 1), (1, 1), (2, 1)}
    assert cells(parse("# title\n##\n.#\n")) == {(0, 0), (1, 0), (1, 1)}
    assert cells(parse("# . .\n. O .\n")) == {(0, 0), (1, 1)}


def test_a_vast_sparse_file_costs_only_its_cells():
    seed = parse("x = 17000000, y = 17000000\no16999999$16999999bo!")
    assert cells(seed) == {(0, 0), (16999999, 16999999)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_comment_keeps_its_accents(encoding):
    assert parse(f"#C Ren\xe9e\n{GLIDER}".encode(encoding)).comments == ("Ren\xe9e",)
