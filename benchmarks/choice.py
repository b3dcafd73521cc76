"""The plane's choice between patches and HashLife, against the better of the two."""

import time
from math import inf

import lifebatch
from benchmarks.harness import best, row
from lifebatch.batch.folders import seeds_at
from lifebatch.core import PLANE
from lifebatch.engines import Resources, chosen_vectors, new_engine
from lifebatch.engines.plane.hashlife import HashLifeEngine
from lifebatch.engines.plane.sparse import SparseEngine
from lifebatch.limits import DEFAULT_MAX_MEMORY

LEAST_SECONDS = 0.02  # a tenth of the time that the command takes to start


def switching(rule, vectors, max_memory):
    return new_engine(rule, PLANE, Resources(max_memory=max_memory))


def timer(kind, pattern, generations, most_seconds=inf):
    """Gives up, with an infinite time, once it is past the most."""

    def seconds():
        engine = kind(pattern.rule, vectors=chosen_vectors(), max_memory=DEFAULT_MAX_MEMORY)
        started = time.perf_counter()

        def check(_):
            if time.perf_counter() - started > most_seconds:
                raise TimeoutError

        engine.progress = check
        try:
            engine.load(pattern.grid)
            engine.advance(generations)
        except (TimeoutError, MemoryError, lifebatch.LimitError):
            return inf
        return time.perf_counter() - started

    return seconds


def patterns_in(folder):
    for seed in seeds_at([folder])[0]:
        try:
            pattern = lifebatch.read(seed.path)
        except (lifebatch.LifebatchError, lifebatch.LifebatchWarning):
            continue
        if pattern.rule.family.has_objects and not (
            pattern.rule.family.fills_empty_space or pattern.topology
        ):
            yield seed.name.rpartition("/")[2], pattern


def measure(peers):
    patterns = list(patterns_in(peers.patterns)) if peers.patterns else []
    for generations in (1000, 10_000) if patterns else ():
        ratios = []
        for name, pattern in patterns:
            mine = timer(switching, pattern, generations, 2)()
            if LEAST_SECONDS < mine < inf:
                kinds = (switching, SparseEngine, HashLifeEngine)
                timers = (timer(kind, pattern, generations, 1.5 * mine) for kind in kinds)
                again, *theirs = best(*timers, rounds=2 if mine < 1 else 1)
                mine = min(mine, again)
                ratios.append((mine / min(theirs), name, mine, min(theirs)))
        ratio, name, mine, theirs = max(ratios)
        over = sum(each[0] > 2 for each in ratios)
        case = (
            f"the worst of the {len(ratios)} patterns that take 0.02 to 2 s for {generations:,} "
            f"generations ({over} past twice): {name}"
        )
        yield row(case, f"{mine:.3f} s", f"the better engine, {theirs:.3f} s", ratio, "x the time")
