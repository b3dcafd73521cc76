"""Run-length encoding, with Golly's ``#CXRLE`` line for position and generation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lifebatch.core.box import NOWHERE, Box, moved
from lifebatch.core.grid import store_of
from lifebatch.core.pattern import Hint, Pattern
from lifebatch.core.rules import looks_like_rule
from lifebatch.core.topology import PLANE
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats.header import Header, Origin, comment_lines, golly_origin, rule_and_grid
from lifebatch.formats.rle import cells as rle_cells
from lifebatch.formats.source import SEVERAL, Source
from lifebatch.limits import MAX_CELLS, MAX_COORDINATE, whole_number

_SNIFFED = 1 << 20
_SIZE_LINE = re.compile(rb"(?im)^[ \t]*+[xy][ \t]*+=")
_SIZE = re.compile(
    rb"""[ \t]*+ ([xy]) [ \t]*+=[ \t]*+ (\d++) [ \t,;]*+
         (?!\1) [xy] [ \t]*+=[ \t]*+ (\d++) [ \t,;]*+
         (r(?:ule)? [ \t]*+ [=:] [ \t]*+)?""",
    re.IGNORECASE | re.VERBOSE,
)
# The first word after the rule that is cell data. A rule may itself have spaces in it.
_DATA_AFTER_RULE = re.compile(
    rb"(?<![ \t/:,_])[ \t]++(?=\d|[^\s$!]*+[$!]|(?![bB]\d++(?!\S))[\dbo.ABO]++(?!\S))"
)
_RULE_NOTE = re.compile(r"[rR]\s+(?![-+\d\s]*$).+")
_SECOND_PATTERN = re.compile(rb"(?m)^[ \t]*+(?:[xX][ \t]*+=[ \t]*+\d|(?=[^!]{0,99}\$)[\d$bo\n]++!)")
_MORE_DATA = re.compile(rb"(?m)^[ \t]*+[\d$bo]++[ \t]*+!")
_FIRST_DATA = re.compile(rb"(?m)^[ \t]*+(?![#!\n])(.+)")
_BARE_DATA = re.compile(rb"(?:\d*+[bo.$A-Zxyz \t])*+\d*+(!|$)")
_RUNS_OWN_TEXT = re.compile(rb"(?m)^! generation \d++, rule ")
_COUNTED_ROW = re.compile(rb"(?:(?:[1-9]\d*+)?[bo])++\d*+\s*+")


def recognises(source: Source) -> bool:
    data, head = source.data, source.data[:_SNIFFED]
    if (b"=" in head and _SIZE_LINE.search(head)) or head[:6].upper() == b"#CXRLE":
        return True
    first = _FIRST_DATA.search(data)
    if not (first and (bare := _BARE_DATA.match(first[1]))):
        return False
    if b"$" not in bare[0] and not bare[1] and _RUNS_OWN_TEXT.search(data, 0, first.start()):
        return False  # its states are digits and letters
    # With no header, it must have something that no drawing has.
    is_counted = _COUNTED_ROW.match(bare[0]) and bare[0].strip(b"oOxX1 \t!")
    if b"$" in bare[0] or (is_counted and not source.purpose.live_mark):
        return True
    return bool(bare[1]) and not _FIRST_DATA.search(data, first.end())


@dataclass
class _Preamble:
    start: int  # of the cell data
    size: Box | None = None
    position: tuple[int, int] | None = None


def read(source: Source) -> Pattern:
    header = Header(source)
    preamble = _read_preamble(header)
    data = source.data
    end = _end_mark(data, preamble.start)
    if (again := data.find(b"#CXRLE", preamble.start)) >= 0:
        raise source.error(SEVERAL if again > end else "#CXRLE belongs before the header", again)
    if not header.rule_text and data.find(b"#", preamble.start, end) >= 0:
        _read_late_rule(header, preamble.start, end)
    grid, rows = rle_cells.read(source, preamble.start, end, header.states, history=header.history)
    if end == len(data):
        source.go_to(len(data.rstrip()))
        if preamble.size and rows < preamble.size.height:
            raise LifebatchError(
                f"cut short: no final '!', and only {rows} of {preamble.size.height} rows"
            )
        if source.purpose.is_golden or not (preamble.size or rows):
            raise LifebatchError("no final '!', so the file may be cut short")
        source.warn("no final '!', so the file may be cut short")
    elif preamble.size and rows < preamble.size.height and _MORE_DATA.search(data, end):
        source.go_to(end)
        source.warn(f"the '!' on line {source.line} ends the pattern, but more cells follow it")
    elif second := _SECOND_PATTERN.search(data, end + 1):
        source.go_to(second.start())
        source.warn(f"a second pattern, on line {source.line}, is not used")
    _check_additions(header, end)
    corner = preamble.position or (0, 0)
    if not (preamble.size or preamble.position):
        corner = (-grid.bounds.x, -grid.bounds.y)
    hint = Hint(drawn=moved(preamble.size or NOWHERE, *corner))
    origin = Origin.CENTRE if preamble.position else Origin.UNPLACED
    return header.pattern(grid.moved(*corner), hint, origin)


def _check_additions(header: Header, end: int) -> None:
    """What other programs would act on."""
    source = header.source
    if b"PASTE" in source.data and re.search(rb"\[\[[^\]]{0,9999}?\bPASTE", source.data):
        source.warn("LifeViewer's PASTE is not used, so its cells are missing")
    for table in re.compile(rb"\n@RULE[ \t]++(\S++)").finditer(source.data, end):
        if (
            table[1].decode().lower() == header.rule_text.lower()
            and not source.purpose.replaces_rule
        ):
            message = f"the file defines {header.rule_text} by a rule table, which does not run"
            raise source.error(message, table.end())


def _read_preamble(header: Header) -> _Preamble:
    source = header.source
    preamble = _Preamble(len(source.data))
    found = _FIRST_DATA.search(source.data), _SIZE_LINE.search(source.data, 0, _SNIFFED)
    first_data, header_line = (match.start() if match else 0 for match in found)
    for offset, text in source.lines():
        source.count_note()
        if text.startswith(b"#"):
            _read_note(header, preamble, text[1:].decode())
        elif _SIZE_LINE.match(text):
            preamble.start = offset + _read_size(header, preamble, text)
            break
        elif text.startswith(b"!") and offset < max(first_data, header_line):
            header.read_comment(text[1:].decode())
        elif offset < header_line and not (_BARE_DATA.match(text) and re.search(rb"[$!]", text)):
            source.warn(f"skipped line {source.line}, {brief(text.decode())!r}, before the header")
        else:
            preamble.start = offset
            break
    return preamble


def _read_note(header: Header, preamble: _Preamble, note: str) -> None:
    tag, text = [*note.split(None, 1), "", ""][:2] if note[:1].strip() else ("", note)
    if tag.upper() == "CXRLE":
        _read_golly_line(header, preamble, text)
    elif _is_rule_note(note):
        header.read_noted_rule(note[1:])
    elif tag.upper() == "N" and not header.name:
        header.name = text.strip()
    elif tag.upper() == "O":
        header.comments.append(f"Author: {text.strip()}")
    else:
        header.read_comment(text if tag.upper() in ("C", "D", "N") else note)


def _read_late_rule(header: Header, start: int, end: int) -> None:
    for note in re.compile(rb"(?m)^[ \t]*+#(.*)").finditer(header.source.data, start, end):
        header.source.count_note()
        if _is_rule_note(text := note[1].decode().strip()):
            header.source.go_to(note.start())
            header.read_noted_rule(text[1:])


def _is_rule_note(note: str) -> bool:
    return bool(_RULE_NOTE.fullmatch(note)) or (
        note[:1] in ("r", "R") and looks_like_rule(note[1:])
    )


def _read_golly_line(header: Header, preamble: _Preamble, text: str) -> None:
    for field in re.sub(r" ?([=,]) ?", r"\1", " ".join(text.split())).lower().split():
        key, _, value = field.partition("=")
        if key == "gen":
            header.read_generation(value)
        elif key == "edges" and value == "none":
            header.topology = PLANE
        elif key == "pos":
            if not (place := re.fullmatch(r"([-+]?\d+),([-+]?\d+)", value, re.ASCII)):
                raise LifebatchError(f"the position {brief(value)!r} is not like Pos=-3,7")
            preamble.position = whole_number(place[1]), whole_number(place[2])


def _read_size(header: Header, preamble: _Preamble, line: bytes) -> int:
    """Returns where in the line the cell data may start."""
    if not (size := _SIZE.match(line)):
        raise LifebatchError("the header is not like 'x = 3, y = 3, rule = B3/S23'")
    sides = [whole_number(side.decode()) for side in size.group(2, 3)]
    preamble.size = Box(0, 0, *(sides if size[1] in b"xX" else sides[::-1]))
    if not size[4]:
        return size.end()
    data = _DATA_AFTER_RULE.search(line, size.end())
    end = data.start() if data else len(line)
    if rule := re.sub(r"\(.*\)", "", line[size.end() : end].decode()).strip().rstrip(",;"):
        header.read_rule(rule)
    return end


def _end_mark(data: bytes, start: int) -> int:
    """The first ``!`` that is not in a comment, or the end of the data."""
    while (mark := data.find(b"!", start)) >= 0:
        line = max(start, data.rfind(b"\n", start, mark) + 1)
        if not data[line:mark].lstrip().startswith(b"#"):
            return mark
        start = data.find(b"\n", mark) % (len(data) + 1)
    return len(data)


def least_bytes(pattern: Pattern) -> int:
    grid = pattern.grid
    # Beyond these the file could be small, but it could be neither made nor read.
    if grid.population > MAX_CELLS or max(grid.bounds.width, grid.bounds.height) > MAX_COORDINATE:
        return MAX_COORDINATE
    if grid.population < 1 << 22:
        return 0
    # Each run takes a tag, and so does the gap before it, which in a sparse pattern is long.
    gap = min(grid.bounds.width, grid.bounds.width * grid.bounds.height // grid.population)
    return store_of(grid).fewest_runs() * (1 + len(str(gap)))


def write(pattern: Pattern) -> Iterator[bytes]:
    box = pattern.grid.bounds if pattern.topology else pattern.box
    lines = []
    if pattern.topology or pattern.generation or box.x or box.y:
        x, y = golly_origin(pattern) if box else (box.x, box.y)
        edges = " Edges=none" if pattern.topology == PLANE else ""
        lines.append(f"#CXRLE Pos={box.x - x},{box.y - y} Gen={pattern.generation}{edges}")
    for note in comment_lines(pattern):
        label, _, text = note.partition(": ")
        tag = {"Name": "N", "Author": "O"}.get(label) if text else None
        lines.append(f"#{tag} {text}" if tag else f"#C {note}")
    lines.append(f"x = {box.width}, y = {box.height}, rule = {rule_and_grid(pattern)}\n")
    yield "\n".join(lines).encode()
    yield from rle_cells.write(pattern.grid, box, has_states=pattern.rule.states > 2)
