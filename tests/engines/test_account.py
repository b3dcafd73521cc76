"""The plane's choice between patches and HashLife, from its costs alone."""

import pytest

plane = pytest.importorskip("lifebatch.engines.plane", exc_type=ImportError)

LONG = 100_000
PATCHES = 100


def account_after(*populations, room=10_000):
    """The account of a pattern that patches have run until it showed these populations."""
    account = plane.Account(plane.MOVE_COST, room)
    for population in populations:
        account.record_patches(account.until_sample, 1000, PATCHES, PATCHES)
        account.record_sample(population)
    return account


def test_hashlife_is_tried_only_for_a_long_run():
    account = account_after(500, 500)
    assert account.should_try_hashlife(LONG)
    assert not account.should_try_hashlife(1000)


def test_a_soup_is_left_to_patches_until_its_population_stops_falling():
    assert not account_after(900).should_try_hashlife(LONG)
    assert not account_after(900, 800, 700).should_try_hashlife(LONG)
    assert account_after(900, 800, 700, 699).should_try_hashlife(LONG)


def test_a_later_fall_does_not_count_as_cooling():
    assert account_after(500, 500, 100).should_try_hashlife(LONG)


def test_samples_come_as_the_age_doubles():
    waits = [account_after(*[500] * samples).until_sample for samples in range(4)]
    assert waits == [32, 32, 64, 128]


def test_a_loss_comes_out_of_the_budget_and_a_gain_pays_it_back():
    account = account_after(500, 500)
    budget = account.budget(LONG)
    account.record_leap(0, turns=1000)
    assert account.budget(LONG) == budget - 1000 * plane.TURN_COST
    account.record_leap(LONG, turns=1)
    assert account.budget(LONG) == budget


def test_after_a_failed_trial_the_next_waits_for_a_much_longer_run():
    account = account_after(500, 500)
    account.record_leap(0, turns=account.budget(LONG) / plane.TURN_COST)
    assert not account.should_stay_on_hashlife(LONG)
    assert not account.should_try_hashlife(2 * LONG)
    assert account.should_try_hashlife(3 * LONG)


def test_a_tree_starts_on_hashlife_if_it_is_regular_or_too_big_for_patches():
    account = account_after(room=10_000)
    account.record_new_tree(busy_leaves=9000)
    assert account.should_start_on_hashlife(10, distinct_leaves=10)
    assert not account.should_start_on_hashlife(10, distinct_leaves=9000)
    account.record_new_tree(busy_leaves=90_000)
    assert account.should_start_on_hashlife(10, distinct_leaves=90_000)
    assert not account.can_fall_back_on_patches(10)
