"""``lifebatch run`` on one seed."""

import json
from pathlib import Path

import pytest

import oracle
from helpers import (
    BLACK_ON_WHITE,
    GLIDER,
    GLIDER_CELLS,
    GUN,
    IS_WINDOWS,
    drawn,
    files,
    needs_devices,
    save,
    shown,
)

TEE = "3o$bo!"


def generations(text):
    return [int(line.split()[2][:-1]) for line in text.splitlines() if line.startswith("!")]


def test_by_default_it_prints_generation_100_and_nothing_else(cli):
    done = cli("run", "-", "--size", "9x7", "--at", "0,0", stdin=GLIDER)
    assert (done.status, done.err, generations(done.out)) == (0, "", [100])
    assert drawn(done.out) == oracle.evolve(GLIDER_CELLS, 100, size=(9, 7))


@pytest.mark.parametrize("format", ["text", "rle", "json", "macrocell"])
@pytest.mark.parametrize(
    "grid", ["--size=9x6", "--edges=dead", "--edges=none", "--rule=B36/S23:K8*,9"]
)
def test_resuming_gives_the_bytes_of_one_run(cli, format, grid):
    halfway = cli.ok("run", "-", grid, "-n", 11, "--to", format, stdin="b2o$2o$bo!")
    whole = cli.ok("run", "-", grid, "-n", 30, "--to", format, stdin="b2o$2o$bo!")
    assert cli.ok("run", "-", "-n", 19, "--to", format, stdin=halfway) == whole


@pytest.mark.parametrize(
    ("typed", "count"),
    [("0", 0), ("1e3", 1000), ("1_000", 1000), ("1.5E1", 15), ("4611686018427387905", 2**62 + 1)],
)
def test_ways_to_write_a_count(cli, typed, count):
    assert generations(cli.ok("run", "-", "-n", typed, "--size", 3, stdin="o!")) == [count]


def test_the_first_every_kth_and_last_generation(cli):
    text = cli.ok("run", "-", "-n", 7, "--every", 3, "--text", "-", stdin="#CXRLE Gen=10\n" + TEE)
    assert generations(text) == [10, 13, 16, 17]


def test_marks_change_a_listing_but_not_the_state_saved_beside_it(cli):
    marks = ("run", "-", "-n", 0, "--alive", "\N{FULL BLOCK}", "--dead", " ")
    assert cli.ok(*marks, stdin="O.\n").endswith("\n\N{FULL BLOCK} \n")
    assert cli.ok(*marks, "--text", "-", "--final", "a.txt", stdin="O.\n").endswith(
        "\N{FULL BLOCK} \n"
    )
    assert Path("a.txt").read_text().endswith("\nO.\n")


def test_numbered_files_are_padded_to_the_last_generation(cli):
    cli.ok(
        "run",
        "-",
        "-n",
        10,
        "--every",
        5,
        "--final",
        "f/{gen}.rle.gz",
        stdin="#CXRLE Gen=95\n" + TEE,
    )
    assert files() == ["f/095.rle.gz", "f/100.rle.gz", "f/105.rle.gz"]
    assert "f/100.rle.gz" in cli.refused("run", "f/100.rle.gz", "--text", "f/{gen}.rle.gz")
    assert "f/101" in cli.refused("run", "f/100.rle.gz", "--text", "f/{gen}", "--stats", "f/101")


def test_a_final_state_may_replace_its_seed(cli):
    cli.ok("run", save("a.rle", GLIDER), "-n", 4, "--final", "a.rle", "--final", "b.json")
    assert "Gen=4" in Path("a.rle").read_text()
    assert json.loads(Path("b.json").read_text())["generation"] == 4


def test_until_stable_exports_up_to_the_first_repeat(cli):
    assert generations(cli.ok("run", "-", "--until-stable", "--text", "-", stdin=TEE)) == list(
        range(12)
    )
    short = cli("run", "-", "--until-stable", "-n", 10, stdin=TEE)
    assert (short.status, generations(short.out), "no cycle within 10" in short.err) == (
        0,
        [10],
        True,
    )
    assert cli("run", "-", "--until-stable", "-n", 10, "-q", stdin=TEE).err == ""


def test_one_cycle_loops_with_no_seam(cli):
    options = ("--size", 16, "--cycle", "--gif", "a.gif", "--scale", 1, *BLACK_ON_WHITE)
    assert generations(cli.ok("run", "-", *options, "--text", "-", stdin=TEE)) == [9, 10]
    first, second = shown("a.gif")
    assert (oracle.evolve(first), oracle.evolve(second)) == (second, first)
    assert drawn(cli.ok("run", "-", "--size", 16, "--cycle", stdin=TEE)) == second
    assert "no cycle" in cli.refused("run", "-", "--cycle", "-n", 10, stdin=TEE)


def test_options_rescue_a_file_that_would_be_refused(cli):
    tube, table = "x=3,y=1,rule=B3/S23:T0,9\n3o!", "x=3,y=1,rule=Mine:T5\n3o!"
    assert "B3/S23:T7,7" in cli.ok("run", "-", "--size", 7, stdin=tube)
    assert "B36/S23:T5,5" in cli.ok("run", "-", "--rule", "HighLife", stdin=table)


def test_a_golden_file_from_birth_to_failure(cli):
    run = ("run", save("a.rle", GLIDER), "--size", 8, "--expect", "golden.rle")
    assert "golden.rle: No such file or directory; --update" in cli.refused(*run)
    assert cli.ok(*run, "-n", 4, "--update") == cli.ok(*run, "-n", 36) == ""
    moved = cli(*run, "-n", 8, "--final", "actual.rle")
    assert (moved.status, "moved by 1,1" in moved.err, "actual.rle" in files()) == (1, True, True)
    assert "--expect file" in cli.refused(*run, "--final", "golden.rle")
    save("golden.rle", GLIDER.replace("!", ""))
    assert "no final '!'" in cli.refused(*run)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--expect-population 5", 0),
        ("--expect-population 0", 1),
        ("--expect-period 32", 0),
        ("--expect-period 64", 1),
        ("--expect-period 32 -n 31", 1),
        pytest.param("--expect-population 0 --text /dev/full", 2, marks=needs_devices),
    ],
)
def test_status_1_is_a_mismatch_and_nothing_else(cli, options, status):
    assert cli("run", "-", "--size", 8, *options.split(), stdin=GLIDER).status == status


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-n -1", "'-1' is not a whole number"),
        ("-n 1.5", "'1.5'"),
        ("-n 1e19", "2^63"),
        ("--size 0x5", "'0x5'"),
        ("--size 5", "36x9 pattern"),
        ("--size 70000", "--edges none"),
        ("--size 30000 --final a.txt -n 1e15", "512 MiB"),
        ("--size 30000 --expect a.txt --update -n 1e15", "512 MiB"),
        ("--size 3000 --rule B2/S --until-stable --scale 99", "65,535"),
        pytest.param("--report /dev/full", "No space", marks=needs_devices),
        (f"--png {'n' * 300}", "nnn: " if IS_WINDOWS else "too long"),
        ("--rule B9", "B9"),
        ("--fps 60", "50"),
        ("--alive-color blurple", "blurple"),
        ("--alive-color #ff000080", "opaque"),
        ("--view 1,2,3", "X,Y,W,H"),
        ("--text a --alive OO", "one printable"),
        ("--text a --alive .", "both"),
        ("--final a.dat", "--to"),
        ("--final a --to rel", "did you mean 'rle'"),
        ("--video a.avi", ".mp4"),
        ("--text ./out.gif", "two outputs"),
        ("--text - --stats -", "two outputs"),
        ("--text {stme}.txt", "did you mean 'stem'"),
        ("--text missing/a", "missing"),
        ("--text seed.rle", "a seed"),
        ("--expect seed.rle --update", "a seed"),
        ("--update", "--expect"),
        ("--density 0.2", "--soup"),
        ("--play", "terminal"),
        ("--max-memory 512", "512M"),
        ("--generation 5", "--generations"),
    ],
)
def test_a_refusal_names_its_cause_and_loses_nothing(cli, options, cause):
    seed, older = save("seed.rle", GUN.read_text()), save("out.gif", "older")
    assert cause in cli.refused("run", seed, "--gif", older, *options.split())
    assert (files(), Path(older).read_text()) == (["out.gif", "seed.rle"], "older")


def test_an_option_with_nothing_to_act_on_is_pointed_out(cli):
    done = cli("run", GUN, "--scale", 3, "--set", "gif.fps=5")
    assert (done.status, done.err.count("has no effect")) == (0, 2)


def test_no_seed(cli):
    assert "SEED" in cli.refused("run")
    assert cli.refused("run", "absent.rle") == "absent.rle: No such file or directory\n"
