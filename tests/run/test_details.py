"""What a seed's run must take from its seed and its recipe, alone or in a batch."""

from pathlib import Path

import pytest

import lifebatch

from helpers import GLIDER, files, save


def test_a_seed_from_a_later_generation_stops_at_that_of_its_golden_file(cli):
    save("a.rle", f"#CXRLE Pos=0,0 Gen=95\n{GLIDER}")
    cli.ok("run", "a.rle", "-n", 7, "--final", "golden.rle")
    cli.ok("run", "a.rle", "-n", "expected", "--expect", "golden.rle", "--final", "b.rle")
    assert lifebatch.read("b.rle").generation == 102


def test_a_golden_file_is_not_updated_when_another_check_fails(cli):
    save("a.rle", GLIDER)
    save("golden.rle", "3o!")
    done = cli("run", "a.rle", "--expect", "golden.rle", "--update", "--expect-population", 6)
    assert (done.status, Path("golden.rle").read_text()) == (1, "3o!")


@pytest.mark.parametrize("density", [0.1, 0.9])
def test_a_lone_soup_has_the_density_asked_for(cli, density):
    cli.ok("run", "--soup", 1, "--size", 100, "--density", density, "-n", 0, "--final", "a.rle")
    assert lifebatch.read("a.rle").grid.population == pytest.approx(10_000 * density, abs=200)


def test_each_soup_of_a_large_batch_gets_its_own_census(cli):
    # Soups travel together, and so could take the short cut, only after the first few.
    cli.ok("run", "--soup", "1..40", "--size", 8, "--jobs", 1, "--census", "{stem}.csv")
    assert files() == sorted(f"soup-{key}.csv" for key in range(1, 41))
