"""GIFs: how quick, how small, and in how little memory."""

import os
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.harness import (
    BASELINES,
    GUN,
    best,
    faster,
    memory,
    ours,
    output,
    row,
    soup_of,
    timed,
    within,
)

ANIMATIONS = {
    "the gun": str(GUN),
    "a glider on 64x64": "glider.rle --size 64",
    "a 128x128 soup": "--soup 1 --size 128",
    "the R-pentomino with a trail": ":r-pentomino --until-settled --every 5 --trail 6 --counter",
    "a glider, transparent": ":glider --loop --dead-color transparent",
    "the gun, transparent": f"{GUN} --dead-color transparent",
    "a 128x128 soup, transparent": "--soup 1 --size 128 --dead-color transparent",
}


def last_frame(path):
    with Image.open(path) as image:
        image.seek(image.n_frames - 1)
        return np.array(image.convert("L")) > 127


def measure(peers):
    bare = "import click, numpy"
    mine, theirs = best(ours("run :block -n 0"), timed(sys.executable, "-c", bare), rounds=20)
    yield within("the smallest run", mine, f"`{bare}`", theirs)

    imports = "import click, numpy, PIL.Image"
    mine, theirs = best(
        ours(f"run {GUN} --generations 100 --gif a.gif"),
        timed(sys.executable, "-c", imports),
        rounds=10,
    )
    yield within("the gun, 100 generations, as a GIF", mine, f"`{imports}`", theirs)

    loop, plain = best(
        ours(f"run {GUN} --loop --gif a.gif"), ours(f"run {GUN} --gif a.gif"), rounds=10
    )
    yield within("the gun with `--loop`", loop, "100 generations", plain)

    np.save("soup.npy", soup_of(256).to_numpy().view(np.uint8))
    mine, theirs = best(
        ours("run --soup 1 --size 256 -n 999 --scale 2 --gif a.gif"),
        timed(sys.executable, BASELINES, "soup.npy", 1000, "b.gif"),
        rounds=3,
    )
    assert np.array_equal(last_frame("a.gif"), last_frame("b.gif"))
    yield faster("1,000 frames of a 256x256 soup at scale 2", mine, "NumPy and imageio", theirs)
    large = "run --soup 1 --size 1024 --gif a.gif"
    untuned = "from lifebatch import cli; cli.keep_freed_memory = lambda: None; cli.main()"
    mine, theirs = best(ours(large), timed(sys.executable, "-c", untuned, *large.split()))
    yield faster("100 frames of a 1024x1024 soup", mine, "without `keep_freed_memory`", theirs)
    yield memory("2,000 frames of 512x512", "run --soup 1 --size 512 -n 1999 --gif a.gif")

    if peers.gifsicle:
        Path("glider.rle").write_text("bo$2bo$3o!")
        sizes = {}
        for case, seed in ANIMATIONS.items():
            ours(f"run {seed} --gif a.gif")()
            output(peers.gifsicle, "-O3", "a.gif", "-o", "b.gif")
            sizes[case] = np.array([os.path.getsize("a.gif"), os.path.getsize("b.gif")])
        for case, (mine, theirs) in sizes.items():
            yield row(
                f"GIF of {case}",
                f"{mine:,} bytes",
                f"`gifsicle -O3`, {theirs:,}",
                mine / theirs,
                "x the size",
            )
