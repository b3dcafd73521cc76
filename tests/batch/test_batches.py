"""Many seeds in one command, here and on local processes."""

import csv
import hashlib
import json
import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from lifebatch.batch.process_pool import ProcessPool
from lifebatch.exporters.stats import StatsExporter

from helpers import GLIDER, IS_WINDOWS, files, needs_fork, needs_posix_files, save, spawn

SOUPS = ("run", "--soup", "1..40", "--size", 16, "--until-stable")


def table(text):
    return list(csv.DictReader(text.splitlines()))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_with_one_bad_file(cli, jobs):
    for name in (
        "b.v2.rle.gz",
        "Z.RLE",
        "a/deep.cells",
        "a.rle",
        ".hidden.rle",
        ".git/c.rle",
        "notes.md",
    ):
        save(f"in/{name}", "prose" if name == "a.rle" else GLIDER)
    if not IS_WINDOWS:  # There, making a link takes a privilege.
        os.symlink("..", "in/a/loop")
    done = cli(
        "run",
        "in",
        "-",
        "--jobs",
        jobs,
        "--final",
        "out/{stem}.txt",
        "--report",
        "r.jsonl",
        stdin="3o!",
    )
    rows = [json.loads(line) for line in Path("r.jsonl").read_text().splitlines()]
    assert [(row["seed"], row["status"], row["population"]) for row in rows] == [
        ("in/Z.RLE", "ok", 5),
        ("in/a.rle", "error", None),
        ("in/a/deep.cells", "ok", 5),
        ("in/b.v2.rle.gz", "ok", 5),
        ("stdin", "ok", 3),
    ]
    assert (done.status, done.out, done.err) == (2, "", rows[1]["error"] + "\n")
    written = [name for name in files() if name.startswith("out")]
    assert written == ["out/Z.txt", "out/a/deep.txt", "out/b.v2.txt", "out/stdin.txt"]
    picture = Path("out/Z.txt").read_bytes().partition(b"\n")[2]
    assert rows[0]["digest"] == hashlib.sha256(picture).hexdigest()


def test_an_empty_folder_does_not_stop_other_seeds(cli):
    os.mkdir("empty")
    rows = table(cli("run", "empty", save("a.rle", GLIDER)).out)
    assert [row["status"] for row in rows] == ["error", "ok"]
    assert "no pattern files" in rows[0]["error"]


def test_jobs_and_threads_change_nothing(cli):
    report = cli.ok(*SOUPS, "--jobs", 1)
    assert report == cli.ok(*SOUPS, "--jobs", 3, "--threads", 2)
    assert [row["seed"] for row in table(report)] == [f"soup-{key}" for key in range(1, 41)]


def test_a_range_of_one_is_still_several(cli):
    assert table(cli.ok("run", "--soup", "7..7", "--size", 4))[0]["seed"] == "soup-7"
    assert cli.ok("run", "--soup", "007", "--size", 4) == cli.ok("run", "--soup", 7, "--size", 4)


def test_a_soup_on_other_grids(cli):
    soup = ("run", "--soup", "x", "-n", 0, "--to", "json")
    grids = (["--size=9"], ["--size=9", "--edges=none"], ["--rule=B3/S23:S9"])
    states = [json.loads(cli.ok(*soup, *grid)) for grid in grids]
    assert [state["edges"] for state in states] == ["wrap", "none", "sphere"]
    assert states[0]["cells"] == states[1]["cells"] == states[2]["cells"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("a.rle a.cells --gif out.gif", "{stem}"),
        ("a.rle a.cells --expect golden.rle", "{stem}"),
        ("a.rle a.cells --gif out/{stem}.gif", "for a.rle and a.cells: use {name}"),
        ("a.rle a.cells --final {stem}.rle", "a.rle"),
        ("a.rle a.cells --report a.rle", "a seed"),
        ("a.rle --report {stem}.csv", "one file"),
        ("--gif a.rle a.cells", "a.rle: this output is not .rle; name it .gif"),
        ("a.rle --gif --cycle", "--cycle is an option"),
        ("a.rle --report r.json", ".jsonl"),
        ("--soup 1-3 --size 4", "1..1000"),
        ("empty", "no pattern files"),
        ("- -", "standard input"),
        ("--soup 5..3 --size 4", "rising"),
    ],
)
def test_refusals_come_before_any_seed_runs(cli, options, cause):
    seeds = [save("a.cells", "OOO"), save("a.rle", GLIDER)]
    os.mkdir("empty")
    assert cause in cli.refused("run", *options.split())
    assert files() == seeds


@needs_posix_files
def test_reports_keep_odd_names_as_text(cli):
    names = ['=1+1 <&">.rle', "new\nline\x1b[2J.rle", os.fsdecode(b"caf\xe9.rle")]
    seeds = [save(name, seed) for name, seed in zip(names, (GLIDER, "3o!", "?"), strict=True)]
    shown = ['=1+1 <&">.rle', r"new\nline\x1b[2J.rle", r"caf\udce9.rle"]
    done = cli("run", *seeds, "--expect-population", 5, "--report", "r.xml")
    suite = ElementTree.parse("r.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [(case.get("name"), [child.tag for child in case]) for case in suite] == list(
        zip(shown, ([], ["failure"], ["error"]), strict=True)
    )
    assert (done.status, len(done.err.splitlines()), "\x1b" in done.err) == (2, 2, False)
    assert [row["seed"] for row in table(cli("run", *seeds).out)] == ["'" + shown[0], *shown[1:]]


def test_a_digest_past_the_limit_of_text_is_empty(cli):
    (row,) = table(
        cli.ok("run", "-", "--edges=none", "-n", 0, "--report", "-", stdin="o99999$99999bo!")
    )
    assert (row["status"], row["population"], row["digest"]) == ("ok", "2", "")


@needs_fork
def test_a_worker_that_dies_is_one_row_and_no_seed_runs_twice(cli, monkeypatch):
    def finish(exporter):
        if exporter.plan.path == "s/07.csv":
            os._exit(9)

    monkeypatch.setattr(StatsExporter, "finish", finish)  # the workers are forked with it
    seeds = [save(f"in/{number:02}.rle", GLIDER) for number in range(30)]
    done = cli(
        "run",
        "in",
        "-n",
        4,
        "--jobs",
        2,
        "--stats",
        "s/{stem}.csv",
        "--final",
        "in/{name}",
        "--report",
        "-",
    )
    assert [row["status"] for row in table(done.out)] == ["ok"] * 7 + ["error"] + ["ok"] * 22
    assert (done.status, "in/07.rle: its worker process died" in done.err) == (2, True)
    assert len(files()) == 30 + 29
    assert ["Gen=4\n" in Path(seed).read_text() for seed in seeds] == [n != 7 for n in range(30)]


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert ProcessPool(100).size == 61


def test_workers_do_not_outlive_a_killed_parent():
    with spawn("run", "--soup", "1..9999999", "--size", 64, "--jobs", 2) as run:
        run.stdout.readline()
        run.kill()
        assert run.communicate(timeout=30)[1] == b""  # the workers hold the pipes until they end
