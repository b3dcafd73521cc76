"""What is given twice counts twice."""

import re
import sys
from pathlib import Path

import pytest

import lifebatch

from helpers import GLIDER, GUN, files, save


@pytest.mark.parametrize(
    "checks",
    [
        "--expect bad.rle --expect a.rle",
        "--expect-population 4 --expect-population 5",
        "--expect-period 4 --expect-period 32",
    ],
)
def test_every_check_counts(cli, checks):
    save("bad.rle", "3o!")
    command = ("run", save("a.rle", GLIDER), "--size", 8, "-n", 32)
    assert (cli(*command, *checks.split()).status, cli(*command, *checks.split()[2:]).status) == (
        1,
        0,
    )


def test_every_report_and_soup_counts(cli):
    cli.ok(
        "run",
        "--soup",
        "1..2",
        "--soup",
        "x",
        "--size",
        8,
        "--report",
        "a.csv",
        "--report",
        "b.jsonl",
    )
    for path in ("a.csv", "b.jsonl"):
        assert re.findall(r"soup-\w+", Path(path).read_text()) == ["soup-1", "soup-2", "soup-x"]
    assert "two outputs" in cli.refused(
        "run", "--soup", "1..5", "--soup", "4..9", "--size", 8, "--final", "{stem}.rle"
    )


def test_golden_files_are_updated_together_unless_a_check_failed(cli):
    command = ("run", GUN, "--expect", save("a.rle", "older"), "--expect", "b.json", "--update")
    assert cli(*command, "--expect-population", 3).status == 1
    assert (files(), Path("a.rle").read_text()) == (["a.rle"], "older")
    cli.ok(*command)
    assert lifebatch.read("a.rle") == lifebatch.read("b.json")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("--steps", "-n"), ("--wrap", "--edges"), ("--gifs", "--gif"), ("--scatter", None)],
)
def test_an_unknown_option(cli, typed, meant):
    said = cli.refused("run", GUN, typed)
    assert f"did you mean {meant}?" in said if meant else "did you mean" not in said.lower()


def test_a_pattern_of_names_is_expanded_where_the_shell_does_not(cli, monkeypatch):
    save("b.rle", GLIDER), save("a.rle", GLIDER)
    monkeypatch.setattr(sys, "platform", "linux")
    assert cli("info", "*.rle").status == 2
    monkeypatch.setattr(sys, "platform", "win32")
    assert re.findall(r"\w\.rle", cli.ok("info", "*.rle")) == ["a.rle", "b.rle"]
