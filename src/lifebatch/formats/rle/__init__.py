"""Run-length encoding, with Golly's ``#CXRLE`` line for position and generation.

A file is a preamble, of comments and a size line such as ``x = 3, y = 3, rule = B3/S23``, and then
cell data up to a ``!``. Pasted patterns often lack the size line or the ``!``, and are still read.
This module reads and writes all but the cell data, which is left to ``cells`` and ``writing``.
"""

import re
from collections.abc import Iterator

from lifebatch.core import NOWHERE, PLANE, Box, Topology
from lifebatch.core.cells import Grid
from lifebatch.core.rules import looks_like_rule
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats.header import Header, Origin, comment_lines, golly_origin, rule_and_grid
from lifebatch.formats.rle import cells as rle_cells
from lifebatch.formats.rle.writing import cell_data
from lifebatch.formats.source import SEVERAL, Source
from lifebatch.limits import MAX_CELLS, MAX_COORDINATE, whole_number
from lifebatch.patterns import Hint, Pattern
from lifebatch.patterns.pattern import centring
from lifebatch.rulefiles.sections import RULE_HEADING, may_hold_a_rule

_SNIFFED = 1 << 20  # The size line is looked for in this many bytes.

_SIZE_LINE = rb"(?im)^[ \t]*+[xy][ \t]*+="
_SIZE = rb"""(?ix)
    [ \t]*+ (?P<axis>[xy]) [ \t]*+=[ \t]*+ (?P<first>\d++) [ \t,;]*+
    (?!(?P=axis)) [xy] [ \t]*+=[ \t]*+ (?P<second>\d++) [ \t,;]*+
    (?P<rule_label> r(?:ule)? [ \t]*+ [=:] [ \t]*+ )?
"""
# A rule may have spaces in it, and cell data may follow it on the same line.
_DATA_AFTER_RULE = rb"""(?x)
    (?<![ \t/:,_]) [ \t]++      # Spaces that follow none of a rule's punctuation come before
    (?= \d                      # a count,
      | [^\s$!]*+ [$!]          # a word that ends a row or the pattern,
      | (?![bB]\d++(?!\S)) [\dbo.ABO]++ (?!\S)  # or a word of tags that is not like B3.
    )
"""
_RULE_NOTE = r"[rR]\s+(?![-+\d\s]*$).+"  # With numbers alone, "#R" is an old form of position.
_SECOND_HEADER = rb"(?m)^[ \t]*+[xX][ \t]*+=[ \t]*+\d"
# A line of cell data, one of them alive. Unlike a word, it has a count, a "$" or a "!".
_MORE_CELLS = rb"""(?mx)
    ^ [ \t]*+ (?= [%(dead)s\d$\ \t]*+ [%(live)s] )
    (?: (?= [%(dead)s%(live)s]*+ [\d!] ) [%(dead)s%(live)s\d]++
      | (?= [^$\n]*+ \$ ) [%(dead)s%(live)s\d$\ \t]++
    )
    [ \t]*+ (?:!|$)
"""
_UNCOMMENTED_LINE = rb"(?m)^[ \t]*+(?![#!\n])(.+)"
_COMMENT_LINE = rb"(?m)^[ \t]*+#(.*)"
_BARE_DATA = rb"(?:\d*+[bo.$A-Zxyz \t])*+\d*+(?P<end_mark>!|$)"
_RUNS_OWN_TEXT = rb"(?m)^! generation \d++, rule "
_COUNTED_ROW = rb"(?:(?:[1-9]\d*+)?[bo])++\d*+\s*+"
_POSITION = r"(?a)([-+]?\d+),([-+]?\d+)"


def recognises(source: Source) -> bool:
    head = source.data[:_SNIFFED]
    has_size_line = b"=" in head and re.search(_SIZE_LINE, head)
    return bool(has_size_line) or head[:6].upper() == b"#CXRLE" or _is_bare_data(source)


def _is_bare_data(source: Source) -> bool:
    """With no header, the first line of cells must have something that no drawing has."""
    data = source.data
    first = re.search(_UNCOMMENTED_LINE, data)
    if not first:
        return False
    bare = re.match(_BARE_DATA, first[1])
    if not bare:
        return False
    if b"$" in bare[0]:
        return True
    if not bare["end_mark"] and re.search(_RUNS_OWN_TEXT, data[: first.start()]):
        return False  # Our own text marks states with digits and letters, which can look like RLE.
    is_counted = re.match(_COUNTED_ROW, bare[0]) and bare[0].strip(b"oOxX1 \t!")
    if is_counted and not source.options.live_mark:
        return True
    return bool(bare["end_mark"]) and not re.compile(_UNCOMMENTED_LINE).search(data, first.end())


class _Preamble:
    """What the lines before the cell data say, besides what a ``Header`` holds."""

    def __init__(self, start: int) -> None:
        self.start = start  # The offset of the cell data.
        self.size: Box | None = None
        self.position: tuple[int, int] | None = None


def read(source: Source) -> Pattern:
    header = Header(source)
    preamble = _read_preamble(header)
    end = _end_mark(source.data, preamble.start)
    data = _without_own_rule(source.data, end)
    # Here and below, a single byte is ruled out first, which is many times faster than a word.
    first_mark = data.find(b"#", preamble.start)
    again = data.find(b"#CXRLE", first_mark) if first_mark >= 0 else -1
    if again >= 0:
        raise source.error(SEVERAL if again > end else "#CXRLE belongs before the header", again)
    if not header.rule_text and 0 <= first_mark < end:
        _read_late_rule(header, preamble.start, end)
    header.read_remarked_rules()
    grid, rows = rle_cells.read(source, preamble.start, end, header.states, history=header.history)
    if end == len(data):
        _check_is_whole(source, rows, preamble.size)
    elif data[end + 1 :].strip():
        _check_what_follows(source, data, preamble.start, end)
    return _placed(header, preamble, grid)


def _without_own_rule(data: bytes, end: int) -> bytes:
    """A rule table may follow the cells, with words of its own that only look like RLE."""
    heading = may_hold_a_rule(data) and re.compile(RULE_HEADING).search(data, end)
    return data[: heading.start()] if heading else data


def _placed(header: Header, preamble: _Preamble, grid: Grid) -> Pattern:
    """The pattern, with its cells where the position or the size line puts them."""
    size = preamble.size

    def pattern_at(corner: tuple[int, int], origin: Origin) -> Pattern:
        hint = Hint(drawn=(size or NOWHERE).moved(*corner), has_position=bool(preamble.position))
        return header.pattern(grid.moved(*corner), hint, origin)

    if preamble.position:
        return pattern_at(preamble.position, Origin.CENTRE)
    topology = header.topology
    whole = topology.box if topology else None
    own_corner = (0, 0) if size else (-grid.bounds.x, -grid.bounds.y)
    if size is None or topology is None or whole is None:
        return pattern_at(own_corner, Origin.UNPLACED)
    corner = _golly_corner(size, topology)
    if not grid.bounds or grid.bounds.moved(*corner) | whole == whole:
        return pattern_at(corner, Origin.CORNER)
    centred = pattern_at(own_corner, Origin.UNPLACED)
    header.source.warn(
        f"by the header's size, {size.width}x{size.height}, Golly would put cells outside the "
        "grid; here they are centred"
    )
    return centred


def _golly_corner(size: Box, topology: Topology) -> tuple[int, int]:
    """Golly goes by the size line and not by the cells. It centres any size that fits the grid."""
    if 0 < size.width <= topology.width and 0 < size.height <= topology.height:
        return centring(size, topology)
    return 0, 0


def _check_is_whole(source: Source, rows: int, size: Box | None) -> None:
    """For a file with no ``!``, which may have been cut short."""
    source.go_to(len(source.data.rstrip()))
    if size and rows < size.height:
        raise LifebatchError(f"cut short: no final '!', and only {rows} of {size.height} rows")
    if source.options.is_golden or not (size or rows):
        raise LifebatchError("no final '!', so the file may be cut short")
    source.warn("no final '!', so the file may be cut short")


def _check_what_follows(source: Source, data: bytes, start: int, end: int) -> None:
    """Words may follow the ``!``, and so may another pattern, but not more cells of this one."""
    rest = data[end + 1 :]
    second = re.search(_SECOND_HEADER, rest)
    uses_capitals = not re.search(rb"[bo]", re.sub(_COMMENT_LINE, b"", data[start:end]))
    tags = {b"dead": b"b", b"live": b"o"}
    if uses_capitals:
        tags = {b"dead": b"b.p-y", b"live": b"oA-X"}
    more = re.search(_MORE_CELLS % tags, rest[: second.start()] if second else rest)
    if more:
        message = "more cells follow this '!', and would be missing; take out the '!', or them"
        raise source.error(message, end)
    if second:
        source.go_to(end + 1 + second.start())
        source.left_out.append("its second pattern")
        source.warn(f"a second pattern, on line {source.line}, is not used")


def _read_preamble(header: Header) -> _Preamble:
    source = header.source
    preamble = _Preamble(len(source.data))
    first_data = _offset_of(re.search(_UNCOMMENTED_LINE, source.data))
    header_line = _offset_of(re.compile(_SIZE_LINE).search(source.data, 0, _SNIFFED))
    for offset, text in source.lines():
        source.count_note()
        if text.startswith(b"#"):
            _read_note(header, preamble, text[1:].decode())
        elif re.match(_SIZE_LINE, text):
            preamble.start = offset + _read_size(header, preamble, text)
            break
        elif text.startswith(b"!") and offset < max(first_data, header_line):
            header.read_comment(text[1:].decode())
        elif offset < header_line and not _is_cell_data(text):
            source.warn(f"skipped line {source.line}, {brief(text.decode())!r}, before the header")
        else:
            preamble.start = offset
            break
    return preamble


def _offset_of(found: re.Match[bytes] | None) -> int:
    return found.start() if found else 0


def _is_cell_data(line: bytes) -> bool:
    return bool(re.match(_BARE_DATA, line)) and (b"$" in line or b"!" in line)


def _tag_and_text(note: str) -> tuple[str, str]:
    """The tag is the word that touches the ``#``, if one does."""
    if not note[:1].strip():
        return "", note
    tag, *rest = note.split(maxsplit=1)
    return tag, "".join(rest)


def _read_note(header: Header, preamble: _Preamble, note: str) -> None:
    tag, text = _tag_and_text(note)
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
    """Reads a rule from a comment that lies among the cell data."""
    for note in re.compile(_COMMENT_LINE).finditer(header.source.data, start, end):
        header.source.count_note()
        text = note[1].decode().strip()
        if _is_rule_note(text):
            header.source.go_to(note.start())
            header.read_noted_rule(text[1:])


def _is_rule_note(note: str) -> bool:
    if not note.startswith(("r", "R")):
        return False
    return bool(re.fullmatch(_RULE_NOTE, note)) or looks_like_rule(note[1:])


def _read_golly_line(header: Header, preamble: _Preamble, text: str) -> None:
    single_spaced = " ".join(text.split())
    closed_up = re.sub(r" ?([=,]) ?", r"\1", single_spaced)
    for field in closed_up.lower().split():
        key, _, value = field.partition("=")
        if key == "gen":
            header.read_generation(value)
        elif key == "edges" and value == "none":
            header.topology = PLANE
        elif key == "pos":
            place = re.fullmatch(_POSITION, value)
            if not place:
                raise LifebatchError(f"the position {brief(value)!r} is not like Pos=-3,7")
            preamble.position = (whole_number(place[1]), whole_number(place[2]))


def _read_size(header: Header, preamble: _Preamble, line: bytes) -> int:
    """Returns where in the line the cell data may start."""
    size = re.match(_SIZE, line)
    if not size:
        raise LifebatchError("the header is not like 'x = 3, y = 3, rule = B3/S23'")
    first = whole_number(size["first"].decode())
    second = whole_number(size["second"].decode())
    preamble.size = Box(0, 0, first, second) if size["axis"] in b"xX" else Box(0, 0, second, first)
    if not size["rule_label"]:
        return size.end()
    data = re.compile(_DATA_AFTER_RULE).search(line, size.end())
    end = data.start() if data else len(line)
    without_remark = re.sub(r"\(.*\)", "", line[size.end() : end].decode())
    if rule := without_remark.strip().rstrip(",;"):
        header.read_rule(rule)
    return end


def _end_mark(data: bytes, start: int) -> int:
    """The first ``!`` that is not in a comment, or the end of the data."""
    while (mark := data.find(b"!", start)) >= 0:
        line = max(start, data.rfind(b"\n", start, mark) + 1)
        if not data[line:mark].lstrip().startswith(b"#"):
            return mark
        start = data.find(b"\n", mark)
        if start < 0:
            break
    return len(data)


def least_bytes(pattern: Pattern) -> int:
    grid = pattern.grid
    # Past these limits a file can be neither made nor read, so it counts as too large.
    if grid.population > MAX_CELLS or max(grid.bounds.width, grid.bounds.height) > MAX_COORDINATE:
        return MAX_COORDINATE
    if grid.population < 1 << 22:
        return 0
    # Each run takes a tag, and so does the gap before it, which in a sparse pattern is long.
    gap = min(grid.bounds.width, grid.bounds.width * grid.bounds.height // grid.population)
    return grid.store.fewest_runs() * (1 + len(str(gap)))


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
    yield from cell_data(pattern.grid, box, has_states=pattern.rule.states > 2)
    if table := pattern.rule.family.carried_text:
        yield table.encode()
