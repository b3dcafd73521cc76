"""What stands above a list of cells: a title, a size, a count, and the names of the columns.

Programs that read such lists each want their own numbers first, and the file does not label them.
So a number is judged by the cells: it is their count if it equals it, and it is a size if that
size holds them all. Whatever is taken as a size, or is skipped, gets a warning.
"""

import re
from itertools import islice
from typing import NamedTuple

from lifebatch.core import Topology
from lifebatch.core.cells import Grid, Ints
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats.header import Header, Origin
from lifebatch.formats.number_arrays import DECIMAL
from lifebatch.formats.source import WORD_LETTER, Source
from lifebatch.patterns import Form, Hint, Pattern

_ACROSS = ("x", "c", "col", "cols", "column", "columns")
_DOWN = ("y", "r", "row", "rows")
FILLED_LINE = re.compile(rb"(?m)^[ \t,;]*+[^\s,;].*+")

_MOST_LINES = 20
_LONGEST_LINE = 1000
_NUMBERS = re.compile(rb'[\s,;"]*+(?:\d{1,18}+(?:\.0++)?(?:[\s,;"]++|\Z))++')
_SIDES = re.compile(rb'[\s,;"]*+(\d{1,18})\s*+(?:[xX*]|\xc3\x97)\s*+(\d{1,18})[\s,;"]*+')

_Size = tuple[int, int]


class Heading(NamedTuple):
    """A line that names the columns, among them a cell's x and y."""

    names: list[str]
    separator: str
    x: int  # The index of a column, as is ``y``.
    y: int
    has_other_names: bool


class Head(NamedTuple):
    lines: list[bytes]  # These are above any heading.
    heading: Heading | None
    end: int  # The offset of the cells.


def has_words(line: bytes) -> bool:
    """The letter of an exponent, as in ``1e+01``, makes no word."""
    return bool(re.search(WORD_LETTER, line) and re.search(WORD_LETTER, re.sub(DECIMAL, b"", line)))


def heading_in(line: bytes) -> Heading | None:
    text = line.decode().lower()
    separator = next((mark for mark in "\t;," if mark in text.strip()), " ")
    if separator == " ":
        names = re.findall(r"\w+", text)
    else:
        names = [name.strip(" \t\"'(),;") for name in text.split(separator)]
    across = [index for index, name in enumerate(names) if name in _ACROSS]
    down = [index for index, name in enumerate(names) if name in _DOWN]
    is_setting = re.search(r"\b(?:rows|cols|columns)\W++\d", text)  # as in "rows 3 columns 4"
    if len(across) == len(down) == 1 and not is_setting:
        return Heading(names, separator, across[0], down[0], sum(map(bool, names)) > 2)
    return None


def head_of(rows: bytes) -> Head:
    """The head ends at a heading, or else with its last line that is not a pair.

    It may hold one pair, as a size, and one longer line of numbers. A second of either is data.
    """
    lines: list[bytes] = []
    head = Head([], None, 0)
    has_pair = False
    has_longer_line = False
    for found in islice(FILLED_LINE.finditer(rows), _MOST_LINES):
        line = found[0]
        if len(line) > _LONGEST_LINE:
            break
        below = FILLED_LINE.search(rows, found.end())
        heading = heading_in(line)
        if heading and _fits_under(heading, below):
            return Head(lines, heading, below.start() if below else len(rows))
        if not below:
            break
        count = len(_numbers_in(line))
        if count == 2 and not has_pair:
            has_pair = True
            lines.append(line)
            continue
        if count > 2 and not has_longer_line and count != len(_numbers_in(below[0])):
            has_longer_line = True
        elif not (count == 1 or _SIDES.fullmatch(line) or has_words(line)):
            break
        lines.append(line)
        head = Head(lines.copy(), None, below.start())
    return head


def _fits_under(heading: Heading, row: re.Match[bytes] | None) -> bool:
    """A title may have the words x and y in it too, but then no columns lie below it."""
    if not row:
        return not heading.has_other_names
    if heading.has_other_names and heading.separator == " ":
        return len(row[0].split()) == len(heading.names)
    last_column = row[0].count(heading.separator.encode())
    if heading.has_other_names and last_column < max(heading.x, heading.y):
        return False
    return bool(re.search(rb"\d", row[0]))


def _numbers_in(line: bytes) -> list[int]:
    """The numbers of a line that has nothing else."""
    if not _NUMBERS.fullmatch(line):
        return []
    return [int(number) for number in re.findall(rb"(?<![.\d])\d+", line)]


def listed(header: Header, lines: list[bytes], pairs: Ints, *, is_row_first: bool) -> Pattern:
    """The pattern of the pairs below a head's lines. A size is in the same order as they are."""
    source = header.source
    step = -1 if is_row_first else 1
    stated = header.topology.box if header.topology else None
    known = source.options.size or (stated and (stated.width, stated.height))
    if _starts_with_size(lines, pairs) and (not known or known == tuple(pairs[0, ::step])):
        size: _Size | None = (int(pairs[0, 0]), int(pairs[0, 1]))
        pairs = pairs[1:]
        unused = _without_count(lines, len(pairs))
        warning = "the first pair is taken as the size, {}x{}; if it is a cell, move it down"
    else:
        size, unused = _size_in(_without_count(lines, len(pairs)), pairs)
        size_if_no_count, _ = _size_in(lines, pairs)
        if size_if_no_count not in (None, size) and not source.options.size:
            count = len(pairs)
            source.warn(f"{count} is taken as the count of cells; if it is a size, give --size")
        warning = "the size is taken to be {}x{}, from above the cells"
    warn_skipped(source, unused)
    if size:
        width, height = size[::step]
        if stated and (stated.width, stated.height) != (width, height):
            raise LifebatchError(f"the rule's suffix disagrees with the size, {width}x{height}")
        header.topology = header.topology or Topology("wrap", width, height)
        source.warn(warning.format(width, height))
    return header.pattern(Grid.from_cells(pairs[:, ::step]), Hint(Form.CELL_LIST), Origin.CORNER)


def _starts_with_size(lines: list[bytes], pairs: Ints) -> bool:
    """The first pair looks like a size, and the lines above neither count it nor give another."""
    rest = pairs[1:]
    if not len(rest) or rest.min() < 0 or not (rest < pairs[0]).all():
        return False
    touches_a_cell = (pairs[0] - rest).max(axis=1).min() <= 1
    if touches_a_cell or _without_count(lines, len(pairs)) != lines:
        return False
    size, _ = _size_in(_without_count(lines, len(rest)), pairs)
    return size is None


def _without_count(lines: list[bytes], count: int) -> list[bytes]:
    """If several lines could be the count, it is the one nearest to the cells."""
    for index in reversed(range(len(lines))):
        if _numbers_in(lines[index]) == [count]:
            return lines[:index] + lines[index + 1 :]
    return lines


def _size_in(lines: list[bytes], pairs: Ints) -> tuple[_Size | None, list[bytes]]:
    """The size that the lines give, if it holds every cell, and what is left of them."""
    sides, unused = _sides_in(lines)
    if not sides:
        return None, lines
    size = (sides[0], sides[-1])
    holds_all = min(size) > 0 and (pairs >= 0).all() and (pairs < size).all()
    return (size, unused) if holds_all else (None, lines)


def _sides_in(lines: list[bytes]) -> tuple[list[int], list[bytes]]:
    """The numbers of ``8 x 8``, or else the first two or the only one, and what is left."""
    for index, line in enumerate(lines):
        if found := _SIDES.fullmatch(line):
            return list(map(int, found.groups())), lines[:index] + lines[index + 1 :]
    sides: list[int] = []
    unused = []
    for line in lines:
        numbers = _numbers_in(line)
        wanted = 2 - len(sides)
        sides += numbers[:wanted]
        if not numbers:
            unused.append(line)
        elif numbers[wanted:]:
            unused.append(b" ".join(b"%d" % number for number in numbers[wanted:]))
    return sides, unused


def warn_skipped(source: Source, lines: list[bytes]) -> None:
    if lines:
        quoted = ", ".join(repr(brief(line.decode().strip(" \t,;"))) for line in lines)
        source.warn(f"skipped {quoted}: not cells")
