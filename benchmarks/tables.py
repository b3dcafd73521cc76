"""Rule tables on the plane, with the population of every generation, against Golly's RuleLoader."""

import os

from benchmarks.harness import LIFEBATCH, best, faster, output, timed

CASES = (("primes.mc", 10_000), ("Langtons-Loops.rle", 5000), ("Langtons-Ant.rle", 100_000))


def measure(peers):
    for name, generations in CASES if peers.bgolly5 and peers.rules else ():
        os.environ["LIFEBATCH_RULES"] = peers.rules
        seed = peers.pattern(name)
        if not seed:
            continue
        mine = (LIFEBATCH, "run", seed, "--edges", "none", "-n", generations, "--stats", "-")
        golly = (peers.bgolly5, "-a", "RuleLoader", "-s", peers.rules + os.sep, "-i", 1)
        theirs = (*golly, "-m", generations, seed)
        assert our_populations(output(*mine)) == their_populations(output(*theirs))
        my_time, their_time = best(timed(*mine), timed(*theirs), rounds=3)
        case = f"{name}, {generations:,} generations, `--stats`"
        yield faster(case, my_time, "bgolly 5.1", their_time)


def our_populations(stats):
    return [row.split(",")[1] for row in stats.splitlines()[1:]]


def their_populations(log):
    rows = (line.replace(",", "").partition(": ") for line in log.splitlines())
    return [population for generation, _, population in rows if generation.isdigit()]
