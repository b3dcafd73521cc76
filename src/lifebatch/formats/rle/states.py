"""RLE's tags for more than two states: A to X are 1 to 24, and p to y before one add 24 a step."""

import re
from itertools import islice, product

import numpy as np

from lifebatch.core.cells.store import Bytes
from lifebatch.core.rules.family import lacking
from lifebatch.formats.source import Source, unexpected

LETTERS = b"ABCDEFGHIJKLMNOPQRSTUVWX"
PREFIXES = b"pqrstuvwxy"
_LONE_PREFIX = rb"[p-y](?!\s*+[A-X])"
_LIVE = re.compile(rb"(?:[p-y]\s*+)?[oA-X]")
_NOT_LIVE = bytes(set(range(256)) - set(b"o" + LETTERS + PREFIXES))
_WORTHS = np.zeros(256, np.uint16)
_WORTHS[list(b"o" + LETTERS + PREFIXES)] = [1, *range(1, 25), *range(24, 241, 24)]

# The two bytes of each state's tag, with a zero byte where there is no prefix.
TAGS = np.array([(0, ord(".")), *product(b"\0" + PREFIXES, LETTERS)], np.uint8)


def read_states(source: Source, body: bytes, start: int, count: int) -> Bytes:
    """The state of each live tag of the cell data, which begins at ``start``."""
    tags = np.frombuffer(body.translate(None, _NOT_LIVE), np.uint8)
    states = _WORTHS.take(tags)
    is_prefix = tags > ord("o")
    if is_prefix.any():
        if lone := re.search(_LONE_PREFIX, body):
            message = f"{unexpected(body, lone.start())} in the cell data, with no letter after it"
            raise source.error(message, start + lone.start())
        states[1:] += states[:-1] * is_prefix[:-1]
        states = states[~is_prefix]
    wrong = np.flatnonzero(states >= count)
    if wrong.size:
        tag = next(islice(_LIVE.finditer(body), int(wrong[0]), None))
        raise source.error(lacking(states[wrong[0]], count), start + tag.start())
    return states.astype(np.uint8)
