"""The docs and the examples are run. So are the README's commands, by CI.

A block marked ``sh`` or ``python`` is run, in order, beside a copy of examples/. A ``text`` block
straight after it is what it must print. A block marked ``bash`` needs more than a test has.
Windows has no ``sh``, so there only the Python is run.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import numpy as np
import pytest

import lifebatch
from lifebatch.cli.commands import lifebatch as group

import oracle
from helpers import (
    EXAMPLES,
    GUN,
    IS_WINDOWS,
    ROOT,
    cells,
    drawn,
    frames,
    needs_sh,
    needs_speed,
    slow_if,
    subcommands,
)

PAGES = [ROOT / name for name in ("README.md", "CONTRIBUTING.md", "CHANGELOG.md")]
PAGES += sorted((ROOT / "docs").glob("*.md"))
BLOCK = re.compile(
    r"^```(sh|python)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL
)
REFERENCE = re.compile(r"(?<=<!-- generated -->\n).*", re.DOTALL)
GALLERY = re.findall(r"(?m)^\| `(.*)` \| !\[.*\]\((.*)\) \|$", PAGES[0].read_text(encoding="utf-8"))
WITH_A_CENSUS_OR_A_FAR_RUN = ("README.md", "analysis.md", "grids.md", "searching.md")
each_page = pytest.mark.parametrize(
    "page", [slow_if(page.name in WITH_A_CENSUS_OR_A_FAR_RUN, page, id=page.name) for page in PAGES]
)


@each_page
def test_the_code_runs_and_prints_what_is_shown(page, refresh):
    shutil.copytree(EXAMPLES, "examples")
    script = []

    def with_its_output(block):
        language, code, shown = block.groups()
        if language == "sh" and IS_WINDOWS:
            return block[0]
        if language == "python":  # later blocks build on earlier ones
            script.append(f"print('---')\n{code}")
        python = [sys.executable, "-c", "".join(script)]
        command = ["sh", "-ec", code] if language == "sh" else python
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert done.returncode == 0, done.stdout
        printed = done.stdout.rpartition("---\n")[2] if language == "python" else done.stdout
        return block[0].removesuffix(f"{shown}```") + f"{printed}```" if shown else block[0]

    text = BLOCK.sub(with_its_output, page.read_text(encoding="utf-8"))
    if refresh:
        page.write_text(text, encoding="utf-8")
    assert text == page.read_text(encoding="utf-8")


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


@each_page
def test_links_to_a_section_name_a_heading(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)#([^)]+)\)", page.read_text(encoding="utf-8")):
        text = (page.parent / (target or page.name)).read_text(encoding="utf-8")
        headings = re.findall(r"(?m)^#+ (.*)", text.lower())
        assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_files_that_contributing_names_exist():
    page = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    names = re.findall(r"`([\w/]+\.(?:py|pyi|c|h|txt))`", page)
    folders = (ROOT / "src", ROOT / "tests", ROOT / "tools")
    paths = [path for folder in folders for path in folder.rglob("*")]
    assert names
    assert [name for name in names if not any(path.match(name) for path in paths)] == []


def test_the_command_reference_is_the_help(refresh):
    top = click.Context(group, info_name="lifebatch", terminal_width=100, **group.context_settings)
    contexts = [top, *(click.Context(each, top, each.name) for each in subcommands())]
    generated = "".join(f"\n## {c.command_path}\n\n```\n{c.get_help()}\n```\n" for c in contexts)
    page = ROOT / "docs" / "commands.md"
    if refresh:
        page.write_text(REFERENCE.sub(lambda _: generated, page.read_text()))
    assert REFERENCE.search(page.read_text())[0] == generated


def test_the_picture_in_the_readme_is_what_its_command_makes(cli, refresh):
    cli.ok("run", GUN, "--generations", 100, "--gif", "out.gif")
    if refresh:
        shutil.copy("out.gif", ROOT / "docs" / "gun.gif")
    np.testing.assert_equal(frames("out.gif"), frames(ROOT / "docs" / "gun.gif"))


@pytest.mark.parametrize(("line", "picture"), GALLERY)
def test_each_picture_in_the_gallery_is_what_its_line_makes(cli, refresh, line, picture):
    *_, made = arguments = line.split()
    cli.ok("run", *arguments)
    if refresh:
        shutil.copy(made, ROOT / picture)
    if made.endswith(".svg"):
        assert Path(made).read_text() == (ROOT / picture).read_text()
    else:
        np.testing.assert_equal(frames(made), frames(ROOT / picture))


@needs_speed
def test_the_search_saves_and_draws_the_soup_that_it_found(cli, refresh):
    page = (ROOT / "docs" / "searching.md").read_text(encoding="utf-8")
    best = re.search(r"```text\nsoup-(\d+),", page)[1]
    cli.ok(*re.search(rf"lifebatch (run --soup {best} .*)", page)[1].split())
    cli.ok(*re.search(r"lifebatch (.* --png best.png)", page)[1].split())
    if refresh:
        shutil.copy("best.png", ROOT / "docs" / "best.png")
    np.testing.assert_equal(frames("best.png"), frames(ROOT / "docs" / "best.png"))


@needs_sh
def test_the_pipeline_example():
    facts = json.loads(subprocess.check_output(["sh", EXAMPLES / "pipeline.sh"]))
    live = cells(lifebatch.World(lifebatch.read(GUN)).snapshot())
    for generations, rule in ((60, "B3/S23"), (30, "B36/S23")):
        live = oracle.evolve(live, generations, rule, (68, 41))
    assert (facts["generation"], facts["rule"], facts["population"]) == (90, "B36/S23", len(live))


@needs_sh
def test_the_regression_example_passes_and_its_golden_files_are_right():
    suite = EXAMPLES / "regression"
    assert subprocess.run(["sh", suite / "check.sh"], capture_output=True).returncode == 0
    assert (
        subprocess.run(["sh", suite / "check.sh", "-n", "61"], capture_output=True).returncode == 1
    )
    for path in (suite / "patterns").iterdir():
        start = lifebatch.World(lifebatch.read(path)).snapshot()
        want = oracle.evolve(cells(start), 60, str(start.rule), (start.box.width, start.box.height))
        assert cells(lifebatch.read(suite / "golden" / f"{path.stem}.rle")) == want


def test_the_example_of_a_wrapping_bug_is_caught_by_its_own_line():
    line = re.search(r"python .*", (EXAMPLES / "buggy_life.py").read_text())[0]
    done = subprocess.run(line, shell=True, cwd=EXAMPLES, capture_output=True, text=True)
    start = drawn((EXAMPLES / "board.txt").read_text())
    # It is right until the bottom row needs to count a cell in the top one.
    first = next(
        n for n in range(20) if any(y == 0 for _, y in oracle.evolve(start, n, size=(8, 7)))
    )
    assert done.returncode == 1
    assert f"generation {first + 1} differs" in done.stderr


def test_the_workflow_example_runs_its_check():
    shutil.copytree(EXAMPLES / "regression", ".", dirs_exist_ok=True)
    line = re.search(r"run: (lifebatch .*)", Path("workflow.yml").read_text())[1]
    subprocess.run(line, shell=True, check=True)
    assert 'tests="3" failures="0"' in Path("junit.xml").read_text()


def test_the_pytest_example_is_shown_as_it_is():
    _, _, code = (EXAMPLES / "check_in_place_life.py").read_text().partition("\n\n")
    assert f"```py\n{code}```" in (ROOT / "docs" / "checking.md").read_text(encoding="utf-8")
