"""Rows of marks to cells: the drawings of plaintext, of Life 1.05 and of JSON's row strings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lifebatch.errors import LifebatchError, brief
from lifebatch.formats.source import unexpected
from lifebatch.grids.box import Box
from lifebatch.grids.grid import Grid
from lifebatch.grids.runs import RunStore
from lifebatch.grids.store import Runs

BLOCK = "\N{FULL BLOCK}".encode()
LIVE, DEAD = b"OoXx*#1", b".0_-"
SEPARATORS = b",;\t "
CHUNK = 1 << 18

_IS_LIVE = bytes(byte in LIVE for byte in range(256))


class RowError(LifebatchError):
    """A fault in a drawing; the reader knows which line the row came from."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


@dataclass(frozen=True)
class Drawing:
    grid: Grid
    box: Box
    last_width: int


def marks_in(text: bytes, marks: bytes) -> bytes:
    return bytes(mark for mark in marks if mark in text)


def read_drawing(rows: list[bytes], *, keep_empty_rows: bool = False) -> Drawing:
    text = _without_spreadsheet_dress(b"\n".join(rows).replace(BLOCK, b"O"))
    if strays := text.translate(None, LIVE + DEAD + SEPARATORS + b"\n"):
        offset = text.index(strays[0])
        advice = "prose, or an unknown mark; draw cells as 'O' and '.', and start comments with '!'"
        raise _fault(text, offset, f"{unexpected(text, offset)}: {advice}")
    rows = _plain_rows(text)
    if not keep_empty_rows:
        first = next((index for index, row in enumerate(rows) if row), len(rows))
        rows = rows[first : len(rows) - next((i for i, row in enumerate(rows[::-1]) if row), 0)]
    box = Box(0, 0, max(map(len, rows), default=0), len(rows))
    return Drawing(Grid(RunStore(runs_of(rows))), box, len(rows[-1]) if rows else 0)


def _without_spreadsheet_dress(text: bytes) -> bytes:
    """Takes off Excel's ``sep=`` line, quotes, and the decimals of pandas and ``np.savetxt``."""
    text = re.sub(rb"\Asep=[,;\t](?=\n)", b"", text)
    if b'"' in text:
        text = re.sub(rb'(?<![^,;\t\n])"([^"\n,;\t]?)"(?![^,;\t\n])', rb"\1", text)
    if re.match(rb"\s*+[01]\.0", text):
        whole = re.sub(rb"\.(?<=[01]\.)0++(?:[eE]\+0++)?(?![^,;\s])", b"", text)
        return text if b"." in whole else whole
    return text


def _fault(text: bytes, offset: int, message: str) -> RowError:
    return RowError(message, text.count(b"\n", 0, offset))


def _plain_rows(text: bytes) -> list[bytes]:
    """A character for each cell, with nothing between or around them."""
    dead = marks_in(text, DEAD)
    if b"0" in dead and len(dead) > 1 and not marks_in(text, LIVE):
        raise _fault(text, text.index(b"0"), "'0' could be a dead cell, or an 'O' mistyped")
    rows = text.split(b"\n")
    if not marks_in(text, SEPARATORS):
        return rows
    inside = b"".join(row.strip() for row in rows)
    if separators := marks_in(inside, b",;\t") or marks_in(text, b"" if dead else b"\t"):
        return _separated(text, separators[:1], has_dead_mark=bool(dead))
    if not dead:
        if len(set(rows) - {b""}) == 1 and re.fullmatch(
            rb"\s*(1 )+1\s*", text.strip().split(b"\n")[0]
        ):
            raise RowError(
                "the spaces could be dead cells, or could separate live ones; use commas"
            )
        return rows
    rows = _unindented(rows)
    if b" " not in inside:
        return rows
    return _separated(re.sub(rb" +", b",", b"\n".join(rows)), b",", has_dead_mark=True)


def _unindented(rows: list[bytes]) -> list[bytes]:
    indents = [len(row) - len(row.lstrip()) if row.strip() else None for row in rows]
    first = next(indent for indent in indents if indent is not None)
    for index, indent in enumerate(indents):
        if indent not in (None, first):
            raise RowError("the spaces before this row could be dead cells, or indentation", index)
    return [row.strip() for row in rows]


def _separated(text: bytes, separator: bytes, *, has_dead_mark: bool) -> list[bytes]:
    """An empty field is a dead cell. Where dead cells have a mark, empty ends are only padding."""
    text = text.translate(None, b" " if separator == b"\t" else b" \t")
    if separator == b"," and b";" in text:
        raise _fault(text, text.index(b";"), "both ',' and ';' separate cells")
    is_mark = np.frombuffer(text.translate(_marks_but(separator)), np.bool_)
    if (crowded := is_mark[1:] & is_mark[:-1]).any():
        offset = int(crowded.argmax())
        field = re.split(b"[\n%s]" % separator, text[offset : offset + 12])[0].decode()
        raise _fault(
            text, offset, f"{brief(field)!r} is not one cell, yet other cells are separated"
        )
    rows = []
    for row in text.split(b"\n"):
        row = row.rstrip(separator) if has_dead_mark else row
        fields = separator + row + separator if row else b""
        for _ in range(2):  # one pass leaves every other empty field in a run of them
            fields = fields.replace(separator * 2, separator + b"." + separator)
        rows.append(fields[1::2])
    return rows


def _marks_but(separator: bytes) -> bytes:
    return bytes(byte not in b"\n" + separator for byte in range(256))


def runs_of(rows: list[bytes]) -> Iterator[Runs]:
    """The live marks of plain rows, with a row's index as its y."""
    starts = np.cumsum([0, *(len(row) + 1 for row in rows)])
    cuts = np.unique(np.searchsorted(starts, range(0, int(starts[-1]), CHUNK)))
    for first, last in zip(cuts, [*cuts[1:], len(rows)], strict=False):
        live = np.frombuffer(
            b"\n".join([b"", *rows[first:last], b""]).translate(_IS_LIVE), np.bool_
        )
        edges = np.flatnonzero(live[1:] != live[:-1]) + starts[first]
        counts = np.diff(np.searchsorted(edges[::2], starts[first : last + 1]))
        x = edges[::2] - np.repeat(starts[first:last], counts)
        yield Runs(x, np.repeat(np.arange(first, last), counts), edges[1::2] - edges[::2])
