"""Timing, and rows of results. A time is the best of several, taken in turn with its rival's."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import lifebatch
from lifebatch import Box
from lifebatch.patterns.soup import soup

LIFEBATCH = str(Path(sys.executable).with_name("lifebatch"))
BASELINES = Path(__file__).with_name("baselines.py")
GUN = Path(__file__).parents[1] / "examples" / "gun.rle"


@dataclass(frozen=True)
class Peers:
    bgolly3: str | None
    bgolly5: str | None
    lifealg: str | None
    gifsicle: str | None
    patterns: str | None
    census: str | None
    rules: str | None

    def pattern(self, name):
        return next(Path(self.patterns).rglob(name), None) if self.patterns else None


def output(*command, statuses=(0,)):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode not in statuses:
        raise RuntimeError(f"{command} ended with {done.returncode}: {done.stderr}")
    return done.stdout


def clock(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def timed(*command, **keywords):
    return lambda: clock(lambda: output(*command, **keywords))


def ours(line, **keywords):
    return timed(LIFEBATCH, *line.split(), **keywords)


def best(*timers, rounds=5):
    """Each timer's least result. Taking turns shares any drift in the machine among them."""
    times = [[timer() for timer in timers] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def peak_megabytes(line):
    """Asked of a small process, since a child's peak starts at its parent's size."""
    probe = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(output(sys.executable, "-c", probe, LIFEBATCH, *line.split())) * 1024 / 1e6


def soup_of(side, edges="wrap", rule="B3/S23"):
    topology = lifebatch.Topology(edges, side, side)
    return lifebatch.Pattern(
        grid=soup("1", Box(0, 0, side, side), 0.5), rule=lifebatch.Rule(rule), topology=topology
    )


def shape_in(path):
    grid = lifebatch.read(path).grid
    return grid.moved(-grid.bounds.x, -grid.bounds.y)


def megabytes(path):
    return os.path.getsize(path) / 1e6


def row(case, mine, against, result, unit):
    return f"| {case} | {mine} | {against} | {result:.{0 if result >= 100 else 2}f}{unit} |"


def faster(case, mine, peer, theirs):
    return row(case, f"{mine:.2f} s", f"{peer}, {theirs:.2f} s", theirs / mine, "x as fast")


def within(case, mine, peer, theirs):
    return row(case, f"{mine:.2f} s", f"{peer}, {theirs:.2f} s", mine / theirs, "x the time")


def memory(case, line):
    return row(case, "peak memory", "", peak_megabytes(line), " MB")
