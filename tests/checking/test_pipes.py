"""Output is read as it arrives, so a program that is slow or never stops can be checked."""

import io
import os
from contextlib import contextmanager

import pytest

from lifebatch.checking.printed import Printed
from lifebatch.files import decoding


@contextmanager
def open_pipe(text):
    """The reading end of a pipe whose program has printed this much, and has not stopped."""
    reader, writer = os.pipe()
    with open(reader, "rb") as stream, open(writer, "wb", buffering=0) as program:
        program.write(text.encode())
        yield stream


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\x1b[E", "\x1b[1E"])
def test_whole_lines_are_given_at_once(line_end):
    with open_pipe(f".O.{line_end}O..{line_end}..") as stream:
        printed = Printed("-", stream)
        assert [next(printed.blocks(99)) for _ in range(2)] == [b".O.\nO..\n"] * 2


@pytest.mark.parametrize("size", range(1, 8))
def test_a_line_end_may_lie_across_two_reads(monkeypatch, size):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", size)
    stream = io.BytesIO(b"......\x1b[1EO\r\n\x1b[E..O..\x1b[EOO")
    assert b"".join(decoding.blocks_of(stream, 99)) == b"......\nO\n\n..O..\nOO"
