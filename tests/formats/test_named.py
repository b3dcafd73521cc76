"""Patterns that need no file."""

import json
from dataclasses import replace

import pytest

import lifebatch
from lifebatch.formats.named_patterns import CLASSICS

from helpers import GLIDER_CELLS, GUN, cells, files, needs_speed, save, slow_if

LONG_LIVED = ("acorn", "rabbits", "switch-engine", "puffer-2")


@pytest.mark.parametrize(
    "classic",
    [slow_if(c.name in LONG_LIVED or "card" in c.name, c, id=c.name) for c in CLASSICS],
)
def test_a_classic_does_what_its_row_says(classic):
    found = lifebatch.classify(lifebatch.read(f":{classic.name}"))
    if found.kind == "oscillator" and found.since and classic.states == 2:  # That is its ash.
        found = replace(found, kind="settles", apgcode=None, period=None)
    assert (found.kind, found.apgcode or "") == (classic.kind, classic.apgcode)
    assert classic.period == (0 if found.apgcode else found.period or 0)
    assert found.known_as == (None if "card" in classic.name else classic.name)


@pytest.mark.parametrize(
    ("name", "period", "since"),
    [
        ("gosper-glider-gun", 30, None),
        ("simkin-glider-gun", 120, None),
        ("puffer-1", 128, None),
        ("space-rake", 20, None),
        ("r-pentomino", None, 1103),
        ("b-heptomino", None, 148),
        pytest.param("acorn", None, 5206, marks=needs_speed),
        pytest.param("rabbits", None, 17331, marks=needs_speed),
        ("diehard", None, 130),
        ("pi-heptomino", 2, 173),
        ("thunderbird", 2, 243),
        pytest.param("switch-engine", None, 3911, marks=needs_speed),
        pytest.param("puffer-2", 140, None, marks=needs_speed),
    ],
)
def test_one_with_no_apgcode_has_its_published_figure(name, period, since):
    found = lifebatch.classify(lifebatch.read(f":{name}"))
    assert (found.period, found.since) == (period, since)


def test_case_and_punctuation_do_not_matter():
    for name in (":gosper-glider-gun", ":Gosper_Glider Gun", ":GOSPERGLIDERGUN"):
        assert lifebatch.read(name) == lifebatch.read(GUN)
    assert lifebatch.read(":glider").comments == ("Author: Richard K. Guy",)


@pytest.mark.parametrize(
    ("code", "live"),
    [
        (":xs0_0", set()),
        (":XP2_7", {(0, 0), (0, 1), (0, 2)}),
        (":xp2_1w1y01zz2", {(0, 0), (3, 0), (8, 0), (0, 11)}),
    ],
)
def test_an_apgcode_is_its_cells(code, live):
    assert cells(lifebatch.read(code)) == live


@pytest.mark.parametrize(
    ("name", "words"),
    [
        (":glidr", "did you mean ':glider'"),
        (":gosper", "did you mean ':gosper-glider-gun'"),
        (":", "lifebatch patterns"),
        ("glider", ":glider"),
        (":xq4_15y", "not an apgcode"),
        (":xs4_", "not an apgcode"),
        (":ov_p2", "not an apgcode"),
        (":xs5_33", "4 cells, not 5"),
    ],
)
def test_a_wrong_name_is_explained(cli, name, words):
    assert words in cli.refused("run", name)
    assert words in cli.refused("run", GUN, "--expect", name)


def test_a_file_of_that_very_name_wins(cli):
    cli.ok("run", save(":glider", "3o!"), ":r-pentomino", "-n", 0, "--final", "{stem}.rle")
    assert files() == [":glider", ":glider.rle", "r-pentomino.rle"]
    assert len(cells(lifebatch.read(":glider.rle"))) == 3


def test_a_name_serves_wherever_a_file_is_read(cli):
    cli.ok("run", ":glider", "-n", 8, "--expect", ":glider")
    assert json.loads(cli.ok("info", "--json", ":lwss"))["name"] == "lwss"
    cli.ok("convert", ":glider", "a.rle")
    assert cells(lifebatch.read("a.rle")) == GLIDER_CELLS


def test_the_listing(cli):
    lines = cli.ok("patterns").splitlines()
    assert len(lines) == len(CLASSICS)
    assert ":glider spaceship Richard K. Guy" in [" ".join(x.split()) for x in lines]
