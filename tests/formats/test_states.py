"""Files with more than two states."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifebatch
from lifebatch import Grid, LifebatchError, Pattern, Topology

from helpers import encoded, mottled, parse, save, states

STAIRS = Pattern.from_numpy([[0, 1, 1], [2, 2, 25], [0, 0, 35]], rule="2/13/36")


@pytest.mark.parametrize("form", ["rle", "json", "macrocell", "text"])
@given(
    count=st.sampled_from([3, 4, 5, 25, 26, 36, 49, 256]),
    size=st.tuples(st.integers(1, 90), st.integers(1, 20)),
    edges=st.sampled_from(["wrap", "dead", "none"]),
    key=st.integers(0, 99),
)
def test_a_round_trip(form, count, size, edges, key):
    count = min(count, 36) if form == "text" else count
    grid = Grid.from_states(mottled(*size, count, key)).moved(
        *(-key, 7) * (edges == "none") or (0, 0)
    )
    topology = Topology(edges, *size * (edges != "none"))
    pattern = Pattern(grid=grid, rule=f"2/13/{count}", topology=topology, generation=key)
    text = encoded(pattern, form)
    assert parse(text) == pattern
    assert encoded(parse(text), form) == text
    assert form != "rle" or max(map(len, text.splitlines())) <= 70


@pytest.mark.parametrize("form", ["rle", "json", "macrocell"])
def test_a_round_trip_of_cells_far_apart_and_of_many_chunks(form):
    far = STAIRS.grid | STAIRS.grid.moved(2**40, -(2**33))
    for grid in (far, Grid.from_states(mottled(500, 400, 36)), Grid.from_cells([])):
        pattern = Pattern(grid=grid, rule=STAIRS.rule, topology=Topology("none"))
        assert parse(encoded(pattern, form)) == pattern


def test_the_written_forms():
    assert encoded(STAIRS, "rle").endswith("rule = 2/13/36:T3,3\n.2A$2BpA$2.pK!\n")
    assert encoded(STAIRS, "text") == "! generation 0, rule 2/13/36:T3,3\n.OO\n22p\n..z\n"
    assert encoded(STAIRS, "json").startswith('{"version": 2,')
    assert json.loads(encoded(STAIRS, "json"))["cells"][1:3] == [[2, 0, 1], [0, 1, 2]]
    with pytest.warns(lifebatch.LifebatchWarning, match="2/13/36"):
        assert encoded(STAIRS, "csv") == "0,1,1\n2,2,25\n0,0,35\n"


@pytest.mark.parametrize(
    "content",
    [
        "x = 3, y = 2, rule = 345/2/4\n.oB$A.C!",
        "x = 3, y = 2, rule = StarWars\nbAB$\nA b C!",
        '{"rule": "345/2/4", "grid": [[0, 1, 2], [1, 0, 3]]}',
        '{"rule": "345/2/4", "grid": [".O2", "O.3"]}',
        '{"rule": "345/2/4", "version": 2, "cells": [[2,1,3], [1,0,1], [2,0,2], [0,1,1], [0,0,0]]}',
        "#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#D a $ note!\n#L .AB$\n#L A.C\n",
    ],
)
def test_what_is_read(content):
    assert parse(content).grid.to_states().tolist() == [[0, 1, 2], [1, 0, 3]]


@pytest.mark.parametrize("content", ["120\n103\n", "1 2 0\n1 0 3\n", "O2.\nO.3\n", "AB$A.C!"])
def test_a_given_rule_supplies_the_states(cli, content):
    text = cli.ok("run", save("a.txt", content), "--rule", "StarWars", "-n", 0, "--to", "rle")
    assert parse(text).grid.to_states().tolist() == [[1, 2, 0], [1, 0, 3]]
    cli.ok("run", save("a.rle", text), "-n", 0, "--expect", "a.txt")


def test_two_state_tags_keep_their_meanings_under_a_given_rule(cli):
    seed = save("a.rle", "x = 3, y = 1, rule = B3/S23\nOBO!")
    text = cli.ok("run", seed, "--rule", "2/13/30", "-n", 0, "--to", "rle")
    assert text.endswith("A.A!\n")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("x = 1, y = 2, rule = /2/3\nA$\nC!", ":3: state 3 .* lacks"),
        ("x = 1, y = 2, rule = /2/30\nA$\n\n2p\nG!", ":4: state 31 .* lacks"),
        ("x = 1, y = 1, rule = /2/256\nyX!", ":2: state 264"),
        ("x = 1, y = 1, rule = /2/30\nAp.A!", ":2: unexpected 'p'"),
        ("! generation 0, rule /2/3\nO2\n.3\n", ":3: state 3 .* lacks"),
        ("[M2]\n#R /2/3\n1 0 1 2 3\n", ":3: .* lacks"),
        ('{"rule": "/2/3", "version": 2, "cells": [[5, 5, 3]]}', "state 3 .* lacks"),
        ('{"rule": "/2/3", "version": 2, "cells": [[5, 5, 1], [5, 5, 2]]}', "twice"),
        ('{"rule": "/2/3", "cells": [[0, 1, 2]]}', "could be a matrix"),
        ("#MCell 4.20\n#GAME Generations\n#RULE /2/3\n#L A$\n#L Z\n", ":5: unexpected 'Z'"),
        ("#MCell 4.20\n#GAME Rules table\n#RULE 1,0,0\n#L A\n", ":2: .*Rules table"),
        ("#MCell 4.20\n#GAME Life\n#BOARD big\n#L A\n", ":3: .*BOARD"),
    ],
)
def test_a_fault_is_an_error_with_its_line(content, words):
    with pytest.raises(LifebatchError, match=words):
        parse(content)


def test_mcell_is_centred_on_its_board():
    pattern = parse("#MCell 4\n#GAME Generations\n#RULE /2/30\n#BOARD 6x5\n#WRAP 1\n#L AaB$2B")
    assert pattern.topology == Topology("wrap", 6, 5)
    assert states(pattern) == {(2, 2): 1, (3, 2): 26, (2, 3): 2, (3, 3): 2}
    assert parse("#MCell 4\n#RULE 23/36\n#BOARD 6x5\n#L 3A").topology.edges == "dead"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--rule /2/37 --final a.txt", "rle"),
        ("--rule /2/3 --final a.lif", "rle"),
        ("--rule /2/3 --text a.txt --alive 2", "state"),
        ("--rule /2/37 --expect a.txt --update", "rle"),
    ],
)
def test_a_format_that_cannot_hold_the_states_is_refused_at_once(cli, options, words):
    run = ("run", "--soup", 1, "--size", 999, "-n", "1e9", "--every", "1e9")
    assert words in cli.refused(*run, *options.split())


def test_every_state_has_its_own_digest(cli):
    for state in range(256):
        lifebatch.write(Pattern.from_numpy(np.array([[state]]), rule="//256"), f"{state}.rle")
    rows = cli.ok("run", ".", "-n", 0, "--jobs", 1).splitlines()[1:]
    assert len({row.split(",")[6] for row in rows}) == 256


@pytest.mark.parametrize("count", [3, 10, 11, 256])
@pytest.mark.parametrize("width", [1, 2, 3, 7])
def test_a_table_of_states_is_read_back_under_its_rule(cli, count, width):
    array = mottled(width, 9, count)
    array[0, 0] = array[-1, -1] = count - 1
    np.savetxt("a.csv", array, "%d", ",")
    done = cli("run", "a.csv", "--rule", f"2/13/{count}", "-n", 0, "--to", "csv")
    if width == 1 and count > 10:
        assert done.status == 2
        assert "a row's digits could be" in done.err
    else:
        assert done.out == Path("a.csv").read_text()
        assert ("'x,y'" in done.err) == (width == 2)


@pytest.mark.parametrize(
    ("content", "rule", "words"),
    [
        ("0,1,2\n1,1,0\n", "Life", "--rule"),
        ("[[0,1,2],[1,1,0]]", "Life", "--rule"),
        ("[[0,2],[1,1]]", "/2/3", "could be a matrix"),
        ("0,12,2\n1,40,0\n", "/2/30", ":2: state 40"),
    ],
)
def test_a_table_that_does_not_suit_the_rule(cli, content, rule, words):
    assert words in cli.refused("run", save("a.txt", content), "--rule", rule)
