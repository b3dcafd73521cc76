import csv
from collections import Counter

import numpy as np
import pytest

import lifebatch

from helpers import GLIDER, cells, needs_speed, parse, save

MIRRORS = {
    "C2": [np.flip],
    "C4": [np.rot90],
    "D2": [np.fliplr],
    "D2x": [np.transpose],
    "D4": [np.fliplr, np.flipud],
    "D4x": [np.transpose, np.flip],
    "D8": [np.fliplr, np.rot90],
}
SHAPES = [(name, size) for name in MIRRORS for size in ((1, 1), (6, 6), (67, 67))]
SHAPES += [(name, size) for name in ("C2", "D2", "D4") for size in ((70, 5), (3, 8))]


def start(cli, *options):
    return parse(cli.ok("run", "--soup", 9, "-n", 0, "--to", "rle", *options))


@pytest.mark.parametrize(("name", "size"), SHAPES)
def test_each_cell_copies_the_first_that_the_symmetry_maps_it_to(name, size):
    plain = lifebatch.soup(9, size).to_numpy()
    first = np.arange(plain.size).reshape(plain.shape)
    for mirror in MIRRORS[name] * 4:
        first = np.minimum(first, mirror(first))
    np.testing.assert_equal(lifebatch.soup(9, size, symmetry=name).to_numpy(), plain.ravel()[first])


@pytest.mark.parametrize("size", [12, 300])
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_has_the_soups_of_the_library(cli, size, jobs):
    options = ("--size", size, "--density", 0.3, "--symmetry", "d4X", "--jobs", jobs)
    cli.ok("run", "--soup", "1..3", *options, "-n", 0, "--final", "{stem}.rle")
    for key in (1, 2, 3):
        want = lifebatch.soup(key, size, density=0.3, symmetry="D4x")
        assert cells(lifebatch.read(f"soup-{key}.rle")) == cells(want)


@needs_speed
def test_a_census_alone_is_of_the_symmetric_soups(cli):
    printed = cli.ok("run", "--soup", "1..6", "--symmetry", "C4", "--census", "-", "--jobs", 1)
    counts = {row["apgcode"]: int(row["count"]) for row in csv.DictReader(printed.splitlines())}
    soups = (lifebatch.soup(key, symmetry="C4") for key in range(1, 7))
    assert counts == sum(map(lifebatch.census, soups), Counter())


@pytest.mark.parametrize(
    ("options", "size"),
    [("", 64), ("--edges dead", 64), ("--edges none", 16), ("--rule B3/S23:T9,7", (9, 7))],
)
def test_the_default_size(cli, options, size):
    assert cells(start(cli, *options.split())) == cells(lifebatch.soup(9, size))


def test_the_default_size_is_not_that_of_other_seeds(cli):
    cli.ok("run", save("g.rle", GLIDER), "--soup", 1, "--final", "out/{stem}.rle")
    assert [lifebatch.read(f"out/{name}.rle").box.width for name in ("g", "soup-1")] == [35, 64]


def test_a_label_given_as_a_key(cli):
    assert "that is --soup 421" in cli("run", "--soup", "soup-421", "-n", 0).err
    assert not cli("run", "--soup", "soupy", "-n", 0).err
    with pytest.warns(lifebatch.LifebatchWarning, match="its key is 421"):
        assert lifebatch.soup("soup-421") != lifebatch.soup(421)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--soup 1..3 --size 9x8 --symmetry C4", "square"),
        ("--soup 1 --rule B3/S23:T9,8 --symmetry D2x", "square"),
        ("--soup 1 --symmetry D3", "choose from C2"),
        ("--soup 1 --margin 2", "no --margin"),
        (":glider --symmetry C2", "is for --soup"),
    ],
)
def test_refusals(cli, options, cause):
    assert cause in cli.refused("run", *options.split())


def test_the_library_reads_a_key_as_the_command_does():
    assert lifebatch.soup("007") == lifebatch.soup(np.int64(7)) == lifebatch.soup(7, (16, 16))


@pytest.mark.parametrize(
    "keywords",
    [
        {"key": -1},
        {"key": "1..3"},
        {"key": ""},
        {"size": 0},
        {"size": 1 << 20},
        {"density": 1.5},
        {"density": float("nan")},
        {"symmetry": ""},
        {"size": (4, 5), "symmetry": "D8"},
    ],
)
def test_the_library_refuses(keywords):
    with pytest.raises(lifebatch.LifebatchError):
        lifebatch.soup(**{"key": 1, **keywords})


@pytest.mark.parametrize(
    "options",
    [
        "--size 16",
        "--size 16 -n 150",
        "--size 9 --edges dead --rule B2n3/S23-q",
        "--size 8 --pad 1",
    ],
)
def test_a_batch_finds_the_cycles_that_its_soups_have_alone(cli, options):
    def report(keys):
        line = f"run --soup {keys} {options} --until-stable --jobs 1 --report -"
        return cli(*line.split()).out.splitlines()[1:]

    alone = [row for key in range(1, 41) for row in report(key)]
    assert len(alone) == 40
    assert report("1..40") == alone
