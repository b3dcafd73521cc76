"""Tables and lists of cells, as people type them and as spreadsheets save them."""

import json
from pathlib import Path

import pytest

from lifebatch import Box, LifebatchError, Rule, Topology, formats
from lifebatch.formats.source import ReadOptions

from helpers import cells

SHIP = [(2, 3), (3, 1), (3, 3), (4, 2), (4, 3)]
TABLE = [[int((x, y) in SHIP) for x in range(6)] for y in range(5)]
BRAIN = Rule("/2/3")


def read(content, **purpose):
    data = content.encode() if isinstance(content, str) else content
    said = []
    pattern, _ = formats.decode("seed", lambda: data, said.append, ReadOptions(**purpose))
    return pattern, " ".join(said)


def refusal(content, **purpose):
    with pytest.raises(LifebatchError) as error:
        read(content, **purpose)
    return str(error.value)


def pairs(form="{x} {y}", end="\n"):
    return "".join(form.format(x=x, y=y) + end for x, y in SHIP)


def table(separator=",", field="{}", end="\n"):
    return "".join(separator.join(map(field.format, row)) + end for row in TABLE)


@pytest.mark.parametrize("rule", [None, BRAIN])
@pytest.mark.parametrize(
    ("above", "size", "warning"),
    [
        ("12\n9\n", (12, 9), "12x9"),
        ("12\n9\n40\n", (12, 9), "skipped '40'"),
        ("12 9 40\n", (12, 9), "skipped '40'"),
        ("40\n12 x 9\n", (12, 9), "skipped '40'"),
        ("12\N{MULTIPLICATION SIGN}9\n", (12, 9), "12x9"),
        ("12 9\n5\n", (12, 9), "12x9"),
        ("5\n12 9\n", (12, 9), "12x9"),
        ("A ship\nby me\n12,9,\nx,y\n", (12, 9), "skipped 'A ship', 'by me'"),
        ("12\n", (12, 12), "12x12"),
        ("5\n5\n5\n", (5, 5), "5x5"),
        ("5\n", None, "5 is taken as the count"),
        ("3\n", None, "skipped '3'"),
        ("0\n", None, "skipped '0'"),
    ],
)
def test_lines_above_the_pairs(above, size, warning, rule):
    pattern, said = read(above + pairs(), rule=rule)
    assert cells(pattern) == set(SHIP)
    assert pattern.topology == (size and Topology("wrap", *size))
    assert warning in said


def test_a_count_keeps_the_first_pair_as_a_cell():
    pattern, said = read("6\n12 9\n" + pairs())
    assert (cells(pattern), said) == ({(12, 9), *SHIP}, "")


@pytest.mark.parametrize(
    "content",
    [
        pairs("({x}, {y})", " "),
        pairs("({x},{y})", ","),
        "(2,3) (3,1)\n(3,3) (4,2) (4,3)\n",
        pairs("{x},{y}", " "),
        pairs("{x},{y}", ";"),
        pairs("{x} {y}", ", "),
        pairs("{x}.0,{y}.0"),
        pairs("{x}E+00,{y}"),
        pairs("{x:.18e} {y:.18e}"),
        "sep=;\nx;y\n" + pairs("{x};{y}"),
        "x,y,note\n" + pairs('{x},{y},"a ship, small"'),
        "note\tRow\tCol\n" + pairs("a ship\t{y}\t{x}"),
        "id y x\n" + pairs("7  {y}  {x}"),
        ",x,y\n" + pairs("7,{x}.0,{y}.0"),
        ",x,y\n" + pairs(",{x},{y}"),
        "x,y,alive\n9,9,0\n,,\n" + pairs("{x},{y},1"),
        '"x";"y";"State"\n9;9;FALSE\n' + pairs("{x};{y};TRUE"),
    ],
)
def test_a_list_however_it_is_laid_out(content):
    pattern, said = read(content)
    assert (cells(pattern), pattern.topology, said) == (set(SHIP), None, "")


def test_a_close_reading_of_a_list_is_warned_of():
    pattern, said = read(pairs(end=" "))
    assert cells(pattern) == set(SHIP)
    assert "two at a time" in said


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("17 4 23\n6 12 8\n31 5 19\n", "two whole numbers to a line"),
        ("1,2,3 4,5,6\n", "two whole numbers to a line"),
        ("3,0;1,0\n4,0;2,0\n", "two whole numbers to a line"),
        (pairs("{x},{y},ship"), "a heading that names x and y"),
        ("0,1,2,3,4,5\n" + table(), "a matrix holds only 0 and 1"),
        (pairs() + "step 4\n", ":6: 'step 4' is not a pair"),
        ("x,y\n1,1\n3.5,1\n", ":3: a coordinate is a whole number, not '3.5'"),
        ("x,y,id\n# a note\n\n3,,1\n", ":4: a coordinate is a whole number, not ''"),
        ("x,y\nNaN,1\n3,1\n4,2\n", ":2: 'NaN,1' is not a pair"),
        ("x,y\n", "only a heading"),
        ("x,y,id\n3,1,1,1\n", ":2: the row has more"),
        ("x,y,alive\n3,1,2\n", ":2: a cell's 'alive' is true or false"),
        ('x,y,note\n3,1,"open\n4,2,a\n', "not valid CSV"),
    ],
)
def test_numbers_are_refused_with_advice_that_fits(content, cause):
    said = refusal(content)
    assert cause in said
    assert "--live-mark" not in said
    assert "prose" not in said


@pytest.mark.parametrize(
    "content",
    [
        pairs("{y} {x}"),
        json.dumps([[y, x] for x, y in SHIP]),
        "x,y\n" + pairs(),
        "# x y\n" + pairs(),
        "#Life 1.06\n" + pairs(),
        json.dumps({"width": 9, "height": 9, "cells": SHIP}),
        json.dumps({"version": 1, "edges": "none", "population": 5, "cells": SHIP}),
    ],
)
def test_row_first_applies_where_the_file_names_no_order(content):
    assert cells(read(content, is_row_first=True)[0]) == set(SHIP)


@pytest.mark.parametrize("above", ["9 12\n", "9\n12\n", "9 x 12\n"])
def test_a_size_is_in_the_order_of_the_pairs(above):
    pattern, _ = read(above + pairs("{y} {x}"), is_row_first=True)
    assert pattern.topology == Topology("wrap", 12, 9)


@pytest.mark.parametrize(
    "command",
    [
        ("run", "seed.txt", "-n", 0, "--edges", "none"),
        ("convert", "seed.txt", "-"),
        ("compose", "seed.txt@2,1"),
    ],
)
def test_commands_take_the_order_of_pairs(cli, command):
    Path("seed.txt").write_text(pairs("{y} {x}"))
    done = cli(*command, "--to", "json", "--pairs", "row,column")
    assert set(map(tuple, json.loads(done.out)["cells"])) == set(SHIP)


@pytest.mark.parametrize("rule", [None, BRAIN])
@pytest.mark.parametrize("separator", [",", ";", "\t", " ", ", "])
@pytest.mark.parametrize("blank", ["", "  ", "{0}{0}"])
def test_a_blank_line_in_a_full_table_is_no_row(separator, blank, rule):
    content = table(separator).replace("\n", f"\n{blank.format(separator)}\n", 2)
    pattern, said = read(content, rule=rule)
    assert (cells(pattern), pattern.box) == (set(SHIP), Box(0, 0, 6, 5))
    assert "such as line 2" in said


@pytest.mark.parametrize(
    "content", ["3 3\n0,1,0\n\n0,1,0\n", ",1,\n,,\n,1,\n", "010\n\n010\n", "0,1\n\n0,1,0\n"]
)
def test_a_blank_line_is_a_row_if_it_is_counted_or_zeros_are_left_out(content):
    pattern, said = read(content)
    assert (cells(pattern), said) == ({(1, 0), (1, 2)}, "")


def test_a_size_need_not_count_a_blank_line():
    pattern, said = read("6 5\n" + table(end="\n\n"))
    assert cells(pattern) == set(SHIP)
    assert "such as line 3" in said


SAVED_AGAIN = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "utf-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "semicolons": lambda text: text.replace(",", ";"),
    "separator line": lambda text: "\ufeffsep=;\r\n" + text.replace(",", ";"),
    "spaces": lambda text: text.replace(",", " , "),
    "quotes": lambda text: "".join(f'"{row}"\n' for row in text.replace(",", '","').split()),
    "empty columns": lambda text: text.replace("\n", ",,\n"),
    "double spacing": lambda text: text.replace("\n", "\n\n"),
    "empty rows": lambda text: ",,\n" + text.replace("\n", "\n,,\n"),
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("save", SAVED_AGAIN)
@pytest.mark.parametrize(
    "content",
    [
        table(),
        table(field="{}.0"),
        pairs("{x},{y}"),
        "x,y\n" + pairs("{x},{y}"),
        "12,9\n5\n" + pairs("{x},{y}"),
        "id,y,x\n" + pairs("7,{y},{x}"),
    ],
)
def test_saving_again_keeps_the_cells(content, save):
    assert cells(read(SAVED_AGAIN[save](content))[0]) == set(SHIP)


def test_a_name_from_windows():
    name = "Caf\xe9 \N{EN DASH} \N{LEFT DOUBLE QUOTATION MARK}ship"
    assert read(f"#N {name}\nx = 1, y = 1\no!".encode("cp1252"))[0].name == name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_alone_is_an_empty_file(encoding):
    assert refusal("\ufeff".encode(encoding)) == "seed: the file is empty"


@pytest.mark.parametrize(
    ("content", "has_more"),
    [
        (b"P4\n3 2\n\x40\xe0\n", False),
        (b"P4\r\n3 2\r\n\x40\xe0\r\n", False),
        (b"P4\n3 2#c\n\x40\xe0", False),
        (b"P1\n3 2#c\n010 111", False),
        (b"P4 3 2 \x40\xe0P4 1 1 \0", True),
        (b"P1\n3 2\n010\n111\nP1\n3 2\n000\n000\n", True),
    ],
)
def test_bitmaps(content, has_more):
    pattern, said = read(content)
    assert cells(pattern) == {(1, 0), (0, 1), (1, 1), (2, 1)}
    assert ("first image" in said) == has_more


@pytest.mark.parametrize("content", [b"#Life 1.06\n0 0\n2 1", b"*\n#P 2 1\n*", b"#P\n*\n#D x\n..*"])
def test_the_sign_of_a_life_file_is_found_in_any_comment(content):
    pattern, _ = read(content)
    assert cells(pattern) == {(0, 0), (2, 1)}


def test_a_bitmap_with_stray_data_is_refused():
    assert "not the length" in refusal(b"P4 3 2 \x40\xe0\x40")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["\xe9", "\N{FULL BLOCK}\xb7" * 40, "\N{LARGE GREEN SQUARE}"])
def test_text_that_looks_like_no_language_is_not_taken_for_windows_1252(name, encoding):
    assert read(f"#N {name}\nx = 1, y = 1\no!".encode(encoding))[0].name == name
