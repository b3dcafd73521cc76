"""Pictures in a rule table's own colours."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lifebatch
from lifebatch.core.painting import SLATE, contrast
from lifebatch.rulefiles import RuleFiles

from helpers import frames, save

WHITE, RED, BLUE, BLACK = (255, 255, 255), (255, 0, 0), (0, 0, 255), (0, 0, 0)
ROW = "x = 5, y = 1, rule = Paint:P5,1\n.ABC!\n"


def paint(colours, count=4):
    settings = f"n_states:{count}\nneighborhood:oneDimensional\nsymmetries:none\n1,0,2,0\n"
    lines = (" ".join(map(str, (state, *colour))) for state, colour in colours.items())
    save("Paint.rule", "\n".join(["@TABLE", settings, "@COLORS", *lines]))


def drawn(cli, *options, seed=ROW, mode="RGB"):
    cli.ok("run", save("a.rle", seed), "-n", 0, "--scale", 1, "--png", "a.png", *options)
    with Image.open("a.png") as image:
        return [tuple(pixel) for pixel in np.array(image.convert(mode))[0].tolist()]


def test_each_state_has_its_colour_in_every_frame(cli):
    paint({0: WHITE, 1: RED, 2: BLUE, 3: BLACK})
    assert drawn(cli) == [WHITE, RED, BLUE, BLACK, WHITE]
    cli.ok("run", "a.rle", "-n", 1, "--scale", 1, "--gif", "a.gif")
    _, (last, _) = frames("a.gif")
    assert np.array_equal(last[0], [WHITE, WHITE, BLUE, BLACK, WHITE])
    with Image.open(save("shown.png", lifebatch.read("a.rle")._repr_png_())) as image:
        assert {colour for _, colour in image.convert("RGB").getcolors()} == {*drawn(cli)}


@pytest.mark.parametrize(
    "options", [("--theme", "dark"), ("--alive-color", "#ffd166"), ("--dead-color", "black")]
)
def test_a_colour_or_a_theme_wins(cli, options):
    paint({})
    shaded = drawn(cli, *options)
    paint({0: WHITE, 1: RED})
    assert drawn(cli, *options) == shaded


def test_a_state_with_no_colour_keeps_its_shade(cli):
    paint({})
    shaded = drawn(cli)
    paint({2: RED})
    assert drawn(cli) == [SLATE, shaded[1], RED, shaded[3], SLATE]


def test_a_transparent_picture_keeps_the_colours(cli):
    paint({0: WHITE, 1: RED, 2: BLUE, 3: BLACK})
    pixels = drawn(cli, "--dead-color", "transparent", mode="RGBA")
    assert pixels[1:4] == [(*RED, 255), (*BLUE, 255), (*BLACK, 255)]
    assert pixels[0][3] == 0


def test_a_trail_fades_from_the_colour_that_stands_out_most(cli):
    paint({0: WHITE, 1: RED, 2: BLUE, 3: BLACK})
    _, trail, *others = drawn(cli, "--trail", 3, "-n", 1)
    assert others == [BLUE, BLACK, WHITE]
    assert trail == (102, 102, 102)


@pytest.mark.parametrize(("trail", "exact"), [(0, 254), (50, 246)])
def test_more_colours_than_a_palette_holds_share_the_nearest(cli, trail, exact):
    colours = {state: (state, 255 - state, 7) for state in range(256)}
    paint(colours, 256)
    row = lifebatch.Pattern.from_numpy([range(256)], rule="Paint")
    pixels = drawn(cli, "--trail", trail, seed=b"".join(lifebatch.encode(row, "rle")))
    assert sum(pixel == colours[state] for state, pixel in enumerate(pixels)) == exact
    assert np.abs(np.array(pixels) - list(colours.values())).max() <= 256 - exact


def test_cells_that_share_a_pixel_show_a_state_that_one_of_them_has(cli):
    paint({0: WHITE, 1: RED, 2: BLUE, 3: BLACK})
    seed = save("a.rle", "x = 8, y = 1, rule = Paint:P8,1\nCCCBCA!\n")
    cli.ok("run", seed, "-n", 0, "--fit", 4, "--gif", "a.gif")
    ((pixels, _),) = frames("a.gif")
    assert np.array_equal(pixels[0], [BLACK, BLUE, RED, WHITE])


def test_wireworlds_states_are_told_apart_even_in_grey(cli):
    empty, head, tail, wire, _ = drawn(cli, seed=ROW.replace("Paint", "WireWorld"))
    assert min(contrast(empty, wire), contrast(wire, tail), contrast(tail, head)) > 1.5


def every_state(count, rule="Paint"):
    return b"".join(
        lifebatch.encode(lifebatch.Pattern.from_numpy([range(count)], rule=rule), "rle")
    )


@pytest.mark.parametrize("count", [6, 29, 256])
@pytest.mark.parametrize(
    ("colours", "options"),
    [
        ({}, ()),
        ({}, ("--trail", 9)),
        ({}, ("--theme", "light")),
        ({1: WHITE}, ()),
        ({0: WHITE}, ()),
        ({1: RED}, ("--theme", "dark")),
    ],
)
def test_each_of_many_states_stands_out(cli, count, colours, options):
    paint(colours, count)
    dead, *live = drawn(cli, *options, seed=every_state(count))
    assert min(contrast(dead, colour) for colour in live) >= 3
    assert len(set(live)) >= min(count - 1, 100)


def test_few_states_and_dying_states_fade_in_even_steps(cli):
    paint({})
    grey = ("--alive-color", "white", "--dead-color", "black")
    assert [red for red, _, _ in drawn(cli, *grey, seed=every_state(4))] == [0, 255, 170, 85]
    assert drawn(cli, *grey, seed=every_state(16, "B2/S/16"))[-1] == (17, 17, 17)


def test_rules_with_one_prefix_share_colours(cli, monkeypatch):
    monkeypatch.setenv("LIFEBATCH_RULES", "rules")
    save("rules/Paint-1-shared.rule", "@COLORS\n0 255 255 255\n1 255 0 0\n9 0 0 0\n")
    paint({2: BLUE})
    table, _ = Path("Paint.rule").read_text().split("@COLORS")
    row = ROW.replace("Paint", "Paint-1-a")
    assert drawn(cli, seed=f"{row}@RULE Paint-1-a\n{table}")[:2] == [WHITE, RED]
    path = save("Paint-1-a.rule", table)
    assert drawn(cli, seed=row)[:2] == drawn(cli, "--rule", path)[:2] == [WHITE, RED]
    assert (
        os.path.join("rules", "Paint-1-shared.rule") in RuleFiles().read_ahead(row.encode()).carried
    )
    os.replace("Paint.rule", path)
    assert {WHITE, RED, BLUE} & {*drawn(cli, seed=row)} == {BLUE}
