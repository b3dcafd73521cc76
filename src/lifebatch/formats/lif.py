"""Life 1.06, a list of coordinates; and, for reading, Life 1.05, blocks of drawings."""

import re
from collections.abc import Iterator

import numpy as np

from lifebatch.core.cells import Grid
from lifebatch.core.cells.run_store import cells_of, spread
from lifebatch.core.rules import looks_like_rule
from lifebatch.errors import LifebatchError, LimitError, brief
from lifebatch.formats import number_arrays
from lifebatch.formats.header import Header
from lifebatch.formats.number_arrays import INTEGER
from lifebatch.formats.plaintext.marks import runs_of
from lifebatch.formats.source import Source, unexpected
from lifebatch.limits import MAX_COORDINATE, MAX_FILE_BYTES, TOO_FAR, whole_number
from lifebatch.patterns import LIFE, Hint, Pattern
from lifebatch.rulefiles.sections import RULE_HEADING

_COMMENTS = re.compile(rb"(?:\s*+#.*+)*+")
_VERSION = re.compile(
    rb"""(?mx)
    ^ [ \t]*+ \#
    (?: (?i: [ \t]*+ life [ \t]*+ 1\.0 (?P<minor>[56]) )
      | Life [ \t]*+ [\d.]*+ [ \t]*+ $      # With no known version, this may be only a title.
    )
    """
)
_OWN_CELLS = re.compile(
    rb"""(?x)
    (?: \s*+
        (?: \#.*+ | [.*]++ | -?\d++ [ \t]++ -?\d++ )    # Each line is a note, a row or a pair.
        (?= [ \t]*+ (?:\n|\Z) )
    )*+ \s*+
    """
)
_NUMBERED_LINE = rb"(?m)^[ \t]*+-?\d"
_RULE_NOTE = rb"(?i)#R(\s|[bs]?\d|[bs]?/)"
_PLACE = rb"(?:(%s)[\s,]+(%s))?" % (INTEGER, INTEGER)
_PAIRS = re.compile(rb"(?:[ \t]*+(?:%s[ \t,;]++%s[ \t]*+)?(?:\n|\Z))*+" % (INTEGER, INTEGER))
_BLOCK = re.compile(rb"(?im)^#P(?:[ \t]++-?\d++[ \t]++-?\d++)?[ \t]*+\n[.*]++[ \t]*+$")


def _version(data: bytes) -> re.Match[bytes] | None:
    comments = _COMMENTS.match(data)
    return _VERSION.search(data, 0, comments.end() if comments else 0)


def recognises(source: Source) -> bool:
    return _is_list(source.data) and _is_life(source.data)


def read(source: Source) -> Pattern:
    header = Header(source)
    grid = _read_list(header)
    header.read_remarked_rules()
    return header.pattern(grid, Hint(has_coordinates=True))


class Blocks:
    """The codec of Life 1.05."""

    def recognises(self, source: Source) -> bool:
        return not _is_list(source.data) and _is_life(source.data)

    def read(self, source: Source) -> Pattern:
        header = Header(source)
        grid = _read_blocks(header)
        header.read_remarked_rules()
        return header.pattern(grid, Hint(has_position=True))


BLOCKS = Blocks()


def _is_life(data: bytes) -> bool:
    if version := _version(data):
        return bool(version["minor"] or _OWN_CELLS.fullmatch(data))
    # Blocks with no version line must not be read as one drawing, with their places lost.
    block = b"#P" in data and _BLOCK.search(data)
    # The free text of an RLE's own rule table may look like one.
    return bool(block and not re.search(RULE_HEADING, data[: block.start()]))


def _is_list(data: bytes) -> bool:
    version = _version(data)
    if not version:
        return False
    if version["minor"]:
        return version["minor"] == b"6"
    return bool(re.search(_NUMBERED_LINE, data))


def _read_note(header: Header, note: bytes) -> None:
    header.source.count_note()
    tag = note[1:2].upper()
    text = note[2:].decode(errors="ignore").strip()
    if _VERSION.match(note):
        header.read_opening()
    elif re.match(_RULE_NOTE, note) or (tag == b"R" and looks_like_rule(text)):
        header.read_noted_rule(text)
    elif tag in (b"C", b"D", b"N") and not note[2:3].strip():
        header.read_comment(f"Name: {text}" if tag == b"N" and text else text)
    else:
        header.read_comment(note[1:].decode())


def _read_list(header: Header) -> Grid:
    source = header.source
    pieces = []
    start = 0
    for note in source.matches(rb"#.*"):
        pieces.append(source.data[start : note.start()])
        _read_note(header, note[0].strip())
        start = note.end()
    text = b"".join([*pieces, source.data[start:]])
    pairs = _PAIRS.match(text)
    if pairs and pairs.end() < len(text):
        source.line = text.count(b"\n", 0, pairs.end()) + 1
        line = text[pairs.end() :].partition(b"\n")[0].decode()
        raise LifebatchError(f"{brief(line.strip())!r} is not a cell's x and y")
    source.line = None
    numbers = number_arrays.integers(source, text.translate(bytes.maketrans(b",;", b"  ")))
    return Grid.from_cells(numbers.reshape(-1, 2))


def _read_blocks(header: Header) -> Grid:
    rows = []
    places = []  # Where each row starts.
    x = 0
    y = 0
    for _, line in header.source.lines():
        if line[:2].upper() == b"#P" and not line[2:3].isalpha():
            x, y = _block_corner(line[2:].strip())
        elif line.startswith(b"#"):
            _read_note(header, line)
        elif strays := line.translate(None, b".*Oo"):
            raise LifebatchError(
                f"{unexpected(line, line.index(strays[0]))} in a block of '.' and '*'"
            )
        else:
            rows.append(line)
            places.append((x, y))
            y += 1
    corners = np.array(places, np.int64).reshape(-1, 2)
    cells = [np.empty((0, 2), np.int64)]
    for runs in runs_of(b"\n".join(rows)):
        pairs = np.repeat(corners[runs.y], runs.length, axis=0)
        pairs[:, 0] += spread(runs.x, runs.length)
        cells.append(pairs)
    return Grid.from_cells(np.concatenate(cells))


def _block_corner(text: bytes) -> tuple[int, int]:
    place = re.fullmatch(_PLACE, text)
    if not place:
        raise LifebatchError("a block starts like '#P -3 7'")
    x, y = (whole_number(number.decode()) for number in place.groups(b"0"))
    if max(abs(x), abs(y)) > MAX_COORDINATE:
        raise LimitError(TOO_FAR)
    return x, y


def dropped(pattern: Pattern) -> list[str]:
    """What the pattern has that this format has no room for."""
    facts = {
        "the grid": pattern.topology,
        "the generation": pattern.generation,
        "the name": pattern.name,
        "the comments": pattern.comments,
    }
    return [name for name, fact in facts.items() if fact]


def least_bytes(pattern: Pattern) -> int:
    return number_arrays.least_listed_bytes(pattern.grid, len(" \n"), MAX_FILE_BYTES)


def write(pattern: Pattern) -> Iterator[bytes]:
    yield b"#Life 1.06\n"
    if pattern.rule != LIFE:
        yield f"#R {pattern.rule}\n".encode()
    for x, y in cells_of(pattern.grid.runs()):
        yield number_arrays.records(number_arrays.digits(x), b" ", number_arrays.digits(y), b"\n")
