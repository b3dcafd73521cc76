"""What will never settle is given up on soon, and what settles late is not."""

import pytest

from lifebatch import Pattern, World
from lifebatch.analysis.loop import find_loop
from lifebatch.analysis.settling.giving_up import Trend, sampled_ages
from lifebatch.analysis.settling.until_settled import SOUP_LOOK, ending_of
from lifebatch.engines import Resources
from lifebatch.errors import LifebatchError

from helpers import GLIDER_CELLS, grid_of, lit, needs_speed, noise, parse, shifted

BLOCK = {(0, 0), (1, 0), (0, 1), (1, 1)}
REPLICATOR = "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!"


def placed(live, rule="Life"):
    return World(Pattern(grid=grid_of(live), rule=rule), edges="none").snapshot()


def ending(start, limit=1_000_000, *, is_soup=False, **resources):
    """Where the search ended, and what it warned of."""
    warnings = []
    found = ending_of(start, limit, Resources(**resources), warnings.append, is_soup=is_soup)
    return found.generation, "".join(warnings)


def trend_of(population_at, age, limit=1_000_000):
    trend = Trend(population_at(0), limit)
    for sampled in [*sampled_ages(0, age // 2), *sampled_ages(age // 2, age)]:
        trend.record(sampled, population_at(sampled))
    return trend


@pytest.mark.parametrize("rule", ["B1357/S1357", "Seeds", "B3/S12345"])
def test_every_engine_gives_up_on_an_explosion_at_the_same_generation(monkeypatch, rule):
    monkeypatch.setattr("lifebatch.analysis.settling.giving_up.MOST_GROWTH", 1000)
    start = placed(lit(noise(9, 9)), rule)
    generation, warning = ending(start)
    assert generation < 1024
    assert "grown past" in warning
    monkeypatch.setenv("LIFEBATCH_ENGINE", "numpy")
    assert ending(start) == (generation, warning)


@needs_speed
def test_a_replicator_is_not_judged_by_its_few_cells_at_a_power_of_two():
    start = placed(GLIDER_CELLS, "B1357/S1357")
    assert ending(start)[0] == 511
    with pytest.raises(LifebatchError, match="grown past 262,164 cells; a plain -n"):
        find_loop(start, 1_000_000, Resources(), 3, [])


@needs_speed
def test_erratic_growth_is_given_up_by_its_work_and_the_advice_looks_further(monkeypatch):
    monkeypatch.setattr("lifebatch.analysis.settling.giving_up.WORK_PER_GENERATION", 1)
    start = World(parse(REPLICATOR), edges="none").snapshot()
    generation, warning = ending(start)
    assert "grows erratically" in warning
    assert warning.endswith("-n 4000000 looks further")
    assert generation < ending(start, 4_000_000)[0] < 100_000


@pytest.mark.parametrize("engine", ["", "numpy"])
def test_running_out_of_memory_is_giving_up(monkeypatch, engine):
    monkeypatch.setenv("LIFEBATCH_ENGINE", engine)
    _, warning = ending(placed(GLIDER_CELLS, "Seeds"), max_memory=1 << 16)
    assert "memory limit of 64 KiB; raise --max-memory" in warning


@needs_speed
def test_a_glider_may_fly_far_before_it_hits():
    assert ending(placed(GLIDER_CELLS | shifted(BLOCK, 20_000, 20_001))) == (79_992, "")


def test_only_erratic_growth_counts_as_work():
    def steady(age):
        return 100_000 if age else 10

    def rising(age):
        return 10 + age // 5

    def erratic(age):
        is_low = age % 65536 in range(30_000, 50_000)
        return rising(age) // 4 if is_low else rising(age)

    assert not trend_of(steady, 1 << 19).bound_passed
    assert not trend_of(rising, 1 << 19).bound_passed
    assert not trend_of(erratic, 1 << 17).bound_passed
    assert trend_of(erratic, 1 << 18).bound_passed
    assert not trend_of(erratic, 1 << 18, limit=4_000_000).bound_passed


def test_a_dear_look_is_spared_only_where_it_would_fail():
    def looks(population_at, age=1 << 16):
        trend = trend_of(population_at, age)
        return trend.may_be_ash, trend.may_rise_steadily

    def replicating(age):
        return 12 << (age // 48).bit_count()

    assert looks(lambda age: 5000) == (True, True)
    assert looks(lambda age: 9, age=1 << 18) == (True, False)
    assert looks(lambda age: 50 + age // 6) == (False, True)
    assert looks(replicating) == (False, False)
    assert looks(replicating, age=2048) == (True, True)


def test_numpy_does_not_run_a_soup_long_after_it_has_settled(monkeypatch):
    monkeypatch.setenv("LIFEBATCH_ENGINE", "numpy")
    told = []
    assert ending(placed(GLIDER_CELLS), is_soup=True, progress=told.append) == (0, "")
    assert sum(told) < SOUP_LOOK
