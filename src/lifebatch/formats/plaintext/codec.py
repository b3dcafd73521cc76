"""Plaintext: a drawing with a mark for each cell."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate

import numpy as np

from lifebatch.core.bits import unpack
from lifebatch.core.box import Box, moved, size_of
from lifebatch.core.grid import Grid, ages_of, packed
from lifebatch.core.pattern import Form, Hint, Pattern
from lifebatch.core.states import state_bands
from lifebatch.core.store import Words
from lifebatch.core.topology import PLANE
from lifebatch.errors import LifebatchError
from lifebatch.formats.header import Header, Origin, comment_lines, rule_and_grid
from lifebatch.formats.plaintext import coordinates, preface, table
from lifebatch.formats.plaintext.lines import Note, Rows, sorted_lines
from lifebatch.formats.plaintext.marks import (
    Drawing,
    RowError,
    read_drawing,
)
from lifebatch.formats.source import MARKS, SEVERAL, Source
from lifebatch.limits import MAX_FILE_BYTES, whole_number

BAND_CELLS = 1 << 18

_STATE = re.compile(
    r"\s*generation\s+(\d+)\s*,\s*rule\s+(\S+?)(?:\s*,\s*plane\s+at\s+(-?\d+)\s*,\s*(-?\d+))?\s*",
    re.ASCII | re.IGNORECASE,
)
_TITLE = re.compile(r"\s*(name(?=\s*:)|(?:gen|generation|step|tick|frame)(?=\W*\d))", re.IGNORECASE)
_RULE_REMARK = re.compile(
    r"(?:\s*rule\s*[:=]\s*|r\s+(?=\S*/))(?!b3/s23\s*$|23/3\s*$)(\S+)\s*", re.IGNORECASE
)


def recognises(source: Source) -> bool:
    return True


def read(source: Source) -> Pattern:
    header = Header(source)
    rows, notes = sorted_lines(source)
    corner = _read_notes(header, notes)
    source.line, sized = None, None
    if not header.is_opened:
        rows = preface.without_titles(header, rows)
        if tabled := table.read(header, rows):
            return tabled
        # Digits could be states, so a size must not be shaped like the rows below it.
        if header.states == 2 or len(set(map(len, rows.text.strip().split(b"\n")))) > 1:
            sized = preface.sized_drawing(source, rows, partial(_draw, header))
        if not sized and coordinates.recognises(rows.text):
            return coordinates.read(header, rows, notes)
    drawing = sized or _draw(header, rows)
    if not (sized or header.is_opened) and coordinates.are_pairs(rows.text):
        source.warn("pairs of 0 and 1 are read as a matrix; for a list of cells, put 'x,y' above")
    if header.topology and header.topology.box and drawing.box.height < header.topology.height:
        drawing = _draw(header, rows, keep_empty_rows=True)  # spaces, since trimmed away
    if not (drawing.box or header.is_opened):
        raise LifebatchError("there are no cells in the file, only comments")
    if header.topology and header.topology.box:
        _check_fills(drawing, header.topology.box, ends_its_line=source.data.endswith(b"\n"))
    is_named_cells = source.name.lower().endswith((".cells", ".cells.gz"))
    looks_like_lifewiki = is_named_cells or any(note.mark == "!" for note in notes)
    is_cropped = not sized and drawing.grid.bounds == drawing.box
    is_pattern = header.topology or (looks_like_lifewiki and is_cropped)
    hint = Hint(Form.SHAPE if is_pattern else Form.BOARD, moved(drawing.box, *corner))
    return header.pattern(drawing.grid.moved(*corner), hint, Origin.CORNER)


def _draw(header: Header, rows: Rows, *, keep_empty_rows: bool = False) -> Drawing:
    source, mark = header.source, header.source.purpose.live_mark
    if mark and mark.encode() not in rows.text:
        if header.is_opened:  # a run's own file, such as a golden one, has the usual marks
            mark = None
        else:
            source.warn(f"no cell is marked {mark!r}, so all are dead")
    try:
        return read_drawing(rows.text, mark, header.states, keep_empty_rows=keep_empty_rows)
    except RowError as error:
        source.line = rows.line_of(error.row)
        raise LifebatchError(str(error)) from None


def _check_fills(drawing: Drawing, grid: Box, *, ends_its_line: bool) -> None:
    last_row_is_cut = drawing.last_width < grid.width and not ends_its_line
    if drawing.box.width > grid.width or drawing.box.height != grid.height or last_row_is_cut:
        raise LifebatchError(
            f"the drawing is {size_of(drawing.box)}, cut short or edited, "
            f"but the file states a {size_of(grid)} grid"
        )


def _read_notes(header: Header, notes: list[Note]) -> tuple[int, int]:
    """Returns where the drawing's corner lies."""
    source, corner, named_rule = header.source, (0, 0), ""
    titled: set[tuple[str, int]] = set()
    drawings = accumulate(note.follows_cells for note in notes)
    for each, drawings_above in zip(notes, drawings, strict=True):
        source.line, note = each.line, each.text
        if title := _TITLE.match(note):
            titled.add((title[1].lower(), drawings_above))
            if len(titled) > len({word for word, _ in titled}):
                raise LifebatchError(SEVERAL)
        if state := _STATE.fullmatch(note):
            header.read_opening()
            header.read_generation(state[1])
            header.read_rule(state[2])
            if state[3]:
                header.topology, corner = PLANE, (whole_number(state[3]), whole_number(state[4]))
        else:
            header.read_comment(note.removeprefix("!"))
            named_rule = remark[1] if (remark := _RULE_REMARK.fullmatch(note)) else named_rule
    if named_rule and not (header.is_opened or source.purpose.replaces_rule):
        source.warn(f"a comment names the rule {named_rule}, but text is B3/S23 without --rule")
    return corner


def shown(pattern: Pattern) -> Box:
    return pattern.box if pattern.topology else pattern.grid.bounds


def least_bytes(pattern: Pattern) -> int:
    box = shown(pattern)
    return (box.width + 1) * box.height


def write(pattern: Pattern, alive: str = "O", dead: str = ".") -> Iterator[bytes]:
    box = shown(pattern)
    # A second mark keeps a comment from being read back as the state of a run.
    notes = [f"!{'!' if _STATE.fullmatch(note) else ''}{note}\n" for note in comment_lines(pattern)]
    place = f", plane at {box.x},{box.y}" if pattern.topology == PLANE else ""
    notes.append(f"! generation {pattern.generation}, rule {rule_and_grid(pattern)}{place}\n")
    yield "".join(notes).encode()
    yield from drawn_rows(pattern.grid, box, alive, dead)


def digest(pattern: Pattern) -> str | None:
    """Of the text without its ``!`` line, if that is within its limit."""
    import hashlib

    box = shown(pattern)
    if (box.width + 1) * box.height > MAX_FILE_BYTES:
        return None
    hashed = hashlib.sha256()
    for piece in drawn_rows(pattern.grid, box):
        hashed.update(piece)
    return hashed.hexdigest()


def drawn_rows(grid: Grid, box: Box, alive: str = "O", dead: str = ".") -> Iterator[bytes]:
    if ages_of(grid):
        # Text holds no state past its marks, but a digest must still tell them apart.
        marks = dead + alive + MARKS[2:] + "".join(map(chr, range(256 + len(MARKS), 512)))
        codes = np.frombuffer(marks.encode("utf-32-le"), "<u4")
        for states in state_bands(grid, box):
            rows = codes.take(states)
            rows[:, -1] = ord("\n")
            yield rows.tobytes().decode("utf-32-le").encode()
    else:
        yield from _two_state_rows(packed(grid, box), box, alive, dead)


def _two_state_rows(words: Words, box: Box, alive: str, dead: str) -> Iterator[bytes]:
    step = max(1, BAND_CELLS // (box.width + 1))
    is_ascii = (alive + dead).isascii()
    on, off = (ord(alive), ord(dead)) if is_ascii else (1, 0)
    for top in range(0, box.height, step):
        marks = unpack(words[top : top + step], box.width + 1)
        marks *= (on - off) % 256
        marks += off
        marks[:, -1] = ord("\n")
        if is_ascii:
            yield marks.tobytes()
        else:
            yield marks.tobytes().replace(b"\0", dead.encode()).replace(b"\1", alive.encode())
