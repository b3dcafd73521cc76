"""Looking at every generation, and young patterns on the plane."""

import re
from dataclasses import replace
from pathlib import Path

import lifebatch
from benchmarks.harness import GUN, best, ours, output, soup_of, timed, within


def populations(path):
    return [int(line.split(",")[1]) for line in Path(path).read_text().splitlines()[1:]]


def each_population(program, seed, generations, case):
    mine, theirs = best(
        ours(f"run {seed} --edges none -n {generations} --stats -"),
        timed(program, "-m", generations, "-i", 1, seed),
    )
    ours(f"run {seed} --edges none -n {generations} --stats s.csv")()
    said = re.findall(r"(?m)^[\d,]+: ([\d,]+)", output(program, "-m", generations, "-i", 1, seed))
    assert populations("s.csv") == [int(number.replace(",", "")) for number in said]
    return within(f"{case}, {generations:,} generations, `--stats`", mine, "bgolly 5.1", theirs)


def leap(program, seed, generations, case, *options):
    mine, start_up, theirs = best(
        ours(f"run {seed} --edges none -n {generations} --stats s.csv --every {generations}"),
        ours(f"run {GUN} --edges none -n 0 --stats -"),
        timed(program, "-q", "-q", *options, "-m", generations, seed),
    )
    last = output(program, *options, "-m", generations, "-i", generations, seed).split()[-1]
    assert populations("s.csv")[-1] == int(last.replace(",", ""))
    return within(
        f"{case} to {generations:,}, less start-up", mine - start_up, "bgolly 5.1", theirs
    )


def measure(peers):
    listing = "run --soup 1 --size 64 -n 10000"
    mine, theirs = best(ours(f"{listing} --jsonl a.jsonl"), ours(f"{listing} --text a.txt"))
    yield within("a 64x64 soup, 10,000 generations, `--jsonl`", mine, "`--text`", theirs)
    if golly := peers.bgolly5:
        yield each_population(golly, GUN, 20_000, "the gun on the plane")
        lifebatch.write(replace(soup_of(1024), topology=None), "soup.rle")
        yield leap(golly, "soup.rle", 20_000, "a 1024x1024 soup on the plane")
        if seed := peers.pattern("breeder1.rle"):
            yield each_population(golly, seed, 5000, seed.name)
        if seed := peers.pattern("lidka.rle"):
            yield leap(golly, seed, 30_000, seed.name)
        if seed := peers.pattern("metapixel-galaxy.mc.gz"):
            mine, theirs = best(
                ours(f"run {seed} --edges none -n 1000 --final ours.mc"),
                timed(golly, "-q", "-q", "-a", "HashLife", "-m", 1000, "-o", "golly.mc", seed),
            )
            assert lifebatch.read("ours.mc").grid == lifebatch.read("golly.mc").grid
            yield within(f"{seed.name} to 1,000", mine, "bgolly 5.1's HashLife", theirs)
