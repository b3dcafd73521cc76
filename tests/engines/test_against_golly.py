"""Golly's bgolly as a second judge, where it is installed."""

import base64
import random
import shutil
import subprocess

import numpy as np
import pytest
from table_oracle import KINDS, random_table

import lifebatch
from lifebatch import Grid, Pattern, Rule, World
from lifebatch.engines import chosen_vectors

from helpers import mottled, needs_speed, noise, table_rule

pytestmark = pytest.mark.skipif(not shutil.which("bgolly"), reason="needs bgolly")

GRIDS = ["", ":T13,10", ":P13,10", ":T13+4,10", ":T13,10-3", ":C13,10", ":S11"]
GRIDS += [":K13*,10", ":K13,10*", ":K12*+1,10", ":K13,10*+1"]
RULES = ["B3/S23", "B2-a3ik/S124wz5-e6c7e", "B24/S35H", "B13/S012V"]
# The first bit is left clear, since Golly only emulates B0.
TABLES = [b"\x6b" + random.Random(size).randbytes(size - 1) for size in (4, 16, 64)]
# bgolly 3.3 turns a MAP rule upside down when it reads any macrocell file, its own too.
CASES = [(rule, "ours.mc") for rule in RULES]
RULES += ["MAP" + base64.b64encode(table).decode() for table in TABLES]
RULES += ["W30", "W110"]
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


FAMILIES = [("Generations", rule) for rule in ("/2/3", "2-a3/2ci3/5", "13/24/30H", "12/2/256V")]
FAMILIES += [
    ("Larger than Life", rule)
    for rule in (
        "R3,C5,M1,S3..12,B4..9,NM",
        "R2,C0,S3-5,8,B4,6-7,NN",
        "R4,C3,M0,S4..24,B9..16,NC",
    )
]


@pytest.mark.parametrize("grid", ["", ":T23,20", ":P23,20"])
@pytest.mark.parametrize(("algorithm", "rule"), FAMILIES)
def test_golly_runs_more_states_and_wider_ranges_alike(algorithm, rule, grid):
    seed = Pattern(grid=Grid.from_states(mottled(21, 20, Rule(rule).states)), rule=rule)
    world = World(seed, rule=rule + grid, edges=None if grid else "none")
    saved = "ours.mc" if algorithm == "Generations" and grid != ":P23,20" else "ours.rle"
    lifebatch.write(world.snapshot(), saved)
    done = subprocess.run(
        ["bgolly", "-a", algorithm, "-m", "7", "-o", "golly.rle", saved], capture_output=True
    )
    if done.returncode and "-" in rule and algorithm != "Generations":
        pytest.skip("lists of counts came with Golly 4")
    world.advance(7)
    ours, theirs = world.snapshot(), lifebatch.read("golly.rle")
    assert ours.grid.population
    assert str(theirs.rule) == rule
    assert np.array_equal(theirs.grid.to_states(), ours.grid.to_states())


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
@pytest.mark.parametrize(
    ("count", "grid", "saved"), [(2, "", "ours.mc"), (4, ":T33,20", "ours.rle")]
)
def test_golly_runs_rule_tables_alike(kind, count, grid, saved):
    rule = table_rule(random_table(random.Random(f"{kind}{count}"), *kind, states=count).text())
    seed = Pattern(grid=Grid.from_states(mottled(33, 20, count)), rule=rule)
    world = World(seed, rule=f"Mine{grid}", edges=None if grid else "none")
    lifebatch.write(world.snapshot(), saved)
    command = f"bgolly -a RuleLoader -s ./ -m 3 -o golly.rle {saved}"
    subprocess.run(command.split(), check=True, capture_output=True)
    world.advance(3)
    ours, theirs = world.snapshot(), lifebatch.read("golly.rle")
    assert np.array_equal(theirs.grid.to_states(), ours.grid.to_states())


def random_rule(chance, algorithm):
    if algorithm == "RuleLoader":
        return table_rule(random_table(chance, *chance.choice(KINDS), states=4).text())
    survivals = "".join(sorted(chance.sample("012345678", 3)))
    births = "".join(sorted(chance.sample("2345678", 2)))
    return Rule(f"{survivals}/{births}/{2 if algorithm == 'HashLife' else chance.randint(3, 9)}")


@needs_speed
@pytest.mark.parametrize("key", range(8))
@pytest.mark.parametrize("algorithm", ["HashLife", "Generations", "RuleLoader"])
def test_hashlife_agrees_with_golly_under_random_rules(algorithm, key):
    from lifebatch.engines.plane.hashlife import HashLifeEngine

    chance = random.Random(f"{algorithm}{key}")
    rule = random_rule(chance, algorithm)
    generations = chance.randrange(65, 128, 2)
    seed = Pattern(grid=Grid.from_states(mottled(12, 12, rule.states, key)), rule=rule)
    lifebatch.write(World(seed, edges="none").snapshot(), "ours.rle")
    command = f"bgolly -a {algorithm} -s ./ -m {generations} -o golly.mc ours.rle"
    subprocess.run(command.split(), check=True, capture_output=True)
    engine = HashLifeEngine(rule, vectors=chosen_vectors(), max_memory=1 << 22)
    engine.load(lifebatch.read("ours.rle").grid)
    engine.advance(generations)
    assert engine.snapshot() == lifebatch.read("golly.mc").grid
