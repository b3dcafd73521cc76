"""From a file's bytes to UTF-8 with LF line ends, once for every format."""

import gzip
import io
import os
import re
import select
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import IO, Any

from lifebatch.errors import LifebatchError, LimitError
from lifebatch.formats import pbm
from lifebatch.limits import MAX_FILE_BYTES, in_bytes

GZIP = b"\x1f\x8b"
# What web pages and editors leave in pasted text: no-break spaces, and marks with no width.
_PASTED = {"\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""}


class MissingFileError(LifebatchError):
    pass


def load(path: str) -> bytes:
    """The bytes of a file, or of standard input for ``-``."""
    with opened(path) as stream, reading():
        if path == "-":
            return read_all(stream)
        facts = os.fstat(stream.fileno())
        check_size(facts.st_size)
        return stream.read() if stat.S_ISREG(facts.st_mode) else read_all(stream)


def opened(path: str) -> AbstractContextManager[IO[bytes]]:
    if path != "-":
        with reading():
            return open(path, "rb")
    if sys.stdin is None:
        raise LifebatchError("standard input is closed")
    return nullcontext(sys.stdin.buffer)


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        kind = MissingFileError if isinstance(error, FileNotFoundError) else LifebatchError
        cause = getattr(error, "strerror", None) or "the gzip data is damaged or cut short"
        raise kind(cause) from None


class _Waiting(io.RawIOBase):
    """Makes a stream that does not block do so."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        while (piece := self._stream.read(len(buffer))) is None:
            select.select([self._stream], [], [])
        buffer[: len(piece)] = piece
        return len(piece)


def lines_of(stream: IO[bytes]) -> Iterator[bytes]:
    """For a file too long to hold: its lines, with no gzip, BOM or UTF-16, and ending in LF."""
    data: Any = io.BufferedReader(_Waiting(stream))
    if data.peek(2).startswith(GZIP):
        import gzip

        data = gzip.GzipFile(fileobj=data)
    head, encoding = data.peek(4), None
    if not head.isascii():
        from bs4.dammit import EncodingDetector

        rest, encoding = EncodingDetector.strip_byte_order_mark(head)
        data.read(len(head) - len(rest))
    # Latin-1 passes bytes through as they are.
    text = io.TextIOWrapper(data, encoding or "latin-1", errors="replace")
    while line := text.readline(MAX_FILE_BYTES + 1):
        yield line.encode("utf-8" if encoding else "latin-1")


def read_all(stream: IO[bytes]) -> bytes:
    if isinstance(stream, io.TextIOBase):
        raise LifebatchError("open the stream in binary mode, so that its encoding can be found")
    whole, waiting = io.BytesIO(), _Waiting(stream)
    while piece := waiting.read(1 << 16):
        check_size(whole.tell() + len(piece))
        whole.write(piece)
    return whole.getvalue()


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"the file is past the limit of {in_bytes(MAX_FILE_BYTES)} for a seed")


def plain_text(data: bytes) -> bytes:
    if data.startswith(GZIP):
        data = _gunzip(data)
    if pbm.recognises(data):
        return pbm.as_drawing(data)
    if not data.isascii():
        data = _as_utf8(data)
    if b"\0" in data or re.search(rb"[\x01-\x08]", data[:4096]):
        raise LifebatchError(
            "a binary file, or UTF-16 cut short or with no byte order mark: not a pattern"
        )
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = data.removesuffix(b"\x1a")  # the end-of-file mark of DOS
    if fenced := re.match(rb"\s*+```\w*+(?=\n)", data):  # pasted from Markdown
        data = data[fenced.end() :].rstrip().removesuffix(b"```")
    elif fenced := re.match(rb"(?i)\s*+\[code\]", data):  # or from a forum
        data = re.sub(rb"(?i)\[/code\]\s*+\Z", b"", data[fenced.end() :])
    if not data or data.isspace():
        raise LifebatchError("the file is empty")
    return data


def _as_utf8(data: bytes) -> bytes:
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "latin-1"]).unicode_markup or ""
    for mark, meaning in _PASTED.items():
        text = text.replace(mark, meaning)
    return text.encode()


def _gunzip(data: bytes) -> bytes:

    with reading():
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    check_size(len(unpacked))
    return unpacked
