"""What fits a screen: the short help, the list of exporters, reports and final states."""

import json
from pathlib import Path

import pytest

from helpers import needs_pty, save
from terminal import Terminal


def on_a_terminal(*arguments):
    return Terminal("run", *arguments, streams=("stdout",)).finish().splitlines()


@pytest.mark.parametrize("command", [(), ("run",)])
def test_short_help_fits_a_screen(cli, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    lines = cli.ok(*command, "-h").splitlines()
    assert len(lines) <= 30
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize("line", ["-h", "--help", "run -h", "run --help"])
def test_examples_come_first(cli, line):
    text = cli.ok(*line.split())
    assert text.index("lifebatch run :") < text.index("\n  -")


def test_only_the_long_help_has_everything(cli):
    assert "--scheduler" in cli.ok("run", "--help")
    assert "--scheduler" not in cli.ok("run", "-h")


def test_a_shared_option_is_listed_once(cli):
    listing = " ".join(cli.ok("exporters").split())
    assert listing.count(".alive-color") == 1
    assert "Options of gif, shared with video, html, play: gif.fps" in listing


@needs_pty
def test_a_report_lines_up_without_its_digest():
    for name in ("a-rather-long-name.rle", "\x1b[2J.rle", "\u751f\u547d.rle"):
        save(f"in/{name}", "3o!")
    heading, *rows = on_a_terminal("in", "--soup", "9..10", "--size", 5, "-n", "1e12")
    assert " ".join(heading.split()) == "seed status generation population cycle_start period error"
    assert len(rows) == 5
    for row in rows:
        as_shown = row.replace("\u751f\u547d", "wide")
        assert as_shown.index(" ok ") == heading.index(" status")
        assert as_shown.rindex(" ") == heading.index(" population")
        assert row.isprintable()


@needs_pty
def test_a_report_on_a_terminal_can_still_be_json_lines():
    [row] = on_a_terminal(":glider", "--report", "-", "--to", "jsonl")
    assert json.loads(row)["digest"]


@needs_pty
@pytest.mark.parametrize(
    ("options", "is_shown"),
    [
        ("--size 200x100", True),
        ("--size 200x101 --strict", False),
        ("--size 200x101 --to rows", False),
        ("--size 200x101 --final -", True),
        ("--size 200x101 --to rle", True),
    ],
)
def test_a_huge_final_state_is_shown_only_if_it_is_asked_for(cli, options, is_shown):
    arguments = (":glider", "-n", 0, *options.split())
    lines = on_a_terminal(*arguments)
    if is_shown:
        assert lines == cli.ok("run", *arguments).splitlines()
    else:
        [line] = lines
        assert all(word in line for word in ("200x101", "--final", "--png"))


@pytest.mark.parametrize("option", ["--report", "--census", "--stats"])
def test_a_table_as_json_lines(cli, option):
    cli.ok("run", ":glider", option, "a.jsonl", "--final", "a.rle")
    printed = cli.ok("run", ":glider", option, "-", "--to", "jsonl", "--final", "b.rle")
    assert printed == Path("a.jsonl").read_text()
    assert Path("a.rle").read_text() == Path("b.rle").read_text()


def test_the_default_report_as_json_lines(cli):
    rows = cli.ok("run", ":glider", ":block", "--to", "jsonl").splitlines()
    assert [json.loads(row)["seed"] for row in rows] == [":glider", ":block"]


def test_json_lines_leave_files_and_the_final_state_alone(cli):
    done = cli("run", ":glider", "--to", "jsonl", "--stats", "a.csv", "--final", "-")
    assert done.out == cli.ok("run", ":glider")
    assert Path("a.csv").read_text().startswith("generation,")
    assert "--to jsonl has no effect" in done.err


def test_stats_take_json_lines_from_to_and_have_no_option_for_it(cli):
    printed = cli.ok("run", ":block", "-n", 0, "--export", "stats=-", "--to", "jsonl")
    assert printed == '{"generation": 0, "population": 4, "births": 0, "deaths": 0}\n'
    assert "no option" in cli.refused("run", ":block", "--stats", "-", "--set", "stats.jsonl=1")
