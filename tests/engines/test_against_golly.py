"""Golly's bgolly as a second judge, where it is installed."""

import base64
import random
import shutil
import subprocess

import pytest

import lifebatch
from lifebatch import Grid, Pattern, World

from helpers import noise

pytestmark = pytest.mark.skipif(not shutil.which("bgolly"), reason="needs bgolly")

GRIDS = ["", ":T13,10", ":P13,10", ":T13+4,10", ":T13,10-3", ":C13,10", ":S11"]
GRIDS += [":K13*,10", ":K13,10*", ":K12*+1,10", ":K13,10*+1"]
RULES = ["B3/S23", "B2-a3ik/S124wz5-e6c7e", "B24/S35H", "B13/S012V"]
# The first bit is left clear, since Golly only emulates B0.
TABLES = [b"\x6b" + random.Random(size).randbytes(size - 1) for size in (4, 16, 64)]
# bgolly 3.3 turns a MAP rule upside down when it reads any macrocell file, its own too.
CASES = [(rule, "ours.mc") for rule in RULES]
RULES += ["MAP" + base64.b64encode(table).decode() for table in TABLES]
CASES += [(rule, "ours.rle") for rule in RULES]


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize(("rule", "saved"), CASES, ids=lambda text: text[:12])
def test_golly_continues_our_files_to_the_same_cells(grid, rule, saved):
    seed = Pattern(grid=Grid.from_numpy(noise(11, 10)))
    world = World(seed, rule=rule + grid, edges=None if grid else "none")
    world.advance(2)
    lifebatch.write(world.snapshot(), saved)
    subprocess.run(
        f"bgolly -a HashLife -m 9 -o golly.mc {saved}".split(), check=True, capture_output=True
    )
    world.advance(7)
    ours, theirs = world.snapshot(), lifebatch.read("golly.mc")
    assert (theirs.grid, theirs.generation, str(theirs.rule)) == (ours.grid, 9, str(ours.rule))
