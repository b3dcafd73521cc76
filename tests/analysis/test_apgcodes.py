import base64
from dataclasses import replace

import numpy as np
import pytest

import lifebatch
from lifebatch import Pattern, Rule
from lifebatch.core.rules.symmetries import symmetries_of

from helpers import cells, grid_of, lit, needs_speed, noise

HEXAGONAL = Rule("B2/S34H")


def map_rule(outcome):
    """From a function of the 3x3 neighbourhood, as an array."""
    neighbourhoods = (np.array([*f"{index:09b}"], int).reshape(3, 3) for index in range(512))
    bits = np.packbits([bool(outcome(each)) for each in neighbourhoods])
    return Rule("MAP" + base64.b64encode(bits.tobytes()).decode().rstrip("="))


def index_of(neighbourhood):
    return int("".join(map(str, neighbourhood.ravel())), 2)


FALLING = map_rule(lambda near: near[0, 1])
MIRRORED = map_rule(lambda near: HEXAGONAL.table[index_of(np.fliplr(near))])
ORIENTATIONS = [
    (Rule("Life"), 8),
    (Rule("B2-a/S12"), 8),
    (Rule("B2/S013V"), 8),
    (HEXAGONAL, 12),
    (MIRRORED, 12),
    (FALLING, 2),
    (map_rule(lambda near: near[0, 0] and not near[0, 1]), 1),
]


def on_the_plane(live, rule):
    return lifebatch.World(Pattern(grid=grid_of(live), rule=rule), edges="none")


def six_turns_and_their_mirrors(live):
    for _ in range(6):
        live = {(x - y, x) for x, y in live}
        yield live
        yield {(y, x) for x, y in live}


@pytest.mark.parametrize(("rule", "count"), ORIENTATIONS)
def test_to_turn_and_step_is_to_step_and_turn(rule, count):
    def stepped(live):
        world = on_the_plane(live, rule)
        world.advance(1)
        return cells(world.snapshot())

    live = lit(noise(20, 20))
    orientations = symmetries_of(rule.table).orientations
    assert len(orientations) == count
    for each in orientations:
        assert stepped(set(map(each.of_offset, live))) == set(map(each.of_offset, stepped(live)))


def test_one_code_for_an_object_on_hexagons():
    codes = {
        lifebatch.classify(on_the_plane(live, HEXAGONAL).snapshot()).apgcode
        for live in six_turns_and_their_mirrors({(0, 0), (1, 0)})
    }
    assert codes == {"xp2_3"}


@needs_speed
@pytest.mark.parametrize("rule", ["B2/S34H", "B/S0H", "B3/S12H"])
@pytest.mark.parametrize("key", range(4))
def test_a_census_on_hexagons_is_the_same_however_the_soup_lies(rule, key):
    first, *others = (
        lifebatch.census(on_the_plane(live, Rule(rule)).snapshot())
        for live in six_turns_and_their_mirrors(cells(lifebatch.soup(key, 24, density=0.3)))
    )
    assert first
    assert others == [first] * 11


def test_a_code_read_back_is_the_same_object():
    live = {(0, 0), (1, 0), (2, 0), (0, 1)}
    code = lifebatch.classify(on_the_plane(live, FALLING).snapshot()).apgcode
    back = replace(lifebatch.read(f":{code}"), rule=FALLING)
    assert cells(back) in (live, {(2 - x, y) for x, y in live})


@pytest.mark.parametrize(
    ("seed", "truth"),
    [
        (":xp3_7", "it is an oscillator of period 2"),
        (":XP4_7", "it is an oscillator of period 2"),
        (":xs3_7", "it is an oscillator of period 2"),
        (":xp0_7", "it is an oscillator of period 2"),
        (":xp1_33", "it is a still life"),
        (":xp4_153", "it is a spaceship of period 4"),
        (":xp2_3", "B3/S23 it dies"),
        (":xq4_153 --rule B2/S", "B2/S it does not come again"),
        (":xp999999999_7 --rule B1/S012345678", "where the check stops"),
    ],
)
def test_a_false_code_is_warned_of(cli, seed, truth):
    done = cli("run", *seed.split(), "-n", 0)
    assert done.status == 0
    assert truth in done.err


@pytest.mark.parametrize(
    "seed", [":xs0_0", ":xs4_33", ":xp2_7", ":xq4_153", ":xp2_3 --rule B2/S34H", ":glider"]
)
def test_a_true_code_is_not(cli, seed):
    assert not cli("run", *seed.split(), "-n", 0).err
