"""From a path to its bytes, and from bytes to the text that every format of text is given."""

import codecs
import io
import math
import os
import re
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import IO, Any

from lifebatch.errors import LifebatchError, LimitError
from lifebatch.files import wait_for_pipes
from lifebatch.limits import MAX_FILE_BYTES, in_bytes

GZIP = b"\x1f\x8b"
NPY = b"\x93NUMPY"
BLOCK_BYTES = 1 << 16
# The first that can read a file is taken. UTF-16 and UTF-32 need their byte order marks, and
# Latin-1 is for the five bytes that Windows-1252 lacks.
ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252", "latin_1"]
_BINARY = "a binary file, or UTF-16 cut short or with no byte order mark: not text"
# What web pages and editors leave in pasted text: no-break spaces, and marks with no width.
# The last is a byte order mark as Windows-1252 shows it.
_PASTED = {"\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": "", "ï»¿": ""}
_CONTROL_BYTE = rb"[\x01-\x08]"
_NEXT_LINE = r"\x1b(?:\[[01]?)?E"  # A terminal takes it as a line end.
_LONGEST_NEXT_LINE = 4
_DOS_END_OF_FILE = b"\x1a"
_MARKDOWN_OPENING = rb"\s*+```\w*+(?=\n)"
_FORUM_OPENING = rb"(?i)\s*+\[code\]"
_FORUM_CLOSING = rb"(?i)\[/code\]\s*+\Z"


class MissingFileError(LifebatchError):
    pass


def input_name(path: str) -> str:
    """What messages call a file that is read."""
    return "stdin" if path == "-" else path


def load_file(path: str) -> bytes:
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
    """Turns the errors of the system and of gzip into our own."""
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        kind = MissingFileError if isinstance(error, FileNotFoundError) else LifebatchError
        cause = getattr(error, "strerror", None) or "the gzip data is damaged or cut short"
        raise kind(cause) from None


def read_some(stream: IO[bytes], size: int) -> bytes:
    """Waits for data even if the stream is non-blocking, as an inherited pipe may be."""
    while (piece := stream.read(size)) is None:
        wait_for_pipes([stream], [])
    return piece


def read_arrived(stream: Any, size: int) -> bytes:
    """As ``read_some``, but it waits only for the first byte."""
    buffer = memoryview(bytearray(size))
    # Unlike read1, this tells the end of the stream from a non-blocking one with nothing yet.
    while (count := stream.readinto1(buffer)) is None:
        wait_for_pipes([stream], [])
    return bytes(buffer[:count])


class _Waiting(io.RawIOBase):
    """Reads a stream by ``read_arrived``, and leaves it open."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        piece = read_arrived(self._stream, len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)


def unpacking(stream: IO[bytes]) -> Any:
    """The stream with any gzip undone, and with ``peek``."""
    data = io.BufferedReader(_Waiting(stream), BLOCK_BYTES)
    return _gunzipping(data) if data.peek(len(GZIP)).startswith(GZIP) else data


def _gunzipping(stream: IO[bytes]) -> io.BufferedIOBase:
    from gzip import GzipFile

    return GzipFile(fileobj=stream)


def blocks_of(stream: IO[bytes], longest_line: int) -> Iterator[bytes]:
    """A file too long to hold, as its whole lines arrive, for ``plain_text`` or ``as_text``."""
    data = unpacking(stream)
    stated = _stated_encoding(data)
    # With none stated, Latin-1 passes the bytes through as they are, to be decoded later.
    for block in _whole_lines(_decoded(data, stated or "latin-1"), longest_line):
        yield block.encode("utf-8" if stated else "latin-1")


def _decoded(data: io.BufferedReader, encoding: str) -> Iterator[str]:
    characters = codecs.getincrementaldecoder(encoding)("replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    while piece := data.read1(BLOCK_BYTES):
        yield decoder.decode(piece)
    yield decoder.decode(b"", final=True)


def _whole_lines(pieces: Iterator[str], longest_line: int) -> Iterator[str]:
    unfinished: list[str] = []
    length = 0
    tail = ""  # It is looked at again, since an escape may lie across two pieces.
    for piece in pieces:
        if "\0" in piece:
            raise LifebatchError(_BINARY)
        text = tail + piece
        if "\x1b" in text and "E" in text:
            text = re.sub(_NEXT_LINE, "\n", text)
        lines, line_end, rest = text.rpartition("\n")
        if line_end:
            yield "".join([*unfinished, lines, line_end])
            unfinished = []
            length = 0
        tail = rest[-_LONGEST_NEXT_LINE:]
        unfinished.append(rest.removesuffix(tail))
        length += len(unfinished[-1])
        if length > longest_line:
            raise LimitError(f"a line is past the limit of {in_bytes(longest_line)}")
    if tail:
        yield "".join([*unfinished, tail])


def _stated_encoding(stream: io.BufferedReader) -> str | None:
    """UTF-16 cannot be cut into lines as bytes, so a stream's byte order mark is read first."""
    head = stream.peek(4)[:4]
    if head.isascii():
        return None
    from charset_normalizer.utils import identify_sig_or_bom

    encoding, _ = identify_sig_or_bom(head)
    return "utf_8_sig" if encoding == "utf_8" else encoding


def read_all(stream: IO[bytes]) -> bytes:
    if isinstance(stream, io.TextIOBase):
        raise LifebatchError("open the stream in binary mode, so that its encoding can be found")
    whole = io.BytesIO()
    while piece := read_some(stream, BLOCK_BYTES):
        check_size(whole.tell() + len(piece))
        whole.write(piece)
    return whole.getvalue()


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"the file is past the limit of {in_bytes(MAX_FILE_BYTES)} for a seed")


def gunzipped(data: bytes) -> bytes:
    if not data.startswith(GZIP):
        return data
    with reading():
        unpacked = _gunzipping(io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    check_size(len(unpacked))
    return unpacked


def plain_text(data: bytes, other_kinds: str = "") -> bytes:
    """UTF-8 with LF line ends, and without what pasting leaves in and around a pattern.

    ``other_kinds`` names what else the caller could have read, for the refusal of a binary file.
    """
    if not data.isascii():
        data = as_text(data).encode()
    if b"\0" in data or re.search(_CONTROL_BYTE, data[:4096]):
        raise LifebatchError(f"{_BINARY}, nor {other_kinds}" if other_kinds else _BINARY)
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = _unfenced(data.removesuffix(_DOS_END_OF_FILE))
    if not data or data.isspace():
        raise LifebatchError("the file is empty")
    return data


def as_text(data: bytes) -> str:
    """This is the one place where bytes become text."""
    if data.isascii():
        return data.decode()
    try:  # Most other files are UTF-8, and so are spared the library, which is slow.
        text = data.decode()
    except UnicodeDecodeError:
        text = _in_another_encoding(data)
    for mark, meaning in _PASTED.items():
        if mark[0] in text:  # One character is far quicker to seek than to replace.
            text = text.replace(mark, meaning)
    return text


def _in_another_encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Rows of marks look like no language, so no reading is refused or preferred for its looks.
    readings = from_bytes(
        data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    return str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding)))


def _unfenced(text: bytes) -> bytes:
    """Takes off the fence of a block of code that was copied from Markdown or from a forum."""
    if opening := re.match(_MARKDOWN_OPENING, text):
        return text[opening.end() :].rstrip().removesuffix(b"```")
    if opening := re.match(_FORUM_OPENING, text):
        return re.sub(_FORUM_CLOSING, b"", text[opening.end() :])
    return text
