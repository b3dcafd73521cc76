"""``run_seed`` and its timeline."""

import weakref
from pathlib import Path

import pytest

import lifebatch
from lifebatch import Exporter, World
from lifebatch.core.schedule import Schedule
from lifebatch.engines.run import Run
from lifebatch.files.staging import StagedFiles
from lifebatch.patterns.placement import PlacementOptions
from lifebatch.run.length_and_frames import Goal
from lifebatch.run.one_seed import Task, run_seed
from lifebatch.run.recipe import Output, Recipe
from lifebatch.run.seeds import SoupSeed

import oracle
from helpers import GLIDER, GLIDER_CELLS, GUN, cells, drawn, parse, save, shifted


@pytest.mark.parametrize(
    ("first", "last", "every", "generations"),
    [(3, 3, 5, [3]), (0, 6, 3, [0, 3, 6]), (1, 8, 3, [1, 4, 7, 8])],
)
def test_a_schedule_counts_what_it_gives(first, last, every, generations):
    schedule = Schedule(first, last, every)
    assert (list(schedule), schedule.count) == (generations, len(generations))


def test_the_command_and_the_library_take_one_path(cli, monkeypatch):
    monkeypatch.setattr("lifebatch.run.export_loop.ExportLoop.run", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in cli.refused("run", GUN)
    with pytest.raises(ZeroDivisionError):
        lifebatch.export(parse(GLIDER), "final", "a.rle")


def test_an_exported_world_is_left_at_the_last_generation():
    world = World(parse(GLIDER), edges="none")
    last = lifebatch.export(world, "final", "a.rle", generations=8)
    world.advance(4)
    assert (last.generation, world.generation) == (8, 12)
    assert cells(world.snapshot()) == shifted(GLIDER_CELLS, 3, 3)


def test_the_first_cells_of_a_bounded_grid_are_let_go_before_the_export_loop(monkeypatch):
    loaded = []
    restart = Run.restart

    def remember(run, grid, generation):
        loaded.append(weakref.ref(grid))
        restart(run, grid, generation)

    class Looks(Exporter):
        def add(self, pattern):
            assert [grid() for grid in loaded] == [None]

    monkeypatch.setattr(Run, "restart", remember)
    recipe = Recipe(Goal(), PlacementOptions((70, 70)), outputs=(Output("looks", "a", kind=Looks),))
    with StagedFiles() as outputs:
        assert run_seed(Task(SoupSeed("1")), recipe, outputs, print).last.generation == 100


def test_what_a_search_has_run_is_not_run_again_for_the_last_generation(cli, monkeypatch):
    monkeypatch.setattr(Run, "advance", lambda run, generations: 1 / (not generations))
    assert "generation 32," in cli.ok("run", "-", "--size", 8, "--until-stable", stdin=GLIDER)


def test_a_cycle_may_be_shown_from_far_on_in_any_phase(cli):
    far = 10**15 + 1
    options = ("--edges=none", "--cycle", "--rule=B3/S23", "--from", far, "--text", "-")
    shown = cli.ok("run", save("a.rle", "3o!"), *options).split("!")[1:]
    assert [text.split()[1] for text in shown] == [f"{far},", f"{far + 1},"]
    assert [drawn("!" + text) for text in shown] == [
        shifted(oracle.evolve(drawn("OOO")), -1, 1),
        drawn("OOO"),
    ]


@pytest.mark.parametrize("options", [{"generations": 9}, {"loop": True, "trail": 3}])
def test_no_exporter_causes_an_engine_to_start(monkeypatch, options):
    class Looks(lifebatch.Animation):
        def start(self):
            monkeypatch.setattr(Run, "__init__", None)
            super().start()
            assert self.plan.area.width >= 4

        def show(self, pixels, milliseconds):
            self.stream.write(b".")

    lifebatch.export(World(parse(GLIDER), edges="none"), Looks, "a", **options)
    assert Path("a").read_bytes().startswith(b"....")
