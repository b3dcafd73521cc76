"""Whole arrays of numbers to text and back, with no Python loop over them."""

import re

import numpy as np

from lifebatch.core.cells import Bytes, Grid, Ints
from lifebatch.core.cells.set_operations import count_before
from lifebatch.errors import LifebatchError, LimitError, brief
from lifebatch.formats.source import Source
from lifebatch.limits import MAX_DIGITS

INTEGER = rb"[+-]?\d++"
DECIMAL = INTEGER + rb"(?:\.\d++)?(?:[eE]\+\d\d)?"  # As spreadsheets and NumPy write numbers.


def digits(values: Ints) -> Bytes:
    """A row of characters for each value, with zero bytes as padding."""
    low = int(values.min(initial=0))
    high = int(values.max(initial=0))
    if high - low < len(values) // 2:
        # Values repeat, so it is quicker to spell each one once and look them up.
        return np.take(digits(np.arange(low, high + 1)), values - low, axis=0)
    sign_width = 1 if low < 0 else 0
    width = sign_width + len(str(max(high, -low)))
    characters = np.zeros((len(values), width), np.uint8)
    rest = np.abs(values)
    for column in reversed(range(sign_width, width)):
        shown = (rest > 0) | (column == width - 1)
        rest, digit = np.divmod(rest, 10)
        characters[:, column] = (digit + ord("0")) * shown
    characters[values < 0, 0] = ord("-")
    return characters


def records(*fields: Bytes | bytes) -> bytes:
    """Each row of the fields in turn, without the padding. Plain bytes go in every row."""
    columns = [np.frombuffer(f, np.uint8)[None] if isinstance(f, bytes) else f for f in fields]
    layout = np.dtype([("", f"V{column.shape[1]}") for column in columns])
    table = np.empty(next(len(f) for f in fields if not isinstance(f, bytes)), layout)
    for name, column in zip(layout.names or (), columns, strict=True):
        table[name] = np.ascontiguousarray(column).view(layout[name])[:, 0]
    return table.tobytes().translate(None, b"\0")


def integers(source: Source, text: bytes) -> Ints:
    """The numbers of text that is known to hold nothing else but white space."""
    numbers = np.fromstring(text, np.int64, sep=" ") if text.strip() else np.empty(0, np.int64)
    # The parser stops at the ends of its range instead of failing.
    if np.abs(numbers).view(np.uint64).max(initial=0) >= np.iinfo(np.int64).max:
        if found := re.search(rb"\d{%d}" % MAX_DIGITS, source.data):
            source.go_to(found.start())
        raise LimitError("a number is past the limit of 2^62")
    return numbers


def whole(number: bytes) -> bytes:
    """The plain digits of a whole number, which may be spelled ``12.0`` or ``1.2e+01``."""
    if re.fullmatch(INTEGER, number):
        return number
    if re.fullmatch(DECIMAL, number):
        from decimal import Decimal  # It is slow to load, and few files need it.

        value = Decimal(number.decode())
        if value == value.to_integral_value():
            return f"{value.to_integral_value():f}".encode()
    raise LifebatchError(f"a coordinate is a whole number, not {brief(number.decode())!r}")


def least_listed_bytes(grid: Grid, punctuation: int, most: int) -> int:
    """A low bound on a list of each cell's x and y. It counts digits only if near ``most``."""
    box = grid.bounds
    population = grid.population
    least = (2 + punctuation) * population
    longest = max(len(str(side)) for side in (box.x, box.y, box.right, box.bottom))
    if least > most or (2 * longest + punctuation) * population <= most:
        return least
    # A number gains a character at each of these, going up from 0 or down from it.
    rises = [10**power for power in range(1, min(longest, 19))]
    falls = [0, *(1 - rise for rise in rises)]
    for axis in (0, 1):
        counts = count_before(grid.store, axis, [*rises, *falls])
        least += sum(population - before for before in counts[: len(rises)])
        least += sum(counts[len(rises) :])
    return least
