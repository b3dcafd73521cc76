"""The library, as a script would use it."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import lifebatch
from lifebatch import Box, Exporter, LifebatchError, Pattern, World

import oracle
from helpers import GLIDER, GUN, cells, files, frames, lit, noise, parse


def test_arrays_go_in_and_come_out():
    soup = noise(11, 7).astype(int)
    *_, last = lifebatch.simulate(Pattern.from_numpy(soup, rule="HighLife"), 5)
    assert last.to_numpy().shape == (7, 11)
    assert lit(last.to_numpy()) == oracle.evolve(lit(soup), 5, "B36/S23", (11, 7))


def test_a_snapshot_is_untouched_by_later_ticks_and_by_edits_to_its_array():
    world = World(parse(GLIDER))
    before = world.snapshot()
    live = cells(before)
    world.advance(3)
    before.to_numpy()[:] = True
    assert (cells(before), before.generation, world.generation) == (live, 0, 3)


def test_numpy_integers_serve_as_numbers():
    world = World(parse(GLIDER), size=np.int64(80), at=np.array([70, 3]), threads=np.int64(1))
    world.advance(np.int32(4))
    grid = world.snapshot().grid
    assert grid.bounds == Box(71, 4, 3, 3)
    assert lit(grid.moved(*np.array([1, 1])).to_numpy(Box(*np.array([72, 5, 3, 1])))) == {(1, 0)}
    assert b'"generation": 4' in b"".join(lifebatch.encode(world.snapshot(), "json"))


def test_natural_guesses_work_or_say_what_to_do():
    assert replace(lifebatch.read(b"3o!"), rule="23/36").rule == lifebatch.Rule("B36/S23")
    options = {"view": Box(16, 16, 3, 1), "scale": None, "alive_color": (255, 0, 0)}
    lifebatch.export(lifebatch.read(b"3o!"), "png", "a.png", generations=0, **options)
    assert frames("a.png")[0][0].tolist() == [[[255, 0, 0]] * 48] * 16
    with pytest.raises(TypeError, match="from_numpy"):
        World(noise(3, 3))
    with pytest.raises(TypeError, match="snapshot"):
        lifebatch.write(World(parse(GLIDER)), "a.rle")


def test_simulate_gives_the_first_every_kth_and_last():
    assert [p.generation for p in lifebatch.simulate(parse(GLIDER), 7, every=3)] == [0, 3, 6, 7]


def test_write_then_read():
    gun = lifebatch.read(GUN)
    lifebatch.write(gun, Path("a.json.gz"))
    lifebatch.write(gun, "b", format="macrocell")
    assert lifebatch.read("a.json.gz") == lifebatch.read(Path("b")) == gun


def test_an_exporter_class_needs_no_installing():
    class Populations(Exporter):
        def add(self, pattern):
            self.stream.write(b"%d " % pattern.grid.population)

    assert lifebatch.export(lifebatch.read(GUN), Populations, "a", generations=2).generation == 2
    assert Path("a").read_text() == "36 39 43 "


def test_the_area_of_a_run_on_the_plane_may_be_asked_at_any_time():
    class Area(Exporter):
        def add(self, pattern):
            self.last = pattern

        def finish(self):
            self.stream.write(repr(self.plan.area).encode())

    lifebatch.export(World(parse(GLIDER), edges="none"), Area, "a", generations=8)
    assert Path("a").read_text() == repr(Box(0, 0, 5, 5))


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: lifebatch.read("absent"), "absent: No such file"),
        (lambda: lifebatch.read(io.StringIO("o!")), "binary"),
        (lambda: lifebatch.write(parse(GLIDER), "missing/a.rle"), "missing"),
        (lambda: lifebatch.simulate(parse(GLIDER), -1), "negative"),
        (lambda: lifebatch.simulate(parse(GLIDER), 1, every=0), "at least 1"),
        (lambda: lifebatch.export(parse(GLIDER), "gif", "a", generations=1, fsp=2), "'fps'"),
        (
            lambda: Pattern(grid=parse(GLIDER).grid, topology=lifebatch.Topology("wrap", 2, 2)),
            "outside",
        ),
    ],
)
def test_mistakes_raise_our_own_error(mistake, cause):
    with pytest.raises(LifebatchError, match=cause):
        mistake()
    assert files() == []


@pytest.mark.parametrize(("options", "leap"), [({}, 8000), ({}, 10**6), ({"edges": "none"}, 10**6)])
def test_an_interrupted_world_is_at_the_generation_that_it_says(options, leap):
    def interrupt(generations):
        raise KeyboardInterrupt

    seed = Pattern.from_numpy(noise(1024, 1024))
    world, again = World(seed, progress=interrupt, **options), World(seed, **options)
    for work in (world.advance, world.advance_until_stable):
        with pytest.raises(KeyboardInterrupt):
            work(leap)
    again.advance(world.generation)
    assert world.snapshot() == again.snapshot()


def test_a_comment_is_not_taken_apart():
    assert Pattern(grid=parse(GLIDER).grid, comments="hello").comments == ("hello",)


@pytest.mark.filterwarnings("error")
def test_reading_a_code_does_not_doubt_it_since_it_may_be_of_any_rule():
    assert lifebatch.read(":xs1_1").grid.population == 1
