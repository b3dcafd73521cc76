"""Advice names the option that was given, and following it works."""

import sys

import pytest


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr("lifebatch.exporters.webp_apng.MAX_BUFFERED_PIXELS", 100_000)
    monkeypatch.setattr("lifebatch.exporters.pictures.MAX_PIXELS", 1_000_000)


APNG = "--size 20 -n 9 --video a.apng"
STRIP = "--size 20 --filmstrip a.png"
VIEW = ", or show fewer cells with --view"


@pytest.mark.parametrize(
    ("run", "given", "advice", "followed"),
    [
        (APNG, "--fit 200", "lower --fit, raise --every, or write a .gif", "--fit 100"),
        (APNG, "--fit 200", "lower --fit, raise --every, or write a .gif", "--fit 200 --every 9"),
        (APNG, "--fit 400", "lower --fit, or write a .gif", "--fit 100"),
        (APNG, "--scale 20", "lower --scale, or write a .gif", "--scale 5"),
        (APNG, "", "set a smaller size with --fit, or write a .gif", "--fit 100"),
        (
            "--size 300 -n 1 --video a.webp",
            "--scale 2",
            "use --fit in place of --scale, or write a .gif",
            "--fit 200",
        ),
        ("--size 20 --png a.png", "--scale 51", f"lower --scale{VIEW}", "--scale 50"),
        ("--size 1001 --png a.png", "--scale 1", f"use --fit in place of --scale{VIEW}", "--fit 9"),
        (f"{STRIP} -n 1", "--scale 40", "lower --scale", "--scale 20"),
        (f"{STRIP} -n 30", "", "set a smaller size with --fit, or raise --every", "--fit 800x800"),
        (f"{STRIP} -n 1", "--fit 9", "raise --fit", "--fit 200"),
        (STRIP, "-n 400", "raise --every", "-n 400 --every 50"),
        ("--size 20 --png a.png --grid-lines", "--fit 59", "raise --fit", "--fit 60"),
        ("--size 300 --png a.png --grid-lines", "", "use --scale 3", "--scale 3"),
        ("--png a.png --dead-color white", "", "use --theme light", "--theme light"),
        ("--png a.png --alive-color white", "--theme light", "use --theme dark", "--theme dark"),
        (
            "--png a.png",
            "--alive-color red --dead-color crimson",
            "use a --theme in place of --alive-color and --dead-color",
            "--theme dark",
        ),
    ],
)
def test_following_the_advice_works(cli, run, given, advice, followed):
    command = ["run", ":glider", "--strict", *run.split()]
    said = cli.refused(*command, *given.split()).partition(" (a warning")[0]
    assert said.strip().endswith(f"; {advice}")
    cli.ok(*command, *followed.split())


def test_an_extra_is_installed_for_the_python_that_lacks_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    said = cli.refused("run", ":glider", "--plot", "a.png")
    assert said.endswith(f"run: {sys.executable} -m pip install matplotlib\n")
