"""The cell data of RLE, a chunk of tokens at a time. A token is a count, or none, and a tag."""

import re
from collections.abc import Iterator
from itertools import repeat

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.grid import Grid
from lifebatch.core.runs import RunStore
from lifebatch.core.states import of_runs, state_runs
from lifebatch.core.store import Bytes, Ints, Runs, Words
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.formats import numerals
from lifebatch.formats.rle import states as state_tags
from lifebatch.formats.source import Source, unexpected
from lifebatch.limits import MAX_COORDINATE, MAX_DIGITS, TOO_FAR

CHUNK = 1 << 16
DIGITS, SPACE = b"0123456789", b" \t\n\v\f"
DEAD, LIVE, ROW = b"bor"  # the tags once translated: all sort above the digits

_TAG = re.compile(rb"\D")
_LINE = re.compile(rb".{0,69}[^\dp-y]")  # up to 70 characters, never splitting a token


def read(source: Source, start: int, end: int, states: int, *, history: bool) -> tuple[Grid, int]:
    """The cells, and how many rows the data has begun."""
    body = source.data[start:end]
    if b"#" in body:  # blanked in place, so that offsets still lead to lines
        body = re.sub(rb"(?m)^[ \t]*#.*", lambda comment: b"\v" * len(comment[0]), body)
    dead, live = _tags(body, history) if states == 2 else (b"b.", b"o" + state_tags.LETTERS)
    skipped = SPACE if states == 2 else SPACE + state_tags.PREFIXES
    if strays := body.translate(None, dead + live + b"$" + DIGITS + skipped):
        offset = body.index(strays[0])
        raise source.error(_stray_tag(body, offset, history, states), start + offset)
    if (b" " in body or b"\t" in body) and (gap := re.search(rb"\d[ \t]++\d", body)):
        raise source.error("a space splits a count in the cell data", start + gap.start())
    meanings = bytes([DEAD] * len(dead) + [LIVE] * len(live) + [ROW])
    tokens = body.translate(bytes.maketrans(dead + live + b"$", meanings), skipped)
    if tokens[-1:].isdigit():
        raise source.error("cut short: a count has no cell after it", start + len(body.rstrip()))
    values = state_tags.read(source, body, start, states) if states > 2 else None
    try:
        cursor = _Cursor()
        runs = map(cursor.follow, _chunks(tokens))
        grid = Grid(RunStore(runs)) if values is None else of_runs(list(runs), values)
    except LifebatchError:
        if count := re.search(rb"(?<!\d)(0++(?!\d)|\d{%d})" % MAX_DIGITS, body):
            source.go_to(start + count.start())
        raise
    return grid, cursor.y + (tokens[-1:] not in (b"", b"r"))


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
    start = 0
    while start < len(tokens):
        tag = _TAG.search(tokens, start + CHUNK)
        end = tag.end() if tag else len(tokens)
        yield np.frombuffer(tokens, np.uint8, end - start, start)
        start = end


def _counts(chunk: Bytes, places: Ints) -> Ints:
    """The count before each tag. Most have one digit or none, so longer ones are done apart."""
    before = np.concatenate((np.full(2, ROW, np.uint8), chunk)) - np.uint8(ord("0"))
    is_digit = before < 10
    counts: Words = (
        ((before[1:] - np.uint8(1)) * is_digit[1:] + np.uint8(1)).take(places).astype(np.uint64)
    )
    longer = np.flatnonzero((is_digit[:-1] & is_digit[1:]).take(places))
    for power in range(1, MAX_DIGITS + 1):
        if not len(longer):
            break
        if power == MAX_DIGITS:
            raise LimitError(f"a count is past the limit of {MAX_DIGITS} digits")
        at = places[longer] - power
        counts[longer] += before[at + 1] * np.uint64(10**power)
        longer = longer[is_digit[at]]
    if counts.max() > MAX_COORDINATE:
        raise LimitError(TOO_FAR)
    if not counts.min():
        raise LifebatchError("a count of 0 in the cell data")
    return counts.view(np.int64)


class _Cursor:
    """Where the next token starts."""

    x = y = 0

    def follow(self, chunk: Bytes) -> Runs:
        places = np.flatnonzero(chunk > ord("9"))
        tags, counts = chunk.take(places), _counts(chunk, places)
        breaks, lives = np.flatnonzero(tags == ROW), np.flatnonzero(tags == LIVE)
        skips = counts[breaks]
        counts[breaks] = 0
        if max(self.x, self.y, counts.max(), skips.max(initial=0)) > 1 << 40:
            self._check_reach(counts, breaks, skips)
        ends = np.cumsum(counts)
        row_starts = np.append(-self.x, ends[breaks])
        row_numbers = self.y + np.append(0, np.cumsum(skips))
        self.x, self.y = int((ends[-1:] - row_starts[-1:])[0]), int(row_numbers[-1])

        per_row = np.diff(np.searchsorted(lives, breaks), prepend=0, append=len(lives))
        length = counts.take(lives)
        x = ends.take(lives) - length - np.repeat(row_starts, per_row)
        return Runs(x, np.repeat(row_numbers, per_row), length)

    def _check_reach(self, counts: Ints, breaks: Ints, skips: Ints) -> None:
        """In Python's integers. Sums that then wrap round in NumPy's still differ correctly."""
        widths = np.add.reduceat(np.append(self.x, counts).astype(object), np.append(0, breaks + 1))
        if max(widths.max(), self.y + skips.astype(object).sum()) > MAX_COORDINATE:
            raise LimitError(TOO_FAR)


def write(grid: Grid, box: Box, *, has_states: bool) -> Iterator[bytes]:
    x, y, unfinished = box.x, box.y, b""
    for runs, states in state_runs(grid) if has_states else zip(grid.runs(), repeat(None)):
        skips = np.diff(runs.y, prepend=y)
        ends = runs.x + runs.length
        gaps = runs.x - np.where(skips, box.x, np.append(x, ends[:-1]))
        x, y = int(ends[-1]), int(runs.y[-1])
        if states is None:
            cells = [_tokens(gaps, "b"), _tokens(runs.length, "o")]
        else:
            cells = [
                _tokens(gaps, "."),
                _tokens(runs.length, "\0"),
                state_tags.TAGS.take(states, 0),
            ]
        tokens = numerals.records(_tokens(skips, "$"), *cells)
        *lines, unfinished = _LINE.findall(unfinished + tokens)
        yield b"\n".join([*lines, b""])
    yield b"\n".join([*_LINE.findall(unfinished + b"!"), b""])


def _tokens(counts: Ints, tag: str) -> Bytes:
    if (most := int(counts.max())) < len(counts) // 2:
        return np.take(_tokens(np.arange(most + 1), tag), counts, axis=0)
    number = numerals.digits(counts) * (counts > 1)[:, None]
    return np.column_stack((number, (counts > 0) * np.uint8(ord(tag))))
