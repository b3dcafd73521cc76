"""The table of formats: what a new one needs, and what a run loads."""

import gzip
import io
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import lifebatch
from lifebatch import Grid, Pattern, formats
from lifebatch.files import decoding

from helpers import GLIDER_CELLS, cells

SIGN = b"\0\xff\r\n"


def read_pairs(source):
    numbers = source.data.removeprefix(SIGN)
    return Pattern(grid=Grid.from_cells(list(zip(numbers[::2], numbers[1::2], strict=True))))


def write_pairs(pattern):
    yield SIGN
    yield from map(bytes, sorted(cells(pattern)))


@pytest.fixture
def binary_format(monkeypatch):
    """A module with only ``read`` and ``write``, and its row. Each cell is two bytes."""
    monkeypatch.setitem(sys.modules, "pairs", SimpleNamespace(read=read_pairs, write=write_pairs))
    row = formats.Format("pairs", "pairs", (".pairs",), sign=b"^" + SIGN, is_binary=True)
    monkeypatch.setattr(formats, "FORMATS", (*formats.FORMATS, row))
    monkeypatch.setitem(formats.BY_NAME, "pairs", row)
    monkeypatch.setitem(formats.BY_EXTENSION, ".pairs", row)


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_a_binary_format_is_a_module_and_a_row(cli, binary_format, packed):
    cli.ok("convert", ":glider", "glider.pairs")
    data = Path("glider.pairs").read_bytes()
    assert data == SIGN + bytes([0, 2, 1, 0, 1, 2, 2, 1, 2, 2])
    Path("seed").write_bytes(packed(data))
    assert cells(lifebatch.read("seed")) == GLIDER_CELLS
    assert "pairs" in cli.ok("info", "seed")
    cli.ok("run", "seed", "-n", 4, "--edges", "none", "--final", "later.pairs")
    assert cells(lifebatch.read("later.pairs")) == {(x + 1, y + 1) for x, y in GLIDER_CELLS}


@pytest.mark.parametrize("data", [b"P4 8 2\n\r\0", b"\xef\xbb\xbfP1 8 2 00001101 00000000"])
def test_a_pbm_goes_by_the_name_text(data):
    pattern, format = formats.decode("seed", lambda: data, pytest.fail, formats.ReadOptions())
    assert format.name == "text"
    assert cells(pattern) == {(4, 0), (5, 0), (7, 0)}


def test_a_file_of_only_a_byte_order_mark_gets_one_line(tmp_path):
    seed = tmp_path / "seed"
    seed.write_bytes(b"\xef\xbb\xbf")
    command = [sys.executable, "-m", "lifebatch", "info", seed]
    (line,) = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert line.endswith("the file is empty")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_lines_are_decoded_as_they_come(encoding):
    stream = io.BytesIO(("\N{FULL BLOCK}.\r\n" * 1_000_000).encode(encoding))
    assert next(decoding.blocks_of(stream, 99)).startswith("\N{FULL BLOCK}.\n".encode())
    assert stream.tell() < len(stream.getvalue()) // 10
