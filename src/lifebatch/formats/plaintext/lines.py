"""Tells a text file's comments from its rows, which is hard only because ``#`` starts either.

A line that starts with ``!`` is a comment. One that starts with ``#`` is a comment if it holds
words, which are told from cells by the marks that the other rows use. A line of hashes alone is a
comment only as the banner above or below one.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lifebatch.formats.header import Header
from lifebatch.formats.plaintext.marks import BLOCK, DEAD, LIVE, SEPARATORS, SHEET_ERROR, marks_in
from lifebatch.formats.source import Source

_Lines = dict[int, re.Match[bytes]]  # The key is the line's number.

_SURE_ROW = re.compile(rb"(?m)^[^\S\n]*+[^!#\s].*")
_SEPARATOR_LINE = re.compile(rb'(?i)\s*+"?sep=[,;\t]"?[,;\t]*+\n')
_POSSIBLE_COMMENT = rb"(?m)^[^\S\n]*+([!#].*+)\n?"


class Note(NamedTuple):
    line: int
    mark: str
    text: str
    follows_cells: bool  # whether a row that is not empty comes between it and the note before


class Rows(NamedTuple):
    """The lines that are not comments."""

    text: bytes
    dropped: Sequence[int]  # the numbers of the other lines, in order

    def line_of(self, row: int) -> int:
        line = row + 1
        for number in self.dropped:
            if number <= line:
                line += 1
        return line

    def line_at(self, offset: int) -> int:
        return self.line_of(self.text.count(b"\n", 0, offset))

    def without_separator_line(self) -> "Rows":
        """Excel's ``sep=;`` says nothing that the rows do not."""
        line = _SEPARATOR_LINE.match(self.text)
        return self.without(0, line.end()) if line else self

    def without(self, start: int, end: int) -> "Rows":
        """Without the rows between two offsets."""
        skipped = range(self.line_at(start), self.line_at(end))
        return Rows(self.text[:start] + self.text[end:], sorted({*self.dropped, *skipped}))

    def warn_of_gap(self, source: Source, row: int | None) -> None:
        if row is not None:
            gaps = f"blank lines in the table, such as line {self.line_of(row)},"
            source.warn(f"{gaps} are skipped; a dead row has its 0s")


class Text(NamedTuple):
    """A file with its comments read and the lines round it taken off: what each form is offered."""

    header: Header
    rows: Rows
    notes: list[Note]
    corner: tuple[int, int]  # Where a run's own text says that its drawing lies.


def sorted_lines(source: Source) -> tuple[Rows, list[Note]]:
    data = source.data
    live_mark = source.options.live_mark
    if live_mark and live_mark.encode() not in data:
        live_mark = None
    if not marks_in(data, b"!#"):
        return Rows(data.removesuffix(b"\n"), []), []
    plain = b"".join(_SURE_ROW.findall(data)).replace(BLOCK, b"O")
    used = marks_in(plain, bytes(range(256)))
    comments: _Lines = {}
    bare: _Lines = {}
    for found in source.matches(_POSSIBLE_COMMENT):
        assert source.line
        line = found[1].rstrip()
        if not line.strip(b"#"):
            bare[source.line] = found
        elif line.startswith(b"!") or _holds_words(line, used, live_mark):
            source.count_note()
            comments[source.line] = found
    is_mark = b"#" in used or not marks_in(used, LIVE) or live_mark == "#"
    comments |= _banners(bare, comments, data, is_mark=is_mark)
    pieces = []
    notes = []
    start = 0
    for number, found in sorted(comments.items()):
        pieces.append(data[start : found.start()])
        text = found[1].rstrip().decode()
        notes.append(Note(number, text[0], text[1:], bool(pieces[-1].strip())))
        start = found.end()
    rows = b"".join([*pieces, data[start:]])
    return Rows(rows.removesuffix(b"\n"), sorted(comments)), notes


def _holds_words(line: bytes, used: bytes, live_mark: str | None) -> bool:
    """``used`` is the marks of the rows that do not start with a hash."""
    words = line.strip(b"#").replace(BLOCK, b"O")
    if re.match(SHEET_ERROR + rb"[,;\t]", line):
        return False
    if live_mark:
        return bool(re.search(rb"\w", words.translate(None, used + live_mark.encode() + DEAD)))
    live = marks_in(used, LIVE)
    dead = marks_in(used, DEAD)
    if words.startswith(b" "):
        # If the rows have another live mark than the hash, a live mark here is part of a word.
        has_other_mark = live and b"#" not in live
        cells = b"" if has_other_mark else live or LIVE
        return bool(words.translate(None, cells + (dead or DEAD) + SEPARATORS))
    # A row with a slip in it is mostly marks. It must be refused, not dropped as a comment.
    foreign = words.translate(None, LIVE + DEAD + SEPARATORS + re.sub(rb"\w", b"", used))
    if not foreign or words[0] in dead:
        return False
    return words[0] in DEAD or len(foreign) > len(words) // 3


def _banners(bare: _Lines, comments: _Lines, data: bytes, *, is_mark: bool) -> _Lines:
    """Of the lines of hashes alone, those that touch a comment.

    Where they could be rows, they count only above the drawing, and below a comment only if the
    same line is above one.
    """
    worded = {number for number, found in comments.items() if found[1].startswith(b"#")}
    if is_mark and (drawing := _SURE_ROW.search(data)):
        bare = {number: found for number, found in bare.items() if found.end() <= drawing.start()}
    above: _Lines = {}
    for number in reversed(bare):
        if number + 1 in worded or number + 1 in above:
            above[number] = bare[number]
    openers = {found[1].strip() for found in above.values()}
    below = {number: found for number, found in bare.items() if number - 1 in worded}
    if is_mark:
        below = {number: found for number, found in below.items() if found[1].strip() in openers}
    return above | below
