"""Grading with ``--expect-each 'class/{stem}'``, where each seed has a folder of outputs."""

import csv
import os

import pytest

from helpers import save

FLAT = ".....\n.....\n.OOO.\n.....\n.....\n"
UPRIGHT = ".....\n..O..\n..O..\n..O..\n.....\n"


@pytest.fixture(autouse=True)
def outputs(cli):
    for name, seed, after in ("flat", FLAT, UPRIGHT), ("upright", UPRIGHT, FLAT):
        save(f"seeds/{name}.txt", seed)
        save(f"class/{name}/a.txt", f"{seed}\n{after}")
        save(f"class/{name}/b.txt", f"{seed}\n{seed}")


def graded(cli, seeds, *options):
    done = cli("run", seeds, "-n", 1, "--expect-each", "class/{stem}", *options)
    assert "warning" not in done.err
    rows = csv.DictReader(done.out.splitlines())
    return done, [(row["checked"], row["status"]) for row in rows]


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_file_has_a_row(cli, jobs):
    done, rows = graded(cli, "seeds", "--jobs", jobs)
    assert done.status == 1
    assert rows == [
        ("class/flat/a.txt", "ok"),
        ("class/flat/b.txt", "mismatch"),
        ("class/upright/a.txt", "ok"),
        ("class/upright/b.txt", "mismatch"),
    ]


def test_one_seed_may_name_its_folder_so(cli):
    _, rows = graded(cli, "seeds/flat.txt")
    assert rows == [("class/flat/a.txt", "ok"), ("class/flat/b.txt", "mismatch")]


def test_an_absent_or_empty_folder_stops_no_other(cli):
    save("seeds/absent.txt", FLAT)
    save("seeds/empty.txt", FLAT)
    os.mkdir("class/empty")
    done, rows = graded(cli, "seeds")
    assert done.status == 2
    assert rows[:3] == [
        ("class/absent", "error"),
        ("class/empty", "error"),
        ("class/flat/a.txt", "ok"),
    ]
    assert "class/empty: the folder holds no files" in done.err
