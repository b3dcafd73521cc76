"""Lifespans, objects and kinds, against published figures and the oracle."""

from dataclasses import astuple
from functools import partial
from math import lcm

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import lifebatch
from lifebatch import Pattern, World
from lifebatch.analysis.settling.until_settled import ending_of
from lifebatch.engines import Resources
from lifebatch.formats.named_patterns import CLASSICS

import oracle
from helpers import GLIDER, GLIDER_CELLS, cells, grid_of, lit, needs_speed, noise, parse, shifted

BLOCK = {(0, 0), (1, 0), (0, 1), (1, 1)}
R_PENTOMINO = "b2o$2o$bo!"
SEEDS = {classic.name: classic.rle for classic in CLASSICS}
SEEDS |= {"pi-heptomino": "3o$obo$obo!", "thunderbird": "3o2$bo$bo$bo!"}


def seed_of(live, rule="Life"):
    return Pattern(grid=grid_of(live), rule=rule)


def ending(seed):
    return ending_of(World(seed, edges="none").snapshot(), 20_000, Resources(), warn=print)


def cells_over(live, generations, rule):
    """The populations of so many generations, added up."""
    total = 0
    for _ in range(generations):
        total += len(live)
        live = oracle.evolve(live, rule=rule.table)
    return total


@pytest.mark.parametrize(
    ("name", "kind", "since"),
    [
        ("r-pentomino", "settles", 1103),
        ("thunderbird", "oscillator", 243),
        ("diehard", "dies", 130),
        ("b-heptomino", "settles", 148),
        ("pi-heptomino", "oscillator", 173),
        pytest.param("acorn", "settles", 5206, marks=needs_speed),
        pytest.param("rabbits", "settles", 17331, marks=needs_speed),
    ],
)
def test_published_lifespans(name, kind, since):
    found = lifebatch.classify(parse(SEEDS[name]))
    assert (found.kind, found.since) == (kind, since)


@pytest.mark.parametrize(
    ("seed", "facts"),
    [
        ("2o$o!", ("still life", 1, (0, 0), 1, "xs4_33", 0, None)),
        ("2ob2o$2ob2o!", ("still life", 1, (0, 0), 0, "xs8_rr", 0, None)),
        ("3o!", ("oscillator", 2, (0, 0), 0, "xp2_7", 4, 0.8)),
        (GLIDER, ("spaceship", 4, (1, 1), 0, "xq4_153", 4, None)),
        (SEEDS["lwss"], ("spaceship", 4, (-2, 0), 0, "xq4_6frc", 11, None)),
        ("2o$2o299$299b2o$299b2o!", ("still life", 1, (0, 0), 0, "ov_s8", 0, None)),
        ("2o45b2o$2o45b2o!", ("still life", 1, (0, 0), 0, "xs8_33yzy233", 0, None)),
        ("#CXRLE Gen=5\nobo$bo!", ("dies", None, None, 7, None, None, None)),
        (SEEDS["gosper-glider-gun"], ("gun", 30, (0, 0), None, None, None, None)),
        (SEEDS["simkin-glider-gun"], ("gun", 120, (0, 0), None, None, None, None)),
        (SEEDS["space-rake"], ("puffer", 20, (10, 0), None, None, None, None)),
        (SEEDS["puffer-1"], ("puffer", 128, (0, -64), None, None, None, None)),
    ],
)
def test_the_facts_of_each_kind(seed, facts):
    *found, growth, seen_to, reason, _ = astuple(lifebatch.classify(parse(seed)))
    assert tuple(found) == facts
    grows = facts[0] in ("gun", "puffer")
    assert (growth == "linear", seen_to is not None, reason) == (grows, grows, None)


def test_how_far_it_looks():
    kinds = [lifebatch.classify(parse(R_PENTOMINO), generations=n).kind for n in (1102, 1103)]
    assert kinds == ["unknown", "settles"]


def test_a_steady_population_proves_nothing():
    hit, missed = (
        lifebatch.classify(seed_of(GLIDER_CELLS | shifted(BLOCK, 200, y))) for y in (201, 220)
    )
    assert (hit.kind, hit.since, missed.kind, missed.since) == ("dies", 792, "settles", 0)


@pytest.mark.parametrize("row", [-3, 6])
def test_a_spaceship_that_will_graze_a_far_block_has_not_settled(row):
    """The block lies beside the lane that the ship sweeps, but near enough to disturb it."""
    ship = cells(parse(SEEDS["lwss"]))
    block = shifted(BLOCK, -300, row)
    assert oracle.evolve(ship | block, 700) != oracle.evolve(ship, 700) | block
    assert lifebatch.classify(seed_of(ship | block), generations=500).kind == "unknown"
    assert lifebatch.classify(seed_of(ship | block), generations=5000).since > 500


def test_a_gun_that_will_be_shot_is_not_a_gun():
    gun = cells(parse(SEEDS["gosper-glider-gun"]))
    assert (
        lifebatch.classify(seed_of(gun | shifted(GLIDER_CELLS, -590, -600)), generations=1000).kind
        == "unknown"
    )


@needs_speed
def test_a_puffer_whose_trail_is_about_to_be_shot_is_not_yet_known():
    rake = cells(lifebatch.read(":puffer-1"))
    assert lifebatch.classify(seed_of(rake), generations=1000).kind == "puffer"
    aimed = rake | shifted(GLIDER_CELLS, -900, -1000)
    assert lifebatch.classify(seed_of(aimed), generations=1000).kind == "unknown"


def test_oscillators_whose_periods_have_no_common_window():
    live = cells(parse(SEEDS["pentadecathlon"])) | shifted(
        cells(parse(SEEDS["figure-eight"])), 30, 0
    )
    assert lifebatch.classify(seed_of(live)).period == 120
    assert lifebatch.census(seed_of(live)) == {"xp15_4r4z4r4": 1, "xp8_gk2gb3z11": 1}


@pytest.mark.parametrize(
    ("seed", "objects"),
    [
        ("2ob2o$2ob2o!", {"xs4_33": 2}),
        ("3o$bo!", {"xp2_7": 4}),
        ("2o$o2bo$2b2o!", {"xs6_39c": 1}),
        ("2o$o$3bo$2b2o!", {"xp2_318c": 1}),
        (SEEDS["hwss"], {"xq4_27deee6": 1}),
        ("o!", {}),
        (
            R_PENTOMINO,
            {
                "xs4_33": 8,
                "xq4_153": 6,
                "xp2_7": 4,
                "xs6_696": 4,
                "xs5_253": 1,
                "xs6_356": 1,
                "xs7_2596": 1,
            },
        ),
    ],
)
def test_what_counts_as_one_object(seed, objects):
    assert lifebatch.census(parse(seed)) == objects


def test_oscillators_are_one_object_if_they_touch_in_different_phases():
    upper = "2b6o$bo6bo$o8bo$bo6bo$2b6o"
    lower = "4bo4bo$2b2ob4ob2o$4bo4bo!"
    touching = lifebatch.census(parse(f"{upper}6${lower}"))
    assert touching == {"xp15_4ahhhhhha4zzw2252222522": 1}
    assert lifebatch.census(parse(f"{upper}7${lower}")) == {"xp15_4r4z4r4": 2}


def test_spaceships_are_not_joined_by_the_lane_that_they_share():
    convoy = parse("bo2bo3bo2bo$o6bo$o3bo2bo3bo$4o3b4o!")
    assert lifebatch.census(convoy) == {"xq4_6frc": 2}


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S125", "B3/S2-i34q"])
@settings(max_examples=8)
@given(key=st.integers(0, 999))
def test_the_pieces_each_run_alone_add_up_to_the_whole(rule, key):
    seed = seed_of(lit(noise(7, 7, key)), rule)
    found = ending(seed)
    ash = found.ash
    lifespan = found.generation
    assume(ash and lifespan < 400)
    evolve = partial(oracle.evolve, rule=seed.rule.table)
    before = evolve(cells(seed), max(0, lifespan - 1))
    assert before != cells(ash.at(lifespan - 1)) or not lifespan
    whole = evolve(before, min(1, lifespan))
    for generation in range(lifespan, ash.generation):
        assert whole == cells(ash.at(generation))
        whole = evolve(whole)
    objects = [cells(lifebatch.read(f":{code}")) for code in found.codes()]
    lap = lcm(*(piece.orbit.period for piece in ash.pieces))
    alone = sum(cells_over(each, lap, seed.rule) for each in objects)
    assert alone == cells_over(whole, lap, seed.rule)


@pytest.mark.parametrize("key", range(4))
def test_numpy_finds_the_same(monkeypatch, key):
    seed = seed_of(lit(noise(6, 6, key)))
    native = lifebatch.classify(seed), lifebatch.census(seed)
    monkeypatch.setenv("LIFEBATCH_ENGINE", "numpy")
    assert (lifebatch.classify(seed), lifebatch.census(seed)) == native
