"""The cell data of RLE, such as ``bo$2bo$3o``. A token is a tag, with or without a count before it.

A file may hold millions of tokens, which is too many for a loop in Python. So every spelling of a
tag is first translated to dead, live or end of row. Then NumPy takes a chunk of tokens at a time:
the running sum of the counts, less that sum at the start of the row, is where each token ends.
"""

import re
from collections.abc import Iterator

import numpy as np

from lifebatch.core.grid import Grid
from lifebatch.core.runs import RunStore
from lifebatch.core.store import Bools, Bytes, Ints, Runs
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.formats.source import Source, unexpected
from lifebatch.limits import MAX_COORDINATE, MAX_DIGITS, TOO_FAR

CHUNK = 1 << 16
DIGITS = b"0123456789"
SPACE = b" \t\n\v\f"
# The tags once they are translated. All of them sort above the digits.
DEAD = ord("b")
LIVE = ord("o")
ROW = ord("r")
STRAY = ord("?")

_COMMENT_LINE = rb"(?m)^[ \t]*#.*"
_SPLIT_COUNT = rb"\d[ \t]++\d"
_ZERO_OR_HUGE_COUNT = rb"(?<!\d)(0++(?!\d)|\d{%d})" % MAX_DIGITS
_SAFE_TO_SUM = 1 << 40  # A chunk of counts up to this cannot overflow 64 bits.


def read(source: Source, start: int, end: int, states: int, *, history: bool) -> tuple[Grid, int]:
    """The cells, and how many rows the data has begun."""
    body = source.data[start:end]
    if b"#" in body:
        # Comments are blanked and not removed, so that an offset still leads to its line.
        body = re.sub(_COMMENT_LINE, lambda comment: b"\v" * len(comment[0]), body)
    tokens = _tokens(source, body, start, states, history=history)
    if states > 2:
        from lifebatch.core.states import of_runs
        from lifebatch.formats.rle.states import read_states

        values = read_states(source, body, start, states)
    cursor = _Cursor()
    runs = map(cursor.follow, _chunks(tokens))
    try:
        grid = of_runs(list(runs), values) if states > 2 else Grid(RunStore(runs))
    except LifebatchError:
        if count := re.search(_ZERO_OR_HUGE_COUNT, body):
            source.go_to(start + count.start())
        raise
    ends_in_mid_row = tokens and tokens[-1] != ROW
    return grid, cursor.y + 1 if ends_in_mid_row else cursor.y


def _tokens(source: Source, body: bytes, start: int, states: int, *, history: bool) -> bytes:
    """The cell data as nothing but digits, ``DEAD``, ``LIVE`` and ``ROW``."""
    if states == 2:
        dead, live = _tags(body, history)
        skipped = SPACE
    else:
        from lifebatch.formats.rle.states import LETTERS, PREFIXES

        dead = b"b."
        live = b"o" + LETTERS
        skipped = SPACE + PREFIXES
    meanings = dict.fromkeys(dead, DEAD) | dict.fromkeys(live, LIVE) | {ord("$"): ROW}
    meanings |= {digit: digit for digit in DIGITS}
    table = bytes(meanings.get(byte, STRAY) for byte in range(256))
    tokens = body.translate(table, skipped)
    if STRAY in tokens:
        offset = body.index(body.translate(None, bytes(meanings) + skipped)[0])
        raise source.error(_stray_tag(body, offset, history, states), start + offset)
    has_spaces = b" " in body or b"\t" in body
    if has_spaces and (gap := re.search(_SPLIT_COUNT, body)):
        raise source.error("a space splits a count in the cell data", start + gap.start())
    if tokens[-1:].isdigit():
        raise source.error("cut short: a count has no cell after it", start + len(body.rstrip()))
    return tokens


def _tags(body: bytes, history: bool) -> tuple[bytes, bytes]:
    """The dead tags and the live ones. B and O are capitals, unless they could be states."""
    if history:
        return b"b.BD", b"oACE"
    if not any(tag in body for tag in b"bo.A"):
        return b"B", b"OXYZxyz"
    return b"b.", b"oAxyz"


def _stray_tag(body: bytes, offset: int, history: bool, states: int) -> str:
    tag = body[offset : offset + 1]
    if history and tag == b"F":
        return "History's state 6 ('F') kills its neighbours, which no two-state rule can do"
    reason = ": a state that a two-state rule lacks" if tag.isupper() and states == 2 else ""
    return f"{unexpected(body, offset)} in the cell data{reason}"


def _chunks(tokens: bytes) -> Iterator[Bytes]:
    """Each chunk ends with a tag, so that no token is split."""
    start = 0
    while start < len(tokens):
        tag = re.compile(rb"\D").search(tokens, start + CHUNK)
        end = tag.end() if tag else len(tokens)
        yield np.frombuffer(tokens, np.uint8, end - start, start)
        start = end


def _counts(chunk: Bytes) -> Ints:
    """At each tag its count, and at each digit 0.

    Nearly every count has two digits or fewer, and so fits a byte, on which NumPy is at its
    fastest. Multiplying by a truth is faster there than ``np.where``.
    """
    # With three bytes of padding, values[place + 2] is the digit just before chunk[place].
    values = np.concatenate((np.full(3, ROW, np.uint8), chunk)) - np.uint8(ord("0"))
    is_digit = values < 10
    is_tag = ~is_digit[3:]
    has_units = is_tag & is_digit[2:-1]
    has_tens = has_units & is_digit[1:-2]
    short = (values[2:-1] - np.uint8(1)) * has_units.view(np.uint8) + is_tag.view(np.uint8)
    short += values[1:-2] * np.uint8(10) * has_tens.view(np.uint8)
    counts: Ints = short.astype(np.int64)
    longer = np.flatnonzero(has_tens & is_digit[:-3])
    if len(longer):
        counts[longer] = _long_counts(values, is_digit, longer + 2)
        short[longer] = counts[longer] > 0
    if np.count_nonzero(short) < np.count_nonzero(is_tag):
        raise LifebatchError("a count of 0 in the cell data")
    return counts


def _long_counts(values: Bytes, is_digit: Bools, last_digits: Ints) -> Ints:
    """The numbers that end at some places, read from right to left."""
    counts = np.zeros(len(last_digits), np.uint64)
    unfinished = np.arange(len(last_digits))
    for power in range(MAX_DIGITS):
        at = last_digits[unfinished] - power
        counts[unfinished] += values[at] * np.uint64(10**power)
        unfinished = unfinished[is_digit[at - 1]]
        if not len(unfinished):
            break
    else:
        raise LimitError(f"a count is past the limit of {MAX_DIGITS} digits")
    if counts.max() > MAX_COORDINATE:
        raise LimitError(TOO_FAR)
    return counts.view(np.int64)


class _Cursor:
    """Where the next token starts."""

    def __init__(self) -> None:
        self.x = 0
        self.y = 0

    def follow(self, chunk: Bytes) -> Runs:
        """The live runs of the next chunk."""
        counts = _counts(chunk)
        breaks = np.flatnonzero(chunk == ROW)
        lives = np.flatnonzero(chunk == LIVE)
        skips = counts[breaks]
        counts[breaks] = 0
        if max(self.x, self.y, counts.max(), skips.max(initial=0)) > _SAFE_TO_SUM:
            self._check_reach(counts, breaks, skips)
        length = counts.take(lives)
        ends = np.cumsum(counts, out=counts)
        row_starts = np.append(-self.x, ends[breaks])
        row_numbers = self.y + np.append(0, np.cumsum(skips))
        # Arrays wrap round silently, where NumPy's scalars would warn of an overflow.
        self.x = int((ends[-1:] - row_starts[-1:])[0])
        self.y = int(row_numbers[-1])

        per_row = np.diff(np.searchsorted(lives, np.concatenate(([0], breaks, [len(chunk)]))))
        x = ends.take(lives)
        x -= length
        x -= np.repeat(row_starts, per_row)
        return Runs(x, np.repeat(row_numbers, per_row), length)

    def _check_reach(self, counts: Ints, breaks: Ints, skips: Ints) -> None:
        """Checks each row's width and the height in Python's integers, which cannot overflow.

        If they are within reach then NumPy's sums may wrap round, but their differences are right.
        """
        widths = np.add.reduceat(np.append(self.x, counts).astype(object), np.append(0, breaks + 1))
        if max(widths.max(), self.y + skips.astype(object).sum()) > MAX_COORDINATE:
            raise LimitError(TOO_FAR)
