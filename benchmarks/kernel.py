"""Stepping alone, in billions of cells a second, on soups that have not yet settled."""

import os
import re
from dataclasses import replace
from unittest import mock

import numpy as np

import lifebatch
from benchmarks import baselines
from benchmarks.harness import best, clock, memory, output, row, soup_of
from benchmarks.plain import plain_kernels
from lifebatch.engines.bounded import vector_choice
from lifebatch.engines.native import OVERRIDE, vector_sets

GENERATIONS = {1024: 1200, 4001: 600, 4096: 600, 16384: 120}


def stepper(side, threads, rule="B3/S23"):
    """A timer of seconds for a billion cells."""
    seed, generations = soup_of(side, rule=rule), GENERATIONS[side]

    def timer():
        world = lifebatch.World(seed, threads=threads)
        world.advance(30)  # past the first touch of its memory, which the peer's clock also skips
        return clock(lambda: world.advance(generations)) * 1e9 / (side * side * generations)

    return timer


def plain_stepper(kernel, side):
    cells = soup_of(side).to_numpy()
    generations = GENERATIONS[side]

    def timer():
        kernel.load(cells)
        kernel.advance(30)
        return clock(lambda: kernel.advance(generations)) * 1e9 / (side * side * generations)

    return timer


def with_vectors(name, timer):
    return mock.patch.dict(os.environ, {OVERRIDE: name})(lambda: timer())


def against_plain_kernels(seed, later):
    """``later`` is the seed after 100 generations."""
    kernels = plain_kernels()
    for kernel in kernels:
        kernel.load(seed.to_numpy())
        kernel.advance(100)
        assert np.array_equal(kernel.cells(), later.to_numpy())
    baseline = [plain_stepper(kernel, 1024) for kernel in kernels]
    one, two, *theirs = best(stepper(1024, 1), stepper(4096, 2), *baseline, rounds=15)
    yield rates("1024x1024, 1 thread", one, "the best plain kernel", min(theirs))
    yield rates("4096x4096, 2 threads", two, "the same, at 1024x1024", min(theirs))

    timers = [with_vectors(name, stepper(1024, 1)) for name in vector_sets()]
    times = dict(zip(vector_sets(), best(*timers), strict=True))
    chosen = vector_choice.fastest_vectors()
    mine = times.pop(chosen)
    other = min(times, key=times.get)
    yield rates(f"`{chosen}`, which lifebatch chose", mine, f"`{other}`", times[other])


def avx23(program, side, threads):
    def timer():
        count = GENERATIONS[side]
        said = output(
            program, "-r", "-w", side, "-h", side, "-m", count, "-i", count, "-t", threads, "avx23"
        )
        return 1e9 / float(re.search(r"cgps (\S+)", said)[1])

    return timer


def check_avx23(program):
    """It does not wrap, so the two are compared on a soup that never reaches the edge."""
    seed = replace(soup_of(512), topology=None)
    lifebatch.write(seed, "soup.rle")
    said = output(program, "-f", "soup.rle", "-w", 1024, "-h", 1024, "-m", 200, "-i", 200, "avx23")
    *_, last = lifebatch.simulate(lifebatch.World(seed, size=1024), 200, every=200)
    assert int(re.search(r"Final pop is (\d+)", said)[1]) == last.grid.population


def rates(case, mine, peer, theirs):
    return row(
        case, f"{1 / mine:.3g} G/s", f"{peer}, {1 / theirs:.3g} G/s", theirs / mine, "x the rate"
    )


def measure(peers):
    seed = soup_of(1024)
    array = seed.to_numpy().view(np.uint8)
    *_, last = lifebatch.simulate(seed, 100, every=100)
    assert np.array_equal(last.to_numpy(), baselines.evolve(array, 100))
    yield from against_plain_kernels(seed, last)

    def rolled():
        return clock(lambda: baselines.evolve(array, 100)) * 1e9 / (array.size * 100)

    life, plain, other = best(stepper(1024, 1), rolled, stepper(1024, 1, "B34/S34"))
    yield rates("1024x1024, 1 thread", life, "`np.roll` loop", plain)
    yield rates("B34/S34 at 1024x1024", other, "B3/S23", life)
    odd, even = best(stepper(4001, 2), stepper(4096, 2))
    yield rates("4001x4001, 2 threads", odd, "4096x4096", even)
    if peers.lifealg:
        check_avx23(peers.lifealg)
        mine, theirs = best(stepper(1024, 1), avx23(peers.lifealg, 1024, 1), rounds=15)
        yield rates("1024x1024, 1 thread", mine, "`avx23`", theirs)
        for side in (4096, 16384):
            mine, *theirs = best(stepper(side, 2), *(avx23(peers.lifealg, side, n) for n in (1, 2)))
            yield rates(f"{side}x{side}, 2 threads", mine, "`avx23` at its best", min(theirs))
    yield memory(
        "32768x32768 soup, with `--stats`",
        "run --soup 1 --size 32768 -n 60 --every 20 --stats s.csv",
    )
