"""Pixels that cover several cells or parts of cells, and colours by age."""

import numpy as np
import pytest
from PIL import Image

import lifebatch
from lifebatch import LifebatchError, Pattern, World
from lifebatch.engines import Resources
from lifebatch.exporters.drawing.raster import Fit, Raster, Style
from lifebatch.run.framing import lead_in
from lifebatch.run.length_and_frames import Goal, Until
from lifebatch.run.one_seed import timeline_of
from lifebatch.sizing import Chosen

from helpers import files, frames, needs_speed, noise

WHITE_ON_BLACK = {"alive_color": "white", "dead_color": "black"}
AMBER = (255, 209, 102)
STEEL = (62, 134, 196)


def still(seed, generations=0, **options):
    if isinstance(seed, np.ndarray):
        seed = World(Pattern.from_numpy(seed), edges="dead")
    lifebatch.export(seed, "png", "a.png", generations=generations, **options)
    return np.array(Image.open("a.png").convert("RGBA")).astype(int)


def brightness(seed, generations=0, **options):
    return still(seed, generations, **WHITE_ON_BLACK, **options)[..., 0] / 255


def block_and_blinker(side):
    board = np.zeros((side, side), bool)
    board[4:6, 4:6] = board[41, 40:43] = True
    return board


@pytest.mark.parametrize("side", [2, 3, 20])
def test_a_shade_follows_the_share_that_is_alive(side):
    board = noise(30 * side, 20 * side) & (np.arange(30 * side) > 9 * side)
    shares = board.reshape(20, side, 30, side).mean(axis=(1, 3))
    lone = 0.3 + 0.3 * (shares == 0).mean()
    expected = np.where(shares, lone + (1 - lone) * shares, 0)
    np.testing.assert_allclose(brightness(board, fit=30), expected, atol=0.025)


def test_a_large_grid_is_shaded_with_no_fit():
    stripes = np.zeros((2, 4096), bool)
    stripes[:, ::2] = stripes[:, 2048:] = True
    np.testing.assert_allclose(brightness(stripes)[0, [0, -1]], [0.65, 1], atol=0.025)


def test_parts_of_cells_count_by_their_area():
    board = noise(20, 10)
    expected = board.repeat(3, 0).repeat(3, 1).reshape(15, 2, 30, 2).mean(axis=(1, 3))
    np.testing.assert_allclose(brightness(board, fit=30), expected, atol=0.025)


@pytest.mark.parametrize(("fit", "filled"), [("40x99", 30), ("41x99", 41), ("99x13", 30)])
def test_whole_pixels_must_fill_three_quarters_of_a_side(fit, filled):
    assert brightness(np.ones((10, 30), bool), fit=fit).any(axis=0).sum() == filled


@pytest.mark.parametrize("side", [51, 75, 99, 100, 149, 3000])
@pytest.mark.parametrize("place", [0, 25, 37, -1])
def test_a_lone_cell_shows(side, place):
    board = np.zeros((side, side), bool)
    board[place, place] = True
    assert brightness(board, fit=50).max() > (0.5 if side >= 100 else 0.15)


@pytest.mark.parametrize("fit", [20, 90])
def test_a_shade_is_opacity_on_a_transparent_picture(fit):
    board = noise(60, 60)
    clear = still(board, fit=fit, alive_color="white", dead_color="transparent")
    np.testing.assert_allclose(clear[..., 3] / 255, brightness(board, fit=fit), atol=0.005)


@pytest.mark.parametrize("fit", [2, 9])
def test_dying_states_are_fainter(fit):
    states = np.ones((6, 6), np.uint8)
    states[:, 3:] = 2
    seed = Pattern.from_numpy(states, rule="BriansBrain")
    live, *_, dying = brightness(seed, fit=fit, view=(0, 0, 6, 6))[0]
    assert 1 == live > dying > 0.5


@pytest.mark.parametrize("fit", [20, 90])
def test_a_trail_fades_and_ends(fit):
    board = np.zeros((60, 60), bool)
    board[31, 31] = True
    seen = [brightness(board, n, fit=fit, trail=3).max() for n in range(5)]
    assert seen == sorted(set(seen), reverse=True)
    assert seen[-1] == 0


@needs_speed
def test_a_far_generation_is_drawn_from_its_tree():
    gun = World(lifebatch.read(":gosper-glider-gun"), edges="none")
    shown = brightness(gun, 10**12, fit=50) > 0
    assert shown.diagonal().all()
    assert shown.sum() <= 150


def test_each_of_sixteen_ages_has_its_colour():
    board = block_and_blinker(60)
    pictures = [still(board, n, scale=1, color_by="age")[..., :3] for n in range(18)]
    block = [tuple(pixels[4, 4]) for pixels in pictures]
    assert (block[0], len(set(block)), set(block[15:])) == (AMBER, 16, {STEEL})
    assert [tuple(pictures[16][41, x]) for x in (40, 41)] == [AMBER, STEEL]
    seed = Pattern.from_numpy(board)
    lifebatch.export(seed, "gif", "a.gif", generations=17, scale=1, color_by="age")
    assert np.array_equal([pixels for pixels, _ in frames("a.gif")], pictures)


def test_a_trail_leaves_ages_alone_and_has_other_colours():
    board = noise(40, 40)
    plain = still(board, 20, scale=1, color_by="age")
    trailed = still(board, 20, scale=1, color_by="age", trail=250)
    is_live = brightness(board, 20, scale=1) > 0
    assert np.array_equal(plain[is_live], trailed[is_live])
    trail = set(map(tuple, trailed[~is_live]))
    assert len(trail) > 10
    assert trail.isdisjoint(map(tuple, plain[is_live]))


@pytest.mark.parametrize("fit", [20, 90])
def test_ages_show_in_shared_pixels(fit):
    pixels = still(block_and_blinker(60), 20, fit=fit, color_by="age", dead_color="transparent")
    block, tip = (tuple(pixels[y * fit // 60, x * fit // 60, :3]) for x, y in [(4, 4), (42, 41)])
    assert (block, tip) == (STEEL, AMBER)


@pytest.mark.parametrize("name", ["blinker", "glider", "copperhead", "gosper-glider-gun"])
@pytest.mark.parametrize("pixels_a_cell", [0.3, 0.7, 1.6, 4])
@pytest.mark.parametrize("looks", [{"trail": 3}, {"by_streak": True, "trail": 2}])
def test_a_loop_has_no_seam(name, pixels_a_cell, looks):
    start = World(lifebatch.read(f":{name}"), edges="none").snapshot()
    timeline = timeline_of(Chosen(start), Goal(Until.LOOP, pad=3), [], Resources(), print)
    style = Style(fit=Fit(int(timeline.camera.box.width * pixels_a_cell)), **looks)
    earlier = lead_in(timeline, style.frames_remembered, Resources())
    raster = Raster(timeline.camera, style, 2, earlier)
    period = timeline.findings.period
    run = lifebatch.simulate(timeline.start, period + 17)
    drawn = [raster.frame(each.grid, each.generation) for each in run]
    assert np.any(drawn)
    assert np.array_equal(drawn[period:], drawn[:-period])


def test_ages_are_refused_with_more_states(cli):
    options = "--soup 1 --rule BriansBrain --color-by age --png a.png"
    assert "two states" in cli.refused("run", *options.split())
    assert files() == []
    with pytest.raises(LifebatchError, match="age or state"):
        still(noise(9, 9), color_by="height")


def test_a_png_by_age_is_read_back_as_its_cells():
    board = noise(30, 20)
    still(board, 20, color_by="age", trail=4, counter=True)
    world = World(Pattern.from_numpy(board), edges="dead")
    world.advance(20)
    assert lifebatch.read("a.png").grid == world.snapshot().grid
