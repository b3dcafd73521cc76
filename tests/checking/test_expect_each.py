"""Checking another program, generation by generation."""

import gzip
import json
import tracemalloc
from pathlib import Path

import pytest

import oracle
from helpers import GLIDER_CELLS, GUN, files, save, shifted

SIZE, LAST = (7, 6), 14
START = shifted(GLIDER_CELLS, 2, 1)
RIGHT = [oracle.evolve(START, n, size=SIZE) for n in range(LAST + 1)]
UNWRAPPED = [oracle.evolve(START, n, size=SIZE, wrap=False) for n in range(LAST + 1)]
FIRST_WRONG = next(n for n in range(LAST) if RIGHT[n] != UNWRAPPED[n])


def rows(live):
    return [[int((x, y) in live) for x in range(SIZE[0])] for y in range(SIZE[1])]


def drawing(live, marks=".O", gap=""):
    return "".join(gap.join(marks[cell] for cell in row) + "\n" for row in rows(live))


FORMS = {
    "gaps": lambda n, live: drawing(live) + "\n",
    "wide gaps": lambda n, live: "\n" + drawing(live, "01", " ") + " \n\n",
    "hashes": lambda n, live: drawing(live, ".#") + "\n",
    "spaces": lambda n, live: drawing(live, " *") + "\n",
    "titles": lambda n, live: f"Generation {n}:\n{drawing(live, '.*')}",
    "titles and gaps": lambda n, live: f"=== Step {n + 1} (5 alive) ===\n\n{drawing(live)}\n",
    "an odd first title": lambda n, live: (
        (f"Gen {n}\n" if n else "Initial state:\n") + drawing(live)
    ),
    "sizes": lambda n, live: f"Generation {n}:\n6 7\n{drawing(live)}",
    "comments": lambda n, live: f"# my program\n{drawing(live)}\n! done\n",
    "blocks": lambda n, live: drawing(live, ".\N{FULL BLOCK}") + "\n",
    "matrices": lambda n, live: json.dumps(rows(live)) + "\n",
    "matrices and spaces": lambda n, live: json.dumps(rows(live)) + "\n  \n",
    "fences": lambda n, live: f"```text\n{drawing(live)}```\n\n",
    "fenced matrices": lambda n, live: f"```json\n{json.dumps(rows(live))}\n```\n",
    "cells": lambda n, live: json.dumps({"generation": n, "cells": sorted(live)}) + "\n\n",
}
SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
    "no last line end": lambda text: text.rstrip("\n").encode(),
}


def trace(states, form="gaps"):
    return "".join(FORMS[form](n, live) for n, live in enumerate(states))


@pytest.fixture
def check(cli):
    save("seed.txt", drawing(START))
    return lambda given, *more: cli(
        "run", "seed.txt", "-n", LAST, "--expect-each", "-", *more, stdin=given
    )


@pytest.mark.parametrize("form", FORMS)
def test_the_first_wrong_generation_is_named_and_shown(check, form):
    done = check(trace(RIGHT, form))
    assert (done.status, done.out, done.err) == (0, "", "")
    done = check(trace(UNWRAPPED, form))
    assert done.status == 1
    assert f"generation {FIRST_WRONG} differs from stdin:" in done.err
    assert "(O in both, + only in the run, - only in stdin" in done.err


@pytest.mark.parametrize("form", ["blocks", "titles", "cells"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_a_trace_as_people_save_it(check, form, saving):
    assert check(SAVINGS[saving](trace(RIGHT, form))).status == 0


@pytest.mark.parametrize("form", ["gaps", "comments", "cells"])
def test_the_right_shape_in_the_wrong_place_is_a_mismatch(check, form):
    assert "moved by 1,1" in check(trace([*RIGHT[:4], *RIGHT[:11]], form)).err


def test_too_few_or_too_many_is_a_mismatch(check):
    few, many = check(trace(RIGHT[:-1])), check(trace([*RIGHT, START]))
    assert (few.status, many.status) == (1, 1)
    assert f"ends before generation {LAST}" in few.err
    assert f"goes on after generation {LAST}" in many.err
    assert "--from 1" in check(trace(RIGHT[1:])).err


def test_only_the_exported_generations_are_compared(check):
    assert check(trace(RIGHT[2::4]), "--from", 2, "--every", 4).status == 0


def test_an_empty_board_may_be_all_spaces(cli):
    given = "* \n  \n\n  \n  \n"
    cli.ok("run", save("a.txt", "O.\n..\n"), "-n", 1, "--expect-each", "-", stdin=given)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("", "stdin: the file is empty"),
        ("Traceback (most recent call last):\n  File x\n    ^^^^\n", "a 7x6 board"),
        (trace(UNWRAPPED[:12], "cells") + "[[0, 1,\n", "stdin:25: a JSON value is not whole"),
        (json.dumps({"cells": sorted(START)}, indent=2), "jq -c"),
        ("[[0 1 0 ... 0 0 0]\n [0 0 0 ... 0 1 0]]\n", "set_printoptions"),
        (gzip.compress(trace(RIGHT).encode(), mtime=0)[:-20], "gzip"),
        (b"\x89PNG\0\0", "binary"),
    ],
)
def test_a_malformed_trace_is_an_error_even_after_a_mismatch(check, given, words):
    done = check(given, "--final", "last.rle")
    assert done.status == 2
    assert words in done.err
    assert files() == ["seed.txt"]


@pytest.mark.parametrize("edges", ["wrap", "none"])
@pytest.mark.parametrize("path", ["g/{stem}.txt", "g/{stem}.jsonl.gz"])
def test_golden_traces_of_several_seeds(cli, path, edges):
    run = ("run", GUN, ":diehard", "-n", 140, "--every", 7, "--edges", edges, "-q")
    assert "--update" in cli(*run, "--expect-each", path).err
    cli.ok(*run, "--expect-each", path, "--update")
    cli.ok(*run, "--expect-each", path)
    assert cli(*run, "--expect-each", path, "--rule", "B36/S23", "--report", "r.xml").status == 1
    assert "it states the rule B3/S23" in Path("r.xml").read_text()


def test_a_trace_is_not_updated_if_another_check_fails(cli):
    run = ("run", ":glider", "--expect-each", "a.txt", "--update", "--final", "a.rle")
    assert cli(*run, "--expect-population", 6).status == 1
    assert files() == ["a.rle"]


def test_a_search_is_run_again_for_its_trace(cli):
    run = ("run", ":glider", "--size", 6, "--until-stable")
    cli.ok(*run, "--expect-each", "-", stdin=cli.ok(*run, "--text", "-"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("- --expect-each -", "standard input"),
        (":glider --expect-each a.rle --update", ".jsonl"),
        (":glider --expect-each a.txt --text a.txt", "would be lost"),
        (":glider :block --expect-each a.txt", "{stem}"),
    ],
)
def test_refusals(cli, arguments, words):
    assert words in cli.refused("run", *arguments.split())


@pytest.mark.parametrize("edges", ["wrap", "none"])
def test_a_long_trace_takes_no_more_memory_than_a_short_one(cli, edges):
    def peak(count):
        save("a.txt", (("." * 499 + "\n") * 20 + "\n") * (count + 1))
        seed = save("seed.txt", ("." * 499 + "\n") * 20)
        tracemalloc.start()
        cli.ok("run", seed, "-n", count, "--edges", edges, "--expect-each", "a.txt")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(600) < peak(60) + 1_000_000
