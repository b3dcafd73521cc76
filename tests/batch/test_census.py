import csv
import json
from pathlib import Path

import pytest

from lifebatch.analysis.settling.lifespan import lifespan_of

from helpers import GLIDER, GUN, needs_speed, save

SOUPS = ("run", "--soup", "1..12", "--size", 6)


def table(text):
    return list(csv.DictReader(text.splitlines()))


def test_the_report_ends_at_the_lifespan(cli):
    (row,) = table(cli.ok("run", "-", "--until-settled", "--report", "-", stdin="b2o$2o$bo!"))
    assert (row["generation"], row["population"]) == ("1103", "116")


@needs_speed
def test_a_census_is_the_sum_of_its_seeds_whatever_the_jobs(cli):
    shared = cli.ok(*SOUPS, "--census", "-", "--jobs", 1)
    assert shared == cli.ok(
        *SOUPS, "--census", "-", "--census", "c/{stem}.jsonl", "--report", "r.csv", "--jobs", 2
    )
    rows = [
        json.loads(line)
        for key in range(1, 13)
        for line in Path(f"c/soup-{key}.jsonl").read_text().splitlines()
    ]
    for total in table(shared):
        own = [row for row in rows if row["apgcode"] == total["apgcode"]]
        assert (int(total["count"]), total["seed"], total["name"]) == (
            sum(row["count"] for row in own),
            own[0]["seed"],
            own[0]["name"] or "",
        )
    order = [(-int(row["count"]), row["apgcode"]) for row in table(shared)]
    assert order == sorted(order)
    assert len(order) == len({row["apgcode"] for row in rows}) > 2


@needs_speed
def test_no_lifespan_is_worked_out_for_a_census_alone(cli, monkeypatch):
    monkeypatch.delattr("lifebatch.analysis.settling.until_settled.lifespan_of")
    monkeypatch.delattr("lifebatch.analysis.settling.lifespan.QuickLifespans")
    assert "xs4_33,block," in cli.ok(*SOUPS, "--census", "-", "--jobs", 1)


@needs_speed
@pytest.mark.parametrize("options", ["", "-n 100", "--from 50", "--at 3,4", "--density 0"])
def test_soups_in_bulk_are_reported_as_they_are_alone(cli, options):
    command = ("run", "--size", 8, "--until-settled", "--report", "-", *options.split())
    alone = [row for key in range(1, 41) for row in table(cli(*command, "--soup", key).out)]
    assert table(cli(*command, "--soup", "1..40", "--jobs", 1).out) == alone
    assert len(alone) == 40


@needs_speed
@pytest.mark.parametrize("option", ["--until-settled", "--census=c.csv"])
def test_most_soups_in_a_report_need_no_run_of_their_own(cli, monkeypatch, option):
    searched = []

    def spy(ash, start, resources):
        searched.append(start)
        return lifespan_of(ash, start, resources)

    monkeypatch.setattr("lifebatch.analysis.settling.until_settled.lifespan_of", spy)
    report = cli.ok("run", "--soup", "1..500", "--size", 6, option, "--report", "-", "--jobs", 1)
    assert len(table(report)) == 500
    assert 0 < len(searched) < 50


def test_what_never_settles(cli):
    done = cli("run", save("=gun.rle", GUN.read_text()), "--census", "-")
    assert (done.status, done.out.split()[1], "it is a gun" in done.err) == (
        0,
        "unsettled,,1,'=gun.rle",
        True,
    )
    short = cli("run", "-", "--until-settled", "-n", 50, stdin="b2o$2o$bo!")
    assert (short.out.split()[2], "not settled within 50" in short.err) == ("50,", True)


@pytest.mark.parametrize(
    "options", ["--edges wrap", "--size 64", "--until-stable", "--census a.rle"]
)
def test_refusals(cli, options):
    cli.refused("run", GUN, "--until-settled", *options.split())


def test_until_stable_on_the_plane_points_here(cli):
    assert (
        "--until-settled"
        in cli("run", "-", "--edges=none", "--until-stable", "-n", 99, stdin=GLIDER).err
    )


@pytest.mark.parametrize(("rule", "errors"), [("BriansBrain", 1), ("B03/S23", 3)])
def test_a_census_of_no_good_seed_leaves_the_older_file(cli, rule, errors):
    done = cli(
        "run", "--soup", "1..3", "--size", 16, "--rule", rule, "--census", save("c.csv", "old")
    )
    assert (done.status, len(done.err.splitlines()), Path("c.csv").read_text()) == (
        2,
        errors,
        "old",
    )
