import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifebatch import LifebatchError, Rule

import oracle
from helpers import lit, noise
from strategies import counting_rules, rules

LIFE_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)


def lives(rule, picture):
    return bool(Rule(rule).table[int(picture.translate({46: "0", 79: "1", 32: ""}), 2)])


# The right-hand column is what bgolly 3.3 and 5.1 write, where they know the spelling.
@pytest.mark.parametrize(
    ("spelling", "canonical"),
    [
        ("b3/s23", "B3/S23"),
        ("23/3", "B3/S23"),
        ("S23/B3", "B3/S23"),
        ("B3S23", "B3/S23"),
        ("s32b3", "B3/S23"),
        ("B3_S23", "B3/S23"),
        ("B3/23", "B3/S23"),
        ("23/B3", "B3/S23"),
        ("3/S23", "B3/S23"),
        ("S23/3", "B3/S23"),
        ("B33/S23", "B3/S23"),
        (" B3 / S23 ", "B3/S23"),
        ("B2/S", "B2/S"),
        ("B234", "B234/S"),
        ("S23", "B/S23"),
        ("/3", "B3/S"),
        ("/", "B/S"),
        ("Conway's Life", "B3/S23"),
        ("Day & Night", "B3678/S34678"),
        ("LifeHistory", "B3/S23"),
        ("B2n3/S23-qHistory", "B2n3/S23-q"),
        ("B2cekin/S12", "B2-a/S12"),
        ("B2aceikn3/S", "B23/S"),
        ("B2-aceikn3/S", "B3/S"),
        ("B2-3/S", "B23/S"),
        ("B2a2c/S", "B2ac/S"),
        ("B1-c/S", "B1e/S"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B4aceiknyq/S", "B4-jrtwz/S"),
        ("B3cekai/S", "B3aceik/S"),
        ("23/3H", "B3/S23H"),
        ("b2/s013v", "B2/S013V"),
        ("B2H", "B2/SH"),
        ("w110", "W110"),
        ("W030", "W30"),
        (LIFE_MAP + "==", LIFE_MAP),
        ("mapARYXfh", "MAPARYXfg"),
    ],
)
def test_spellings(spelling, canonical):
    assert str(Rule(spelling)) == canonical
    assert Rule(spelling) == Rule(canonical)


def test_a_map_is_the_same_table_as_the_rule_it_spells():
    assert Rule(LIFE_MAP) == Rule("B3/S23")


def test_letters_are_shapes_in_any_orientation():
    assert lives("B2a/S", "OO. ... ...")
    assert lives("B2a/S", "... ..O ..O")
    assert not lives("B2a/S", "O.O ... ...")
    assert lives("B/S3i", "O.. OO. O..")
    assert lives("B5i/S", ".OO ..O .OO")
    assert not lives("B5-i/S", ".OO ..O .OO")


def test_smaller_neighbourhoods_ignore_the_other_cells():
    assert lives("B1/SH", "O.O ... O..")
    assert lives("B1/SV", "OOO ... O.O")
    assert Rule("MAPVf9V/1X/Vf9V/1X/Vf9V/w").table == bytes(
        bool(cells & 0o220)
        for cells in range(512)  # the cell itself, or the one above
    )


@given(counting_rules)
def test_the_table_counts_neighbours(rule):
    world = {"cells": lit(noise(12, 12)), "size": (12, 12)}
    assert oracle.evolve(rule=rule.table, **world) == oracle.evolve(rule=str(rule), **world)


@given(rules)
def test_the_canonical_spelling_reads_back(rule):
    assert Rule(str(rule)) == rule


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("Langtons-Ant", "rule table Langtons-Ant.rule"),
        ("LifeSuper", "a Super rule"),
        ("B36/S23Investigator", "an Investigator rule"),
        ("HighLfie", "did you mean 'highlife'"),
        ("W31", "is odd"),
        ("W256", "W0 to W254"),
        ("B2o/S2m34H", "isotropic hexagonal"),
        ("B9/S23", "a cell has 8"),
        ("B2/S5V", "a cell has 4"),
        ("B1a/S", "cannot follow 1"),
        ("B2a/SH", "cannot follow 2"),
        ("B2a2/S", "twice"),
        ("MAPabc", "not 86"),
        ("23", "not a rule"),
        ("B\u0663/S23", "not a rule"),
        ("", "not a rule"),
    ],
)
def test_refusals_name_the_rule_and_the_cause(spelling, cause):
    with pytest.raises(LifebatchError, match=cause) as refusal:
        Rule(spelling)
    assert spelling in str(refusal.value)


@given(st.text("BSbs/_-0123489aceHVMAP=:, ", max_size=12))
def test_any_text_is_a_rule_or_a_refusal(text):
    try:
        rule = Rule(text)
    except LifebatchError:
        return
    assert len(rule.table) == 512


@pytest.mark.parametrize("number", [0, 2, 30, 90, 110, 184, 254])
def test_wolframs_rule_adds_a_row_each_generation(number):
    rows = [{0, 1, 3, 7}]
    for _ in range(6):
        above = {
            x: sum(2 ** (1 - d) for d in (-1, 0, 1) if x + d in rows[-1]) for x in range(-9, 19)
        }
        rows.append({x for x, three in above.items() if number >> three & 1})
    history = {(x, y) for y, row in enumerate(rows) for x in row}
    assert oracle.evolve({(x, 0) for x in rows[0]}, 6, Rule(f"W{number}").table) == history


@pytest.mark.parametrize("format", ["rle", "cells", "json", "mc", "lif"])
def test_wolframs_rule_is_written_back(cli, format):
    cli.ok("run", "-", "--rule", "w30", "-n", 3, "--final", f"a.{format}", stdin="o!")
    assert "W30" in cli.ok("info", f"a.{format}")
