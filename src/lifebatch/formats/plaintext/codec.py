"""Plaintext: a drawing with a mark for each cell."""

import re
from collections.abc import Iterator

import numpy as np

from lifebatch.errors import LifebatchError
from lifebatch.formats.header import Header, Origin, comment_lines, rule_and_grid
from lifebatch.formats.plaintext.lines import Note, sorted_lines
from lifebatch.formats.plaintext.marks import (
    Drawing,
    RowError,
    read_drawing,
)
from lifebatch.formats.source import SEVERAL, Source
from lifebatch.grids.bits import unpack
from lifebatch.grids.box import Box, moved, size_of
from lifebatch.grids.grid import packed
from lifebatch.limits import whole_number
from lifebatch.model.pattern import Form, Hint, Pattern
from lifebatch.model.topology import PLANE

BAND_CELLS = 1 << 18

_STATE = re.compile(
    r"\s*generation\s+(\d+)\s*,\s*rule\s+(\S+?)(?:\s*,\s*plane\s+at\s+(-?\d+)\s*,\s*(-?\d+))?\s*",
    re.ASCII | re.IGNORECASE,
)
_TITLE = re.compile(r"\s*(name(?=\s*:)|(?:gen|generation|step|tick|frame)(?=\W*\d))", re.IGNORECASE)
_RULE_REMARK = re.compile(r"\s*rule\s*[:=]\s*(?!b3/s23\s*$|23/3\s*$)(\S+)\s*", re.IGNORECASE)


def recognises(data: bytes) -> bool:
    return True


def read(source: Source) -> Pattern:
    header = Header(source)
    rows, numbers, notes = sorted_lines(source.data)
    corner = _read_notes(header, notes)
    try:
        drawing = read_drawing(rows)
        if header.topology and header.topology.box and drawing.box.height < header.topology.height:
            drawing = read_drawing(rows, keep_empty_rows=True)  # spaces, since trimmed away
    except RowError as error:
        source.line = numbers[error.row]
        raise LifebatchError(str(error)) from None
    source.line = None
    if not (drawing.box or header.is_opened):
        raise LifebatchError("there are no cells in the file, only comments")
    if header.topology and header.topology.box:
        _check_fills(drawing, header.topology.box, ends_its_line=source.data.endswith(b"\n"))
    is_named_cells = source.name.lower().endswith((".cells", ".cells.gz"))
    looks_like_lifewiki = is_named_cells or any(note.mark == "!" for note in notes)
    is_pattern = header.topology or (looks_like_lifewiki and drawing.grid.bounds == drawing.box)
    hint = Hint(Form.SHAPE if is_pattern else Form.BOARD, moved(drawing.box, *corner))
    return header.pattern(drawing.grid.moved(*corner), hint, Origin.CORNER)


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
    for line, _, note, rows_above in notes:
        source.line = line
        if title := _TITLE.match(note):
            titled.add((title[1].lower(), rows_above))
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


def check_marks(alive: str, dead: str) -> None:
    for mark in (alive, dead):
        if len(mark) != 1 or not mark.isprintable():
            raise LifebatchError(f"a cell's mark is one printable character, not {mark!r}")
    if alive == dead:
        raise LifebatchError(f"live and dead cells cannot both be {alive!r}")


def _shown(pattern: Pattern) -> Box:
    return pattern.box if pattern.topology else pattern.grid.bounds


def least_bytes(pattern: Pattern) -> int:
    box = _shown(pattern)
    return (box.width + 1) * box.height


def write(pattern: Pattern, alive: str = "O", dead: str = ".") -> Iterator[bytes]:
    box = _shown(pattern)
    # A second mark keeps a comment from being read back as the state of a run.
    notes = [f"!{'!' if _STATE.fullmatch(note) else ''}{note}\n" for note in comment_lines(pattern)]
    place = f", plane at {box.x},{box.y}" if pattern.topology == PLANE else ""
    notes.append(f"! generation {pattern.generation}, rule {rule_and_grid(pattern)}{place}\n")
    yield "".join(notes).encode()
    words = packed(pattern.grid, box)
    step = max(1, BAND_CELLS // (box.width + 1))
    is_ascii = (alive + dead).isascii()
    on, off = (ord(alive), ord(dead)) if is_ascii else (1, 0)
    for top in range(0, box.height, step):
        marks = unpack(words[top : top + step], box.width + 1)
        marks *= np.uint8((on - off) % 256)
        marks += off
        marks[:, -1] = ord("\n")
        if is_ascii:
            yield marks.tobytes()
        else:
            yield marks.tobytes().replace(b"\0", dead.encode()).replace(b"\1", alive.encode())
