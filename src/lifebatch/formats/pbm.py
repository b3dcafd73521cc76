"""Netpbm's bitmaps, P1 and P4, which are read as the drawing that they are. Black is alive."""

import re

import numpy as np

from lifebatch.errors import LifebatchError, LimitError
from lifebatch.limits import MAX_FILE_BYTES, in_bytes

_GAP = rb"(?:\s|#[^\r\n]*+)++"
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*+P([14])%s(\d{1,9})%s(\d{1,9})\s" % (_GAP, _GAP))


def recognises(data: bytes) -> bool:
    return bool(_HEADER.match(data))


def as_drawing(data: bytes) -> bytes:
    header = _HEADER.match(data)
    assert header
    width, height, body = int(header[2]), int(header[3]), data[header.end() :]
    if (width + 1) * height > MAX_FILE_BYTES:
        raise LimitError(f"as text, the PBM is past the limit of {in_bytes(MAX_FILE_BYTES)}")
    if header[1] == b"1":
        cells = np.frombuffer(
            re.sub(rb"#[^\r\n]*", b"", body).translate(None, b" \t\r\n"), np.uint8
        ) - ord("0")
    elif height and len(body) == -(-width // 8) * height:
        cells = np.unpackbits(np.frombuffer(body, np.uint8).reshape(height, -1), 1, width)
    else:
        raise LifebatchError(f"the PBM's data is not the length of a {width}x{height} bitmap")
    if cells.size != width * height or not cells.size or cells.max() > 1:
        raise LifebatchError(f"a {width}x{height} PBM holds {width * height} cells, each 0 or 1")
    rows = np.frombuffer(b".O", np.uint8)[cells.reshape(height, width)]
    return np.pad(rows, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()
