"""Unusual files and spellings. The expected values are those of bgolly 5.1."""

import base64
import random

import pytest

from lifebatch import LifebatchError, LifebatchWarning, Rule, World
from lifebatch.core.topology import PLANE, parse_suffix

from helpers import cells, encoded, parse, states


@pytest.mark.parametrize(
    ("size", "corner"),
    [
        ("x = 0, y = 0", (0, 0)),
        ("x = 3, y = 0", (0, 0)),
        ("x = 11, y = 1", (0, 0)),
        ("x = 2, y = 12", (0, 0)),
        ("x = 10, y = 9", (0, 0)),
        ("x = 1, y = 1", (5, 4)),
        ("x = 7, y = 4", (2, 2)),
    ],
)
def test_cells_go_by_the_header_even_if_it_is_wrong(size, corner):
    x, y = corner
    pattern = parse(f"{size}, rule = B3/S23:P10,9\n$b3o!")
    assert cells(pattern.grid) == {(x + column, y + 1) for column in (1, 2, 3)}


def test_cells_that_a_wrong_header_would_put_outside_are_centred():
    with pytest.warns(LifebatchWarning, match="1x1.*centred"):
        pattern = parse("x = 1, y = 1, rule = B3/S23:P10,10\n8o!")
    assert cells(pattern.grid) == {(x, 5) for x in range(1, 9)}


def test_cells_that_fit_nowhere_are_refused():
    with pytest.raises(LifebatchError, match="outside the 10x10 grid"):
        parse("x = 0, y = 0, rule = B3/S23:P10,10\n11o!")


@pytest.mark.parametrize(
    ("count", "expected"),
    [("/2", {(-1, -1): 1}), ("/3", {(-1, -1): 1, (0, 0): 2})],
)
def test_a_hexagonal_map_with_a_count_of_states(count, expected):
    world = World(parse(f"x = 1, y = 1, rule = MAPQAAAAAAAAAAAAAAAAAAAAA{count}\nA!"), edges="none")
    world.advance(1)
    assert states(world.snapshot()) == expected


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("form", ["rle", "macrocell", "json"])
def test_such_a_map_is_in_reading_order_and_is_read_back(count, form):
    packed = random.Random(count).randbytes(16)
    pattern = parse(f"x = 1, y = 1, rule = MAP{base64.b64encode(packed).decode()}/{count}\nA!")
    outcomes = f"{int.from_bytes(packed):0128b}"
    for index, outcome in enumerate(pattern.rule.table):
        nw, n, _, w, centre, e, _, s, se = f"{index:09b}"
        assert outcome == int(outcomes[int(nw + n + w + centre + e + s + se, 2)])
    assert parse(encoded(pattern, form)).rule == pattern.rule


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("2a_3_4", "2a/3/4"),
        ("B2a_S3_4", "3/2a/4"),
        ("B2a/S3_4", "3/2a/4"),
        ("34/2/H4", "34/2/4H"),
        ("34/2/1V2", "34/2/12V"),
        ("2B/3/4", "3/2/4"),
        ("3B/23S", "B3/S23"),
        ("23B3", "B3/S23"),
        ("3S23", "B3/S23"),
        ("R2,C0,S2,B3,", "R2,C0,S2,B3"),
    ],
)
def test_a_rule_in_an_unusual_spelling(text, spelling):
    assert str(Rule(text)) == spelling


@pytest.mark.parametrize(
    "text", ["34/2/H", "34/2/H4V", "2a_3_4_5", "B3/B3", "2B3S23", "R2,C0,S2,B3,,"]
)
def test_a_rule_that_is_only_near_such_a_spelling(text):
    with pytest.raises(LifebatchError, match="is not a"):
        Rule(text)


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("T10,", ":T10,10"),
        ("K10*,", ":K10*,10"),
        ("T10+2,", ":T10+2,10"),
        ("T10+,8-", ":T10,8"),
        ("T4+4,6+1", ":T4,6+1"),
        ("T,", ""),
        ("P00,0", ""),
        ("K", ""),
    ],
)
def test_a_grid_in_an_unusual_spelling(text, spelling):
    assert (parse_suffix(text) or PLANE).suffix == spelling


@pytest.mark.parametrize(
    ("rule", "data", "expected"),
    [
        ("345/2/3", "ADB", [1, 1, 2]),
        ("23/3", "3B", [1, 1, 1]),
        ("23/3", "ACaB", [1, 1, 1]),
        ("3/2/26", "XaAaBjX", [24, 25, 1, 1]),
        ("LifeHistory", "AGH", [1, 1, 1]),
    ],
)
def test_an_mcell_state_past_the_last_is_1(rule, data, expected):
    pattern = parse(f"#MCell 4\n#RULE {rule}\n#L {data}\n")
    assert states(pattern) == {(x, 0): state for x, state in enumerate(expected)}


def test_an_mcell_state_that_only_the_new_rule_lacks_is_refused(cli):
    seed = "#MCell 4\n#RULE /2/8\n#L AD\n"
    assert "state 4" in cli.refused("run", "-", "--rule", "/2/3", stdin=seed)
