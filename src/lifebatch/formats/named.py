"""``:glider`` and ``:xq4_153``, which stand for a pattern wherever a file is read."""

import os
import re

from lifebatch.errors import LifebatchError, closest
from lifebatch.formats import decoding
from lifebatch.formats.apgcode import cells_of_code
from lifebatch.formats.classics import CLASSICS, NAME_OF
from lifebatch.formats.decoding import MissingFileError
from lifebatch.formats.rle import codec as rle
from lifebatch.model.pattern import Pattern


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


_BY_KEY = {_key(classic.name): classic for classic in CLASSICS}


def is_name(path: str) -> bool:
    return path.startswith(":") and not os.path.lexists(path)


def load(path: str) -> bytes:
    """The bytes of a file or of standard input, or the RLE of a name."""
    if is_name(path):
        return _rle_of(path[1:])
    try:
        return decoding.load(path)
    except MissingFileError as error:
        if classic := _BY_KEY.get(_key(path)):
            advice = f"for the built-in pattern, write :{classic.name}"
            raise MissingFileError(f"{error}; {advice}") from None
        raise


def _rle_of(name: str) -> bytes:
    if classic := _BY_KEY.get(_key(name)):
        credit = f"#O {classic.discoverer}\n" if classic.discoverer else ""
        cells = classic.rle.encode() or _rle_of_code(classic.apgcode)
        return f"#N {classic.name}\n{credit}".encode() + cells
    if re.match(r"x[spq]\d|ov_|yl\d", code := name.lower()):
        return f"#N {NAME_OF.get(code, code)}\n".encode() + _rle_of_code(code)
    begun = (key for key in _BY_KEY if _key(name) and key.startswith(_key(name)))
    close = next(begun, None) or closest(_key(name), _BY_KEY)
    advice = f"did you mean ':{_BY_KEY[close].name}'?" if close else "see 'lifebatch patterns'"
    raise LifebatchError(f"no pattern has that name; {advice}")


def _rle_of_code(code: str) -> bytes:
    return b"".join(rle.write(Pattern(grid=cells_of_code(code))))
