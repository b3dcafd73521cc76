"""-o, which chooses an exporter by the extension."""

import subprocess
import sys
from pathlib import Path

import pytest

from helpers import GLIDER, GUN, files, needs_devices, save


@pytest.mark.parametrize(
    ("flag", "extension"),
    [
        ("--gif", "GIF"),
        ("--png", "png"),
        ("--video", "webp"),
        ("--jsonl", "jsonl.gz"),
        ("--final", "json"),
        ("--final", "csv"),
        ("--final", "Rle.GZ"),
    ],
)
def test_it_writes_what_the_flag_does(cli, flag, extension):
    assert cli.ok("run", GUN, "-n", 3, "-o", f"a.{extension}") == ""
    cli.ok("run", GUN, "-n", 3, flag, f"b.{extension}")
    assert Path(f"a.{extension}").read_bytes() == Path(f"b.{extension}").read_bytes()


def test_any_number_with_fields(cli):
    seeds = save("a.rle", GLIDER), save("b.rle", GLIDER)
    cli.ok("run", *seeds, "-n", 1, "-o", "{stem}{gen}.png", "--output", "{stem}.gif")
    made = {"a.gif", "a0.png", "a1.png", "b.gif", "b0.png", "b1.png"}
    assert set(files()) == {"a.rle", "b.rle", *made}


def test_a_dash_is_the_final_state(cli):
    assert cli.ok("run", GUN, "-o", "-", "-o", "a.png") == cli.ok("run", GUN)
    assert cli.ok("run", GUN, "-o", "-", "--to", "rle") == cli.ok("run", GUN, "--to", "rle")


@needs_devices
def test_a_device_needs_no_extension(cli):
    assert cli.ok("run", GUN, "-o", "/dev/null") == ""


def test_a_pattern_file_may_replace_its_own_seed(cli):
    cli.ok("run", save("a.rle", GLIDER), "-n", 4, "-o", "a.rle")
    assert "Gen=4" in Path("a.rle").read_text()


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("-o a.docx", "a.docx: -o cannot write .docx; use .gif, .mp4"),
        ("-o a.docx", ".rle"),
        ("-o a", "needs an extension"),
        ("-o {gen}.gif", "{gen} is for"),
        ("-o a.gif --gif a.gif", "a.gif"),
    ],
)
def test_refusals(cli, typed, words):
    assert words in cli.refused("run", GUN, *typed.split())
    assert not files()


def test_a_built_in_extension_loads_no_other_exporter_and_looks_for_no_plug_in():
    program = """
import sys
from lifebatch import exporters
from lifebatch.cli.run import run
del exporters._plug_ins
assert run.main([":glider", "-o", "a.gif"], standalone_mode=False) == 0
assert "lifebatch.exporters.video" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    assert files() == ["a.gif"]


def test_the_short_help_leads_with_it(cli):
    _, options = cli.ok("run", "-h").split("Common options:\n")
    assert options.split()[0] == "-o,"
    assert "--rule" in options
