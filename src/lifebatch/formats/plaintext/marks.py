"""Rows of marks to cells: the drawings of plaintext, of Life 1.05 and of JSON's row strings.

People draw with many marks, and with or without separators. A drawing is brought in steps to one
character for each cell: what a spreadsheet adds is taken off, unusual marks become the usual ones,
and separators and indentation go. A step that finds two readings refuses, and does not guess.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lifebatch.core import Box
from lifebatch.core.cells import Grid, Runs, RunStore
from lifebatch.core.cells.grid import layered
from lifebatch.core.rules.family import lacking
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats.source import MARKS, ReadOptions, unexpected

BLOCK = "\N{FULL BLOCK}".encode()
LIVE = b"OoXx*#1"
DEAD = b".0_-"
SEPARATORS = b",;\t "
CHUNK = 1 << 18
SHEET_ERROR = rb"#(?:N/A|NV|[A-Z][A-Z/0]{2,15}[!?])"

_IS_LIVE = bytes(byte in LIVE for byte in range(256))
_ADVICE = "say which mark is alive with --live-mark"

_QUOTED_CELL = rb'(?<![^,;\t\n])"([^"\n,;\t]?|[01]\.0++)"(?![^,;\t\n])'
_STARTS_WITH_DECIMAL = rb"[\s,;]*+[01](?:\.0|[eE]\+0)"
_ZERO_DECIMALS = rb"(?<=[01])(?:\.0++)?(?:[eE]\+0++)?(?![^,;\s])"
_DBLIFE_COUNT = rb"1[01]*+[.O]"
_WIDE_GAP_OR_TOUCHING_MARKS = rb"  |[^ \n]{2}"
_ZEROS_AS_A_SHAPE = rb"00 +0|0 +00"
_SPACED_ONES = rb"\s*(1 )+1\s*"
_INDENT = rb"(?m)^([^\S\n]*+)\S"
_ROW = rb".+"
_SEPARATED_CELLS = rb"[^\s,;][ \t,;]++[^\s,;]"
_EMPTY_INNER_FIELD = rb"[^\s,;] *+(?:[,;\t] *+){2,}+[^\s,;]"
_ROW_OF_NUMBERS = rb'(?m)^[ \t,;"(]*+[-+]?\d++(?:\.\d++)?(?:[eE][-+]?\d++)?(?![^\s,;:")])'


class RowError(LifebatchError):
    """A fault in a drawing; the reader knows which line the row came from."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


@dataclass(frozen=True)
class DrawnCells:
    grid: Grid
    box: Box
    last_width: int
    is_ragged: bool
    has_dead_mark: bool  # or else its dead cells are blank, and may have been trimmed
    gap: int | None  # The first blank row that was skipped inside a table.


def marks_in(text: bytes, marks: bytes) -> bytes:
    return bytes(mark for mark in marks if mark in text)


def live_mark_in(text: bytes, options: ReadOptions) -> str | None:
    """The user's live mark, unless it was plainly meant for another file than this drawing."""
    mark = options.live_mark
    if not mark or mark.encode() in text:
        return mark
    others = set(undressed(text).decode(errors="replace")) - set(",;\t \n")
    has_blank_dead_cells = others and _spaces_are_cells(text, others) and not marks_in(text, DEAD)
    has_two_marks = len(others) > 1 or has_blank_dead_cells
    return None if has_two_marks or options.is_checked else mark


def _spaces_are_cells(text: bytes, marks: set[str]) -> bool:
    """A space that only separated cells would come singly, and between every two marks."""
    if re.search(rb"\S {2,}\S", text):
        return True
    are_all_live = marks <= set(LIVE.decode())
    return are_all_live and b" " in text and bool(re.search(rb"[^\s,;]{2}", text))


def read_drawing(
    text: bytes,
    live_mark: str | None,
    states: int,
    *,
    keep_empty_rows: bool = False,
    keep_gaps: bool = False,
) -> DrawnCells:
    """``text`` is a line for each row, with no line end after the last.

    A gap is a blank line inside a table that spells out every 0, and so is no row of it.
    """
    if b"#" in text and (error := re.search(SHEET_ERROR, text)):
        raise _fault(text, error.start(), f"the spreadsheet error {error[0].decode()} is no cell")
    as_typed = undressed(text)
    text = as_typed
    dying = marks_in(text, MARKS[2:states].replace(live_mark or "", "").encode())
    if live_mark:
        text = _with_marks(text, live_mark, dying)
    else:
        if states > 2:
            text = _with_states(text, dying, states)
        if not dying:
            text = _with_usual_marks(text)
    plain = _plain(text, dying, as_typed)
    if not dying:
        _check_is_two_valued(text, plain)
    widths = {len(row) for row in re.findall(_ROW, plain)}
    has_dead_mark = bool(marks_in(text, DEAD))
    gap = None
    if has_dead_mark and len(widths) == 1 and not (keep_empty_rows or keep_gaps):
        gap = _first_gap(as_typed, plain)
    if gap is not None:
        plain = re.sub(rb"\n++", b"\n", plain)
    plain = plain if keep_empty_rows else plain.strip(b"\n")
    height = plain.count(b"\n") + 1 if plain or keep_empty_rows else 0
    return DrawnCells(
        _grid_of(plain, dying),
        Box(0, 0, max(widths, default=0), height),
        last_width=len(plain) - plain.rfind(b"\n") - 1,
        is_ragged=len(widths) > 1,
        has_dead_mark=has_dead_mark,
        gap=gap,
    )


def _first_gap(as_typed: bytes, plain: bytes) -> int | None:
    if marks_in(as_typed, DEAD) != b"0" or not marks_in(as_typed, SEPARATORS):
        return None
    first_row = len(plain) - len(plain.lstrip(b"\n"))
    offset = plain.rstrip(b"\n").find(b"\n\n", first_row)
    if offset < 0:
        return None
    is_full = re.search(_SEPARATED_CELLS, as_typed) and not re.search(_EMPTY_INNER_FIELD, as_typed)
    return plain.count(b"\n", 0, offset) + 1 if is_full else None


def undressed(text: bytes) -> bytes:
    """Makes plain digits of quoted cells, of true and false, and of ``np.savetxt``'s decimals."""
    if marks_in(text, b"uUsS"):
        text = re.sub(rb"(?i)(?<=[us]e) ++(?=true|false)", b",", text)
        text = re.sub(rb"(?i)\btrue\b", b"1", re.sub(rb"(?i)\bfalse\b", b"0", text))
    if b'"' in text:
        text = re.sub(_QUOTED_CELL, rb"\1", text)
    if re.match(_STARTS_WITH_DECIMAL, text):
        whole = re.sub(_ZERO_DECIMALS, b"", text)
        return text if b"." in whole else whole
    return text


def _with_marks(text: bytes, live_mark: str, dying: bytes) -> bytes:
    dead = set(text.decode()) - set(",;\t \n" + dying.decode())
    marks = dict.fromkeys(dead, ".") | {live_mark: "O"}
    return text.decode().translate(str.maketrans(marks)).encode()


def _with_states(text: bytes, dying: bytes, states: int) -> bytes:
    text = text.replace(BLOCK, b"O")
    if strays := text.translate(None, LIVE + DEAD + SEPARATORS + dying + b"\n"):
        offset = text.index(strays[0])
        state = MARKS.find(chr(strays[0]))
        if state >= 0 or dying:
            cause = lacking(state, states) if state >= 0 else unexpected(text, offset)
            raise _fault(text, offset, cause)
    return text


def _grid_of(plain: bytes, dying: bytes) -> Grid:
    if not dying:
        return Grid(RunStore(runs_of(plain)))
    states = np.frombuffer(_IS_LIVE, np.uint8).copy()
    states[list(dying)] = [MARKS.index(mark) for mark in dying.decode()]
    return layered(states, lambda chosen: RunStore(runs_of(plain, chosen.tobytes())))


def _with_usual_marks(text: bytes) -> bytes:
    text = text.replace(BLOCK, b"O")
    strays = text.translate(None, LIVE + DEAD + SEPARATORS + b"\n")
    could_be_dblife = (not strays or strays.isdigit()) and marks_in(text, b"1O.") == b"1O."
    if could_be_dblife and (count := re.search(_DBLIFE_COUNT, text)):
        raise _fault(text, count.start(), "dblife's counts, as in '10.O', are not read; use RLE")
    if not strays:
        return text
    symbols = set(strays.decode())
    dead = marks_in(text, DEAD)
    symbol = strays[:4].decode(errors="ignore")[0]
    has_one_dead_mark = len(dead) == 1 or (not dead and b" " in text)
    is_symbol = not symbol.isalnum() and symbol not in "!$"
    if len(symbols) == 1 and is_symbol and has_one_dead_mark and not marks_in(text, LIVE):
        return text.replace(symbol.encode(), b"O")
    offset = text.index(strays[0])
    raise _fault(text, offset, f"{unexpected(text, offset)}: {_advice(text, symbols)}")


def _advice(text: bytes, unknown: set[str]) -> str:
    """What would help with a drawing that has unknown marks. Its start shows what kind it is."""
    start = text[:CHUNK]
    rows = re.findall(rb"[^\s,;].*", start)
    if 2 * len(re.findall(_ROW_OF_NUMBERS, start)) >= len(rows):
        return (
            "a matrix holds only 0 and 1, unless --rule has more states, and a list of cells "
            "has two whole numbers to a line, or a heading that names x and y"
        )
    if len(unknown) > 2 and not unknown <= set("23456789"):
        return "prose, perhaps; draw cells as 'O' and '.', and start comments with '!'"
    # A fault that the option would only uncover is raised in its place.
    _plain(_with_marks(text, min(unknown), b""), b"", text)
    if unknown <= set("23456789"):
        return f"an unknown mark; {_ADVICE}, or give a --rule that has such a state"
    return f"an unknown mark; {_ADVICE}"


def _fault(text: bytes, offset: int, message: str) -> RowError:
    return RowError(message, text.count(b"\n", 0, offset))


def _check_is_two_valued(text: bytes, plain: bytes) -> None:
    """``x`` and ``o`` are both live marks, but a drawing of them alone is surely not all alive."""
    if marks_in(text, b"xX") and marks_in(text, b"oO") and not marks_in(plain, DEAD):
        inside = b"\n".join(row.strip() for row in re.findall(_ROW, plain))
        if b" " not in inside or not re.search(_WIDE_GAP_OR_TOUCHING_MARKS, inside):
            raise RowError(f"either 'x' or 'o' could be the dead cells; {_ADVICE}")


def _plain(text: bytes, dying: bytes, as_typed: bytes) -> bytes:
    """A character for each cell, with nothing between or around them."""
    dead = marks_in(text, DEAD)
    if b"0" in dead and not marks_in(text, LIVE + dying):
        zeros = {row.rstrip(SEPARATORS) for row in re.findall(_ROW, text) if b"0" in row}
        if len(dead) > 1 or len(zeros) > 1 or re.search(_ZEROS_AS_A_SHAPE, text):
            raise _fault(text, text.index(b"0"), f"'0' could be dead or alive; {_ADVICE}")
    if not marks_in(text, SEPARATORS):
        return text
    inside = b"".join(row.strip() for row in re.findall(_ROW, text))
    separators = marks_in(inside, b",;\t")
    if not (separators or dead):
        separators = marks_in(text, b"\t")  # Where dead cells are blank, a tab at an end is one.
    if separators:
        return _separated(text, separators[:1], as_typed, has_dead_mark=bool(dead))
    if not dead:
        rows = set(re.findall(_ROW, text))
        if len(rows) == 1 and re.fullmatch(_SPACED_ONES, rows.pop()):
            raise RowError(
                "the spaces could be dead cells, or could separate live ones; use commas"
            )
        return text
    text = _unindented(text)
    if b" " not in inside:
        return text
    return _separated(re.sub(rb" +", b",", text), b",", as_typed, has_dead_mark=True)


def _unindented(text: bytes) -> bytes:
    indent = None
    for row in re.finditer(_INDENT, text):
        if indent not in (None, len(row[1])):
            message = "the spaces before this row could be dead cells, or indentation"
            raise _fault(text, row.start(), message)
        indent = len(row[1])
    return re.sub(_ROW, lambda row: row[0].strip(), text)


def _separated(text: bytes, separator: bytes, as_typed: bytes, *, has_dead_mark: bool) -> bytes:
    """An empty field is a dead cell. Where dead cells have a mark, empty ends are only padding."""
    text = text.translate(None, b" " if separator == b"\t" else b" \t")
    if separator == b"," and b";" in text:
        raise _fault(text, text.index(b";"), "both ',' and ';' separate cells")
    by_byte = bytes(byte not in b"\n" + separator for byte in range(256))
    is_mark = np.frombuffer(text.translate(by_byte), np.bool_)
    crowded = is_mark[1:] & is_mark[:-1]
    if crowded.any():
        row = text.count(b"\n", 0, int(crowded.argmax()))
        line = as_typed.split(b"\n")[row].decode()
        fields = re.split("[,;\t]", line) if separator in as_typed else line.split()
        field = brief(max(map(str.strip, fields), key=len))
        raise RowError(f"{field!r} is not one cell, yet other cells are separated", row)

    def marks(line: re.Match[bytes]) -> bytes:
        row = line[0].rstrip(separator) if has_dead_mark else line[0]
        fields = separator + row + separator if row else b""
        for _ in range(2):  # one pass leaves every other empty field in a run of them
            fields = fields.replace(separator * 2, separator + b"." + separator)
        return fields[1::2]

    return re.sub(_ROW, marks, text)


def runs_of(plain: bytes, is_live: bytes = _IS_LIVE) -> Iterator[Runs]:
    """The live marks of plain rows, with a row's index as its y."""
    y = 0
    row_start = 0
    for start in range(0, len(plain), CHUNK):
        part = plain[start : start + CHUNK]
        live = np.frombuffer(b"\0%s\0" % part.translate(is_live), np.bool_)
        # With a dead cell put at each end, the changes are by turns a run's start and its end.
        edges = np.flatnonzero(live[1:] != live[:-1])
        line_ends = np.flatnonzero(np.frombuffer(part, np.uint8) == ord("\n"))
        starts = np.append(row_start - start, line_ends + 1)
        counts = np.diff(np.searchsorted(edges[::2], starts), append=len(edges) // 2)
        rows = np.repeat(np.arange(y, y + len(starts)), counts)
        yield Runs(edges[::2] - np.repeat(starts, counts), rows, edges[1::2] - edges[::2])
        y += len(starts) - 1
        row_start = start + int(starts[-1])
