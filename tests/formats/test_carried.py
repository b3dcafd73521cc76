"""What a file held goes into what is written of it, or else the writing is refused."""

import json
from pathlib import Path

import pytest

import lifebatch

from helpers import GLIDER, files, save

TABLE = """@RULE Spread
Caf\u00e9 "quoted" \\
generation 3, rule B3/S23
x = 1, y = 1

@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:rotate4
var live={1,2}
0,live,0,0,0,live  # a lone neighbour is copied
@COLORS
1 255 0 0
"""
OWN = "x = 3, y = 1, rule = Spread\nA.B!\n" + TABLE
TWO_STATES = "x = 1, y = 1, rule = Life\no!\n@RULE Life\n" + (
    "@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,1\n"
)
HIGHLIFE = "x = 3, y = 1, rule = B36/S23\n3o!\n"


@pytest.mark.parametrize("grid", [("--size", 21), ("--edges", "none")])
@pytest.mark.parametrize("form", ["rle", "text", "json"])
@pytest.mark.parametrize("seed", [OWN, TWO_STATES], ids=["three states", "two"])
def test_a_run_resumes_with_its_seeds_table(cli, seed, form, grid):
    half = cli.ok("run", "-", *grid, "-n", 2, "--to", form, "--strict", stdin=seed)
    whole = cli.ok("run", "-", *grid, "-n", 5, "--to", form, stdin=seed)
    assert cli.ok("run", "-", "-n", 3, "--to", form, "--strict", stdin=half) == whole


def test_the_table_passes_unchanged_through_every_form(cli):
    save("a.rle", OWN)
    for source, target in [("a.rle", "b.txt"), ("b.txt", "c.json"), ("c.json", "d.rle")]:
        cli.ok("convert", source, target, "--strict")
    assert Path("d.rle").read_text("utf-8") == OWN
    assert cli.ok("compose", "b.txt") == OWN
    assert cli.ok("run", "c.json", "--rule", "Spread", "--to", "rle", "-n", 1).endswith(TABLE)
    lifebatch.write(lifebatch.read("a.rle"), "a.rle")
    assert Path("a.rle").read_text("utf-8") == OWN


def test_rle_has_the_heading_that_golly_looks_for(cli):
    loose = OWN.replace("@RULE Spread", "  @RULE  spread  by hand")
    assert cli.ok("convert", "-", "-", "--to", "rle", stdin=loose) == OWN


def test_the_same_table_in_a_rule_file_is_not_written(cli):
    cli.ok("run", "-", "-n", 1, stdin=OWN)
    save("Spread.rule", TABLE)
    assert "@RULE" not in cli.ok("run", "-", "-n", 1, stdin=OWN.removesuffix(TABLE))


def test_a_comment_is_not_taken_for_a_table(cli):
    text = cli.ok("convert", "-", "-", stdin="#C | @RULE Spread\n" + OWN)
    assert lifebatch.read(text.encode()).comments == ("| @RULE Spread",)


@pytest.mark.parametrize(("form", "place"), [("text", "stdin:13: "), ("json", "table's line 11")])
def test_a_fault_in_a_carried_table_has_its_line(cli, form, place):
    text = cli.ok("convert", "-", "-", "--to", form, stdin=OWN)
    assert place in cli.refused("run", "-", stdin=text.replace("0,live,0", "0,evil,0"))


@pytest.mark.parametrize("padding", [0, 20_000])
@pytest.mark.parametrize(
    ("check", "golden"),
    [("--expect", "g.rle"), ("--expect-each", "g.txt"), ("--expect-each", "g.jsonl")],
)
@pytest.mark.parametrize("seed", [OWN, TWO_STATES], ids=["three states", "two"])
def test_a_golden_file_with_a_table_is_updated_and_passes(cli, seed, check, golden, padding):
    save("a.rle", seed + f"# {'words ' * 15}\n" * padding)
    command = ("run", "a.rle", "--size", 11, "-n", 2, check, golden)
    cli.ok(*command, "--update"), cli.ok(*command, "--update"), cli.ok(*command, "--strict")


@pytest.mark.parametrize("path", ["a.mc", "a.lif"])
def test_a_form_with_no_room_for_the_table_is_refused(cli, path):
    assert "write RLE" in cli.refused("run", "-", "--final", path, stdin=TWO_STATES)
    assert "write RLE" in cli.refused("convert", "-", path, stdin=TWO_STATES)
    assert not files()


def test_life_106_keeps_the_rule(cli):
    cli.ok("convert", "-", "a.lif", "--strict", stdin=HIGHLIFE)
    assert Path("a.lif").read_text() == "#Life 1.06\n#R B36/S23\n0 0\n1 0\n2 0\n"
    assert str(lifebatch.read("a.lif").rule) == "B36/S23"


@pytest.mark.parametrize("form", ["csv", "matrix", "rows"])
@pytest.mark.parametrize(("suffix", "lost"), [("P5,5", "dead edges"), ("K5*,5", "are joined")])
def test_bare_cells_warn_of_their_edges(cli, form, suffix, lost):
    command = ("run", ":glider", "--to", form, "--strict", "--rule")
    assert lost in cli.refused(*command, f"B3/S23:{suffix}")
    cli.ok(*command, "B3/S23:T5,5")


def test_edges_with_no_size_are_kept_or_missed(cli):
    seed = '{"wrap": false, "cells": [[3, 4]]}'
    command = ("convert", "-", "-", "--strict", "--to")
    assert json.loads(cli.ok(*command, "json", stdin=seed))["edges"] == "dead"
    assert "dead edges" in cli.refused(*command, "rle", stdin=seed)


CONVERT = "convert a.rle ./a.rle"
RUN = "run a.rle -n 1 --final ./a.rle"


@pytest.mark.parametrize("command", [CONVERT, RUN])
@pytest.mark.parametrize(
    ("content", "form", "lost"),
    [
        (OWN, "csv", "its rule table"),
        (OWN + "@RULE Other\n@TREE\n", "rle", "its rule table"),
        (GLIDER + "\n" + TABLE, "rle", "its rule table"),
        (GLIDER + "\nx = 3, y = 1\n3o!\n", "rle", "its second pattern"),
        ("P1 1 1 1\nP1 1 1 0\n", "rle", "its second image"),
        ("x = 5, y = 1, rule = LifeHistory\nABCDE!\n", "rle", "the states of LifeHistory"),
        ("#MCell 4\n#RULE 23/3\n#L ABC\n", "rle", "the states that its rule lacks"),
        ("x,y,colour\n3,4,red\n", "rle", "its other columns"),
        (HIGHLIFE, "csv", "the rule B36/S23"),
        ("x = 3, y = 1, rule = B3/S23:P9,9\n3o!\n", "rows", "the dead edges"),
        (".....\n.OOO.\n.....\n", "life106", "the grid"),
    ],
    ids=lambda text: text[:30],
)
def test_a_file_is_not_replaced_by_less(cli, command, content, form, lost):
    save("a.rle", content)
    assert lost in cli.refused(*command.split(), "--to", form)
    assert Path("a.rle").read_text("utf-8") == content


def test_a_table_is_not_lost_to_another_rule_and_stops_no_other_seed(cli):
    save("d/a.rle", OWN), save("d/b.rle", GLIDER)
    cli.refused("run", "d", "-n", 1, "--rule", "B2/S/3", "--final", "d/{name}")
    assert Path("d/a.rle").read_text("utf-8") == OWN
    assert lifebatch.read("d/b.rle").generation == 1


def test_a_table_is_not_lost_to_a_numbered_file(cli):
    save("a1.rle", OWN)
    cli.refused("run", "a1.rle", "-n", 1, "--rule", "B2/S/3", "--final", "a{gen}.rle")
    assert Path("a1.rle").read_text("utf-8") == OWN


@pytest.mark.parametrize(
    ("content", "command"),
    [
        (OWN, RUN),
        (OWN, f"{CONVERT} --to json"),
        (HIGHLIFE, f"{CONVERT} --to life106"),
        (HIGHLIFE, f"{RUN} --rule B2/S --size 9"),
        ("0,0,0\n1,1,0\n0,0,0\n", f"{RUN} --to csv --rule B2/S --edges dead"),
    ],
    ids=lambda text: text[:30],
)
def test_a_file_that_loses_nothing_is_replaced(cli, content, command):
    save("a.rle", content)
    cli.ok(*command.split())
    assert Path("a.rle").read_text("utf-8") != content
    assert lifebatch.read("a.rle").grid.population
