"""The plane's choice between its direct engine and HashLife, from its costs alone."""

import pytest

from lifebatch import Rule
from lifebatch.engines.base import Activity
from lifebatch.engines.kernel.circuit import TOTAL_COST, compile_rule
from lifebatch.engines.plane import engine_costs as costs
from lifebatch.engines.plane.prices import GATES_PER_PATCH, LIFE, prices_of

LONG = 100_000
PATCHES = 100


def costs_after(*populations, room=10_000, dearness=1):
    """The costs of a pattern that patches have run until it showed these populations."""
    spent = costs.EngineCosts(LIFE._replace(patch=dearness), room * LIFE.bytes_per_patch)
    for population in populations:
        spent.record_direct(spent.until_sample, Activity(PATCHES, PATCHES))
        spent.record_sample(population)
    return spent


def test_hashlife_is_tried_only_for_a_long_run():
    spent = costs_after(500, 500)
    assert spent.should_try_hashlife(LONG)
    assert not spent.should_try_hashlife(1000)


def test_dear_patches_make_a_shorter_run_worth_a_trial():
    assert costs_after(500, 500, dearness=20).should_try_hashlife(1000)


def test_both_engines_are_kept_only_while_each_is_a_small_part_of_memory():
    room = 10_000
    assert costs_after(500, room=room).has_room_for_both(100 * LIFE.bytes_per_patch)
    assert not costs_after(500, room=room).has_room_for_both(room // 4 * LIFE.bytes_per_patch)
    assert not costs_after(500, room=4 * PATCHES).has_room_for_both(0)


def test_a_soup_is_left_to_patches_until_its_population_stops_falling():
    assert not costs_after(900).should_try_hashlife(LONG)
    assert not costs_after(900, 800, 700).should_try_hashlife(LONG)
    assert costs_after(900, 800, 700, 699).should_try_hashlife(LONG)


def test_a_later_fall_does_not_count_as_cooling():
    assert costs_after(500, 500, 100).should_try_hashlife(LONG)


def test_samples_come_as_the_age_doubles():
    waits = [costs_after(*[500] * samples).until_sample for samples in range(4)]
    assert waits == [32, 32, 64, 128]


def test_a_loss_comes_out_of_the_budget_and_a_gain_pays_it_back():
    spent = costs_after(500, 500)
    budget = spent.turns_left(LONG)
    spent.record_leap(0, turns=1000)
    assert spent.turns_left(LONG) == pytest.approx(budget - 1000)
    spent.record_leap(LONG, turns=1)
    assert spent.turns_left(LONG) == budget


def test_after_a_failed_trial_the_next_waits_for_a_longer_run():
    spent = costs_after(500, 500)
    spent.record_leap(0, turns=spent.turns_left(LONG))
    assert not spent.should_stay_on_hashlife(LONG)
    assert not spent.should_try_hashlife(1.5 * LONG)
    assert spent.should_try_hashlife(2 * LONG)


def budget_after(awake_at_first, generations, patches=PATCHES):
    """For a pattern whose awake patches went from so many to ``PATCHES`` in 1,000 generations."""
    spent = costs_after()
    spent.record_direct(32, Activity(patches, awake_at_first))
    spent.record_direct(1000, Activity(patches, PATCHES))
    return spent.turns_left(generations)


def test_growth_adds_to_the_budget_as_a_straight_line():
    # It wakes 50 patches in 1,000 generations, so 100 more are awake in the average of 4,000.
    added = budget_after(PATCHES - 50, 4000) - budget_after(PATCHES, 4000)
    assert added * LIFE.turn == pytest.approx(LIFE.stake * 100 * 4000 / costs.PASS, rel=0.03)


@pytest.mark.parametrize(
    ("awake_at_first", "generations", "patches"),
    [(10, LONG, PATCHES), (10, 4000, 3 * PATCHES), (2 * PATCHES, 4000, PATCHES)],
    ids=["seen too briefly", "leaving ash", "shrinking"],
)
def test_other_changes_are_not_forecast(awake_at_first, generations, patches):
    steady = budget_after(PATCHES, generations, patches)
    assert budget_after(awake_at_first, generations, patches) == pytest.approx(steady, rel=0.1)


def test_adding_up_the_total_makes_a_patch_dearer():
    rule = Rule("B2n3/S23-q")
    circuit = compile_rule(rule)
    assert circuit.reads_total
    gates = len(circuit.gates) // 3 + TOTAL_COST
    assert prices_of(rule).patch == 1 + gates / GATES_PER_PATCH


def test_a_tree_starts_on_hashlife_if_it_is_regular_or_too_big_for_patches():
    spent = costs_after(room=10_000)
    spent.record_new_tree(busy_leaves=9000)
    assert spent.should_start_on_hashlife(10, distinct_leaves=10)
    assert not spent.should_start_on_hashlife(10, distinct_leaves=9000)
    spent.record_new_tree(busy_leaves=90_000)
    assert spent.should_start_on_hashlife(10, distinct_leaves=90_000)
    assert not spent.can_do_without_hashlife(10)


def test_a_tree_does_not_start_on_hashlife_if_each_of_many_rows_would_lose():
    spent = costs_after()
    spent.record_new_tree(busy_leaves=9000)
    assert spent.should_start_on_hashlife(1, distinct_leaves=10)
    assert not spent.should_start_on_hashlife(1, distinct_leaves=10, rows=1000)
    assert spent.should_start_on_hashlife(100, distinct_leaves=10, rows=1000)


@pytest.mark.parametrize(("first", "is_tried"), [(100, True), (25_000, False), (50_000, False)])
def test_a_pattern_that_fills_the_plane_earns_a_trial_but_a_large_soup_does_not(first, is_tried):
    spent = costs_after(room=10**6)
    for patches in (first, 50_000):
        spent.record_direct(spent.until_sample, Activity(patches, 1000))
        spent.record_sample(500)
    assert spent.should_try_hashlife(1000) == is_tried
