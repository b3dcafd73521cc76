"""What other programs print: many generations in one file, for ``--expect-each`` and ``check``.

``Printed`` is such a file or pipe. Each of these ways to read it gives one board at a time.

- ``sections`` cuts it at titles and empty lines, and reads each part as it would a seed. That takes
  our own text and JSON, lists of coordinates and any number of states, on any grid.
  ``cell_sets`` reads Python's sets of coordinates for it.
- ``known_size`` looks for the boards of a run in any text at all. ``unknown_size`` has no run to
  go by, and asks under which reading each board follows from the one before (``stepping``).
  Both choose among ``candidates``, in which ``views`` cleans the lines, ``rows`` reads each one,
  and ``layouts`` groups the rows into boards.
- ``arrays`` reads NumPy's file of boards.
"""

import io
import re
import select
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import IO, Any

from lifebatch.errors import naming
from lifebatch.files import decoding
from lifebatch.limits import MAX_FILE_BYTES

KEPT_BYTES = 8 << 20  # of a pipe, besides what its reader asks for


class StalledError(Exception):
    """A pipe has been waited on for as long as its reader would. It can be read again."""


class Printed:
    """A program's output, which can be read from its start more than once, one reading at a time.

    A pipe cannot be rewound, so its start is kept. Once more than that has passed, it is spent.
    """

    def __init__(self, name: str, stream: IO[bytes]) -> None:
        self.name = name
        self._stream = stream
        self._start = stream.tell() if stream.seekable() else None
        self.is_a_pipe = self._start is None
        self._kept = bytearray()
        self._most_kept = KEPT_BYTES
        self.is_spent = False
        self.patience: float | None = None  # the seconds of waiting that are left, if limited

    def keep_more(self, size: int) -> None:
        self._most_kept = max(self._most_kept, KEPT_BYTES + size)

    def blocks(self, longest_line: int) -> Iterator[bytes]:
        """The whole lines that have arrived, as ``decoding.blocks_of`` gives them."""
        with decoding.reading():
            yield from decoding.blocks_of(self._from_the_start(), longest_line)

    @cached_property
    def npy(self) -> bytes | None:
        """The whole file if it is NumPy's, which has no lines."""
        with naming(self.name), decoding.reading():
            data = decoding.unpacking(self._from_the_start())
            if not data.peek(len(decoding.NPY)).startswith(decoding.NPY):
                return None
            whole = decoding.read_all(data)
        self.is_spent = False  # All of it is held, however long the pipe was.
        return whole

    def _from_the_start(self) -> Any:
        assert not self.is_spent
        if self._start is None:
            return _Replay(self)
        self._stream.seek(self._start)
        return self._stream

    def opening(self) -> bytes:
        """The first lines, of which one at least is not blank, unless very many are."""
        opening = b""
        with naming(self.name):
            for block in self.blocks(MAX_FILE_BYTES):
                opening += block
                if not block.isspace() or len(opening) > decoding.BLOCK_BYTES:
                    break
        return opening

    def opens_like(self, pattern: bytes) -> bool:
        return not self.is_spent and bool(re.match(pattern, self.opening()))

    def so_far(self) -> bytes:
        """The whole lines that had come when the patience ran out."""
        blocks = []
        with suppress(StalledError), naming(self.name):
            for block in self.blocks(MAX_FILE_BYTES):
                blocks.append(block)
        return b"".join(blocks)

    def _next_piece(self, size: int) -> bytes:
        if self.patience is None or self.is_spent:
            return decoding.read_arrived(self._stream, size)
        started = time.monotonic()
        if self.patience <= 0 or not _has_more_within(self._stream, self.patience):
            self.patience = 0
            raise StalledError
        piece = decoding.read_arrived(self._stream, size)
        self.patience -= time.monotonic() - started
        return piece

    def piece_at(self, offset: int, size: int) -> bytes:
        if offset < len(self._kept):
            return bytes(self._kept[offset : offset + size])
        piece = self._next_piece(size)
        if len(self._kept) + len(piece) > self._most_kept:
            self.is_spent = True
            self._kept.clear()
        if not self.is_spent:
            self._kept += piece
        return piece


def _has_more_within(stream: IO[bytes], seconds: float) -> bool:
    if sys.platform == "win32":  # There, select takes only sockets, so the read itself waits.
        return True
    try:
        ready, _, _ = select.select([stream], [], [], seconds)
    except io.UnsupportedOperation:  # A stream in memory has no descriptor, and never waits.
        return True
    return bool(ready)


class _Replay(io.BufferedIOBase):
    def __init__(self, printed: Printed) -> None:
        self._printed = printed
        self._offset = 0

    def read1(self, size: int = -1) -> bytes:
        piece = self._printed.piece_at(self._offset, size)
        self._offset += len(piece)
        return piece
