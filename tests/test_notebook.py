"""The library as a notebook uses it."""

import io
import re

import numpy as np
import pytest
from PIL import Image

import lifebatch
from lifebatch import Grid, LifebatchError, Pattern, World

from helpers import GLIDER_CELLS, GUN, files, frames, grid_of, lit


def test_a_pattern_shows_itself_as_png_would():
    pattern = lifebatch.export(lifebatch.read(GUN), "png", "a.png", generations=7)
    np.testing.assert_equal(frames(io.BytesIO(pattern._repr_png_())), frames("a.png"))


@pytest.mark.parametrize(("live", "size"), [(set(), (16, 16)), ({(0, 0), (2**50, 0)}, (2048, 1))])
def test_any_pattern_can_be_shown(live, size):
    assert Image.open(io.BytesIO(Pattern(grid=grid_of(live))._repr_png_())).size == size


def test_a_pattern_is_an_array():
    glider = lifebatch.read(":glider")
    assert lit(np.asarray(glider)) == GLIDER_CELLS
    assert (np.asarray(glider).dtype, np.asarray(glider, float).dtype) == (bool, float)
    assert np.asarray(World(glider, size=(9, 7)).snapshot()).shape == (7, 9)
    with pytest.raises(ValueError, match="copy"):
        np.asarray(glider, copy=False)


@pytest.mark.parametrize(("exporter", "path"), [("gif", "a.gif"), ("stats", "a.csv")])
def test_export_takes_a_stream_and_leaves_it_open(exporter, path):
    gun, stream = lifebatch.read(GUN), io.BytesIO()
    lifebatch.export(gun, exporter, stream, generations=5)
    assert files() == []
    lifebatch.export(gun, exporter, path, generations=5)
    with open(path, "rb") as file:
        assert stream.getvalue() == file.read()


def test_an_open_file_is_written_as_its_name_says():
    with open("{a}.rle", "wb") as file:
        last = lifebatch.export(lifebatch.read(GUN), "final", file)
    with open("{a}.rle", "rb") as file:
        assert file.read() == b"".join(lifebatch.encode(last, "rle"))
    with pytest.raises(LifebatchError, match="binary"):
        lifebatch.export(last, "text", io.StringIO())


def test_no_repr_shows_a_private_class():
    world = World(lifebatch.read(GUN))
    assert repr(world) == "<World at generation 0: 68x41 wrapped grid, rule B3/S23>"
    shown = repr([lifebatch.read(GUN), world.snapshot(), lifebatch.classify(world.snapshot())])
    assert set(re.findall(r"[A-Z]\w+", re.sub("'.*?'", "", shown))) <= {*lifebatch.__all__, "None"}
    assert "lifebatch." not in shown


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: lifebatch.read("absent.rle"),
        lambda: lifebatch.read(b"x = 1, y = 1, rule = B3/S23:T0,9\no!"),
        lambda: lifebatch.write(lifebatch.read(GUN), "absent/a.rle"),
        lambda: lifebatch.export(lifebatch.read(GUN), "gif", "a.png"),
        lambda: World(lifebatch.read(GUN), rule="B3/S23:T0,9"),
    ],
)
def test_an_error_is_of_a_public_class(mistake):
    with pytest.raises(LifebatchError) as caught:
        mistake()
    assert caught.type is LifebatchError


def test_an_operator_on_what_is_no_grid_is_a_type_error():
    with pytest.raises(TypeError):
        Grid.from_cells([(0, 0)]) | lifebatch.read(GUN)
