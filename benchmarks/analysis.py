"""The census of soups, and their lifespans."""

import csv
from collections import Counter
from pathlib import Path

from benchmarks.harness import (
    best,
    faster,
    memory,
    ours,
    output,
    peak_megabytes,
    row,
    timed,
    within,
)

SOUPS = 50_000
REPORTED_SOUPS = 10_000
# Under B2-ak3ai/S12a soup 9663 grows for ever, and giving up on it outlasts all the rest.
SETTLING_SOUPS = 9000


def census(count, jobs):
    return f"run --soup 1..{count} --size 16 --census census.csv --jobs {jobs} -q"


def shares(lines):
    """Of the five commonest objects, in per cent."""
    counts = Counter({row[0]: int(row[-1]) for row in lines})
    return {code: 100 * count / counts.total() for code, count in counts.most_common(5)}


def our_shares():
    return shares(row[:3] for row in list(csv.reader(Path("census.csv").read_text().split()))[1:])


def lifespans():
    plain = census(REPORTED_SOUPS, 1)
    no_census = plain.replace("--census census.csv", "--until-settled")
    alone, both, report = best(
        ours(plain), ours(f"{plain} --report r.csv"), ours(f"{no_census} --report r.csv"), rounds=3
    )
    case = f"{REPORTED_SOUPS:,} soups of 16x16, 1 job"
    yield within(f"a census of {case}, with `--report`", both, "the census alone", alone)
    yield within(f"`--until-settled --report` on {case}", report, "the census alone", alone)


def long_periods():
    """This rule's soups leave a spaceship of period 22, and oscillators of 3, 4, 12 and 38."""
    rule = "B2-ak3ai/S12a"
    life = census(SETTLING_SOUPS, 1)
    mine, theirs = best(ours(f"{life} --rule {rule}"), ours(life), rounds=2)
    case = f"a census of {SETTLING_SOUPS:,} soups under `{rule}`, 1 job"
    return within(case, mine, "Life", theirs)


def measure(peers):
    with_a_replicator = "run --soup 221 --size 16 --rule HighLife --census -"
    yield memory("giving up on a HighLife soup that never settles", with_a_replicator)
    yield from lifespans()
    yield long_periods()
    rivals = [timed(peers.census, SOUPS)] if peers.census else []
    one, two, *theirs = best(ours(census(SOUPS, 1)), ours(census(SOUPS, 2)), *rivals, rounds=2)
    case = f"a census of {SOUPS:,} soups of 16x16"
    if peers.census:
        # Its soups are not ours, so the two are compared by their shares.
        other = shares(
            row for row in csv.reader(output(peers.census, 20_000).split()) if len(row) == 2
        )
        assert all(abs(share - other[code]) < 0.5 for code, share in our_shares().items())
        yield faster(f"{case}, 1 job", one, "apgsearch", theirs[0])
    yield faster(f"{case}, 2 jobs", two, "1 job", one)
    few, many = (peak_megabytes(census(count, 2)) for count in (SOUPS, 1_000_000))
    yield row(
        "a million soups",
        f"{many:.1f} MB",
        f"{SOUPS:,} soups, {few:.1f} MB",
        many - few,
        " MB more",
    )
    for (code, share), published in zip(
        our_shares().items(), (30.888, 28.685, 16.369, 8.782, 4.829), strict=True
    ):
        yield row(
            f"its share of `{code}`",
            f"{share:.3f}%",
            f"Catagolue, {published}%",
            share - published,
            " points",
        )
