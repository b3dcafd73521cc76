"""Deep passes over full grids, which are turned into bands, and the choice of their vectors."""

from itertools import chain, repeat

import numpy as np
import pytest

from lifebatch import Grid, Rule, Topology, engines
from lifebatch.engines.native import OVERRIDE

import oracle
from helpers import cells, lit, noise

pytest.importorskip("lifebatch.engines.compiled")
from lifebatch.engines import compiled
from lifebatch.engines.bounded import dense, vector_choice
from lifebatch.engines.bounded.numpy_grid import NumpyGridEngine

each_set = pytest.mark.parametrize("vectors", engines.vector_sets())


def after(engine, soup, generations):
    engine.load(Grid.from_numpy(soup))
    engine.advance(generations)
    return engine.snapshot()


@each_set
def test_bands_match_the_oracle(vectors):
    soup = noise(460, 68, density=0.04)
    engine = dense.DenseEngine(Rule("Life"), Topology("wrap", 460, 68), vectors=vectors, threads=1)
    assert cells(after(engine, soup, 30)) == oracle.evolve(lit(soup), 30, size=(460, 68))


@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("rule", ["B3/S23", "B34/S34", "B0138/S0238"])
@pytest.mark.parametrize("size", [(449, 4), (448, 68), (705, 132), (1000, 190), (2400, 650)])
def test_bands_of_each_height_and_width_match_numpy(edges, rule, size):
    topology = Topology(edges, *size)
    soup = noise(*size)
    want = after(NumpyGridEngine(Rule(rule), topology), soup, 57)
    for vectors in engines.vector_sets():
        engine = dense.DenseEngine(Rule(rule), topology, vectors=vectors, threads=1)
        assert after(engine, soup, 57) == want, vectors


def test_the_quickest_is_judged_by_its_best_time():
    now = 0
    costs = {"steady": repeat(5), "disturbed": chain([9, 4, 50], repeat(9))}

    def job(name):
        nonlocal now
        now += next(costs[name])

    jobs = {name: lambda name=name: job(name) for name in costs}
    assert vector_choice.quickest(jobs, lambda: now) == "disturbed"


def test_a_job_that_is_slow_only_just_after_another_can_be_the_quickest():
    now = 0
    last = None

    def job(name, cold_cost, warm_cost):
        nonlocal now, last
        now += warm_cost if name == last else cold_cost
        last = name

    jobs = {"narrow": lambda: job("narrow", 5, 5), "wide": lambda: job("wide", 6, 4)}
    assert vector_choice.quickest(jobs, lambda: now) == "wide"


@each_set
def test_a_change_of_vectors_changes_no_cell_or_fingerprint(vectors, monkeypatch):
    def run():
        first = engines.vector_sets()[0]
        engine = dense.DenseEngine(
            Rule("Life"), Topology("wrap", 1000, 196), vectors=first, threads=1
        )
        after(engine, noise(1000, 196), 30)
        return engine.fingerprints(30, 3), engine.snapshot()

    want = run()
    asked = []
    use = compiled.dense_use_bands_of
    monkeypatch.delenv(OVERRIDE, raising=False)
    monkeypatch.setattr(dense, "SECONDS_BEFORE_CHOICE", 0)
    monkeypatch.setattr(vector_choice, "fastest_vectors", lambda: vectors)
    monkeypatch.setattr(compiled, "dense_use_bands_of", lambda *a: asked.append(a[1]) or use(*a))
    assert run() == want
    assert asked == [vectors]


def test_a_short_run_or_a_chosen_set_times_no_vectors(monkeypatch):
    monkeypatch.setattr(vector_choice, "fastest_vectors", lambda: pytest.fail("They were timed."))
    monkeypatch.setattr(dense, "monotonic", lambda: 0)
    soup = np.ones((64, 512), bool)
    settings = Rule("Life"), Topology("wrap", 512, 64)
    assert not after(dense.DenseEngine(*settings, vectors="scalar", threads=1), soup, 99).population
    monkeypatch.setenv(OVERRIDE, "scalar")
    monkeypatch.setattr(dense, "SECONDS_BEFORE_CHOICE", 0)
    assert not after(dense.DenseEngine(*settings, vectors="scalar", threads=1), soup, 99).population


def test_the_fastest_set_is_one_that_runs_here():
    assert vector_choice.fastest_vectors() in engines.vector_sets()
