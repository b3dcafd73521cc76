"""Plug-ins, found through real entry points."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lifebatch import exporters as registry

from helpers import EXAMPLES, GLIDER, GLIDER_CELLS, GUN, files, save, shifted, spawn

PLUG_INS = """
import sys
from lifebatch import Exporter, Option

class Counts(Exporter):
    "Populations."
    options = (Option("end_mark", "ends a line", "."),)
    def add(self, pattern):
        self.stream.write(f"{pattern.grid.population}{self.settings['end_mark']}".encode())
    def finish(self):
        self.stream.close()

class Raises(Counts):
    def finish(self):
        raise KeyError("oops")

class Exits(Counts):
    def finish(self):
        sys.exit(1)

class Tex(Counts):
    extensions = (".TeX", ".both", ".gif")

class Rival(Counts):
    extensions = [".both"]
"""
ENTRIES = {
    "counts": "Counts",
    "raises": "Raises",
    "exits": "Exits",
    "broken": "Absent",
    "odd": "sys",
    "tex": "Tex",
    "rival": "Rival",
}


@pytest.fixture
def installed(tmp_path_factory, monkeypatch):
    site = tmp_path_factory.mktemp("site")
    save(site / "extras.py", PLUG_INS)
    save(site / "extras-1.dist-info/METADATA", "Name: extras\nVersion: 1\n")
    lines = [f"{name} = extras:{target}" for name, target in ENTRIES.items()]
    save(site / "extras-1.dist-info/entry_points.txt", "\n".join([f"[{registry.GROUP}]", *lines]))
    monkeypatch.syspath_prepend(site)
    yield
    registry.load.cache_clear()


@pytest.mark.usefixtures("installed")
class TestInstalled:
    def test_one_runs_with_its_options_though_another_is_broken(self, cli):
        options = ("--export", "counts=-", "--set", "counts.end-mark=;")
        assert cli.ok("run", GUN, "-n", 2, *options) == "36;39;43;"

    def test_an_extension_chooses_one_unless_it_is_built_in(self, cli):
        cli.ok("run", GUN, "-n", 2, "-o", "a.tex", "-o", "a.gif", "--set", "tex.end-mark=;")
        assert Path("a.tex").read_text() == "36;39;43;"
        assert Path("a.gif").read_bytes().startswith(b"GIF89a")

    def test_the_listing(self, cli):
        listing = " ".join(cli.ok("exporters").split())
        assert "counts Populations." in listing
        assert "with exits, raises, rival, tex: counts.end-mark ends a line (default: .)" in listing
        assert "'broken' failed to load" in listing
        assert "gif.fps" in listing

    @pytest.mark.parametrize(
        ("options", "cause"),
        [
            ("--export raises=a", "exporter 'raises' failed: KeyError: 'oops'"),
            ("--export raises=a", "extras.py:15)"),
            ("--export exits=a", "exporter 'exits' failed"),
            ("--export broken=a", "'broken' failed to load: AttributeError"),
            ("--export odd=a", "not a lifebatch.Exporter"),
            ("--export cuonts=a", "did you mean 'counts'?"),
            ("--export counts=a --set counts.endmark=1", "did you mean 'end-mark'?"),
            ("-o a.both", "rival and tex write .both; choose one, as with --export rival=PATH"),
            ("-o a.xyz", ".tex"),
            ("-o a.xyz", "'broken' failed to load"),
            ("--export counts={gen}", "{gen} is for"),
        ],
    )
    def test_a_failure_is_named_and_leaves_no_file(self, cli, options, cause):
        assert cause in cli.refused("run", GUN, "--gif", "a.gif", *options.split())
        assert files() == []


@pytest.mark.parametrize(
    ("output", "extra"), [("--video=a.mp4", "video"), ("--plot=a.png", "plot")]
)
def test_a_missing_extra_is_named_before_the_seed_is_read(cli, monkeypatch, output, extra):
    monkeypatch.setattr(registry, "find_spec", lambda name: None)
    assert f"lifebatch[{extra}]" in cli.refused("run", "absent.rle", output)


def test_the_example_installs_and_runs():
    shutil.copytree(EXAMPLES / "tikz-exporter", "source")
    install = "-m pip install -q --no-deps --no-index --no-build-isolation --target site ./source"
    subprocess.run([sys.executable, *install.split()], check=True, capture_output=True)
    options = ("-n4", "--size=8", "--at=0,0", "-o", "a.tikz", "--set", "tikz.color=red")
    with spawn(
        "run", save("a.rle", GLIDER), *options, env={**os.environ, "PYTHONPATH": "site"}
    ) as run:
        assert run.communicate() == (b"", b"")
    figure = Path("a.tikz").read_text()
    fills = re.findall(r"fill\[red\] \((\d),(\d)\) rectangle \+\((\d),1\);", figure)
    boxes = [map(int, fill) for fill in fills]
    assert {(x + i, y) for x, y, width in boxes for i in range(width)} == shifted(
        GLIDER_CELLS, 1, 1
    )
    assert "(0,0) rectangle (8,8)" in figure
