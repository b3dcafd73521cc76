"""Whole commands, file to file, start-up included."""

import lifebatch
from benchmarks.harness import (
    GUN,
    LIFEBATCH,
    best,
    clock,
    faster,
    megabytes,
    memory,
    ours,
    row,
    shape_in,
    soup_of,
    timed,
    within,
)

# Sides whose areas differ tenfold; the larger is as much as the format comfortably holds.
SIDES = {
    "rle": (1296, 4098),
    "cells": (1296, 4098),
    "mc": (1296, 4098),
    "json": (648, 2049),
    "lif": (648, 2049),
}


def against_golly(program, seed, generations, rounds=3):
    times = best(
        ours(f"run {seed} -n {generations} --final ours.rle"),
        timed(program, "-q", "-q", "-m", generations, "-o", "golly.rle", seed),
        rounds=rounds,
    )
    assert shape_in("ours.rle") == shape_in("golly.rle")
    return times


def measure(peers):
    lifebatch.write(soup_of(4096), "4096.rle")
    lifebatch.write(soup_of(1024, rule="B2n3/S23-q"), "table.rle")
    lifebatch.write(lifebatch.World(lifebatch.read(GUN), size=8192).snapshot(), "gun.rle")
    copying = f"read and write a 4096x4096 soup, {megabytes('4096.rle'):.0f} MB of RLE"
    yield memory(copying, "run 4096.rle -n 0 --final ours.rle")
    for version, program in (("3.3", peers.bgolly3), ("5.1", peers.bgolly5)):
        if program:
            mine, theirs = against_golly(program, "4096.rle", 0)
            yield faster(copying, mine, f"bgolly {version}", theirs)
            mine, theirs = against_golly(program, "4096.rle", 1000, rounds=2)
            yield faster("that soup for 1,000 generations", mine, f"bgolly {version}", theirs)
    if peers.bgolly5:
        mine, theirs = against_golly(peers.bgolly5, "table.rle", 5000)
        yield faster("B2n3/S23-q, 1024 soup, 5,000 generations", mine, "bgolly 5.1", theirs)
        ours("run --soup 1 --rule B3/S23:K1024*,1024 -n 0 --final klein.rle")()
        mine, theirs = against_golly(peers.bgolly5, "klein.rle", 2000, rounds=5)
        yield faster("Klein bottle, 1024 soup, 2,000 generations", mine, "bgolly 5.1", theirs)
        mine, theirs = against_golly(peers.bgolly5, "gun.rle", 10_000, rounds=5)
        yield within("the gun on 8192x8192, 10,000 generations", mine, "bgolly 5.1", theirs)

    listing = f"{LIFEBATCH} run --soup 1 --size 1024 -n 1000 --text"
    timed("sh", "-c", f"{listing} listing.txt")()
    mine, theirs = best(
        *(
            timed("sh", "-c", f"{source} | cat > /dev/null")
            for source in (f"{listing} -", "cat listing.txt")
        )
    )
    yield within(f"`--text` to a pipe, {megabytes('listing.txt'):,.0f} MB", mine, "`cat`", theirs)

    for extension, sides in SIDES.items():
        small, large = best(*(round_trip(side, extension) for side in sides), rounds=3)
        case = f"write and read .{extension}, {sides[1]} a side, in process"
        yield row(
            case,
            f"{large:.2f} s",
            f"a tenth of the cells, {small:.3f} s",
            large / small,
            "x the time",
        )


def round_trip(side, extension):
    seed = soup_of(side)

    def work():
        with open(f"soup.{extension}", "wb") as file:
            file.writelines(lifebatch.encode(seed, f".{extension}", warn=lambda _: None))
        assert lifebatch.read(f"soup.{extension}").grid.population == seed.grid.population

    return lambda: clock(work)
