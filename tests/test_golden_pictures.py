"""A golden picture for each option that changes what is drawn; --refresh rewrites them.

Each is held to a picture that is painted here from the oracle's cells.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import lifebatch

import oracle
from helpers import BLACK_ON_WHITE, GLIDER_CELLS, GUN, cells, frames, lit, shifted

GOLDEN = Path(__file__).with_name("golden") / "pictures"
SCALE, BLACK, WHITE, BAR = 4, 0, 255, 212
ON_A_TORUS = ":glider --size 24x8 --at 0,0"


@pytest.fixture
def golden(cli, refresh):
    """The greys of a golden picture at each tenth of a second, once a new one has matched it."""

    def made(name, options):
        cli.ok("run", "--scale", SCALE, *BLACK_ON_WHITE, *options.split(), name)
        if refresh:
            shutil.copy(name, GOLDEN / name)
        np.testing.assert_equal(frames(name), frames(GOLDEN / name))
        return [rgb[..., 0] for rgb, ms in frames(GOLDEN / name) for _ in range(ms // 100 or 1)]

    return made


def painted(live, width, height, grey=BLACK, over=None):
    greys = np.full((height * SCALE, width * SCALE), WHITE) if over is None else over
    for x, y in live:
        if 0 <= x < width and 0 <= y < height:
            greys[y * SCALE : (y + 1) * SCALE, x * SCALE : (x + 1) * SCALE] = grey
    return greys


def glider(generation):
    return oracle.evolve(GLIDER_CELLS, generation)


def cornered(points):
    return shifted(points, -min(x for x, _ in points), -min(y for _, y in points))


def lettering(text):
    image = Image.new("1", (200, 20))
    ImageDraw.Draw(image).text((0, 0), text, 1, ImageFont.load_default_imagefont())
    return cornered(lit(np.array(image)))


def test_from(golden):
    drawn = golden("from.gif", f"{ON_A_TORUS} -n 8 --from 3 --every 2 --gif")
    np.testing.assert_equal(drawn, [painted(glider(n), 24, 8) for n in (3, 5, 7, 8)])


def test_hold(golden):
    drawn = golden("hold.gif", f"{ON_A_TORUS} -n 2 --hold 0.3 --gif")
    np.testing.assert_equal(drawn, [painted(glider(n), 24, 8) for n in (0, 1, 2, 2, 2, 2)])


def test_pad(golden):
    drawn = golden("pad.gif", ":glider --edges none -n 4 --pad 2 --gif")
    np.testing.assert_equal(drawn, [painted(shifted(glider(n), 2, 2), 8, 8) for n in range(5)])


def test_trail(golden):
    drawn = golden("trail.gif", f"{ON_A_TORUS} -n 8 --trail 2 --gif")
    assert len(drawn) == 9
    for generation, greys in enumerate(drawn):
        want = painted((), 24, 8)
        for age, grey in ((2, 178), (1, 102), (0, BLACK)):
            painted(glider(generation - age) if age <= generation else (), 24, 8, grey, want)
        assert np.array_equal(greys, want)


def test_counter(golden):
    drawn = golden("counter.gif", ":r-pentomino --size 32x8 --at 3,3 -n 3 --counter --gif")
    start = shifted(cells(lifebatch.read(":r-pentomino")), 3, 3)
    assert len(drawn) == 4
    for generation, greys in enumerate(drawn):
        live, bar = oracle.evolve(start, generation), greys[8 * SCALE :] == BLACK
        assert np.array_equal(greys[: 8 * SCALE], painted(live, 32, 8))
        assert cornered(lit(bar[:, :60])) == lettering(f"gen {generation}")
        assert cornered(lit(bar[:, 60:])) == lettering(f"pop {len(live)}")


def test_filmstrip(golden):
    (sheet,) = golden("filmstrip.png", f"{ON_A_TORUS} -n 4 --every 2 --filmstrip")
    for generation, tile in zip((0, 2, 4), np.hsplit(sheet[4:, 4:], 3), strict=True):
        assert np.array_equal(tile[: 8 * SCALE, :-4], painted(glider(generation), 24, 8))
        assert cornered(lit(tile[8 * SCALE :] == BLACK)) == lettering(f"generation {generation}")
        assert (tile[:, -4:] == BAR).all()


def test_a_spaceship_loops(golden):
    """The camera goes a pixel a generation, since the glider goes a cell in four."""
    drawn = golden("loop-spaceship.gif", ":glider --loop --gif")
    plane = [painted(shifted(glider(n), 4, 3), 12, 12) for n in range(4)]
    np.testing.assert_equal(drawn, [plane[n][n : n + 40, n : n + 44] for n in range(4)])


def test_a_gun_loops(golden):
    drawn = golden("loop-gun.gif", f"{GUN} --loop --gif")
    live, want = oracle.evolve(cells(lifebatch.read(GUN)), 150), []
    for _ in range(30):
        want.append(painted(shifted(live, 3, 3), 48, 33))
        live = oracle.evolve(live)
    np.testing.assert_equal(drawn, want)


def test_until_settled(golden):
    """Four cells in a row become a beehive."""
    Path("row.rle").write_text("4o!")
    drawn = golden("until-settled.gif", "row.rle --until-settled --gif")
    start = {(x, 4) for x in range(3, 7)}
    np.testing.assert_equal(drawn, [painted(oracle.evolve(start, n), 10, 9) for n in range(3)])


def test_more_states(golden):
    drawn = golden("states.gif", f"{ON_A_TORUS} --rule 345/2/4 -n 5 --gif")
    assert len(drawn) == 6
    for generation, greys in enumerate(drawn):
        start, want = dict.fromkeys(GLIDER_CELLS, 1), painted((), 24, 8)
        states = oracle.evolve_states(start, generation, {2}, {3, 4, 5}, 4, size=(24, 8))
        for cell, state in states.items():
            painted([cell], 24, 8, (BLACK, 85, 170)[state - 1], want)
        assert np.array_equal(greys, want)
