"""HashLife, file to file, with the same memory."""

from pathlib import Path

import lifebatch
from benchmarks.harness import best, faster, ours, timed


def measure(peers):
    golly = {"3.3": peers.bgolly3, "5.1": peers.bgolly5}
    golly = {version: program for version, program in golly.items() if program}
    for name in ("turingmachine.rle", "primer.rle") if peers.patterns else ():
        seed = next(Path(peers.patterns).rglob(name))
        options = ("-q", "-q", "-a", "HashLife", "-M", 2048, "-m", 1_000_000)
        mine, *theirs = best(
            ours(f"run {seed} --edges none -n 1e6 --max-memory 2G --final ours.mc"),
            *(
                timed(program, *options, "-o", f"{version}.mc", seed)
                for version, program in golly.items()
            ),
            rounds=3,
        )
        for version, seconds in zip(golly, theirs, strict=True):
            assert lifebatch.read("ours.mc").grid == lifebatch.read(f"{version}.mc").grid
            yield faster(f"{name} to generation 1,000,000", mine, f"bgolly {version}", seconds)
