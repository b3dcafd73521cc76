"""From a file's bytes to UTF-8 with LF line ends, once for every format."""

import io
import os
import re
import select
import stat
import sys
import zlib
from typing import IO

from lifebatch.errors import LifebatchError, LimitError
from lifebatch.formats import pbm
from lifebatch.limits import MAX_FILE_BYTES, MIB, in_bytes

# What web pages and editors leave in pasted text: no-break spaces, and marks with no width.
_PASTED = {"\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""}


class MissingFileError(LifebatchError):
    pass


def load(path: str) -> bytes:
    """The bytes of a file, or of standard input for ``-``."""
    try:
        if path == "-":
            if sys.stdin is None:
                raise LifebatchError("standard input is closed")
            return read_all(sys.stdin.buffer)
        with open(path, "rb") as file:
            facts = os.fstat(file.fileno())
            _check_size(facts.st_size)
            return file.read() if stat.S_ISREG(facts.st_mode) else read_all(file)
    except OSError as error:
        kind = MissingFileError if isinstance(error, FileNotFoundError) else LifebatchError
        raise kind(error.strerror) from None


def read_all(stream: IO[bytes]) -> bytes:
    if isinstance(stream, io.TextIOBase):
        raise LifebatchError("open the stream in binary mode, so that its encoding can be found")
    whole = io.BytesIO()
    while (piece := stream.read(MIB)) != b"":
        if piece is None:  # a stream that does not block has nothing yet
            select.select([stream], [], [])
        else:
            _check_size(whole.tell() + len(piece))
            whole.write(piece)
    return whole.getvalue()


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"the file is past the limit of {in_bytes(MAX_FILE_BYTES)} for a seed")


def plain_text(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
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
    import gzip

    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise LifebatchError("the gzip data is damaged or cut short") from None
    _check_size(len(unpacked))
    return unpacked
