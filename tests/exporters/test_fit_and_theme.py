"""Pictures of an exact size, and in a set of colours."""

import imageio_ffmpeg
import numpy as np
import pytest

import lifebatch
from lifebatch import LifebatchError, LifebatchWarning, LimitError, Option, Pattern, World

from helpers import GLIDER, files, frames, noise, parse

SOUP = Pattern.from_numpy(noise(20, 10))
SLATE = (31, 42, 68)
AMBER = (255, 209, 102)
WHITE = (255, 255, 255)
PICTURES = [("gif", "a.gif"), ("png", "a.png"), ("video", "a.webp"), ("video", "a.apng")]
SHEETS = [("filmstrip", "a.png"), ("plot", "a.png")]


def drawn(seed, name, path, generations=3, **options):
    lifebatch.export(seed, name, path, generations=generations, **options)
    return np.array([pixels for pixels, _ in frames(path)])


def colours(pixels):
    return set(map(tuple, pixels.reshape(-1, 3).tolist()))


def first_frame(path):
    reader = imageio_ffmpeg.read_frames(path)
    width, height = next(reader)["size"]
    first, *_ = reader
    return np.frombuffer(first, np.uint8).reshape(height, width, 3)


@pytest.mark.parametrize(("name", "path"), PICTURES)
@pytest.mark.parametrize("looks", [{}, {"grid_lines": True, "trail": 2}])
def test_a_fitted_picture_is_a_scaled_one_in_the_middle_of_dead_margins(name, path, looks):
    expected = drawn(SOUP, name, path, scale=20, **looks)
    fitted = drawn(SOUP, name, path, fit="411x230", **looks)
    assert fitted.shape[1:3] == (230, 411)
    assert np.array_equal(fitted[:, 15:215, 5:405], expected)
    fitted[:, 15:215, 5:405] = SLATE
    assert colours(fitted) == {SLATE}


def test_a_moving_view_is_fitted_as_a_still_one_is():
    looks = {"generations": None, "loop": True, "grid_lines": True, "trail": 3}
    expected = drawn(parse(GLIDER), "gif", "a.gif", scale=7, **looks)
    height, width = expected.shape[1:3]
    fitted = drawn(parse(GLIDER), "gif", "a.gif", fit=(width + 40, height), **looks)
    assert np.array_equal(fitted[:, :, 20:-20], expected)


@pytest.mark.parametrize(
    ("fit", "size"), [(53, (20, 53)), (59, (30, 59)), (10, (5, 10)), (1, (1, 1))]
)
def test_with_a_width_alone_the_height_follows_the_cells(fit, size):
    assert drawn(SOUP, "png", "a.png", fit=fit).shape[1:3] == size


def test_lone_cells_far_apart_show_in_a_small_picture():
    cells = np.zeros((900, 900), bool)
    cells[0, 0] = cells[-1, -1] = True
    [pixels] = drawn(Pattern.from_numpy(cells), "png", "a.png", 0, fit="50x30")
    assert np.argwhere((pixels != SLATE).any(axis=2)).tolist() == [[0, 10], [29, 39]]


@pytest.mark.parametrize(("name", "path"), PICTURES + SHEETS)
@pytest.mark.parametrize("size", [(333, 201), (1279, 57), (113, 701)])
def test_the_size_is_exact_with_the_counter_included(name, path, size):
    looks = {} if name == "plot" else {"counter": True}
    assert drawn(SOUP, name, path, fit=size, **looks).shape[1:3] == size[::-1]
    assert drawn(SOUP, name, path, fit=size[0], **looks).shape[2] == size[0]


@pytest.mark.parametrize("fit", [300, "300x300", "900x80"])
def test_a_fitted_filmstrip_holds_every_frame_whole(fit):
    block = Pattern.from_numpy(np.pad(np.ones((2, 2), bool), 1))
    [sheet] = drawn(World(block, size=(4, 4)), "filmstrip", "a.png", 6, fit=fit)
    live = (sheet == AMBER).all(axis=2)
    # The lettering has the live colour too, but no square of it is this thick.
    solid = np.lib.stride_tricks.sliding_window_view(live, (6, 6)).all(axis=(2, 3))
    corners = solid[1:, 1:] & ~solid[:-1, 1:] & ~solid[1:, :-1]
    side = round((solid.sum() / 7) ** 0.5)
    assert (corners.sum(), solid.sum()) == (7, 7 * side * side)


@pytest.mark.parametrize(("path", "fit"), [("a.mp4", (210, 130)), ("a.webm", (211, 131))])
def test_a_video_has_the_pixels_of_the_picture(path, fit):
    [expected] = drawn(SOUP, "png", "a.png", 0, fit=fit, theme="light")
    lifebatch.export(SOUP, "video", path, generations=2, fit=fit, theme="light")
    assert np.array_equal(first_frame(path)[..., 1] < 128, expected[..., 1] < 128)


def test_an_odd_side_of_an_mp4_gains_a_pixel_and_a_warning():
    with pytest.warns(LifebatchWarning, match="even sides.*212x130"):
        lifebatch.export(SOUP, "video", "a.mp4", generations=1, fit="211x130")
    assert first_frame("a.mp4").shape == (130, 212, 3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--fit 300 --scale 2 --png a.png", "--scale"),
        ("--fit 300 --set png.scale=2 --png a.png", "--scale"),
        ("--fit 0 --png a.png", "600 or 1280x720"),
        ("--fit 300x0 --png a.png", "600 or 1280x720"),
        ("--fit 70000 --png a.png", "lower --fit"),
        ("--fit 70000 --plot a.png", "lower --fit"),
        ("--fit 40 --counter --png a.png", "raise --fit"),
        ("--fit 400x15 --counter --png a.png", "raise --fit"),
        ("--fit 100x100 --filmstrip a.png", "raise --fit"),
        ("--fit 20 --filmstrip a.png", "raise --fit"),
        ("--fit 20 --plot a.png", "raise --fit"),
        ("--theme sepia --png a.png", "dark or light"),
    ],
)
def test_refusals(cli, options, words):
    result = cli("run", ":glider", *options.split())
    assert (result.status, files()) == (2, [])
    assert words in result.err


def test_a_height_that_follows_the_width_is_limited_too():
    with pytest.raises(LimitError, match="lower --fit"):
        lifebatch.export(SOUP, "png", "a.png", view=(0, 0, 1, 500), fit=600)


def test_the_library_refuses_a_scale_with_a_fit():
    with pytest.raises(LifebatchError, match="only one"):
        lifebatch.export(SOUP, "gif", "a.gif", fit=600, scale=2)


def test_set_overrides_the_flags_for_one_output(cli):
    options = "--fit 200x90 --theme light --gif a.gif --png {gen}.png --set gif.fit=50x40"
    cli.ok("run", ":glider", "-n", 1, *options.split(), "--set", "gif.theme=dark")
    firsts = [frames(path)[0][0] for path in ("0.png", "1.png", "a.gif")]
    assert [pixels.shape[:2] for pixels in firsts] == [(90, 200), (90, 200), (40, 50)]
    assert [tuple(pixels[0, 0]) for pixels in firsts] == [WHITE, WHITE, SLATE]


@pytest.mark.parametrize(("name", "path"), PICTURES + SHEETS)
def test_the_light_theme_is_grey_ink_on_white(name, path):
    looks = {} if name == "plot" else {"counter": True, "grid_lines": True, "trail": 2}
    pixels = drawn(parse(GLIDER), name, path, theme="light", **looks)
    assert np.median(pixels) == 255
    assert pixels.min() < 40
    assert np.ptp(pixels, axis=3).max() < 10


def test_a_chart_is_dark_only_when_asked():
    assert tuple(drawn(SOUP, "plot", "a.png")[0, 0, 0]) == WHITE
    assert tuple(drawn(SOUP, "plot", "a.png", theme="dark")[0, 0, 0]) == SLATE


def test_a_given_colour_wins_even_if_it_is_the_default():
    pixels = drawn(SOUP, "png", "a.png", theme="light", alive_color="#1f2a44")
    assert colours(pixels) == {SLATE, WHITE}


@pytest.mark.parametrize(
    "looks",
    [{"dead_color": "white"}, {"alive_color": "black"}, {"theme": "light", "dead_color": "#000"}],
)
def test_colours_that_are_hard_to_tell_apart_get_a_warning(looks):
    with pytest.warns(LifebatchWarning, match="--theme"):
        lifebatch.export(SOUP, "png", "a.png", **looks)


def test_an_animation_plug_in_keeps_its_own_options_of_these_names():
    shapes = []

    class Own(lifebatch.Animation):
        options = (*lifebatch.Animation.options, Option("theme", "", "sepia"), Option("fit", ""))

        def show(self, pixels, milliseconds):
            shapes.append(pixels.shape)

    lifebatch.export(SOUP, Own, "a.out", generations=0, fit="snug", scale=2)
    assert shapes == [(20, 40, 4)]
