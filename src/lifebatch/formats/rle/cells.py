"""The cell data of RLE, such as ``bo$2bo$3o``. A token is a tag, with or without a count before it.

A file may hold millions of tokens, which is too many for a loop in Python. So every spelling of a
tag is first translated to dead, live or end of row. Then NumPy takes a chunk of tokens at a time:
the running sum of the counts, less that sum at the start of the row, is where each token ends.
"""

import re
from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from lifebatch.core.cells import Bools, Bytes, Grid, Ints, Runs
from lifebatch.core.cells.run_store import stored
from lifebatch.core.cells.states import of_runs
from lifebatch.core.rules.family import lacking
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.formats.source import Source, unexpected
from lifebatch.limits import MAX_COORDINATE, MAX_DIGITS, TOO_FAR

CHUNK = 1 << 17
DIGITS = b"0123456789"
SPACE = b" \t\n\v\f"
# The tags once they are translated. All of them sort above the digits.
DEAD = ord("b")
LIVE = ord("o")
ROW = ord("r")
STRAY = ord("?")
SKIPPED = b" "

_TAG = b"[%c%c%c]" % (DEAD, LIVE, ROW)
_COMMENT_LINE = rb"(?m)^[ \t]*#.*"
_SPLIT_COUNT = rb"\d[ \t]++\d"
_ZERO_OR_HUGE_COUNT = rb"(?<!\d)(0++(?!\d)|\d{%d})" % MAX_DIGITS
_SAFE_TO_SUM = 1 << 40  # A chunk of counts up to this cannot overflow 64 bits.

# With more than two states, A to X are 1 to 24, and p to y before one add 24 a step.
LETTERS = b"ABCDEFGHIJKLMNOPQRSTUVWX"
PREFIXES = b"pqrstuvwxy"
_LONE_PREFIX = rb"[p-y](?!\s*+[A-X])"
_LIVE = rb"(?:[p-y]\s*+)?[oA-X]"
_NOT_LIVE = bytes(set(range(256)) - set(b"o" + LETTERS + PREFIXES))
_WORTHS = np.zeros(256, np.uint16)
_WORTHS[list(b"o" + LETTERS + PREFIXES)] = [1, *range(1, 25), *range(24, 241, 24)]

# The two bytes of each state's tag, with a zero byte where there is no prefix.
TAGS = np.array([(0, ord(".")), *product(b"\0" + PREFIXES, LETTERS)], np.uint8)


def read(source: Source, start: int, end: int, states: int, *, history: bool) -> tuple[Grid, int]:
    """The cells, and how many rows the data has begun."""
    body = _Body(source.data, start, end)
    tokens = _tokens(source, body, states, history=history)
    last_tag = max(start - 1, *(tokens.rfind(tag, start, end) for tag in (DEAD, LIVE, ROW)))
    if tokens[last_tag + 1 : end].strip(SKIPPED):
        last_mark = start + len(body.copy().rstrip())
        raise source.error("cut short: a count has no cell after it", last_mark)
    if states > 2:
        values = _read_states(source, body.copy(), start, states)
    cursor = _Cursor()
    runs = map(cursor.follow, _chunks(tokens, start, last_tag + 1))
    try:
        grid = of_runs(list(runs), values) if states > 2 else Grid(stored(runs))
    except LifebatchError:
        if count := re.search(_ZERO_OR_HUGE_COUNT, body.copy()):
            source.go_to(start + count.start())
        raise
    ends_in_mid_row = last_tag >= start and tokens[last_tag] != ROW
    return grid, cursor.y + 1 if ends_in_mid_row else cursor.y


class _Body:
    """The cell data, left within the file's bytes, since a copy of many megabytes is slow."""

    def __init__(self, data: bytes, start: int, end: int) -> None:
        self.data = data
        self.start = start
        self.end = end
        if self.has_any(b"#"):
            # Comments are blanked and not removed, so that an offset still leads to its line.
            blanked = re.sub(_COMMENT_LINE, lambda comment: b"\v" * len(comment[0]), self.copy())
            self.data = data[:start] + blanked

    def has_any(self, marks: bytes) -> bool:
        return any(self.data.find(mark, self.start, self.end) >= 0 for mark in marks)

    def copy(self) -> bytes:
        return self.data[self.start : self.end]


def _tokens(source: Source, body: _Body, states: int, *, history: bool) -> bytes:
    """The file, with its cell data as nothing but digits, tags and ``SKIPPED``."""
    if states == 2:
        dead, live = _tags(body, history)
        skipped = SPACE
    else:
        dead = b"b."
        live = b"o" + LETTERS
        skipped = SPACE + PREFIXES
    meanings = dict.fromkeys(dead, DEAD) | dict.fromkeys(live, LIVE) | {ord("$"): ROW}
    meanings |= {digit: digit for digit in DIGITS} | dict.fromkeys(skipped, ord(SKIPPED))
    tokens = body.data.translate(bytes(meanings.get(byte, STRAY) for byte in range(256)))
    stray = tokens.find(STRAY, body.start, body.end)
    if stray >= 0:
        raise source.error(_stray_tag(body.data, stray, history, states), stray)
    if body.has_any(b" \t") and (gap := re.search(_SPLIT_COUNT, body.copy())):
        raise source.error("a space splits a count in the cell data", body.start + gap.start())
    return tokens


def _tags(body: _Body, history: bool) -> tuple[bytes, bytes]:
    """The dead tags and the live ones. B and O are capitals, unless they could be states."""
    if history:
        return b"b.BD", b"oACE"
    if not body.has_any(b"bo.A"):
        return b"B", b"OXYZxyz"
    return b"b.", b"oAxyz"


def _stray_tag(data: bytes, offset: int, history: bool, states: int) -> str:
    tag = data[offset : offset + 1]
    if history and tag == b"F":
        return "History's state 6 ('F') kills its neighbours, which no two-state rule can do"
    reason = ": a state that a two-state rule lacks" if tag.isupper() and states == 2 else ""
    return f"{unexpected(data, offset)} in the cell data{reason}"


def _chunks(tokens: bytes, start: int, end: int) -> Iterator[Bytes]:
    """Each chunk ends with a tag, so that no token is split."""
    while start < end:
        tag = re.compile(_TAG).search(tokens, start + CHUNK, end)
        cut = tag.end() if tag else end
        yield np.frombuffer(tokens[start:cut].replace(SKIPPED, b""), np.uint8)
        start = cut


def _counts(chunk: Bytes) -> Bytes | Ints:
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
    counts: Bytes | Ints = short
    longer = np.flatnonzero(has_tens & is_digit[:-3])
    if len(longer):
        counts = short.astype(np.int64)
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
        skips = counts[breaks].astype(np.int64)
        counts[breaks] = 0
        if max(self.x, self.y, int(counts.max()), skips.max(initial=0)) > _SAFE_TO_SUM:
            self._check_reach(counts, breaks, skips)
        length = counts.take(lives).astype(np.int64, copy=False)
        ends = counts.astype(np.int64, copy=False)
        np.cumsum(ends, out=ends)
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

    def _check_reach(self, counts: Bytes | Ints, breaks: Ints, skips: Ints) -> None:
        """Checks each row's width and the height in Python's integers, which cannot overflow.

        If they are within reach then NumPy's sums may wrap round, but their differences are right.
        """
        widths = np.add.reduceat(np.append(self.x, counts).astype(object), np.append(0, breaks + 1))
        if max(widths.max(), self.y + skips.astype(object).sum()) > MAX_COORDINATE:
            raise LimitError(TOO_FAR)


def _read_states(source: Source, body: bytes, start: int, count: int) -> Bytes:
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
        tag = next(islice(re.finditer(_LIVE, body), int(wrong[0]), None))
        raise source.error(lacking(states[wrong[0]], count), start + tag.start())
    return states.astype(np.uint8)
