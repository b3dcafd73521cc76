"""With no dead colour, the page shows wherever there is no cell."""

import io

import numpy as np
import pytest
from PIL import Image, ImageSequence

import lifebatch
from lifebatch import LifebatchError, Pattern, World

from helpers import files, noise, parse

ANIMATIONS = [("gif", "a.gif"), ("video", "a.webp"), ("video", "a.apng")]
PICTURES = [*ANIMATIONS, ("png", "a.png"), ("filmstrip", "a.png")]
SOUP = Pattern.from_numpy(noise(21, 13))
SCENES = {
    "soup": (SOUP, {"generations": 12}),
    "lines": (SOUP, {"generations": 12, "grid_lines": True}),
    "trail": (SOUP, {"generations": 12, "trail": 3}),
    "states": (Pattern.from_numpy(noise(21, 13), rule="B2/S/C5"), {"generations": 8}),
    "spaceship": (lifebatch.read(":lwss"), {"loop": True}),
    "gun": (lifebatch.read(":gosper-glider-gun"), {"loop": True}),
    "solid frames": (lifebatch.read(":blinker"), {"loop": True}),
    "still life": (lifebatch.read(":block"), {"generations": 3}),
    "growth alone": (
        Pattern.from_numpy(np.pad([[1]], 4), rule="B1/S012345678"),
        {"generations": 6},
    ),
    "extinction": (parse("o$bo$2bo!"), {"generations": 4}),
}
KEY = (0, 0, 255)


def pixels_of(path):
    with Image.open(path) as image:
        return np.array([frame.convert("RGBA") for frame in ImageSequence.Iterator(image)])


def drawn(seed, name, path, dead_color="transparent", **options):
    lifebatch.export(seed, name, path, scale=4, dead_color=dead_color, **options)
    return pixels_of(path)


@pytest.mark.parametrize(("name", "path"), PICTURES)
@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("counter", [False, True])
def test_just_the_dead_colour_is_left_out(name, path, scene, counter):
    seed, options = SCENES[scene]
    opaque = drawn(seed, name, path, "blue", alive_color="red", counter=counter, **options)
    clear = drawn(seed, name, path, alive_color="red", counter=counter, **options)
    assert np.array_equal(clear[..., 3] == 0, (opaque[..., :3] == KEY).all(axis=-1))
    is_alive = (opaque == (255, 0, 0, 255)).all(axis=-1)
    assert np.array_equal((clear == (255, 0, 0, 255)).all(axis=-1), is_alive)


@pytest.mark.parametrize("scene", ["soup", "gun", "growth alone", "spaceship"])
def test_a_gif_starts_again_cleanly_in_a_player_that_keeps_its_canvas(scene):
    seed, options = SCENES[scene]
    once = drawn(seed, "gif", "a.gif", **options)
    with open("a.gif", "rb") as file:
        whole = file.read()
    images = whole[whole.index(b"!\xf9\x04") :]
    twice = pixels_of(io.BytesIO(whole.removesuffix(b";") + images))
    assert np.array_equal(twice[..., 3], np.concatenate([once, once])[..., 3])


def test_a_gif_frame_that_outlasts_one_delay_is_cleared_only_at_its_end():
    seed = World(parse("2o3bo$2o4bo$7bo2$o8b2o$9b2o!"), size=16)
    clear = drawn(seed, "gif", "a.gif", generations=2, hold=2000)
    assert len(clear) > 3
    assert (clear[2:, ..., 3] == clear[2, ..., 3]).all()
    assert np.count_nonzero(clear[-1, ..., 3]) == seed.snapshot().grid.population * 16


@pytest.mark.parametrize(("name", "path"), PICTURES[1:4])
def test_a_trail_fades_into_the_page(name, path):
    last = drawn(SOUP, name, path, generations=6, trail=3, alive_color="red")[-1]
    showing = last[last[..., 3] > 0]
    assert (showing[:, :3] == (255, 0, 0)).all()
    assert len(set(showing[:, 3])) == 4


@pytest.mark.parametrize("alive", ["black", "navy", "white", "#ffd166"])
def test_the_counter_can_be_read_in_any_colour(alive):
    bar = drawn(SOUP, "png", "a.png", generations=0, counter=True, alive_color=alive)[0, 13 * 4 :]
    assert (bar[..., 3] == 255).all()
    assert np.ptp(bar[..., :3].mean(axis=-1)) > 100


@pytest.mark.parametrize("output", [("--video", "a.mp4"), ("--video", "a.webm"), ("--play",)])
def test_other_formats_are_refused_before_the_seed_is_read(cli, output):
    done = cli("run", "missing.rle", "--dead-color", "Transparent", "--gif", "a.gif", *output)
    assert f"{output[-1].removeprefix('a')} cannot be transparent" in done.err
    assert not files()


def test_the_library_refuses_them_too():
    with pytest.raises(LifebatchError, match="mp4 cannot be transparent"):
        drawn(SOUP, "video", "a.mp4", generations=1)


def test_live_cells_cannot_be_transparent():
    with pytest.raises(LifebatchError, match="a colour is"):
        drawn(SOUP, "png", "a.png", generations=1, alive_color="transparent")


def test_a_plug_in_is_shown_the_transparency():
    shown = []

    class Keeper(lifebatch.Animation):
        def show(self, pixels, milliseconds):
            shown.append(pixels[..., 3])

    lifebatch.export(SOUP, Keeper, "a.out", generations=0, scale=1, dead_color="transparent")
    assert np.array_equal(shown, [SOUP.to_numpy() * 255])


@pytest.mark.parametrize("name", ["a.gif", "a.png"])
def test_the_margins_of_a_fitted_picture_are_transparent(cli, name):
    options = "--dead-color", "transparent", "--fit", "90x40", "--theme", "light"
    cli.ok("run", ":block", "-n", 1, *options, f"--{name[2:]}", name)
    with Image.open(name) as picture:
        alpha = np.asarray(picture.convert("RGBA"))[..., 3]
    assert alpha.shape == (40, 90)
    assert alpha.any()
    assert not alpha[:, :20].any()
