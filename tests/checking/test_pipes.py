"""Output is read as it arrives, so a program that is slow or never stops can be checked."""

import io
import os
import sys
import threading
from contextlib import contextmanager

import pytest

from lifebatch.checking import expect_each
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


FLAT = ".....\n.....\n.OOO.\n.....\n.....\n\n"
UPRIGHT = ".....\n..O..\n..O..\n..O..\n.....\n\n"
needs_named_pipes = pytest.mark.skipif(sys.platform == "win32", reason="it has no named pipes")


def check_slowly(cli, monkeypatch, first, rest, pause):
    """The program prints ``first``, and ``rest`` after the pause, unless the check has ended."""
    monkeypatch.setattr(expect_each, "FIRST_PATIENCE", 0.01)
    os.mkfifo("pipe")
    has_ended = threading.Event()

    def program():
        with open("pipe", "wb", buffering=0) as pipe:
            pipe.write(first.encode())
            if not has_ended.wait(pause):
                pipe.write(rest.encode())

    thread = threading.Thread(target=program)
    thread.start()
    done = cli("run", "-", "-n", 3, "--expect-each", "pipe", stdin=FLAT)
    has_ended.set()
    thread.join()
    return done


@needs_named_pipes
@pytest.mark.parametrize("first", [FLAT * 2, "{(1, 2), (2, 2), (3, 2)}\n" * 3])
def test_a_wrong_program_is_not_waited_on(cli, monkeypatch, first):
    done = check_slowly(cli, monkeypatch, first, "\0", pause=10)
    assert (done.status, "generation 1 differs" in done.err) == (1, True)


@needs_named_pipes
@pytest.mark.parametrize("cut", [0, 15, 31, 49, 80])
def test_a_right_program_is_waited_on(cli, monkeypatch, cut):
    text = (FLAT + UPRIGHT) * 2
    assert check_slowly(cli, monkeypatch, text[:cut], text[cut:], pause=0.1).status == 0
