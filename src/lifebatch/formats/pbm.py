"""Netpbm's bitmaps, which are read as the drawing that they are. Black is alive.

After the header, P1 has a digit for each cell. P4 is binary: it has a bit for each cell, and each
row is padded to whole bytes. Pillow is not used, since it misreads a P4 whose header ends in CRLF.
"""

import re

import numpy as np

from lifebatch.core.cells import Bytes
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.formats.plaintext import reading
from lifebatch.formats.source import Source
from lifebatch.limits import MAX_FILE_BYTES, in_bytes
from lifebatch.patterns import Pattern

_COMMENT = rb"#[^\r\n]*+"
_GAP = rb"(?:\s|%s)++" % _COMMENT
_HEADER = re.compile(
    rb"\s*+(?P<kind>P[14])%s(?P<width>\d{1,9})%s(?P<height>\d{1,9})(?:%s)?\s"
    % (_GAP, _GAP, _COMMENT)
)
_MAGIC_NUMBER = rb"P[1-7][\s#]"  # Each image of a Netpbm file starts with one.


def recognises(source: Source) -> bool:
    return bool(_HEADER.match(source.data))


def read(source: Source) -> Pattern:
    live = _cells(source) == (source.live_tone != "light")
    if source.options.columns:
        from lifebatch.formats.images import resized

        live = resized(live, source.options.columns)
    rows = np.frombuffer(b".O", np.uint8)[live.view(np.uint8)]
    source.data = np.pad(rows, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()
    return reading.read(source)


def _cells(source: Source) -> Bytes:
    data = source.data
    header = _HEADER.match(data)
    assert header
    width = int(header["width"])
    height = int(header["height"])
    body = data[header.end() :]
    if (width + 1) * height > MAX_FILE_BYTES:
        raise LimitError(f"as text, the PBM is past the limit of {in_bytes(MAX_FILE_BYTES)}")
    if header["kind"] == b"P4" and header[0].endswith(b"\r") and body.startswith(b"\n"):
        body = _after_crlf(body, width, height)
    cells, rest = _digits(body) if header["kind"] == b"P1" else _bits(body, width, height)
    if cells.size != width * height or not cells.size or cells.max() > 1:
        raise LifebatchError(f"a {width}x{height} PBM holds {width * height} cells, each 0 or 1")
    if rest:
        source.left_out.append("its second image")
        source.warn("only the first image of the PBM is read")
    return cells.reshape(height, width)


def _after_crlf(body: bytes, width: int, height: int) -> bytes:
    """After a CR, an LF is the first eight cells only if the data would be short without it."""
    return body if len(body) == _length(width, height) else body[1:]


def _length(width: int, height: int) -> int:
    return (width + 7) // 8 * height


def _digits(body: bytes) -> tuple[Bytes, bytes]:
    """The first image's cells, and any images after it."""
    text = re.sub(_COMMENT, b"", body)
    following = re.search(_MAGIC_NUMBER, text)
    end = following.start() if following else len(text)
    digits = text[:end].translate(None, b" \t\r\n")
    return np.frombuffer(digits, np.uint8) - np.uint8(ord("0")), text[end:]


def _bits(body: bytes, width: int, height: int) -> tuple[Bytes, bytes]:
    """The first image's cells, and any images after it."""
    length = _length(width, height)
    rest = body[length:].lstrip()
    if not length or len(body) < length or (rest and not re.match(_MAGIC_NUMBER, rest)):
        raise LifebatchError(f"the PBM's data is not the length of a {width}x{height} bitmap")
    rows = np.frombuffer(body, np.uint8, length).reshape(height, -1)
    return np.unpackbits(rows, axis=1, count=width), rest
