"""No file is lost to an output, and a seed's outputs arrive all or none."""

import errno
import os
import signal
import sys
import time
from pathlib import Path

import pytest

import lifebatch
from lifebatch import LifebatchError
from lifebatch.files import claims, staging
from lifebatch.files.staging import StagedFiles

from helpers import GLIDER, drawn, files, needs_devices, needs_posix_files, parse, save, spawn


def contents():
    return {name: Path(name).read_text() for name in files()}


def test_numbered_files_spare_other_seeds(cli):
    save("e/gun.rle", GLIDER), save("e/gun2.rle", GLIDER)
    before = contents()
    assert "e/gun2.rle: it is a seed" in cli.refused(
        "run", "e", "-n", 5, "--final", "e/{stem}{gen}.rle"
    )
    assert contents() == before


def test_numbered_files_spare_each_other(cli):
    seeds = [save("a.rle", "#CXRLE Gen=10\n" + GLIDER), save("a1.rle", GLIDER)]
    assert "two outputs" in cli.refused("run", *seeds, "-n", 2, "--final", "o/{stem}{gen}.rle")
    assert files() == seeds


def test_numbers_that_are_known_only_after_the_run(cli):
    seeds = save("a.rle", "3o!"), save("a1.rle", "3o!")
    done = cli(
        "run",
        *seeds,
        "--until-stable",
        "-n",
        9,
        "--text",
        "{stem}{gen}.rle.txt",
        "--final",
        "{stem}{gen}.rle",
    )
    assert (done.status, "a1.rle: it is a seed" in done.err, Path("a1.rle").read_text()) == (
        2,
        True,
        "3o!",
    )
    assert "a0.rle.txt" not in files()


def test_a_read_only_file_is_not_replaced_through_a_number(cli, monkeypatch):
    save("2.rle", "older")
    monkeypatch.setattr(os, "access", lambda path, mode: not path.endswith("2.rle"))
    assert "no permission" in cli.refused("run", "-", "-n", 3, "--final", "{gen}.rle", stdin=GLIDER)
    with pytest.raises(LifebatchError, match="no permission"):
        lifebatch.export(parse(GLIDER), "final", "{gen}.rle", generations=3)
    assert contents() == {"2.rle": "older"}


@pytest.mark.parametrize("has_links", [True, False])
def test_a_failure_among_the_renames_puts_everything_back(monkeypatch, has_links):
    if not has_links:
        monkeypatch.setattr(os, "link", lambda *paths: os.stat("absent"))
    save("a", "older")
    outputs = StagedFiles()
    for path in ("a", "fresh/b", "c"):
        outputs.write(path, [b"new"])
    os.mkdir("c")
    with pytest.raises(LifebatchError, match=r"^c:"), outputs:
        pass
    assert (contents(), sorted(os.listdir())) == ({"a": "older"}, ["a", "c"])


def test_a_signal_waits_for_the_renames(monkeypatch):
    def interrupted(*paths, rename=os.replace):
        rename(*paths)
        signal.raise_signal(signal.SIGINT)

    outputs = StagedFiles()
    for path in (save("a", "older"), save("b", "older")):
        outputs.write(path, [b"new"])
    monkeypatch.setattr(os, "replace", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt), outputs:
        pass
    signal.signal(signal.SIGINT, before)
    assert contents() == {"a": "new", "b": "new"}


@needs_devices
def test_one_odd_entry_does_not_stop_a_batch(cli):
    (
        save("d/a.rle", GLIDER),
        save(f"d/{'n' * 250}.rle", GLIDER),
        os.mkfifo("d/pipe.rle"),
        os.mkdir("o"),
    )
    done = cli("run", "d", "--final", "o/{stem}-final.rle")
    assert (done.status, os.listdir("o")) == (2, ["a-final.rle"])
    assert ("too long" in done.err, "pipe.rle: not a regular file" in done.err) == (True, True)


@pytest.mark.parametrize("ignores_case", [True, pytest.param(False, marks=needs_posix_files)])
def test_names_that_differ_only_in_case(cli, monkeypatch, ignores_case):
    if ignores_case:
        monkeypatch.setattr(claims, "ignores_case", lambda folder: True)
    save("Q.rle", GLIDER), save("q.rle", GLIDER)
    assert cli("run", "Q.rle", "q.rle", "--final", "{stem}.txt").status == 2 * ignores_case
    assert cli("run", "Q.rle", "--text", "q.RLE").status == 2 * ignores_case


def test_a_missing_drive(monkeypatch):
    monkeypatch.setattr(os.path, "exists", lambda path: False)
    assert staging.nearest_folder("/a/b") == os.path.abspath("/")


def test_a_closed_pipe_as_windows_reports_it(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(BrokenPipeError), staging.blaming("-"):
        raise OSError(errno.EINVAL, "Invalid argument")


def test_pipes_that_do_not_block_lose_nothing():
    (reader, feed), (drain, writer) = os.pipe(), os.pipe()
    os.set_blocking(reader, False), os.set_blocking(writer, False), os.write(feed, b".O.\n")
    with (
        spawn("run", "-", "-n", 0, "--size", 999, stdin=reader, stdout=writer) as run,
        open(drain) as out,
    ):
        os.close(writer), os.close(reader)
        time.sleep(1), os.write(feed, b"..O\nOOO\n"), os.close(feed), time.sleep(0.2)
        assert (len(drawn(out.read())), run.wait()) == (5, 0)
