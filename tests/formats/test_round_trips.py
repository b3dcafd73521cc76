"""What is written reads back, and what is damaged never raises anything but our own error."""

import warnings
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifebatch
from lifebatch import Grid, LifebatchError, LifebatchWarning, LimitError, Pattern, Topology, formats
from lifebatch.core.topology import parse_suffix

from helpers import GLIDER, GUN, cells, encoded, grid_of, in_a_tree, noise, parse, shifted
from strategies import cell_sets, rules

WHOLE = ["rle", "text", "json", "macrocell"]
SUFFIXES = ["T90,70", "P71,70", "T70+3,71", "K70*+1,70", "K70,70*", "C70,70", "S70"]
topologies = st.sampled_from([Topology("none"), *map(parse_suffix, SUFFIXES)])


@pytest.mark.parametrize("format", WHOLE)
@given(live=cell_sets(0, 70), rule=rules, generation=st.integers(0, 2**63 - 1), topology=topologies)
def test_a_state_reads_back_whole(format, live, rule, generation, topology):
    live = live if topology.box else shifted(live, -(2**61), 2**62 - 70)
    state = Pattern(grid=grid_of(live), rule=rule, generation=generation, topology=topology)
    text = encoded(state, format)
    assert parse(text) == state
    assert encoded(replace(state, grid=in_a_tree(state.grid)), format) == text


@pytest.mark.parametrize("format", [*WHOLE, "life106"])
@given(live=cell_sets())
def test_a_pattern_stays_a_pattern(format, live):
    grid = grid_of(live)
    again = parse(encoded(Pattern(grid=grid), format))
    assert lifebatch.World(again).snapshot() == lifebatch.World(Pattern(grid=grid)).snapshot()
    assert format == "text" or cells(again) == live


@pytest.mark.parametrize("format", WHOLE)
@given(notes=st.lists(st.text(max_size=20), max_size=3))
def test_no_comment_can_change_the_cells(format, notes):
    tricks = [
        "generation 3, rule B2/S",
        "Gen 1",
        "gen 2",
        "x = 1, y = 1",
        "#CXRLE Pos=1,1",
        "#Life 1.06",
    ]
    pattern = replace(parse(GLIDER), name="a\nb", comments=(*notes, *tricks, "Rule: B2/S"))
    again = parse(encoded(pattern, format))
    assert (again, again.name.split()) == (pattern, ["a", "b"])


@pytest.mark.parametrize("format", WHOLE)
def test_the_credit_travels(format):
    gun = lifebatch.read(GUN)
    assert encoded(parse(encoded(gun, format)), "rle") == GUN.read_text()


def test_a_board_becomes_a_stated_grid():
    assert encoded(parse("...\n.O.\n"), "rle").endswith("rule = B3/S23:T3,2\no!\n")


def test_life106_says_what_it_drops():
    with pytest.warns(LifebatchWarning, match="drops the grid"):
        assert encoded(parse("x=1,y=1,rule=B3/S23:T3\no!"), "life106") == "#Life 1.06\n1 1\n"


@pytest.mark.parametrize("format", WHOLE)
def test_a_soup_larger_than_any_chunk(format):
    soup = Pattern.from_numpy(noise(1300, 900, density=0.1))
    assert parse(encoded(soup, format)) == soup


def test_rle_lines_are_as_full_as_70_characters_allow():
    lines = encoded(Pattern.from_numpy(noise(3000, 500, density=0.05)), "rle").splitlines()[2:]
    assert {len(line) for line in lines[:-1]} <= {67, 68, 69, 70}
    assert not any(line[-1].isdigit() for line in lines)


def test_what_could_not_be_read_back_is_not_written(monkeypatch):
    far = Pattern(grid=Grid.from_cells([[0, 0], [10**6, 10**6]]))
    with pytest.raises(LimitError, match=r"512 MiB.*\.mc.*--view"):
        lifebatch.encode(far, "text")
    monkeypatch.setitem(formats.BY_NAME, "rle", formats.BY_NAME["rle"]._replace(max_bytes=40))
    with pytest.raises(LimitError):
        encoded(far, "rle")


CARRIED = "\n@RULE Mine\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n"


@pytest.mark.parametrize("refused", ["text", "json"])
@pytest.mark.parametrize(
    ("rule", "table", "fits_rle", "advised"),
    [
        ("WireWorld", "", True, [".rle", ".mc"]),
        ("WireWorld", "", False, [".mc"]),
        ("Mine", CARRIED, True, [".rle"]),
        ("Mine", CARRIED, False, []),
    ],
)
def test_only_a_format_that_has_room_is_advised(
    monkeypatch, refused, rule, table, fits_rle, advised
):
    seed = parse(f"x = 9, y = 1, rule = {rule}\nA7.B!{table}")
    monkeypatch.setitem(formats.BY_NAME, refused, formats.BY_NAME[refused]._replace(max_bytes=5))
    if not fits_rle:
        monkeypatch.setattr("lifebatch.formats.rle.MAX_CELLS", 1)
    with pytest.raises(LimitError, match=f"write {' or '.join(advised) or '--stats'} instead"):
        encoded(seed, refused)
    for extension in advised:
        assert parse(encoded(seed, extension)).grid == seed.grid


SAMPLES = [
    "#CXRLE Pos=-1,-1 Gen=2\n#N a\nx = 3, y = 3, rule = B3/S23:K8*,8\nbo$2bo$3o!\n",
    "!Name: a\n! generation 2, rule B3/S23, plane at 1,2\n.O\n..O\nOOO\n",
    "# a\n0,1,0\n0,0,1\n",
    '{"width": 4, "height": 4, "rule": "23/3", "edges": "dead", "cells": [[1, 0], [2, 1]]}',
    '{"grid": [".O", "O."], "live": {"x": 1}}',
    "#Life 1.05\n#R 23/3\n#P -1 1\n***\n",
    "#Life 1.06\n0 -1\n1 0\n",
    "[M2]\n#R B3/S23\n#G 3\n$$$.*$..*$***$\n4 0 0 0 1\n5 2 0 0 2\n",
]
splinters = st.binary(max_size=3) | st.sampled_from(" ".join(SAMPLES)).map(str.encode)


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
@settings(max_examples=150)
@given(edits=st.lists(st.tuples(st.integers(0, 90), st.integers(0, 9), splinters), max_size=4))
def test_damage_gives_a_pattern_or_our_own_error(sample, edits):
    data = sample.encode()
    for at, length, splinter in edits:
        data = data[:at] + splinter + data[at + length :]
    with warnings.catch_warnings(action="ignore", category=LifebatchWarning):
        try:
            seed = parse(data)
        except LifebatchError:
            return
    assert seed.grid.population == sum(int(runs.length.sum()) for runs in seed.grid.runs())
