"""--seconds, and the warning that names it."""

import json

import pytest

import lifebatch
from lifebatch.core.schedule import Schedule
from lifebatch.run.length_and_frames import Duration

from helpers import files, frames


def exported(cli, *options):
    lines = cli.ok("run", *options, "--jsonl", "-").splitlines()
    return [json.loads(line)["generation"] for line in lines]


def milliseconds(path):
    return sum(delay for _, delay in frames(path))


def test_the_step_is_the_least_odd_one_that_fits():
    for span in range(80):
        for most in range(2, 30):
            fitting = (step for step in range(1, 99, 2) if Schedule(0, span, step).count <= most)
            assert Duration(most / 10, 10).step_across(span) == next(fitting)


def test_the_step_round_a_loop_is_the_least_divisor_that_fits():
    for period in range(1, 80):
        divisors = [step for step in range(1, period + 1) if period % step == 0]
        for most in range(1, 30):
            fitting = [step for step in divisors if period // step <= most]
            assert Duration(most / 10, 10).step_dividing(period) == fitting[0]


@pytest.mark.parametrize(
    ("options", "generations"),
    [
        (":blinker -n 100 --seconds 1", [*range(0, 100, 13), 100]),
        (":blinker -n 100 --seconds 1 --from 90", [90, 93, 96, 99, 100]),
        (":blinker -n 114 --seconds 2.3 --fps 50", range(115)),
        (":blinker -n 1e18 --seconds 0.2", [0, 10**18]),
        (":r-pentomino --until-settled --seconds 0.3", [0, 553, 1103]),
        (":pentadecathlon --until-stable --seconds 0.4", [0, 5, 10, 15]),
        (":pentadecathlon --cycle --seconds 0.5", [0, 3, 6, 9, 12]),
        (":pentadecathlon --loop --seconds 0.4 --from 31", [31, 36, 41]),
        (":glider --loop --seconds 0.3", [0, 2]),
    ],
)
def test_the_generations_that_are_exported(cli, options, generations):
    assert exported(cli, *options.split()) == list(generations)


def test_the_slowest_animation_fits_and_a_hold_is_extra(cli):
    slow = ("--video", "a.apng", "--set", "video.fps=5")
    cli.ok("run", ":glider", "-n", 27, "--seconds", 2, "--hold", 1, "--gif", "a.gif", *slow)
    assert (milliseconds("a.gif"), milliseconds("a.apng")) == (2000, 3000)


def test_numbered_files(cli):
    cli.ok("run", ":glider", "-n", 9, "--seconds", 0.4, "--final", "{gen}.rle")
    assert files() == ["0.rle", "3.rle", "6.rle", "9.rle"]


@pytest.mark.parametrize(
    ("options", "words"),
    [("2 --every 1", "only one"), ("0", "0.01"), ("nan", "0.01"), ("0.1", "too short")],
)
def test_refusals(cli, options, words):
    assert words in cli.refused("run", ":glider", "--gif", "a.gif", "--seconds", *options.split())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--until-stable --fps 0.2 --gif a.gif", "1.3 minutes; --seconds"),
        ("--loop --fps 0.2 --gif a.gif", "--seconds"),
        ("--cycle --fps 0.1 --every 2 --gif a.gif", "in place of --every"),
        ("--loop --seconds 0.2 --gif a.gif", "only one frame"),
        ("--seconds 2 --png a.png", "--seconds has no effect"),
    ],
)
def test_warnings(cli, options, words):
    assert words in cli("run", ":pentadecathlon", *options.split()).err


@pytest.mark.parametrize(
    "options",
    [
        "--loop --fps 0.25 --hold 9",
        "-n 15 --fps 0.1",
        "--until-stable -n 10 --fps 0.1",
        "--loop --fps 0.1 --seconds 200",
    ],
)
def test_no_warning_for_a_minute_or_for_a_length_that_was_asked_for(cli, options):
    done = cli("run", ":pentadecathlon", *options.split(), "--gif", "a.gif")
    assert done.status == 0
    assert "--seconds" not in done.err


def test_the_library():
    glider = lifebatch.read(":glider")
    lifebatch.export(glider, "gif", "a.gif", generations=27, seconds=2, fps=5)
    assert milliseconds("a.gif") == 2000
    for wrong in ({"seconds": 2, "every": 3}, {"seconds": -1}, {"seconds": 0}):
        with pytest.raises(lifebatch.LifebatchError, match="seconds"):
            lifebatch.export(glider, "gif", "b.gif", **wrong)


@pytest.mark.parametrize(
    "output",
    [
        "--gif a.gif",
        "--video a.webp -n 9000",
        "--png {gen}.png",
        "--filmstrip a.png",
        "--filmstrip a.png -n 300 --fit 90x90",
        "--filmstrip a.png -n 300 --scale 100",
    ],
)
def test_advice_on_too_many_frames_names_the_option_that_chose_them(cli, output):
    run = "run", ":glider", "-n", 200_000, *output.split()
    assert "raise --every" in cli.refused(*run)
    timed = cli.refused(*run, "--seconds", 30_000)
    assert "lower --seconds" in timed
    assert "--every" not in timed
