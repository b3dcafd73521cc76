"""Small tools that the tests share."""

import io
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import lifebatch
from lifebatch.cli import commands
from lifebatch.core.cells.tree_store import as_tree
from lifebatch.engines import chosen_vectors

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
GUN = EXAMPLES / "gun.rle"
COMMAND = [sys.executable, "-m", "lifebatch"]
GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
GLIDER_CELLS = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
BLACK_ON_WHITE = ("--alive-color", "black", "--dead-color", "white")
needs_speed = pytest.mark.skipif(not chosen_vectors(), reason="slow without the native engine")

IS_WINDOWS = sys.platform == "win32"
needs_devices = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no /dev and no FIFOs")
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
needs_limits = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no resource limits")
needs_posix_files = pytest.mark.skipif(
    IS_WINDOWS, reason="Windows lacks POSIX's permissions, free names and unprivileged links"
)
needs_pty = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no pseudo-terminals")
needs_sh = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no sh")
needs_signals = pytest.mark.skipif(IS_WINDOWS, reason="Windows cannot send POSIX signals")


def slow_if(is_slow, *values, **keywords):
    """A test's parameters, which are skipped if they are slow and there is no native engine."""
    return pytest.param(*values, marks=[needs_speed] * is_slow, **keywords)


def cells(grid):
    """The live cells of a grid or a pattern, as a set."""
    return {
        (x + step, y)
        for runs in getattr(grid, "grid", grid).runs()
        for x, y, length in zip(runs.x.tolist(), runs.y.tolist(), runs.length.tolist(), strict=True)
        for step in range(length)
    }


def drawn(picture):
    """The cells marked O in a picture whose rows are separated by white space."""
    rows = [row for row in picture.splitlines() if not row.startswith("!")]
    rows = " ".join(rows).split()
    return {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "O"}


def lit(array):
    return {(x, y) for y, x in np.argwhere(array).tolist()}


def shifted(live, dx, dy):
    return {(x + dx, y + dy) for x, y in live}


def grid_of(live):
    return lifebatch.Grid.from_cells(sorted(live))


def in_a_tree(grid):
    return lifebatch.Grid(as_tree(grid.store))


def noise(width, height, key=1, density=0.4):
    return np.random.default_rng(key).random((height, width)) < density


def parse(content, **keywords):
    data = content.encode() if isinstance(content, str) else content
    return lifebatch.read(io.BytesIO(data), **keywords)


def encoded(pattern, format):
    return b"".join(lifebatch.encode(pattern, format)).decode()


def save(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def files():
    return sorted(path.as_posix() for path in Path().rglob("*") if not path.is_dir())


def frames(path):
    """An animation as pairs of pixels and milliseconds."""
    with Image.open(path) as image:
        return [
            (np.array(frame.convert("RGB")), frame.info.get("duration", 0))
            for frame in ImageSequence.Iterator(image)
        ]


def dark(pixels):
    return lit(pixels.max(axis=2) < 64)


def shown(path, tick=100):
    """The dark pixels at each tick of an animation's clock."""
    return [dark(pixels) for pixels, delay in frames(path) for _ in range(round(delay / tick))]


def spawn(*arguments, **keywords):
    keywords = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **keywords}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **keywords)


def limiting(name, most):
    """What sets a resource limit, such as ``RLIMIT_AS``, in a process that is about to start."""
    import resource

    return lambda: resource.setrlimit(getattr(resource, name), (most, most))


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def states(grid):
    """Each cell of a grid or a pattern that is not 0, with its state."""
    grid = getattr(grid, "grid", grid)
    array, box = grid.to_states(), grid.bounds
    return {(x + box.x, y + box.y): int(array[y, x]) for x, y in lit(array)}


def mottled(width, height, count, key=1):
    """An array of states, mostly 0 and 1."""
    any_state = np.random.default_rng(key).integers(0, count, (height, width))
    return np.where(noise(width, height, key + 1), any_state, noise(width, height, key + 2))


def subcommands():
    return [commands.lifebatch.get_command(None, name) for name in commands.SUBCOMMANDS]


def table_rule(text, name="Mine"):
    return lifebatch.Rule(save(f"{name}.rule", text))
