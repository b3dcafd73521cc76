"""Pictures are judged by their decoded pixels and timing."""

import itertools
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest

import lifebatch
from lifebatch import LifebatchError, LifebatchWarning, LimitError, Pattern, World
from lifebatch.exporters import ffmpeg, gif
from lifebatch.exporters.plot import BUCKETS, Point, Thinned

import oracle
from helpers import (
    GLIDER,
    GLIDER_CELLS,
    GUN,
    dark,
    files,
    frames,
    lit,
    noise,
    parse,
    shifted,
    shown,
)

INK = {"alive_color": "black", "dead_color": "#fff"}
SOUP = noise(21, 13)
ANIMATIONS = [("gif", "a.gif"), ("video", "a.webp"), ("video", "a.apng")]


def export(seed, name, path, generations=0, **options):
    return lifebatch.export(seed, name, path, generations=generations, **{**INK, **options})


def enlarged(live, scale):
    return {
        (x * scale + i, y * scale + j) for x, y in live for i in range(scale) for j in range(scale)
    }


def history(count):
    return list(
        itertools.accumulate(
            range(count), lambda c, _: oracle.evolve(c, size=(21, 13)), initial=lit(SOUP)
        )
    )


@pytest.mark.parametrize(("name", "path"), ANIMATIONS)
@pytest.mark.parametrize("scale", [1, 2, 3, 8])
def test_every_generation_is_shown(name, path, scale):
    export(Pattern.from_numpy(SOUP), name, path, 12, scale=scale, fps=20)
    assert shown(path, 50) == [enlarged(live, scale) for live in history(12)]


@pytest.mark.parametrize(("name", "path"), ANIMATIONS)
@pytest.mark.parametrize("width", [1, 2, 3, 4])
def test_a_narrow_grid_is_not_taken_for_colours(name, path, width):
    export(World(parse("o!"), size=(width, 5), at=(0, 0), rule="B/S"), name, path, 1, scale=1)
    assert shown(path) == [{(0, 0)}, set()]


def test_see_through_pixels_keep_what_is_under_them():
    blocks = np.kron(noise(12, 12), np.pad(np.ones((2, 2)), 2)) > 0
    blocks[1:4, 0], blocks[:6, 1:6], blocks[-4:-1, -1], blocks[-6:, -6:-1] = 1, 0, 1, 0
    for lines in (False, True):
        export(Pattern.from_numpy(blocks), "gif", "a.gif", 2, scale=3, grid_lines=lines)
        export(Pattern.from_numpy(blocks), "png", "{gen}.png", 2, scale=3, grid_lines=lines)
        stills = [frames(f"{generation}.png")[0][0] for generation in range(3)]
        assert np.array_equal([pixels for pixels, _ in frames("a.gif")], stills)


def test_starts_are_rounded_so_that_time_does_not_drift():
    export(parse(GLIDER), "gif", "a.gif", 5, fps=30)
    assert [time for _, time in frames("a.gif")] == [30, 40, 30, 30, 40, 30]


@pytest.mark.parametrize(("name", "path"), [ANIMATIONS[0], ANIMATIONS[2]])
@pytest.mark.parametrize("fps", [0.3, 0.7, 3])
def test_a_long_still_life_keeps_its_time(name, path, fps):
    export(parse("2o$o!"), name, path, 699, fps=fps, scale=1)
    assert sum(time for _, time in frames(path)) == pytest.approx(700_000 / fps, abs=50)
    assert len(dark(frames(path)[-1][0])) == 4


@pytest.mark.parametrize(
    ("side", "pixels"), [(3, 48), (68, 612), (640, 640), (2048, 2048), (2049, 1025)]
)
def test_the_default_scale(side, pixels):
    export(World(parse("o!"), size=(side, 1)), "png", "a.png")
    ((image, _),) = frames("a.png")
    assert image.shape[1] == pixels
    assert image.min() < 200


def test_the_default_colours_and_grid_lines():
    lifebatch.export(parse("O.\n"), "png", "a.png", generations=0, scale=3, grid_lines=True)
    amber, slate, line = [255, 209, 102], [31, 42, 68], [68, 69, 73]
    assert frames("a.png")[0][0].tolist() == [[amber] * 3 + [line] + [slate] * 2] * 3


def test_grid_lines_need_room():
    with pytest.warns(LifebatchWarning, match="--scale"):
        export(parse(GLIDER), "png", "a.png", scale=1, grid_lines=True)
    assert len(dark(frames("a.png")[0][0])) == 5


def test_a_view_may_pass_the_edges():
    export(Pattern.from_numpy(SOUP), "png", "a.png", scale=1, view=(-2, 5, 9, 20))
    assert dark(frames("a.png")[0][0]) == {(x + 2, y - 5) for x, y in lit(SOUP) if x < 7 and y >= 5}


def test_on_the_plane_the_view_covers_the_run_and_a_still_its_generation():
    export(World(parse(GLIDER), edges="none", at=(-9, -9)), "gif", "a.gif", 8, every=4, scale=1)
    assert shown("a.gif") == [shifted(GLIDER_CELLS, step, step) for step in range(3)]
    export(World(parse(GLIDER), edges="none"), "png", "a.png", 40, scale=1)
    assert dark(frames("a.png")[0][0]) == GLIDER_CELLS
    export(World(parse("o!"), edges="none"), "png", "a.png", 1)
    assert not dark(frames("a.png")[0][0])


@pytest.mark.parametrize(("path", "codec"), [("a.mp4", "h264"), ("a.webm", "vp9")])
def test_video_is_in_a_form_that_browsers_play(path, codec):
    export(Pattern.from_numpy(SOUP), "video", path, 5, scale=5)
    facts, *decoded = imageio_ffmpeg.read_frames(path)
    assert (facts["codec"], facts["size"], facts["fps"]) == (codec, (106, 66), 10)
    assert facts["pix_fmt"].startswith("yuv420p")
    centres = [np.frombuffer(frame, np.uint8).reshape(66, 106, 3)[2::5, 2::5] for frame in decoded]
    assert list(map(dark, centres)) == history(5)


def test_a_failure_of_ffmpeg_is_not_a_video(monkeypatch):
    monkeypatch.setitem(ffmpeg.CODECS, ".mp4", "-c:v nothing")
    with pytest.raises(LifebatchError, match="ffmpeg failed"):
        export(parse(GLIDER), "video", "a.mp4", 3)
    assert files() == []


@pytest.mark.parametrize(
    ("name", "path", "options", "cause"),
    [
        ("gif", "a.gif", {"generations": 100_000}, "100,000; raise --every"),
        ("gif", "a.gif", {"scale": 5000}, "65,535"),
        ("video", "a.webp", {"scale": 470}, "16,383"),
        ("video", "a.apng", {"generations": 9000}, "built in memory"),
        ("png", "{gen}.png", {"generations": 100_000}, "raise --every"),
    ],
)
def test_limits(name, path, options, cause):
    with pytest.raises(LimitError, match=cause):
        export(parse(GLIDER), name, path, **options)
    assert files() == []


def test_thinning_keeps_the_peaks_and_the_ends():
    series = Thinned(100_001)
    for generation in range(100_001):
        series.add(Point(generation, {31_337: 900, 77_777: 1}.get(generation, 50)))
    assert {(0, 50), (31_337, 900), (77_777, 1), (100_000, 50)} <= set(series.points())
    assert len(series.points()) <= 2 * BUCKETS + 2


def test_a_chart_draws_the_population():
    lifebatch.export(parse("3o$bo!"), "plot", Path("a.png"), generations=40)
    ((image, _),) = frames("a.png")
    line = np.argwhere(image[..., 2].astype(int) - image[..., 0] > 60)  # blue
    assert image.shape[:2] == (450, 800)
    # The population peaks at 20 in generation 8, and then stays at 12.
    peak, level = line[line[:, 0].argmin()], line[line[:, 1].argmax()]
    assert (peak[1] - line[:, 1].min()) / np.ptp(line[:, 1]) == pytest.approx(8 / 40, abs=0.03)
    assert level[0] > peak[0] + 100


def test_a_frame_longer_than_its_format_holds():
    export(parse("2o$o!"), "video", "a.webp", 3999, fps=0.1, scale=1, view=(16, 16, 2, 2))
    assert sum(time for _, time in frames("a.webp")) == 40_000_000
    with pytest.raises(LimitError, match="65,535 seconds"):
        export(parse("2o$o!"), "video", "a.apng", 6999, fps=0.1, scale=1, view=(16, 16, 2, 2))


def test_a_view_that_is_growing_too_large_is_refused_early():
    ticks = []
    world = World(lifebatch.read(GUN), edges="none", progress=ticks.append)
    with pytest.raises(LimitError, match="built in memory"):
        export(world, "video", "a.apng", 99_999, scale=1)
    assert sum(ticks) < 5000


@pytest.mark.parametrize("seed", [":gosper-glider-gun", "--soup=1"])
def test_each_frame_of_a_gif_is_written_the_cheaper_way(cli, monkeypatch, seed):
    def size():
        cli.ok("run", seed, "--size", 64, "-n", 300, "--scale", 4, "--gif", "a.gif")
        return Path("a.gif").stat().st_size

    chosen = size()
    sizes = []
    for sign in (1, -1):  # always see-through, and then never
        monkeypatch.setattr(gif, "_roughness", lambda cells, s=sign: -s * (cells == 3).any())
        sizes.append(size())
    assert chosen < min(sizes) or chosen == min(sizes) < 0.9 * max(sizes)
