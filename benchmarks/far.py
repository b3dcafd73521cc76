"""Far generations under rules of many states, against Golly's time plus our own start-up."""

import os
from pathlib import Path

from benchmarks.harness import LIFEBATCH, best, faster, output, timed

TWO_SHIPS = "x = 12, y = 12, rule = /2/3\nAB$AB9$10.2B$10.2A!\n"
# The seed, Golly's engine for it, the generations, and the stride of the counts.
CASES = (
    ("primes.mc", "RuleLoader", 2**22, 2**22),
    ("Langtons-Loops.rle", "RuleLoader", 2**20, 2**20),
    ("Langtons-Ant.rle", "RuleLoader", 2**30, 2**30),
    ("transers.rle", "Generations", 2**16, 2**16),
    ("two-ships.rle", "Generations", 2**20, 2**20),
    ("meteor-guns.rle", "Generations", 2048, 2048),
    ("max.rle", "HashLife", 100_000, 1000),
)


def measure(peers):
    if not (peers.bgolly5 and peers.rules):
        return
    os.environ["LIFEBATCH_RULES"] = peers.rules
    Path("two-ships.rle").write_text(TWO_SHIPS)
    smallest_run = timed(LIFEBATCH, "run", ":block", "-n", 0, "--stats", "-")
    for name, algorithm, generations, stride in CASES:
        seed = name if Path(name).exists() else peers.pattern(name)
        if not seed:
            continue
        mine = (LIFEBATCH, "run", seed, "--edges", "none", "-n", generations, "--every", stride)
        mine += ("--stats", "-")
        theirs = (peers.bgolly5, "-a", algorithm, "-s", peers.rules + os.sep, "-M", 2048)
        theirs += ("-i", stride, "-m", generations, seed)
        my_population = output(*mine).splitlines()[-1].split(",")[1]
        assert my_population == output(*theirs).split()[-1].replace(",", "")
        my_time, their_time, start_up = best(timed(*mine), timed(*theirs), smallest_run, rounds=3)
        case = f"{name} to {generations:,}" + (f", every {stride:,}" * (stride < generations))
        yield faster(case, my_time, "bgolly 5.1 and our start-up", their_time + start_up)
