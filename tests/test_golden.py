"""Every exporter, through the command line. A case is a file in golden/; --refresh rewrites them.

Each golden file is also decoded here, with none of the product's code, and checked against the
oracle. So a refresh cannot record a wrong answer.
"""

import json
import re
import shutil
import tomllib
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest

import oracle
from helpers import dark, drawn, frames, lit, needs_pty, save, shifted, shown
from terminal import Terminal

GOLDEN = Path(__file__).with_name("golden")
DEFAULTS = {"rule": "B3/S23", "edges": "wrap", "every": 1}
SCALE = 4


def from_rle(text):
    x, y = left, _ = tuple(map(int, re.search(r"Pos=(-?\d+),(-?\d+)", text).groups()))
    live = set()
    for count, tag in re.findall(r"(\d*)([bo$])", "".join(text.splitlines()[2:])):
        count = int(count or 1)
        live |= {(x + step, y) for step in range(count) if tag == "o"}
        x, y = (left, y + count) if tag == "$" else (x + count, y)
    return live


def from_macrocell(text):
    nodes = [set()]
    for line in text.splitlines()[3:]:
        if line[0].isdigit():
            level, *children = map(int, line.split())
            half = 2 ** (level - 1)
            parts = (shifted(nodes[c], i % 2 * half, i // 2 * half) for i, c in enumerate(children))
            nodes.append(set().union(*parts))
        else:
            nodes.append(drawn(line.replace("*", "O").replace("$", ". ")))
    return shifted(nodes[-1], -half, 1 - half)


def from_text(text):
    place = re.search(r"plane at (-?\d+),(-?\d+)", text)
    return shifted(drawn(text), *map(int, place.groups() if place else (0, 0)))


def from_screen(text):
    halves = {" ": "", "\u2580": "0", "\u2584": "1", "\u2588": "01"}
    rows = re.findall(r"m([ \u2580\u2584\u2588]+)\x1b", text)
    marks = [(x, y, mark) for y, row in enumerate(rows) for x, mark in enumerate(row)]
    return {(x, 2 * y + int(half)) for x, y, mark in marks for half in halves[mark]}


def unscaled(pixels):
    return {(x // SCALE, y // SCALE) for x, y in pixels if x % SCALE == y % SCALE == SCALE // 2}


def states_in(path, origin):
    """The generations that a file shows, as sets of cells."""
    if path.suffix == ".png":
        return [unscaled(dark(frames(path)[0][0]))]
    if path.suffix in (".gif", ".webp", ".apng"):
        return list(map(unscaled, shown(path)))
    if path.suffix in (".mp4", ".webm"):
        facts, *decoded = imageio_ffmpeg.read_frames(str(path))
        shape = (*facts["size"][::-1], 3)
        return [unscaled(dark(np.frombuffer(rgb, np.uint8).reshape(shape))) for rgb in decoded]
    text = path.read_text(encoding="utf-8")
    return {
        ".rle": lambda: [shifted(from_rle(text), *origin)],
        ".mc": lambda: [shifted(from_macrocell(text), *origin)],
        ".json": lambda: [set(map(tuple, json.loads(text)["cells"]))],
        ".jsonl": lambda: [set(map(tuple, json.loads(x)["cells"])) for x in text.splitlines()],
        ".csv": lambda: [lit(np.loadtxt(path, delimiter=","))],
        ".matrix": lambda: [lit(np.array(json.loads(text)))],
        ".lif": lambda: [{tuple(map(int, line.split())) for line in text.splitlines()[1:]}],
        ".cells": lambda: [from_text(text)],
        ".txt": lambda: [from_text(part) for part in re.split(r"(?=!)", text)[1:]],
        ".ansi": lambda: list(map(from_screen, text.split("generation")[:-1])),
    }[path.suffix]()


def check_chart(path, populations):
    """By the line alone, since matplotlib's lettering differs between its releases."""
    y, x = np.nonzero((frames(path)[0][0] == (0x2B, 0x5F, 0xAD)).all(axis=2))
    heights = [
        -y[np.abs(x - at).argmin()] for at in np.linspace(x.min(), x.max(), len(populations))
    ]
    assert np.corrcoef(heights, populations)[0, 1] > 0.99


def check_against_the_oracle(path, case):
    rows, last = case["seed"].split(), case["generations"]
    size = None if case["edges"] == "none" else (len(rows[0]), len(rows))
    exported = [*range(0, last, case["every"]), last]
    world = {"rule": case["rule"], "size": size, "wrap": case["edges"] == "wrap"}
    states = [oracle.evolve(drawn(case["seed"]), count, **world) for count in exported]
    if "--plot" in case["options"]:
        check_chart(path, list(map(len, states)))
    elif "--stats" in case["options"]:
        changes = zip(exported, states, [states[0], *states], strict=False)
        want = [n for g, now, was in changes for n in (g, len(now), len(now - was), len(was - now))]
        assert list(map(int, re.findall(r"\d+", path.read_text()))) == want
    else:
        origin = (size[0] // 2, size[1] // 2) if size else (0, 0)
        is_still = case["options"].endswith(("--final", "--png"))
        assert states_in(path, origin) == (states[-1:] if is_still else states)


def marked(path):
    marks = [needs_pty] if "--play" in path.read_text() else []
    return pytest.param(path, marks=marks, id=path.stem)


@pytest.mark.parametrize("path", [marked(path) for path in sorted(GOLDEN.glob("*.toml"))])
def test_golden(cli, refresh, monkeypatch, path):
    case = DEFAULTS | tomllib.loads(path.read_text())
    fresh, golden = Path(case["golden"]), GOLDEN / case["golden"]
    settings = [f"--{key}={case[key]}" for key in ("generations", *DEFAULTS)]
    command = ("run", save("seed", case["seed"]), "-q", *settings, *case["options"].split())
    if "--play" in command:
        monkeypatch.delenv("NO_COLOR", raising=False)
        save(fresh, Terminal(*command).finish())
    else:
        cli.ok(*command, fresh)
    check_against_the_oracle(fresh, case)
    if refresh:
        shutil.copy(fresh, golden)
    check_against_the_oracle(golden, case)
    if fresh.suffix in (".gif", ".png", ".webp", ".apng"):
        if "--plot" not in command:
            np.testing.assert_equal(frames(fresh), frames(golden))
    elif fresh.suffix not in (".mp4", ".webm"):
        assert fresh.read_bytes() == golden.read_bytes()
