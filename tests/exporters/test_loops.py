"""Loops, trails, counters and filmstrips, by their decoded pixels."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifebatch
from lifebatch import (
    Box,
    Exporter,
    LifebatchError,
    LifebatchWarning,
    LimitError,
    Option,
    Pattern,
    World,
)
from lifebatch.engines import Resources
from lifebatch.exporters.drawing.raster import Raster, Style
from lifebatch.formats.named_patterns import CLASSICS
from lifebatch.run.framing import lead_in
from lifebatch.run.length_and_frames import Goal, Until
from lifebatch.run.one_seed import timeline_of
from lifebatch.sizing import Chosen

import oracle
from helpers import GLIDER, GUN, cells, dark, frames, lit, noise, parse, shown

SEEDS = {classic.name: classic.rle for classic in CLASSICS}
INK = {"alive_color": "black", "dead_color": "white"}


def export(name, exporter="gif", path="a.gif", **options):
    return lifebatch.export(parse(SEEDS[name]), exporter, path, **INK | options)


def greys(path):
    return [pixels[..., 0] for pixels, _ in frames(path)]


@pytest.mark.parametrize(("name", "period"), [("pulsar", 3), ("glider", 4), ("copperhead", 10)])
def test_one_period_with_every_cell_in_view(name, period):
    export(name, loop=True, scale=3, pad=0)
    live = cells(parse(SEEDS[name]))
    assert [len(frame) for frame in shown("a.gif")] == [
        9 * len(oracle.evolve(live, n)) for n in range(period)
    ]


@pytest.mark.parametrize(
    "name", ["toad", "glider", "lwss", "copperhead", "gosper-glider-gun", "space-rake"]
)
@settings(max_examples=3)
@given(scale=st.integers(1, 7), trail=st.integers(0, 12), pad=st.integers(0, 9))
def test_the_frame_after_the_last_would_be_the_first(name, scale, trail, pad):
    """Drawn by carrying on from the loop, with nothing taken on trust from its period."""
    start = World(parse(SEEDS[name]), edges="none").snapshot()
    timeline = timeline_of(Chosen(start), Goal(Until.LOOP, pad=pad), [], Resources(), print)
    style = Style((255, 255, 255), (0, 0, 0), scale, grid_lines=True, trail=trail)
    raster = Raster(timeline.camera, style, 2, lead_in(timeline, trail, Resources()))
    period = timeline.findings.period
    drawn = [
        raster.enlarged(raster.frame(each.grid, each.generation))
        for each in lifebatch.simulate(timeline.start, 4 * period)
    ]
    assert np.array_equal(drawn[period:], drawn[:-period])


def test_a_view_far_down_the_stream_waits_for_it():
    last = export("gosper-glider-gun", loop=True, view=(200, 186, 30, 30), scale=1)
    later = World(last)
    later.advance(301)
    assert shown("a.gif")[0] == lit(later.snapshot().grid.to_numpy(Box(200, 186, 30, 30))) != set()


def test_the_camera_moves_by_pixels_and_a_plug_in_can_follow_it():
    class Views(Exporter):
        def add(self, pattern):
            view = self.plan.view(pattern.generation)
            assert view | pattern.grid.bounds == view == view & self.plan.area
            self.stream.write(b"%d " % view.x)

    export("glider", loop=True, scale=8)
    assert len({min(y for _, y in frame) % 8 for frame in shown("a.gif")}) == 4
    lifebatch.export(parse(GLIDER), Views, "views", loop=True, pad=0)
    assert len(set(Path("views").read_text().split())) == 2


def test_every_keeps_the_steps_of_a_loop_even():
    export("gosper-glider-gun", loop=True, every=3)
    assert len(shown("a.gif")) == 10
    with pytest.warns(LifebatchWarning, match="does not divide"):
        export("glider", loop=True, every=3)


@pytest.mark.parametrize(
    ("name", "said"), [("r-pentomino", "settles at generation 1103"), ("diehard", "dies")]
)
def test_what_does_not_loop(name, said):
    with pytest.raises(LifebatchError, match=f"{said}.*--until-settled"):
        export(name, loop=True)


def test_a_cycle_or_a_period_that_was_not_meant_names_what_was(cli):
    assert "it is a gun" in cli("run", GUN, "--cycle", "--size", 60).err
    assert "--loop" in cli.refused("run", "-", "--cycle", "--edges=none", "-n", 99, stdin=GLIDER)
    assert "info --classify" in cli("run", "-", "--expect-period", 4, stdin=GLIDER).err
    assert cli("run", "-", "--cycle", stdin=GLIDER).err == ""


def test_a_settled_view_leaves_out_the_spaceships():
    export("b-heptomino", "png", "a.png", until_settled=True, scale=1, pad=0)
    export("b-heptomino", until_settled=True, scale=1, every=4)
    assert len(dark(frames("a.png")[0][0])) == 28 - 2 * 5
    assert max(greys("a.gif")[0].shape) < 55


@pytest.mark.parametrize(
    ("exporter", "path"),
    [("gif", "a.gif"), ("video", "a.apng"), ("png", "a.png"), ("png", "{gen}.png")],
)
def test_a_trail_fades_by_age(exporter, path):
    lifebatch.export(
        Pattern.from_numpy(noise(12, 12)), exporter, path, generations=6, trail=3, scale=1, **INK
    )
    picture = greys(path.format(gen=6))[-1]
    shades, seen = np.unique(picture), set()
    for age in range(4):
        live = oracle.evolve(lit(noise(12, 12)), 6 - age, size=(12, 12))
        assert lit(picture == shades[age]) == live - seen
        seen |= live


def test_from_and_hold(cli):
    cli.ok(
        "run", GUN, "--from", 85, "--every", 10, "--stats", "a.csv", "--gif", "a.gif", "--hold", 1.5
    )
    assert re.findall(r"(?m)^\d+", Path("a.csv").read_text()) == ["85", "95", "100"]
    assert [time for _, time in frames("a.gif")] == [100, 100, 1600]
    assert "--from 101" in cli.refused("run", GUN, "--from", 101)


@pytest.mark.parametrize("scale", [1, 4, 16])
def test_the_counter_is_whole_on_any_picture_and_leaves_the_cells_alone(scale):
    export("blinker", generations=11, scale=scale)
    export("blinker", path="b.gif", generations=11, scale=scale, counter=True)
    plain, counted = greys("a.gif")[1], greys("b.gif")
    height, left = len(plain), (counted[0].shape[1] - plain.shape[1]) // 2
    assert np.array_equal(counted[1][:height, left : left + plain.shape[1]], plain)
    bars = [frame[height:] for frame in counted]
    assert len({bar.tobytes() for bar in bars}) == 12
    assert not any((bar[:, [0, -1]] == 0).any() or (bar[-1] == 0).any() for bar in bars)


def test_a_filmstrip_wraps_and_has_a_limit():
    export("glider", "filmstrip", "a.png", generations=39)
    assert 1000 < greys("a.png")[0].shape[1] <= 2052
    with pytest.raises(LimitError, match="--every"):
        export("glider", "filmstrip", "a.png", generations=400)


def test_a_plug_in_keeps_an_option_that_is_now_ours_too():
    class Padded(Exporter):
        options = (Option("pad", "its own"),)

        def add(self, pattern):
            self.stream.write(self.settings["pad"].encode())

    lifebatch.export(parse(GLIDER), Padded, "a", generations=0, pad="x")
    assert Path("a").read_text() == "x"


@pytest.mark.parametrize("options", [{}, {"loop": True, "trail": 2, "counter": True, "fps": 8}])
def test_a_plug_in_animation_is_shown_what_a_built_in_one_draws(options):
    seen = []

    class Mine(lifebatch.Animation):
        def show(self, pixels, milliseconds):
            assert (pixels[..., 3] == 255).all()
            seen.append((pixels[..., :3], milliseconds))

    export("glider", Mine, "mine", scale=2, hold=1, **options)
    export("glider", "video", "a.apng", scale=2, hold=1, **options)
    np.testing.assert_equal(seen, frames("a.apng"))


@pytest.mark.parametrize("laps", [3, 10**9, 10**18])
def test_a_late_loop_is_reached_by_whole_periods(cli, laps):
    ship = "x = 2, y = 2, rule = /2/3\n2A$2B!"
    late = cli.ok("run", "-", "--loop", "--from", laps, "--to", "json", stdin=ship)
    assert json.loads(late)["generation"] == laps
    assert json.loads(late)["cells"] == [
        [0, -laps, 1], [1, -laps, 1], [0, 1 - laps, 2], [1, 1 - laps, 2]
    ]  # fmt: skip
