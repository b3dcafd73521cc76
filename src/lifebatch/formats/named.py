"""``:glider`` and ``:xq4_153``, which stand for a pattern wherever a file is read."""

import os

from lifebatch.errors import LifebatchError
from lifebatch.formats import decoding
from lifebatch.formats.decoding import MissingFileError


def is_name(path: str) -> bool:
    return path.startswith(":") and not os.path.lexists(path)


def load(path: str) -> bytes:
    """The bytes of a file or of standard input, or the RLE of a name."""
    try:
        return decoding.load(path)
    except LifebatchError as error:
        from lifebatch.formats import classics

        if is_name(path):
            return classics.rle_of(path[1:])
        if isinstance(error, MissingFileError) and (classic := classics.find(path)):
            advice = f"for the built-in pattern, write :{classic.name}"
            raise MissingFileError(f"{error}; {advice}") from None
        raise
