"""--reverse shows the very frames of the forward animation, the last one first."""

import re
import tempfile
import tracemalloc

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence

import lifebatch

from helpers import GUN, files, limiting, needs_limits, needs_pty, spawn
from terminal import Terminal

SOUP = ("run", "--soup", 1, "--size", "20x12")


def each_tick(path):
    with Image.open(path) as image:
        return [
            pixels
            for frame in ImageSequence.Iterator(image)
            for pixels in [visible(frame)] * round(frame.info["duration"] / 100)
        ]


def visible(frame):
    pixels = np.array(frame.convert("RGBA"))
    return pixels * (pixels[..., 3:] > 0)


@pytest.mark.parametrize(
    ("extension", "typed"),
    [
        ("gif", "--soup 1 --size 20x12 -n 7 --every 3 --counter"),
        ("gif", "--soup 1 --size 20x12 -n 50 --seconds 1 --trail 2"),
        ("gif", "--soup 1 --size 20x12 -n 5 --dead-color transparent"),
        ("gif", ":lwss --loop --trail 3 --grid-lines"),
        ("gif", ":diehard --from 126 -n 134 --edges none"),
        ("webp", ":glider -n 5 --fit 80"),
        ("apng", "--soup 1 --size 20x12 -n 5 --rule BriansBrain"),
    ],
)
def test_the_frames_are_reversed_and_the_first_is_held(cli, extension, typed):
    cli.ok("run", *typed.split(), "-o", f"a.{extension}")
    cli.ok("run", *typed.split(), "-o", f"b.{extension}", "--reverse", "--hold", 0.2, "--strict")
    forward = each_tick(f"a.{extension}")
    assert len(forward) > 3
    assert np.array_equal(each_tick(f"b.{extension}"), forward[::-1] + forward[:1] * 2)


def test_a_video(cli):
    def lit(path):
        _, *frames = imageio_ffmpeg.read_frames(path)
        reds = [np.frombuffer(frame, np.uint8).reshape(96, 160, 3)[..., 0] for frame in frames]
        return [(red[4::8, 4::8] > 128).tolist() for red in reds]

    cli.ok(*SOUP, "-n", 3, "--scale", 8, "-o", "a.mp4")
    cli.ok(*SOUP, "-n", 3, "--scale", 8, "-o", "b.mp4", "--reverse")
    assert lit("b.mp4") == lit("a.mp4")[::-1] != lit("a.mp4")


@needs_pty
def test_the_terminal():
    def played(*options):
        text = Terminal(*SOUP, "-n", 3, "--play", "--fps", 50, "-q", *options).finish()
        return re.findall(r"(?s)\x1b\[38.*?generation \d+, population \d+", text)

    forward = played()
    assert len(forward) == 4
    assert played("--reverse") == forward[::-1]
    endless = Terminal(*SOUP, "-n", "1e9", "--play", "--reverse").finish()
    assert "past the limit of 100,000" in endless


def shown_to_a_plug_in(options, **given):
    shown = []

    class Keeper(lifebatch.Animation):
        def show(self, pixels, milliseconds):
            shown.append((pixels.tobytes(), milliseconds))

    Keeper.options = options
    lifebatch.export(lifebatch.read(GUN), Keeper, "a", generations=3, **given)
    return shown


def test_a_plug_in_unless_it_has_its_own_option_of_that_name():
    usual = lifebatch.Animation.options
    forward = shown_to_a_plug_in(usual)
    assert shown_to_a_plug_in(usual, reverse=True) == forward[::-1] != forward
    own = (*usual, lifebatch.Option("reverse", "swap the colours"))
    assert shown_to_a_plug_in(own, reverse=True) == forward


def test_only_animations_are_reversed(cli):
    assert "--reverse has no effect" in cli(*SOUP, "--reverse", "-o", "a.png").err
    assert "--reverse has no effect" in cli(*SOUP, "--reverse", "-n", 2, "--filmstrip", "b.png").err
    rows = cli.ok(*SOUP, "-n", 2, "--reverse", "-o", "a.gif", "--stats", "-", "--strict")
    assert [row[0] for row in rows.splitlines()] == ["g", "0", "1", "2"]


def test_memory_does_not_grow_with_the_length():
    soup = lifebatch.soup(1, 256)

    def peak(generations):
        tracemalloc.start()
        lifebatch.export(soup, "gif", "a.gif", generations=generations, reverse=True)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)  # This does the imports.
    assert peak(200) < peak(20) + 5 * 256**2


@needs_limits
def test_no_room_for_the_frames_is_an_error_that_says_where():
    typed = ("run", "--soup", 1, "--reverse", "-o", "a.gif")
    with spawn(*typed, preexec_fn=limiting("RLIMIT_FSIZE", 4096)) as run:
        _, error = run.communicate()
    assert run.returncode == 2
    assert f"a.gif: its frames cannot be kept in {tempfile.gettempdir()}" in error.decode()
    assert not files()
