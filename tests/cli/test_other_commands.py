import json
from pathlib import Path

import pytest

from helpers import EXAMPLES, GLIDER, GUN, files, save


@pytest.mark.parametrize("between", ["a.cells", "a.json", "a.lif", "a.rle.gz", "A.MC"])
def test_a_converted_pattern_runs_the_same(cli, between):
    cli.ok("convert", GUN, between)
    assert cli.ok("run", between) == cli.ok("run", GUN)


def test_convert_through_pipes(cli):
    assert cli.ok("convert", "-", "-", "--to", "life106", stdin="2o!") == "#Life 1.06\n0 0\n1 0\n"
    assert "drops the name" in cli("convert", GUN, "a.lif").err


def test_a_failed_conversion_keeps_the_older_file(cli):
    assert ".mc" in cli.refused("convert", "-", save("a.txt", "older"), stdin="o99999$99999bo!")
    assert (files(), Path("a.txt").read_text()) == (["a.txt"], "older")


def test_info(cli):
    assert json.loads(cli.ok("info", "--json", GUN)) == {
        "seed": GUN.as_posix(),
        "format": "rle",
        "name": "Gosper glider gun",
        "rule": "B3/S23",
        "width": 36,
        "height": 9,
        "population": 36,
        "generation": 0,
        "grid": "68x41",
    }


def test_info_goes_on_past_a_bad_seed(cli):
    done = cli("info", "--classify", "absent", EXAMPLES / "glider.json")
    assert (done.status, done.err) == (2, "absent: No such file or directory\n")
    assert "kind: spaceship period: 4 displacement: 1,1 since: 0" in " ".join(done.out.split())


def test_info_takes_no_memory_for_a_vast_grid(cli):
    facts = json.loads(cli.ok("info", "--json", "-", stdin="x = 17000000, y = 17000000\no!"))
    assert facts["grid"] == "17000032x17000032"


def test_the_version_names_the_engine(cli, monkeypatch):
    monkeypatch.setenv("LIFEBATCH_ENGINE", "numpy")
    assert cli.ok("--version").endswith("engine numpy\n")
    monkeypatch.setenv("LIFEBATCH_ENGINE", "quantum")
    assert "LIFEBATCH_ENGINE" in cli.refused("run", "-", stdin=GLIDER)


@pytest.mark.parametrize("line", ["info {}", "convert {} - --to rle", "compose {0} {0}@9,9"])
def test_every_command_warns_once_of_a_false_code(cli, line):
    done = cli(*line.format(":xp3_7").split())
    assert (done.status, done.err.count("it is an oscillator of period 2")) == (0, 1)
    assert not cli(*line.format(":xp2_7").split()).err
