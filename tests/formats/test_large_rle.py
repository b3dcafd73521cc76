"""RLE that is long enough to be read and written in several parts, against a plain loop."""

import re
from itertools import groupby

import numpy as np
import pytest

from lifebatch import Box, Grid, LifebatchError, Pattern
from lifebatch.core.cells.run_store import RunStore
from lifebatch.formats.rle import writing

from helpers import encoded, parse


def token(count, tag):
    return f"{count if count > 1 else ''}{tag}"


def plainly_spelled(cells):
    rows = []
    for row in cells.tolist():
        runs = "".join(token(len(list(run)), "bo"[alive]) for alive, run in groupby(row))
        rows.append(re.sub(r"\d*b$", "", runs))
    return re.sub(r"\$+", lambda ends: token(len(ends[0]), "$"), "$".join(rows)) + "!"


def soup_with(length, alive):
    """A soup in which one run, away from its first part, has just this length."""
    cells = np.random.default_rng(1).random((330, 640)) < 0.5
    cells[250, 9 : 11 + length] = not alive
    cells[250, 10 : 10 + length] = alive
    return cells


def assert_round_trip(cells):
    grid = Grid.from_numpy(cells)
    text = encoded(Pattern(grid=grid), "rle")
    _, *lines = (text.decode() if isinstance(text, bytes) else text).splitlines()
    assert "".join(lines) == plainly_spelled(cells)
    assert all(len(line) <= 70 and not line[-1].isdigit() for line in lines)
    assert encoded(Pattern(grid=Grid(RunStore(grid.runs()))), "rle") == text
    read = parse(text).grid
    np.testing.assert_equal(read.to_numpy(), cells)
    np.testing.assert_equal(read.to_numpy(Box(3, 5, 128, 300)), cells[5:305, 3:131])


@pytest.mark.parametrize("alive", [False, True])
@pytest.mark.parametrize("length", [7, 8, 9, 10, 63, 64, 99, 100, 256])
def test_a_long_run_in_a_soup(length, alive):
    assert_round_trip(soup_with(length, alive))


def test_an_empty_row_in_a_soup():
    cells = soup_with(1, True)
    cells[200] = False
    assert_round_trip(cells)


@pytest.mark.parametrize("alive", [False, True])
def test_long_runs_at_the_ends_of_rows(alive):
    cells = soup_with(1, True)
    cells[100:103, -20:] = alive
    cells[101:104, :20] = alive
    cells[200:202] = alive
    assert_round_trip(cells)


@pytest.mark.parametrize("shape", [(40_000, 1), (900, 64), (900, 65), (40, 3000)])
def test_a_soup_with_blank_bands(monkeypatch, shape):
    monkeypatch.setattr(writing, "SPELLED_CELLS", 3000)
    cells = np.random.default_rng(2).random(shape) < 0.5
    cells[len(cells) // 4 : len(cells) // 3] = False
    cells[[0, -1], [0, -1]] = True
    _, *lines = encoded(Pattern(grid=Grid.from_numpy(cells)), "rle").splitlines()
    assert "".join(lines) == plainly_spelled(cells)


@pytest.mark.parametrize(
    ("before", "after", "top", "far_cell"),
    [("", "1000000000000$o", 0, (0, 10**12 + 329)), ("o1000000000000$", "", 10**12, (0, 0))],
)
def test_a_soup_is_read_with_a_cell_far_from_it(before, after, top, far_cell):
    cells = soup_with(1, True)
    grid = parse(f"x = 0, y = 0\n{before}{plainly_spelled(cells)[:-1]}{after}!").grid
    assert grid.population == cells.sum() + 1
    assert grid.to_numpy(Box(*far_cell, 1, 1)).all()
    np.testing.assert_equal(grid.to_numpy(Box(0, top, 640, 330)), cells)


@pytest.mark.parametrize("count", ["0", "00", "000", "0000"])
def test_a_count_of_zero_is_refused_however_it_is_spelled(count):
    with pytest.raises(LifebatchError, match="a count of 0"):
        parse(f"x = 9, y = 1\no{count}bo!")


@pytest.mark.parametrize("count", ["07", "007", "1000", "256"])
def test_a_count_may_have_zeros_in_it(count):
    assert parse(f"x = 0, y = 0\n{count}o!").grid.population == int(count)
