"""The two promises: programs keep working, and saved files keep opening."""

import inspect
import json
import re
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np
import pytest
from table_oracle import Table

import lifebatch
from lifebatch import exporters as registry
from lifebatch.cli.commands import lifebatch as group
from lifebatch.core.topology import PLANE

from helpers import GLIDER_CELLS, cells, lit, shifted, states, subcommands
from oracle import evolve, evolve_states

SNAPSHOT = Path(__file__).with_name("public_api.txt")
API_PAGE = Path(__file__).parents[1] / "docs" / "python.md"
SAVED = Path(__file__).with_name("saved")
OPERATORS = ("__and__", "__array__", "__bool__", "__eq__", "__or__", "__sub__", "_repr_png_")
GRIDS = {
    "wrap": ":T12,9",
    "dead": ":P12,9",
    "shifted": ":T12+5,9",
    "klein": ":K12*,9",
    "cross-surface": ":C12,9",
    "sphere": ":S12",
    "plane": "",
    "pattern": "",
}
TWO_SHIPS = {(x, y): state for x, state in {0: 1, 1: 2, 8: 2, 9: 1}.items() for y in (0, 1)}


def signature(function):
    """Names, kinds and defaults. Annotations are left out, since Pythons print them differently."""
    bare = [
        parameter.replace(
            annotation=parameter.empty,
            default="..." if inspect.isfunction(parameter.default) else parameter.default,
        )
        for parameter in inspect.signature(function).parameters.values()
        if not parameter.name.startswith("_")
    ]
    return str(inspect.Signature(bare))


def is_promised(name, member):
    """A class may have more members than users are promised, which are those in the docs."""
    is_recorded = re.search(rf"(?m)^{name}\.{member}\b", SNAPSHOT.read_text())
    is_documented = re.search(rf"(?m)^\| `{name}\b.*`{member}\b", API_PAGE.read_text("utf-8"))
    return bool(is_recorded or is_documented)


def class_lines(name, kind):
    if issubclass(kind, BaseException):
        yield f"class {name}({kind.__base__.__name__})"
        return
    yield f"class {name}{signature(kind)}"
    stored = {field.name for field in fields(kind)} if is_dataclass(kind) else set()
    for member in sorted(stored | set(vars(kind))):
        if is_promised(name, member):
            value = None if member in stored or member in OPERATORS else getattr(kind, member)
            yield f"{name}.{member}{signature(value) if callable(value) else ''}"


def public_lines():
    for name in lifebatch.__all__:
        value = getattr(lifebatch, name)
        yield from (
            class_lines(name, value) if isinstance(value, type) else [name + signature(value)]
        )
    for command in (group, *subcommands()):
        yield from (
            f"{command.name} {' '.join(p.opts)}" for p in command.params if p.opts[0][0] == "-"
        )
    for name in registry.BUILT_IN:
        yield f"--export {name}"
        yield from (f"--set {name}.{o.name}={o.default}" for o in registry.load(name).options)


def parameters(line):
    """Of a line with a signature: the positional ones, and the others, each with its default."""
    listed = re.findall(r"(?:[^,(]|\([^)]*\))+", line.partition("(")[2][:-1])
    listed = [parameter.strip() for parameter in listed]
    star = listed.index("*") if "*" in listed else len(listed)
    return listed[:star], set(listed[star + 1 :])


def serves(present, recorded):
    """Whether every use that a recorded line allows is allowed by a present one."""
    if "(" not in recorded or present.partition("(")[0] != recorded.partition("(")[0]:
        return present == recorded
    (positional, named), (old_positional, old_named) = parameters(present), parameters(recorded)
    kept = {p for p in named if p in old_named or p.partition("=")[0] in old_named}
    added = [*positional[len(old_positional) :], *named - kept]
    is_optional = all("=" in parameter or parameter.startswith("**") for parameter in added)
    return (
        positional[: len(old_positional)] == old_positional
        and len(kept) == len(old_named)
        and is_optional
    )


@pytest.mark.parametrize(
    ("present", "verdict"),
    [
        ("f(a, c=1, *, b=2, d=3)", True),
        ("f(a, *, b, d)", False),
        ("f(a)", False),
        ("f(z, *, b)", False),
    ],
)
def test_a_signature_may_only_gain_what_is_optional(present, verdict):
    assert serves(present, "f(a, *, b)") == verdict


def test_the_public_names_signatures_and_flags_only_grow(refresh):
    present, recorded = list(public_lines()), SNAPSHOT.read_text().splitlines()
    assert [old for old in recorded if not any(serves(line, old) for line in present)] == []
    new = [line for line in present if line not in recorded]
    if refresh:
        SNAPSHOT.write_text("\n".join([*recorded, *new, ""]))
    assert refresh or new == []


# Nothing rewrites these files. A release that changes a format adds a folder of its own.
@pytest.mark.parametrize("path", sorted(SAVED.glob("1.0/*")), ids=lambda path: path.name)
def test_a_saved_file_opens_whole(path):
    pattern, grid = lifebatch.read(path), path.name.partition(".")[0]
    x, y = {"plane": (-7, 2**40), "pattern": (0, 0)}.get(grid, (2, 5))
    assert cells(pattern) == {
        (x + 1, y),
        (x + 2, y + 1),
        (x, y + 2),
        (x + 1, y + 2),
        (x + 2, y + 2),
    }
    if path.suffix != ".lif":
        assert (str(pattern.rule), pattern.generation) == ("B36/S23", 41)
        assert ((pattern.topology or PLANE).suffix, pattern.topology is None) == (
            GRIDS[grid],
            grid == "pattern",
        )
        credit = ("Glider", ("Author: Richard Guy",)) if grid == "pattern" else ("", ())
        assert (pattern.name, pattern.comments) == credit


@pytest.mark.parametrize("path", sorted(SAVED.glob("[23].0/*-*")), ids=lambda path: path.name)
def test_a_saved_file_of_another_family_opens_whole(path):
    pattern, (family, grid) = lifebatch.read(path), path.name.partition(".")[0].split("-")
    rule, top = {
        "generations": ("345/2/36", 35),
        "deepest": ("2a/34/256", 255),
        "wide": ("R2,C30,M1,S3..5,B4..6,NN", 29),
        "listed": ("R3,C0,S2,5-9,B4-6,NC", 1),
        "wireworld": ("WireWorld", 3),
        "two": ("Two", 1),
        "many": ("Many", 255),
    }[family]
    x, y = {"plane": (-7, 2**40), "pattern": (0, 0)}.get(grid, (2, 5))
    drawn = {(1, 0): 1, (2, 1): 2, (0, 2): 24, (1, 2): 25, (2, 2): top}
    assert states(pattern) == {(x + i, y + j): min(top, state) for (i, j), state in drawn.items()}
    assert (str(pattern.rule), pattern.generation) == (rule, 41)
    assert ((pattern.topology or PLANE).suffix, pattern.topology is None) == (
        GRIDS[grid],
        grid == "pattern",
    )


@pytest.mark.parametrize("path", sorted(SAVED.glob("3.0/board.*")), ids=lambda path: path.name)
def test_a_saved_board_opens_whole(path):
    board = lifebatch.World(lifebatch.read(path)).snapshot()
    assert (cells(board), (board.topology or PLANE).suffix) == (
        shifted(GLIDER_CELLS, 2, 5),
        ":T12,9",
    )


@pytest.mark.parametrize("name", ["board.png", "board.npy"])
def test_a_saved_picture_or_array_opens_whole(name):
    pattern = lifebatch.read(SAVED / "4.0" / name)
    assert (pattern.box.size_text, cells(pattern)) == ("12x9", shifted(GLIDER_CELLS, 2, 5))


@pytest.mark.parametrize("path", sorted(SAVED.glob("4.0/own-*")), ids=lambda path: path.name)
def test_a_saved_file_runs_on_under_the_table_that_it_carries(path):
    table = Table(
        3, "vonNeumann", "none", {}, [[0, 0, 0, 0, 1, 1], [1, 0, 0, 0, 0, 2], [2] + [0] * 5]
    )
    grid = path.stem.partition("-")[2]
    x, y, size = (2, 5, (12, 9)) if grid == "wrap" else (0, 0, None)
    seed = {(x + 1, y): 1, (x + 2, y + 1): 2, (x, y + 2): 1, (x + 1, y + 2): 2, (x + 2, y + 2): 1}
    generation = 0 if grid == "pattern" else 5

    pattern = lifebatch.read(path)
    assert (str(pattern.rule), pattern.generation) == ("Own", generation)
    assert (pattern.topology or PLANE).suffix == GRIDS[grid]
    assert states(pattern) == table.evolve(seed, generation, size)

    world = lifebatch.World(pattern, edges="none" if grid == "pattern" else None)
    world.advance(4)
    assert states(world.snapshot()) == table.evolve(seed, generation + 4, size)


def test_a_saved_lif_keeps_its_rule():
    pattern = lifebatch.read(SAVED / "4.0" / "highlife.lif")
    assert (str(pattern.rule), cells(pattern)) == ("B36/S23", evolve(GLIDER_CELLS, 4, "B36/S23"))


@pytest.mark.parametrize("path", sorted(SAVED.glob("4.0/wolfram.*")), ids=lambda path: path.name)
def test_a_saved_file_under_wolframs_rule_opens_whole(path):
    # A live cell stays. A dead one is born by the three above it, which are the highest bits.
    rule_30 = bytes(bool(block & 16 or 30 >> (block >> 6) & 1) for block in range(512))
    pattern = lifebatch.read(path)
    assert (str(pattern.rule), cells(pattern)) == ("W30", evolve({(0, 0)}, 5, rule_30))
    assert pattern.generation == (0 if path.suffix == ".lif" else 5)


def test_a_saved_far_macrocell_of_states_opens_whole():
    def flown(distance):
        return {(x + (distance if x > 4 else -distance), y): s for (x, y), s in TWO_SHIPS.items()}

    assert evolve_states(TWO_SHIPS, 1, born={2}, stay=set(), count=3) == flown(1)
    pattern = lifebatch.read(SAVED / "4.0" / "far.mc")
    assert (str(pattern.rule), pattern.generation) == ("/2/3", 2**40)
    listed = json.loads(b"".join(lifebatch.encode(pattern, "json")))["cells"]
    assert {(x, y): state for x, y, state in listed} == flown(2**40)


def test_a_saved_array_of_generations_is_still_a_golden_file(cli):
    path, seed = SAVED / "4.0" / "generations.npy", shifted(GLIDER_CELLS, 2, 5)
    assert list(map(lit, np.load(path))) == [evolve(seed, n, size=(12, 9)) for n in range(5)]
    cli.ok("run", ":glider", "-n", "4", "--size", "12x9", "--at", "2,5", "--expect-each", str(path))


def test_a_saved_picture_by_age_opens_without_its_trail_lines_and_counter():
    pattern = lifebatch.read(SAVED / "4.0" / "age.png")
    later = evolve(shifted(GLIDER_CELLS, 2, 5), 4, size=(12, 9))
    assert (pattern.box.size_text, cells(pattern)) == ("12x9", later)


@pytest.mark.parametrize("name", ["states.png", "states.npy"])
def test_a_saved_picture_or_array_keeps_its_states(cli, name):
    cli.ok("run", str(SAVED / "4.0" / name), "--rule", "/2/3", "-n", "0", "-o", "board.rle")
    seed = {(x + 1, y + 3): state for (x, y), state in TWO_SHIPS.items()}
    later = evolve_states(seed, 2, born={2}, stay=set(), count=3, size=(12, 9))
    assert states(lifebatch.read("board.rle")) == later
