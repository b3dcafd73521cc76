"""Cycles, and many seeds in one command."""

import csv
from pathlib import Path

import numpy as np

import lifebatch
from benchmarks import baselines
from benchmarks.harness import (
    LIFEBATCH,
    best,
    clock,
    faster,
    ours,
    peak_megabytes,
    row,
    soup_of,
    timed,
    within,
)
from lifebatch import Box
from lifebatch.batch.folders import seeds_at
from lifebatch.patterns.soup import soup

SOUPS, SAMPLED = 10_000, 400


def survey(count):
    return f"run --soup 1..{count} --size 64 --until-stable --report soups.csv"


def measure(peers):
    (mine,) = best(ours(survey(SOUPS)), rounds=3)
    with Path("soups.csv").open() as file:
        cycles = [(int(row["cycle_start"]), int(row["period"])) for row in csv.DictReader(file)]
    # The plain loop takes minutes, so it runs a sample, and is scaled by the generations needed.
    box, found = lifebatch.Box(0, 0, 64, 64), []
    arrays = [
        soup(str(key), Box(0, 0, 64, 64), 0.5).to_numpy(box).view(np.uint8)
        for key in range(1, SAMPLED + 1)
    ]
    sample = clock(lambda: found.extend(map(baselines.first_repeat, arrays)))
    assert found == cycles[:SAMPLED]
    theirs = sample * np.sum(cycles) / np.sum(found)
    yield faster(
        "10,000 soups of 64x64 to their cycles",
        mine,
        f"NumPy and a set, scaled from {SAMPLED}",
        theirs,
    )

    few, many = (peak_megabytes(survey(count)) for count in (SOUPS, 10 * SOUPS))
    yield row(
        "100,000 soups", f"{many:.1f} MB", f"10,000 soups, {few:.1f} MB", many - few, " MB more"
    )

    # B34/S34 never settles. The plain run goes in leaps too short to be searched.
    for side, rule, leaps in ((1024, "B34/S34", 5), (4096, "B3/S23", 1)):
        seed = soup_of(side, rule=rule)

        def plain(seed=seed, leaps=leaps):
            world = lifebatch.World(seed)
            return clock(lambda: [world.advance(6000) for _ in range(leaps)])

        def searching(seed=seed, leaps=leaps):
            world = lifebatch.World(seed)
            seconds = clock(lambda: world.advance_until_stable(6000 * leaps))
            assert world.generation == 6000 * leaps
            return seconds

        # The difference is smaller than the machine's drift, so this is the median of 21 pairs.
        pairs = sorted(((searching(), plain()) for _ in range(21)), key=lambda p: p[0] / p[1])
        mine, theirs = pairs[len(pairs) // 2]
        case = f"a fruitless cycle search: {rule}, {side} soup, {6000 * leaps:,} generations"
        yield within(case, mine, "not looking", theirs)

    if peers.patterns:
        paths = [seed.path for seed in seeds_at([peers.patterns])[0]]
        loop = f'for seed; do {LIFEBATCH} run "$seed" --report -; done'
        (mine,) = best(ours(f"run {peers.patterns}", statuses=(0, 2)), rounds=3)
        theirs = timed("sh", "-c", loop, "sh", *paths, statuses=(0, 2))()
        yield faster(f"{len(paths)} pattern files in one command", mine, "a shell loop", theirs)
        yield cost_of_choosing_grids(peers.patterns)


def cost_of_choosing_grids(folder):
    """``--edges wrap`` takes the usual margin, and never asks whether it holds the run."""
    lines = (f"run {folder} --jobs 1", f"run {folder} --jobs 1 --edges wrap")
    choosing, given = best(*(ours(line, statuses=(0, 2)) for line in lines))
    case = "those files in one process, each on a grid that holds its run"
    return within(case, choosing, "`--edges wrap`", given)
