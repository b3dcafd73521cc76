import gzip
import os
import stat
import threading
from pathlib import Path

import pytest

from lifebatch import LifebatchError
from lifebatch.files import OutputPath
from lifebatch.files.claims import Claims
from lifebatch.files.staging import StagedFiles, sweep

from helpers import files, needs_devices, needs_posix_files, save


def write(*paths):
    with StagedFiles() as outputs:
        for path in paths:
            outputs.write(path, [b"new"])


def test_a_failure_keeps_every_older_file_and_leaves_nothing():
    def pieces():
        yield b"half"
        raise KeyboardInterrupt

    def both():
        with StagedFiles() as outputs:
            outputs.write("a", [b"new"])
            outputs.write("deep/b", pieces())

    save("a", "older")
    with pytest.raises(KeyboardInterrupt):
        both()
    assert (os.listdir(), Path("a").read_text()) == (["a"], "older")


@needs_posix_files
def test_links_and_permissions_are_kept():
    os.chmod(save("real/a", "older"), 0o640)
    os.symlink("real/a", "link")
    write("link", "fresh")
    assert (os.readlink("link"), Path("real/a").read_text()) == ("real/a", "new")
    assert stat.S_IMODE(os.stat("real/a").st_mode) == 0o640
    assert os.stat("fresh").st_mode == os.stat(save("usual", "")).st_mode


@needs_devices
def test_a_pipe_is_written_directly():
    os.mkfifo("pipe")
    writer = threading.Thread(target=write, args=["pipe"])
    writer.start()
    assert Path("pipe").read_bytes() == b"new"
    writer.join()
    assert stat.S_ISFIFO(os.stat("pipe").st_mode)


def test_an_open_descriptor_is_not_truncated():
    with open(save("log", "older "), "ab") as log:
        write(f"/dev/fd/{log.fileno()}")
    assert Path("log").read_text() == "older new"


def test_gzip_is_the_same_every_time():
    write("a.gz", "b.gz")
    assert Path("a.gz").read_bytes() == Path("b.gz").read_bytes()
    assert gzip.decompress(Path("a.gz").read_bytes()) == b"new"
    assert Path("a.gz").read_bytes()[4:8] == bytes(4)


def test_two_writers_of_one_path_each_leave_a_whole_file():
    with StagedFiles() as first, first.open("a") as stream:
        stream.write(b"the longer ")
        write("a")
        stream.write(b"one")
    assert (files(), Path("a").read_text()) == (["a"], "the longer one")


def test_the_longest_name_fits():
    write("n" * 255)
    assert files() == ["n" * 255]


def test_a_sweep_takes_only_its_own_leavings():
    mine, theirs = StagedFiles("mine"), StagedFiles("theirs")
    mine.write("out/a", [b""])
    os.mkdir("out")
    theirs.write("out/b", [b""])
    sweep("mine", ["out/a"])
    theirs.commit()
    assert files() == ["out/b"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("./taken", "two outputs"),
        ("./seed", "a seed"),
        ("missing/a", "missing"),
        ("seed/a", "not a folder"),
        (".", "a folder"),
        ("", "empty"),
        ("/dev/stdout", "two outputs"),
    ],
)
def test_claims(path, cause):
    claims = Claims([save("seed", "")])
    for taken in ("taken", "-", os.devnull, os.devnull):
        claims.claim(taken)
    with pytest.raises(LifebatchError, match=cause):
        claims.claim(path)


@needs_posix_files
def test_a_link_to_a_seed_is_that_seed():
    os.symlink(save("seed", ""), "alias")
    with pytest.raises(LifebatchError, match="a seed"):
        Claims(["seed"]).claim("alias")


def test_no_permission(monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write anywhere
    with pytest.raises(LifebatchError, match="no permission"):
        Claims().claim("a")


def test_braces_in_a_seed_name_are_not_fields():
    assert OutputPath("{stem}-{gen}", "{gen}", "").filled("7") == "{gen}-7"
